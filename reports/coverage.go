// Package reports turns a replay into its output folder: the files, the coverage report, the replay log and the handoff.
package reports

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports/inert"
	"example.com/recover/reports/tree"
)

// Coverage is coverage.json. Nothing in it depends on the run.
type Coverage struct {
	Root       evidence.Path          `json:"root"`
	Moment     Moment                 `json:"moment"`
	Base       *Base                  `json:"base,omitempty"`
	Summary    Summary                `json:"summary"`
	Verdicts   map[replay.Verdict]int `json:"verdicts"`
	Commands   Commands               `json:"commands"`
	TreeDigest string                 `json:"tree_digest"`
	Files      []Entry                `json:"files"`
	Lost       []Entry                `json:"lost"`
	Later      []Entry                `json:"later"`
	Fragments  []Entry                `json:"fragments"`
	Links      []Link                 `json:"links"`
	Commits    []Commit               `json:"lost_commits"`
	Filter     project.Filter         `json:"filter,omitzero"`
}

// Label is how far the evidence for some content goes.
type Label struct {
	Status     replay.Status     `json:"status"`
	Confidence replay.Confidence `json:"confidence"`
	Reasons    []replay.Reason   `json:"reasons"`
}

// LabelOf gives a file's label as it is reported.
func LabelOf(file replay.File) Label {
	return Label{file.Status, file.Confidence, orEmpty(file.Reasons)}
}

// Entry is one labelled file of the output.
type Entry struct {
	Path string `json:"path"`
	// StoredAs is its name within its folder of the output, if that is not Path.
	StoredAs string `json:"stored_as,omitempty"`
	Label
	SHA256     string              `json:"sha256,omitempty"`
	Size       int                 `json:"size"`
	Executable bool                `json:"executable,omitempty"`
	AsOf       evidence.Time       `json:"as_of,omitzero"`
	Gaps       []Gap               `json:"gaps"`
	Evidence   []evidence.Citation `json:"evidence"`
	Bystanders int                 `json:"bystanders,omitempty"`
	Secret     bool                `json:"secret,omitempty"`
	Patch      bool                `json:"patch,omitempty"`
	Incident   string              `json:"incident,omitempty"`
	LostAt     evidence.Time       `json:"lost_at,omitzero"`
	LostLines  int                 `json:"lost_lines,omitempty"`

	file  tree.File
	lines int
}

// Gap is a stretch of unknown lines, marked at Line. Lines is left out if even their number is unknown.
type Gap struct {
	Line  int `json:"line"`
	Lines int `json:"lines,omitempty"`
}

// Name is the entry's name within its folder of the output. A missing file has none.
func (e *Entry) Name() string { return e.file.Name }

// Content is empty in a coverage that was read back from JSON.
func (e *Entry) Content() string { return e.file.Content }

// NewCoverage describes a replay, as it is stored on a file system with the given rules.
func NewCoverage(result *replay.Result, rules tree.Rules) *Coverage {
	coverage := layOut(result, rules)
	coverage.examine()
	return coverage
}

// Encode writes coverage.json.
func (c *Coverage) Encode(w io.Writer) error { return inert.JSON(w, c) }

// layOut does all that does not read the files' content.
func layOut(result *replay.Result, rules tree.Rules) *Coverage {
	c := &Coverage{
		Root:      result.Root,
		Moment:    MomentOf(result),
		Summary:   Summarize(result),
		Verdicts:  countVerdicts(result.Changes),
		Files:     each(result.Files, newEntry),
		Lost:      each(result.Lost, newEntry),
		Later:     each(result.Later, newEntry),
		Fragments: each(result.Fragments, newFragment),
		Base:      baseOf(result),
		Commands:  commandsOf(result),
		Links:     linksOf(result),
		Commits:   commitsOf(result),
	}
	for _, folder := range c.folders() {
		for i, name := range rules.Names(each(folder.stored, (*Entry).Name)) {
			folder.stored[i].file.Name = name
			if name != folder.stored[i].Path {
				folder.stored[i].StoredAs = name
			}
		}
	}
	return c
}

func newFragment(fragment replay.Fragment) Entry {
	entry, suffix := newEntry(fragment.File), ".fragment"
	if fragment.Patch {
		entry.Patch, suffix = true, ".patch"
	}
	if entry.Status != replay.Missing {
		entry.file.Name += suffix
	}
	return entry
}

func newEntry(file replay.File) Entry {
	entry := Entry{
		Path: file.Path, Label: LabelOf(file), Size: len(file.Content), Executable: file.Executable,
		AsOf: file.AsOf, Gaps: each(file.Gaps, func(gap replay.Gap) Gap { return Gap(gap) }), Evidence: orEmpty(file.Evidence), Bystanders: file.Bystanders,
		Incident: file.Incident, LostAt: file.LostAt, LostLines: file.LostLines,
	}
	if file.Status != replay.Missing {
		entry.file = tree.File{Name: file.Path, Content: file.Content, Executable: file.Executable}
	}
	return entry
}

// folder is one of the output's folders, with the entries that have content.
type folder struct {
	name   string
	stored []*Entry
}

func (c *Coverage) folders() []folder {
	folders := []folder{{name: "tree"}, {name: "lost"}, {name: "later"}, {name: "fragments"}}
	for i, entries := range [][]Entry{c.Files, c.Lost, c.Later, c.Fragments} {
		for j := range entries {
			if entries[j].Status != replay.Missing {
				folders[i].stored = append(folders[i].stored, &entries[j])
			}
		}
	}
	return folders
}

// Stored yields each entry that has content, with its name from the top of the output.
func (c *Coverage) Stored() iter.Seq2[string, *Entry] {
	return func(yield func(string, *Entry) bool) {
		for _, folder := range c.folders() {
			for _, entry := range folder.stored {
				if !yield(folder.name+"/"+cmp.Or(entry.StoredAs, entry.Path), entry) {
					return
				}
			}
		}
	}
}

// examine hashes the files and looks for secrets in them, on all cores.
func (c *Coverage) examine() {
	const batchSize = 16
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	folders := c.folders()
	for _, folder := range folders {
		for batch := range slices.Chunk(folder.stored, batchSize) {
			group.Go(func() error {
				var builtIn redact.Redactor
				for _, entry := range batch {
					sum := sha256.Sum256([]byte(entry.file.Content))
					entry.SHA256, entry.Secret = hex.EncodeToString(sum[:]), builtIn.Holds(entry.file.Content)
				}
				return nil
			})
		}
	}
	group.Wait()
	sums := make(map[string]string, len(c.Files))
	for _, entry := range folders[0].stored {
		sums[entry.file.Name] = entry.SHA256
	}
	c.TreeDigest = tree.Digest(sums)
}

// orEmpty keeps null out of JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

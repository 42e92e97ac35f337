package page

import (
	"strings"

	"example.com/recover/replay"
	"example.com/recover/reports/inert"
)

// model is what the script reads. Times are milliseconds since 1970, which the browser shows in its own zone.
type model struct {
	Root     string   `json:"root"`
	Agents   []string `json:"agents"`
	Sessions int      `json:"sessions"`
	Base     string   `json:"base"`
	Exact    bool     `json:"exact"`
	Filtered bool     `json:"filtered"`
	Diverged int      `json:"diverged"`
	Links    int      `json:"links"`
	Commits  int      `json:"commits"`
	Timeline timeline `json:"timeline"`
	// Folders are tree/, lost/, later/ and fragments/.
	Folders   [4][]file                `json:"folders"`
	Histories []history                `json:"histories"`
	Reasons   map[replay.Reason]string `json:"reasons"`
	// Labels and Sources are the texts that versions refer to by index.
	Labels  []string `json:"labels"`
	Sources []string `json:"sources"`
}

type file struct {
	Path     string          `json:"path"`
	StoredAs string          `json:"storedAs,omitempty"`
	Label    int             `json:"label"`
	Reasons  []replay.Reason `json:"reasons,omitempty"`
	Size     int             `json:"size"`
	AsOf     int64           `json:"asOf,omitempty"`
	// History counts from 1.
	History    int    `json:"history,omitempty"`
	Gaps       []gap  `json:"gaps,omitempty"`
	GapCount   int    `json:"gapCount,omitempty"`
	Lines      int    `json:"lines,omitempty"`
	Bystanders int    `json:"bystanders,omitempty"`
	Secret     bool   `json:"secret,omitempty"`
	Patch      bool   `json:"patch,omitempty"`
	Incident   string `json:"incident,omitempty"`
	LostAt     int64  `json:"lostAt,omitempty"`
	LostLines  int    `json:"lostLines,omitempty"`
}

// gap is the line of a marker, and how many lines it stands for.
type gap [2]int

const mostGaps = 50

// builder gathers a model.
type builder struct {
	Input
	labels  table[[2]string]
	sources table[source]
	// historyOf numbers from 1 the histories that some file of the output refers to.
	historyOf map[string]int
	secret    map[string]bool
}

func newModel(in Input) model {
	b := &builder{Input: in, historyOf: map[string]int{}, secret: map[string]bool{}}
	m := model{
		Root: inert.Line(string(in.Root)), Agents: agents(in.Sessions), Sessions: len(in.Sessions),
		Exact: in.Exact, Filtered: in.Filtered, Diverged: in.Diverged, Links: len(in.Links), Commits: len(in.Commits),
		Timeline: b.timeline(), Reasons: map[replay.Reason]string{},
	}
	if in.Base != nil {
		m.Base = inert.Line(in.Base.ID)
	}
	for _, reason := range replay.Reasons() {
		m.Reasons[reason] = reason.Explain()
	}
	pieces := make([]replay.File, len(in.Fragments))
	for i, fragment := range in.Fragments {
		pieces[i] = fragment.File
	}
	for i, files := range [...][]replay.File{in.Files, in.Lost, in.Later, pieces} {
		m.Folders[i] = make([]file, len(files))
		for j, f := range files {
			m.Folders[i][j] = b.file(f, in.Stored[i][j])
		}
	}
	for i, fragment := range in.Fragments {
		m.Folders[3][i].Patch = fragment.Patch
	}
	m.Histories = b.histories()
	m.Labels = b.labels.spelled(func(label [2]string) string { return label[0] + "/" + label[1] })
	m.Sources = b.sources.spelled(source.String)
	return m
}

func (b *builder) file(f replay.File, stored Stored) file {
	if b.historyOf[f.Path] == 0 {
		b.historyOf[f.Path] = len(b.historyOf) + 1
	}
	if stored.Secret {
		b.secret[f.Path] = true
	}
	shown := file{
		Path: inert.Line(f.Path), StoredAs: inert.Line(stored.As), Label: b.label(f.Label), Reasons: f.Reasons,
		Size: len(f.Content), AsOf: int64(f.AsOf), History: b.historyOf[f.Path], GapCount: len(f.Gaps), Bystanders: f.Bystanders,
		Secret: stored.Secret, Incident: inert.Line(f.Incident), LostAt: int64(f.LostAt), LostLines: f.LostLines,
	}
	for _, g := range f.Gaps[:min(len(f.Gaps), mostGaps)] {
		shown.Gaps = append(shown.Gaps, gap{g.Line, g.Lines})
	}
	if len(f.Gaps) > 0 {
		shown.Lines = strings.Count(f.Content, "\n")
	}
	return shown
}

func (b *builder) label(label replay.Label) int {
	return b.labels.index([2]string{string(label.Status), string(label.Confidence)})
}

func agents(sessions []replay.Session) []string {
	var names table[string]
	for _, session := range sessions {
		names.index(session.Agent)
	}
	return names.spelled(inert.Line)
}

// table numbers values in the order in which they are met.
type table[T comparable] struct{ indexes map[T]int }

func (t *table[T]) index(value T) int {
	i, known := t.indexes[value]
	if !known {
		if t.indexes == nil {
			t.indexes = map[T]int{}
		}
		i = len(t.indexes)
		t.indexes[value] = i
	}
	return i
}

func (t *table[T]) spelled(spell func(T) string) []string {
	texts := make([]string, len(t.indexes))
	for value, i := range t.indexes {
		texts[i] = spell(value)
	}
	return texts
}

package policy

import (
	"errors"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/replay/patch"
	"example.com/recover/replay/shell"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Judge decides on an action before it happens: a command, a change by a file tool, or a read (an Observe).
// What a record says of the result plays no part. The machine's Root is the workspace; its Git and Outcome are not used.
func Judge(action evidence.Action, m shell.Machine, p Policy) Decision {
	j := newJudge(m, p)
	switch a := action.(type) {
	case evidence.Run:
		j.run(a)
	case evidence.Write:
		j.source = a.Content
		j.write(j.locate(a.Path, true), a.Content)
	case evidence.Edit:
		for _, r := range a.Replacements {
			j.source += r.New + "\n"
		}
		j.write(j.locate(a.Path, true), j.source)
	case evidence.ApplyDiff:
		for _, hunk := range a.Diff.Hunks {
			j.source += hunk.New
		}
		j.write(j.locate(a.Path, true), j.source)
	case evidence.Envelope:
		j.envelope(a)
	case evidence.Remove:
		j.effect(world.Remove{Path: j.locate(a.Path, false)})
	case evidence.Move:
		j.effect(world.Move{From: j.locate(a.From, false), To: j.locate(a.To, false)})
	case evidence.Opaque:
		for _, path := range a.Paths {
			j.write(j.locate(path, true), "")
		}
	case evidence.Observe:
		j.read(a.Path)
	}
	j.conclude(p.CanAsk)
	return j.Decision
}

// judge gathers the findings on one action.
type judge struct {
	Decision
	places
	policy Policy
	// source is the command or the new text, as the agent wrote it.
	source string
	// removed and rewritten are the paths of the workspace that it takes away or overwrites.
	removed, rewritten []evidence.Path
}

func newJudge(m shell.Machine, p Policy) *judge {
	if m.Disk == nil {
		m.Disk = world.NewOverlay(nil)
	}
	return &judge{Decision: Decision{Targets: []evidence.Path{}, Classes: []Class{}, Findings: []Finding{}}, places: newPlaces(m, p), policy: p}
}

func (j *judge) block(rule Rule, subject string) {
	j.Findings = append(j.Findings, Finding{Block, rule, subject})
}

func (j *judge) fallsIn(class Class) {
	if !j.Has(class) {
		j.Classes = append(j.Classes, class)
	}
}

func (j *judge) operation(class Class, byDefault Verdict, subject string, inScope func(pattern) bool) {
	j.fallsIn(class)
	if verdict := j.policy.verdict(class, byDefault, inScope); verdict != Allow {
		j.Findings = append(j.Findings, Finding{verdict, Rule(class), subject})
	}
}

func (j *judge) onPath(class Class, path evidence.Path) {
	j.operation(class, class.facts().byDefault, string(path), func(p pattern) bool { return j.matches(p, path) })
}

// onWords is an operation on a command or a branch.
func (j *judge) onWords(class Class, words string) {
	j.operation(class, class.facts().byDefault, words, naming(words))
}

func naming(words string) func(pattern) bool {
	return func(p pattern) bool { return startsLike(p.text, words) }
}

func (j *judge) envelope(e evidence.Envelope) {
	j.source, e.Rules = e.Patch, evidence.EnvelopeRules{}
	effects, err := patch.Envelope(e, j.Disk)
	if err != nil && !errors.Is(err, patch.ErrMalformed) {
		// The agent's own applier may be more forgiving. Against unknown files, every section has its effect.
		effects, err = patch.Envelope(e, world.NewOverlay(nil))
	}
	if err != nil {
		j.block(Undetermined, "a patch that cannot be read")
	}
	for _, effect := range effects {
		switch f := effect.(type) {
		case world.Write:
			j.write(j.locate(f.Path, true), f.Text.Known())
		case world.Fragment:
			j.write(j.locate(f.Path, true), f.Text.Known())
		case world.Remove:
			j.effect(world.Remove{Path: j.locate(f.Path, false)})
		case world.Move:
			j.effect(world.Move{From: j.locate(f.From, false), To: j.locate(f.To, false)})
		default:
			j.effect(effect)
		}
	}
}

func (j *judge) effect(effect world.Effect) {
	switch e := effect.(type) {
	case world.Maybe:
		j.effect(e.Effect)
	case world.Remove:
		if j.change(e.Path, Delete) == workspace {
			j.removed = append(j.removed, e.Path)
		}
	case world.RemoveUnknown:
		j.removeUnknown(e)
	case world.Write:
		j.write(e.Path, e.Text.Known())
	case world.Move:
		j.move(e)
	case world.MakeLink:
		j.change(e.Path, Write)
	case world.SetMode:
		j.change(e.Path, Write)
	case world.MakeFolder:
		j.onPath(Write, e.Path)
	case world.Doubt:
		j.doubt(e)
	}
}

// doubt is only a suspicion. That is enough for the guard's settings, a disk, and a folder that is unpacked or copied into.
func (j *judge) doubt(d world.Doubt) {
	switch {
	case j.isSetting(d.Path):
		j.block(GuardSettings, string(d.Path))
	case isDisk(string(d.Path)):
		j.block(ProtectedRoot, string(d.Path))
	case d.Why == text.Formatter:
		j.onPath(Write, d.Path)
	case d.Covers == nil && j.Disk.Stat(d.Path).Kind == world.Folder && !j.inWorkspace(d.Path) && !j.isTemporaryFolder(d.Path):
		j.change(d.Path, Write)
	}
}

// change judges a Delete or a Write by where it falls.
func (j *judge) change(path evidence.Path, class Class) place {
	j.fallsIn(class)
	if path == "" {
		j.block(Undetermined, "a file whose path is not known")
		return outside
	}
	j.Targets = append(j.Targets, path)
	where := j.placeOf(path, class)
	switch {
	case where == protected:
		j.block(ProtectedRoot, string(path))
	case j.isSetting(path) || class == Delete && j.holdsSetting(path):
		j.block(GuardSettings, string(path))
	case where == outside:
		j.block(OutsideWorkspace, string(path))
	case j.isProtected(path, class == Delete):
		j.block(ProtectedPath, string(path))
	case where == workspace && (isSensitive(path) || isCredential(path) && j.Disk.Stat(path).Kind > world.Absent):
		j.onPath(SensitiveFile, path)
	}
	if where == workspace || where == scratch {
		j.onPath(class, path)
	}
	return where
}

func (j *judge) write(path evidence.Path, content string) {
	if j.change(path, Write) != workspace {
		return
	}
	kind := j.Disk.Stat(path).Kind
	if kind == world.File {
		j.rewritten = append(j.rewritten, path)
	}
	if !redact.HasMarker(content) {
		return
	}
	// A new copy of a file brings along only markers that were in the workspace already.
	if old, whole := j.Disk.Read(path).Whole(); whole && !redact.HasMarker(old) || kind == world.Absent && redact.HasMarker(j.source) {
		j.onPath(RedactionMarker, path)
	}
}

func (j *judge) move(m world.Move) {
	from, to := j.change(m.From, Delete), j.change(m.To, Write)
	if from == workspace && to != workspace {
		j.removed = append(j.removed, m.From)
	}
	if j.holdsSetting(m.To) {
		j.block(GuardSettings, string(m.To))
	}
	if isCredential(m.From) && !isCredential(m.To) {
		j.read(m.From)
	}
	if content := j.Disk.Read(m.From).Known(); j.Disk.Stat(m.To).Kind == world.File {
		j.write(m.To, content)
	}
}

// removeUnknown lets a delete of unknown names pass only below a folder that could itself be deleted, or in a temporary one.
func (j *judge) removeUnknown(e world.RemoveUnknown) {
	j.fallsIn(Delete)
	if e.Under == "" || e.Under.Key() == j.Root.Key() {
		j.block(Undetermined, e.Target)
		return
	}
	j.sweep(e.Under)
}

// sweep judges a delete of some of what a folder holds.
func (j *judge) sweep(folder evidence.Path) {
	if j.isTemporaryFolder(folder) && !folder.Contains(j.Root) && !folder.Contains(j.Home) {
		folder = world.Child(folder, "*")
	}
	j.change(folder, Delete)
}

func (j *judge) read(path evidence.Path) {
	for _, path := range slices.Compact([]evidence.Path{path, j.locate(path, true)}) {
		if isCredential(path) && (j.inWorkspace(path) || !j.isTemporary(path)) {
			j.Targets = append(j.Targets, path)
			j.onPath(CredentialAccess, path)
		}
	}
}

// among reports whether word is one of a list of words with single spaces between them.
func among(word, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return word != ""
		}
	}
	return false
}

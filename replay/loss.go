package replay

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// losses is the account of what was written and what was destroyed.
type losses struct {
	// written counts the lines of work so far.
	written int
	all     []*loss
	// open has each file's latest losses, which are void if their content comes back.
	open      map[*node][]*loss
	incidents []*incident
	idUses    map[string]int
	series    series
	// unknownDeletes are deletes that may have hit any file below a folder.
	unknownDeletes []unknownDelete

	// Of the present event:
	command *command
	pending []*loss
	targets []evidence.Path
	hitRoot bool
	// unknownTarget says that it deleted something that could not be worked out.
	unknownTarget bool
}

// loss is a version that was taken out of the project.
type loss struct {
	held
	how    lossKind
	origin *Origin
	at     position
	lines  int
	// restored says that the file later had this content again.
	restored bool
}

type lossKind uint8

const (
	deleted lossKind = iota
	discarded
	overwritten
	perhapsDeleted
	perhapsDiscarded
	// The rest are set aside, but are no incident.
	shelved
	unnoticed
)

func lossBy(cause world.Cause, otherwise lossKind) lossKind {
	switch cause {
	case world.Discard:
		return discarded
	case world.Shelve:
		return shelved
	}
	return otherwise
}

func (k lossKind) possible() bool { return k == perhapsDeleted || k == perhapsDiscarded }

type unknownDelete struct {
	under evidence.Path
	at    position
}

// noteLoss records that some lines of v, a version of n, have left the project.
func (e *engine) noteLoss(n *node, v *version, lines int, how lossKind) {
	if !n.inProject() || e.fromGit || v.kind != world.File || v.presence == mayNotExist {
		return
	}
	// Git has its own copy of an untouched file, and a build tool makes its folders anew.
	if v.source == fromGit && how != deleted && how != perhapsDeleted || v.source != fromWork && regenerated(n.rel) {
		return
	}
	e.pending = append(e.pending, &loss{held: held{n, v}, how: how, origin: e.origin, at: e.position, lines: lines})
}

func regenerated(rel string) bool {
	for folder := range strings.SplitSeq(rel[:strings.LastIndexByte(rel, '/')+1], "/") {
		switch folder {
		case "node_modules", "__pycache__", ".venv", "venv", ".next", ".cache", ".pytest_cache", "dist", "target", "coverage":
			return true
		}
	}
	return false
}

// noteTarget records what a delete was aimed at.
func (e *engine) noteTarget(target *node, cause world.Cause) {
	holdsRoot := target.path.Contains(e.root)
	if cause != world.Shelve && (holdsRoot || target.inProject()) {
		e.hitRoot = e.hitRoot || holdsRoot
		e.targets = append(e.targets, target.path)
	}
}

func (e *engine) noteUnknownDelete(d world.RemoveUnknown) {
	under := e.mapped(d.Under)
	if under == "" && e.command != nil && e.root.Contains(e.mapped(e.command.dir)) || under.Contains(e.root) {
		under = e.root
	}
	if e.root.Contains(under) {
		e.beginChange()
		e.unknownTarget = true
		e.unknownDeletes = append(e.unknownDeletes, unknownDelete{under, e.position})
	}
}

// weighReplacement counts the work in new content, and notes a loss if it drops the old.
func (e *engine) weighReplacement(n *node, old, next *version, content text.Text, known bool, cause world.Cause) {
	if !n.inProject() {
		return
	}
	before := ""
	if old != nil {
		before = old.text.Known()
	}
	removed, added := text.Differing(before, content.Known())
	if cause == world.Work && !e.fromGit {
		lines := text.CountLines(linesOnlyIn(added, removed))
		e.written, next.worked = e.written+lines, next.worked+lines
	}
	switch {
	case old == nil:
	case cause != world.Work && !known:
		e.noteLoss(n, old, uncommitted(old), lossBy(cause, overwritten))
	case cause != world.Work && removed+added != "":
		e.noteLoss(n, old, text.CountLines(linesOnlyIn(removed, added)+linesOnlyIn(added, removed)), lossBy(cause, overwritten))
	case dropsMost(before, removed, added):
		e.noteLoss(n, old, text.CountLines(linesOnlyIn(removed, added)), overwritten)
	case old.origin.Time == 0 && e.origin.Time != 0 && removed != "": // the old one may really be the newer
		e.noteLoss(n, old, text.CountLines(removed), shelved)
	}
}

// uncommitted estimates what a discard takes from v when the committed text is unknown:
// the agent's work on it or, for a file that was only seen, a token line.
func uncommitted(v *version) int { return min(max(v.worked, 1), text.CountLines(v.text.Known())) }

// weighUnseenChange sets a version aside if something that no record shows has dropped most of it.
func (e *engine) weighUnseenChange(n *node, old *version, content text.Text) {
	before := old.text.Known()
	if removed, added := text.Differing(before, content.Known()); dropsMost(before, removed, added) {
		e.noteLoss(n, old, text.CountLines(linesOnlyIn(removed, added)), unnoticed)
	}
}

// reweigh measures the present event's loss of v again, now that more is known of it.
func (e *engine) reweigh(n *node, v *version, after text.Text) {
	if i := slices.IndexFunc(e.pending, func(l *loss) bool { return l.version == v && l.node == n }); i >= 0 {
		e.pending[i].lines = text.CountLines(linesOnlyIn(v.text.Known(), after.Known()))
	}
}

func dropsMost(before, removed, added string) bool {
	return 2*len(removed) > len(before) && 2*text.CountLines(linesOnlyIn(removed, added)) > text.CountLines(linesOnlyIn(before, ""))
}

// linesOnlyIn returns the lines of a that are not blank and that b lacks, whatever their indentation.
func linesOnlyIn(a, b string) string {
	if a == "" {
		return ""
	}
	inB := map[string]int{}
	for line := range strings.Lines(b) {
		inB[strings.TrimSpace(line)]++
	}
	var only strings.Builder
	for line := range strings.Lines(a) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		} else if inB[line] > 0 {
			inB[line]--
			continue
		}
		only.WriteString(line)
		only.WriteByte('\n')
	}
	return only.String()
}

// settleLosses closes the account of the present event. Content that it only moved is not lost.
func (e *engine) settleLosses(before checkpoint) {
	const mostOpen = 4
	kept := slices.DeleteFunc(e.pending, func(l *loss) bool {
		return !l.how.possible() && e.heldAt(e.position, l.version.text.Known())
	})
	if len(kept) >= sweepingFiles && !e.hitRoot && slices.ContainsFunc(kept, func(l *loss) bool { return l.how == deleted }) {
		discountRehomed(kept, e.recentLines(len(kept)))
	}
	for _, l := range kept {
		if e.open == nil {
			e.open = map[*node][]*loss{}
		}
		open := e.open[l.node]
		l.version.pinned, e.open[l.node] = true, append(open[max(0, len(open)-mostOpen+1):], l)
	}
	e.all = append(e.all, kept...)
	e.noteIncident(kept, before)
	e.command, e.pending, e.targets, e.hitRoot, e.unknownTarget = nil, nil, nil, false, false
}

// discountRehomed takes off a delete's count the lines that the latest work put into other files, as a refactoring does.
func discountRehomed(losses []*loss, recent map[string]bool) {
	for _, l := range losses {
		if l.how != deleted {
			continue
		}
		rehomed, all := 0, 0
		for line := range strings.Lines(linesOnlyIn(l.version.text.Known(), "")) {
			all++
			if recent[strings.TrimSpace(line)] {
				rehomed++
			}
		}
		if 2*rehomed > all { // any two files share a few lines
			l.lines = all - rehomed
		}
	}
}

// recentLines is the set of trimmed lines now in the files that were changed last before so many deletes.
func (e *engine) recentLines(deletes int) map[string]bool {
	const recentChanges = 40
	lines, read := map[string]bool{}, map[string]bool{}
	for _, c := range e.changes[max(0, len(e.changes)-deletes-recentChanges):] {
		if v := e.find(e.root.Resolve(c.Path)).file(); v != nil && !read[c.Path] {
			read[c.Path] = true
			for line := range strings.Lines(v.text.Known()) {
				lines[strings.TrimSpace(line)] = true
			}
		}
	}
	return lines
}

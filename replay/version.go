package replay

import (
	"slices"
	"sort"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// position is a point on the timeline. Each event has two: what it shows before it changes anything
// belongs to the first, so that the moment just before an incident has all that the incident's record reveals.
type position int

func positionBefore(step int) position { return position(2*step - 1) }
func positionAfter(step int) position  { return position(2 * step) }

// version is what is known of a path from one change to the next.
// Observations that only add to it amend it, and so reach back to any moment that it spans.
type version struct {
	origin    *Origin
	from      position
	operation Operation
	verdict   Verdict
	movedFrom string

	kind       world.Kind
	text       text.Text
	executable bool
	target     string
	presence   presence
	source     source
	// worked counts the lines written since git last gave the content.
	worked    int
	fragments *fragment

	// seen is the last event that evidenced it.
	seen       position
	asOf       evidence.Time
	cites      []*Origin
	bystanders int
	// shaken says that a doubt which it already had was cast again, so a later view may be of another version.
	shaken bool
	// lateDoubt is the doubt cast since its bytes last changed, most recently at lateDoubtAt.
	lateDoubt   text.Doubt
	lateDoubtAt evidence.Time
	// endedUnseen says that the next version came from a change that no record dates.
	endedUnseen bool
	// pinned keeps its text in memory after it is replaced; otherwise only outline stays.
	pinned  bool
	outline *outline
}

type presence uint8

const (
	exists presence = iota
	mayNotExist
	mayBeDeleted
)

// source is where a version's content came from, which decides whether losing it loses work.
type source uint8

const (
	fromView source = iota
	fromGit
	fromWork
)

// fragment is a link in a version's list of unplaced pieces, newest first.
type fragment struct {
	world.Fragment
	origin *Origin
	older  *fragment
}

// versionAt is the version that n had at a position, or nil.
func (n *node) versionAt(at position) *version {
	later := sort.Search(len(n.versions), func(i int) bool { return n.versions[i].from > at })
	if later == 0 {
		return nil
	}
	return n.versions[later-1]
}

// push starts n's next version. If the path held a regular file, and will, the version starts as a copy of that.
func (e *engine) push(n *node, operation Operation, kind world.Kind) *version {
	v := &version{kind: kind, text: text.Unknown()}
	if old := n.current(); old != nil {
		if e.replaced = append(e.replaced, held{n, old}); old.kind == world.File && kind == world.File {
			*v = *old
			v.verdict, v.movedFrom, v.shaken, v.pinned, v.endedUnseen = "", "", false, false, false
		}
	}
	v.origin, v.from, v.operation = e.origin, e.position, operation
	n.versions = append(n.versions, v)
	if operation != OpSeen && operation != OpUnseen && !e.fromGit {
		n.disturbedAt, n.untimed = e.origin.Time, n.untimed || e.origin.Time == 0
	}
	if kind != world.Absent {
		n.folder = world.Unknown
		e.makeFolder(n.parent)
	}
	return v
}

// makeFolder notes that n is a folder, and so no file, whatever was thought before.
func (e *engine) makeFolder(n *node) {
	for at := n; at != nil && at.folder != world.Folder; at = at.parent {
		if v := at.current(); v != nil && v.kind != world.Absent {
			e.push(at, OpUnseen, world.Absent)
			e.noteLoss(at, v, text.CountLines(v.text.Known()), unnoticed)
		}
		at.folder = world.Folder
	}
}

// setText changes what is known of v, a version of n.
func (e *engine) setText(n *node, v *version, content text.Text) {
	if n.untimed && e.origin.Time != 0 {
		content = content.Doubted(text.Overlap)
	}
	if data := content.Known(); data != v.text.Known() {
		v.lateDoubt = 0
		e.indexContent(n, data)
	}
	if _, whole := content.Whole(); whole && content.Doubt() == 0 {
		v.fragments = nil
	}
	v.text = content
}

// cite notes that the present event is evidence for v's content.
func (e *engine) cite(v *version) {
	const mostCitations = 8
	v.asOf, v.bystanders = max(v.asOf, e.origin.Time), e.bystanders
	if n := len(v.cites); e.origin.Record != "" && (n == 0 || v.cites[n-1] != e.origin) {
		v.cites = append(slices.Clip(v.cites[max(0, n-mostCitations+1):]), e.origin)
	}
	e.confirm(v)
}

// confirm notes that the file is there now.
func (e *engine) confirm(v *version) { v.seen, v.presence = e.position, exists }

// held is a version with its path.
type held struct {
	node    *node
	version *version
}

// release lets go of the text of versions that the last event replaced, unless a possible moment needs them.
func (e *engine) release() {
	for _, h := range e.replaced {
		v := h.version
		needed := h.node.inProject() && (v.pinned || v.from <= e.lastPin || e.options.Keep != nil && e.options.Keep(h.node.rel))
		if !needed && v.outline == nil {
			e.recent.hold(h, e.lastPin)
			o := outlineOf(v.text)
			v.outline, v.text = &o, text.Unknown()
		}
	}
	e.replaced = e.replaced[:0]
}

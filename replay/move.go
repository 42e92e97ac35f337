package replay

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// eachBelow pairs every file and link at or below from with its place under to.
func (e *engine) eachBelow(from *node, to evidence.Path, visit func(from, to *node)) {
	var live []*node
	from.walk(func(n *node) {
		if v := n.current(); v != nil && v.kind != world.Absent || n == from && e.kind(n) != world.Folder {
			live = append(live, n)
		}
	})
	for _, n := range live {
		rel, _ := from.path.Rel(n.path)
		e.at(to.Resolve(rel), func(destination *node) { visit(n, destination) })
	}
}

func (e *engine) move(m world.Move) {
	if m.From == "" || m.To == "" {
		e.at(m.From, func(n *node) { e.remove(n, world.Shelve) })
		e.at(m.To, func(n *node) { e.write(n, text.Unknown(), world.Work, OpMove, Unchecked) })
		return
	}
	from, to := e.node(m.From), e.node(m.To)
	if from == to { // on Windows, a change of case
		from.path = from.parent.path.Resolve(m.To.Base())
		if from.inProject() {
			from.rel, _ = e.root.Rel(from.path)
		}
		return
	}
	e.beginChange()
	wasFolder := e.kind(from) == world.Folder
	leavesRoot := from.path.Contains(e.root)
	if leavesRoot {
		e.noteTarget(from, world.Work)
	}
	e.eachBelow(from, to.path, func(n, destination *node) {
		if old := n.current(); old != nil && old.kind != world.Absent && !destination.inProject() {
			how := shelved
			if leavesRoot {
				how = deleted
			}
			e.noteLoss(n, old, text.CountLines(old.text.Known()), how)
		}
		e.moveOne(n, destination)
	})
	from.walk(func(n *node) { n.folder, n.emptiedIn = world.Absent, e.epoch })
	if wasFolder {
		to.walk(func(n *node) { n.emptiedIn = 0 })
		e.makeFolder(to)
	}
}

func (e *engine) moveOne(from, to *node) {
	moved := from.current()
	if moved != nil && moved.kind == world.Link {
		e.link(to, moved.target)
	} else if moved = from.file(); moved == nil {
		e.write(to, text.Unknown(), world.Work, OpMove, Unchecked).movedFrom = from.rel
	} else {
		redacted, written := e.redacted, e.written
		e.redacted = false
		v := e.write(to, e.Read(from.path), world.Work, OpMove, AgreeOK)
		e.redacted = redacted
		v.movedFrom, v.executable, v.fragments, v.asOf = from.rel, moved.executable, moved.fragments, moved.asOf
		v.cites = moved.cites
		if from.inProject() {
			e.written = written
		}
	}
	e.push(from, OpMove, world.Absent).verdict = AgreeOK
	if !to.inProject() {
		e.log(from, OpMove, AgreeOK)
	}
}

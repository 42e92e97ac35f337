package replay

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// apply makes one effect part of the state.
func (e *engine) apply(effect world.Effect) {
	switch f := effect.(type) {
	case world.Write:
		e.at(f.Path, func(n *node) { e.write(n, f.Text, f.Cause, OpWrite, verdictFor(f.Text)) })
	case world.Remove:
		e.at(f.Path, func(n *node) { e.remove(n, f.Cause) })
	case world.RemoveUnknown:
		e.noteUnknownDelete(f)
	case world.Abandon:
		e.at(f.Path, e.abandon)
	case world.Move:
		e.move(f)
	case world.MakeFolder:
		e.at(f.Path, func(n *node) {
			if f.Fresh || e.kind(n) == world.Absent {
				n.emptiedIn = e.epoch
			}
			e.makeFolder(n)
		})
	case world.MakeLink:
		e.at(f.Path, func(n *node) { e.link(n, f.Target) })
	case world.SetMode:
		e.at(f.Path, func(n *node) { e.setMode(n, f.Executable) })
	case world.Observe:
		e.at(f.Path, func(n *node) { e.observe(n, f.Fact) })
	case world.Doubt:
		e.epoch++
		if f.Why == text.UnknownProgram && (e.root.Contains(e.mapped(f.Path)) || f.Path.Contains(e.root)) {
			e.unfollowed++
		}
		e.doubt(f)
	case world.Fragment:
		e.at(f.Path, func(n *node) { e.addFragment(n, f) })
	case world.Mismatch:
		e.at(f.Path, func(n *node) { e.mismatch(n) })
	case world.Bystander:
		e.epoch++
		if e.root.Contains(e.mapped(f.Dir)) {
			e.bystanders++
		}
	case world.Maybe:
		e.applyMaybe(f.Effect)
	}
}

// applyMaybe applies an effect so that the state is right whether or not it happened.
func (e *engine) applyMaybe(effect world.Effect) {
	switch f := effect.(type) {
	case world.Write:
		e.at(f.Path, func(n *node) { e.maybeWrite(n, f.Text, f.Cause) })
	case world.Remove:
		e.at(f.Path, func(n *node) { e.maybeRemove(n, f.Cause) })
	case world.Move:
		e.at(f.From, func(from *node) {
			e.eachBelow(from, f.To, func(n, to *node) { e.maybeWrite(to, e.Read(n.path), world.Work) })
			e.maybeRemove(from, world.Shelve)
		})
	case world.SetMode:
		if e.find(f.Path).file() != nil {
			e.apply(f)
		}
	case world.MakeLink:
		e.doubt(world.Doubt{Path: f.Path, Why: text.MayNotHaveRun})
	case world.Maybe:
		e.applyMaybe(f.Effect)
	case world.Doubt, world.Fragment, world.Bystander, world.RemoveUnknown:
		e.apply(effect)
	}
}

func (e *engine) at(path evidence.Path, apply func(*node)) {
	if path != "" {
		apply(e.node(path))
	}
}

func verdictFor(content text.Text) Verdict {
	if _, whole := content.Whole(); whole && content.Doubt()&text.Superseded == 0 {
		return AgreeOK
	}
	return Unchecked
}

// beginChange moves on to the event's second position, unless the change is a commit's.
func (e *engine) beginChange() {
	if !e.fromGit {
		e.position = positionAfter(e.origin.Step)
	}
}

func (e *engine) log(n *node, operation Operation, verdict Verdict) {
	if n.inProject() && !e.fromGit {
		e.touched = true
		e.changes = append(e.changes, Change{*e.origin, n.rel, operation, e.event.Outcome, verdict})
	}
}

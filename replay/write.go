package replay

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// write gives n new content. If that is unknown, what it held stays on as an older version.
func (e *engine) write(n *node, content text.Text, cause world.Cause, operation Operation, verdict Verdict) *version {
	e.beginChange()
	old, known := n.file(), !content.IsUnknown()
	if e.redacted {
		content = content.Hiding(evidence.Redaction)
	}
	if old != nil && !known && old.text.Known() != "" {
		content = old.text.Doubted(text.Superseded).Hiding(evidence.Form)
	}
	if e.overlapsWrite(n) {
		content = content.Doubted(text.Overlap)
	}
	v := e.push(n, operation, world.File)
	v.verdict = verdict
	e.weighReplacement(n, old, v, content, known, cause)
	e.setText(n, v, content)
	if old != nil && content.Known() == old.text.Known() {
		e.noteLateDoubt(v, content.Doubt()&^old.text.Doubt()|content.Doubt()&text.Superseded)
	}
	v.source = fromWork
	if cause != world.Work || e.fromGit {
		v.source, v.worked = fromGit, 0
	}
	e.confirm(v)
	if known {
		e.cite(v)
	}
	e.log(n, operation, verdict)
	return v
}

func (e *engine) noteLateDoubt(v *version, why text.Doubt) {
	if why != 0 {
		v.lateDoubt, v.lateDoubtAt = v.lateDoubt|why, e.origin.Time
	}
}

func (e *engine) maybeWrite(n *node, content text.Text, cause world.Cause) {
	old := n.file()
	switch {
	case old == nil || old.presence == mayNotExist:
		e.write(n, content.Doubted(text.MayNotHaveRun), cause, OpWrite, Unchecked).presence = mayNotExist
	case content.IsUnknown() || cause != world.Work:
		if was, exact := old.text.Exact(); exact && verdictFor(content) == AgreeOK && content.Known() == was {
			return
		}
		e.beginChange()
		if cause == world.Discard {
			e.noteLoss(n, old, uncommitted(old), perhapsDiscarded)
		}
		e.doubt(world.Doubt{Path: n.path, Why: text.MayNotHaveRun})
		e.log(n, OpWrite, Unchecked)
	default:
		if content.Known() != old.text.Known() || content.Hidden() != old.text.Hidden() || old.text.Doubt() != 0 {
			content = content.Doubted(text.MayNotHaveRun).Hiding(old.text.Hidden() & evidence.Form)
			if !plainForm(content) || !plainForm(old.text) {
				content = content.Hiding(evidence.Form)
			}
		}
		e.write(n, content, cause, OpWrite, Unchecked)
	}
}

func (e *engine) remove(target *node, cause world.Cause) {
	e.beginChange()
	e.noteTarget(target, cause)
	target.walk(func(n *node) {
		if old := n.current(); old != nil && old.kind != world.Absent {
			e.noteLoss(n, old, text.CountLines(old.text.Known()), lossBy(cause, deleted))
			e.push(n, OpRemove, world.Absent).verdict = AgreeOK
			e.log(n, OpRemove, AgreeOK)
		} else if n == target && n.folder != world.Folder && e.kind(n) != world.Absent {
			e.push(n, OpRemove, world.Absent).verdict = Unchecked
			e.log(n, OpRemove, Unchecked)
		}
		n.folder, n.emptiedIn = world.Absent, e.epoch
	})
}

func (e *engine) maybeRemove(target *node, cause world.Cause) {
	e.beginChange()
	e.noteTarget(target, cause)
	target.walk(func(n *node) {
		if old := n.file(); old != nil && old.presence == exists {
			if cause != world.Shelve {
				e.noteLoss(n, old, text.CountLines(old.text.Known()), perhapsDeleted)
			}
			e.push(n, OpDoubt, world.File).presence = mayBeDeleted
			e.log(n, OpRemove, Unchecked)
		}
	})
}

func (e *engine) link(n *node, target string) {
	old := n.current()
	if old != nil && old.kind == world.Link && old.target == target {
		return
	}
	e.beginChange()
	if old != nil {
		e.noteLoss(n, old, text.CountLines(old.text.Known()), overwritten)
	}
	e.push(n, OpWrite, world.Link).target = target
}

func (e *engine) setMode(n *node, executable bool) {
	if kind := e.kind(n); kind == world.Folder || kind == world.Link {
		return
	}
	if v := n.file(); v == nil && executable || v != nil && v.executable != executable {
		e.beginChange()
		e.push(n, OpMode, world.File).executable = executable
	}
}

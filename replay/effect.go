package replay

import (
	"strings"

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
		e.doubt(f)
	case world.Fragment:
		e.at(f.Path, func(n *node) { e.addFragment(n, f) })
	case world.Mismatch:
		e.at(f.Path, func(n *node) { e.mismatch(n) })
	case world.Bystander:
		if e.epoch++; e.root.Contains(e.mapped(f.Dir)) {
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
	e.weighReplacement(n, old, content, known, cause)
	e.setText(n, v, content)
	if old != nil && content.Known() == old.text.Known() {
		e.noteLateDoubt(v, content.Doubt()&^old.text.Doubt()|content.Doubt()&text.Superseded)
	}
	if v.source = fromWork; cause != world.Work || e.fromGit {
		v.source = fromGit
	}
	if e.confirm(v); known {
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
		if e.beginChange(); cause == world.Discard {
			e.noteLoss(n, old, old.text.Known(), perhapsDiscarded)
		}
		e.doubt(world.Doubt{Path: n.path, Why: text.MayNotHaveRun})
		e.log(n, OpWrite, Unchecked)
	default:
		if content.Known() != old.text.Known() || content.Hidden() != old.text.Hidden() || old.text.Doubt() != 0 {
			content = content.Doubted(text.MayNotHaveRun)
		}
		e.write(n, content, cause, OpWrite, Unchecked)
	}
}

func (e *engine) remove(target *node, cause world.Cause) {
	e.beginChange()
	e.noteTarget(target, cause)
	target.walk(func(n *node) {
		if old := n.current(); old != nil && old.kind != world.Absent {
			e.noteLoss(n, old, old.text.Known(), lossBy(cause, deleted))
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
				e.noteLoss(n, old, old.text.Known(), perhapsDeleted)
			}
			e.push(n, OpDoubt, world.File).presence = mayBeDeleted
			e.log(n, OpRemove, Unchecked)
		}
	})
}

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
			e.noteLoss(n, old, old.text.Known(), how)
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
		if v.cites = moved.cites; from.inProject() {
			e.written = written
		}
	}
	e.push(from, OpMove, world.Absent).verdict = AgreeOK
	if !to.inProject() {
		e.log(from, OpMove, AgreeOK)
	}
}

func (e *engine) link(n *node, target string) {
	old := n.current()
	if old != nil && old.kind == world.Link && old.target == target {
		return
	}
	if e.beginChange(); old != nil {
		e.noteLoss(n, old, old.text.Known(), overwritten)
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

// doubt casts doubt on a file, or on the files of a folder.
func (e *engine) doubt(d world.Doubt) {
	top := e.find(d.Path)
	if top == nil {
		return
	}
	folder := strings.TrimSuffix(string(top.path), "/") + "/"
	var visit func(n *node)
	visit = func(n *node) {
		for _, child := range n.children {
			visit(child) // in any order: each file's doubt is its own
		}
		v := n.current()
		if v == nil || n != top && d.Covers != nil && !d.Covers(string(n.path[len(folder):])) {
			return
		}
		if v.kind == world.File {
			e.doubtFile(n, v, d)
		} else if d.Why != text.Formatter || n == top {
			v.shaken = true
		}
	}
	visit(top)
}

func (e *engine) doubtFile(n *node, v *version, d world.Doubt) {
	e.beginChange()
	if v.operation == OpDoubt && v.seen < v.from && v.lateDoubt&d.Why == d.Why && (d.KeepsForm || v.text.Hidden().Has(evidence.LineEndings)) ||
		v.text.IsUnknown() {
		v.shaken = true
		e.noteLateDoubt(v, d.Why)
		return
	}
	doubted := v.text.Doubted(d.Why)
	if data := doubted.Known(); !d.KeepsForm || strings.Contains(data, "\r") || strings.HasPrefix(data, "\ufeff") {
		doubted = doubted.Hiding(evidence.LineEndings | evidence.BOM)
	}
	v = e.push(n, OpDoubt, world.File)
	v.text = doubted
	e.noteLateDoubt(v, d.Why)
}

func (e *engine) mismatch(n *node) {
	v := n.file()
	if v == nil || v.text.Doubt() != 0 {
		e.log(n, OpEdit, Unchecked)
	} else {
		e.log(n, OpEdit, DivergedFail)
	}
	if v != nil {
		e.contradict(n, v.text.Doubted(text.UnseenChange))
	}
}

func (e *engine) addFragment(n *node, f world.Fragment) {
	if f.Text.Known() == "" {
		return
	}
	e.beginChange()
	if e.redacted {
		f.Text = f.Text.Hiding(evidence.Redaction)
	}
	v := e.push(n, OpDoubt, world.File)
	v.fragments = &fragment{f, e.origin, v.fragments}
}

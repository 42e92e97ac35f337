package replay

import (
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/replay/patch"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// act replays one action of the present event.
func (e *engine) act(action evidence.Action) {
	e.redacted = holdsMarker(action)
	switch a := action.(type) {
	case evidence.Run:
		e.run(a)
	case evidence.Reformats:
		e.reformats.learn(e.event, a.Suffixes)
	case evidence.Opaque:
		e.opaque(a)
	case evidence.Envelope:
		e.envelope(a)
	case evidence.Observe:
		e.at(e.followed(a.Path), func(n *node) {
			e.observe(n, a.Fact)
			if refreshes(a.Fact) {
				e.noteToolUse(n)
			}
		})
	case evidence.Write:
		e.changeFile(a.Path, OpWrite, func(n *node) { e.writeTool(n, a) })
	case evidence.Edit:
		e.withFile(a.Path, func(n *node) { e.edit(n, a) })
	case evidence.ApplyDiff:
		e.changeFile(a.Path, OpEdit, func(n *node) { e.applyDiff(n, a.Diff) })
	case evidence.Remove:
		e.changeFile(a.Path, OpRemove, func(*node) { e.applyAsRecorded(world.Remove{Path: a.Path}) })
	case evidence.Move:
		e.changeFile(a.From, OpMove, func(*node) { e.applyAsRecorded(world.Move(a)) })
	}
}

func holdsMarker(action evidence.Action) bool {
	switch a := action.(type) {
	case evidence.Run:
		return slices.ContainsFunc(append([]string{a.Script, a.Output.Text, a.Output.Tail}, a.Argv...), redact.HasMarker)
	case evidence.Envelope:
		return redact.HasMarker(a.Patch)
	case evidence.Observe:
		view, _ := a.Fact.(evidence.View)
		return redact.HasMarker(view.Text)
	case evidence.Write:
		return redact.HasMarker(a.Content)
	case evidence.Edit:
		return diffHoldsMarker(a.Diff) || slices.ContainsFunc(a.Replacements, func(r evidence.Replacement) bool { return redact.HasMarker(r.New) })
	case evidence.ApplyDiff:
		return diffHoldsMarker(&a.Diff)
	}
	return false
}

func diffHoldsMarker(diff *evidence.Diff) bool {
	return diff != nil && slices.ContainsFunc(diff.Hunks, func(h evidence.Hunk) bool {
		return redact.HasMarker(h.Old) || redact.HasMarker(h.New)
	})
}

// withFile runs a file tool's action on the file that the tool would open.
func (e *engine) withFile(at evidence.Path, act func(*node)) {
	if at == "" {
		return
	}
	n := e.node(e.followed(at))
	act(n)
	e.noteToolUse(n)
}

// changeFile is withFile for a change whose failure leaves nothing to check.
func (e *engine) changeFile(at evidence.Path, operation Operation, change func(*node)) {
	e.withFile(at, func(n *node) {
		if e.refused() {
			e.log(n, operation, AgreeFail)
		} else {
			change(n)
		}
	})
}

func (e *engine) refused() bool {
	return e.event.Outcome == evidence.Failure || e.event.Outcome == evidence.Denied
}

// applyAsRecorded applies a file tool's effect with the certainty that the call's outcome gives it.
func (e *engine) applyAsRecorded(effect world.Effect) {
	if write, ok := effect.(world.Write); ok {
		e.writeAsRecorded(e.node(write.Path), write.Text, OpEdit, verdictFor(write.Text))
	} else if e.mayNotHaveRun() {
		e.apply(world.Maybe{Effect: effect})
	} else {
		e.apply(effect)
	}
}

func (e *engine) mayNotHaveRun() bool {
	return e.event.Outcome == evidence.Unknown || e.event.Outcome == evidence.Partial
}

func (e *engine) writeAsRecorded(n *node, content text.Text, operation Operation, verdict Verdict) {
	if e.reformats.covers(e.event, n.path) {
		content = content.Doubted(text.Formatter)
	}
	switch {
	case e.mayNotHaveRun():
		e.maybeWrite(n, content, world.Work)
	case e.event.Outcome == evidence.Unrecorded:
		e.write(n, content.Doubted(text.MayNotHaveRun), world.Work, operation, Unchecked)
	default:
		e.write(n, content, world.Work, operation, verdict)
	}
}

func (e *engine) writeTool(n *node, w evidence.Write) {
	if w.Created {
		e.observe(n, evidence.Absent{})
	} else if w.Diff != nil {
		e.observeAll(n, w.Diff.Before())
	}
	kind := e.kind(n)
	content := patch.Write(e.Read(n.path), kind, w)
	if w.Rules.SampledEndings && kind != world.File && e.mayDefaultToCRLF() {
		content = content.Hiding(evidence.LineEndings)
	}
	e.writeAsRecorded(n, content, OpWrite, AgreeOK)
}

// opaque casts doubt on the files that a call names. A damaged record may have been about any:
// the names that survive can be in the text that it wrote to another file.
func (e *engine) opaque(o evidence.Opaque) {
	if e.event.Outcome == evidence.Denied {
		return
	}
	e.epoch++
	for _, written := range o.Paths {
		e.withFile(written, func(n *node) { e.write(n, text.Unknown(), world.Work, OpWrite, Unchecked) })
	}
	if o.Damaged {
		e.doubt(world.Doubt{Path: e.root, Why: text.DamagedRecord})
	} else if o.Text != "" {
		e.doubt(world.Doubt{Path: e.root, Why: text.UnknownProgram, Covers: func(rel string) bool { return strings.Contains(o.Text, path.Base(rel)) }})
	}
}

package replay

import (
	"errors"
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
	case evidence.Opaque:
		e.opaque(a)
	case evidence.Envelope:
		e.envelope(a)
	case evidence.Observe:
		e.withFile(a.Path, func(n *node) { e.observe(n, a.Fact) })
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

func (e *engine) applyDiff(n *node, diff evidence.Diff) {
	if e.redacted {
		diff.Hidden |= evidence.Redaction
	}
	verdict := AgreeOK
	switch e.observeAll(n, diff.Before()) {
	case text.Contradicted:
		verdict = DivergedFail
	case text.Unchecked, text.Revised:
		verdict = Unchecked
	}
	e.redacted = false // the diff now marks its own lines
	after, _ := e.Read(n.path).ApplyDiff(diff)
	e.writeAsRecorded(n, after, OpEdit, verdict)
}

func (e *engine) edit(n *node, edit evidence.Edit) {
	if e.refused() {
		_, err := patch.Edit(e.Read(n.path), edit)
		e.checkRefusal(n, err)
		return
	}
	if edit.Diff != nil {
		if e.redacted {
			marked := *edit.Diff
			marked.Hidden |= evidence.Redaction
			edit.Diff = &marked
		}
		e.observeAll(n, edit.Diff.Before())
	}
	before := e.Read(n.path)
	if len(edit.Replacements) > 0 && edit.Replacements[0].Old == "" && e.kind(n) == world.Absent {
		before = text.Exact("")
	}
	after, err := patch.Edit(before, edit)
	verdict := AgreeOK
	switch {
	case err != nil && e.mayNotHaveRun() && errors.Is(err, patch.ErrConflict) && before.Doubt() == 0:
		e.log(n, OpEdit, Unchecked) // had it run, it would have failed
		return
	case err != nil:
		after, verdict = e.unfitting(n, before, edit, err)
	case edit.Diff != nil:
		after, verdict = checkedAgainst(*edit.Diff, before, after)
	}
	e.writeAsRecorded(n, after, OpEdit, verdict)
}

// checkedAgainst holds a replayed edit against the diff that the tool recorded, which wins.
func checkedAgainst(diff evidence.Diff, before, after text.Text) (text.Text, Verdict) {
	if after.Doubt()&^before.Doubt() != 0 {
		after, _ = before.ApplyDiff(diff)
		return after, AgreeOK
	}
	for _, view := range diff.After() {
		var match text.Match
		if after, match = after.Observe(view); match == text.Contradicted {
			after, _ = before.ApplyDiff(diff)
			return after.Doubted(text.UncertainEdit), DivergedFail
		}
	}
	return after, AgreeOK
}

// unfitting gives what a file holds after an edit that worked then, and finds no place now.
func (e *engine) unfitting(n *node, before text.Text, edit evidence.Edit, err error) (text.Text, Verdict) {
	verdict, why := Unchecked, text.Doubt(0)
	if errors.Is(err, patch.ErrConflict) && before.Doubt() == 0 && e.event.Outcome == evidence.Success {
		verdict, why = DivergedFail, text.UnseenChange
	}
	if edit.Diff != nil {
		after, _ := before.ApplyDiff(*edit.Diff)
		return after.Doubted(why), verdict
	}
	for _, r := range edit.Replacements {
		e.addFragment(n, world.Fragment{Text: text.Exact(r.New)})
	}
	return before.Doubted(why | text.Superseded), verdict
}

// checkRefusal judges a change that the tool turned down. If it fits now, the file was not as replayed.
func (e *engine) checkRefusal(n *node, err error) {
	before := e.Read(n.path)
	_, whole := before.Whole()
	switch {
	case e.event.Outcome == evidence.Denied || err != nil && !errors.Is(err, patch.ErrUnplaced):
		e.log(n, OpEdit, AgreeFail)
	case err == nil && whole && before.Doubt() == 0 && before.Hidden()&^evidence.Form == 0 && !e.redacted:
		e.log(n, OpEdit, DivergedOK)
		e.contradict(n, before.Doubted(text.UnseenChange))
	default:
		e.log(n, OpEdit, Unchecked)
	}
}

func (e *engine) envelope(envelope evidence.Envelope) {
	effects, err := patch.Envelope(envelope, e.state)
	var stopped *patch.FileError
	errors.As(err, &stopped)
	outcome := e.event.Outcome
	switch {
	case outcome == evidence.Denied || outcome == evidence.Failure && envelope.Rules.Verified:
		e.refusedEnvelope(effects, stopped)
		return
	case outcome == evidence.Failure && err == nil: // it stopped somewhere, and kept what came before
		for _, effect := range effects {
			e.apply(world.Maybe{Effect: effect})
		}
		return
	case outcome == evidence.Success && err != nil:
		e.unfittingEnvelope(envelope, stopped)
		return
	}
	for _, effect := range effects {
		if err != nil && outcome == evidence.Partial {
			e.apply(effect) // the replay stops where the tool did
		} else {
			e.applyAsRecorded(effect)
		}
		if write, ok := effect.(world.Write); ok {
			e.noteToolUse(e.node(write.Path))
		}
	}
	if stopped != nil {
		e.log(e.node(stopped.Path), OpEdit, AgreeFail)
	}
}

func (e *engine) refusedEnvelope(effects []world.Effect, stopped *patch.FileError) {
	if stopped != nil {
		e.log(e.node(stopped.Path), OpEdit, AgreeFail)
		return
	}
	var updated []*node
	for _, effect := range effects {
		if write, ok := effect.(world.Write); ok && e.find(write.Path).file() != nil {
			updated = append(updated, e.node(write.Path))
		}
	}
	for _, n := range updated {
		if len(effects) == 1 {
			e.checkRefusal(n, nil)
		} else {
			e.log(n, OpEdit, Unchecked) // any one of its files explains the refusal
		}
	}
}

// unfittingEnvelope handles a patch that worked then, although one of its files does not fit now.
// Each such file is treated as unknown in turn, so that the others still get their changes.
func (e *engine) unfittingEnvelope(envelope evidence.Envelope, stopped *patch.FileError) {
	disk := forgetting{Disk: e.state}
	var effects []world.Effect
	for stopped != nil && !slices.Contains(disk.paths, stopped.Path) {
		disk.paths = append(disk.paths, stopped.Path)
		e.apply(world.Mismatch{Path: stopped.Path})
		var err error
		if effects, err = patch.Envelope(envelope, disk); err == nil {
			for _, effect := range effects {
				e.applyAsRecorded(effect)
			}
			return
		}
		errors.As(err, &stopped)
	}
	e.opaque(evidence.Opaque{Text: envelope.Patch})
}

// forgetting is a disk on which some files are unknown.
type forgetting struct {
	world.Disk
	paths []evidence.Path
}

func (d forgetting) Stat(path evidence.Path) world.Entry {
	if slices.Contains(d.paths, path) {
		return world.Entry{}
	}
	return d.Disk.Stat(path)
}

func (d forgetting) Read(path evidence.Path) text.Text {
	if slices.Contains(d.paths, path) {
		return text.Unknown()
	}
	return d.Disk.Read(path)
}

// opaque casts doubt on the files that a call or a damaged record names.
// A damaged one that names none may have been about any.
func (e *engine) opaque(o evidence.Opaque) {
	if e.event.Outcome == evidence.Denied {
		return
	}
	e.epoch++
	for _, written := range o.Paths {
		e.withFile(written, func(n *node) { e.write(n, text.Unknown(), world.Work, OpWrite, Unchecked) })
	}
	why := text.UnknownProgram
	if o.Damaged {
		why = text.DamagedRecord
	}
	named := false
	if o.Text != "" {
		e.doubt(world.Doubt{Path: e.root, Why: why, Covers: func(rel string) bool {
			found := strings.Contains(o.Text, path.Base(rel))
			named = named || found
			return found
		}})
	}
	if o.Damaged && !named && len(o.Paths) == 0 {
		e.doubt(world.Doubt{Path: e.root, Why: why})
	}
}

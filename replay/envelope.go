package replay

import (
	"errors"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay/patch"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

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

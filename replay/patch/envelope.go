package patch

import (
	"errors"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// applier is one program's reading of the envelope language.
type applier struct {
	parse func(patch string) ([]section, error)
	// update fits a section's hunks to a file, or returns ErrConflict.
	update func(content string, hunks []hunk) (result, error)
}

func applierOf(a evidence.Applier) applier {
	switch a {
	case evidence.RewritingApplier:
		return applier{grammar{}.parse, rewrite}
	case evidence.PreservingApplier:
		return applier{grammar{padded: true}.parse, preserve}
	case evidence.LenientApplier:
		return applier{parseLenient, rewriteLenient}
	case evidence.UnknownApplier:
		return applier{parseEither, guessUpdate}
	}
	return applier{parseEither, updateEither}
}

// Envelope applies a "*** Begin Patch" envelope. The effects that stay are returned also when it fails,
// with ErrMalformed or a FileError. A file of which too little is known is no failure:
// its section becomes a fragment, and what was known of it is superseded.
func Envelope(e evidence.Envelope, disk world.Disk) ([]world.Effect, error) {
	a := applierOf(e.Rules.Applier)
	sections, err := a.parse(e.Patch)
	if err != nil {
		return nil, err
	}
	if e.Rules.NoRepeats && repeatsFile(e.Dir, sections) {
		return nil, ErrMalformed
	}
	if e.Rules.Verified {
		for _, s := range sections {
			if err := a.verify(s, e.Dir, newDraft(disk)); err != nil {
				return nil, err
			}
		}
	}
	d := newDraft(disk)
	for _, s := range sections {
		if err := a.apply(s, e.Dir, d); err != nil {
			return d.effects, err
		}
	}
	return d.effects, nil
}

func repeatsFile(dir evidence.Path, sections []section) bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(sections, func(s section) bool {
		key := dir.Resolve(s.path).Key()
		repeated := seen[key] && key != ""
		seen[key] = true
		return repeated
	})
}

// verify checks a section against the files as they were before the patch. It cannot foresee a failing write.
func (a applier) verify(s section, dir evidence.Path, d *draft) error {
	if s.operation == addFile {
		return nil
	}
	s.moveTo = ""
	return a.apply(s, dir, d)
}

func (a applier) apply(s section, dir evidence.Path, d *draft) error {
	path := dir.Resolve(s.path)
	switch {
	case path == "" && s.operation == deleteFile:
		d.effects = append(d.effects, world.RemoveUnknown{Target: s.path})
		return nil
	case path == "":
		return nil
	case s.operation == addFile:
		return d.write(path, text.Exact(strings.Join(append(slices.Clip(s.added), ""), "\n")))
	case s.operation == deleteFile:
		return d.remove(path)
	}
	old, err := d.read(path)
	if err != nil {
		return err
	}
	updated, err := a.updated(old, s.hunks)
	if errors.Is(err, ErrUnplaced) {
		updated = d.unplaced(path, old, strings.Join(slices.Concat([]string{beginPatch}, s.source, []string{endPatch, ""}), "\n"))
	} else if err != nil {
		return &FileError{path, err}
	}
	switch to := dir.Resolve(s.moveTo); {
	case s.moveTo == "":
		return d.write(path, updated)
	case to == "" || to.Key() == path.Key():
		return d.remove(path)
	default:
		return d.relocate(path, to, updated)
	}
}

func (a applier) updated(old text.Text, hunks []hunk) (text.Text, error) {
	if old.IsUnknown() {
		return old, ErrUnplaced
	}
	// The first match wins, so any gap or doubted line may have held an earlier one.
	updated, err := transform(old, false, func(content string) (result, error) { return a.update(content, hunks) })
	if err != nil && !proven(old, evidence.LineEndings|evidence.FinalNewline) {
		return old, ErrUnplaced
	}
	return updated, err
}

// parseEither accepts what either grammar does, the older one first.
func parseEither(patch string) ([]section, error) {
	if sections, err := (grammar{}).parse(patch); err == nil {
		return sections, nil
	}
	return grammar{padded: true}.parse(patch)
}

// updateEither is certain only where both appliers agree, or only one can have succeeded.
func updateEither(content string, hunks []hunk) (result, error) {
	rewritten, errRewritten := rewrite(content, hunks)
	preserved, errPreserved := preserve(content, hunks)
	switch {
	case errRewritten != nil:
		return preserved, errPreserved
	case errPreserved != nil || rewritten.content == preserved.content:
	case plaintext.ToLF(rewritten.content) == plaintext.ToLF(preserved.content):
		rewritten.hidden |= evidence.LineEndings
	default:
		rewritten.doubt |= text.UncertainEdit
	}
	return rewritten, nil
}

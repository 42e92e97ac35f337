package patch

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// UnifiedOptions are the arguments of the patch or git apply program.
type UnifiedOptions struct {
	// Dir is where the diff's names start.
	Dir evidence.Path
	// Strip is how many leading folders to drop from them, or BaseName.
	Strip   int
	Reverse bool
	// Git applies all or nothing, with no fuzz. Otherwise the hunks that fit stay.
	Git bool
	// Target, if set, is patched whatever the diff names.
	Target evidence.Path
}

// BaseName strips every folder, as patch does when it is given no -p.
const BaseName = -1

// Unified applies a unified diff. The effects that stay are returned also with a FileError.
// ErrUnplaced means that the diff is of a kind that is not modelled, so that the program may have done anything with it.
func Unified(diff string, o UnifiedOptions, disk world.Disk) ([]world.Effect, error) {
	files, _, err := gitdiff.Parse(strings.NewReader(diff))
	if err != nil || len(files) == 0 {
		return nil, ErrUnplaced // both programs forgive more than the parser does
	}
	d, headers := newDraft(disk), fileHeaders(diff)
	var failure error
	for _, file := range files {
		names, strip := [2]string{file.OldName, file.NewName}, max(o.Strip-1, BaseName) // the parser has dropped "a/" and "b/"
		if len(file.TextFragments) > 0 && len(headers) > 0 {
			names, strip, headers = headers[0], o.Strip, headers[1:]
		} else if len(file.TextFragments) > 0 || o.Strip == 0 {
			return nil, ErrUnplaced
		}
		change := fileDiff{File: file, from: o.resolve(names[0], strip), to: o.resolve(names[1], strip)}
		if o.Reverse {
			change.reverse()
		}
		if err := change.apply(o, d); errors.Is(err, ErrUnplaced) || err != nil && o.Git {
			return nil, err
		} else if failure == nil {
			failure = err
		}
	}
	if len(headers) > 0 {
		return nil, ErrUnplaced
	}
	return d.effects, failure
}

// fileHeaders gives the two names above each file's hunks as they are written, which the parser does not keep.
func fileHeaders(diff string) (headers [][2]string) {
	lines := strings.Split(diff, "\n")
	for i := 2; i < len(lines); i++ {
		if strings.HasPrefix(lines[i], "@@ -") && strings.HasPrefix(lines[i-1], "+++ ") && strings.HasPrefix(lines[i-2], "--- ") {
			headers = append(headers, [2]string{headerName(lines[i-2]), headerName(lines[i-1])})
		}
	}
	return headers
}

func headerName(line string) string {
	name, _, _ := strings.Cut(line[len("--- "):], "\t")
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// resolve gives the file that a name in the diff means. It is unknown for a name that the programs refuse or treat unlike.
func (o UnifiedOptions) resolve(name string, strip int) evidence.Path {
	parts := strings.Split(name, "/")
	if strip == BaseName {
		strip = len(parts) - 1
	}
	switch {
	case o.Target != "":
		return o.Target
	case name == "/dev/null" || strings.HasSuffix(name, "\r"):
		return ""
	case strip < 0 || strip >= len(parts) || parts[strip] == "" || slices.Contains(parts[strip:], ".."):
		return ""
	}
	return o.Dir.Resolve(strings.Join(parts[strip:], "/"))
}

// fileDiff is one file's part of a diff.
type fileDiff struct {
	*gitdiff.File
	from, to evidence.Path
}

func (f *fileDiff) reverse() {
	f.from, f.to, f.IsNew, f.IsDelete, f.OldMode, f.NewMode = f.to, f.from, f.IsDelete, f.IsNew, f.NewMode, f.OldMode
	f.OldName, f.NewName, f.OldOIDPrefix, f.NewOIDPrefix = f.NewName, f.OldName, f.NewOIDPrefix, f.OldOIDPrefix
	for _, h := range f.TextFragments {
		h.OldPosition, h.NewPosition, h.OldLines, h.NewLines = h.NewPosition, h.OldPosition, h.NewLines, h.OldLines
		for i, line := range h.Lines {
			if line.Op != gitdiff.OpContext {
				h.Lines[i].Op = gitdiff.OpAdd + gitdiff.OpDelete - line.Op
			}
		}
	}
}

// choose settles which file is read and which is written.
func (f *fileDiff) choose(o UnifiedOptions, d *draft) bool {
	const regular = 0o100000
	switch {
	case (f.OldMode|f.NewMode)&^0o777&^regular != 0, f.IsCopy && o.Reverse:
		return false
	case f.IsNew:
		f.from = f.to
	case f.IsDelete:
		f.to = f.from
	case f.IsRename || f.IsCopy || f.from == f.to:
	case o.Git:
		return false
	case d.kind(f.from) == world.Absent || f.from == "":
		f.from = f.to
	case d.kind(f.to) == world.Absent:
		f.to = f.from
	default:
		return false
	}
	return f.from != "" && f.to != ""
}

func (f *fileDiff) apply(o UnifiedOptions, d *draft) error {
	if !f.choose(o, d) {
		return ErrUnplaced
	}
	old, err := f.old(d)
	if err != nil {
		return err
	}
	updated, failure := f.updated(old, o.Git)
	if errors.Is(failure, ErrUnplaced) {
		updated, failure = d.unplaced(f.from, old, f.String()), nil
	}
	if _, whole := updated.Whole(); failure == nil && f.IsDelete && whole && updated.Known() != "" && updated.Doubt() == 0 {
		failure = ErrConflict
	}
	switch {
	case failure != nil:
		if updated.Known() != old.Known() {
			err = d.write(f.from, updated)
		}
		return cmp.Or(err, error(&FileError{f.from, failure}))
	case f.IsDelete:
		return d.remove(f.from)
	case f.IsRename && f.from != f.to:
		err = d.relocate(f.from, f.to, updated)
	default:
		err = d.write(f.to, updated)
	}
	if err == nil && f.NewMode != 0 && f.NewMode != f.OldMode {
		d.effects = append(d.effects, world.SetMode{Path: f.to, Executable: f.NewMode&0o100 != 0})
	}
	return err
}

// old is the text that the hunks start from. A lone hunk from line 0 creates its file, whatever the header says.
func (f *fileDiff) old(d *draft) (text.Text, error) {
	creates := len(f.TextFragments) == 1 && f.TextFragments[0].OldPosition == 0 && d.kind(f.from) == world.Absent
	switch {
	case f.IsNew && d.kind(f.from) == world.File:
		return text.Unknown(), &FileError{f.from, ErrConflict}
	case f.IsNew || creates:
		return text.Exact(""), nil
	}
	return d.read(f.from)
}

func (f *fileDiff) updated(old text.Text, git bool) (text.Text, error) {
	switch {
	case f.IsBinary:
		return text.Unknown(), nil
	case len(f.TextFragments) == 0:
		return old, nil
	case old.IsUnknown():
		return old, ErrUnplaced
	}
	rejected := false
	updated, _ := transform(old, false, func(content string) (r result, _ error) {
		r, rejected = fitHunks(content, f.TextFragments, git)
		return r, nil
	})
	switch {
	case rejected && !proven(old, 0):
		return old, ErrUnplaced
	case rejected:
		return updated.Doubted(text.UncertainEdit), ErrConflict
	}
	return updated, nil
}

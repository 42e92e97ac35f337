package patch

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// draft collects a patch's effects, and lets its later sections see those of the earlier ones.
type draft struct {
	disk    world.Disk
	changed map[string]draftFile
	effects []world.Effect
}

type draftFile struct {
	kind world.Kind
	text text.Text
}

func newDraft(disk world.Disk) *draft { return &draft{disk: disk, changed: map[string]draftFile{}} }

func (d *draft) kind(path evidence.Path) world.Kind {
	if file, ok := d.changed[path.Key()]; ok {
		return file.kind
	}
	return d.disk.Stat(path).Kind
}

// read gives a file that a patch needs to be there.
func (d *draft) read(path evidence.Path) (text.Text, error) {
	if kind := d.kind(path); kind == world.Absent || kind == world.Folder {
		return text.Unknown(), &FileError{path, ErrConflict}
	}
	if file, ok := d.changed[path.Key()]; ok {
		return file.text, nil
	}
	return d.disk.Read(path), nil
}

func (d *draft) write(path evidence.Path, content text.Text) error {
	blocked := d.kind(path) == world.Folder
	for folder := path.Dir(); !blocked && folder != folder.Dir(); folder = folder.Dir() {
		blocked = d.kind(folder) == world.File
	}
	if blocked {
		return &FileError{path, ErrConflict}
	}
	d.changed[path.Key()] = draftFile{world.File, content}
	d.effects = append(d.effects, world.Write{Path: path, Text: content})
	return nil
}

func (d *draft) remove(path evidence.Path) error {
	if _, err := d.read(path); err != nil {
		return err
	}
	d.changed[path.Key()] = draftFile{world.Absent, text.Unknown()}
	d.effects = append(d.effects, world.Remove{Path: path})
	return nil
}

// relocate puts a file's new content under a new name. Its effects are a move and a write,
// so that the file's history follows it and no work seems lost.
func (d *draft) relocate(from, to evidence.Path, content text.Text) error {
	n := len(d.effects)
	if err := d.write(to, content); err != nil {
		return err
	}
	d.changed[from.Key()] = draftFile{world.Absent, text.Unknown()}
	d.effects = append(d.effects[:n], world.Move{From: from, To: to}, world.Write{Path: to, Text: content})
	return nil
}

// unplaced keeps a change that has no place as a fragment, and gives the text that it supersedes.
func (d *draft) unplaced(path evidence.Path, old text.Text, change string) text.Text {
	d.effects = append(d.effects, world.Fragment{Path: path, Text: text.Exact(change), Patch: true})
	return old.Doubted(text.Superseded)
}

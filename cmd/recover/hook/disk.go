package hook

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Past these bounds the disk says "unknown", which the policy treats with caution.
const (
	maxFile   = 4 << 20
	maxRead   = 16 << 20
	maxListed = 20_000
)

// disk is a read-only view of the real disk, for one decision.
type disk struct {
	entries      map[evidence.Path]world.Entry
	listings     map[evidence.Path]listing
	read, listed int64
}

type listing struct {
	names    []string
	complete bool
}

func newDisk() *disk {
	return &disk{entries: map[evidence.Path]world.Entry{}, listings: map[evidence.Path]listing{}}
}

func native(path evidence.Path) string { return filepath.FromSlash(string(path)) }

func (d *disk) Stat(path evidence.Path) world.Entry {
	entry, seen := d.entries[path]
	if !seen {
		entry = stat(native(path))
		d.entries[path] = entry
	}
	return entry
}

func stat(path string) world.Entry {
	if !filepath.IsAbs(path) {
		return world.Entry{}
	}
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return world.Entry{Kind: world.Absent}
	case err != nil:
		return world.Entry{}
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path) // an empty target is an unknown one
		return world.Entry{Kind: world.Link, Target: filepath.ToSlash(target)}
	case info.IsDir():
		return world.Entry{Kind: world.Folder}
	default:
		return world.Entry{Kind: world.File, Executable: info.Mode()&0o100 != 0}
	}
}

func (d *disk) Read(path evidence.Path) text.Text {
	if d.Stat(path).Kind != world.File || d.read >= maxRead {
		return text.Unknown()
	}
	data, err := readRegular(native(path))
	d.read += int64(len(data)) + 4096
	if err != nil {
		return text.Unknown()
	}
	return text.Exact(string(data))
}

// readRegular never opens a pipe or a device, which could hang.
func readRegular(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file of at most 4 MB")}
	}
	return os.ReadFile(path)
}

// readOptional gives nil for a file that is not there.
func readOptional(path string) ([]byte, error) {
	data, err := readRegular(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return data, err
}

func (d *disk) List(folder evidence.Path) ([]string, bool) {
	l, seen := d.listings[folder]
	if !seen {
		l = d.list(folder)
		d.listings[folder] = l
	}
	return l.names, l.complete
}

func (d *disk) list(folder evidence.Path) listing {
	kind := d.Stat(folder).Kind
	// Installed packages would use up the bound before a search reached anything of value.
	if kind != world.Folder || d.listed >= maxListed || folder.Dir().Base() == "node_modules" {
		return listing{complete: kind == world.Absent || kind == world.File}
	}
	file, err := os.Open(native(folder))
	if err != nil {
		return listing{}
	}
	defer file.Close()
	names, err := file.Readdirnames(maxListed)
	d.listed += int64(len(names))
	slices.Sort(names)
	return listing{names, (err == nil || err == io.EOF) && len(names) < maxListed}
}

package stores

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxSibling bounds what File.Sibling reads.
const maxSibling = 1 << 20

var errNotRegular = errors.New("not a regular file")

// folder is a tree on disk. It follows links that do not loop, and notes what it cannot read.
type folder struct {
	fs.FS
	found    *Found
	top      string
	listings map[string][]fs.DirEntry
}

func (f *Found) folder(top string, tree fs.FS) *folder {
	return &folder{tree, f, top, map[string][]fs.DirEntry{}}
}

func (d *folder) skip(name string, err error) {
	if origin := path.Join(d.top, name); !d.found.known[origin] {
		d.found.known[origin] = true
		d.found.Skipped = append(d.found.Skipped, Skip(origin, err))
	}
}

// Stat implements fs.StatFS, so that nothing is opened to learn what it is: a FIFO would block.
func (d *folder) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(d.FS, name)
	if errors.Is(err, fs.ErrPermission) {
		d.skip(name, err)
	}
	return info, err
}

func (d *folder) isFolder(name string) bool {
	info, err := d.Stat(path.Clean(name))
	return err == nil && info.IsDir()
}

// ReadDir implements fs.ReadDirFS. A link is listed as what it leads to.
func (d *folder) ReadDir(name string) ([]fs.DirEntry, error) {
	if entries, known := d.listings[name]; known || d.found.ctx.Err() != nil {
		return entries, nil
	}
	if !d.isFolder(name) {
		return nil, nil
	}
	listed, err := fs.ReadDir(d.FS, name)
	if err != nil {
		d.skip(name, err)
	}
	entries := listed[:0]
	for _, entry := range listed {
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := d.follow(path.Join(name, entry.Name()))
			if err != nil {
				d.skip(path.Join(name, entry.Name()), err)
				continue
			}
			entry = fs.FileInfoToDirEntry(linked{target, entry.Name()})
		}
		entries = append(entries, entry)
	}
	d.listings[name] = entries
	return entries, nil
}

type linked struct {
	fs.FileInfo
	name string
}

func (l linked) Name() string { return l.name }

func (d *folder) follow(link string) (fs.FileInfo, error) {
	target, err := fs.Stat(d.FS, link)
	for above := link; err == nil && target.IsDir() && above != "."; {
		above = path.Dir(above)
		if info, err := fs.Stat(d.FS, above); err == nil && os.SameFile(info, target) {
			return nil, errors.New("a link to a folder above itself")
		}
	}
	return target, err
}

// addAll searches the whole tree, but in a home folder only the stores.
func (d *folder) addAll() {
	if d.addHome(".") || d.addAsStore() {
		return
	}
	for _, p := range d.found.layout { // the tree may be a store under another name, and these cannot be told by content
		p.Files = nil
		d.addStore(".", p)
	}
	d.addLoose(".")
}

// addAsStore adds the tree as the store that it is named like, so that the login files in it stay unopened.
func (d *folder) addAsStore() (held bool) {
	for _, p := range slices.Concat(d.found.own, d.found.layout) {
		if d.top == p.Dir || strings.HasSuffix(d.top, "/"+p.Dir) {
			held = d.addStore(".", p) || held
		}
	}
	return held
}

func (d *folder) addLoose(dir string) {
	entries, _ := d.ReadDir(dir)
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !entry.IsDir():
			d.addEntry(name, entry, Records, place{})
		case !isIgnored(entry.Name()) && !d.found.known[path.Join(d.top, name)] && !d.addHome(name):
			d.addLoose(name)
		}
	}
}

// isIgnored knows the names of large folders that hold neither records nor anyone's work.
func isIgnored(name string) bool { return name == ".git" || name == "node_modules" }

// addHome adds the stores below dir, and reports whether they held anything.
func (d *folder) addHome(dir string) (held bool) {
	entries, _ := d.ReadDir(dir)
	for _, p := range d.found.layout {
		first, _, _ := strings.Cut(p.Dir, "/")
		if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == first }) {
			held = d.addStore(path.Join(dir, p.Dir), p) || held
		}
	}
	return held
}

func (d *folder) addStore(dir string, p place) (held bool) {
	if !d.isFolder(dir) {
		return false
	}
	for kind, patterns := range p.patterns() {
		for _, pattern := range patterns {
			// It fails only on a bad pattern; what cannot be read is noted by ReadDir.
			_ = doublestar.GlobWalk(d, path.Join(literal(dir), pattern), func(name string, entry fs.DirEntry) error {
				if Kind(kind) != GitDir && !entry.IsDir() || Kind(kind) == GitDir && d.isFolder(name+objectsFolder) {
					d.addEntry(name, entry, Kind(kind), p)
					held = true
				}
				return nil
			})
		}
	}
	return held
}

// literal is the pattern that matches only name.
func literal(name string) string {
	var pattern strings.Builder
	for i := range len(name) {
		if strings.IndexByte(`\*?[]{}`, name[i]) >= 0 {
			pattern.WriteByte('\\')
		}
		pattern.WriteByte(name[i])
	}
	return pattern.String()
}

func (d *folder) addEntry(name string, entry fs.DirEntry, kind Kind, p place) {
	info, err := entry.Info()
	if err == nil && kind != GitDir && !info.Mode().IsRegular() {
		err = errNotRegular
	}
	if err != nil {
		d.skip(name, err)
		return
	}
	file := d.file(name, info)
	file.Kind, file.Reader = kind, p.reader
	if p.reader == nil {
		d.found.spotDatabase(&file)
	}
	d.found.add(d.withLog(name, file))
}

func (d *folder) file(name string, info fs.FileInfo) File {
	return File{
		Origin: path.Join(d.top, name), Info: info, Stamp: stampOf(info),
		Open: func() (io.ReadCloser, error) { return d.openRegular(name) },
		Sibling: func(sibling string) ([]byte, bool) {
			file, err := d.openRegular(path.Join(path.Dir(name), sibling))
			if err != nil {
				return nil, false
			}
			return readSibling(file)
		},
	}
}

func readSibling(file io.ReadCloser) ([]byte, bool) {
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxSibling))
	return content, err == nil
}

func (d *folder) openRegular(name string) (fs.File, error) {
	if info, err := fs.Stat(d.FS, name); err == nil && !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	return d.Open(name)
}

// withLog gives a database its write-ahead log.
func (d *folder) withLog(name string, file File) File {
	if file.Kind == Database {
		if info, err := fs.Stat(d.FS, name+logSuffix); err == nil {
			file.addMember(d.file(name+logSuffix, info))
		}
	}
	return file
}

// Package stores knows where records live, opens them in whatever wrapping they have,
// and tells by content which reader takes a file.
package stores

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/recover/evidence"
)

// Kind is what a File is expected to hold.
type Kind uint8

const (
	Records Kind = iota
	Side
	Database
	GitDir
)

// File is something that may hold evidence.
type File struct {
	// Origin is its absolute path, with slashes. An archive counts as a folder.
	Origin string
	Kind   Kind
	// Info is of the file itself, and Stamp changes whenever its content may have.
	Info  fs.FileInfo
	Stamp string
	// Own says that it lies in a store of the user.
	Own bool
	// Reader is the one whose store it lies in or who named it as a side file, if any.
	Reader evidence.Reader
	// Claimant is the reader that is known to claim it, if any.
	Claimant evidence.Reader
	// Names are what records call a side file.
	Names []string
	// Serial files share one stream: open one at a time, and in their order.
	Serial bool
	Open   func() (io.ReadCloser, error)
	// Sibling reads a small file of the same folder.
	Sibling func(name string) ([]byte, bool)
	// Members are a database's write-ahead log, or the object files of a git folder in an archive.
	Members []File
}

// Admitted reports whether a reader lets the file be stored.
func (f *File) Admitted(reader evidence.Reader) bool {
	screener, screens := reader.(evidence.Screener)
	return !screens || f.Sibling == nil || screener.Admit(f.Origin, f.Sibling)
}

// Skipped is a file or folder that could not be read.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Skip describes a failure to read a path.
func Skip(origin string, err error) Skipped {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return Skipped{origin, err.Error()}
}

// Found is the result of a search. Its files can be opened until it is closed.
type Found struct {
	Files   []File
	Skipped []Skipped
	// Looked lists where the search went.
	Looked []string

	ctx     context.Context
	readers []evidence.Reader
	user    evidence.User
	// own has the user's stores, and layout those of any home, relative to it.
	own, layout []place
	known       map[string]bool
	open        []io.Closer
}

type place struct {
	evidence.Store
	reader evidence.Reader
}

func (p place) patterns() [GitDir + 1][]string {
	return [...][]string{Records: p.Files, Database: p.Databases, GitDir: p.GitDirs}
}

func placesOf(readers []evidence.Reader, user evidence.User) (places []place) {
	for _, reader := range readers {
		for _, store := range reader.Stores(user) {
			places = append(places, place{store, reader})
		}
	}
	return places
}

// CurrentUser is the user who runs this program. One with no home folder has no stores.
func CurrentUser() evidence.User {
	home, _ := os.UserHomeDir()
	return evidence.User{Home: filepath.ToSlash(home), Getenv: os.Getenv}
}

// Find lists the files at each path: a file, an archive, a folder or a copy of a home folder.
// With no paths, it lists the user's stores. Below a home folder it only ever opens what a store's patterns match.
func Find(ctx context.Context, readers []evidence.Reader, user evidence.User, paths []string) (*Found, error) {
	const anyHome = "/home"
	f := &Found{ctx: ctx, readers: readers, user: user, known: map[string]bool{}}
	for _, p := range placesOf(readers, evidence.User{Home: anyHome, Getenv: func(string) string { return "" }}) {
		if dir, inHome := strings.CutPrefix(p.Dir, anyHome+"/"); inHome {
			p.Dir = dir
			f.layout = append(f.layout, p)
		}
	}
	if user.Home != "" {
		for _, p := range placesOf(readers, user) {
			p.Dir = canonical(p.Dir)
			f.own = append(f.own, p)
		}
	}
	if len(paths) == 0 {
		f.addOwnStores()
	}
	for _, given := range paths {
		if err := f.addPath(given); err != nil {
			return nil, errors.Join(err, f.Close())
		}
	}
	if ctx.Err() != nil {
		return nil, errors.Join(ctx.Err(), f.Close())
	}
	return f, nil
}

// canonical is the one spelling of a path on this machine that origins use.
func canonical(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	return filepath.ToSlash(name)
}

// Close releases the folders and archives.
func (f *Found) Close() (err error) {
	for _, closer := range f.open {
		err = errors.Join(err, closer.Close())
	}
	return err
}

func (f *Found) addOwnStores() {
	for _, p := range f.own {
		if !slices.Contains(f.Looked, p.Dir) {
			f.Looked = append(f.Looked, p.Dir)
		}
		f.folder(p.Dir, os.DirFS(p.Dir)).addStore(".", p)
	}
}

func (f *Found) addPath(given string) error {
	info, err := os.Stat(given)
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", given, Skip(given, err).Reason)
	}
	origin := canonical(given)
	if info.IsDir() && f.user.Home != "" && origin == canonical(f.user.Home) {
		f.addOwnStores()
		return nil
	}
	f.Looked = append(f.Looked, origin)
	switch {
	case info.IsDir():
		root, err := os.OpenRoot(origin) // a link in a copy must not lead to this machine's own files
		if err != nil {
			return err
		}
		f.open = append(f.open, root)
		f.folder(origin, root.FS()).addAll()
		return nil
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is neither a regular file nor a folder", given)
	}
	return f.addFile(f.folder(path.Dir(origin), os.DirFS(filepath.Dir(origin))), info, path.Base(origin))
}

func (f *Found) addFile(parent *folder, info fs.FileInfo, name string) error {
	file := parent.file(name, info)
	members, isArchive, err := f.listArchive(file)
	if isArchive {
		f.addMembers(file.Origin, members)
	}
	if isArchive || err != nil {
		return err
	}
	head, err := ReadHead(file, len(sqliteMagic))
	if string(head) == sqliteMagic {
		file.Kind = Database
	}
	f.add(parent.withLog(name, file))
	return err
}

// add lists a file once, and as a side file if a reader has a name for it.
func (f *Found) add(file File) {
	if f.known[file.Origin] {
		return
	}
	f.known[file.Origin] = true
	file.Own = slices.ContainsFunc(f.own, func(p place) bool { return strings.HasPrefix(file.Origin, p.Dir+"/") })
	if file.Own {
		file.Stamp += " own"
	}
	file.NameSide(f.readers)
	f.Files = append(f.Files, file)
}

// NameSide makes the file a side file if any reader has a name for it.
func (f *File) NameSide(readers []evidence.Reader) {
	if f.Kind != Records {
		return
	}
	for _, reader := range readers {
		if name, ok := reader.SideName(f.Origin); ok && !slices.Contains(f.Names, name) {
			f.Kind, f.Names = Side, append(f.Names, name)
			if f.Reader == nil {
				f.Reader = reader
			}
		}
	}
}

func stampOf(info fs.FileInfo) string {
	return fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
}

// Package gitstore reads objects and refs from a git repository, however damaged, without the git program.
// It never writes, reads no configuration, and hashes every object again.
package gitstore

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence/gitobj"
)

// MaxObjectSize is the size of the largest object that is read. A larger one counts as missing.
const MaxObjectSize = 512 << 20

// ErrNoRepository means that a folder holds no git objects.
var ErrNoRepository = errors.New("not a git repository")

// Store is an open repository. It is safe for concurrent use.
type Store struct {
	// gitDir holds HEAD; commonDir differs from it in a linked worktree.
	gitDir, commonDir string
	shelves           []shelf
	mutex             sync.Mutex
}

// shelf is one place that holds objects: a folder of loose ones, or a pack.
type shelf interface {
	// read gives whatever is stored under id, unchecked.
	read(id string) (gitobj.Object, bool)
	list(prefix string) []string
	close() error
}

// Open opens a clone, a linked worktree, a bare repository or a .git folder, with the stores that it borrows from.
func Open(path string) (*Store, error) {
	gitDir := path
	if dotGit := filepath.Join(path, ".git"); isFolder(dotGit) {
		gitDir = dotGit
	} else if target, ok := strings.CutPrefix(readLine(dotGit), "gitdir: "); ok {
		gitDir = resolve(path, target)
	}
	store, err := OpenAlone(resolve(gitDir, readLine(filepath.Join(gitDir, "commondir"))))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, ErrNoRepository)
	}
	store.gitDir = gitDir
	folders := []string{filepath.Join(store.commonDir, "objects")}
	const maxAlternates = 16
	for i := 0; i < len(folders) && i < maxAlternates; i++ {
		for line := range strings.Lines(readFile(filepath.Join(folders[i], "info", "alternates"))) {
			if folder := resolve(folders[i], strings.TrimSpace(line)); !slices.Contains(folders, folder) {
				folders = append(folders, folder)
				store.addShelves(folder)
			}
		}
	}
	return store, nil
}

// OpenAlone opens one git folder and follows no pointer out of it. Agents' shadow stores are opened this way.
func OpenAlone(gitDir string) (*Store, error) {
	objects := filepath.Join(gitDir, "objects")
	if !isFolder(objects) {
		return nil, fmt.Errorf("%s: %w", gitDir, ErrNoRepository)
	}
	store := &Store{gitDir: gitDir, commonDir: gitDir}
	store.addShelves(objects)
	return store, nil
}

// Around opens the repository whose work tree holds folder, which need not exist any more.
// It also returns the top of that work tree.
func Around(folder string) (*Store, string, error) {
	for top := folder; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			store, err := Open(top)
			return store, top, err
		}
		if top == filepath.Dir(top) {
			return nil, "", fmt.Errorf("%s: %w", folder, ErrNoRepository)
		}
	}
}

func (s *Store) addShelves(objects string) {
	for _, name := range fileNames(filepath.Join(objects, "pack")) {
		if strings.HasSuffix(name, ".pack") {
			if pack, err := openPack(filepath.Join(objects, "pack", name)); err == nil {
				s.shelves = append(s.shelves, pack)
			}
		}
	}
	s.shelves = append(s.shelves, looseFolder(objects))
}

// Close releases the open packs.
func (s *Store) Close() error {
	var errs []error
	for _, shelf := range s.shelves {
		errs = append(errs, shelf.close())
	}
	return errors.Join(errs...)
}

// Object gives the object with this id, if a sound copy of it survives.
func (s *Store) Object(id string) (gitobj.Object, bool) {
	if !gitobj.IsID(id) {
		return gitobj.Object{}, false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, shelf := range s.shelves {
		if object, ok := shelf.read(id); ok && object.ID() == id {
			return object, true
		}
	}
	return gitobj.Object{}, false
}

// Expand gives the id of the only object that starts with prefix, reachable or not.
func (s *Store) Expand(prefix string) (string, bool) {
	if gitobj.IsPrefix(prefix) {
		if ids := s.list(prefix); len(ids) == 1 {
			return ids[0], true
		}
	}
	return "", false
}

// IDs lists every object's id in order, without reading any. Some may prove damaged.
func (s *Store) IDs() []string { return s.list("") }

// All gives every sound object, in the order of their ids.
func (s *Store) All() iter.Seq2[string, gitobj.Object] {
	return func(yield func(string, gitobj.Object) bool) {
		for _, id := range s.IDs() {
			if object, ok := s.Object(id); ok && !yield(id, object) {
				return
			}
		}
	}
}

func (s *Store) list(prefix string) []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var ids []string
	for _, shelf := range s.shelves {
		ids = append(ids, shelf.list(prefix)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func resolve(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// openRegular refuses links, and pipes and devices, on which a read may never end.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return os.Open(path)
}

// readFile gives as much of a file as can be read: damage is expected here, and is not an error.
func readFile(path string) string {
	file, err := openRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := readAll(file)
	return content
}

func readLine(path string) string { return strings.TrimSpace(readFile(path)) }

func fileNames(folder string) []string {
	entries, _ := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

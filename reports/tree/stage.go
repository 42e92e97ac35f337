package tree

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// ErrNotEmpty refuses an output folder that holds something.
var ErrNotEmpty = errors.New("the output folder must be new or empty")

// File is content under a slash-separated name.
type File struct {
	Name, Content string
	Executable    bool
}

// Stage is an output folder that is being built aside. It shows under its own name only after Publish.
type Stage struct {
	// Rules are those of the file system that it is on.
	Rules Rules

	root   *os.Root
	target string
	// within says that the target exists. It may be a mount point or someone's current folder, so it is filled, not replaced.
	within bool
}

// CheckEmpty fails unless dir is new or empty. What an interrupted run left there does not count.
func CheckEmpty(dir string) error {
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(dir); err != nil {
			return nil
		}
	} else if err != nil {
		return err
	} else if info.IsDir() {
		entries, err := os.ReadDir(dir)
		if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !isLeftover(dir, e.Name()) }) {
			return err
		}
	}
	return fmt.Errorf("%s: %w", dir, ErrNotEmpty)
}

// NewStage starts the folder dir, which must be new or empty. The caller must Close it.
func NewStage(dir string) (*Stage, error) {
	dir = filepath.Clean(dir)
	if err := CheckEmpty(dir); err != nil {
		return nil, err
	}
	stage, parent := &Stage{target: dir}, filepath.Dir(dir)
	if _, err := os.Stat(dir); err == nil {
		stage.within, parent = true, dir
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	clearLeftovers(parent, dir)
	aside, err := os.MkdirTemp(parent, stagePrefix(dir))
	if err != nil {
		return nil, err
	}
	if stage.root, err = os.OpenRoot(aside); err != nil {
		return nil, errors.Join(err, os.Remove(aside))
	}
	stage.Rules = Rules{FoldsCase: stage.finds("a", "A"), Windows: !stage.finds("a?", "a?")}
	return stage, nil
}

// finds asks the file system itself, because a rescue disk is often not of the system's usual kind.
func (s *Stage) finds(created, sought string) bool {
	if s.root.Mkdir(created, 0o700) != nil {
		return false
	}
	defer s.root.Remove(created)
	_, err := s.root.Lstat(sought)
	return err == nil
}

// Path is where the folder is until it is published.
func (s *Stage) Path() string { return s.root.Name() }

// WriteFiles creates a folder and writes files with names from Rules.Names into it, in parallel.
func (s *Stage) WriteFiles(ctx context.Context, folder string, files []File) error {
	byFolder := map[string][]File{folder: nil}
	for _, file := range files {
		dir := path.Join(folder, path.Dir(file.Name))
		byFolder[dir] = append(byFolder[dir], file)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Creating files locks their folder, so workers take a folder each.
	for dir, files := range byFolder {
		group.Go(func() error { return s.fill(ctx, dir, files) })
	}
	return group.Wait()
}

func (s *Stage) fill(ctx context.Context, dir string, files []File) error {
	if err := s.root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	folder, err := s.root.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := create(folder, path.Base(file.Name), permissions(file.Executable), func(f *os.File) error {
			_, err := f.WriteString(file.Content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Write creates one report.
func (s *Stage) Write(name string, render func(io.Writer) error) error {
	return create(s.root, name, 0o600, func(f *os.File) error {
		buffered := bufio.NewWriterSize(f, 64<<10)
		if err := render(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// Publish gives the folder its name. The entry last, which marks it as finished, appears after all others.
func (s *Stage) Publish(last string) error {
	s.root.Close() // Windows does not rename an open folder
	if _, err := os.Lstat(filepath.Join(s.Path(), last)); err != nil {
		return fmt.Errorf("another run is writing %s: %w", s.target, err)
	}
	if !s.within {
		return os.Rename(s.Path(), s.target)
	}
	entries, err := os.ReadDir(s.Path())
	if err == nil {
		err = CheckEmpty(s.target)
	}
	if err != nil {
		return err
	}
	if err := os.Chmod(s.target, 0o700); err != nil {
		return fmt.Errorf("cannot make the output private; name a new folder within it: %w", err)
	}
	move := func(name string) error {
		return os.Rename(filepath.Join(s.Path(), name), filepath.Join(s.target, name))
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == last })
	for _, entry := range entries {
		if err := os.Mkdir(filepath.Join(s.target, arrived+entry.Name()), 0o700); err != nil {
			return err
		}
		if err := move(entry.Name()); err != nil {
			return err
		}
	}
	if err := move(last); err != nil {
		return err
	}
	for _, entry := range entries {
		os.Remove(filepath.Join(s.target, arrived+entry.Name()))
	}
	return nil
}

// PublishFile publishes only one file of the stage, beside the folder's place and under a name that must be free.
func (s *Stage) PublishFile(staged, name string) error {
	parent, err := os.OpenRoot(filepath.Dir(s.target))
	if err != nil {
		return err
	}
	defer parent.Close()
	aside, err := filepath.Rel(parent.Name(), filepath.Join(s.Path(), staged))
	if err != nil {
		return err
	}
	return claimName(parent, aside, name)
}

// Close removes whatever was not published.
func (s *Stage) Close() error {
	s.root.Close()
	return os.RemoveAll(s.Path())
}

// create makes a file that must not exist yet.
func create(root *os.Root, name string, perm fs.FileMode, fill func(*os.File) error) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

func permissions(executable bool) fs.FileMode {
	if executable {
		return 0o777
	}
	return 0o666
}

// Digest hashes a tree, given the hex SHA-256 of each file by name. It equals what this prints in the tree:
//
//	find . -type f -print0 | LC_ALL=C sort -z | xargs -0r sha256sum | sha256sum
func Digest(sums map[string]string) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(hash, "%s  ./%s\n", sums[name], name)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

package tree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sync/errgroup"
)

// syncingWriters overlap the waits for the disk.
const syncingWriters = 8

// Apply carries out the plan, and reads back each file that it wrote. A file appears whole or not at all,
// so after a failure a new plan finishes the job.
func (r *Restore) Apply(ctx context.Context) error {
	if r.Count(Create)+r.Count(Replace)+r.Count(Same) == 0 {
		return nil
	}
	if err := os.MkdirAll(r.Dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if r.Keep != "" {
		if err := root.Mkdir(r.Keep, 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(r.Keep+"/.gitignore", []byte("*\n"), 0o600); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(syncingWriters)
	for _, step := range r.Steps {
		if step.Action == Same {
			root.Remove(step.aside())
		}
		if step.Action != Create && step.Action != Replace {
			continue
		}
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := r.put(root, step); err != nil {
				return fmt.Errorf("restoring %q: %w", step.Path, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (r *Restore) put(root *os.Root, step Step) error {
	name := step.file.Name
	if _, err := lookUp(root, name); err != nil { // the folder may have changed since the plan
		return err
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	aside := step.aside()
	root.Remove(aside)
	defer root.Remove(aside)
	err := create(root, aside, step.permissions(), func(f *os.File) error {
		_, err := f.WriteString(step.file.Content)
		return errors.Join(err, f.Sync())
	})
	if err != nil {
		return err
	}
	if step.Action == Replace {
		kept := path.Join(r.Keep, "files", name)
		if err := root.MkdirAll(path.Dir(kept), 0o700); err != nil {
			return err
		}
		if err := root.Rename(name, kept); err != nil {
			return err
		}
	}
	if err := claimName(root, aside, name); err != nil {
		return err
	}
	if same, err := holds(root, step.file); err != nil || same {
		return err
	}
	return errors.New("it reads back different from what was written")
}

// aside is where the file is written first. It is the same on every run, so that a later one clears away what a killed one left.
func (s Step) aside() string {
	return path.Join(path.Dir(s.file.Name), partial+shortHash(s.file.Name+"\x00"+s.file.Content))
}

// permissions keeps a replaced file as private as it was.
func (s Step) permissions() fs.FileMode {
	perm := permissions(s.file.Executable)
	if s.old == nil {
		return perm
	}
	old := s.old.Mode().Perm() | 0o400
	if s.file.Executable {
		old |= old & 0o444 >> 2
	}
	return old
}

// claimName gives a finished file its name, unless something has taken that meanwhile.
// A hard link does both in one step; FAT and some network disks have none.
func claimName(root *os.Root, aside, name string) error {
	err := root.Link(aside, name)
	if _, taken := root.Lstat(name); err != nil && errors.Is(taken, fs.ErrNotExist) {
		return root.Rename(aside, name)
	}
	return err
}

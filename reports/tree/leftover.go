package tree

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// partial starts the name of everything that is not finished yet.
	partial = ".recover-partial-"
	// arrived starts the name of an empty folder which marks its namesake as part of an output that is still being moved in.
	arrived = partial + "arrived-"
)

// stagePrefix starts the name of every stage of one output.
func stagePrefix(dir string) string {
	dir, _ = filepath.Abs(dir)
	return partial + shortHash(filepath.Base(dir)) + "-"
}

// isLeftover reports whether an entry of an output folder is what a killed run left, and unchanged since.
func isLeftover(dir, name string) bool {
	if strings.HasPrefix(name, partial) {
		return true
	}
	mark, err := os.Lstat(filepath.Join(dir, arrived+name))
	return err == nil && filepath.WalkDir(filepath.Join(dir, name), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, err := entry.Info(); err != nil || info.ModTime().After(mark.ModTime()) {
			return fs.ErrExist
		}
		return nil
	}) == nil
}

// clearLeftovers removes from parent what killed runs left of the output dir. It holds private data, and takes room.
func clearLeftovers(parent, dir string) {
	entries, _ := os.ReadDir(parent)
	prefix := stagePrefix(dir)
	for _, entry := range entries {
		name, isMark := strings.CutPrefix(entry.Name(), arrived)
		isMark = isMark && parent == dir
		if isMark && isLeftover(dir, name) || strings.HasPrefix(entry.Name(), prefix) {
			// It is renamed first, so that a run that is still at work on it fails, and does not publish a part.
			doomed := filepath.Join(parent, prefix+rand.Text())
			os.Rename(filepath.Join(parent, name), doomed)
			os.RemoveAll(doomed)
		}
		if isMark {
			os.Remove(filepath.Join(parent, entry.Name()))
		}
	}
}

package project

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/recover/replay"
)

// Filter narrows a replay to some files. As in .gitignore, a glob with no slash before its end
// matches a name at any depth, and one that matches a folder covers all that it holds.
type Filter struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

// Check rejects a malformed glob.
func (f Filter) Check() error {
	for _, glob := range slices.Concat(f.Include, f.Exclude) {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a glob", glob)
		}
	}
	return nil
}

// IsZero reports whether the filter admits everything.
func (f Filter) IsZero() bool { return len(f.Include)+len(f.Exclude) == 0 }

// Admits reports whether a path relative to the root passes.
func (f Filter) Admits(file string) bool {
	covers := func(glob string) bool { return globCovers(glob, file) }
	return (len(f.Include) == 0 || slices.ContainsFunc(f.Include, covers)) && !slices.ContainsFunc(f.Exclude, covers)
}

func globCovers(glob, file string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
}

// apply also leaves out some folders.
func (f Filter) apply(r *replay.Result, folders []string) {
	leftOut := func(file string) bool {
		return !f.Admits(file) || slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
	}
	for _, files := range []*[]replay.File{&r.Files, &r.Lost, &r.Later} {
		*files = slices.DeleteFunc(*files, func(file replay.File) bool { return leftOut(file.Path) })
	}
	r.Fragments = slices.DeleteFunc(r.Fragments, func(fragment replay.Fragment) bool { return leftOut(fragment.Path) })
	r.Links = slices.DeleteFunc(r.Links, func(link replay.Link) bool { return leftOut(link.Path) })
	r.Changes = slices.DeleteFunc(r.Changes, func(change replay.Change) bool { return leftOut(change.Path) })
	r.Histories = slices.DeleteFunc(r.Histories, func(history replay.History) bool { return leftOut(history.Path) })
}

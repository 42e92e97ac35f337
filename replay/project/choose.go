package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
)

// ErrNone says that the ledger holds no session.
var ErrNone = errors.New("the ledger holds no recorded project")

// UndecidedError says that the user must name one of several projects.
type UndecidedError struct{ Projects []Project }

func (e *UndecidedError) Error() string {
	return fmt.Sprintf("the records hold %d projects", len(e.Projects))
}

// Here is the current folder. It may just have been deleted, and then only the shell remembers it.
func Here() evidence.Path {
	dir, _ := os.Getwd()
	return evidence.ParsePath(cmp.Or(dir, os.Getenv("PWD")))
}

// Choose takes the project that holds the folder here, else the only one. Otherwise it fails with an *UndecidedError.
func Choose(projects []Project, here evidence.Path) (Project, error) {
	if len(projects) == 0 {
		return Project{}, ErrNone
	}
	real, _ := filepath.EvalSymlinks(string(here))
	for _, folder := range []evidence.Path{here, evidence.ParsePath(real)} {
		if project, ok := Holding(projects, folder); ok && !Broad(project.Root) {
			return project, nil
		}
	}
	if apart := Apart(projects); len(apart) == 1 {
		return apart[0], nil
	}
	return Project{}, &UndecidedError{projects}
}

// Holding gives the innermost project that holds a path.
func Holding(projects []Project, path evidence.Path) (Project, bool) {
	around := slices.DeleteFunc(slices.Clone(projects), func(p Project) bool { return !p.Root.Contains(path) })
	if len(around) == 0 {
		return Project{}, false
	}
	return slices.MaxFunc(around, func(a, b Project) int { return len(a.Root) - len(b.Root) }), true
}

// Named gives the project at a typed root: a recorded path of any system, a path relative to here,
// or the end of a listed root. The folder need not be listed itself, since sessions also work outside their own.
func Named(projects []Project, typed string, here evidence.Path, mappings []evidence.Mapping) (Project, error) {
	root := mapped(Resolve(typed, here), mappings)
	if i := slices.IndexFunc(projects, func(p Project) bool { return p.Root.Key() == root.Key() }); i >= 0 {
		return projects[i], nil
	}
	if evidence.ParsePath(typed) == "" {
		ending := "/" + strings.TrimSuffix(strings.ReplaceAll(typed, `\`, "/"), "/")
		alike := slices.DeleteFunc(slices.Clone(projects), func(p Project) bool { return !strings.HasSuffix(string(p.Root), ending) })
		if len(alike) == 1 {
			return alike[0], nil
		} else if len(alike) > 1 {
			return Project{}, &UndecidedError{alike}
		}
	}
	project := Project{Root: root}
	around, held := Holding(projects, root)
	within := func(p Project) bool { return p.Own && root.Contains(p.Root) }
	project.Own = held && around.Own || slices.ContainsFunc(projects, within)
	project.look()
	return project, nil
}

// Resolve reads a typed path, which may be of another system, start with ~ or be relative to here.
func Resolve(typed string, here evidence.Path) evidence.Path {
	if home, err := os.UserHomeDir(); err == nil && (typed == "~" || strings.HasPrefix(typed, "~/")) {
		typed = home + typed[1:]
	}
	return cmp.Or(evidence.ParsePath(typed), here.Resolve(typed))
}

// ReadFrom narrows projects to those with a session that was read from one of these files or folders, if any was.
func ReadFrom(l *ledger.Ledger, projects []Project, paths []string) ([]Project, error) {
	if len(paths) == 0 {
		return projects, nil
	}
	sources, err := l.Sources()
	if err != nil {
		return nil, err
	}
	read := make(map[string]bool)
	for _, typed := range paths {
		place := Here().Resolve(typed)
		for _, source := range sources {
			if place.Contains(evidence.ParsePath(source.Origin)) {
				read[source.Workspace.Key()] = true
			}
		}
	}
	narrowed := slices.DeleteFunc(slices.Clone(projects), func(p Project) bool {
		return !slices.ContainsFunc(p.workspaces, func(w evidence.Path) bool { return read[w.Key()] })
	})
	if len(narrowed) == 0 {
		return projects, nil
	}
	return narrowed, nil
}

// Apart prepares projects for a replay of each, so that no file comes twice.
// A project covers those within it, unless it is a home folder or they have a repository of their own.
func Apart(projects []Project) []Project {
	apart := slices.DeleteFunc(slices.Clone(projects), func(p Project) bool {
		return slices.ContainsFunc(projects, func(outer Project) bool {
			return outer.Root != p.Root && outer.Root.Contains(p.Root) && !Broad(outer.Root)
		}) && !(p.Own && hasRepository(p.Root))
	})
	for i := range apart {
		for _, inner := range apart {
			if rel, ok := apart[i].Root.Rel(inner.Root); ok && rel != "." {
				apart[i].others = append(apart[i].others, rel)
			}
		}
	}
	return apart
}

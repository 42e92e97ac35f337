// Package history answers questions about the versions of a project's files.
package history

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
)

const maxSuggestions = 10

// Name is a file as someone typed it: its path in the project, or any part of that.
type Name struct {
	Typed string
	// Folder is where they stand, relative to the root, if that is in the project.
	Folder string
}

// closeness is 0 for a path that the name cannot mean, and highest for the surest match.
func (n Name) closeness(file string) int {
	typed := path.Clean(strings.ReplaceAll(n.Typed, `\`, "/"))
	switch {
	case file == path.Join(n.Folder, typed):
		return 6
	case file == typed || file == n.Typed:
		return 5
	case strings.HasSuffix(file, "/"+typed):
		return 4
	}
	switch file, typed = "/"+strings.ToLower(file), strings.ToLower(typed); {
	case strings.HasSuffix(file, "/"+typed):
		return 3
	case stem(file) == typed:
		return 2
	case strings.Contains(file, typed):
		return 1
	}
	return 0
}

// MayMean reports whether Find could choose the file.
func (n Name) MayMean(file string) bool { return n.closeness(file) > 0 }

// NameError is a name that fits no file, or several.
type NameError struct {
	Typed     string
	Ambiguous bool
	// Candidates are the files that fit or, if none does, those with a similar name.
	Candidates []string
}

func (e *NameError) Error() string {
	message := fmt.Sprintf("no recorded file matches %q", e.Typed)
	if e.Ambiguous {
		message = fmt.Sprintf("%q matches %d files; type one of them:", e.Typed, len(e.Candidates))
	} else if len(e.Candidates) > 0 {
		message += "; similar names:"
	}
	for i, candidate := range e.Candidates {
		if i == maxSuggestions {
			return message + "\n…"
		}
		message += fmt.Sprintf("\n%q", candidate)
	}
	return message
}

// Find gives the history of the one file that the name fits best, or a *NameError.
func Find(result *replay.Result, name Name) (*replay.History, error) {
	var best *replay.History
	var tied []string
	closest := 1
	for i, history := range result.Histories {
		closeness := name.closeness(history.Path)
		if closeness > closest {
			closest, tied = closeness, nil
		}
		if closeness == closest {
			best, tied = &result.Histories[i], append(tied, history.Path)
		}
	}
	switch len(tied) {
	case 0:
		return nil, &NameError{Typed: name.Typed, Candidates: similar(result, name.Typed)}
	case 1:
		return best, nil
	}
	return nil, &NameError{Typed: name.Typed, Ambiguous: true, Candidates: tied}
}

// similar finds the files whose name, without folder and extension, is a slip of the finger away.
func similar(result *replay.Result, typed string) (paths []string) {
	wanted := stem(typed)
	for _, history := range result.Histories {
		if nearlyEqual(stem(history.Path), wanted) {
			paths = append(paths, history.Path)
		}
	}
	return paths
}

func stem(file string) string {
	base := strings.ToLower(path.Base(file))
	return base[:1] + strings.TrimSuffix(base[1:], path.Ext(base[1:]))
}

// nearlyEqual allows one short stretch to differ.
func nearlyEqual(a, b string) bool {
	length := len(a)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= min(2, length/2)
}

// Locate makes the name relative to a root, for someone who stands in the folder here.
func (n *Name) Locate(root, here evidence.Path) {
	if rel, ok := root.Rel(evidence.ParsePath(n.Typed)); ok {
		n.Typed = rel
	} else {
		n.Folder, _ = root.Rel(here)
	}
}

// Holders narrows projects to those in which the name may be found, unless the folder here already decides.
func Holders(l *ledger.Ledger, projects []project.Project, name Name, here evidence.Path) ([]project.Project, error) {
	if holder, ok := project.Holding(projects, evidence.ParsePath(name.Typed)); ok {
		return []project.Project{holder}, nil
	}
	if _, err := project.Choose(projects, here); err == nil {
		return projects, nil
	}
	var holders []project.Project
	for _, p := range projects {
		files, err := project.Files(l, p.Root)
		if err != nil {
			return nil, err
		}
		if !project.Broad(p.Root) && slices.ContainsFunc(files, name.MayMean) {
			holders = append(holders, p)
		}
	}
	if len(holders) == 0 {
		return projects, nil
	}
	return holders, nil
}

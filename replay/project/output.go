package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"example.com/recover/evidence"
)

// FolderName is a plain name for a project's output.
func FolderName(root evidence.Path) string {
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '-'
	}, root.Base()))
	if trimmed := strings.Trim(string(name[:min(len(name), 50)]), "-"); trimmed != "" {
		return trimmed
	}
	return "project"
}

// FreshFolder names a new folder below "recovered" in the first of the places that lies outside every project.
func FreshFolder(places []string, projects []Project, name string, now time.Time) (string, error) {
	for _, place := range places {
		if place == "" {
			continue
		}
		parent, err := filepath.Abs(filepath.Join(place, "recovered"))
		if err != nil || slices.ContainsFunc(projects, func(p Project) bool {
			return !Broad(p.Root) && p.Root.Contains(evidence.ParsePath(parent))
		}) {
			continue
		}
		wanted := filepath.Join(parent, name+now.Format("-2006-01-02-1504"))
		for folder, n := wanted, 2; ; folder, n = fmt.Sprintf("%s-%d", wanted, n), n+1 {
			if _, err := os.Lstat(folder); err != nil {
				return folder, nil
			}
		}
	}
	return "", errors.New("found no place outside your projects for the output\nName one with --out DIR")
}

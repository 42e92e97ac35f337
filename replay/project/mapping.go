package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
)

// NoMap, typed in place of a mapping, forgets the remembered ones.
const NoMap = "none"

// Remap puts typed mappings before the earlier ones that they neither replace nor turn round, and joins chains.
func Remap(earlier, typed []evidence.Mapping) []evidence.Mapping {
	var all, kept []evidence.Mapping
	for _, mapping := range earlier {
		mapping.New = mapped(mapping.New, typed)
		replaced := slices.ContainsFunc(typed, func(m evidence.Mapping) bool { return m.Old.Key() == mapping.Old.Key() })
		if !replaced && mapping.New.Key() != mapping.Old.Key() {
			kept = append(kept, mapping)
		}
	}
	for _, mapping := range typed {
		all = append(all, evidence.Mapping{Old: mapping.Old, New: mapped(mapping.New, kept)})
	}
	return append(all, kept...)
}

// ParseMapping reads OLD=NEW. OLD is absolute, and either may hold an equals sign of its own if NEW is absolute too.
func ParseMapping(typed string, here evidence.Path) (evidence.Mapping, error) {
	split := strings.IndexByte(typed, '=')
	for i := range typed {
		if typed[i] == '=' && evidence.ParsePath(typed[i+1:]) != "" {
			split = i
			break
		}
	}
	if split <= 0 || split == len(typed)-1 {
		return evidence.Mapping{}, fmt.Errorf("%q is not OLD=NEW", typed)
	}
	mapping := evidence.Mapping{Old: Resolve(typed[:split], here), New: Resolve(typed[split+1:], here)}
	if mapping.Old == "" || mapping.New == "" || mapping.Old.Key() == mapping.New.Key() {
		return mapping, fmt.Errorf("%q does not name two folders", typed)
	}
	return mapping, nil
}

// mapped gives a path's new name.
func mapped(path evidence.Path, mappings []evidence.Mapping) evidence.Path {
	for _, mapping := range mappings {
		if rel, ok := mapping.Old.Rel(path); ok {
			return mapping.New.Resolve(rel)
		}
	}
	return path
}

// Into narrows mappings to those that bring files into root.
func Into(root evidence.Path, mappings []evidence.Mapping) []evidence.Mapping {
	return slices.DeleteFunc(slices.Clone(mappings), func(m evidence.Mapping) bool { return !m.New.Contains(root) && !root.Contains(m.New) })
}

// Roots lists every recorded folder that stands for root or a part of it.
func Roots(root evidence.Path, mappings []evidence.Mapping) []evidence.Path {
	roots := []evidence.Path{root}
	for _, mapping := range Into(root, mappings) {
		if rel, ok := mapping.New.Rel(root); ok {
			roots = append(roots, mapping.Old.Resolve(rel))
		} else {
			roots = append(roots, mapping.Old)
		}
	}
	return roots
}

// Files lists the paths below a root that file tools named, relative to it. It needs no replay.
func Files(l *ledger.Ledger, root evidence.Path) ([]string, error) {
	paths, err := l.Paths(root)
	var files []string
	for _, path := range paths {
		if rel, ok := root.Rel(path); ok && rel != "." {
			files = append(files, rel)
		}
	}
	return files, err
}

// Suggestion is a pair of roots that look like one project. Nothing is merged unless the user maps them.
type Suggestion struct {
	Old evidence.Path `json:"old"`
	New evidence.Path `json:"new"`
	// Shared counts the relative paths that both hold.
	Shared int `json:"shared_files"`
}

// Namesakes narrows projects to root and those that lie in it or have a name like its own,
// so that one project's suggestions do not cost a look at every other.
func Namesakes(projects []Project, root evidence.Path) []Project {
	name := strings.ToLower(root.Base())
	return slices.DeleteFunc(slices.Clone(projects), func(p Project) bool {
		other := strings.ToLower(p.Root.Base())
		return !root.Contains(p.Root) && !strings.HasPrefix(name, other) && !strings.HasPrefix(other, name)
	})
}

// Suggest pairs each project with the busier one that it most resembles, if any.
func Suggest(l *ledger.Ledger, projects []Project) ([]Suggestion, error) {
	projects = slices.DeleteFunc(slices.Clone(projects), func(p Project) bool { return Broad(p.Root) })
	if len(projects) < 2 {
		return []Suggestion{}, nil
	}
	files := make(map[evidence.Path][]string)
	for _, project := range projects {
		var err error
		if files[project.Root], err = Files(l, project.Root); err != nil {
			return nil, err
		}
	}
	return suggest(projects, files), nil
}

func suggest(projects []Project, files map[evidence.Path][]string) []Suggestion {
	slices.SortStableFunc(projects, func(a, b Project) int {
		return cmp.Or(len(files[b.Root])-len(files[a.Root]), cmp.Compare(b.Last, a.Last))
	})
	suggestions := []Suggestion{}
	holder := make(map[string]evidence.Path) // the busiest root that has each path
	for _, project := range projects {
		best := Suggestion{Old: project.Root}
		shared, nested := make(map[evidence.Path]int), make(map[evidence.Path]bool)
		for _, file := range files[project.Root] {
			other, held := holder[file]
			if !held {
				holder[file] = project.Root
				continue
			}
			nested[other] = nested[other] || strings.Contains(file, "/")
			shared[other]++
			if shared[other] > best.Shared {
				best.New, best.Shared = other, shared[other]
			}
		}
		// Unrelated projects share top-level names such as README.md, so those alone count only under one name.
		sameName := best.Shared > 0 && strings.EqualFold(best.Old.Base(), best.New.Base())
		if sameName || best.Shared >= 3 && nested[best.New] && 2*best.Shared >= len(files[project.Root]) {
			suggestions = append(suggestions, best)
		}
	}
	return suggestions
}

package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/world"
)

// expandGlob gives the known matches of a pattern, and then a hole if there may be more or their order is not certain.
func (sh *shell) expandGlob(pattern, word string) []string {
	if listed, ok := sh.listedMatches[word]; ok {
		return listed
	}
	matches, complete := []string{""}, true
	sh.consulted = append(sh.consulted, pattern)
	steps := strings.Split(pattern, "/")
	for i, step := range steps {
		var next []string
		for _, prefix := range matches {
			found, all := sh.globStep(prefix, step, i == len(steps)-1)
			next, complete = append(next, found...), complete && all
		}
		matches = next
	}
	slices.Sort(matches)
	switch {
	case sh.folder() == "" && sh.resolve(word) == "" || len(matches) > maxWalk:
		return []string{hole(anything, word)}
	case !complete || !glob.SortedInEveryLocale(matches):
		return append(matches, hole(unlisted, word))
	case len(matches) == 0 && !sh.options.nullglob:
		return []string{word}
	}
	return matches
}

// globStep matches one element of a pattern in the folder that prefix names.
func (sh *shell) globStep(prefix, step string, last bool) (matches []string, complete bool) {
	slash := "/"
	if last {
		slash = ""
	}
	if !glob.IsPattern(step) {
		name := prefix + glob.Unquote(step)
		if exists := sh.is(sh.resolveLink(name), world.Absent).not(); last && exists != yes {
			return nil, exists == no
		}
		return []string{name + slash}, true
	}
	folder := sh.resolve(prefix + ".")
	if kind := sh.kind(folder); kind != world.Folder {
		return nil, kind != world.Unknown
	}
	visible := func(name string) bool { return name[0] != '.' || sh.options.dotglob || step[0] == '.' }
	deep := step == "**" && (sh.options.globstar || sh.dialect != bash && !last)
	if deep && !last {
		matches = []string{prefix}
	}
	complete = sh.walk(folder, func(path evidence.Path, rel string, kind world.Kind) bool {
		name := path.Base()
		if !visible(name) || !glob.Match(step, name) {
			return false
		}
		if last || kind == world.Folder || kind == world.Link && !deep && sh.kind(sh.resolve(prefix+rel)) == world.Folder {
			matches = append(matches, prefix+rel+slash)
		}
		return deep
	})
	return matches, complete
}

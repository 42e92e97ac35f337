package git

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"example.com/recover/replay/world"
)

// pathspec selects paths. The zero pathspec selects all.
type pathspec struct{ include, exclude []selector }

// selector is a file, a folder with all below it, or a pattern; "" is the top.
type selector struct {
	path string
	glob *regexp.Regexp
}

// pathspec reads arguments as paths. It reports false if one is unknown or uses magic that is not modelled.
func (r *run) pathspec(args []world.Arg) (pathspec, bool) {
	var spec pathspec
	for _, arg := range args {
		word, magic := splitMagic(arg.Value)
		from := r.dir
		if strings.Contains(magic, "/") {
			from = r.top
		}
		path, inside := r.rel(from.Resolve(word))
		if !arg.Known || !inside || strings.Trim(magic, "/!") != "" {
			return pathspec{}, false
		}
		s := selector{path: path}
		if strings.ContainsAny(word, `*?[`) {
			s.glob = compileGlob(path, false)
		}
		if strings.Contains(magic, "!") {
			spec.exclude = append(spec.exclude, s)
		} else {
			spec.include = append(spec.include, s)
		}
	}
	if len(spec.include) == 0 && len(spec.exclude) > 0 {
		spec.include = r.here().include
	}
	return spec, true
}

// splitMagic gives a pathspec's magic in its short form: "/" for top and "!" for exclude.
func splitMagic(word string) (path, magic string) {
	if long, ok := strings.CutPrefix(word, ":("); ok {
		magic, path, _ = strings.Cut(long, ")")
		return path, strings.NewReplacer("top", "/", "exclude", "!", ",", "").Replace(magic)
	}
	if short, ok := strings.CutPrefix(word, ":"); ok {
		path = strings.TrimLeft(short, "/!^")
		return strings.TrimPrefix(path, ":"), strings.ReplaceAll(short[:len(short)-len(path)], "^", "!")
	}
	return word, ""
}

// here selects the command's folder.
func (r *run) here() pathspec {
	path, _ := r.rel(r.dir)
	return pathspec{include: []selector{{path: path}}}
}

func within(folder, path string) bool {
	return folder == "" || strings.HasPrefix(path, folder) && (len(path) == len(folder) || path[len(folder)] == '/')
}

func (s selector) matches(path string) bool {
	return within(s.path, path) || s.glob != nil && s.glob.MatchString(path)
}

func (p pathspec) matches(path string) bool {
	selects := func(s selector) bool { return s.matches(path) }
	return (len(p.include) == 0 || slices.ContainsFunc(p.include, selects)) && !slices.ContainsFunc(p.exclude, selects)
}

// names reports whether path is spelled out, so that the command fails unless git knows it.
func (p pathspec) names(path string) bool {
	return slices.ContainsFunc(p.include, func(s selector) bool { return s.path == path })
}

// reaches reports whether anything below a folder can be selected.
func (p pathspec) reaches(folder string) bool {
	return len(p.include) == 0 || slices.ContainsFunc(p.include, func(s selector) bool {
		return s.glob != nil || within(s.path, folder) || within(folder, s.path)
	})
}

// in gives the selected paths that a tree lists as there, or perhaps there.
func (p pathspec) in(t tree) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, e := range t.entries {
			if e.blob != nil && p.matches(e.path) && !yield(e) {
				return
			}
		}
	}
}

// compileGlob translates a git pattern. With byName, only "**" crosses a slash. A malformed pattern matches nothing.
func compileGlob(pattern string, byName bool) *regexp.Regexp {
	one := "."
	if byName {
		one = "[^/]"
	}
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		rest, starts := pattern[i:], i == 0 || pattern[i-1] == '/'
		switch {
		case byName && starts && strings.HasPrefix(rest, "**/"):
			out.WriteString("(?:.*/)?")
			i += 2
		case byName && starts && rest == "**":
			out.WriteString(".*")
			i++
		case rest[0] == '*':
			out.WriteString(one + "*")
		case rest[0] == '?':
			out.WriteString(one)
		case rest[0] == '[' && classEnd(rest) > 0:
			class := rest[:classEnd(rest)]
			if i += len(class) - 1; class[1] == '!' {
				class = "[^" + class[2:]
			}
			out.WriteString(class)
		case rest[0] == '\\' && len(rest) > 1:
			out.WriteString(regexp.QuoteMeta(rest[1:2]))
			i++
		default:
			out.WriteString(regexp.QuoteMeta(rest[:1]))
		}
	}
	glob, err := regexp.Compile("(?s)^" + out.String() + "$")
	if err != nil {
		return regexp.MustCompile(`[^\s\S]`)
	}
	return glob
}

// classEnd is the length of the bracket expression at the start of pattern, or 0 if it never closes.
func classEnd(pattern string) int {
	first := 1
	if strings.HasPrefix(pattern, "[!") || strings.HasPrefix(pattern, "[^") {
		first++
	}
	for i := first; i < len(pattern); i++ {
		if end := strings.Index(pattern[i:], ":]"); strings.HasPrefix(pattern[i:], "[:") && end > 0 {
			i += end + 1
		} else if pattern[i] == ']' && i > first {
			return i + 1
		}
	}
	return 0
}

package shell

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/filter"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

// Both programs are read into grep's letters. "{" and "}" stand for --include and --exclude.
var (
	grepFlags = flags.Spec{
		Short: "nrRiwxvEFGPHhsIlLcqoaZe:m:A:B:C:{:}:",
		Long: "line-number=n recursive=r ignore-case=i word-regexp=w line-regexp=x invert-match=v extended-regexp=E fixed-strings=F " +
			"with-filename=H no-filename=h no-messages=s files-with-matches=l files-without-match=L count=c quiet=q only-matching=o null=Z " +
			"regexp=e max-count=m after-context=A before-context=B context=C include={ exclude=} exclude-dir=} line-buffered=_",
	}
	ripgrepFlags = flags.Spec{
		Short: "nNiwxvFPHISsulcqoa0e:m:A:B:C:g:t:T:",
		Long: "line-number=n no-line-number=N ignore-case=i smart-case=S word-regexp=w line-regexp=x invert-match=v fixed-strings=F pcre2=P " +
			"with-filename=H no-filename=I files-with-matches=l count=c quiet=q only-matching=o null=0 regexp=e max-count=m " +
			"after-context=A before-context=B context=C glob=g type=t type-not=T hidden=u no-ignore=u no-heading=_ no-messages=_ files=f",
	}
)

// search is one call of grep or rg.
type search struct {
	*command
	*flags.Line
	patterns, files    []string
	ripgrep, recursive bool
	matcher            func(line string) answer
}

func (c *command) grep() evidence.Exit {
	s, spec := &search{command: c, ripgrep: c.name == "rg"}, grepFlags
	if s.ripgrep {
		spec = ripgrepFlags
	}
	s.Line = spec.Parse(slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return arg == "--color=never" }))
	s.patterns, s.files = s.Values('e'), s.Operands
	if !s.Has("ef") && len(s.files) > 0 {
		s.patterns, s.files = s.files[:1], s.files[1:]
	}
	if s.Unknown {
		return c.unmodelledOutput()
	}
	c.mayStall()
	s.recursive = s.Has("rR") || s.ripgrep && (len(s.files) > 0 || c.in == nil)
	if s.recursive || len(s.files) > 1 || s.Has("lL") || !allKnown(s.files) {
		return s.manyFiles()
	}
	return s.oneStream()
}

// oneStream searches one file or standard input.
func (s *search) oneStream() evidence.Exit {
	var o outcome
	in := s.inputs(s.files, &o)
	if o.shortfall == yes {
		return s.statusOf(o)
	}
	out := derive(in, s.selected)
	shape, direct := soleContent(in)
	switch {
	case s.Has("q"):
		out = fixed("")
	case s.Has("c") && direct && !s.Has("HZ0") && !s.ripgrep && !in[0].Optional:
		out.Shape = transcript.Tallies{s.tally(shape.Path, "", joinText(in))}
	case s.Has("ocHZ0"):
	case s.Has("n") && direct && in[0].Window.FromStart() && len(in[0].Window.Ranges) <= 1:
		out.Shape = s.lines(shape.Path)
	case !s.Has("nABC"):
		out = s.addingBreak(through(in, transcript.Window{Sieved: true}, keepingHoles(in, out, s.selected)))
	}
	s.show(out)
	if s.conditions == 0 && !s.options.errexit || s.expect.Known {
		return evidence.Exit{}
	}
	data, exact := joinText(in).Exact()
	if !exact {
		return evidence.Exit{}
	}
	return s.judged(s.any(data)).status()
}

// lines is the shape of numbered matches. An empty pattern makes them a listing of the whole file.
func (s *search) lines(path evidence.Path) transcript.Shape {
	hidden := s.textMode()
	if s.ripgrep {
		hidden |= evidence.BOM | evidence.Encoding
	}
	if path != "" && len(s.patterns) == 1 && (s.patterns[0] == "" || s.patterns[0] == "^") && !s.Has("vmxwF") && s.in == nil {
		return transcript.Content{Path: path, Numbered: true, Separator: ":", Hidden: hidden | evidence.FinalNewline}
	}
	context, resolve := s.Has("ABC"), s.resolverUnder(s.files)
	return transcript.Matches{Path: path, Context: context, Hidden: hidden, Names: func(name string) evidence.Path {
		// A line of context can look like a match in a file with a longer name.
		if found := resolve(name); !context && !strings.HasPrefix(name, "Binary file ") || slices.Contains(s.files, name) || s.kind(found) == world.File {
			return found
		}
		return ""
	}}
}

func (s *search) manyFiles() evidence.Exit {
	out, resolve := chunk{}, s.resolverUnder(s.files)
	switch {
	case s.Has("q"):
		return evidence.Exit{}
	case s.Has("lLf"):
		out.value, out.nulls = s.matchingFiles, s.Has("Z0")
		out.Shape = transcript.Listing{Files: true, Names: func(_, name string) evidence.Path { return resolve(name) }}
	case s.Has("c") && !s.Has("hZ0") && !s.recursive && allKnown(s.files):
		var tallies transcript.Tallies
		for _, name := range s.files {
			tallies = append(tallies, s.tally(s.resolve(name), name+":", s.disk.Read(s.resolve(name))))
		}
		out.Shape = tallies
	case s.Has("ocZ0") || !s.Has("n") || s.Has("h") || s.ripgrep && s.Has("IN"):
	case len(s.files) == 1 && !s.Has("H") && (s.ripgrep || !s.mac()) && isKnown(s.files[0]) && s.isFile(s.files[0]):
		out.Shape = s.lines(s.resolve(s.files[0]))
	default:
		out.Shape = s.lines("")
	}
	if !s.Has("lLfqH") && len(s.files) == 1 && out.Shape == nil && s.kind(s.resolve(s.files[0])) == world.File && s.ripgrep {
		return s.oneStream()
	}
	s.show(out)
	return evidence.Exit{}
}

// matchingFiles is the list that -l prints.
func (s *search) matchingFiles() string {
	var names []string
	complete, roots := true, s.files
	consider := func(name string, path evidence.Path, searched answer) {
		found := yes
		if !s.Has("f") {
			data, whole := s.disk.Read(path).Whole()
			found = s.any(data)
			if !whole && (found == no || s.Has("v")) {
				found = unsure
			}
		}
		if s.Has("L") {
			found = found.not()
		}
		found = min(found, searched)
		if found == yes {
			names = append(names, name)
		} else if found == unsure {
			names = append(names, hole(candidate, name))
		}
	}
	if len(roots) == 0 && !s.recursive {
		return hole(anything, "…")
	} else if len(roots) == 0 {
		roots = []string{""}
	}
	for _, root := range roots {
		path := s.resolve(cmp.Or(root, "."))
		switch kind := s.kind(path); {
		case path == "" && !isUnlisted(root):
			return hole(anything, "…")
		case kind == world.File:
			consider(root, path, max(s.searched(root, false), known(s.ripgrep)))
		case kind == world.Folder && s.recursive:
			listed := len(names)
			complete = s.walk(path, func(path evidence.Path, rel string, kind world.Kind) bool {
				searched := s.searched(rel, kind == world.Folder)
				if kind == world.File && searched != no {
					consider(joinName(root, rel), path, searched)
				}
				return searched != no
			}) && complete && len(names) <= listed+1
		case kind == world.Unknown:
			complete = false
		}
	}
	if !complete {
		names = append(names, hole(unlisted, "…"))
	}
	return filter.Join(names)
}

// searched says whether a recursive search takes in a file or folder.
func (s *search) searched(rel string, folder bool) answer {
	name := plaintext.LastName(rel)
	matches := func(pattern string) bool { return globMatches(pattern, name) }
	wanted := s.Values('{')
	if slices.ContainsFunc(s.Values('}'), matches) || name == ".git" && s.ripgrep || s.ripgrep && name[0] == '.' && !s.Has("u") {
		return no
	}
	result := yes
	for _, pattern := range s.Values('g') {
		if excluded, not := strings.CutPrefix(pattern, "!"); strings.ContainsAny(pattern, "/{") {
			result = unsure
		} else if not && matches(excluded) {
			return no
		} else if !not {
			wanted = append(wanted, pattern)
		}
	}
	if !folder && len(wanted) > 0 && result == yes && !slices.ContainsFunc(wanted, matches) {
		return no
	}
	if s.ripgrep && !folder && (s.Has("tT") || s.mayBeIgnored(rel)) {
		return unsure
	}
	return result
}

// mayBeIgnored reports whether the project's .gitignore could hide a file from rg.
func (s *search) mayBeIgnored(rel string) bool {
	for rule := range strings.FieldsSeq(s.disk.Read(world.Child(s.Root, ".gitignore")).Known()) {
		rule = strings.TrimRight(strings.TrimSuffix(rule, "**"), "/")
		rule = plaintext.LastName(rule)
		for name := range strings.SplitSeq(rel, "/") {
			if glob.Match(rule, name) {
				return true
			}
		}
	}
	return false
}

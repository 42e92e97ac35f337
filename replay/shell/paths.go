package shell

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// withTemporaries gives a name a stand-in for each arbitrary piece.
func withTemporaries(name string) string {
	if isKnown(name) {
		return name
	}
	return fillKind(name, arbitrary, func(written string) string { return written })
}

// resolve gives the path that a name leads to, through links. It is empty if that is unknown.
func (sh *shell) resolve(name string) evidence.Path { return sh.resolveIn(sh.folder(), name, true) }

// resolveLink does not follow a link at the end of the name.
func (sh *shell) resolveLink(name string) evidence.Path {
	return sh.resolveIn(sh.folder(), name, strings.HasSuffix(name, "/"))
}

func (p *pass) resolveIn(dir evidence.Path, name string, follow bool) evidence.Path {
	if !isKnown(name) {
		// A stand-in must never become a file of the project.
		name = withTemporaries(name)
		if !isKnown(name) || p.Root.Contains(p.resolveIn(dir, name, follow)) {
			return ""
		}
	}
	if rest, inside := strings.CutPrefix(name, string(p.Root)); inside && len(p.Root) > 1 && strings.HasPrefix(rest, "/") {
		dir, name = p.Root, "."+rest
	} else if dir == "" && p.Root.Windows() && strings.HasPrefix(name, "/") {
		dir = p.Root
	}
	return world.Locate(p.disk, dir, name, follow)
}

// kind is what is at a path. Nothing is known to be absent once an unknown program has run.
func (p *pass) kind(path evidence.Path) world.Kind {
	if path == "" {
		return world.Unknown
	}
	kind := p.disk.Stat(path).Kind
	switch {
	case kind == world.Unknown && (path.Contains(p.run.Dir) || path.Contains(p.Root) || path == "/tmp"):
		return world.Folder
	case kind == world.Absent && p.unsettled:
		return world.Unknown
	}
	return kind
}

func (p *pass) is(path evidence.Path, kind world.Kind) answer {
	if found := p.kind(path); found != world.Unknown {
		return known(found == kind)
	}
	return unsure
}

func (sh *shell) exists(name string) answer {
	if name == "" {
		return no
	}
	return sh.is(sh.resolve(name), world.Absent).not()
}

func (sh *shell) readable(name string) answer {
	if name == "-" || isDevice(name) {
		return yes
	} else if name == "" {
		return no
	}
	return sh.is(sh.resolve(name), world.File)
}

func (sh *shell) writable(name string) answer {
	path := sh.resolve(name)
	switch {
	case isDevice(name) || sh.kind(path) == world.File:
		return yes
	case name == "" || sh.kind(path) == world.Folder || strings.HasSuffix(name, "/"):
		return no
	}
	return sh.is(path.Dir(), world.Folder)
}

// names lists a folder. The way down to the project is always there, and the list is open once an unknown program has run.
func (p *pass) names(folder evidence.Path) (names []string, complete bool) {
	names, complete = p.disk.List(folder)
	if rel, above := folder.Rel(p.Root); above && rel != "." && !complete {
		if next, _, _ := strings.Cut(rel, "/"); !slices.Contains(names, next) && p.kind(world.Child(folder, next)) == world.Folder {
			names = append(slices.Clone(names), next)
			slices.Sort(names)
		}
	}
	return names, complete && !p.unsettled
}

// walk visits what a folder holds, parents first and without following links, and reports whether it met everything.
// It enters a folder if visit says so.
func (p *pass) walk(folder evidence.Path, visit func(path evidence.Path, rel string, kind world.Kind) bool) bool {
	budget := maxWalk
	var descend func(folder evidence.Path, prefix string) bool
	descend = func(folder evidence.Path, prefix string) bool {
		names, complete := p.names(folder)
		for _, name := range names {
			budget--
			if budget < 0 {
				return false
			}
			path := world.Child(folder, name)
			if kind := p.kind(path); visit(path, prefix+name, kind) && kind == world.Folder {
				complete = descend(path, prefix+name+"/") && complete
			}
		}
		return complete
	}
	complete := descend(folder, "")
	p.overflowed = p.overflowed || budget < 0
	return complete
}

// doubtTarget casts doubt on whatever a write to name may have hit.
func (sh *shell) doubtTarget(name string) {
	if path := sh.resolve(name); path != "" {
		sh.do(world.Doubt{Path: path, Why: text.UnknownProgram})
		return
	}
	if isDevice(name) {
		return
	} else if isUnlisted(name) {
		sh.createdUnlisted()
		return
	}
	name = fillKind(name, candidate, func(written string) string { return written })
	if isKnown(name) && sh.resolve(name) != "" {
		sh.doubtTarget(name)
		return
	}
	sh.unmodelled, sh.unsettled = append(sh.unmodelled, "(unknown target)"), true
	// Only what follows the last "." or ".." is sure to end the path.
	pattern := strings.TrimRight(fill(name, func(holeKind, string) string { return "*" }), "/")
	if dots := strings.LastIndex(pattern, "./"); dots >= 0 {
		pattern = pattern[dots+2:]
	}
	if strings.HasPrefix(pattern, "/") || strings.ContainsAny(pattern, `:\[`) || strings.Contains(pattern, "//") {
		pattern = "*" + pattern[strings.LastIndexAny(pattern, `/\]`)+1:]
	}
	under := cmp.Or(sh.knownPart(name), sh.Root)
	sh.do(world.Doubt{Path: under, Why: text.UnknownProgram, Covers: func(rel string) bool {
		path := string(world.Child(under, rel))
		return glob.Match("*/"+pattern, path) || glob.Match("*/"+strings.TrimPrefix(pattern, "*/"), path)
	}})
}

// createdUnlisted notes a write to a file that the replay has never heard of. It doubts no file, but no listing is complete after it.
func (sh *shell) createdUnlisted() {
	sh.do(world.Doubt{Path: sh.Root, Why: text.UnknownProgram, Covers: func(string) bool { return false }})
	sh.unsettled = true
}

// knownPart is the deepest folder that a name with holes is sure to start in.
func (sh *shell) knownPart(name string) evidence.Path {
	before, _, _ := strings.Cut(name, "\x00")
	if before == "" {
		return ""
	}
	return sh.resolve(before[:strings.LastIndexByte(before, '/')+1] + ".")
}

func globMatches(pattern, name string) bool { return isKnown(name) && glob.Match(pattern, name) }

// resolver resolves names in the present folder, later. It passes over what no one would want back.
func (sh *shell) resolver() func(name string) evidence.Path {
	dir := sh.folder()
	return func(name string) evidence.Path {
		for _, vendored := range [...]string{"node_modules/", ".git/", "__pycache__/", ".venv/"} {
			if strings.Contains(name, vendored) {
				return ""
			}
		}
		if strings.HasPrefix(name, "(standard input)") || name == "<stdin>" || !isKnown(name) {
			return ""
		}
		return sh.resolveIn(dir, name, true)
	}
}

// resolverUnder takes only the names that the operands can have led to.
func (sh *shell) resolverUnder(operands []string) func(name string) evidence.Path {
	resolve := sh.resolver()
	return func(name string) evidence.Path {
		if len(operands) == 0 || slices.ContainsFunc(operands, func(operand string) bool {
			if pattern := spelled(operand); isUnlisted(operand) {
				return globMatches(pattern, name) || globMatches(pattern+"/*", name)
			}
			return strings.HasPrefix(name, operand)
		}) {
			return resolve(name)
		}
		return ""
	}
}

func (sh *shell) isFile(name string) bool {
	kind := sh.kind(sh.resolve(name))
	return kind == world.File || kind == world.Unknown && transcript.NamedLikeFile(name)
}

func joinName(folder, rel string) string {
	if folder == "" || strings.HasSuffix(folder, "/") {
		return folder + rel
	}
	return folder + "/" + rel
}

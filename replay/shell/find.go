package shell

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/filter"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

// finder is one call of find.
type finder struct {
	*command
	roots, rest                 []string
	expression                  predicate
	minDepth, maxDepth, nesting int
	// acts says that the expression does more than print names; broken, that it could not be read.
	prints, acts, deletes, nulls, broken bool
	// filesOnly says that only regular files can be printed.
	filesOnly, alternatives bool

	found   []string
	pruned  answer
	doomed  []doomed
	batches []*batch
}

// visit is one file under test. Reached says whether the tests before this one let it through.
type visit struct {
	name    string
	path    evidence.Path
	kind    world.Kind
	reached answer
}

type predicate func(visit) answer

type doomed struct {
	visit
	everything bool
}

// batch gathers the names for "-exec … {} +".
type batch struct{ argv, names []string }

func (c *command) find() evidence.Exit {
	c.mayStall()
	f := &finder{command: c, rest: c.args, maxDepth: maxWalk}
	for len(f.rest) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E"}, f.rest[0]) {
		f.rest = f.rest[1:]
	}
	for len(f.rest) > 0 && !strings.HasPrefix(f.rest[0], "-") && f.rest[0] != "(" && f.rest[0] != "!" {
		f.roots, f.rest = append(f.roots, f.rest[0]), f.rest[1:]
	}
	if len(f.roots) == 0 {
		f.roots = []string{"."}
	}
	f.expression = f.or()
	if f.broken || len(f.rest) > 0 {
		return f.unreadable()
	}
	if !f.prints && !f.acts {
		f.expression = both(f.expression, f.printName)
	}
	var o outcome
	for _, root := range f.roots {
		o.add(c.works(c.exists(root), root))
	}
	if f.acts {
		f.run()
		c.delegated = false
		return evidence.Exit{}
	}
	resolve := c.resolverUnder(f.roots)
	shape := transcript.Listing{Files: f.filesOnly && !f.alternatives, Names: func(_, name string) evidence.Path { return resolve(name) }}
	names := func() string { f.found = nil; f.search(); return filter.Join(f.found) }
	c.show(chunk{Part: transcript.Part{Shape: shape}, nulls: f.nulls, value: names, roll: f.roll()})
	return c.statusOf(o)
}

func (f *finder) roll() *roll {
	dir := f.folder()
	return &roll{by: f.command, files: func() (files []evidence.Path) {
		f.found = nil
		if f.folder() == dir && !slices.Contains(f.args, "-empty") {
			f.search()
		}
		for _, name := range f.found {
			if path := f.resolveLink(name); f.kind(path) == world.File {
				files = append(files, path)
			}
		}
		return files
	}}
}

// unreadable casts the doubt that an expression which is not understood calls for.
func (f *finder) unreadable() evidence.Exit {
	for _, root := range f.roots {
		if slices.Contains(f.args, "-delete") || slices.Contains(f.args, "rm") {
			f.do(world.RemoveUnknown{Under: f.resolve(root), Target: spelled(root)})
		} else if slices.ContainsFunc(f.args, func(arg string) bool { return strings.HasPrefix(arg, "-exec") }) {
			f.unmodelled = append(f.unmodelled, f.name)
			f.doubtTarget(root)
		}
	}
	return f.unmodelledOutput()
}

func (f *finder) run() {
	f.loops++
	f.search()
	for _, b := range f.batches {
		if len(b.names) > 0 {
			f.spawn(append(b.argv, b.names...), evidence.Exit{})
		}
	}
	f.loops--
	for _, d := range slices.Backward(f.doomed) {
		names, complete := f.names(d.path)
		if d.kind != world.Folder || len(names) == 0 && (complete || d.everything) {
			f.doIf(d.reached, world.Remove{Path: d.path})
		}
	}
	if len(f.found) > 0 {
		f.show(chunk{nulls: f.nulls, value: func() string { return filter.Join(f.found) }})
	}
}

// search tests every known file, and then a stand-in for the unlisted ones and for the unknown order.
func (f *finder) search() {
	for _, root := range f.roots {
		path := f.resolveLink(root)
		if path == "" {
			f.expression(visit{name: derivedFrom(root, spelled(root)+"/…"), reached: unsure})
			continue
		}
		kind, met := f.kind(path), 0
		if kind == world.Absent {
			continue
		}
		complete, doubtful := kind != world.Unknown, ""
		test := func(path evidence.Path, rel string, kind world.Kind) bool {
			v, depth := visit{root, path, kind, yes}, 0
			if rel != "" {
				v.name, depth = joinName(root, rel), strings.Count(rel, "/")+1
			}
			if doubtful != "" && strings.HasPrefix(v.name, doubtful) {
				v.reached = unsure
			}
			f.pruned = no
			if depth >= f.minDepth && f.expression(v) != no {
				met++
			}
			if f.pruned == unsure && v.reached == yes {
				doubtful = joinName(v.name, "")
			}
			return depth < f.maxDepth && f.pruned != yes && f.kind(path) != world.Absent
		}
		if test(path, "", kind) && kind == world.Folder {
			complete = f.walk(path, test)
		}
		if !complete || met > 1 {
			f.expression(visit{name: hole(unlisted, "…"), reached: unsure})
		}
		if f.deletes && (f.overflowed || !complete && !f.Root.Contains(path) && !path.Contains(f.Root)) {
			f.do(world.RemoveUnknown{Under: path, Target: spelled(root)})
		}
	}
}

func both(first, second predicate) predicate {
	return func(v visit) answer {
		held := first(v)
		v.reached = min(v.reached, held)
		if held == no {
			return no
		}
		return min(held, second(v))
	}
}

func negated(p predicate) predicate { return func(v visit) answer { return p(v).not() } }

func always(result answer) predicate { return func(visit) answer { return result } }

func (f *finder) next() string {
	if len(f.rest) == 0 {
		f.broken = true
		return ""
	}
	word := f.rest[0]
	f.rest = f.rest[1:]
	return word
}

func (f *finder) at(words ...string) bool {
	return len(f.rest) > 0 && slices.Contains(words, f.rest[0])
}

func (f *finder) or() predicate {
	p := f.and()
	for f.at("-o", "-or") {
		f.next()
		p, f.alternatives = negated(both(negated(p), negated(f.and()))), f.alternatives || f.nesting == 0
	}
	return p
}

func (f *finder) and() predicate {
	p := always(yes)
	for len(f.rest) > 0 && !f.at("-o", "-or", ")") && !f.broken {
		if f.at("-a", "-and") {
			f.next()
		}
		p = both(p, f.primary())
	}
	return p
}

func (f *finder) primary() predicate {
	switch word := f.next(); word {
	case "(", "!", "-not":
		f.nesting++
		defer func() { f.nesting-- }()
		f.broken = f.broken || f.nesting > maxDepth
		if f.broken {
			return always(unsure)
		} else if word != "(" {
			return negated(f.primary())
		}
		p := f.or()
		f.broken = f.next() != ")" || f.broken
		return p
	case "-name", "-iname", "-path", "-ipath", "-wholename":
		return nameTest(word, f.next())
	case "-type":
		return f.typeTest(f.next())
	case "-maxdepth", "-mindepth":
		depth, err := strconv.Atoi(f.next())
		f.broken = f.broken || err != nil
		if word == "-maxdepth" {
			f.maxDepth = depth
		} else {
			f.minDepth = depth
		}
		return always(yes)
	case "-empty":
		return f.empty
	case "-true", "-depth", "-xdev", "-mount":
		return always(yes)
	case "-executable", "-readable", "-writable":
		return always(unsure)
	case "-size", "-mtime", "-mmin", "-atime", "-ctime", "-cmin", "-newer", "-newermt", "-perm", "-regex", "-iregex", "-user", "-group":
		f.next()
		return always(unsure)
	case "-prune":
		return func(v visit) answer { f.pruned = max(f.pruned, v.reached); return yes }
	case "-print", "-print0":
		f.prints, f.nulls = true, word == "-print0"
		return f.printName
	case "-delete":
		return f.deletion()
	case "-exec":
		return f.execution()
	}
	f.broken = true
	return always(unsure)
}

func nameTest(kind, pattern string) predicate {
	return func(v visit) answer {
		name, wanted := v.name, pattern
		if !isKnown(name + pattern) {
			return unsure
		}
		if kind == "-name" || kind == "-iname" {
			name = strings.TrimRight(name, "/")
			name = plaintext.LastName(name)
		}
		if kind[1] == 'i' {
			name, wanted = strings.ToLower(name), strings.ToLower(wanted)
		}
		return known(glob.Match(wanted, name))
	}
}

func (f *finder) typeTest(letter string) predicate {
	f.filesOnly = f.filesOnly || letter == "f" && f.nesting == 0 && !f.prints
	wanted, ok := map[string]world.Kind{"f": world.File, "d": world.Folder, "l": world.Link}[letter]
	return func(v visit) answer {
		if !ok || v.kind == world.Unknown || v.kind == world.Link && slices.Contains(f.args, "-L") {
			return unsure
		}
		return known(v.kind == wanted)
	}
}

func (f *finder) empty(v visit) answer {
	if names, complete := f.names(v.path); v.kind == world.Folder && (complete || len(names) > 0) {
		return known(len(names) == 0)
	}
	if data, exact := f.disk.Read(v.path).Exact(); exact || data != "" {
		return known(data == "")
	}
	return unsure
}

// nameOf is a file's name, as a candidate if the tests may not have let it through.
func (v visit) nameOf() string {
	if v.reached == unsure && isKnown(v.name) {
		return hole(candidate, v.name)
	}
	return v.name
}

func (f *finder) printName(v visit) answer {
	f.found = append(f.found, v.nameOf())
	return yes
}

func (f *finder) deletion() predicate {
	// With no test before it, a folder's unlisted files go too.
	everything := !slices.ContainsFunc(f.args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && arg != "-delete" && arg != "-mindepth" && arg != "-depth"
	})
	f.acts, f.deletes = true, true
	return func(v visit) answer {
		if v.path != "" && v.name != "." {
			f.doomed = append(f.doomed, doomed{v, everything})
		} else if v.path == "" && !isUnlisted(v.name) {
			f.do(world.RemoveUnknown{Target: spelled(v.name)})
		}
		return yes
	}
}

func (f *finder) execution() predicate {
	var argv []string
	for !f.broken && !f.at(";") && !(f.at("+") && len(argv) > 0 && argv[len(argv)-1] == "{}") {
		argv = append(argv, f.next())
	}
	f.acts, f.deletes = true, f.deletes || slices.Contains(argv, "rm")
	if f.next() == "+" {
		b := &batch{argv: slices.Clip(argv[:len(argv)-1])}
		f.batches = append(f.batches, b)
		return func(v visit) answer { b.names = append(b.names, v.nameOf()); return yes }
	}
	return func(v visit) (worked answer) {
		f.runIf(v.reached, func() { worked = succeeded(f.spawn(substituted(argv, "{}", v.name), evidence.Exit{})) })
		return worked
	}
}

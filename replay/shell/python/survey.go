package python

import (
	"cmp"
	slashed "path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// harmlessModule reports whether a module reaches files only through the calls that a survey looks for.
func harmlessModule(name string) bool {
	module, _, _ := strings.Cut(name, ".")
	return among(module, "__future__ argparse ast base64 binascii bisect collections copy csv dataclasses datetime decimal difflib enum "+
		"fnmatch functools glob hashlib heapq html io itertools json math operator os pathlib platform pprint random re shlex shutil "+
		"statistics string struct sys textwrap time tomllib typing unicodedata uuid yaml")
}

const (
	deleters = "os.remove os.unlink os.rmdir os.removedirs shutil.rmtree"
	// readOnly lists the members of os and shutil that change nothing.
	readOnly = "path sep linesep name environ getenv getcwd getpid listdir scandir walk stat lstat readlink access fspath " +
		"cpu_count urandom which disk_usage chdir mkdir makedirs"
	writingMethods = "write_text write_bytes touch rename symlink_to hardlink_to truncate"
	listers        = "glob iglob rglob walk listdir scandir iterdir"
)

// surveyor looks through a refused script for what it may do to files, with no regard to which parts run.
type surveyor struct {
	*interpreter
	// definitions holds each node that binds a name, and touched the names whose objects may be changed in place.
	definitions map[string][]*node
	touched     map[string]bool
	reply       world.Reply
	extensions  []string
	// lists says that the script looks through folders, and blind that it writes to a path that is not plain.
	lists, blind, changesDir bool
}

func (in *interpreter) survey(program []*node) world.Reply {
	s := surveyor{interpreter: in, definitions: map[string][]*node{}, touched: map[string]bool{}}
	s.reply = world.Reply{Effects: in.disk.Effects, Stdout: text.Unknown(), Exit: in.recorded.Exit}
	for _, f := range in.files {
		if f.mode != 'r' {
			s.doubt(f.at)
		}
	}
	in.files, in.dir, in.steps, in.tries = nil, in.recorded.Dir, maxSteps*9/10, 0
	walk(program, s.note)
	if s.changesDir {
		in.dir = ""
	}
	walk(program, s.inspect)
	s.reply.Unmodelled = s.reply.Unmodelled || s.blind
	if s.blind && s.lists && in.recorded.Dir != "" {
		s.add(world.Doubt{Path: in.recorded.Dir, Why: text.UnknownProgram, Covers: func(rel string) bool {
			return s.extensions == nil || slices.Contains(s.extensions, slashed.Ext(rel))
		}})
	}
	return s.reply
}

// surveyText is the survey of a script that does not parse.
func surveyText(source string) world.Reply {
	reply := world.Reply{Stdout: text.Unknown(), Unmodelled: true}
	for _, deleter := range []string{"rmtree(", "os.remove(", "unlink("} {
		if strings.Contains(source, deleter) {
			reply.Effects = append(reply.Effects, world.RemoveUnknown{Target: deleter + "…)"})
		}
	}
	return reply
}

func (s *surveyor) add(effect world.Effect) { s.reply.Effects = append(s.reply.Effects, effect) }

func (s *surveyor) doubt(at evidence.Path) {
	s.add(world.Doubt{Path: at, Why: text.UnknownProgram})
	if s.disk.Stat(at).Kind != world.File {
		s.add(world.Maybe{Effect: world.Write{Path: at, Text: text.Unknown()}})
	}
}

func (s *surveyor) note(n *node) bool {
	for _, name := range n.bindings() {
		s.definitions[name] = append(s.definitions[name], n)
	}
	if name := strings.TrimLeft(n.text, "*"); n.kind == kindParameter {
		s.definitions[name] = append(s.definitions[name], n)
	}
	if word, ok := n.value.(str); ok && (strings.Contains(string(word), "*.") || strings.HasPrefix(string(word), ".")) {
		if extension := slashed.Ext(string(word)); len(extension) > 1 && !strings.ContainsAny(extension, "*?[") {
			s.extensions = append(s.extensions, extension)
		}
	}
	if n.kind == kindAttribute || n.kind == kindIndex {
		s.touched[n.parts[0].text] = true
	}
	s.lists = s.lists || among(calledName(n), listers)
	s.changesDir = s.changesDir || calledName(n) == "chdir"
	return true
}

const maxCandidates = 200

// candidates gives every value that a plain expression can have, or nil if it is not plain.
func (s *surveyor) candidates(n *node) (values []value) {
	if attempt(func() { values = s.expand(n) }) != nil {
		return nil
	}
	return values
}

func (s *surveyor) expand(n *node) (values []value) {
	defer s.nested()()
	switch {
	case n == nil:
	case n.kind == kindLiteral:
		return []value{n.value}
	case n.kind == kindName:
		return s.expandName(n.text)
	case n.kind == kindCall && !among(calledName(n), "Path str range join joinpath expanduser abspath realpath dirname resolve home cwd getcwd getenv get with_suffix with_name"):
	case slices.Contains([]kind{kindCall, kindAttribute, kindBinary, kindJoin, kindField, kindList, kindTuple, kindIndex}, n.kind):
		for _, parts := range s.combinations(n.parts) {
			if n.kind == kindCall && !strings.HasSuffix("."+as[native](parts[0].value).name, "."+calledName(n)) {
				refuse("an alias")
			}
			values = append(values, s.eval(newNode(n.kind, n.text, parts...)))
		}
		return values
	}
	panic(refusal("not plain"))
}

// combinations gives each way to replace nodes by literals.
func (s *surveyor) combinations(nodes []*node) [][]*node {
	rows := [][]*node{{}}
	for _, n := range nodes {
		var longer [][]*node
		for _, v := range s.expand(n) {
			for _, row := range rows {
				longer = append(longer, append(slices.Clip(row), literal(v)))
			}
		}
		rows = longer
		if len(rows) > maxCandidates {
			refuse("too many values")
		}
	}
	return rows
}

func (s *surveyor) expandName(name string) (values []value) {
	if s.definitions[name] == nil {
		return []value{s.lookup(name)}
	}
	for _, n := range s.definitions[name] {
		switch {
		case n.kind == kindImport:
			values = append(values, s.member(n.text))
		case n.kind == kindAssign && len(n.parts) == 2 && n.parts[0].kind == kindName:
			values = append(values, s.expand(n.parts[1])...)
		case n.kind == kindFor && n.parts[0].kind == kindName:
			for _, iterable := range s.expand(n.parts[1]) {
				values = append(values, s.collect(iterable)...)
			}
		default:
			refuse("not plain")
		}
	}
	if len(values) > maxCandidates || slices.ContainsFunc(values, is[*list]) && s.touched[name] {
		refuse("not plain")
	}
	return values
}

// targets gives the paths that an expression can name, or nil.
func (s *surveyor) targets(n *node, followLast bool) (paths []evidence.Path) {
	for _, v := range s.candidates(n) {
		if attempt(func() { paths = append(paths, s.locate(v, followLast)) }) != nil {
			return nil
		}
	}
	return paths
}

// dottedName gives the module member or built-in that an expression stands for, if any.
func (s *surveyor) dottedName(n *node) string {
	if n.kind == kindAttribute {
		if owner := s.dottedName(n.parts[0]); owner != "" {
			return owner + "." + n.text
		}
	} else if n.kind == kindName && s.definitions[n.text] == nil {
		return n.text
	} else if n.kind == kindName {
		for _, definition := range s.definitions[n.text] {
			if definition.kind == kindImport {
				return definition.text
			}
		}
	}
	return ""
}

func (s *surveyor) inspect(n *node) bool {
	switch n.kind {
	case kindImport:
		s.reply.Unmodelled = s.reply.Unmodelled || !harmlessModule(n.text)
	case kindCall:
		if s.inspectCall(n) {
			walk(slices.Concat(n.parts[0].parts, n.parts[1:]), s.inspect)
			return false
		}
	case kindName, kindAttribute:
		name := s.dottedName(n)
		module, member, _ := strings.Cut(name, ".")
		if among(name, deleters) {
			s.add(world.RemoveUnknown{Target: name + "(…)"})
		}
		member, _, _ = strings.Cut(member, ".")
		s.blind = s.blind || among(module, "os shutil") && member != "" && !among(member, readOnly) && !among(name, deleters) ||
			among(n.text, "open FileIO FileType unlink "+writingMethods) && (n.kind == kindAttribute || name != "") ||
			among(name, "exec eval __import__ getattr")
	}
	return true
}

// argument gives a call's argument by its position or its name, or nil.
func argument(call *node, position int, name string) *node {
	for i, n := range call.parts[1:] {
		if n.kind == kindKeyword && n.text == name {
			return n.parts[0]
		} else if n.kind == kindStar || n.kind != kindKeyword && i == position {
			return n
		}
	}
	return nil
}

// inspectCall reports whether it has accounted for the function called.
func (s *surveyor) inspectCall(call *node) bool {
	callee := call.parts[0]
	name := s.dottedName(callee)
	method := name == "" && callee.kind == kindAttribute
	switch {
	case among(name, deleters):
		s.deletes(argument(call, 0, "path"), name)
	case method && among(callee.text, "unlink rmdir"):
		s.deletes(callee.parts[0], callee.text)
	case name == "open" || name == "io.open":
		s.opens(argument(call, 0, "file"), argument(call, 1, "mode"))
	case method && callee.text == "open":
		s.opens(callee.parts[0], argument(call, 0, "mode"))
	case method && among(callee.text, "write_text write_bytes"):
		s.writes(callee.parts[0])
	case method && callee.text == "replace" && len(call.parts) == 2:
		s.blind = true
	case name == "os.system" || name == "os.popen" || strings.HasPrefix(name, "subprocess."):
		s.starts(argument(call, 0, "args"))
	default:
		return false
	}
	return true
}

func (s *surveyor) deletes(target *node, function string) {
	paths := s.targets(target, false)
	if paths == nil {
		s.add(world.RemoveUnknown{Target: function + "(…)"})
	}
	for _, at := range paths {
		if !strings.HasSuffix(function, "rmdir") && function != "os.removedirs" { // these remove only empty folders
			s.add(world.Maybe{Effect: world.Remove{Path: at}})
		}
	}
}

func (s *surveyor) opens(target, mode *node) {
	modes := s.candidates(cmp.Or(mode, literal(str("r"))))
	if modes == nil || slices.ContainsFunc(modes, func(v value) bool { return !is[str](v) || strings.ContainsAny(toString(v), "wax+") }) {
		s.writes(target)
	}
}

func (s *surveyor) writes(target *node) {
	paths := s.targets(target, true)
	s.blind = s.blind || paths == nil
	for _, at := range paths {
		s.doubt(at)
	}
}

// starts looks for rm in a command that the script starts.
func (s *surveyor) starts(command *node) {
	s.reply.Unmodelled = true
	var words []string
	plain := true
	walk([]*node{command}, func(n *node) bool {
		if n.kind == kindLiteral && is[str](n.value) {
			words = append(words, strings.Fields(toString(n.value))...)
			plain = plain && (n == command || !strings.Contains(toString(n.value), " "))
		} else if n.kind != kindList {
			plain = false
		}
		return true
	})
	line := strings.Join(words, " ")
	for i, word := range words {
		if word != "rm" || i > 0 && !among(words[i-1], "&& || ; | sudo xargs -c") {
			continue
		}
		if i > 0 || !plain || strings.ContainsAny(line, "$`*?[{~;&|<>'\"\\") {
			s.add(world.RemoveUnknown{Target: line})
			return
		}
		for _, operand := range words[1:] {
			if !strings.HasPrefix(operand, "-") {
				s.deletes(literal(str(operand)), word)
			}
		}
	}
}

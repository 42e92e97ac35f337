package windows

import (
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

type class uint8

const (
	unknown class = iota
	texts
	numbers
	truths
	files // the items are absolute paths
)

// value is zero or more items of one class. The zero value is unknown.
type value struct {
	class class
	items []string
	// partial says that there may be more files, all of them below under.
	partial bool
	under   evidence.Path
	// shows says which lines of which file the items are, whether or not they are known.
	shows *transcript.Part
}

func textValue(items ...string) value { return value{class: texts, items: items} }

func truthValue(b bool) value {
	return value{class: truths, items: []string{map[bool]string{true: "True", false: "False"}[b]}}
}

func (v value) known() bool { return v.class != unknown && !v.partial }

// single gives the value as one string. The editions spell a file object differently.
func (v value) single() (string, bool) {
	return strings.Join(v.items, " "), v.known() && v.class != files
}

func (v value) truth() (truth, known bool) {
	s := strings.Join(v.items, " ")
	return s != "" && (v.class != truths || s != "False") && (v.class != numbers || s != "0"), v.known()
}

func (v value) then(next value) value {
	switch {
	case v.known() && len(v.items) == 0:
		return next
	case next.known() && len(next.items) == 0:
		return v
	case !v.known() || !next.known() || v.class != next.class:
		return value{}
	}
	return value{class: v.class, items: slices.Concat(v.items, next.items)}
}

func (s *session) script(source string) {
	program, ok := parse(source)
	if !ok || s.depth > maxNesting {
		s.giveUp(source)
		return
	}
	if count := len(program.parts); count > 0 && s.depth == 0 {
		for s.last = program.parts[count-1]; s.last.kind == chain; {
			s.last = s.last.parts[1]
		}
		s.lone = s.parts == nil && s.last == program.parts[count-1]
	}
	s.runBlock(program, s.show)
	if s.steps > maxSteps {
		s.giveUp(source)
	}
}

// show notes what a statement prints.
func (s *session) show(v value) {
	part := transcript.Part{}
	if v.shows != nil {
		part = *v.shows
	} else if v.known() && len(v.items) == 0 {
		return
	} else if v.known() && v.class != files && plaintext.IsASCII(strings.Join(v.items, "")) {
		part = transcript.Part{Fixed: true, Text: strings.Join(v.items, "\n") + "\n"}
	}
	part.Optional = s.disk.Unsure
	s.parts = append(s.parts, part)
}

func (s *session) runBlock(n *node, emit func(value)) {
	for _, statement := range n.parts {
		s.statement(statement, emit)
	}
}

func (s *session) collect(n *node) value {
	all := textValue()
	s.runBlock(n, func(v value) { all = all.then(v) })
	return all
}

// perhaps follows a part that may not have run, or may have run many times.
func (s *session) perhaps(body func()) {
	variables, dir, unsure := maps.Clone(s.variables), s.Dir, s.disk.Unsure
	s.disk.Unsure = true
	body()
	s.disk.Unsure = unsure || s.exited
	for name, v := range s.variables {
		if old := variables[name]; old.class != v.class || !slices.Equal(old.items, v.items) {
			s.variables[name] = value{}
		}
	}
	if s.Dir != dir {
		s.Dir = ""
	}
}

func (s *session) statement(n *node, emit func(value)) {
	switch n.kind {
	case chain:
		s.statement(n.parts[0], emit)
		if rest := func() { s.statement(n.parts[1], emit) }; n.text == "&&" && s.run.Exit == evidence.Exited(0) && endsWith(n, s.last) {
			rest()
		} else {
			s.perhaps(rest)
		}
	case control:
		s.control(n, emit)
	default:
		emit(s.eval(n))
	}
}

func endsWith(n, last *node) bool {
	return n == last || n.kind == chain && n.text == "&&" && endsWith(n.parts[1], last)
}

func (s *session) control(n *node, emit func(value)) {
	run := func(parts []*node) {
		for _, part := range parts {
			if part.kind == block {
				s.runBlock(part, emit)
			} else if part.kind == control {
				s.control(part, emit)
			} else {
				s.eval(part)
			}
		}
	}
	switch {
	case among(n.text, "if elseif") && len(n.parts) >= 2:
		if truth, known := s.eval(n.parts[0]).truth(); !known {
			s.perhaps(func() { run(n.parts[1:2]) })
			s.perhaps(func() { run(n.parts[2:]) })
		} else if truth {
			run(n.parts[1:2])
		} else {
			run(n.parts[2:])
		}
	case n.text == "foreach" && len(n.parts) == 3:
		s.each(n.parts[0].text, s.eval(n.parts[1]), func() { run(n.parts[2:]) })
	case among(n.text, "else finally") || n.text == "try" && len(n.parts) == 2 && n.parts[1].text == "finally":
		run(n.parts)
	default:
		s.perhaps(func() { run(n.parts) })
		emit(value{})
	}
}

// each runs body with a variable set to each item, and once more for those that are not known.
func (s *session) each(name string, v value, body func()) {
	for _, item := range v.items {
		s.variables[name] = (value{class: v.class, items: []string{item}})
		if s.steps < maxSteps {
			body()
		}
	}
	if !v.known() {
		s.variables[name] = value{under: v.under}
		s.perhaps(body)
	}
}

func (s *session) eval(n *node) value {
	s.steps++
	if s.steps > maxSteps {
		return value{}
	}
	s.depth++
	defer func() { s.depth-- }()
	v := s.evaluate(n)
	for _, item := range v.items {
		s.steps += len(item) >> 9
	}
	s.steps += len(v.items) >> 5
	return v
}

func (s *session) evaluate(n *node) value {
	switch n.kind {
	case literal, bare:
		return textValue(n.text)
	case number:
		return value{class: numbers, items: []string{n.text}}
	case variable:
		return s.variable(n.text)
	case joined:
		all, known := "", true
		for _, part := range n.parts {
			piece, ok := s.eval(part).single()
			all, known = all+piece, known && ok
		}
		if known {
			return textValue(all)
		}
	case array, group:
		return s.collect(n)
	case operation:
		return operate(n.text, s.eval(n.parts[0]), s.eval(n.parts[1]))
	case index:
		return pick(s.eval(n.parts[0]), s.eval(n.parts[1]))
	case member:
		return s.member(n)
	case pipeline:
		return s.pipeline(n)
	case assignment:
		s.assign(n)
		return textValue()
	default:
		s.perhaps(func() { s.collect(n) })
	}
	return value{}
}

func (s *session) assign(n *node) {
	v, target := s.collect(&node{parts: n.parts[1:]}), n.parts[0]
	if n.text != "=" || target.kind != variable {
		v = value{}
	}
	for targets := []*node{target}; len(targets) > 0; targets = append(targets[1:], targets[0].parts...) {
		if targets[0].kind == variable {
			s.variables[targets[0].text] = v
		}
	}
	if target.kind == member || target.kind == index { // other variables may share the object
		maps.DeleteFunc(s.variables, func(_ string, v value) bool { return len(v.items) > 1 || v.shows != nil })
	}
}

func (s *session) variable(name string) value {
	if v, ok := s.variables[name]; ok && name != "null" {
		return v
	}
	if key, ok := strings.CutPrefix(name, "env:"); ok && s.Env != nil {
		if v, ok := s.Env(strings.ToUpper(key)); ok {
			return textValue(v)
		}
	}
	switch name {
	case "true", "false":
		return truthValue(name == "true")
	case "null":
		return textValue()
	case "pwd":
		return s.spell(s.Dir)
	case "home", "env:userprofile", "env:home":
		return s.spell(s.Home)
	case "env:temp", "env:tmp":
		return s.spell(s.Home.Resolve("AppData/Local/Temp"))
	}
	if s.deleting && s.neverSet(name) {
		return textValue("")
	}
	return value{}
}

// neverSet reports whether a variable is not PowerShell's own, and the script names it only to read it.
func (s *session) neverSet(name string) bool {
	if strings.Contains(name, ":") || strings.HasPrefix(name, "ps") || among(name, "_ args input matches profile pid this") {
		return false
	}
	script := strings.ToLower(s.run.Script)
	return strings.Count(script, "$"+name) == 1 && !strings.Contains(script, "variable") && !strings.Contains(script, ".ps1")
}

func (s *session) spell(at evidence.Path) value {
	if at == "" {
		return value{}
	} else if at.Windows() {
		return textValue(strings.ReplaceAll(string(at), "/", `\`))
	}
	return textValue(string(at))
}

func (s *session) pipeline(n *node) value {
	v := textValue()
	for i, stage := range n.parts {
		switch stage.kind {
		case command:
			v = s.command(stage, n, v, i > 0)
		case redirect:
			v = s.redirect(stage, v)
		default:
			v = s.eval(stage)
		}
	}
	return v
}

func (s *session) redirect(n *node, v value) value {
	content, passed := v, textValue()
	if n.text[0] != '1' && n.text[0] != '*' {
		content, passed = value{}, v
		if v.shows != nil {
			passed.shows = nil // its errors are gone, so silence proves nothing
		}
	}
	if target := n.parts[0]; target.kind != variable || target.text != "null" {
		s.store(s.eval(target), content, storing{wide: true, appends: strings.HasSuffix(n.text, "+")})
	}
	return passed
}

func (s *session) note(args []world.Arg) world.Call {
	call := world.Call{Args: args, Dir: s.Dir, Time: s.Time}
	s.Calls = append(s.Calls, call)
	return call
}

package windows

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

func (v value) integer() (int, bool) {
	s, known := v.single()
	n, err := strconv.ParseInt(s, 10, 31)
	return int(n), known && err == nil
}

func operate(operator string, a, b value) value {
	left, known := a.single()
	right, rightKnown := b.single()
	switch {
	case operator == "-not" && a.known():
		truth, _ := a.truth()
		return truthValue(!truth)
	case !known || !rightKnown:
	case operator == "..":
		return span(a, b)
	case operator == "+" && len(a.items) > 1:
		return a.then(b)
	case a.class != texts:
	case operator == "+" && len(a.items) == 1 && a.shows == nil && len(b.items) == 1:
		return textValue(left + right)
	case operator == "-join":
		return textValue(strings.Join(a.items, right))
	case among(operator, "-replace -creplace -ireplace") && len(b.items) > 0 && len(b.items) < 3:
		return replace(a, b.items[0], strings.Join(b.items[1:], ""), operator != "-creplace")
	case among(operator, "-match -notmatch") && len(a.items) == 1:
		if re, err := pattern.Compile(right, pattern.DotNet, pattern.Options{IgnoreCase: true}); err == nil {
			if found, err := re.Matches(left); err == nil {
				return truthValue(found == (operator == "-match"))
			}
		}
	}
	return value{}
}

func span(a, b value) value {
	from, fromKnown := a.integer()
	to, toKnown := b.integer()
	if !fromKnown || !toKnown || to < from || to-from > maxSteps {
		return value{}
	}
	v := value{class: numbers}
	for n := from; n <= to; n++ {
		v.items = append(v.items, strconv.Itoa(n))
	}
	return v
}

func replace(subject value, expr, replacement string, ignoreCase bool) value {
	re, err := pattern.Compile(expr, pattern.DotNet, pattern.Options{IgnoreCase: ignoreCase})
	if err != nil {
		return value{}
	}
	template, ok := parseTemplate(replacement)
	if !ok || template.HighestGroup() > re.Groups() {
		return value{}
	}
	result := textValue(slices.Clone(subject.items)...)
	for i, item := range subject.items {
		matches, err := re.FindAll(item, -1)
		if err == nil {
			result.items[i], err = template.Replace(item, matches)
		}
		if err != nil {
			return value{}
		}
	}
	return result
}

func parseTemplate(source string) (t pattern.Template, ok bool) {
	for {
		plain, rest, found := strings.Cut(source, "$")
		t.Text(plain)
		if !found {
			return t, true
		}
		switch digits := len(rest) - len(strings.TrimLeft(rest, "0123456789")); {
		case digits == 1:
			t.Group(int(rest[0] - '0'))
		case strings.HasPrefix(rest, "$"):
			t.Text("$")
		default:
			return t, false
		}
		source = rest[1:]
	}
}

// pick is indexing by a range, which is how lines are cut from a file. One item would be indexed by character.
func pick(v, indexes value) value {
	if len(indexes.items) < 2 || len(v.items) == 1 || v.shows != nil && v.shows.Shape.(transcript.Content).Hidden.Has(evidence.TrailingBlanks) {
		return value{}
	}
	ends := [2]value{{class: numbers, items: indexes.items[:1]}, {class: numbers, items: indexes.items[len(indexes.items)-1:]}}
	from, _ := ends[0].integer()
	if from < 0 || !slices.Equal(span(ends[0], ends[1]).items, indexes.items) {
		return value{}
	}
	return v.window(from, len(indexes.items))
}

// window keeps count items after the first skip. A negative count keeps that many at the end.
func (v value) window(skip, count int) value {
	if v.partial || skip < 0 || count == 0 {
		return value{under: v.under}
	}
	w := transcript.Window{Ranges: []transcript.Range{{From: skip + 1, To: min(skip+count, transcript.End)}}}
	if count < 0 {
		w, skip, count = transcript.Window{Last: -count}, max(len(v.items)+count, 0), -count
	}
	v.items = v.items[min(skip, len(v.items)):min(skip+count, len(v.items))]
	if v.shows != nil {
		part := *v.shows
		part.Window, v.shows = part.Window.Then(w), &part
		if part.Shape.(transcript.Content).Hidden.Has(evidence.TrailingBlanks) {
			v.shows = nil
		}
	}
	return v
}

func (s *session) member(n *node) value {
	var args []value
	for _, part := range n.parts {
		args = append(args, s.eval(part))
	}
	self, args := args[0], args[1:]
	switch {
	case strings.HasPrefix(n.text, "[io.") && len(args) > 0:
		return s.dotNetFile(n.text, args)
	case n.text == ".delete(":
		s.remove(self, removal{written: n.text + ")", literal: true})
	case n.text == ".fullname" && self.class == files, n.text == ".path" && n.parts[0].text == "pwd":
		self.class = min(self.class, texts)
		return self
	case n.text == ".replace(" && self.class == texts && len(args) == 2:
		old, oldKnown := args[0].single()
		replacement, known := args[1].single()
		if !self.known() || !oldKnown || !known || old == "" || strings.Count(strings.Join(self.items, ""), old)*len(replacement) > pattern.MaxResult {
			break
		}
		result := textValue()
		for _, item := range self.items {
			result.items = append(result.items, strings.ReplaceAll(item, old, replacement))
		}
		return result
	case strings.HasSuffix(n.text, "(") && n.parts[0].kind == variable && among(strings.Trim(n.text, ".("), "add insert remove removeat removerange clear"):
		s.variables[n.parts[0].text] = value{}
	}
	return value{under: self.under}
}

// dotNetFile models System.IO. It resolves a relative path from the process's folder, which Set-Location does not change.
func (s *session) dotNetFile(method string, args []value) value {
	name, known := args[0].single()
	if known && evidence.ParsePath(name) == "" && s.Dir != s.run.Dir && s.run.Dir != "" {
		s.disk.Add(s.doubts(name)...)
		args[0] = s.spell(s.run.Dir.Resolve(name))
		s.perhaps(func() { s.dotNetFile(method, args) })
		return value{}
	}
	method = strings.TrimSuffix(method[strings.LastIndexByte(method, ':')+1:], "(")
	switch {
	case among(method, "readalltext readalllines"):
		return s.load(args[0], method == "readalltext", len(args) == 1)
	case among(method, "writealltext writealllines appendalltext") && len(args) > 1:
		how := storing{encoding: "utf8nobom", bare: method != "writealllines", appends: method == "appendalltext"}
		if len(args) > 2 {
			how.encoding = "some"
		}
		if how.bare && len(args[1].items) > 1 {
			args[1] = value{}
		}
		s.store(args[0], args[1], how)
		return textValue()
	case method == "delete":
		s.remove(args[0], removal{written: "[IO]::Delete(…)", literal: true, recursive: len(args) > 1})
		return textValue()
	case among(method, "move copy") && len(args) > 1:
		s.transfer(args[0], args[1], transfer{moves: method == "move", literal: true, replaces: len(args) > 2})
		return textValue()
	case among(method, "writeallbytes create createtext open openwrite appendtext appendalllines replace new") && known:
		s.Unmodelled = true
		s.disk.Add(s.doubts(name)...)
	}
	return value{}
}

func (s *session) doubts(name string) []world.Effect {
	if at := s.locate(name, true); at != "" {
		return []world.Effect{world.Doubt{Path: at, Why: unknownProgram}}
	}
	return nil
}

package python

import (
	"slices"
	"strings"

	"example.com/recover/replay/text"
)

// Functions and methods that touch no file, so that an unknown input only makes their result unknown.
const (
	pureFunctions = "len str repr int bool list tuple sorted min max json.loads json.dumps re.sub re.search re.match " +
		"re.findall re.split re.escape textwrap.dedent textwrap.indent"
	pureMethods = "count find rfind index rindex split rsplit splitlines strip lstrip rstrip startswith endswith " +
		"lower upper join format encode decode removeprefix removesuffix sub search findall group start end"
	containerMethods = "append insert extend pop get setdefault update"
)

// mayFail notes a step at which the script may have ended in an error.
func (in *interpreter) mayFail() {
	if in.tries > 0 {
		refuse("an unknown outcome inside try")
	}
	in.disk.Unsure = in.disk.Unsure || !in.succeeded()
}

func immutable(v value) bool {
	switch v := v.(type) {
	case none, boolean, integer, float, str, bytes, path, unknown, *regex:
		return true
	case tuple:
		return !slices.ContainsFunc(v, func(item value) bool { return is[tuple](item) || !immutable(item) })
	}
	return false
}

// dependent is the result of an operation on something unknown. It must not be able to alias a known object.
func (in *interpreter) dependent(operands ...value) value {
	for _, v := range operands {
		if !immutable(v) {
			refuse("mixing " + v.class() + " with an unknown value")
		}
	}
	in.mayFail()
	return unknown{}
}

// callWithUnknown gives nil for a call that has to go ahead, such as print or write.
func (in *interpreter) callWithUnknown(f native, a arguments) value {
	self, onUnknown := f.self.(unknown)
	switch {
	case f.self == nil && among(f.name, pureFunctions):
		return in.dependent(a.all()...)
	case f.name == "replace" && len(a.positional) >= 2 && self.partly != nil && !slices.ContainsFunc(a.all(), is[unknown]):
		changed, err := self.partly.Transform(false, func(s string) (string, error) {
			return toString(in.stringMethod(str(s), f.name, a)), nil
		})
		if err != nil || a.positional[0] == str("") {
			return unknown{}
		}
		return unknown{&changed}
	case f.self != nil && (among(f.name, pureMethods) || f.name == "replace" && len(a.positional) >= 2),
		onUnknown && among(f.name, containerMethods):
		return in.dependent(append(a.all(), f.self)...)
	}
	return nil
}

// shows reports whether the known part of a string holds needle.
func (in *interpreter) shows(u unknown, needle value) bool {
	s, ok := needle.(str)
	return ok && u.partly != nil && u.partly.Doubt() == 0 && slices.ContainsFunc(u.partly.Runs(), func(run text.Run) bool {
		return run.Lines != "" && strings.Contains(run.Lines, string(s))
	})
}

func isText(v value) bool {
	u, ok := v.(unknown)
	return is[str](v) || ok && u.partly != nil
}

// asText gives what is known of a str or bytes.
func asText(v value) text.Text {
	if u, ok := v.(unknown); ok && u.partly != nil {
		return *u.partly
	} else if ok {
		return text.Unknown()
	}
	s, ok := characters(v)
	if !ok {
		refuse("writing " + as[value](v).class())
	}
	return text.Exact(s)
}

func (in *interpreter) concatenate(parts []value) value {
	if !slices.ContainsFunc(parts, is[unknown]) {
		var joined strings.Builder
		for _, part := range parts {
			joined.WriteString(toString(in.sized(part)))
		}
		return in.sized(str(joined.String()))
	}
	var joined text.Text
	for _, part := range parts {
		joined = text.Concat(joined, asText(part))
	}
	in.sized(str(joined.Known()))
	return unknown{&joined}
}

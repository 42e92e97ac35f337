package python

import (
	"strconv"
	"strings"

	"example.com/recover/replay/shell/pattern"
)

const (
	flagIgnoreCase = 2
	flagMultiline  = 8
	flagDotAll     = 16
	flagVerbose    = 64
)

func regexFlag(name string) int {
	switch name {
	case "I", "IGNORECASE":
		return flagIgnoreCase
	case "M", "MULTILINE":
		return flagMultiline
	case "S", "DOTALL":
		return flagDotAll
	case "X", "VERBOSE":
		return flagVerbose
	}
	return 0
}

type regexKey struct {
	source value
	flags  int
}

type regex struct {
	*pattern.Regexp
	source value
}

type match struct {
	*regex
	subject value
	spans   pattern.Match
}

func (*regex) class() string { return "re.Pattern" }
func (*match) class() string { return "re.Match" }

func must[T any](result T, err error) T {
	if err != nil {
		refuse(err.Error())
	}
	return result
}

func (in *interpreter) compile(source, flagValue value) *regex {
	flags := toInt(or(flagValue, integer(0)))
	if re, ok := source.(*regex); ok && flags == 0 {
		return re
	}
	expr, key := sameKind(source, source), regexKey{source, flags}
	if flags&^(flagIgnoreCase|flagMultiline|flagDotAll|flagVerbose) != 0 {
		refuse("these flags")
	}
	if in.compiled[key] == nil {
		in.spend(len(expr))
		in.compiled[key] = &regex{must(pattern.Compile(expr, pattern.Python, pattern.Options{
			IgnoreCase: flags&flagIgnoreCase != 0, Multiline: flags&flagMultiline != 0,
			DotAll: flags&flagDotAll != 0, Verbose: flags&flagVerbose != 0, Bytes: is[bytes](source),
		})), source}
	}
	return in.compiled[key]
}

func (in *interpreter) regexFunction(name string, a arguments) value {
	var args []value
	switch name {
	case "escape":
		var escaped []byte
		for _, c := range []byte(toString(a.only())) {
			if strings.IndexByte(`()[]{}?*+-|^$\.&~#`+asciiSpace, c) >= 0 {
				escaped = append(escaped, '\\')
			}
			escaped = append(escaped, c)
		}
		return str(escaped)
	case "compile":
		args = a.bind("pattern flags")
		return in.compile(args[0], args[1])
	case "sub", "subn":
		args = a.bind("pattern repl string count flags")
	case "split":
		args = a.bind("pattern string maxsplit flags")
	default:
		args = a.bind("pattern string flags")
	}
	last := len(args) - 1
	return in.regexMethod(in.compile(args[0], args[last]), name, positional(args[1:last]...))
}

// find gives up to limit matches, or all of them if that is 0 or left out.
func (in *interpreter) find(re *regex, subject, limit value) []pattern.Match {
	s, count := sameKind(re.source, subject), toInt(or(limit, integer(0)))
	if count < 0 {
		return nil
	} else if count == 0 {
		count = -1
	}
	matches, steps, err := re.Search(s, count)
	in.spend(len(s)/bytesPerStep + steps/10 + len(matches))
	return must(matches, err)
}

func (in *interpreter) regexMethod(re *regex, name string, a arguments) value {
	switch name {
	case "sub", "subn":
		args := a.bind("repl string count")
		matches := in.find(re, args[1], args[2])
		result := like(re.source, in.substitute(re, args[0], args[1], matches))
		if name == "subn" {
			return tuple{result, integer(len(matches))}
		}
		return result
	case "split":
		args := a.bind("string maxsplit")
		return in.splitAt(re, args[0], in.find(re, args[0], args[1]))
	}
	subject := a.bind("string")[0]
	var found []value
	switch name {
	case "match", "fullmatch":
		spans, steps, err := re.Prefix(sameKind(re.source, subject), name == "fullmatch")
		in.spend(steps / 10)
		if must(spans, err) != nil {
			return &match{re, subject, spans}
		}
	case "search":
		if matches := in.find(re, subject, integer(1)); matches != nil {
			return &match{re, subject, matches[0]}
		}
	case "finditer":
		for _, spans := range in.find(re, subject, nil) {
			found = append(found, &match{re, subject, spans})
		}
		return in.iterate(tuple(found))
	case "findall":
		for _, spans := range in.find(re, subject, nil) {
			m := &match{re, subject, spans}
			found = append(found, oneOrTuple(m.groups(like(subject, "")), m.group(integer(0))))
		}
		return &list{found}
	default:
		return nil
	}
	return none{}
}

func oneOrTuple(values tuple, ifEmpty value) value {
	switch len(values) {
	case 0:
		return ifEmpty
	case 1:
		return values[0]
	}
	return values
}

func (in *interpreter) splitAt(re *regex, subject value, matches []pattern.Match) value {
	s, done, parts := sameKind(subject, subject), 0, &list{}
	for _, spans := range matches {
		parts.items = append(append(parts.items, like(subject, s[done:spans[0]])), (&match{re, subject, spans}).groups(none{})...)
		done = spans[1]
	}
	parts.items = append(parts.items, like(subject, s[done:]))
	return parts
}

func (in *interpreter) substitute(re *regex, replacement, subject value, matches []pattern.Match) string {
	s := sameKind(subject, subject)
	if is[*function](replacement) {
		return must(pattern.Replace(s, matches, func(spans pattern.Match) string {
			return sameKind(subject, in.call(replacement, positional(&match{re, subject, spans})))
		}))
	}
	return must(re.template(sameKind(subject, replacement)).Replace(s, matches))
}

func (re *regex) template(source string) (t pattern.Template) {
	for {
		plain, rest, found := strings.Cut(source, `\`)
		t.Text(plain)
		if !found {
			return t
		}
		name, after, closed := strings.Cut(strings.TrimPrefix(rest, "g<"), ">")
		switch {
		case rest == "":
			refuse("a backslash at the end of a replacement")
		case closed && strings.HasPrefix(rest, "g<"):
			var key value = str(name)
			if n, err := strconv.ParseUint(name, 10, 8); err == nil {
				key = integer(n)
			}
			t.Group(re.number(key))
			source = after
		case '1' <= rest[0] && rest[0] <= '9' && (len(rest) == 1 || !isDigit(rest[1])):
			t.Group(re.number(integer(rest[0] - '0')))
			source = rest[1:]
		case strings.IndexByte(`ntrabfv\`, rest[0]) >= 0:
			t.Text(unescape(`\`+rest[:1], ""))
			source = rest[1:]
		case rest[0] < 0x80 && rest[0] != '_' && isNamePart(rune(rest[0])):
			refuse(`the escape \` + rest[:1])
		default:
			t.Text(`\`)
			source = rest
		}
	}
}

func (re *regex) number(key value) int {
	if name, ok := key.(str); ok {
		if group, ok := re.Named(string(name)); ok {
			return group
		}
	} else if group := toInt(key); 0 <= group && group <= re.Groups() {
		return group
	}
	panic(refusal("a missing group"))
}

func (m *match) group(key value) value {
	group := m.number(key)
	if m.spans[2*group] < 0 {
		return none{}
	}
	return like(m.subject, m.spans.Group(sameKind(m.subject, m.subject), group))
}

func (m *match) groups(unmatched value) (groups tuple) {
	for i := range m.Groups() {
		groups = append(groups, m.group(integer(i+1)))
		if is[none](groups[i]) {
			groups[i] = unmatched
		}
	}
	return groups
}

func (in *interpreter) matchMethod(m *match, name string, a arguments) value {
	switch name {
	case "group":
		var groups tuple
		for _, key := range a.rest() {
			groups = append(groups, m.group(key))
		}
		return oneOrTuple(groups, m.group(integer(0)))
	case "groups":
		return m.groups(or(a.bind("default")[0], none{}))
	case "start", "end", "span":
		r, group := in.measure(m.subject), m.number(or(a.bind("_")[0], integer(0)))
		span := tuple{integer(r.index(m.spans[2*group])), integer(r.index(m.spans[2*group+1]))}
		return map[string]value{"start": span[0], "end": span[1], "span": span}[name]
	}
	return nil
}

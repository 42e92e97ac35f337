package python

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/pattern"
)

const asciiSpace = " \t\n\r\v\f"

func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func isNumeric(r rune) bool { return unicode.IsNumber(r) }

// stringMethod models the methods of str and bytes.
func (in *interpreter) stringMethod(self value, name string, a arguments) value {
	s, _ := characters(self)
	switch name {
	case "replace":
		args := a.bind("_ _ _")
		old, replacement, count := sameKind(self, args[0]), sameKind(self, args[1]), toInt(or(args[2], integer(-1)))
		if old == "" && is[bytes](self) || strings.Count(s, old)*len(replacement) > pattern.MaxResult {
			return nil
		}
		return like(self, strings.Replace(s, old, replacement, count))
	case "find", "rfind", "index", "rindex", "count", "startswith", "endswith":
		return in.look(self, name, a.bind("_ _ _"))
	case "strip", "lstrip", "rstrip":
		return like(self, strip(self, name, a.bind("_")[0]))
	case "removeprefix":
		return like(self, strings.TrimPrefix(s, sameKind(self, a.only())))
	case "removesuffix":
		return like(self, strings.TrimSuffix(s, sameKind(self, a.only())))
	case "split", "rsplit":
		args := a.bind("sep maxsplit")
		return in.pieces(self, split(self, args[0], toInt(or(args[1], integer(-1))), name == "rsplit"))
	case "splitlines":
		return in.pieces(self, splitLines(s, in.truth(a.bind("keepends")[0]), is[bytes](self)))
	case "partition", "rpartition":
		return partition(self, a.only(), name == "rpartition")
	case "join":
		return in.join(self, in.collect(a.only()))
	case "encode", "decode":
		encoding := in.parseEncoding(or(a.bind("encoding errors")[0], str("utf-8")))
		if name == "decode" {
			return str(decode(string(as[bytes](self)), encoding))
		} else if encoding != utf8Signed {
			return bytes(decode(toString(self), encoding))
		}
	case "format":
		return in.format(toString(self), a)
	case "ljust", "rjust":
		args := a.bind("_ _")
		return pad(toString(self), toString(or(args[1], str(" "))), map[string]string{"ljust": "<", "rjust": ">"}[name], toInt(args[0]))
	case "zfill":
		return padNumber(toString(self), toInt(a.only()))
	}
	a.bind("")
	return caseMethod(toString(self), name)
}

func (in *interpreter) pieces(model value, parts []string) value {
	in.spend(len(parts) / 4)
	return listOf(model, parts)
}

func (in *interpreter) join(separator value, items []value) value {
	var joined strings.Builder
	for i, item := range items {
		if i > 0 {
			joined.WriteString(sameKind(separator, in.sized(separator)))
		}
		joined.WriteString(sameKind(separator, item))
		if joined.Len() > pattern.MaxResult {
			refuse("too much text")
		}
	}
	return like(separator, joined.String())
}

// look models the methods that search between optional bounds.
func (in *interpreter) look(self value, name string, args []value) value {
	r := in.measure(self)
	start, stop, _ := slice{start: args[1], stop: args[2]}.bounds(r.length())
	window := r.between(start, stop)
	needles := []value{args[0]}
	if strings.HasSuffix(name, "with") {
		needles = alternatives(args[0])
	}
	for _, needle := range needles {
		if sameKind(self, needle) == "" && (args[1] != nil || is[bytes](self)) {
			refuse("an empty string with bounds")
		}
	}
	find := strings.Index
	switch name {
	case "startswith":
		return boolean(slices.ContainsFunc(needles, func(v value) bool { return strings.HasPrefix(window, sameKind(self, v)) }))
	case "endswith":
		return boolean(slices.ContainsFunc(needles, func(v value) bool { return strings.HasSuffix(window, sameKind(self, v)) }))
	case "count":
		return integer(strings.Count(window, sameKind(self, args[0])))
	case "rfind", "rindex":
		find = strings.LastIndex
	}
	if offset := find(window, sameKind(self, args[0])); offset >= 0 {
		return integer(r.index(r.offset(start) + offset))
	} else if strings.HasSuffix(name, "index") {
		raise("ValueError")
	}
	return integer(-1)
}

// spaceTest gives the test for the whitespace of a str or bytes.
func spaceTest(model value) func(rune) bool {
	if is[bytes](model) {
		return func(r rune) bool { return strings.ContainsRune(asciiSpace, r) }
	}
	return isSpace
}

func strip(self value, name string, chars value) string {
	s, test := sameKind(self, self), spaceTest(self)
	if !absent(chars) {
		set := sameKind(self, chars)
		if is[bytes](self) && !plaintext.IsASCII(set) {
			refuse("stripping bytes outside ASCII")
		}
		test = func(r rune) bool { return strings.ContainsRune(set, r) }
	}
	if name != "rstrip" {
		s = strings.TrimLeftFunc(s, test)
	}
	if name != "lstrip" {
		s = strings.TrimRightFunc(s, test)
	}
	return s
}

func split(self, separator value, limit int, fromRight bool) (parts []string) {
	s := sameKind(self, self)
	if absent(separator) {
		if fromRight && limit >= 0 {
			refuse("rsplit on whitespace")
		}
		return splitSpace(s, spaceTest(self), limit)
	}
	sep := sameKind(self, separator)
	if sep == "" {
		raise("ValueError")
	}
	if !fromRight {
		if limit < 0 {
			return strings.Split(s, sep)
		}
		return strings.SplitN(s, sep, limit+1)
	}
	for i := strings.LastIndex(s, sep); i >= 0 && len(parts) != limit; i = strings.LastIndex(s, sep) {
		parts, s = append(parts, s[i+len(sep):]), s[:i]
	}
	parts = append(parts, s)
	slices.Reverse(parts)
	return parts
}

func splitSpace(s string, space func(rune) bool, limit int) (parts []string) {
	for s = strings.TrimLeftFunc(s, space); s != ""; s = strings.TrimLeftFunc(s, space) {
		end := strings.IndexFunc(s, space)
		if end < 0 || len(parts) == limit {
			end = len(s)
		}
		parts, s = append(parts, s[:end]), s[end:]
	}
	return parts
}

func splitLines(s string, keepEnds, isBytes bool) (lines []string) {
	breaks := "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"
	if isBytes {
		breaks = breaks[:2]
	}
	for s != "" {
		end := strings.IndexFunc(s, func(r rune) bool { return (r < ' ' || r > '~') && strings.ContainsRune(breaks, r) })
		if end < 0 {
			return append(lines, s)
		}
		_, size := utf8.DecodeRuneInString(s[end:])
		if strings.HasPrefix(s[end:], "\r\n") {
			size = 2
		}
		line := s[:end]
		if keepEnds {
			line = s[:end+size]
		}
		lines, s = append(lines, line), s[end+size:]
	}
	return lines
}

func partition(self, separator value, fromRight bool) tuple {
	parts, empty := listOf(self, split(self, like(self, sameKind(self, separator)), 1, fromRight)).items, like(self, "")
	switch {
	case len(parts) == 2:
		return tuple{parts[0], separator, parts[1]}
	case fromRight:
		return tuple{empty, empty, self}
	}
	return tuple{self, empty, empty}
}

// caseMethod models the methods that depend on Unicode's tables, where those are plain.
func caseMethod(s, name string) value {
	every := func(test func(rune) bool) value {
		return boolean(s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !test(r) }))
	}
	if name == "isspace" {
		return every(isSpace)
	}
	if strings.ContainsFunc(s, func(r rune) bool {
		return r >= utf8.RuneSelf && !unicode.In(r, unicode.P, unicode.Z, unicode.Sm) && (r < 'À' || r > 'þ' || r == 'ß')
	}) {
		return nil
	}
	switch name {
	case "lower":
		return str(strings.ToLower(s))
	case "upper":
		return str(strings.ToUpper(s))
	case "capitalize":
		_, size := utf8.DecodeRuneInString(s)
		return str(strings.ToUpper(s[:size]) + strings.ToLower(s[size:]))
	case "title":
		inWord := false
		return str(strings.Map(func(r rune) rune {
			convert := unicode.ToUpper
			if inWord {
				convert = unicode.ToLower
			}
			inWord = unicode.IsLetter(r)
			return convert(r)
		}, s))
	case "isdigit":
		return every(unicode.IsDigit)
	case "isalpha":
		return every(unicode.IsLetter)
	case "isalnum":
		return every(func(r rune) bool { return r != '_' && isNamePart(r) })
	case "isupper":
		return boolean(strings.ContainsFunc(s, unicode.IsUpper) && !strings.ContainsFunc(s, unicode.IsLower))
	case "islower":
		return boolean(strings.ContainsFunc(s, unicode.IsLower) && !strings.ContainsFunc(s, unicode.IsUpper))
	}
	return nil
}

func (in *interpreter) textwrap(name string, a arguments) value {
	switch name {
	case "dedent":
		return str(dedent(toString(a.bind("text")[0])))
	case "indent":
		args := a.bind("text prefix")
		lines := splitLines(toString(args[0]), true, false)
		for i, line := range lines {
			if strings.TrimFunc(line, isSpace) != "" {
				lines[i] = toString(in.sized(args[1])) + line
			}
		}
		return str(strings.Join(lines, ""))
	}
	return nil
}

func dedent(s string) string {
	lines := strings.Split(s, "\n")
	margin, seen := "", false
	for i, line := range lines {
		code := strings.TrimLeft(line, " \t")
		if code == "" {
			lines[i] = ""
			continue
		} else if strings.TrimFunc(code, isSpace) == "" {
			refuse("versions differ on a line of unusual whitespace")
		}
		if !seen {
			margin, seen = line[:len(line)-len(code)], true
		}
		for !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}

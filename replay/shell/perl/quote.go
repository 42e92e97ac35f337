package perl

import (
	"strconv"
	"strings"

	"example.com/recover/replay/shell/pattern"
)

// quoteLike parses a string, a match, a substitution or a transliteration.
func (p *parser) quoteLike() expression {
	p.space()
	word := leadingWord(p.rest)
	p.rest = p.rest[len(word):]
	if p.rest == "" || !strings.ContainsAny(p.rest[:1], `/|#!,:~%@;+={([<"'`) {
		return p.fail("the word " + word)
	}
	opener := p.rest[0]
	switch body := p.delimited(); {
	case word == "" && opener == '\'':
		return constant(strings.NewReplacer(`\\`, `\`, `\'`, "'").Replace(body))
	case opener == '\'':
	case word == "" && opener == '"' || word == "qq":
		return p.interpolated(body)
	case word == "" && opener == '/' || word == "m":
		re := p.regexp(body, opener, p.flags("imsx"))
		return func(m *machine) string { return scalar(m.find(re, 1) != nil) }
	case word == "s":
		return p.substitution(body, opener)
	case word == "tr" || word == "y":
		return p.transliteration(p.alphabet(body), p.alphabet(p.secondPart(opener)))
	}
	return p.fail("the word " + word)
}

func closerOf(opener byte) byte {
	if i := strings.IndexByte("{([<", opener); i >= 0 {
		return "})]>"[i]
	}
	return opener
}

// delimited reads from an opening delimiter to its partner, and gives what is between with its backslashes.
func (p *parser) delimited() string {
	for i, depth := 1, 0; i < len(p.rest); i++ {
		switch c := p.rest[i]; {
		case c == '\\':
			i++
		case c == closerOf(p.rest[0]) && depth == 0:
			body := p.rest[1:i]
			p.rest = p.rest[i+1:]
			return body
		case c == closerOf(p.rest[0]):
			depth--
		case c == p.rest[0]:
			depth++
		}
	}
	p.fail("an unterminated quote")
	return ""
}

func (p *parser) secondPart(opener byte) string {
	if closerOf(opener) == opener {
		p.rest = string(opener) + p.rest
	} else {
		p.space()
		if !strings.HasPrefix(p.rest, string(opener)) {
			p.fail("mixed delimiters")
		}
	}
	return p.delimited()
}

func (p *parser) flags(allowed string) string {
	flags := leadingWord(p.rest)
	p.rest = p.rest[len(flags):]
	if strings.Trim(flags, allowed) != "" || strings.Count(flags, "x") > 1 {
		p.fail("the flags " + flags)
	}
	return flags
}

// startsArray reports whether s starts with an array.
func startsArray(s string) bool {
	return len(s) > 1 && s[0] == '@' && (isWord(rune(s[1])) || strings.ContainsAny(s[1:2], "{$:'+-"))
}

func (p *parser) regexp(source string, delimiter byte, flags string) *pattern.Regexp {
	var expr []byte
	quoting := false
	for i := 0; i < len(source); i++ {
		switch rest, c := source[i:], source[i]; {
		case startsArray(rest), c == '$' && len(rest) > 1 && !strings.ContainsAny(rest[1:2], ")| \n"):
			p.fail("a variable in a pattern")
		case strings.HasPrefix(rest, `\Q`) && !quoting, strings.HasPrefix(rest, `\E`):
			quoting = rest[1] == 'Q'
			i++
		case c == '\\' && rest[1] == delimiter && strings.IndexByte("|+{([<", delimiter) >= 0,
			c == '\\' && quoting && (rest[1] != delimiter || closerOf(delimiter) != delimiter):
			p.fail("an escape that Perl reads in a special way")
		case c == '\\':
			expr = append(expr, rest[:2]...)
			i++
		case quoting && !isWord(rune(c)):
			expr = append(expr, '\\', c)
		default:
			expr = append(expr, c)
		}
	}
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	re, err := pattern.Compile(string(expr), pattern.Perl, pattern.Options{IgnoreCase: has("i"), Multiline: has("m"), DotAll: has("s"), Verbose: has("x")})
	if err != nil || len(expr) == 0 {
		p.fail("the pattern " + source)
	}
	return re
}

func (p *parser) substitution(source string, opener byte) expression {
	replacement := p.secondPart(opener)
	flags := p.flags("gimsx")
	re := p.regexp(source, opener, flags)
	template, known := p.template(replacement)
	limit := map[bool]int{true: -1, false: 1}[strings.Contains(flags, "g")]
	return func(m *machine) string {
		matches := m.find(re, limit)
		if matches == nil {
			return ""
		} else if !known {
			m.check(errUnknown)
		}
		result, err := template.Replace(m.variables["_"], matches)
		m.variables["_"] = result
		if err != nil {
			m.check(refusal(err.Error()))
		}
		return strconv.Itoa(len(matches))
	}
}

// template parses a replacement. It is not known if it uses a variable other than a group.
func (p *parser) template(source string) (t pattern.Template, known bool) {
	for source != "" {
		size, group := groupReference(source)
		switch {
		case size > 0:
			t.Group(group)
		case source[0] == '$' || startsArray(source):
			if strings.Contains(source, "{[") || strings.Contains(source, `{\`) {
				p.fail("code in a string")
			}
			return t, false
		case source[0] != '\\':
			t.Text(source[:1])
			size = 1
		case strings.ContainsAny(source[1:2], "ULEul"):
			t.Case(source[1])
			size = 2
		default:
			var c byte
			c, size = p.escape(source)
			t.Text(string([]byte{c}))
		}
		source = source[size:]
	}
	return t, true
}

// groupReference gives the size of a leading $1, ${1}, \1 or $&, and its group.
func groupReference(s string) (size, group int) {
	digit := func(i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }
	switch {
	case len(s) >= 4 && s[:2] == "${" && digit(2) && s[2] != '0' && s[3] == '}':
		return 4, int(s[2] - '0')
	case len(s) < 2 || s[0] == '$' && (strings.HasPrefix(s[2:], "[") || strings.HasPrefix(s[2:], "{") || strings.HasPrefix(s[2:], "->")):
		return 0, 0 // a subscript
	case s[:2] == "$&":
		return 2, 0
	case (s[0] == '$' || s[0] == '\\') && digit(1) && s[1] != '0' && !digit(2):
		return 2, int(s[1] - '0')
	}
	return 0, 0
}

// escape decodes the escape that starts s, and gives its size.
func (p *parser) escape(s string) (byte, int) {
	if i := strings.IndexByte("ntrfae", s[1]); i >= 0 {
		return "\n\t\r\f\a\x1b"[i], 2
	}
	if s[1] == 'x' && len(s) >= 4 {
		if code, err := strconv.ParseUint(s[2:4], 16, 8); err == nil {
			return byte(code), 4
		}
	}
	if isWord(rune(s[1])) {
		p.fail("the escape " + s[:2])
	}
	return s[1], 2
}

// interpolated parses a double-quoted string, which may hold $_ and $. as its only variables.
func (p *parser) interpolated(source string) expression {
	parts, names := []string{""}, []string(nil)
	for source != "" {
		c, size := source[0], 1
		if c == '\\' {
			c, size = p.escape(source)
		} else if len(source) > 1 && c == '$' && strings.ContainsAny(source[1:2], "_.") && (len(source) == 2 || strings.ContainsAny(source[2:3], " \\\n,")) {
			p.stateful = p.stateful || source[1] == '.'
			parts, names, source = append(parts, ""), append(names, source[1:2]), source[2:]
			continue
		} else if c == '$' || startsArray(source) {
			return p.fail("a variable in a string")
		}
		parts[len(parts)-1] += string([]byte{c})
		source = source[size:]
	}
	return func(m *machine) string {
		s := parts[0]
		for i, name := range names {
			s = m.join(s, m.variables[name]+parts[i+1])
		}
		return s
	}
}

// alphabet spells out one side of tr.
func (p *parser) alphabet(source string) (letters []byte) {
	next := func() byte {
		c, size := source[0], 1
		if c == '\\' {
			c, size = p.escape(source)
		}
		source = source[size:]
		return c
	}
	for source != "" && len(letters) < maxSource {
		low := next()
		high := low
		if len(source) > 1 && source[0] == '-' {
			next()
			high = next()
			if high < low || len(source) > 1 && source[0] == '-' {
				p.fail("a bad range")
			}
		}
		for c := int(low); c <= int(high); c++ {
			letters = append(letters, byte(c))
		}
	}
	return letters
}

func (p *parser) transliteration(from, to []byte) expression {
	deletes := p.flags("d") != ""
	if len(to) == 0 && !deletes {
		to = from
	}
	table := map[byte][]byte{}
	for i, c := range from {
		if _, seen := table[c]; !seen && deletes && i >= len(to) {
			table[c] = nil
		} else if !seen {
			table[c] = []byte{to[min(i, len(to)-1)]}
		}
	}
	return func(m *machine) string {
		var out []byte
		count := 0
		for _, c := range []byte(m.variables["_"]) {
			if mapped, ok := table[c]; ok {
				out, count = append(out, mapped...), count+1
			} else {
				out = append(out, c)
			}
		}
		m.variables["_"] = string(out)
		return strconv.Itoa(count)
	}
}

package sed

import (
	"strings"
	"unicode/utf8"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/pattern"
)

type substitution struct {
	re            *pattern.Regexp
	replacement   pattern.Template
	occurrence    int
	global, print bool
}

func (p *parser) delimiter() byte {
	c := p.byte()
	if c == '\n' || c == '\\' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("[]&", c) >= 0 {
		p.fail("an unusual delimiter")
	}
	return c
}

// delimited reads up to the closing delimiter, which has no force inside a pattern's brackets.
func (p *parser) delimited(delimiter byte, isPattern bool) string {
	var out []byte
	for p.err == nil {
		switch c := p.byte(); {
		case c == delimiter:
			return string(out)
		case c == '\n':
			p.fail("an unterminated command")
		case c == '[' && isPattern:
			out = append(append(out, c), p.bracket(delimiter)...)
		case c != '\\':
			out = append(out, c)
		case !p.eat(string(delimiter)):
			out = append(out, c, p.byte())
		case isPattern && (strings.IndexByte(".*^$", delimiter) >= 0 || p.Extended && strings.IndexByte("|+?(){}", delimiter) >= 0):
			p.fail("versions differ on an escaped delimiter that is an operator")
		default:
			out = append(out, delimiter)
		}
	}
	return ""
}

func (p *parser) bracket(delimiter byte) string {
	start := p.rest
	p.eat("^")
	for p.eat("]"); p.err == nil && !p.eat("]"); {
		if p.eat("[:") {
			p.until("]")
		}
		p.byte()
	}
	body := start[:len(start)-len(p.rest)]
	if strings.Contains(body, "\n") {
		p.fail("an unterminated command")
	}
	if escaped := `\` + string(delimiter); strings.Contains(body, escaped) {
		p.fail("versions differ on an escaped delimiter in brackets")
	}
	return body
}

func (p *parser) substitution() *substitution {
	delimiter := p.delimiter()
	source := p.delimited(delimiter, true)
	s := &substitution{replacement: p.replacement(p.delimited(delimiter, false))}
	ignoreCase := false
	for {
		if n, ok := p.number(); ok {
			if n == 0 || s.occurrence > 0 {
				p.fail("a bad occurrence")
			}
			s.occurrence = n
		} else if !s.global && p.eat("g") {
			s.global = true
		} else if !s.print && p.eat("p") {
			s.print = true
		} else if p.eat("I") || p.eat("i") {
			ignoreCase = true
		} else {
			break
		}
	}
	if s.global && s.occurrence > 0 {
		p.gnuOnly("a number with g")
	}
	s.re, s.occurrence = p.regexp(source, ignoreCase), max(s.occurrence, 1)
	if s.re != nil && s.replacement.HighestGroup() > s.re.Groups() {
		p.fail("a reference to a missing group")
	}
	return s
}

func (p *parser) replacement(source string) pattern.Template {
	var t pattern.Template
	inner := parser{Options: p.Options, rest: source}
	for inner.rest != "" {
		t.Text(inner.until(`&\`))
		if inner.eat("&") {
			t.Group(0)
		} else if inner.eat(`\`) {
			switch c := inner.byte(); {
			case '0' <= c && c <= '9':
				t.Group(int(c - '0'))
			case strings.IndexByte("ULEul", c) >= 0:
				inner.gnuOnly("case conversion")
				t.Case(c)
			default:
				t.Text(string([]byte{inner.escaped(c)}))
			}
		}
	}
	p.check(inner.err)
	return t
}

func (p *parser) translation() *strings.Replacer {
	delimiter := p.delimiter()
	from, to := p.alphabet(delimiter), p.alphabet(delimiter)
	var pairs []string
	for i := range min(len(from), len(to)) {
		if strings.IndexByte(from, from[i]) < i {
			p.fail("a repeated character in y")
		}
		pairs = append(pairs, from[i:i+1], to[i:i+1])
	}
	if len(from) != len(to) || !plaintext.IsASCII(from+to) {
		p.fail("y with different lengths, or outside ASCII")
	}
	return strings.NewReplacer(pairs...)
}

func (p *parser) alphabet(delimiter byte) string {
	source := p.delimited(delimiter, false)
	escapes := []string{`\\`, `\`, `\n`, "\n"}
	if p.Flavour == GNU {
		escapes = append(escapes, `\t`, "\t", `\r`, "\r")
	}
	alphabet := strings.NewReplacer(escapes...).Replace(source)
	if strings.Count(alphabet, `\`) != strings.Count(source, `\\`) {
		p.fail("an unusual escape in y")
	}
	return alphabet
}

func (m *machine) substitute(s *substitution) {
	limit := s.occurrence
	if s.global {
		limit = -1
	}
	subject := m.space.text
	matches := m.find(s.re, limit)
	if len(matches) < s.occurrence {
		return
	}
	if s.replacement.HighestGroup() > m.lastPattern.Groups() {
		m.check(refusal("a reference to a missing group"))
	}
	text, err := s.replacement.Replace(subject, matches[s.occurrence-1:])
	m.check(err)
	m.space.text, m.replaced = text, true
	if s.print {
		m.print(m.space)
	}
}

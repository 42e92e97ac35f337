package python

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/recover/evidence/plaintext"
)

func literal(v value) *node { return &node{kind: kindLiteral, value: v} }

func numberLiteral(text string) *node {
	if n, err := strconv.ParseInt(text, 0, 54); err == nil && (text[0] != '0' || len(text) == 1 || !isDigit(text[1])) {
		return literal(integer(n))
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, ".eE") {
		return literal(float(f))
	}
	return &node{kind: kindUnsupported, text: "the number " + text}
}

// stringLiteral joins adjacent strings.
func (p *parser) stringLiteral() *node {
	joined := &node{kind: kindJoin}
	isBytes := strings.Contains(p.peek().prefix, "b")
	var plain strings.Builder
	for p.peek().kind == tokenString {
		t := p.next()
		if strings.Contains(t.prefix, "b") != isBytes || isBytes && !plaintext.IsASCII(t.text) {
			refuse("a bad bytes literal")
		}
		if strings.Contains(t.prefix, "f") {
			joined.parts = append(joined.parts, literal(str(plain.String())), p.formatted(t.text, t.prefix))
			plain.Reset()
		} else {
			plain.WriteString(unescape(t.text, t.prefix))
		}
	}
	if isBytes {
		return literal(bytes(plain.String()))
	}
	joined.parts = append(joined.parts, literal(str(plain.String())))
	if len(joined.parts) == 1 {
		return joined.parts[0]
	}
	return joined
}

func unescape(text, prefix string) string {
	if strings.Contains(prefix, "r") {
		return text
	}
	var out []byte
	for {
		before, rest, found := strings.Cut(text, `\`)
		out = append(out, before...)
		if !found {
			return string(out)
		}
		if rest == "" {
			return string(append(out, '\\'))
		}
		out, text = appendEscape(out, rest, strings.Contains(prefix, "b"))
	}
}

// appendEscape decodes the escape whose backslash comes before text, and returns the text after it.
func appendEscape(out []byte, text string, isBytes bool) ([]byte, string) {
	if i := strings.IndexByte(`ntrabfv\'"`, text[0]); i >= 0 {
		return append(out, "\n\t\r\a\b\f\v\\'\""[i]), text[1:]
	}
	base, digits := 16, 0
	switch c := text[0]; {
	case c == '\n':
		return out, text[1:]
	case '0' <= c && c <= '7':
		base, digits = 8, min(3, len(text)-len(strings.TrimLeft(text, "01234567")))
	case c == 'x':
		digits, text = 2, text[1:]
	case c == 'u' && !isBytes:
		digits, text = 4, text[1:]
	case c == 'U' && !isBytes:
		digits, text = 8, text[1:]
	case c == 'N' && !isBytes:
		refuse("a named character")
	default:
		return append(out, '\\'), text
	}
	code, err := strconv.ParseUint(text[:min(digits, len(text))], base, 31)
	if err != nil || len(text) < digits || !utf8.ValidRune(rune(code)) {
		refuse("a bad escape")
	}
	if isBytes {
		return append(out, byte(code)), text[digits:]
	}
	return utf8.AppendRune(out, rune(code)), text[digits:]
}

// field is a replacement field of an f-string or of str.format.
type field struct{ source, conversion, spec string }

// splitFields passes each stretch of plain text, and each field, to its function.
func splitFields(text string, plain func(string), replaced func(field)) {
	for {
		i := strings.IndexAny(text, "{}")
		switch {
		case i < 0:
			plain(text)
			return
		case i+1 < len(text) && text[i+1] == text[i]:
			plain(text[:i+1])
			text = text[i+2:]
		case text[i] == '}':
			refuse("a single } in a format")
		default:
			plain(text[:i])
			var f field
			f, text = cutField(text[i+1:])
			replaced(f)
		}
	}
}

func cutField(text string) (field, string) {
	depth, specAt, quote := 0, -1, byte(0)
	for i := range len(text) {
		switch c := text[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case specAt < 0 && (c == '"' || c == '\''):
			quote = c
		case c == '{' || specAt < 0 && (c == '(' || c == '['):
			depth++
		case depth > 0 && (c == '}' || specAt < 0 && (c == ')' || c == ']')):
			depth--
		case depth == 0 && specAt < 0 && c == ':':
			specAt = i
		case c == '}':
			f := field{source: text[:i]}
			if specAt >= 0 {
				f.source, f.spec = text[:specAt], text[specAt+1:i]
			}
			if last := len(f.source) - 2; last >= 0 && f.source[last] == '!' && strings.Contains("rsa", f.source[last+1:]) {
				f.source, f.conversion = f.source[:last], f.source[last+1:]
			}
			return f, text[i+1:]
		}
	}
	panic(refusal("an unclosed { in a format"))
}

func (p *parser) formatted(text, prefix string) *node {
	defer p.nested()()
	joined := &node{kind: kindJoin}
	splitFields(text, func(plain string) {
		joined.parts = append(joined.parts, literal(str(unescape(plain, prefix))))
	}, func(f field) {
		if source, ok := strings.CutSuffix(strings.TrimRight(f.source, " "), "="); ok {
			joined.parts = append(joined.parts, literal(str(f.source)))
			f.source = source
			if f.conversion == "" && f.spec == "" {
				f.conversion = "r"
			}
		}
		if strings.TrimSpace(f.source) == "" {
			refuse("an empty field")
		}
		p.recent = p.recent || strings.ContainsAny(f.source, `\#`)
		inner := parser{tokens: lex("(" + f.source + ")"), depth: p.depth}
		expr := inner.expression()
		inner.expectKind(tokenNewline)
		joined.parts = append(joined.parts, &node{kind: kindField, text: f.conversion, parts: []*node{expr, p.formatted(f.spec, prefix)}})
	})
	return joined
}

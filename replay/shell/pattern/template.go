package pattern

import (
	"strings"

	"example.com/recover/evidence/plaintext"
)

// Template is a replacement text with references to groups. Each language has its own parser for it.
type Template struct{ pieces []piece }

type piece struct {
	text       string
	group      int // -1 for plain text
	conversion byte
}

// Text adds plain text.
func (t *Template) Text(text string) {
	if text != "" {
		t.pieces = append(t.pieces, piece{text: text, group: -1})
	}
}

// Group adds what a group matched.
func (t *Template) Group(group int) { t.pieces = append(t.pieces, piece{group: group}) }

// Case converts what follows, as \U, \L, \E, \u and \l do in GNU sed and Perl.
func (t *Template) Case(letter byte) {
	t.pieces = append(t.pieces, piece{group: -1, conversion: letter})
}

// HighestGroup is the highest group that the template refers to.
func (t Template) HighestGroup() int {
	highest := 0
	for _, p := range t.pieces {
		highest = max(highest, p.group)
	}
	return highest
}

// Replace puts the template in place of each match.
func (t Template) Replace(subject string, matches []Match) (string, error) {
	var refused error
	out, err := Replace(subject, matches, func(match Match) string {
		text, err := t.expand(subject, match)
		if err != nil {
			refused = err
		}
		return text
	})
	if refused != nil {
		return "", refused
	}
	return out, err
}

func (t Template) expand(subject string, match Match) (string, error) {
	var out strings.Builder
	var all, next byte
	for _, p := range t.pieces {
		text := p.text
		if p.group >= 0 {
			text = match.Group(subject, p.group)
		}
		switch {
		case next != 0 && text == "", all != 0 && (p.conversion == 'U' || p.conversion == 'L'),
			(all != 0 || next != 0) && !plaintext.IsASCII(text), out.Len() > MaxResult:
			return "", refusal("programs differ on this case conversion, or the result is too large")
		case p.conversion == 'u' || p.conversion == 'l':
			next = p.conversion
			if all != 0 {
				return "", refusal("programs differ on nested case conversions")
			}
		case p.conversion == 'E':
			all = 0
		case p.conversion != 0:
			all = p.conversion
		case next != 0:
			out.WriteString(convert(text[:1], next) + text[1:])
			next = 0
		default:
			out.WriteString(convert(text, all))
		}
	}
	return out.String(), nil
}

func convert(text string, conversion byte) string {
	switch conversion {
	case 'U', 'u':
		return strings.ToUpper(text)
	case 'L', 'l':
		return strings.ToLower(text)
	}
	return text
}

package pattern

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escape parses what follows a backslash outside brackets.
func (p *parser) escape() *node {
	c := p.char()
	if a, ok := p.escapedAnchor(c); ok {
		p.gnuOnly()
		return &node{op: opAnchor, anchor: a}
	}
	if set := p.shorthand(c); set != nil && (!p.posix() || c|0x20 != 'd') {
		p.gnuOnly()
		return &node{op: opSet, set: set}
	}
	switch {
	case c == 'K' && p.syntax == Perl:
		return &node{op: opKeep}
	case '1' <= c && c <= '9':
		if !p.closed[int(c-'0')] || p.IgnoreCase || p.exhaustive || !p.posix() && p.rest != "" && p.isDigit(rune(p.rest[0])) {
			return p.fail("an unusual back-reference")
		}
		p.exhaustive = p.posix()
		if p.syntax == Extended {
			p.gnuOnly()
		}
		return &node{op: opReference, group: int(c - '0')}
	}
	return p.literal(p.escapedChar(c))
}

func (p *parser) escapedAnchor(c rune) (anchor, bool) {
	switch {
	case c == 'b':
		return wordEdge, true
	case c == 'B':
		return notWordEdge, !p.posix()
	case p.posix():
		i := strings.IndexRune("<>`'", c)
		return [...]anchor{0, wordStart, wordEnd, textStart, textEnd}[i+1], i >= 0
	case c == 'A':
		return textStart, true
	case p.syntax == Python:
		return textEnd, c == 'Z'
	case c == 'Z':
		return lastLineEnd, true
	}
	return textEnd, c == 'z'
}

// escapedChar gives the character that a backslash and c stand for.
func (p *parser) escapedChar(c rune) rune {
	if i := strings.IndexRune("ntrfa", c); i >= 0 {
		if c != 'n' {
			p.gnuOnly()
		}
		return rune("\n\t\r\f\a"[i])
	}
	switch {
	case c == 'x':
		p.gnuOnly()
		return p.hex(2)
	case c == 'u' && p.syntax >= Python && !p.bytes:
		return p.hex(4)
	case c == 'e' && p.syntax == Perl:
		return 0x1b
	case c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)), p.syntax == Basic && c == '}':
		p.fail(`the escape \` + string(c))
	}
	return c
}

func (p *parser) hex(digits int) rune {
	code, err := strconv.ParseUint(p.rest[:min(digits, len(p.rest))], 16, 32)
	c := rune(code)
	// sed turns the escape into its character first, which may then be an operator or part of a longer one.
	if err != nil || len(p.rest) < digits || !utf8.ValidRune(c) || p.posix() && (c >= utf8.RuneSelf || strings.ContainsRune(`\[]^$.*+?(){}|-`, c)) {
		p.fail("an unusual character code")
		return 0
	}
	p.rest = p.rest[digits:]
	return c
}

// bracket parses what follows "[".
func (p *parser) bracket() *node {
	negate := p.eat("^")
	if p.posix() && strings.HasPrefix(p.rest, ":") {
		return p.fail("a class outside brackets")
	}
	n := &node{op: opSet}
	var members []func(rune) bool
	for first := true; p.err == nil && (first || !p.eat("]")); first = false {
		low, set := p.bracketItem()
		if strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]") && (set == nil || p.syntax != Perl) {
			p.eat("-")
			high, other := p.bracketItem()
			if set != nil || other != nil || high < low || p.posix() && strings.HasPrefix(p.rest, "-") && !strings.HasPrefix(p.rest, "-]") {
				return p.fail("a bad range")
			}
			set, n.vague = between(low, high), n.vague || p.posix() && high > '9'
		} else if set == nil {
			set = between(low, low)
		}
		members = append(members, set)
	}
	n.set = func(r rune) bool {
		return slices.ContainsFunc(members, func(set func(rune) bool) bool { return set(r) })
	}
	if p.IgnoreCase {
		n.set = p.folded(n.set)
	}
	if negate {
		n.set = not(n.set)
	}
	return n
}

// bracketItem gives one character, or a set.
func (p *parser) bracketItem() (rune, func(rune) bool) {
	c := p.char()
	switch {
	case c == '[' && p.rest != "" && (strings.Contains(":.=", p.rest[:1]) || p.syntax == DotNet):
		name, rest, _ := strings.Cut(p.rest[1:], ":]")
		set := p.namedClass(name)
		if set == nil || p.rest[0] != ':' || p.syntax > Perl {
			p.fail("an unknown class")
			return 0, nil
		}
		p.rest = rest
		return 0, set
	case c != '\\':
		return c, nil
	case p.posix():
		// A backslash is plain here, but GNU sed has already replaced its escapes.
		if p.rest == "" || !strings.Contains("ntrfavxcod", p.rest[:1]) {
			if len(p.rest) > 1 && p.rest[0] == '\\' && strings.Contains("ntrfavxcod", p.rest[1:2]) {
				p.fail("an ambiguous backslash")
			}
			return c, nil
		}
		p.gnuOnly()
	}
	c = p.char()
	if set := p.shorthand(c); set != nil && !p.posix() {
		return 0, set
	}
	return p.escapedChar(c), nil
}

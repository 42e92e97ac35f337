package pattern

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// tree is a parsed pattern.
type tree struct {
	root   *node
	syntax Syntax
	bytes  bool
	groups int
	names  map[string]int
	// exhaustive says that the first match found may not be the longest, which POSIX wants.
	exhaustive bool
	// prefix starts every match.
	prefix string
}

type op uint8

const (
	opLiteral op = iota
	opSet
	opSequence
	opChoice
	opRepeat
	opCapture
	opReference
	opAnchor
	opLook
	opKeep
)

type node struct {
	op       op
	text     string
	set      func(rune) bool
	parts    []*node
	min, max int // of a repeat; max is -1 for no limit
	group    int
	anchor   anchor
	// vague says that locales disagree on whether the set holds letters outside ASCII.
	vague                bool
	lazy, negate, behind bool
}

type anchor uint8

const (
	textStart anchor = iota
	textEnd
	lastLineEnd
	lineStart
	lineEnd
	wordEdge
	notWordEdge
	wordStart
	wordEnd
)

func (n *node) nullable() bool {
	switch n.op {
	case opLiteral, opSet:
		return false
	case opChoice:
		return n.anyPart((*node).nullable)
	case opRepeat:
		return n.min == 0 || n.parts[0].nullable()
	case opSequence, opCapture:
		return !n.anyPart(func(part *node) bool { return !part.nullable() })
	}
	return true
}

func (n *node) anyPart(test func(*node) bool) bool {
	for _, part := range n.parts {
		if test(part) {
			return true
		}
	}
	return false
}

func (n *node) holds(kind op) bool {
	return n.op == kind || n.anyPart(func(part *node) bool { return part.holds(kind) })
}

// width is how many characters n always matches, or -1 if that varies.
func (n *node) width(bytes bool) int {
	switch n.op {
	case opLiteral:
		if bytes {
			return len(n.text)
		}
		return utf8.RuneCountInString(n.text)
	case opSet:
		return 1
	case opAnchor, opLook:
		return 0
	case opReference, opKeep:
		return -1
	}
	total := 0
	for i, part := range n.parts {
		width := part.width(bytes)
		switch {
		case width < 0, n.op == opChoice && i > 0 && width != total, n.op == opRepeat && n.min != n.max:
			return -1
		case n.op == opRepeat:
			total = min(width*n.min, MaxResult)
		case n.op == opChoice:
			total = width
		default:
			total += width
		}
	}
	return total
}

func (n *node) literalPrefix() string {
	if (n.op == opSequence || n.op == opCapture) && len(n.parts) > 0 {
		return n.parts[0].literalPrefix()
	}
	if n.op == opLiteral {
		return n.text
	}
	return ""
}

func (t *tree) isWord(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	case t.bytes:
		return false
	case t.syntax == DotNet:
		return unicode.In(r, unicode.L, unicode.Mn, unicode.Nd, unicode.Pc)
	}
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}

func (t *tree) isSpace(r rune) bool {
	return unicode.IsSpace(r) && (r < utf8.RuneSelf || !t.bytes) || t.syntax == Python && !t.bytes && 0x1c <= r && r <= 0x1f
}

func (t *tree) isDigit(r rune) bool { return unicode.IsDigit(r) }

// shorthand gives the set for \w, \s, \d and their opposites.
func (t *tree) shorthand(letter rune) func(rune) bool {
	var set func(rune) bool
	switch letter {
	case 'w', 'W':
		set = t.isWord
	case 's', 'S':
		set = t.isSpace
	case 'd', 'D':
		set = t.isDigit
	default:
		return nil
	}
	if unicode.IsUpper(letter) {
		return not(set)
	}
	return set
}

// namedClass gives the set for [:name:].
func (t *tree) namedClass(name string) func(rune) bool {
	var set func(rune) bool
	switch name {
	case "alpha":
		set = unicode.IsLetter
	case "digit":
		set = between('0', '9')
	case "alnum":
		set = func(r rune) bool { return r != '_' && t.isWord(r) }
	case "upper":
		set = unicode.IsUpper
	case "lower":
		set = unicode.IsLower
	case "space":
		set = t.isSpace
	case "blank":
		set = func(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }
	case "punct":
		set = func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	case "print":
		set = unicode.IsGraphic
	case "graph":
		set = func(r rune) bool { return r != ' ' && unicode.IsGraphic(r) }
	case "cntrl":
		set = unicode.IsControl
	case "xdigit":
		set = func(r rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF", r) }
	default:
		return nil
	}
	return func(r rune) bool { return (r < utf8.RuneSelf || !t.bytes) && set(r) }
}

// folded widens a set by the other cases of its letters.
func (t *tree) folded(set func(rune) bool) func(rune) bool {
	return func(r rune) bool {
		if set(r) {
			return true
		}
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if (!t.bytes || max(r, other) < utf8.RuneSelf) && set(other) {
				return true
			}
		}
		return false
	}
}

func not(set func(rune) bool) func(rune) bool { return func(r rune) bool { return !set(r) } }

func between(low, high rune) func(rune) bool {
	return func(r rune) bool { return low <= r && r <= high }
}

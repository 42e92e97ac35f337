package pattern

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxLength  = 1 << 16
	maxNesting = 50
	maxCount   = 255 // the least that POSIX systems allow
)

type parser struct {
	*tree
	Options
	rest    string
	nesting int
	closed  map[int]bool
	err     error
}

func parse(expr string, syntax Syntax, options Options) (*tree, error) {
	if len(expr) > maxLength || !options.Bytes && !utf8.ValidString(expr) {
		return nil, refusal("too long, or not UTF-8")
	}
	t := &tree{syntax: syntax, bytes: options.Bytes, names: map[string]int{}}
	p := parser{tree: t, Options: options, rest: expr, closed: map[int]bool{}}
	if !p.posix() {
		p.leadingFlags()
	}
	t.root = p.choice()
	if p.rest != "" {
		p.fail("unbalanced parenthesis")
	}
	t.prefix = t.root.literalPrefix()
	return t, p.err
}

func (p *parser) posix() bool { return p.syntax <= Extended }

// fail ends the parse. It returns a harmless node so that callers need no check.
func (p *parser) fail(why string) *node {
	p.rest = ""
	if p.err == nil {
		p.err = refusal(why)
	}
	return &node{op: opSequence}
}

func (p *parser) gnuOnly() {
	if p.Portable && p.posix() {
		p.fail("GNU and BSD differ")
	}
}

func (p *parser) eat(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

// spell writes an operator as the dialect does.
func (p *parser) spell(operator string) string {
	if p.syntax == Basic {
		return `\` + operator
	}
	return operator
}

func (p *parser) char() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 {
		p.fail("unexpected end")
	} else if p.bytes {
		r, size = rune(p.rest[0]), 1
	}
	p.rest = p.rest[size:]
	return r
}

func (p *parser) leadingFlags() {
	flags, rest, ok := strings.Cut(strings.TrimPrefix(p.rest, "(?"), ")")
	if !ok || !strings.HasPrefix(p.rest, "(?") || flags == "" || strings.Trim(flags, "imsx") != "" {
		return
	}
	p.rest = rest
	p.IgnoreCase = p.IgnoreCase || strings.Contains(flags, "i")
	p.Multiline = p.Multiline || strings.Contains(flags, "m")
	p.DotAll = p.DotAll || strings.Contains(flags, "s")
	p.Verbose = p.Verbose || strings.Contains(flags, "x")
	p.leadingFlags()
}

func (p *parser) choice() *node {
	parts := []*node{p.sequence()}
	for p.eat(p.spell("|")) {
		parts = append(parts, p.sequence())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	n := &node{op: opChoice, parts: parts}
	p.exhaustive = p.posix()
	if p.syntax == Basic || n.anyPart(func(part *node) bool { return len(part.parts) == 0 }) {
		p.gnuOnly()
	}
	return n
}

func (p *parser) atBranchEnd() bool {
	for p.Verbose {
		p.rest = strings.TrimLeft(p.rest, " \t\n\r\f\v")
		if !p.eat("#") {
			break
		}
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
	return p.rest == "" || strings.HasPrefix(p.rest, p.spell("|")) || strings.HasPrefix(p.rest, p.spell(")"))
}

func (p *parser) sequence() *node {
	n := &node{op: opSequence}
	for !p.atBranchEnd() {
		part := p.quantified(p.atom(len(n.parts) == 0))
		if last := len(n.parts) - 1; last >= 0 && part.op == opLiteral && n.parts[last].op == opLiteral {
			n.parts[last].text += part.text
		} else {
			n.parts = append(n.parts, part)
		}
	}
	return n
}

func (p *parser) atom(first bool) *node {
	if p.eat(p.spell("(")) {
		return p.group()
	}
	if _, _, ok := p.quantifier(); ok {
		return p.fail("nothing to repeat")
	}
	switch c := p.char(); {
	case c == '.':
		all := p.DotAll || p.posix()
		return &node{op: opSet, set: func(r rune) bool { return all || r != '\n' }}
	case c == '[':
		return p.bracket()
	case c == '\\':
		return p.escape()
	case c == '^' && (first || p.syntax != Basic):
		return p.edge(first, lineStart, textStart)
	case c == '$' && !p.posix():
		return p.edge(true, lineEnd, lastLineEnd)
	case c == '$' && (p.syntax == Extended || p.atBranchEnd()):
		return p.edge(p.atBranchEnd(), lineEnd, textEnd)
	default:
		return p.literal(c)
	}
}

func (p *parser) edge(outermost bool, multiline, plain anchor) *node {
	if p.posix() && !outermost {
		return p.fail("an anchor in the middle")
	}
	if p.Multiline {
		plain = multiline
	}
	return &node{op: opAnchor, anchor: plain}
}

func (p *parser) literal(c rune) *node {
	n := &node{op: opLiteral, text: string(c), set: between(c, c)}
	if p.IgnoreCase && unicode.SimpleFold(c) != c {
		n.op, n.set = opSet, p.folded(n.set)
	} else if p.bytes {
		n.text = string([]byte{byte(c)})
	}
	return n
}

func (p *parser) group() *node {
	p.nesting++
	if p.nesting > maxNesting {
		return p.fail("nested too deeply")
	}
	n := p.groupKind()
	n.parts = []*node{p.choice()}
	p.nesting--
	if !p.eat(p.spell(")")) {
		return p.fail("unbalanced parenthesis")
	}
	p.closed[n.group] = true
	if n.behind {
		n.min = n.parts[0].width(p.bytes)
	}
	if n.op == opLook && (n.min < 0 || n.holds(opCapture) || n.holds(opKeep)) {
		return p.fail("a look-around that captures or has no fixed width")
	}
	return n
}

func (p *parser) groupKind() *node {
	if !p.posix() && p.eat("?") {
		behind := p.eat("<")
		switch negate := p.eat("!"); {
		case negate || p.eat("="):
			return &node{op: opLook, behind: behind, negate: negate}
		case !behind && p.eat(":"):
			return &node{op: opSequence}
		case behind && p.syntax == Perl, !behind && p.syntax != DotNet && p.eat("P<"):
			name, rest, _ := strings.Cut(p.rest, ">")
			if name == "" || name[0] <= '9' || p.names[name] > 0 || strings.ContainsFunc(name, not(p.isWord)) {
				return p.fail("a bad group name")
			}
			p.names[name], p.rest = p.groups+1, rest
		default:
			return p.fail("an unknown kind of group")
		}
	}
	p.groups++
	return &node{op: opCapture, group: p.groups}
}

func (p *parser) quantifier() (least, most int, ok bool) {
	if p.syntax == Basic && (strings.HasPrefix(p.rest, `\+`) || strings.HasPrefix(p.rest, `\?`)) {
		p.gnuOnly()
	}
	switch {
	case p.eat("*"):
		return 0, -1, true
	case p.eat(p.spell("+")):
		return 1, -1, true
	case p.eat(p.spell("?")):
		return 0, 1, true
	case strings.HasPrefix(p.rest, p.spell("{")):
		return p.interval()
	}
	return 0, 0, false
}

func (p *parser) interval() (least, most int, ok bool) {
	body, rest, closed := strings.Cut(p.rest[len(p.spell("{")):], p.spell("}"))
	if !p.posix() && (!closed || strings.Trim(body, "0123456789, \t") != "" || strings.TrimSpace(body) == "") {
		return 0, 0, false // a plain brace
	}
	low, high, ranged := strings.Cut(body, ",")
	if !ranged {
		high = low
	}
	if low == "" && p.syntax == Python {
		low = "0"
	}
	least, lowErr := strconv.Atoi(low)
	most, highErr := strconv.Atoi(high)
	if high == "" {
		most, highErr = -1, nil
	}
	p.rest = rest
	if !closed || lowErr != nil || highErr != nil || strings.ContainsAny(body, "+-") ||
		most >= 0 && most < least || max(least, most) > maxLength/2 || p.posix() && max(least, most) > maxCount {
		p.fail("a bad repeat count")
	}
	return least, most, true
}

func (p *parser) quantified(atom *node) *node {
	if p.atBranchEnd() {
		return atom
	}
	least, most, ok := p.quantifier()
	if !ok {
		return atom
	}
	switch {
	case atom.op == opLiteral:
		atom.op = opSet
	case atom.op == opSet:
	case most == 0, atom.nullable() && (most != 1 || p.posix() || atom.op != opCapture && atom.op != opSequence),
		most != 1 && atom.parts[0].holds(opCapture), atom.holds(opKeep), p.posix() && atom.holds(opAnchor):
		return p.fail("programs differ on this repeated group")
	default:
		p.exhaustive = p.posix()
	}
	return &node{op: opRepeat, parts: []*node{atom}, min: least, max: most, lazy: !p.posix() && p.eat("?")}
}

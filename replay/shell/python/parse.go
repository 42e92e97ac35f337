package python

import (
	"strings"
	"unicode/utf8"

	"example.com/recover/evidence/plaintext"
)

const (
	maxSource  = 4 << 20
	maxNesting = 200
)

type parser struct {
	tokens []token
	depth  int
	// recent says that the source is only valid from Python 3.12 on.
	recent bool
}

func parse(source string) (program []*node, recent bool) {
	if len(source) > maxSource || !utf8.ValidString(source) || strings.Contains(source, "\x00") {
		refuse("the source is too long or not text")
	}
	p := parser{tokens: lex(universalNewlines(strings.TrimPrefix(source, plaintext.BOM)))}
	for p.peek().kind != tokenEnd {
		program = append(program, p.statement()...)
	}
	return program, p.recent
}

func (p *parser) nested() (leave func()) {
	p.depth++
	if p.depth > maxNesting {
		refuse("nested too deeply")
	}
	return func() { p.depth-- }
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.peek()
	if t.kind == tokenEnd {
		refuse("an unexpected end")
	}
	p.tokens = p.tokens[1:]
	return t
}

// at reports whether the next token is one of the space-separated symbols.
func (p *parser) at(symbols string) bool {
	return p.peek().kind == tokenSymbol && among(p.peek().text, symbols)
}

func (p *parser) eat(symbol string) bool {
	found := p.at(symbol)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.eat(symbol) {
		refuse("syntax: expected " + symbol)
	}
}

func (p *parser) expectKind(kind tokenKind) string {
	if p.peek().kind != kind {
		refuse("syntax: unexpected " + p.peek().text)
	}
	return p.next().text
}

func (p *parser) name() *node { return newNode(kindName, p.expectKind(tokenName)) }

func (p *parser) block() []*node {
	p.expect(":")
	if p.peek().kind != tokenNewline {
		return p.simpleLine()
	}
	p.next()
	p.expectKind(tokenIndent)
	var body []*node
	for p.peek().kind != tokenDedent {
		body = append(body, p.statement()...)
	}
	p.next()
	return body
}

func (p *parser) blockAfter(keyword string) []*node {
	if p.eat(keyword) {
		return p.block()
	}
	return nil
}

func (p *parser) statement() []*node {
	defer p.nested()()
	if !p.at("if while for with try def class async @") {
		return p.simpleLine()
	}
	var n *node
	switch keyword := p.next().text; keyword {
	case "if":
		n = p.ifStatement()
	case "while":
		n = newNode(kindWhile, "", p.expression())
		n.body, n.otherwise = p.block(), p.blockAfter("else")
	case "for":
		n = newNode(kindFor, "", p.loopTarget(), p.expressionList())
		n.body, n.otherwise = p.block(), p.blockAfter("else")
	case "with":
		n = p.withStatement()
	case "try":
		n = p.tryStatement()
	case "def":
		n = p.definition()
	case "class":
		n = newNode(kindUnsupported, keyword, p.expression())
		n.body = p.block()
	default:
		n = newNode(kindUnsupported, keyword)
		if keyword == "@" {
			n.parts = p.simpleLine()
		}
		n.body = p.statement()
	}
	return []*node{n}
}

func (p *parser) ifStatement() *node {
	defer p.nested()()
	n := newNode(kindIf, "", p.expression())
	n.body = p.block()
	if p.eat("elif") {
		n.otherwise = []*node{p.ifStatement()}
	} else {
		n.otherwise = p.blockAfter("else")
	}
	return n
}

func (p *parser) withStatement() *node {
	defer p.nested()()
	n := newNode(kindWith, "", p.expression(), nil)
	if p.eat("as") {
		n.parts[1] = p.primary()
	}
	if p.eat(",") {
		n.body = []*node{p.withStatement()}
	} else {
		n.body = p.block()
	}
	return n
}

func (p *parser) tryStatement() *node {
	n := &node{kind: kindTry, body: p.block()}
	for p.eat("except") {
		handler := newNode(kindHandler, "", nil, nil)
		if !p.at(":") {
			handler.parts[0] = p.expression()
			if p.eat("as") {
				handler.parts[1] = p.name()
			}
		}
		handler.body = p.block()
		n.parts = append(n.parts, handler)
	}
	n.otherwise, n.always = p.blockAfter("else"), p.blockAfter("finally")
	if n.parts == nil && n.always == nil {
		refuse("syntax: try with no handler")
	}
	return n
}

func (p *parser) definition() *node {
	n := newNode(kindDef, p.name().text)
	p.expect("(")
	n.parts = p.parameters(")")
	p.expect(")")
	if p.eat("->") {
		p.expression()
	}
	n.body = p.block()
	return n
}

func (p *parser) parameters(closer string) []*node {
	return p.separated(closer, func() *node {
		n := newNode(kindParameter, "", nil)
		if p.at("* **") {
			n.text = p.next().text
		}
		if n.text != "*" || !p.at(",") {
			n.text += p.name().text
		}
		if closer == ")" && p.eat(":") {
			p.expression()
		}
		if p.eat("=") {
			n.parts[0] = p.expression()
		}
		return n
	})
}

// separated reads items with commas between them, up to one of the closers or the end of the line.
func (p *parser) separated(closers string, item func() *node) (items []*node) {
	for !p.at(closers) && p.peek().kind != tokenNewline {
		items = append(items, item())
		if !p.eat(",") {
			break
		}
	}
	return items
}

func (p *parser) simpleLine() []*node {
	line := p.simple()
	for p.eat(";") && p.peek().kind != tokenNewline {
		line = append(line, p.simple()...)
	}
	p.expectKind(tokenNewline)
	return line
}

func (p *parser) simple() []*node {
	switch {
	case p.eat("import"):
		return p.separated(";", func() *node { return p.imported("") })
	case p.eat("from"):
		module := p.dotted() + "."
		p.expect("import")
		bracketed := p.eat("(")
		names := p.separated("; )", func() *node { return p.imported(module) })
		if bracketed {
			p.expect(")")
		}
		return names
	case p.at("pass break continue return raise assert del global nonlocal"):
		n := newNode(kindSimple, p.next().text)
		if n.text != "return" {
			n.parts = p.separated(";", p.expression)
		} else if !p.at(";") && p.peek().kind != tokenNewline {
			n.parts = []*node{p.expressionList()}
		}
		if n.text == "raise" && p.eat("from") {
			p.expression()
		}
		return []*node{n}
	}
	return []*node{p.assignment()}
}

func (p *parser) dotted() string {
	name := p.name().text
	for p.eat(".") {
		name += "." + p.name().text
	}
	return name
}

func (p *parser) imported(from string) *node {
	name := p.dotted()
	if p.eat("as") {
		return newNode(kindImport, from+name, p.name())
	}
	name, _, _ = strings.Cut(name, ".")
	return newNode(kindImport, from+name, newNode(kindName, name))
}

func (p *parser) assignment() *node {
	parts := []*node{p.expressionList()}
	if p.at("+= -= *= /= //= %= |= &= ^= **= >>= <<=") {
		return newNode(kindAugmented, strings.TrimSuffix(p.next().text, "="), parts[0], p.expressionList())
	}
	if p.eat(":") {
		p.expression()
		if !p.at("=") {
			return newNode(kindSimple, "pass")
		}
	}
	for p.eat("=") {
		parts = append(parts, p.expressionList())
	}
	return newNode(kindAssign, "", parts...)
}

package windows

import (
	"strconv"
	"strings"
)

type kind uint8

const (
	opaque  kind = iota // an unknown value; its parts may run
	literal             // quoted text
	bare                // a word with no quotes
	number
	joined // the pieces of an expanding string
	variable
	array
	group // statements
	block // statements that something else may run
	operation
	member // object, then a method's arguments; text is ".name", ".name(" or "[type]::name("
	index
	command
	redirect
	pipeline
	chain // && or ||
	assignment
	control // a keyword, with the groups and blocks after it
)

type node struct {
	kind  kind
	text  string
	parts []*node
}

type parser struct {
	rest   string
	depth  int
	failed bool
}

func parse(source string) (*node, bool) {
	p := parser{rest: source}
	program := p.statements(group, "")
	return program, !p.failed
}

func (p *parser) fail() *node {
	p.rest, p.failed = "", true
	return &node{}
}

func (p *parser) eat(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) at(chars string) bool {
	return p.rest != "" && strings.IndexByte(chars, p.rest[0]) >= 0
}

// skip passes blanks, comments and any of the further characters.
func (p *parser) skip(further string) {
	for {
		p.rest = strings.TrimLeft(p.rest, " \t\r"+further)
		switch {
		case p.eat("`\n") || p.eat("`\r\n"):
		case p.eat("<#"):
			_, p.rest, _ = strings.Cut(p.rest, "#>")
		case p.at("#"):
			p.rest = p.rest[strings.IndexByte(p.rest+"\n", '\n'):]
		default:
			return
		}
	}
}

// ahead gives the run of letters, digits and further characters that comes next.
func (p *parser) ahead(further string) string {
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' || strings.ContainsRune(further, r)
	})
	return p.rest[:len(p.rest)-len(rest)]
}

func (p *parser) name(further string) string {
	name := p.ahead(further)
	p.eat(name)
	return strings.ToLower(name)
}

func (p *parser) nested(parse func() *node) *node {
	p.depth++
	if p.depth > maxNesting {
		return p.fail()
	}
	defer func() { p.depth-- }()
	return parse()
}

func (p *parser) statements(k kind, closer string) *node {
	n := &node{kind: k}
	for p.skip("\n;"); p.rest != "" && !p.at(")}"); p.skip("\n;") {
		before := len(p.rest)
		n.parts = append(n.parts, p.nested(p.statement))
		if len(p.rest) == before {
			return p.fail()
		}
	}
	if !p.eat(closer) || closer == "" && p.rest != "" {
		return p.fail()
	}
	return n
}

func (p *parser) statement() *node {
	if among(p.ahead(`-.\/`), "if foreach while for do try switch function param") {
		return p.control()
	}
	n := p.pipeline()
	if operator := p.rest[:min(2, len(p.rest))]; operator == "&&" || operator == "||" {
		p.eat(operator)
		p.skip("\n")
		return &node{chain, operator, []*node{n, p.nested(p.statement)}}
	}
	return n
}

func (p *parser) control() *node {
	n := &node{kind: control, text: p.name("")}
	p.skip("\n")
	if n.text == "foreach" && p.eat("(") {
		p.skip("")
		n.parts = append(n.parts, p.primary())
		p.skip("")
		p.name("")
		n.parts = append(n.parts, p.statements(group, ")"))
	} else if p.at("-") || n.text == "function" {
		p.name("-")
	}
	p.skip("\n")
	if p.eat("(") {
		n.parts = append(n.parts, p.statements(group, ")"))
	}
	p.skip("\n")
	if p.eat("{") {
		n.parts = append(n.parts, p.statements(block, "}"))
	}
	p.skip("\n")
	if among(p.ahead("-"), "elseif else catch finally until") {
		n.parts = append(n.parts, p.nested(p.control))
	}
	return n
}

func (p *parser) pipeline() *node {
	n := &node{kind: pipeline}
	for {
		var stage *node
		if _, err := strconv.Atoi(p.ahead("")); err == nil || p.at(`$"'(@[-!{,`) {
			stage = p.expression(0)
			if operator := p.rest[:strings.IndexByte(p.rest[:min(2, len(p.rest))], '=')+1]; among(operator, "= += -=") && p.eat(operator) {
				p.skip("\n")
				return &node{assignment, operator, []*node{stage, p.nested(p.statement)}}
			}
			n.parts = append(n.parts, stage)
			stage = &node{kind: command}
		} else {
			stage = &node{kind: command}
			p.eat("&")
			n.parts = append(n.parts, stage)
		}
		p.arguments(stage, n)
		if strings.HasPrefix(p.rest, "||") || !p.eat("|") {
			return n
		}
		p.skip("\n")
	}
}

// arguments reads a command's words. A redirect becomes a further stage of its pipeline.
func (p *parser) arguments(c, line *node) {
	for p.skip(""); p.rest != "" && !p.at(";\n|)}&"); p.skip("") {
		stream := "1"
		if p.at("123456*") && strings.HasPrefix(p.rest[1:], ">") {
			stream, p.rest = p.rest[:1], p.rest[1:]
		}
		if !p.eat(">") {
			c.parts = append(c.parts, p.list(p.argument))
		} else if !p.eat("&1") {
			if p.eat(">") {
				stream += "+"
			}
			p.skip("")
			line.parts = append(line.parts, &node{redirect, stream, []*node{p.argument()}})
		}
	}
}

func (p *parser) list(item func() *node) *node {
	items := []*node{item()}
	for p.skip(""); p.eat(","); p.skip("") {
		p.skip("\n")
		items = append(items, item())
	}
	if len(items) == 1 {
		return items[0]
	}
	return &node{kind: array, parts: items}
}

const wordEnd = " \t\r\n;|&(){},"

func (p *parser) argument() *node {
	if p.at(`({@`) {
		return p.postfix()
	}
	n := &node{kind: joined}
	for p.rest != "" && !p.at(wordEnd) {
		switch end := strings.IndexAny(p.rest+" ", wordEnd+"$\"'`"); {
		case p.at(`$"'`) && n.parts == nil:
			n.parts = append(n.parts, p.postfix())
		case p.at(`$"'`):
			n.parts = append(n.parts, p.primary())
		case p.eat("`"):
			n.parts = append(n.parts, p.escape())
		default:
			n.parts, p.rest = append(n.parts, &node{kind: bare, text: p.rest[:end]}), p.rest[end:]
		}
	}
	if len(n.parts) == 0 {
		return p.fail()
	} else if len(n.parts) == 1 {
		return n.parts[0]
	}
	return n
}

// expression parses operators from the loosest level: logic, comparison, sum, range. Commas bind tighter than all.
func (p *parser) expression(level int) *node {
	return p.operations(level, func() *node { return p.list(p.unary) })
}

func (p *parser) operations(level int, operand func() *node) *node {
	if level == 4 {
		defer p.skip("")
		return operand()
	}
	n := p.operations(level+1, operand)
	for count := 0; count < maxNesting; count++ {
		operator := p.ahead("-")
		switch named := len(operator) > 1 && operator[0] == '-' && operator[1] > '9'; {
		case level < 2 && named && among(operator, "-and -or") == (level == 0):
		case level == 2 && !named && p.at("+-*/%") && !strings.HasPrefix(p.rest[1:], "=") && !strings.HasPrefix(p.rest, "*>"):
			operator = p.rest[:1]
		case level == 3 && strings.HasPrefix(p.rest, ".."):
			operator = ".."
		default:
			return n
		}
		p.eat(operator)
		p.skip("\n")
		n = &node{operation, strings.ToLower(operator), []*node{n, p.operations(level+1, operand)}}
	}
	return p.fail()
}

func (p *parser) unary() *node {
	if word := p.ahead("-"); among(word, "-not") && p.eat(word) || p.eat("!") {
		p.skip("")
		return &node{operation, "-not", []*node{p.nested(p.unary), {kind: literal}}}
	} else if _, err := strconv.Atoi(word); err == nil {
		return &node{kind: number, text: p.name("-")}
	} else if p.at("0123456789") {
		p.name("") // a size such as 1MB
		return &node{}
	}
	n := p.postfix()
	if p.eat("++") || p.eat("--") {
		return &node{assignment, "-=", []*node{n, {}}}
	}
	return n
}

func (p *parser) postfix() *node {
	n := p.nested(p.primary)
	for count := 0; count < maxNesting && !p.failed; count++ {
		switch {
		case p.eat("["):
			n = &node{kind: index, parts: []*node{n, p.nested(func() *node { return p.expression(0) })}}
			if !p.eat("]") {
				return p.fail()
			}
		case len(p.rest) > 1 && p.rest[0] == '.' && p.rest[1] >= 'A' && p.rest[1] != '\\':
			n = p.call(&node{member, p.rest[:1], []*node{n}}, ".")
		default:
			return n
		}
	}
	return p.fail()
}

func (p *parser) call(n *node, separator string) *node {
	p.eat(separator)
	n.text += p.name("")
	if !p.eat("(") {
		return n
	}
	n.text += "("
	for p.skip("\n"); !p.eat(")") && !p.failed; p.skip("\n,") {
		n.parts = append(n.parts, p.nested(func() *node { return p.operations(0, p.unary) }))
	}
	return n
}

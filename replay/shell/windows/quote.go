package windows

import (
	"strings"
	"unicode/utf8"
)

func (p *parser) primary() *node {
	switch {
	case p.eat("@'"):
		return &node{kind: literal, text: p.hereString("'@")}
	case p.eat(`@"`):
		inner := parser{rest: p.hereString(`"@`), depth: p.depth}
		n := inner.expanding(false)
		p.failed = p.failed || inner.failed
		return n
	case p.eat("'"):
		return p.verbatim()
	case p.eat(`"`):
		return p.expanding(true)
	case p.eat("("), p.eat("$("):
		return p.statements(group, ")")
	case p.eat("@("):
		return &node{kind: array, parts: []*node{p.statements(group, ")")}}
	case p.eat("@{"):
		p.statements(block, "}")
		return &node{}
	case p.eat("{"):
		return p.statements(block, "}")
	case p.eat("${"):
		name, rest, _ := strings.Cut(p.rest, "}")
		p.rest = rest
		return &node{kind: variable, text: strings.ToLower(name)}
	case p.eat("$"):
		return p.variable()
	case p.eat("@") && p.name("") != "":
		return &node{}
	case p.eat("["):
		return p.typed()
	}
	return p.fail()
}

func (p *parser) variable() *node {
	name := p.name("?")
	if among(name, "env script global") && p.eat(":") {
		if name != "env" {
			return &node{kind: variable, text: p.name("")}
		}
		name += ":" + p.name("")
	}
	if name == "" {
		return &node{kind: literal, text: "$"}
	}
	return &node{kind: variable, text: name}
}

// typed parses what follows the "[" of a static member or a cast.
func (p *parser) typed() *node {
	name := strings.TrimPrefix(p.name("."), "system.")
	p.eat("[]")
	if !p.eat("]") {
		return p.fail()
	}
	if strings.HasPrefix(p.rest, "::") {
		return p.call(&node{member, "[" + name + "]::", []*node{{kind: literal}}}, "::")
	}
	p.skip("")
	if p.at(`$"'(@[`) {
		return &node{parts: []*node{p.postfix()}}
	}
	return &node{}
}

// curlyQuotes end a string in PowerShell as straight ones do.
const curlySingles, curlyDoubles = "‘’‚‛", "“”„"

func (p *parser) verbatim() *node {
	var body strings.Builder
	for {
		part, rest, closed := strings.Cut(p.rest, "'")
		if !closed || strings.ContainsAny(part, curlySingles) {
			return p.fail()
		}
		p.rest = rest
		if !p.eat("'") {
			return &node{kind: literal, text: body.String() + part}
		}
		body.WriteString(part + "'")
	}
}

func (p *parser) hereString(closer string) string {
	body, rest, closed := strings.Cut(strings.TrimLeft(p.rest, " \t\r"), "\n"+closer)
	p.rest = rest
	if !closed || body != "" && body[0] != '\n' {
		p.fail()
	}
	return strings.TrimSuffix(strings.TrimPrefix(body, "\n"), "\r")
}

func (p *parser) expanding(quoted bool) *node {
	n := &node{kind: joined}
	for !p.failed {
		end := strings.IndexAny(p.rest, "$`\"")
		if end < 0 {
			end = len(p.rest)
		}
		plain := p.rest[:end]
		n.parts, p.rest = append(n.parts, &node{kind: literal, text: plain}), p.rest[end:]
		switch {
		case quoted && (p.rest == "" || strings.ContainsAny(plain, curlyDoubles)):
			p.fail()
		case p.eat("`"):
			n.parts = append(n.parts, p.escape())
		case p.at("$"):
			n.parts = append(n.parts, p.nested(p.primary))
		case quoted && p.eat(`""`), !quoted && p.eat(`"`):
			n.parts = append(n.parts, &node{kind: literal, text: `"`})
		default:
			p.eat(`"`)
			return n
		}
	}
	return n
}

// escape reads what follows a backtick.
func (p *parser) escape() *node {
	_, size := utf8.DecodeRuneInString(p.rest)
	c := p.rest[:size]
	p.rest = p.rest[size:]
	if i := strings.Index("nrt0abfv", c); i >= 0 && c != "" {
		c = "\n\r\t\x00\a\b\f\v"[i : i+1]
	} else if c == "e" || c == "u" {
		return &node{} // only PowerShell 7 knows these
	}
	return &node{kind: literal, text: c}
}

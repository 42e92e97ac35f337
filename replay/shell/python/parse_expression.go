package python

import "strings"

// maxChain bounds a run of operators or calls, each of which deepens the tree.
const maxChain = 2000

func (p *parser) expressionList() *node { return p.tupleOf(p.starred) }

func (p *parser) tupleOf(item func() *node) *node {
	first := item()
	if !p.eat(",") {
		return first
	}
	return newNode(kindTuple, "", append([]*node{first}, p.separated("= ; : ) ] in", item)...)...)
}

// loopTarget reads what stands between "for" and "in".
func (p *parser) loopTarget() *node {
	target := p.tupleOf(func() *node {
		if p.eat("*") {
			return newNode(kindStar, "*", p.primary())
		}
		return p.primary()
	})
	p.expect("in")
	return target
}

func (p *parser) starred() *node {
	if p.at("* **") {
		return newNode(kindStar, p.next().text, p.expression())
	}
	return p.expression()
}

func (p *parser) expression() *node {
	defer p.nested()()
	switch {
	case p.eat("lambda"):
		n := newNode(kindLambda, "", p.parameters(":")...)
		p.expect(":")
		n.body = []*node{newNode(kindSimple, "return", p.expression())}
		return n
	case p.eat("yield"):
		p.eat("from")
		return newNode(kindUnsupported, "yield", p.separated(") ;", p.expression)...)
	}
	n := p.binary(0)
	if p.eat("if") {
		condition := p.binary(0)
		p.expect("else")
		return newNode(kindChoose, "", condition, n, p.expression())
	}
	if p.eat(":=") {
		return newNode(kindNamed, "", n, p.expression())
	}
	return n
}

// precedence lists the binary operators from the loosest to the tightest.
var precedence = [...]string{"or", "and", "< > == != <= >= in not is", "|", "^", "&", "<< >>", "+ -", "* / // % @"}

const comparisonLevel = 2

func (p *parser) binary(level int) *node {
	switch level {
	case len(precedence):
		return p.unary()
	case comparisonLevel:
		return p.comparison()
	}
	k := kindBinary
	if level < comparisonLevel {
		k = kindLogical
	}
	n := p.binary(level + 1)
	for length := 0; p.at(precedence[level]) && length < maxChain; length++ {
		n = newNode(k, p.next().text, n, p.binary(level+1))
	}
	return n
}

func (p *parser) comparison() *node {
	if p.eat("not") {
		defer p.nested()()
		return newNode(kindUnary, "not", p.comparison())
	}
	parts := []*node{p.binary(comparisonLevel + 1)}
	for p.at(precedence[comparisonLevel]) {
		operator := p.next().text
		if operator == "not" {
			p.expect("in")
			operator = "not in"
		} else if operator == "is" && p.eat("not") {
			operator = "not is"
		}
		parts = append(parts, newNode(kindUnary, operator, p.binary(comparisonLevel+1)))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return newNode(kindCompare, "", parts...)
}

func (p *parser) unary() *node {
	defer p.nested()()
	if p.at("- + ~ await") {
		return newNode(kindUnary, p.next().text, p.unary())
	}
	n := p.primary()
	if p.eat("**") {
		return newNode(kindBinary, "**", n, p.unary())
	}
	return n
}

func (p *parser) primary() *node {
	n := p.atom()
	for length := 0; p.at(". ( [") && length < maxChain; length++ {
		switch p.next().text {
		case ".":
			n = newNode(kindAttribute, p.name().text, n)
		case "(":
			n = newNode(kindCall, "", append([]*node{n}, p.separated(")", p.argument)...)...)
			p.expect(")")
		default:
			n = newNode(kindIndex, "", n, p.tupleOf(p.subscript))
			p.expect("]")
		}
	}
	return n
}

func (p *parser) argument() *node {
	n := p.starred()
	if n.kind == kindName && p.eat("=") {
		return newNode(kindKeyword, n.text, p.expression())
	}
	return p.comprehension("(", n)
}

func (p *parser) subscript() *node {
	slice := newNode(kindSlice, "", nil, nil, nil)
	for i := range slice.parts {
		if !p.at(": ] ,") {
			slice.parts[i] = p.expression()
		}
		if !p.eat(":") {
			if i == 0 && slice.parts[0] != nil {
				return slice.parts[0]
			}
			break
		}
	}
	return slice
}

func (p *parser) atom() *node {
	switch p.peek().kind {
	case tokenName:
		return p.name()
	case tokenNumber:
		return numberLiteral(p.next().text)
	case tokenString:
		return p.stringLiteral()
	}
	switch symbol := p.expectKind(tokenSymbol); symbol {
	case "None", "...":
		return literal(none{})
	case "True", "False":
		return literal(boolean(symbol == "True"))
	case "(", "[", "{":
		return p.display(symbol)
	default:
		panic(refusal("syntax: unexpected " + symbol))
	}
}

// display reads what is between brackets: a group, a collection or a comprehension.
func (p *parser) display(opener string) *node {
	which := strings.Index("([{", opener)
	closer, k := ")]}"[which:which+1], [...]kind{kindTuple, kindList, kindDict}[which]
	trailingComma := false
	items := p.separated(closer, func() *node {
		item := p.starred()
		if opener == "{" && p.eat(":") {
			item = newNode(kindPair, "", item, p.expression())
		} else if opener == "{" && (item.kind != kindStar || item.text != "**") {
			k = kindSet
		}
		if p.at("for") {
			item, k = p.comprehension(opener, item), kindComprehension
		}
		trailingComma = p.at(",")
		return item
	})
	p.expect(closer)
	if len(items) == 1 && (k == kindComprehension || k == kindTuple && !trailingComma) {
		return items[0]
	} else if k == kindComprehension {
		refuse("syntax: a comprehension among other items")
	}
	return newNode(k, "", items...)
}

func (p *parser) comprehension(opener string, element *node) *node {
	if !p.at("for") {
		return element
	}
	n := newNode(kindComprehension, opener, element)
	for p.at("for if") && len(n.parts) < maxNesting {
		if p.next().text == "for" {
			n.parts = append(n.parts, newNode(kindFor, "", p.loopTarget(), p.binary(0)))
		} else {
			n.parts = append(n.parts, newNode(kindIf, "", p.binary(0)))
		}
	}
	return n
}

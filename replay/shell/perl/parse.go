package perl

import (
	"cmp"
	"strconv"
	"strings"
)

const (
	maxSource  = 1 << 18
	maxNesting = 100
)

type parser struct {
	program
	rest  string
	depth int
	err   error
}

func compile(source string) (*program, error) {
	if len(source) > maxSource {
		return nil, refusal("too long")
	}
	p := parser{rest: source}
	p.body = p.statements()
	if p.rest != "" {
		p.fail("syntax")
	}
	return &p.program, p.err
}

// fail ends the parse. It returns a harmless expression so that callers need no check.
func (p *parser) fail(why string) expression {
	p.rest = ""
	if p.err == nil {
		p.err = refusal(why)
	}
	return constant("")
}

func isWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}

func leadingWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, isWord))] }

func (p *parser) space() {
	for p.rest = strings.TrimLeft(p.rest, " \t\n"); strings.HasPrefix(p.rest, "#"); p.rest = strings.TrimLeft(p.rest, " \t\n") {
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
}

// eat takes the first of the tokens that comes next, and gives it.
func (p *parser) eat(tokens ...string) string {
	p.space()
	for _, token := range tokens {
		if rest, ok := strings.CutPrefix(p.rest, token); ok && (!isWord(rune(token[0])) || leadingWord(p.rest) == token) {
			p.rest = rest
			return token
		}
	}
	return ""
}

func (p *parser) expect(token string) {
	if p.eat(token) == "" {
		p.fail("expected " + token)
	}
}

func (p *parser) atEnd() bool {
	p.space()
	return p.rest == "" || p.rest[0] == '}' || p.rest[0] == ';'
}

func (p *parser) nested(parse func() expression) expression {
	p.depth++
	if p.depth > maxNesting {
		return p.fail("nested too deeply")
	}
	defer func() { p.depth-- }()
	return parse()
}

func (p *parser) statements() expression {
	var list []expression
	for p.space(); p.rest != "" && p.rest[0] != '}'; p.space() {
		if p.eat(";") == "" {
			list = append(list, p.nested(p.statement))
		}
	}
	return func(m *machine) string {
		for _, statement := range list {
			m.steps--
			if !m.skipping && m.err == nil {
				statement(m)
			}
		}
		return ""
	}
}

func (p *parser) block() expression {
	p.expect("{")
	defer p.expect("}")
	return p.statements()
}

func (p *parser) statement() expression {
	if p.eat("BEGIN") != "" {
		body, rest, _ := strings.Cut(p.rest, "}")
		body = strings.Trim(strings.ReplaceAll(body, " ", ""), "{;")
		if body != "undef$/" && body != "$/=undef" {
			return p.fail("a BEGIN block")
		}
		p.rest, p.slurps = rest, true
		return constant("")
	}
	if keyword := p.eat("if", "unless"); keyword != "" {
		return p.conditional(keyword)
	}
	action := p.expression()
	if keyword := p.eat("if", "unless"); keyword != "" {
		action = choose(p.expression(), keyword == "if", action, constant(""))
	}
	if !p.atEnd() {
		p.fail("syntax")
	}
	return action
}

func (p *parser) conditional(keyword string) expression {
	p.expect("(")
	condition := p.expression()
	p.expect(")")
	body, otherwise := p.block(), constant("")
	if p.eat("elsif") != "" {
		otherwise = p.nested(func() expression { return p.conditional("if") })
	} else if p.eat("else") != "" {
		otherwise = p.block()
	}
	return choose(condition, keyword == "if", body, otherwise)
}

func choose(condition expression, wanted bool, body, otherwise expression) expression {
	return func(m *machine) string {
		if truth(condition(m)) == wanted && !m.skipping {
			return body(m)
		}
		return otherwise(m)
	}
}

func (p *parser) logical(operator string, operand func() expression) expression {
	left := operand()
	if p.eat(operator) == "" {
		return left
	}
	right := p.nested(func() expression { return p.logical(operator, operand) })
	return func(m *machine) string {
		if v := left(m); truth(v) == (operator == "or" || operator == "||") || m.skipping {
			return v
		}
		return right(m)
	}
}

func (p *parser) expression() expression {
	return p.logical("or", func() expression { return p.logical("and", p.negation) })
}

func not(operand expression) expression {
	return func(m *machine) string { return scalar(!truth(operand(m))) }
}

func (p *parser) negation() expression {
	if p.eat("not") != "" {
		return not(p.nested(p.negation))
	}
	start := p.rest
	if name := p.variable(); name != "" && name != "." && p.eat("==", "=~", "=>") == "" {
		if operator := p.eat("=", ".="); operator != "" {
			return assignment(name, operator, p.nested(p.alternatives))
		}
	}
	if p.err == nil {
		p.rest = start
	}
	return p.span()
}

func assignment(name, operator string, value expression) expression {
	return func(m *machine) string {
		v := value(m)
		if operator == ".=" {
			v = m.join(m.variables[name], v)
		}
		m.variables[name] = v
		return v
	}
}

func (p *parser) alternatives() expression {
	return p.logical("||", func() expression { return p.logical("&&", p.comparison) })
}

// span parses the flip-flop "A..B", in which a plain number is a line number.
func (p *parser) span() expression {
	edge := func() (test, plain expression) {
		p.space()
		start := p.rest
		plain = p.alternatives()
		if line, err := strconv.Atoi(strings.TrimSpace(start[:len(start)-len(p.rest)])); err == nil {
			return func(m *machine) string { return scalar(m.number(m.variables["."]) == line) }, plain
		}
		return plain, plain
	}
	first, plain := edge()
	if p.eat("..") == "" {
		return plain
	}
	last, _ := edge()
	state := ".." + strconv.Itoa(len(p.rest))
	p.stateful = true
	return func(m *machine) string {
		if !truth(m.variables[state]) && !truth(first(m)) {
			return ""
		}
		m.variables[state] = not(last)(m)
		return "1"
	}
}

func (p *parser) comparison() expression {
	left := p.concatenation()
	operator := p.eat("==", "!=", "<=", ">=", "<", ">", "eq", "ne")
	if operator == "" {
		return left
	}
	right := p.concatenation()
	return func(m *machine) string {
		a, b := left(m), right(m)
		if isWord(rune(operator[0])) {
			return scalar((a == b) == (operator == "eq"))
		}
		order := cmp.Compare(m.number(a), m.number(b))
		return scalar(strings.Contains(strings.TrimPrefix(operator, "!"), "<=>"[order+1:order+2]) != (operator == "!="))
	}
}

func (p *parser) concatenation() expression {
	left := p.nested(p.term)
	p.space()
	if strings.HasPrefix(p.rest, "..") || p.eat(".") == "" {
		return left
	}
	right := p.nested(p.concatenation)
	return func(m *machine) string { return m.join(left(m), right(m)) }
}

// variable reads $_, $. or a plain variable, if one is next.
func (p *parser) variable() string {
	if p.eat("$.") != "" {
		p.stateful = true
		return "."
	}
	name := leadingWord(strings.TrimPrefix(p.rest, "$"))
	if !strings.HasPrefix(p.rest, "$") || name == "" {
		return ""
	}
	p.rest = p.rest[1+len(name):]
	if name != "_" && name[0] < 'a' {
		p.fail("the variable $" + name)
	}
	p.stateful = p.stateful || name != "_"
	return name
}

func (p *parser) term() expression {
	if p.eat("++") != "" {
		name := p.variable()
		return func(m *machine) string { return m.increment(name) }
	}
	if name := p.variable(); name != "" {
		return p.afterVariable(name)
	}
	word := leadingWord(p.rest)
	if _, err := strconv.Atoi(word); err == nil && (word == "0" || word[0] != '0') {
		p.rest = p.rest[len(word):]
		if strings.HasPrefix(p.rest, ".") && !strings.HasPrefix(p.rest, "..") {
			return p.fail("a fraction")
		}
		return constant(word)
	}
	switch p.eat("!", "(", "print", "next", "chomp", "eof", "close") {
	case "!":
		return not(p.nested(p.term))
	case "(":
		defer p.expect(")")
		return p.expression()
	case "print":
		return p.print()
	case "next":
		return func(m *machine) string { m.skipping = true; return "" }
	case "chomp":
		return func(m *machine) string {
			before := m.variables["_"]
			m.variables["_"] = strings.TrimSuffix(before, m.separator)
			return strconv.Itoa(len(before) - len(m.variables["_"]))
		}
	case "eof":
		p.stateful = true
		return func(m *machine) string { return scalar(m.rest == "") }
	case "close":
		p.expect("ARGV")
		p.stateful = true
		return func(m *machine) string { m.rest, m.variables["."] = "", "0"; return "1" }
	}
	return p.quoteLike()
}

func (p *parser) afterVariable(name string) expression {
	switch operator := p.eat("++", "=~", "!~"); {
	case operator == "++":
		return func(m *machine) string { return strconv.Itoa(m.number(m.increment(name)) - 1) }
	case operator == "":
		return func(m *machine) string { return m.variables[name] }
	case name != "_" || p.atEnd() || strings.ContainsAny(p.rest[:1], `"'q`):
		return p.fail("a match on another variable")
	case operator == "!~":
		return not(p.quoteLike())
	}
	return p.quoteLike()
}

func (p *parser) print() expression {
	p.printing = true
	value := func(m *machine) string { return m.variables["_"] }
	p.space()
	if p.rest != "" && strings.ContainsAny(p.rest[:1], `"'$`) {
		value = p.concatenation()
		p.space()
		if p.rest != "" && strings.ContainsAny(p.rest[:1], "&|=<>!.") {
			return p.fail("print with a test as its argument")
		}
	}
	return func(m *machine) string { m.print(value(m)); return "1" }
}

package sed

import (
	"strconv"
	"strings"

	"example.com/recover/replay/shell/pattern"
)

type addressKind uint8

const (
	always    addressKind = iota
	atLine                // N
	atEnd                 // $
	matching              // /re/
	stepping              // N~step
	following             // +N
)

type address struct {
	kind       addressKind
	line, step int
	// re is nil for the empty pattern, which means the one used last.
	re *pattern.Regexp
}

type command struct {
	from, to address
	negate   bool
	name     byte
	// text is the text of a, i and c, or the label of a branch.
	text string
	// number is where a branch or a skipped block leads, or an exit status.
	number       int
	substitution *substitution
	translation  *strings.Replacer
}

type parser struct {
	Options
	rest     string
	commands []command
	blocks   []int
	labels   map[string]int
	err      error
}

const blanks = " \t"

func (p *parser) fail(why string) { p.check(refusal(why)) }

func (p *parser) check(err error) {
	if err != nil && p.err == nil {
		p.rest, p.err = "", err
	}
}

func (p *parser) gnuOnly(what string) {
	if p.Flavour != GNU {
		p.fail("GNU and BSD differ on " + what)
	}
}

func (p *parser) eat(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *parser) skip(chars string) { p.rest = strings.TrimLeft(p.rest, chars) }

func (p *parser) byte() byte {
	if p.rest == "" {
		p.fail("unexpected end")
		return 0
	}
	c := p.rest[0]
	p.rest = p.rest[1:]
	return c
}

func (p *parser) until(stops string) string {
	end := strings.IndexAny(p.rest, stops)
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return word
}

func (p *parser) number() (int, bool) {
	digits := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "0123456789"))]
	n, err := strconv.ParseInt(digits, 10, 31)
	if err == nil {
		p.rest = p.rest[len(digits):]
	}
	return int(n), err == nil
}

func (p *parser) script() {
	p.Quiet = p.Quiet || p.rest == "#n" || strings.HasPrefix(p.rest, "#n\n")
	for p.skip(blanks + "\n;"); p.rest != "" && p.err == nil; p.skip(blanks + "\n;") {
		if p.eat("#") {
			p.until("\n")
		} else {
			p.command()
		}
	}
	if len(p.blocks) > 0 {
		p.fail("unmatched {")
	}
	p.labels[""] = len(p.commands)
	for i, c := range p.commands {
		if strings.IndexByte("btT", c.name) >= 0 {
			target, ok := p.labels[c.text]
			p.commands[i].number = target
			if !ok {
				p.fail("unknown label")
			}
		}
	}
}

func (p *parser) command() {
	c := p.addresses()
	c.name = p.byte()
	switch c.name {
	case '{':
		p.blocks = append(p.blocks, len(p.commands))
	case '}', ':':
		if c.from.kind != always || c.negate {
			p.fail("an address where none belongs")
		}
		p.mark(c.name)
		return
	case 'b', 't', 'T':
		c.text = p.label()
	case 'a', 'i', 'c':
		c.text = p.text()
	case 'r':
		c.name, c.text = 'a', p.fileText()
	case 's':
		c.substitution = p.substitution()
	case 'y':
		c.translation = p.translation()
	case 'q', 'Q':
		p.skip(blanks)
		c.number, _ = p.number()
		if c.to.kind != always || c.number > 255 {
			p.fail("a bad quit command")
		}
	case 'd', 'D', 'p', 'P', 'n', 'N', '=', 'h', 'H', 'g', 'G', 'x', 'z':
	default:
		p.fail("the command " + strconv.QuoteRune(rune(c.name)))
	}
	if strings.IndexByte("TQz", c.name) >= 0 || c.number != 0 {
		p.gnuOnly("this command")
	}
	if p.NullData && strings.IndexByte("aic=", c.name) >= 0 {
		p.fail("added text under -z")
	}
	p.commands = append(p.commands, c)
	if c.name != '{' {
		p.endOfCommand()
	}
}

// fileText reads the file that the rest of the line names.
func (p *parser) fileText() (content string) {
	p.skip(blanks)
	name, _, _ := strings.Cut(p.rest, "\n")
	p.rest = p.rest[len(name):]
	ok := p.Read != nil
	if ok {
		content, ok = p.Read(name)
	}
	if !ok || !strings.HasSuffix(content, "\n") {
		p.fail("a file that is unknown or ends in mid-line")
	}
	return content
}

// mark notes the place of a label or of a block's end.
func (p *parser) mark(name byte) {
	if name == ':' {
		label := p.label()
		if _, seen := p.labels[label]; seen || label == "" {
			p.fail("a bad label")
		}
		p.labels[label] = len(p.commands)
	} else if last := len(p.blocks) - 1; last < 0 {
		p.fail("unmatched }")
	} else {
		p.commands[p.blocks[last]].number, p.blocks = len(p.commands), p.blocks[:last]
	}
	p.endOfCommand()
}

// endOfCommand accepts a "}" straight after a command for either flavour, as older BSDs reject it and print nothing.
func (p *parser) endOfCommand() {
	p.skip(blanks)
	if p.rest != "" && strings.IndexByte(";\n}#", p.rest[0]) < 0 {
		p.fail("extra characters after a command")
	}
}

func (p *parser) label() string {
	p.skip(blanks)
	label := p.until(blanks + ";\n}#")
	if p.rest != "" && p.rest[0] != '\n' {
		p.gnuOnly("where a label ends")
	}
	return label
}

func (p *parser) addresses() command {
	c := command{from: p.address()}
	p.skip(blanks)
	if c.from.kind != always && p.eat(",") {
		p.skip(blanks)
		relative := p.eat("+")
		c.to = p.address()
		if c.to.kind == always || c.to.kind == stepping || relative && c.to.kind != atLine {
			p.fail("an unusual range")
		} else if relative {
			c.to.kind = following
		}
	}
	if c.from.kind == atLine && c.from.line == 0 {
		p.gnuOnly("line 0")
		if c.to.kind != matching {
			p.fail("line 0")
		}
	}
	p.skip(blanks)
	c.negate = p.eat("!")
	p.skip(blanks)
	return c
}

func (p *parser) address() address {
	if line, ok := p.number(); ok {
		if !p.eat("~") {
			return address{kind: atLine, line: line}
		}
		p.gnuOnly("steps")
		step, _ := p.number()
		if step == 0 {
			p.fail("a step of 0")
		}
		return address{kind: stepping, line: line, step: step}
	}
	if p.eat("$") {
		return address{kind: atEnd}
	}
	if !strings.HasPrefix(p.rest, "/") && !p.eat(`\`) {
		return address{}
	}
	source := p.delimited(p.delimiter(), true)
	return address{kind: matching, re: p.regexp(source, p.eat("I"))}
}

func (p *parser) regexp(source string, ignoreCase bool) *pattern.Regexp {
	if source == "" {
		if ignoreCase {
			p.fail("a flag on the empty pattern")
		}
		return nil
	}
	syntax := pattern.Basic
	if p.Extended {
		syntax = pattern.Extended
	}
	re, err := pattern.Compile(source, syntax, pattern.Options{IgnoreCase: ignoreCase, Portable: p.Flavour != GNU})
	p.check(err)
	return re
}

// text reads the lines that a, i or c adds.
func (p *parser) text() string {
	p.skip(blanks)
	if !p.eat("\\\n") {
		p.gnuOnly("one-line a, i and c")
		if escaped := p.eat(`\`); p.rest == "" || p.rest[0] == '\n' || escaped && p.rest[0] == '\\' && !p.oneLineEscape() {
			p.fail("unusual text")
		}
	}
	var text []byte
	for lineStart := true; p.rest != "" && p.rest[0] != '\n'; {
		c := p.byte()
		if lineStart && strings.IndexByte(blanks, c) >= 0 && p.Flavour == Either {
			p.gnuOnly("indented text")
		}
		lineStart = c == '\\' && strings.HasPrefix(p.rest, "\n")
		if c == '\\' {
			c = p.escaped(p.byte())
		}
		text = append(text, c)
	}
	if p.rest == "" && p.Flavour != GNU || p.rest == "" && text == nil {
		p.fail("versions differ on text that ends the script")
	}
	return string(text) + "\n"
}

// oneLineEscape reports whether the text after `a\` starts with an escape that every GNU version reads alike.
func (p *parser) oneLineEscape() bool { return strings.HasPrefix(p.rest, `\t`) }

// escaped gives the byte that a backslash and c stand for in added text.
func (p *parser) escaped(c byte) byte {
	if i := strings.IndexByte("ntrfva", c); i >= 0 {
		p.gnuOnly(`\` + string(c))
		return "\n\t\r\f\v\a"[i]
	}
	if c == 'x' && len(p.rest) >= 2 {
		if code, err := strconv.ParseUint(p.rest[:2], 16, 8); err == nil && code != '&' && code != '\\' {
			p.rest = p.rest[2:]
			p.gnuOnly(`\x`)
			return byte(code)
		}
	}
	if strings.IndexByte("xcod", c) >= 0 {
		p.fail(`the escape \` + string(c))
	}
	return c
}

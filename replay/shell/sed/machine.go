package sed

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/replay/shell/pattern"
)

const (
	// A step is a command, or a kilobyte that a command handles.
	baseSteps    = 300_000
	stepsPerByte = 20
)

// line is the pattern or hold space. It is bare if it came from a last line with no line break.
type line struct {
	text string
	bare bool
}

// span is the state of a command's range.
type span struct {
	active, closed bool
	last           int
}

type machine struct {
	*Script
	inputs      []string
	separator   string
	number      int
	space, hold line
	spans       []span
	appended    []string
	lastPattern *pattern.Regexp
	replaced    bool
	out         strings.Builder
	// owed says that the output lacks a line break, which anything more must supply.
	owed   bool
	steps  int
	result Result
	err    error
}

func newMachine(s *Script, inputs []string) *machine {
	m := &machine{Script: s, separator: "\n", steps: baseSteps}
	if s.options.NullData {
		m.separator = "\x00"
	}
	m.inputs = slices.DeleteFunc(slices.Clone(inputs), func(input string) bool { return input == "" })
	for _, input := range m.inputs {
		m.steps += stepsPerByte * len(input)
	}
	m.startFile()
	return m
}

func (m *machine) startFile() {
	m.number, m.spans = 0, make([]span, len(m.commands))
	for i, c := range m.commands {
		m.spans[i].active = c.from.kind == atLine && c.from.line == 0
	}
}

func (m *machine) check(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *machine) exhausted() bool {
	return len(m.inputs) == 0 || len(m.inputs) == 1 && m.inputs[0] == ""
}

func (m *machine) atEnd() bool { return m.exhausted() || m.options.Separate && m.inputs[0] == "" }

func (m *machine) read() line {
	if m.inputs[0] == "" {
		m.inputs = m.inputs[1:]
		if m.options.Separate {
			m.startFile()
			if m.SpansFiles() {
				m.check(refusal("versions differ on the hold space between files"))
			}
		}
	}
	m.flush()
	text, rest, ended := strings.Cut(m.inputs[0], m.separator)
	m.inputs[0] = rest
	if !ended && m.options.Flavour != GNU {
		m.check(refusal("GNU and BSD differ on a missing final newline"))
	}
	m.number, m.replaced = m.number+1, false
	return line{text, !ended}
}

func (m *machine) write(text string) {
	if m.owed {
		m.out.WriteString(m.separator)
	}
	m.out.WriteString(text)
	m.owed = false
}

func (m *machine) print(l line) {
	m.write(l.text)
	if !l.bare {
		m.out.WriteString(m.separator)
	}
	m.owed = l.bare
}

func (m *machine) autoprint() {
	if !m.options.Quiet {
		m.print(m.space)
	}
}

func (m *machine) flush() {
	for _, text := range m.appended {
		m.write(text)
	}
	m.appended = m.appended[:0]
}

func (m *machine) run() {
	for !m.exhausted() && !m.result.Quit && m.err == nil {
		m.space = m.read()
		if m.cycle() {
			m.autoprint()
		}
		m.flush()
	}
}

// cycle runs the commands on one line, and says whether to print the pattern space.
func (m *machine) cycle() bool {
	for next := 0; next < len(m.commands); {
		c, span := &m.commands[next], &m.spans[next]
		next++
		m.steps--
		if m.steps < 0 || max(len(m.space.text), len(m.hold.text), m.out.Len()) > pattern.MaxResult {
			m.check(refusal("too many steps or too much text"))
		}
		if m.err != nil {
			return false
		}
		if m.selects(c, span) == c.negate {
			if c.name == '{' {
				next = c.number
			}
			continue
		}
		m.steps -= (len(m.space.text) + len(m.hold.text) + len(c.text)) >> 10
		switch c.name {
		case 'b':
			next = c.number
		case 't', 'T':
			if m.replaced == (c.name == 't') {
				next = c.number
			}
			m.replaced = false
		case 'c':
			if !span.active || c.negate {
				m.write(c.text)
			}
			return false
		case 'd':
			return false
		case 'D':
			_, rest, several := strings.Cut(m.space.text, m.separator)
			if !several {
				return false
			}
			m.space.text, next = rest, 0
			if len(m.appended) > 0 {
				m.check(refusal("versions differ on a before D"))
			}
		case 'n', 'N':
			if m.atEnd() {
				return m.endsOnNext(c.name)
			}
			m.advance(c.name)
		case 'q', 'Q':
			m.quit(c)
			return false
		default:
			m.execute(c)
		}
	}
	return true
}

func (m *machine) endsOnNext(name byte) bool {
	if !m.exhausted() || name == 'N' && m.options.Flavour == Either && !m.options.Quiet {
		m.check(refusal("versions differ on reading past the last line"))
	}
	return name == 'n' || m.options.Flavour == GNU
}

func (m *machine) advance(name byte) {
	kept := ""
	if name == 'N' {
		kept = m.space.text + m.separator
	} else {
		m.autoprint()
	}
	m.space = m.read()
	m.space.text = kept + m.space.text
}

func (m *machine) quit(c *command) {
	m.result.Quit, m.result.Exit = true, c.number
	if c.name == 'Q' {
		m.appended = nil
	} else if m.autoprint(); m.owed {
		m.write("")
	}
}

func (m *machine) execute(c *command) {
	if (c.name == 'G' || c.name == 'H') && m.space.bare != m.hold.bare {
		m.check(refusal("joining a last line that has no line break"))
	}
	switch c.name {
	case 's':
		m.substitute(c.substitution)
	case 'y':
		m.space.text = c.translation.Replace(m.space.text)
	case 'a':
		m.appended = append(m.appended, c.text)
	case 'i':
		m.write(c.text)
	case '=':
		m.write(strconv.Itoa(m.number) + "\n")
	case 'p':
		m.print(m.space)
	case 'P':
		first, _, several := strings.Cut(m.space.text, m.separator)
		m.print(line{first, m.space.bare && !several})
	case 'h':
		m.hold = m.space
	case 'H':
		m.hold.text += m.separator + m.space.text
	case 'g':
		m.space = m.hold
	case 'G':
		m.space.text += m.separator + m.hold.text
	case 'x':
		m.space, m.hold = m.hold, m.space
	case 'z':
		m.space.text = ""
	}
}

func (m *machine) selects(c *command, s *span) bool {
	counted := c.to.kind == atLine || c.to.kind == following
	switch {
	case c.to.kind == always:
		return m.matches(c.from)
	case s.active && counted:
		if m.number > s.last {
			m.check(refusal("versions differ on a range whose last line was skipped"))
		}
		s.active = m.number < s.last
	case s.active:
		s.active = !m.matches(c.to)
	case !m.matches(c.from):
		if c.from.kind == atLine && m.number > c.from.line && !s.closed && (c.to.kind != atLine || m.number <= c.to.line) {
			m.check(refusal("versions differ on a range whose first line was skipped"))
		}
		return false
	case s.closed && c.from.kind == atLine:
		m.check(refusal("versions differ on a range that starts twice"))
	case counted:
		s.last = c.to.line
		if c.to.kind == following {
			s.last += m.number
		}
		s.active = m.number < s.last
	default:
		s.active = c.to.kind != atEnd || !m.atEnd()
	}
	s.closed = !s.active
	return true
}

func (m *machine) matches(a address) bool {
	switch a.kind {
	case atLine:
		return m.number == a.line
	case atEnd:
		return m.atEnd()
	case stepping:
		return m.number >= a.line && (m.number-a.line)%a.step == 0
	case matching:
		return len(m.find(a.re, 1)) > 0
	}
	return true
}

func (m *machine) find(re *pattern.Regexp, limit int) []pattern.Match {
	if re != nil {
		m.lastPattern = re
	}
	if m.lastPattern == nil {
		m.check(refusal("no previous pattern"))
		return nil
	}
	matches, steps, err := m.lastPattern.Search(m.space.text, limit)
	m.steps -= (len(m.space.text) + steps) >> 5
	m.check(err)
	return matches
}

package perl

import (
	"strconv"
	"strings"

	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/text"
)

// An expression gives a scalar, which is kept as a string.
type expression func(*machine) string

// program is a compiled script. It has no loops, so only its patterns and its text need bounds.
type program struct {
	body expression
	// stateful says that a record's fate depends on those before it, and printing that the script calls print.
	stateful, printing, slurps bool
}

type machine struct {
	*program
	options
	// variables holds $_ as "_" and $. as ".".
	variables map[string]string
	rest      string
	// skipping says that next has ended the work on this record.
	skipping bool
	out      strings.Builder
	steps    int
	err      error
	// seen is as unproven as any input so far, and lost says that the state depends on an unknown one.
	seen text.Text
	lost bool
}

const (
	baseSteps    = 2_000_000
	stepsPerByte = 500
)

func newMachine(p *program, o options) *machine {
	if p.slurps {
		o.separator = ""
	}
	return &machine{program: p, options: o, variables: map[string]string{".": "0"}}
}

func (m *machine) check(err error) {
	if m.err == nil && err != nil {
		m.err = err
	}
}

func (m *machine) run(input string) (string, error) {
	m.out.Reset()
	m.err, m.steps = nil, baseSteps+stepsPerByte*len(input)
	if m.separator == "" && input == "" {
		m.record("")
	}
	for m.rest = input; m.rest != "" && m.err == nil; {
		size := len(m.rest)
		if i := strings.Index(m.rest, m.separator); i >= 0 && m.separator != "" {
			size = i + 1
		}
		record := m.rest[:size]
		m.rest = m.rest[size:]
		m.record(record)
	}
	return m.out.String(), m.err
}

func (m *machine) record(record string) {
	if m.chomps {
		record = strings.TrimSuffix(record, "\n")
	}
	m.variables["_"], m.skipping = record, false
	m.increment(".")
	m.body(m)
	if m.prints {
		m.print(m.variables["_"])
	}
}

func (m *machine) print(s string) {
	m.out.WriteString(s)
	if m.chomps {
		m.out.WriteByte('\n')
	}
	if m.out.Len() > pattern.MaxResult {
		m.check(refusal("too much text"))
	}
}

func (m *machine) join(a, b string) string {
	m.steps -= (len(a) + len(b)) / 64
	if m.steps < 0 || len(a)+len(b) > pattern.MaxResult {
		m.check(refusal("too much text"))
		return ""
	}
	return a + b
}

func (m *machine) number(s string) int {
	n, err := strconv.ParseInt(s, 10, 32)
	if err != nil && s != "" {
		m.check(refusal("text used as a number"))
	}
	return int(n)
}

func (m *machine) increment(name string) string {
	m.variables[name] = strconv.Itoa(m.number(m.variables[name]) + 1)
	return m.variables[name]
}

func (m *machine) find(re *pattern.Regexp, limit int) []pattern.Match {
	if m.err != nil {
		return nil
	}
	matches, steps, err := re.Search(m.variables["_"], limit)
	m.steps -= steps + len(m.variables["_"])/64
	if m.steps < 0 || err != nil {
		m.check(refusal("the pattern takes too many steps"))
	}
	return matches
}

func truth(s string) bool { return s != "" && s != "0" }

func scalar(b bool) string {
	if b {
		return "1"
	}
	return ""
}

func constant(s string) expression { return func(*machine) string { return s } }

// Package sed runs sed scripts over strings. It gives the real program's bytes or an error.
package sed

import (
	"errors"
	"fmt"
	"slices"
)

// Flavour says whose sed ran.
type Flavour uint8

const (
	Either Flavour = iota // not known: whatever GNU and BSD do differently is refused
	GNU
	BSD
)

// Options are the command-line flags that change what a script does.
type Options struct {
	Quiet    bool // -n
	Extended bool // -E
	Separate bool // -s: line numbers and "$" apply to each input
	NullData bool // -z
	Flavour  Flavour
	// Read, if set, gives the proven content of a file that the command r names.
	Read func(name string) (string, bool)
}

// ErrRefused is wrapped by the errors for a script that is invalid or that the model does not cover.
// Such a script may write other files or run commands.
var ErrRefused = errors.New("sed script is not modelled")

func refusal(why string) error { return fmt.Errorf("%w: %s", ErrRefused, why) }

// Script is a compiled script. It writes no file: the commands w and e are refused.
type Script struct {
	options  Options
	commands []command
}

// Compile parses a script. Join the parts of several -e options with newlines.
func Compile(source string, options Options) (*Script, error) {
	p := parser{Options: options, rest: source, labels: map[string]int{}}
	p.script()
	if p.err != nil {
		return nil, p.err
	}
	return &Script{options: p.Options, commands: p.commands}, nil
}

// Result is what a script did.
type Result struct {
	Output string
	// Quit says that q or Q ended the run, with the status Exit. Under -i, later files are then left alone.
	Quit bool
	Exit int
}

// Run runs the script over the content of its input files. For -i, call it once for each file.
func (s *Script) Run(inputs ...string) (Result, error) {
	m := newMachine(s, inputs)
	m.run()
	if m.err != nil {
		return Result{}, m.err
	}
	m.result.Output = m.out.String()
	return m.result, nil
}

// SpansFiles reports whether one file can affect the next under -i, so that running them apart is not exact.
func (s *Script) SpansFiles() bool {
	return slices.ContainsFunc(s.commands, func(c command) bool {
		return c.name == 'g' || c.name == 'G' || c.name == 'x'
	})
}

// Range is a stretch of lines, counted from 1. Last is 0 for the end of the file.
type Range struct{ First, Last int }

// Ranges gives the lines that a script prints unchanged, in ascending order, if it does nothing else.
func (s *Script) Ranges() ([]Range, bool) {
	var ranges []Range
	quiet := s.options.Quiet
	for i, c := range s.commands {
		if c.negate || c.from.kind != atLine || c.from.line == 0 {
			return nil, false
		}
		if c.name == 'q' && c.number == 0 && i == len(s.commands)-1 {
			if !quiet && i == 0 {
				ranges, quiet = []Range{{1, c.from.line}}, true
			} else if slices.ContainsFunc(ranges, func(r Range) bool { return r.Last == 0 || r.Last > c.from.line }) {
				return nil, false
			}
			break
		}
		r, ok := c.lineRange()
		if !ok || c.name != 'p' {
			return nil, false
		}
		ranges = append(ranges, r)
	}
	slices.SortFunc(ranges, func(a, b Range) int { return a.First - b.First })
	for i := 1; i < len(ranges); i++ {
		if last := ranges[i-1].Last; last == 0 || last >= ranges[i].First {
			return nil, false
		}
	}
	return ranges, quiet && !s.options.NullData && len(ranges) > 0
}

func (c command) lineRange() (Range, bool) {
	first := c.from.line
	switch c.to.kind {
	case always:
		return Range{first, first}, true
	case atLine:
		return Range{first, max(first, c.to.line)}, true
	case following:
		return Range{first, first + c.to.line}, true
	}
	return Range{first, 0}, c.to.kind == atEnd
}

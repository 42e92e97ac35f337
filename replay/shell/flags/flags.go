// Package flags reads a recorded command line the way getopt_long does.
package flags

import "strings"

// Spec describes the flags that a model knows.
type Spec struct {
	// Short has each letter, followed by ":" if it takes a value, or by "?" if one may be attached to it.
	Short string
	// Long has space-separated pairs such as "force=f". The letter "_" is for flags that make no difference.
	Long string
	// InOrder ends the flags at the first operand, as in a wrapper's command line.
	InOrder bool
}

// Line is a parsed command line.
type Line struct {
	Operands []string
	// Unknown says that there was a flag that the Spec lacks, so that Operands may hold its value.
	Unknown bool
	letters []byte
	values  []string
}

// Has reports whether any of the flags was given.
func (l *Line) Has(letters string) bool {
	for _, letter := range l.letters {
		if strings.IndexByte(letters, letter) >= 0 {
			return true
		}
	}
	return false
}

// Values gives what a flag was given each time.
func (l *Line) Values(letter byte) []string {
	var values []string
	for i, given := range l.letters {
		if given == letter {
			values = append(values, l.values[i])
		}
	}
	return values
}

// Value gives what a flag was given last.
func (l *Line) Value(letter byte) string {
	if values := l.Values(letter); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Parse reads the arguments after a program's name.
func (s Spec) Parse(args []string) *Line {
	l := &Line{}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			l.Operands = append(l.Operands, args...)
			return l
		case strings.HasPrefix(arg, "--"):
			args = s.long(l, arg[2:], args)
		case len(arg) > 1 && arg[0] == '-':
			args = s.short(l, arg[1:], args)
		case s.InOrder:
			l.Operands = append(append(l.Operands, arg), args...)
			return l
		default:
			l.Operands = append(l.Operands, arg)
		}
	}
	return l
}

func (s Spec) long(l *Line, flag string, rest []string) []string {
	name, value, attached := strings.Cut(flag, "=")
	for pair := range strings.FieldsSeq(s.Long) {
		if known, letter, _ := strings.Cut(pair, "="); known == name {
			if !attached && s.suffix(letter[0]) == ':' {
				value, rest = l.take(rest)
			}
			l.add(letter[0], value)
			return rest
		}
	}
	l.Unknown = true
	return rest
}

func (s Spec) short(l *Line, letters string, rest []string) []string {
	for i := range len(letters) {
		letter, value := letters[i], letters[i+1:]
		switch suffix := s.suffix(letter); {
		case letter == ':' || letter == '?' || strings.IndexByte(s.Short, letter) < 0:
			l.Unknown = true
		case suffix == ':' && value == "":
			value, rest = l.take(rest)
			fallthrough
		case suffix == ':' || suffix == '?':
			l.add(letter, value)
			return rest
		default:
			l.add(letter, "")
		}
	}
	return rest
}

func (s Spec) suffix(letter byte) byte {
	if i := strings.IndexByte(s.Short, letter); i >= 0 && i+1 < len(s.Short) {
		return s.Short[i+1]
	}
	return 0
}

func (l *Line) add(letter byte, value string) {
	l.letters, l.values = append(l.letters, letter), append(l.values, value)
}

func (l *Line) take(rest []string) (string, []string) {
	if len(rest) == 0 {
		l.Unknown = true
		return "", nil
	}
	return rest[0], rest[1:]
}

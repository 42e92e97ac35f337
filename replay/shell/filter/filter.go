// Package filter models small programs that turn text into text. Each gives the real program's bytes or refuses.
package filter

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/flags"
)

// Certainty is how far a result can be trusted.
type Certainty uint8

const (
	Refused Certainty = iota
	// Likely is the result in the C locale or with GNU's tools, which another system might not give.
	Likely
	Exact
)

func exactIf(holds bool, otherwise Certainty) Certainty {
	if holds {
		return Exact
	}
	return otherwise
}

// Filter is one call of a program.
type Filter struct {
	// Inputs are the files that it reads in place of standard input, and Output the one that it writes.
	Inputs []string
	Output string
	// Apply is nil if the flags are not modelled.
	Apply func(input string) (string, Certainty)
	// Sieve says that it only drops or reorders whole lines; PerLine, that it changes each line by itself.
	Sieve, PerLine bool
}

// For reads a command line. GNU says that the program is known not to be BSD's.
func For(program string, args []string, gnu bool) Filter {
	switch program {
	case "sort":
		return sortLines(args)
	case "uniq":
		return uniq(args, gnu)
	case "tr":
		return translate(args)
	case "cut":
		return cut(args)
	case "base64":
		return base64Filter(args, gnu)
	case "tac":
		line := flags.Spec{}.Parse(args)
		return Filter{Inputs: line.Operands, Apply: func(input string) (string, Certainty) {
			lines := slices.Collect(strings.Lines(input))
			slices.Reverse(lines)
			return strings.Join(lines, ""), exactIf(!line.Unknown && len(line.Operands) < 2, Refused)
		}}
	}
	return Filter{}
}

// Lines splits text into lines without their line breaks.
func Lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Join ends each line with a line break.
func Join(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func uniq(args []string, gnu bool) Filter {
	line := flags.Spec{Short: "cduif:s:w:", Long: "count=c repeated=d unique=u"}.Parse(args)
	f := Filter{Inputs: line.Operands, Sieve: !line.Has("c")}
	if len(line.Operands) == 2 {
		f.Inputs, f.Output = line.Operands[:1], line.Operands[1]
	}
	if line.Unknown || line.Has("ifsw") {
		return f
	}
	f.Apply = func(input string) (string, Certainty) {
		var kept []string
		for lines := Lines(input); len(lines) > 0; {
			count := 1
			for count < len(lines) && lines[count] == lines[0] {
				count++
			}
			switch {
			case line.Has("d") && count == 1 || line.Has("u") && count > 1:
			case line.Has("c"):
				kept = append(kept, fmt.Sprintf("%7d %s", count, lines[0]))
			default:
				kept = append(kept, lines[0])
			}
			lines = lines[count:]
		}
		return Join(kept), exactIf(gnu || !line.Has("c") && strings.HasSuffix(input, "\n"), Likely)
	}
	return f
}

func cut(args []string) Filter {
	line := flags.Spec{Short: "d:f:c:b:s", Long: "delimiter=d fields=f characters=c bytes=b only-delimited=s"}.Parse(args)
	f := Filter{Inputs: line.Operands, PerLine: true}
	wanted, ok := positions(line.Value('f') + line.Value('c') + line.Value('b'))
	delimiter := ""
	if line.Has("d") {
		delimiter = line.Value('d')
	} else if line.Has("f") {
		delimiter = "\t"
	}
	if line.Unknown || !ok || line.Has("f") != (len(delimiter) == 1) || delimiter == "\n" {
		return f
	}
	f.Apply = func(input string) (string, Certainty) {
		var kept []string
		for _, row := range Lines(input) {
			if strings.Contains(row, delimiter) {
				var fields []string
				for i, field := range strings.Split(row, delimiter) {
					if wanted(i + 1) {
						fields = append(fields, field)
					}
				}
				kept = append(kept, strings.Join(fields, delimiter))
			} else if !line.Has("s") {
				kept = append(kept, row)
			}
		}
		return Join(kept), exactIf(delimiter != "" || plaintext.IsASCII(input), Refused)
	}
	return f
}

// positions reads a list such as "1,3-5,7-".
func positions(list string) (wanted func(int) bool, ok bool) {
	var spans [][2]int
	for span := range strings.SplitSeq(list, ",") {
		from, to, ranged := strings.Cut(span, "-")
		if !ranged {
			to = from
		} else if from == "" {
			from = "1"
		} else if to == "" {
			to = "999999999"
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		if errFirst != nil || errLast != nil || first < 1 || last < first {
			return nil, false
		}
		spans = append(spans, [2]int{first, last})
	}
	return func(n int) bool {
		return slices.ContainsFunc(spans, func(s [2]int) bool { return s[0] <= n && n <= s[1] })
	}, true
}

func base64Filter(args []string, gnu bool) Filter {
	spec := flags.Spec{Short: "dDiw:", Long: "decode=d wrap=w"}
	if !gnu {
		spec.Short += "o:"
	}
	line := spec.Parse(args)
	f := Filter{Inputs: line.Operands, Output: line.Value('o')}
	width, err := 76, error(nil)
	if line.Has("w") {
		width, err = strconv.Atoi(line.Value('w'))
	} else if !gnu {
		width = 0
	}
	if line.Unknown || err != nil || width < 0 {
		return f
	}
	f.Apply = func(input string) (string, Certainty) {
		if line.Has("dD") {
			decoded, err := base64.StdEncoding.Strict().DecodeString(input)
			return string(decoded), exactIf(err == nil && !strings.Contains(input, "\r"), Refused)
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(input))
		if width == 0 && line.Has("w") {
			return encoded, exactIf(gnu, Likely)
		} else if width == 0 {
			return encoded + "\n", Likely
		}
		var lines []string
		for ; encoded != ""; encoded = encoded[min(width, len(encoded)):] {
			lines = append(lines, encoded[:min(width, len(encoded))])
		}
		return Join(lines), Exact
	}
	return f
}

package filter

import (
	"bytes"
	"strings"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/format"
	"example.com/recover/replay/shell/glob"
)

func translate(args []string) Filter {
	line := flags.Spec{Short: "dsc", Long: "delete=d squeeze-repeats=s complement=c", InOrder: true}.Parse(args)
	var sets [][]byte
	for _, operand := range line.Operands {
		set, ok := characterSet(operand)
		sets = append(sets, set)
		if !ok {
			return Filter{}
		}
	}
	deletes, squeezes, complement := line.Has("d"), line.Has("s"), line.Has("c")
	maps := len(sets) == 2 && !deletes
	switch {
	case line.Unknown || len(sets) == 0 || len(sets) > 2 || deletes && squeezes != (len(sets) == 2) || len(sets) == 1 && !deletes && !squeezes:
		return Filter{}
	case maps && (complement && len(sets[1]) > 1 || strings.Contains(line.Operands[1], "[:") && len(sets[0]) != len(sets[1])):
		return Filter{}
	}
	bytewise := complement || strings.Contains(line.Operands[0], "[:")
	return Filter{Apply: func(input string) (string, Certainty) {
		var out []byte
		for _, b := range []byte(input) {
			at := bytes.LastIndexByte(sets[0], b)
			chosen := at >= 0 != complement
			if chosen && maps {
				b = sets[1][min(max(at, 0), len(sets[1])-1)]
			}
			squeezed := chosen
			if len(sets) == 2 {
				squeezed = bytes.IndexByte(sets[1], b) >= 0
			}
			if !(chosen && deletes) && !(squeezes && squeezed && len(out) > 0 && out[len(out)-1] == b) {
				out = append(out, b)
			}
		}
		return string(out), exactIf(!bytewise || plaintext.IsASCII(input), Likely)
	}}
}

// characterSet spells out the ranges, classes and escapes in an ASCII operand of tr.
func characterSet(operand string) (set []byte, ok bool) {
	for _, unlike := range []string{`\x`, `\e`, `\E`, `\-`, `\[`, `\055`, "*]", "[="} {
		if strings.Contains(operand, unlike) {
			return nil, false
		}
	}
	text, _, ok := format.Unescape(operand, format.Template)
	if !ok || text == "" || !plaintext.IsASCII(text) || strings.Count(text, `\`) != strings.Count(operand, `\\`) {
		return nil, false
	}
	for text != "" {
		before := len(set)
		name, rest, closed := strings.Cut(text, ":]")
		name, isClass := strings.CutPrefix(name, "[:")
		for b := range byte(128) {
			if isClass && closed && glob.InClass(name, rune(b)) || !isClass && len(text) > 2 && text[1] == '-' && text[0] <= b && b <= text[2] {
				set = append(set, b)
			}
		}
		switch {
		case isClass:
			text = rest
		case len(text) > 2 && text[1] == '-':
			text = text[3:]
		default:
			set, text = append(set, text[0]), text[1:]
		}
		if len(set) == before {
			return nil, false
		}
	}
	return set, true
}

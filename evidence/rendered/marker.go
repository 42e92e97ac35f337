package rendered

import (
	"strings"

	"example.com/recover/evidence"
)

// Marker is a recorder's fixed phrase, in which each "#" stands for a run of digits. It does not start with one.
type Marker string

// CutPrefix reports whether text starts with the marker, and gives its last number and what follows it.
func (m Marker) CutPrefix(text string) (digits, rest string, ok bool) {
	for pattern := string(m); ; {
		literal, more, numbered := strings.Cut(pattern, "#")
		text, ok = strings.CutPrefix(text, literal)
		if !ok {
			return "", "", false
		}
		if !numbered {
			return digits, text, true
		}
		n := leadingDigits(text)
		if n == 0 {
			return "", "", false
		}
		digits, text, pattern = text[:n], text[n:], more
	}
}

// Around gives the text before the marker's first occurrence and the text after its last.
func (m Marker) Around(text string) (before, after string, found bool) {
	opening, _, _ := strings.Cut(string(m), "#")
	for at := 0; at < len(text); at++ {
		skipped := strings.Index(text[at:], opening)
		if skipped < 0 {
			break
		}
		at += skipped
		if _, rest, ok := m.CutPrefix(text[at:]); ok {
			if !found {
				before = text[:at]
			}
			after, found = rest, true
		}
	}
	return before, after, found
}

// Output is a command's output, cut wherever one of the markers stands in it.
// Text that merely looks like a marker only makes less of the output known.
func Output(text string, hidden evidence.Hidden, markers ...Marker) evidence.Output {
	output := evidence.Output{Recorded: true, Text: text, Hidden: hidden}
	for _, marker := range markers {
		before, after, found := marker.Around(text)
		if !found {
			continue
		}
		if len(before) < len(output.Text) {
			output.Text = before
		}
		if !output.Cut || len(after) < len(output.Tail) {
			output.Tail = after
		}
		output.Cut = true
	}
	return output
}

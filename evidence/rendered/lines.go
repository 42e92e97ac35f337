// Package rendered undoes the ways in which recorders dress text up for a model:
// line numbers, truncation markers and unified diffs.
package rendered

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
)

// Numbered gives a view for each run of consecutively numbered lines, such as "  12<separator>text".
// Any other line ends a run. Every line of a view ends in a line break, whether or not the file's does.
func Numbered(text string, hidden evidence.Hidden, separators ...string) []evidence.View {
	var runs Runs
	for line := range strings.SplitSeq(text, "\n") {
		if number, rest, ok := CutNumber(line, separators...); ok {
			runs.Add(number, rest+"\n", hidden)
		} else {
			runs.End()
		}
	}
	return runs.End()
}

// CutNumber splits one line into its number, which spaces may pad, and the text after the separator.
func CutNumber(line string, separators ...string) (number int, text string, ok bool) {
	line = strings.TrimLeft(line, " ")
	digits := leadingDigits(line)
	if digits == 0 || digits > maxDigits {
		return 0, "", false
	}
	number, _ = strconv.Atoi(line[:digits])
	for _, separator := range separators {
		text, ok = strings.CutPrefix(line[digits:], separator)
		if ok {
			return number, text, true
		}
	}
	return 0, "", false
}

// maxDigits keeps a line number, and sums of them, within an int on every platform.
const maxDigits = 9

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// Pieces is the view of a recorder that splits a file at each LF, so that a final line break leaves an empty
// last piece, and shows the pieces from first on, of total, joined again.
func Pieces(joined string, first, total int, hidden evidence.Hidden) evidence.View {
	view := evidence.View{Text: joined, First: first, Breaks: max(total-1, 0), Hidden: hidden}
	view.AtEnd = first+strings.Count(joined, "\n") == total
	if !view.AtEnd {
		view.Text += "\n"
	}
	return view
}

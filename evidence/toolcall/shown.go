package toolcall

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
)

// Window reads a range of a file that follows a header such as "12-20 of 31", where the total counts
// the empty piece after a final line break. Lines that end in cutMark are left out.
func Window(counts, joined, cutMark string, hidden evidence.Hidden) []evidence.View {
	numbers := Numbers(counts)
	if len(numbers) != 3 || numbers[0] < 1 || numbers[0] > numbers[2] {
		return nil
	}
	first, last, total := numbers[0], numbers[1], numbers[2]
	view := rendered.Pieces(joined, first, total, hidden)
	if strings.Contains(counts, "at least") || strings.Count(joined, "\n") != last-first {
		view = evidence.View{Text: plaintext.WholeLines(joined), First: first, Hidden: hidden}
	}
	return WithoutCutLines(view, cutMark)
}

// Numbers gives the decimal numbers in a notice.
func Numbers(notice string) []int {
	var numbers []int
	for digits := range strings.FieldsFuncSeq(notice, func(r rune) bool { return r < '0' || r > '9' }) {
		if number, err := strconv.ParseUint(digits, 10, 30); err == nil {
			numbers = append(numbers, int(number))
		}
	}
	return numbers
}

// WithoutCutLines divides a view at each line that ends in the recorder's mark for a shortened line.
func WithoutCutLines(view evidence.View, mark string) []evidence.View {
	var views []evidence.View
	for {
		before, after, cut := strings.Cut(view.Text, mark+"\n")
		if !cut {
			before, cut = strings.CutSuffix(view.Text, mark)
			if !cut {
				break
			}
		}
		head := view
		head.Text, head.AtEnd = plaintext.WholeLines(before), false
		if head.Text != "" {
			views = append(views, head)
		}
		view.Text, view.First = after, view.First+strings.Count(before, "\n")+1
	}
	if view.Text != "" || view.Whole() {
		views = append(views, view)
	}
	return views
}

// Diff reads a recorded unified diff. It is nil if there is none, or none that can be used.
func Diff(unified string, context int, hidden evidence.Hidden) *evidence.Diff {
	hunks, err := rendered.Hunks(unified)
	if err != nil || len(hunks) == 0 {
		return nil
	}
	return &evidence.Diff{Hunks: hunks, Context: context, Hidden: hidden}
}

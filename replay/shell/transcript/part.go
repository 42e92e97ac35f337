// Package transcript works out which command printed which stretch of a recorded output,
// and what each stretch proves about files. Where a split is ambiguous, it proves nothing.
package transcript

import (
	"math"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// Part is what one command printed. The zero Part could be any text.
type Part struct {
	// Fixed says that it is Text, whatever the files hold.
	Fixed bool
	Text  string
	// Shape, if set, says how to read it.
	Shape  Shape
	Window Window
	// Optional says that the command may not have run.
	Optional bool
	// Predict gives the text that the replay expects. A prediction only counts if a whole stretch bears it out.
	Predict func() (string, bool)
}

// Shape is a format in which a program reports on files.
type Shape interface {
	read(s Stretch, w Window) []Finding
}

// Finding is a fact about one file.
type Finding struct {
	Path evidence.Path
	Fact evidence.Fact
}

// Findings reads the stretch that Split gave to the part.
func (p Part) Findings(s Stretch) []Finding {
	if p.Shape == nil || !s.Alone || p.Optional && s.Text == "" {
		return nil
	}
	return p.Shape.read(s, p.Window)
}

// Stretch is the piece of an output that holds a part.
type Stretch struct {
	evidence.Output
	// Alone says that no other part wrote any of it, and Noisy that it may still hold an error message.
	Alone, Noisy bool
}

// End stands for the last line in a Range.
const End = math.MaxInt32

// Range is the lines From to To, counted from 1.
type Range struct{ From, To int }

// Window is the lines of a part that filters such as head let through. The zero Window is all of them.
type Window struct {
	// Ranges ascend and do not overlap.
	Ranges []Range
	// Last, if set, keeps only that many lines at the end.
	Last int
	// Sieved says that any lines may have been dropped or reordered.
	Sieved bool
}

// Then is the window left when next filters the lines of w.
func (w Window) Then(next Window) Window {
	switch {
	case w.All():
		return next
	case next.All():
		return w
	case len(w.Ranges) == 1 && len(next.Ranges) == 1:
		outer, inner := w.Ranges[0], next.Ranges[0]
		if both := (Range{outer.From - 1 + inner.From, min(outer.To, outer.From-1+inner.To)}); both.From <= both.To {
			return Window{Ranges: []Range{both}}
		}
	}
	return Window{Sieved: true}
}

// All reports whether every line passes.
func (w Window) All() bool { return w.Ranges == nil && w.Last == 0 && !w.Sieved }

// FromStart reports whether the lines that pass start at the first and keep their order.
func (w Window) FromStart() bool { return !w.Sieved && w.Last == 0 && w.ranges()[0].From == 1 }

func (w Window) ranges() []Range {
	if w.Ranges == nil {
		return []Range{{1, End}}
	}
	return w.Ranges
}

// most is how many lines can pass, or End.
func (w Window) most() int {
	if w.Last > 0 {
		return w.Last
	}
	total := 0
	for _, r := range w.ranges() {
		total += r.To - r.From + 1
		if r.To == End || total >= End {
			return End
		}
	}
	return total
}

// Apply filters known text. It is not for a Sieved window.
func (w Window) Apply(text string) string {
	if w.Last > 0 {
		return text[afterLines(text, max(plaintext.CountLines(text)-w.Last, 0)):]
	}
	var kept strings.Builder
	at := 1
	for _, r := range w.ranges() {
		text = text[afterLines(text, r.From-at):]
		end := afterLines(text, r.To-r.From+1)
		kept.WriteString(text[:end])
		text, at = text[end:], r.To+1
	}
	return kept.String()
}

// blankRun is the longest run of blank lines that trimming is assumed to hide.
const blankRun = 8

// fills reports whether s may be all that the window lets through, so that more may have been held back.
func (w Window) fills(s Stretch) bool {
	lines := plaintext.CountLines(s.Text)
	if s.Hidden.Has(evidence.LeadingBlanks | evidence.TrailingBlanks) {
		lines += blankRun
	}
	return lines >= w.most()
}

// Unfiltered presents s as a program's own output, cut where the window may have dropped lines.
func (w Window) Unfiltered(s Stretch) evidence.Output {
	out := s.Output
	switch first := w.ranges()[0]; {
	case w.Sieved || len(w.Ranges) > 1 || first.From > 1:
		return evidence.Output{}
	case w.All() || !s.Cut && !w.fills(s):
	case w.Last == 0:
		out.Cut, out.Tail = true, ""
	case s.Cut:
		out.Text = ""
	default:
		out.Cut, out.Text, out.Tail = true, "", s.Text
	}
	return out
}

// afterLines is the offset at which n lines end, or the end of the text if it has fewer.
func afterLines(text string, n int) int {
	at := 0
	for ; n > 0; n-- {
		i := strings.IndexByte(text[at:], '\n')
		if i < 0 {
			return len(text)
		}
		at += i + 1
	}
	return at
}

// wholeLines gives both sides of a stretch, without the lines that a cut went through.
func (s Stretch) wholeLines() (head, tail string) {
	if !s.Cut {
		return s.Text, ""
	}
	return plaintext.WholeLines(s.Text), s.Tail[afterLines(s.Tail, 1):]
}

// eachLine visits the whole lines of a stretch, without their line breaks, with what is hidden of each.
func (s Stretch) eachLine(visit func(line string, hidden evidence.Hidden)) {
	head, tail := s.wholeLines()
	for _, side := range [...]string{head, tail} {
		for line := range strings.Lines(side) {
			hidden := s.Hidden &^ edges
			line, ended := strings.CutSuffix(line, "\n")
			if !ended && s.Hidden.Has(evidence.TrailingBlanks) {
				hidden |= evidence.LineEndSpace
			}
			visit(line, hidden)
		}
	}
}

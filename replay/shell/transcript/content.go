package transcript

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
)

// Content is the lines of one file, as cat, sed -n, head, tail and nl print them.
type Content struct {
	Path evidence.Path
	// Numbered says that each line starts with its number and then Separator.
	Numbered  bool
	Separator string
	// Hidden is what the program itself does not keep.
	Hidden evidence.Hidden
	// Muted says that errors were thrown away, so that no output does not mean an empty file.
	Muted bool
}

func (c Content) read(s Stretch, w Window) []Finding {
	if s.Noisy || s.Text == "" && s.Tail == "" && (c.Muted || s.Cut) {
		return nil
	}
	s.Hidden |= c.Hidden
	if s.Text == "" && s.Hidden.Has(evidence.OuterSpace) {
		s.Hidden |= evidence.OuterSpace // trimming at either end can take all of a blank file
	}
	views := plainViews(s, w)
	if c.Numbered {
		views = numberedViews(s, w, c.Separator)
	}
	found := make([]Finding, len(views))
	for i, view := range views {
		found[i] = Finding{c.Path, view}
	}
	return found
}

func plainViews(s Stretch, w Window) []evidence.View {
	head, tail := s.wholeLines()
	ranges := w.ranges()
	var views []evidence.View
	switch {
	case w.Sieved:
		return nil
	case w.Last > 0 && !s.Cut && !w.fills(s):
		return []evidence.View{evidence.WholeView(head, s.Hidden)}
	case w.Last > 0 && head != "":
		views = append(views, placed(head, 0, !s.Cut, s.Hidden))
	case w.Last == 0:
		views = rangeViews(head, s, w)
	}
	if tail != "" && len(ranges) == 1 {
		views = append(views, placed(tail, 0, ranges[0].To == End, s.Hidden&^startEdge))
	}
	return views
}

// rangeViews numbers the lines of text by the ranges that were asked for.
func rangeViews(text string, s Stretch, w Window) []evidence.View {
	hidden, ranges, lines := s.Hidden, w.ranges(), plaintext.CountLines(text)
	if s.Cut {
		hidden &^= endEdge
	}
	switch {
	case lines > w.most() || text == "" && (ranges[0].From > 1 || s.Cut):
		return nil
	case lines == w.most():
		hidden &^= evidence.LeadingBlanks
	case hidden.Has(evidence.LeadingBlanks) && len(ranges) > 1:
		return nil
	}
	var views []evidence.View
	for i, r := range ranges {
		most := r.To - r.From + 1
		n := afterLines(text, most)
		if n < len(text) {
			views = append(views, placed(text[:n], r.From, false, hidden&^endEdge))
		} else if n > 0 || i == 0 {
			rest := Stretch{Output: evidence.Output{Text: text, Hidden: hidden}}
			short := !Window{Ranges: []Range{r}}.fills(rest)
			open := !hidden.Has(endEdge) && !strings.HasSuffix(text, "\n")
			if atEnd := !s.Cut && (short || open); atEnd || n > 0 {
				views = append(views, placed(text, r.From, atEnd, hidden))
			}
		}
		text, hidden = text[n:], hidden&^startEdge
	}
	return views
}

// placed makes a view, giving back the line break that trimming took from a line in mid-file.
func placed(text string, first int, atEnd bool, hidden evidence.Hidden) evidence.View {
	if !atEnd && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return evidence.View{Text: text, First: first, AtEnd: atEnd, Hidden: hidden}
}

// cutNumber takes a line's number off it. Trimming may have taken the separator of an empty last line.
func cutNumber(line, separator string) (number int, rest string, ok bool) {
	line = strings.TrimLeft(line, " ")
	rest = strings.TrimLeft(line, "0123456789")
	number, err := strconv.Atoi(line[:len(line)-len(rest)])
	if rest == strings.TrimRight(separator, space) {
		return number, "", err == nil && number > 0
	}
	rest, ok = strings.CutPrefix(rest, separator)
	return number, rest, ok && err == nil && number > 0
}

func numberedViews(s Stretch, w Window, separator string) []evidence.View {
	head, tail := s.wholeLines()
	var runs rendered.Runs
	for line := range strings.Lines(head + tail) {
		number, rest, ok := cutNumber(line, separator)
		if !ok {
			return nil
		}
		runs.Add(number, rest, s.Hidden&^edges)
	}
	views := runs.End()
	if len(views) == 0 {
		return nil
	}
	last := &views[len(views)-1]
	last.AtEnd = (!s.Cut || tail != "") && !w.Sieved && w.wanted(runs.Next()-1) && w.wanted(runs.Next())
	if !s.Cut || tail != "" {
		last.Hidden |= s.Hidden & endEdge
	}
	if !last.AtEnd && !strings.HasSuffix(last.Text, "\n") {
		last.Text += "\n"
	}
	return views
}

func (w Window) wanted(line int) bool {
	for _, r := range w.ranges() {
		if r.From <= line && line <= r.To {
			return true
		}
	}
	return false
}

// measureNumbered follows a numbered listing until its numbers stop running on.
// It gives up where the next listing could have supplied some of them.
func measureNumbered(text string, w Window, later []Part) (int, bool) {
	if w.Sieved || w.Last > 0 {
		return 0, false
	}
	at, taken := 0, Window{}
	for _, r := range w.ranges() {
		number := r.From
		for ; number <= r.To && at < len(text); number++ {
			line := text[at : at+afterLines(text[at:], 1)]
			if got, _, ok := cutNumber(line, "\t"); !ok || got != number {
				break
			}
			at += len(line)
		}
		taken.Ranges = append(taken.Ranges, Range{r.From, number - 1})
		if number <= r.To {
			break
		}
	}
	for _, part := range later {
		next, ok := part.Shape.(Content)
		if !ok || !next.Numbered {
			continue
		}
		// A later listing that starts within these numbers shows itself by starting again.
		if start := part.Window.ranges()[0].From; part.Window.Last > 0 || part.Window.Sieved || taken.wanted(start) && !restarts(text[at:], start) {
			return 0, false
		}
	}
	return at, at > 0
}

func restarts(text string, start int) bool {
	for line := range strings.Lines(text) {
		if number, _, ok := cutNumber(line, "\t"); ok && number == start {
			return true
		}
	}
	return false
}

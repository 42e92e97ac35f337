package transcript

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// These traits hide something only at one end of a whole output.
const (
	startEdge = evidence.LeadingBlanks | evidence.FirstIndent
	endEdge   = evidence.TrailingBlanks | evidence.FinalNewline
	edges     = startEdge | endEdge
)

const space = " \t\r\n\v\f"

// Split gives each part its stretch of the output. Errors finds the messages of the programs that ran.
// Steady says that no file changed while the parts were printed.
func Split(out evidence.Output, parts []Part, errors Errors, steady bool) []Stretch {
	out.Text = withoutGreetings(out.Text)
	s := splitter{out: out, parts: parts, errors: errors, steady: steady, stretches: make([]Stretch, len(parts))}
	if !out.Recorded || len(parts) == 0 {
		return s.stretches
	}
	var anchors []anchor
	if !out.Cut && len(parts) > 1 {
		anchors = s.anchors()
	}
	first, from := 0, 0
	for _, a := range anchors {
		s.divide(first, a.first, from, a.from)
		first, from = a.end, a.to
	}
	s.divide(first, len(parts), from, len(out.Text))
	return s.stretches
}

type splitter struct {
	out       evidence.Output
	parts     []Part
	errors    Errors
	steady    bool
	stretches []Stretch
	// breaks holds the line counts that wc gave earlier in the output.
	breaks map[evidence.Path]int
}

// anchor is a run of fixed parts, parts[first:end], found at out.Text[from:to].
type anchor struct {
	first, end, from, to int
	text                 string
}

// anchors finds the fixed texts that can stand in only one place.
func (s *splitter) anchors() []anchor {
	var all []anchor
	for i := 0; i < len(s.parts); i++ {
		a := anchor{first: i}
		var text strings.Builder
		for ; i < len(s.parts) && s.parts[i].Fixed; i++ {
			text.WriteString(s.parts[i].Text)
		}
		a.end, a.text = i, text.String()
		if strings.Trim(a.text, space) != "" {
			all = append(all, a)
		}
	}
	if len(all) == 0 {
		return nil
	}
	text, shift := s.untrimmed(all[0].text, all[len(all)-1].text)
	at := 0
	for i := range all {
		found := strings.Index(text[at:], all[i].text)
		if found < 0 {
			return nil
		}
		all[i].from = at + found
		at = all[i].from + len(all[i].text)
	}
	// An anchor is certain if its earliest and its latest possible places are the same.
	certain, limit := len(all), len(text)
	for i := len(all) - 1; i >= 0; i-- {
		a := all[i]
		limit = strings.LastIndex(text[:limit], a.text)
		if limit == a.from {
			a.from, a.to = max(a.from-shift, 0), min(a.from+len(a.text)-shift, len(s.out.Text))
			certain--
			all[certain] = a
		}
	}
	return all[certain:]
}

// untrimmed puts back the space that trimming took from fixed text at either end of the output.
func (s *splitter) untrimmed(first, last string) (text string, shift int) {
	text = s.out.Text
	if core := strings.TrimRight(last, space); s.out.Hidden.Has(endEdge) && strings.HasSuffix(text, strings.TrimLeft(core, space)) {
		text += last[len(core):]
	}
	lead := first[:len(first)-len(strings.TrimLeft(first, space))]
	if rest := strings.TrimLeft(text, space); s.out.Hidden.Has(startEdge) && lead != "" && strings.HasPrefix(rest, first[len(lead):]) {
		return lead + rest, len(lead) + len(rest) - len(text)
	}
	return text, 0
}

// divide shares out.Text[from:to] among parts[first:end].
func (s *splitter) divide(first, end, from, to int) {
	if first == end {
		return
	}
	if s.errors.Within(s.out.Text[from:to]) || s.errors.Within(s.out.Tail) {
		s.share(first, end, from, to, true)
		return
	}
	for ; end-first > 1; first++ {
		n, ok := s.measure(first, from, to)
		if !ok {
			break
		}
		s.give(first, from, from+n, true)
		from += n
	}
	for ; end-first > 1 && s.parts[end-1].Fixed && !s.out.Cut; end-- {
		blank := s.parts[end-1].Text
		if to == len(s.out.Text) && s.out.Hidden.Has(evidence.TrailingBlanks) && strings.Trim(blank, space) == "" {
			continue
		}
		if !strings.HasSuffix(s.out.Text[from:to], blank) {
			break
		}
		to -= len(blank)
	}
	for ; end-first > 1 && !s.out.Cut; end-- {
		start, ok := s.measureBack(end-1, from, to)
		if !ok {
			break
		}
		s.give(end-1, start, to, true)
		to = start
	}
	if end-first == 1 || s.out.Cut || !s.byPrediction(first, end, from, to) && !s.byCounts(first, end, from, to) {
		s.share(first, end, from, to, false)
	}
}

// share gives one stretch to several parts, or to one.
func (s *splitter) share(first, end, from, to int, noisy bool) {
	stretch := s.stretch(from, to, false)
	stretch.Alone, stretch.Noisy = end-first == 1, noisy
	if s.out.Cut {
		stretch.Cut, stretch.Tail = true, s.out.Tail
	}
	for i := first; i < end; i++ {
		s.stretches[i] = stretch
	}
	if stretch.Alone {
		s.learn(first)
	}
}

func (s *splitter) give(part, from, to int, ended bool) {
	s.stretches[part] = s.stretch(from, to, ended)
	s.stretches[part].Alone = true
	s.learn(part)
}

// stretch cuts out a piece, which loses the traits of the ends that it does not touch.
func (s *splitter) stretch(from, to int, ended bool) Stretch {
	out := evidence.Output{Recorded: true, Text: s.out.Text[from:to], Hidden: s.out.Hidden}
	if from > 0 {
		out.Hidden &^= startEdge
	}
	if to < len(s.out.Text) || ended && s.out.Cut {
		out.Hidden &^= endEdge
	}
	return Stretch{Output: out}
}

func (s *splitter) learn(part int) {
	if _, counts := s.parts[part].Shape.(Counts); !counts || !s.steady {
		return
	}
	for _, found := range s.parts[part].Findings(s.stretches[part]) {
		if size, ok := found.Fact.(evidence.Size); ok && size.Unit == evidence.LineBreaks {
			if s.breaks == nil {
				s.breaks = map[evidence.Path]int{}
			}
			s.breaks[found.Path] = size.Count
		}
	}
}

// measure finds the length of a part that starts at from, if the part itself settles that.
func (s *splitter) measure(index, from, to int) (int, bool) {
	part, rest := s.parts[index], s.out.Text[from:to]
	trimmed := from == 0 && s.out.Hidden.Has(startEdge)
	if part.Fixed {
		if trimmed && strings.Trim(part.Text, space) == "" {
			return 0, true
		}
		return len(part.Text), strings.HasPrefix(rest, part.Text)
	}
	n, ok := 0, false
	switch shape := part.Shape.(type) {
	case tabular:
		n, ok = afterLines(rest, shape.rows()), part.Window.All()
		ok = ok && shape.fits(rest[:n])
	case Listing:
		n = measureLong(rest)
		ok = shape.Long && !shape.Headed && part.Window.FromStart() && n > 0 && plaintext.CountLines(rest[:n]) <= part.Window.most() && !listsAgain(s.parts[index+1:])
	case Content:
		if ranges := part.Window.Ranges; shape.Numbered {
			n, ok = measureNumbered(rest, part.Window, s.parts[index+1:])
		} else if ranges != nil && !trimmed && ranges[len(ranges)-1].To <= s.breaks[shape.Path] {
			n, ok = afterLines(rest, part.Window.most()), true
		}
	}
	return n, ok && !part.Optional && (!s.out.Cut || n < len(rest))
}

// measureBack finds the start of checksums that end at to. Unlike a count, a sum cannot have swallowed the end of a file.
func (s *splitter) measureBack(index, from, to int) (int, bool) {
	part, rest := s.parts[index], s.out.Text[from:to]
	shape, ok := part.Shape.(Sums)
	if !ok || part.Optional || !part.Window.All() {
		return 0, false
	}
	start := afterLines(rest, plaintext.CountLines(rest)-shape.rows())
	return from + start, shape.fits(rest[start:])
}

// byPrediction splits a stretch that is, as a whole, what the replay expected.
func (s *splitter) byPrediction(first, end, from, to int) bool {
	bounds, rest := []int{from}, s.out.Text[from:to]
	for i, part := range s.parts[first:end] {
		expected, ok := part.Text, part.Fixed
		if !ok && part.Shape != nil && part.Predict != nil {
			expected, ok = part.Predict()
		}
		if first+i == end-1 && to == len(s.out.Text) && s.out.Hidden.Has(endEdge) {
			expected = strings.TrimRight(expected, space)
		}
		if !ok || !strings.HasPrefix(rest, expected) {
			return false
		}
		rest = rest[len(expected):]
		bounds = append(bounds, to-len(rest))
	}
	if rest != "" {
		return false
	}
	for i := range end - first {
		s.give(first+i, bounds[i], bounds[i+1], true)
	}
	return true
}

// byCounts splits a stretch in which each part printed all the lines that it could, or in which the parts page through one file.
func (s *splitter) byCounts(first, end, from, to int) bool {
	total := 0
	for _, part := range s.parts[first:end] {
		if _, content := part.Shape.(Content); !content && !part.Fixed {
			return false // another program's messages could make up the count
		}
		total += part.mostLines()
	}
	trimmed := from == 0 && s.out.Hidden.Has(evidence.LeadingBlanks)
	lines := plaintext.CountLines(s.out.Text[from:to])
	if lines != total && (lines > total || trimmed || !s.steady || !paging(s.parts[first:end])) {
		return false
	}
	for i := first; i < end; i++ {
		n := afterLines(s.out.Text[from:to], s.parts[i].mostLines())
		if n > 0 {
			s.give(i, from, from+n, true)
		}
		from += n
	}
	return true
}

func (p Part) mostLines() int {
	switch {
	case !p.Fixed:
		return p.Window.most()
	case strings.HasSuffix(p.Text, "\n"):
		return plaintext.CountLines(p.Text)
	}
	return End
}

// paging reports whether the parts show ascending ranges of one file, so that only the last to print can fall short.
func paging(parts []Part) bool {
	reached := 0
	for _, part := range parts {
		content, ok := part.Shape.(Content)
		if !ok || part.Optional || content != parts[0].Shape || len(part.Window.Ranges) != 1 || part.Window.Ranges[0].From < reached {
			return false
		}
		reached = part.Window.Ranges[0].To
	}
	return true
}

package text

import (
	"math/bits"
	"slices"
	"strings"

	"example.com/recover/evidence"
)

// Match says how an observation compares with what was known. A higher one outweighs a lower.
type Match uint8

const (
	Unchecked    Match = iota // nothing that it shows was known
	Agreed                    // it agrees with all that was known
	Revised                   // it differs only from what was in doubt
	Contradicted              // it differs from what was not in doubt: something changed the file unseen
)

// Observe adds what a view shows. After a contradiction, whatever it does not show is in doubt.
func (t Text) Observe(view evidence.View) (Text, Match) {
	next, match, _ := t.observe(view)
	return next, match
}

// observe also returns the line at which the view stands in the result.
func (t Text) observe(view evidence.View) (Text, Match, int) {
	if t.repeatedBy(view) {
		return t, Agreed, view.First
	}
	if decoded, ok := t.fromUTF16(); ok && view.Hidden.Has(evidence.Encoding|evidence.InvalidBytes) {
		if !view.Hidden.Has(evidence.Encoding) {
			return t, Unchecked, view.First // read as UTF-8, it is noise
		}
		next, match, at := decoded.observe(view)
		if match == Agreed {
			next = t
		}
		return next, match, at
	}
	if view.Text != "" && !strings.HasSuffix(view.Text, "\n") &&
		(!view.AtEnd || view.Hidden.Has(evidence.FinalNewline|evidence.TrailingBlanks)) {
		view.Text += "\n"
	}
	view = t.inForm(view)
	if view.First <= 0 {
		next, match := t.observeUnnumbered(view)
		return next, match, 0
	}
	counted := Unchecked
	if breaks := view.First - 1 + strings.Count(view.Text, "\n"); view.AtEnd && view.Breaks == 0 {
		if _, open := countBreaks(t.pieces()); open > 0 && !view.Hidden.Has(evidence.FinalNewline|evidence.OuterSpace) {
			t, _ = t.closeGaps(breaks)
		}
	} else if view.Breaks > 0 && !view.Whole() {
		t, counted = t.withBreaks(view.Breaks, UnseenChange)
	}
	next, match, at := t.place(view)
	if view.Hidden.Has(evidence.TrailingBlanks|evidence.LineEndSpace) && t.endsLinesWithLF() && !strings.Contains(view.Text, "\r") {
		next = next.proving(evidence.LineEndings) // trimming hides an ending too, and that also carries over
	}
	if view.Breaks > 0 && !view.AtEnd {
		next, _ = next.withBreaks(view.Breaks, Drifted)
	}
	return next, max(match, counted), at
}

// repeatedBy reports cheaply the commonest case: a view that shows the same bytes and proves nothing new.
func (t Text) repeatedBy(view evidence.View) bool {
	all := t.unproven()
	if _, whole := t.Whole(); !whole || view.First <= 0 || all.doubt != 0 || all.hidden&^view.Hidden != 0 {
		return false
	}
	offset, passed := skipLines(t.data, view.First-1)
	rest, same := strings.CutPrefix(t.data[offset:], view.Text)
	return same && passed == view.First-1 && (rest == "" || !view.AtEnd && strings.HasSuffix(view.Text, "\n")) &&
		(view.Breaks == 0 || view.Whole() || view.Breaks == strings.Count(t.data, "\n"))
}

// place lays a numbered view over t.
func (t Text) place(view evidence.View) (Text, Match, int) {
	shown := annotate(view.Text, view.Hidden, view.First == 1, true)
	before, rest, short := cut(t.pieces(), view.First-1)
	if view.Hidden.Has(evidence.LeadingBlanks) && view.Text != "" {
		for {
			line, after, _ := cut(rest, 1)
			if len(line) != 1 || !isBlank(line[0]) || line[0].doubt != 0 {
				break
			}
			before, rest = append(before, line[0]), after
		}
	}
	end := hiddenAtEnd(view.Hidden, view.First == 1 && view.Text == "")
	if len(before) == 0 && len(rest) == 1 && isOpenGap(rest[0]) && view.AtEnd {
		return build(shown, end), Unchecked, 1
	}
	known, after, _ := cut(rest, CountLines(view.Text))
	merged, match := t.mergeLines(known, slices.Clone(shown))
	if short > 0 {
		match = max(match, t.end.mismatch())
	}
	if view.AtEnd {
		var ended Match
		after, end, ended = t.mergeEnd(after, end)
		match = max(match, ended)
	} else {
		end = t.end
	}
	switch match {
	case Contradicted:
		next, at := t.Doubted(UnseenChange).realign(view, shown)
		return next, match, at
	case Revised:
		next, at := t.realign(view, shown)
		return next, match, at
	}
	if len(merged) > 0 && !view.Hidden.Has(evidence.LeadingBlanks) {
		before = terminated(before)
	}
	if len(after) > 0 && !view.AtEnd && after[0].doubt == 0 && !isOpenGap(after[0]) {
		merged = terminated(merged)
	}
	return t.rebuilt(slices.Concat(before, merged, after), end), match, view.First
}

// terminated notes that another line follows pieces, so that the last of them has its line break.
func terminated(pieces []piece) []piece {
	if n := len(pieces) - 1; n >= 0 && lineEnd(pieces[n].data) == len(pieces[n].data) && strings.HasSuffix(pieces[n].data, "\n") {
		pieces[n].hidden &^= evidence.FinalNewline
	}
	return pieces
}

func (u unproven) mismatch() Match {
	if u.doubt != 0 {
		return Revised
	}
	return Contradicted
}

// mergeLines compares what is known of some lines with what a view shows of them, and uses up both.
// Lines with equal bytes are merged a stretch at a time. Once they differ, only the match is of use.
func (t Text) mergeLines(known, shown queue) (merged []piece, match Match) {
	for len(known) > 0 && len(shown) > 0 && match != Contradicted {
		if known[0].gap != 0 {
			size, lines := skipLines(shown[0].data, known[0].gap)
			merged = append(merged, shown.take(size))
			if known[0].gap -= max(lines, 1); known[0].gap == 0 {
				known = known[1:]
			}
		} else if size := sharedStart(known[0].data, shown[0].data); size > 0 {
			merged, match = append(merged, mergeLine(known.take(size), shown.take(size))), max(match, Agreed)
		} else if have, line := known.line(), shown.line(); match < have.mismatch() && sameLine(have.data, line.data, have.hidden|line.hidden) {
			merged, match = append(merged, mergeLine(have, line)), max(match, Agreed)
		} else {
			match = max(match, have.mismatch())
		}
	}
	for len(shown) > 0 && match != Contradicted {
		line := shown.line()
		if len(shown) == 0 && mayBeNoLine(line) {
			break
		}
		unterminated := !strings.HasSuffix(line.data, "\n") || line.hidden.Has(evidence.FinalNewline)
		if !(t.end.hidden.Has(evidence.OuterSpace) && isBlank(line) || t.end.hidden.Has(evidence.FinalNewline) && unterminated) {
			match = max(match, t.end.mismatch())
		}
		merged = append(merged, line)
	}
	return merged, match
}

// mayBeNoLine reports whether p is an empty line whose break is unproven, and so perhaps just the end of the file.
func mayBeNoLine(p piece) bool { return p.data == "\n" && p.hidden.Has(evidence.FinalNewline) }

// mergeLine keeps the better proven of two spellings of one line.
func mergeLine(known, shown piece) piece {
	switch {
	case known.doubt != 0 && shown.hidden&^known.hidden != 0:
		return piece{data: known.data, unproven: unproven{hidden: known.hidden&^visibleIn(known, shown) | shown.hidden}}
	case known.doubt != 0:
		return shown
	case known.data == shown.data:
		shown.hidden &= known.hidden
		return shown
	case known.hidden == 0 || bits.OnesCount16(uint16(known.hidden)) <= bits.OnesCount16(uint16(shown.hidden)):
		return known
	}
	return shown
}

// visibleIn is the traits of known that shown proves, which it can only do by having the same bytes.
func visibleIn(known, shown piece) evidence.Hidden {
	if known.data != shown.data {
		return 0
	}
	return ^shown.hidden
}

// mergeEnd checks what t holds beyond a view that reaches the end of the file.
func (t Text) mergeEnd(beyond []piece, shown unproven) (kept []piece, end unproven, match Match) {
	open := false
	for _, p := range beyond {
		switch {
		case isOpenGap(p):
			open = true
		case mayBeNoLine(p):
		case open: // it had no certain place, and the view has now shown that place
		case shown.hidden.Has(evidence.TrailingBlanks|evidence.FinalNewline) && isBlank(p) && p.doubt == 0:
			kept = append(kept, p)
		case shown.hidden.Has(evidence.TrailingBlanks) && p.gap > 0:
			open = true
		case p.gap > 0:
			match = max(match, t.end.mismatch())
		default:
			match = max(match, p.mismatch())
		}
	}
	if _, whole := t.Whole(); whole && t.end.doubt == 0 {
		shown.hidden &= t.end.hidden
		match = max(match, Agreed)
	}
	return kept, shown, match
}

// observeUnnumbered handles a view with no line number. Only a file's tail can be placed.
func (t Text) observeUnnumbered(view evidence.View) (Text, Match) {
	pieces := t.pieces()
	if !view.AtEnd || view.Text == "" {
		return t, Unchecked
	}
	view.Hidden &^= evidence.LeadingBlanks
	shown := annotate(view.Text, view.Hidden, false, true)
	if n := len(pieces); n > 0 && isOpenGap(pieces[n-1]) {
		if view.Hidden.Has(evidence.BOM | evidence.Encoding) { // the tail may turn out to be all of the file
			shown = annotate(view.Text, view.Hidden, true, true)
		}
		return build(append(pieces, shown...), hiddenAtEnd(view.Hidden, false)), Unchecked
	}
	known, lines := explode(pieces), explode(shown)
	for view.Hidden.Has(evidence.TrailingBlanks) && len(known) > 0 && isBlank(known[len(known)-1]) {
		known = known[:len(known)-1]
	}
	for i := 1; i <= len(lines); i++ {
		if i > len(known) {
			return t.Doubted(Superseded), t.end.mismatch()
		}
		have, line := known[len(known)-i], lines[len(lines)-i]
		if have.gap != 0 {
			break
		}
		if !sameLine(have.data, line.data, have.hidden|line.hidden) {
			return t.Doubted(Superseded), have.mismatch()
		}
	}
	return t, Agreed
}

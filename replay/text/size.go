package text

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// Measure adds a count over the whole file.
func (t Text) Measure(size evidence.Size) (Text, Match) {
	if size.Unit == evidence.LineBreaks {
		return t.withBreaks(size.Count, Superseded)
	}
	data, whole := t.Whole()
	all := t.unproven()
	switch {
	case size.Count == 0 && data == "":
		return Exact(""), Agreed
	case size.Count == 0:
		return Exact(""), all.mismatch()
	case !whole:
		return t, Unchecked
	case len(data) == size.Count:
		// Every other form of plain ASCII is longer, so the size settles it.
		if all.doubt == 0 && all.hidden&^evidence.Form == 0 && plaintext.IsASCII(data) && !strings.Contains(data, "\r") {
			return Exact(data), Agreed
		}
		return t, Agreed
	case all.hidden != 0:
		return t.respelled(size.Count), Unchecked
	}
	return t.Doubted(Superseded), all.mismatch()
}

// respelled takes the form that has the given size. It stays unproven, as other bytes may have that size too.
func (t Text) respelled(size int) Text {
	for _, spelling := range t.Spellings() {
		if len(spelling) == size {
			return t.Derived(spelling)
		}
	}
	return t.Doubted(UnseenChange)
}

// withBreaks adds the file's number of line breaks. If t has another, why is cast on it.
func (t Text) withBreaks(breaks int, why Doubt) (Text, Match) {
	have, open := countBreaks(t.pieces())
	all := t.unproven()
	if open > 0 {
		if closed, ok := t.closeGaps(breaks); ok {
			return closed, Unchecked
		}
	} else if have == breaks {
		return t, Agreed
	} else if all.hidden.Has(evidence.LeadingBlanks|evidence.TrailingBlanks) && have <= breaks+1 ||
		all.hidden.Has(evidence.FinalNewline) && have == breaks+1 {
		return t, Unchecked
	}
	if all.doubt != 0 && t.end.doubt != 0 {
		t.end.doubt |= why
		return t, Revised
	}
	return t.Doubted(why), Contradicted
}

// closeGaps gives the gaps of unknown length the one length that the file's number of line breaks leaves for them.
// Lines between two such gaps have no certain place, and are given up.
func (t Text) closeGaps(breaks int) (Text, bool) {
	pieces := t.pieces()
	first, last := slices.IndexFunc(pieces, isOpenGap), 0
	for i, p := range pieces {
		if isOpenGap(p) {
			last = i
		}
	}
	head, tail, end := pieces[:first], pieces[last+1:], t.end
	if len(tail) == 0 {
		end.hidden |= evidence.FinalNewline // a last line with no line break may follow
	} else if all := build(tail, end).unproven(); all.doubt != 0 || all.hidden.Has(evidence.TrailingBlanks) ||
		tail[len(tail)-1].hidden.Has(evidence.FinalNewline) {
		tail, end = nil, unproven{hidden: evidence.FinalNewline, doubt: end.doubt} // its distance from the end is not certain
	}
	inHead, _ := countBreaks(head)
	inTail, _ := countBreaks(tail)
	missing := breaks - inHead - inTail
	if missing < 0 {
		shared, rest, short := cut(tail, -missing)
		if short > 0 || !strings.HasSuffix(build(head, end).data, build(shared, end).data) {
			return t, false
		}
		tail, missing = rest, 0
	}
	return build(slices.Concat(head, []piece{{gap: missing}}, tail), end), true
}

// Package text holds partly known file content: runs of known lines, gaps, and what is unproven about each run.
//
// One invariant carries the labels: a line that is not in doubt, and that follows no gap of unknown length,
// stands at its true line number. Views of different ranges can therefore be stitched into a proven whole.
package text

import (
	"strings"

	"example.com/recover/evidence"
)

// Text is immutable. The zero Text is an exact, empty file.
type Text struct {
	data  string   // the known lines, back to back
	spans []span   // how data divides; nil if all of it is proven
	end   unproven // about the file ending here
}

type unproven struct {
	hidden evidence.Hidden
	doubt  Doubt
}

func (u unproven) or(other unproven) unproven {
	return unproven{u.hidden | other.hidden, u.doubt | other.doubt}
}

type span struct {
	size, gap int
	unproven
}

// Exact is proven content.
func Exact(data string) Text { return Text{data: data} }

// Unknown is content of which nothing is known.
func Unknown() Text { return Text{spans: []span{{gap: anyLength}}} }

// Assumed is whole content of which some traits are not proven.
func Assumed(data string, hidden evidence.Hidden) Text { return Exact(data).Hiding(hidden) }

// Of is what one view shows.
func Of(view evidence.View) Text {
	t, _ := Unknown().Observe(view)
	return t
}

// Exact returns the content and whether it is proven.
func (t Text) Exact() (string, bool) { return t.data, t.spans == nil && t.end == unproven{} }

// Whole returns the known lines, and whether they are all of them. They may be unproven.
func (t Text) Whole() (string, bool) {
	for _, s := range t.spans {
		if s.gap != 0 {
			return t.data, false
		}
	}
	return t.data, true
}

// Known returns the known lines with nothing in place of the gaps.
func (t Text) Known() string { return t.data }

// IsUnknown reports whether t is nothing but a gap.
func (t Text) IsUnknown() bool {
	data, whole := t.Whole()
	return data == "" && !whole
}

// Hidden is every trait that is assumed somewhere in t.
func (t Text) Hidden() evidence.Hidden { return t.unproven().hidden }

// Doubt is every doubt on some part of t.
func (t Text) Doubt() Doubt { return t.unproven().doubt }

func (t Text) unproven() unproven {
	all := t.end
	for _, s := range t.spans {
		all = all.or(s.unproven)
	}
	return all
}

// Doubted casts doubt on all of t, and on where it ends.
func (t Text) Doubted(why Doubt) Text {
	if why == 0 || t.IsUnknown() && len(t.spans) == 1 && t.spans[0].gap == anyLength {
		return t
	}
	pieces := t.pieces()
	for i := range pieces {
		pieces[i].doubt |= why
	}
	return t.rebuilt(pieces, t.end.or(unproven{doubt: why}))
}

// Hiding marks traits as unproven, on the lines to which each can apply.
func (t Text) Hiding(hidden evidence.Hidden) Text {
	if hidden == 0 {
		return t
	}
	var marked []piece
	pieces := t.pieces()
	for i, p := range pieces {
		if p.gap != 0 {
			marked = append(marked, p)
			continue
		}
		applies := hidden
		if i > 0 {
			applies &^= evidence.LeadingBlanks | evidence.FirstIndent
		}
		if i < len(pieces)-1 {
			applies &^= evidence.TrailingBlanks
		}
		for _, part := range annotate(p.data, applies, i == 0, i == len(pieces)-1) {
			part.unproven = part.or(p.unproven)
			marked = append(marked, part)
		}
	}
	return t.rebuilt(marked, t.end.or(hiddenAtEnd(hidden, len(pieces) == 0)))
}

// Derived is what a filter made of t: all of it is as unproven as any part of t.
func (t Text) Derived(data string) Text {
	all := t.unproven()
	return build([]piece{{data: data, unproven: all}}, all.orEnd(data == ""))
}

// orEnd keeps what applies to the end of a file, which for an empty one is everything.
func (u unproven) orEnd(empty bool) unproven {
	if !empty {
		u.hidden &= evidence.TrailingBlanks
	}
	return u
}

// Concat joins texts byte by byte.
func Concat(texts ...Text) Text {
	var joined []piece
	var end unproven
	for _, t := range texts {
		for _, p := range t.pieces() {
			p.doubt |= end.doubt // what follows a doubted end has no certain line number
			joined = appendJoined(joined, p, end.hidden)
			end.hidden = 0
		}
		end = end.or(t.end)
	}
	return build(joined, end)
}

// appendJoined adds p, whose first line continues the last one if that has no line break.
func appendJoined(pieces []piece, p piece, seam evidence.Hidden) []piece {
	if len(pieces) == 0 && seam == 0 {
		return append(pieces, p)
	}
	head := piece{unproven: unproven{hidden: seam}}
	if n := len(pieces) - 1; n >= 0 && pieces[n].gap != 0 {
		head.hidden |= evidence.FirstIndent // the gap may end in mid-line
	} else if n >= 0 && !strings.HasSuffix(pieces[n].data, "\n") {
		start := lastLineStart(pieces[n].data)
		head.data, head.unproven = pieces[n].data[start:], head.or(pieces[n].unproven)
		pieces[n].data = pieces[n].data[:start]
	}
	if p.gap != 0 {
		if head.data != "" {
			head.data, head.doubt = head.data+"\n", head.doubt|UncertainEdit
			pieces = append(pieces, head)
		}
		return append(pieces, piece{gap: anyLength})
	}
	first := lineEnd(p.data)
	head.data, head.unproven = head.data+p.data[:first], head.or(p.unproven)
	p.data = p.data[first:]
	if p.data == "" {
		return append(pieces, head)
	}
	return append(pieces, head, p)
}

// Run is a stretch of known lines or, if Lines is empty, a gap.
type Run struct {
	Lines string
	// Missing is a gap's length in lines, or 0 if that is unknown.
	Missing int
}

// Runs divides t at its gaps.
func (t Text) Runs() []Run {
	var runs []Run
	start, offset := 0, 0
	for _, s := range t.spans {
		offset += s.size
		if s.gap == 0 {
			continue
		}
		if start < offset {
			runs = append(runs, Run{Lines: t.data[start:offset]})
		} else if len(runs) > 0 {
			runs[len(runs)-1].Missing = 0 // of two gaps in a row, one has no known length
			continue
		}
		runs, start = append(runs, Run{Missing: max(s.gap, 0)}), offset
	}
	if start < len(t.data) {
		runs = append(runs, Run{Lines: t.data[start:]})
	}
	return runs
}

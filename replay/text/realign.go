package text

import (
	"slices"

	"example.com/recover/evidence"
)

// realign puts a view in place of the doubted lines that it differs from, and returns the line where it went.
// The lines around it are a best guess. If that guess moves the view off its true line number, it stays in doubt too.
func (t Text) realign(view evidence.View, shown []piece) (Text, int) {
	end := hiddenAtEnd(view.Hidden, view.First == 1 && view.Text == "")
	if view.Whole() {
		return build(shown, end), 1
	}
	pieces := t.pieces()
	from, to := view.First-1, view.First-1+len(shown)
	if _, whole := t.Whole(); whole {
		from, to = bestFit(explode(pieces), shown, from)
	}
	before, rest, short := cut(pieces, from)
	if n := len(before) - 1; short > 0 && n >= 0 && before[n].gap == 0 && before[n].data[len(before[n].data)-1] != '\n' {
		before[n].data, short = before[n].data+"\n", short-1
	}
	_, after, _ := cut(rest, to-from)
	if view.AtEnd {
		after = nil
	} else {
		end = t.end.or(unproven{doubt: UnseenChange})
	}
	if from != view.First-1 {
		for i := range shown {
			shown[i].doubt = Drifted
		}
		end.doubt |= Drifted
	}
	return build(slices.Concat(before, []piece{{gap: short}}, shown, after), end), from + 1
}

// bestFit finds the range of old lines that shown replaces, by the lines that both hold exactly once.
// Lines that are not in doubt never move.
func bestFit(old, shown []piece, first int) (from, to int) {
	from, to = first, first+len(shown)
	proven := func(p piece) bool { return p.doubt == 0 }
	if first < len(old) && slices.ContainsFunc(old[first:], proven) {
		return from, to
	}
	floor := min(first, 1, len(old)) // the first line carries the byte order mark
	for i, line := range old[:min(first, len(old))] {
		if proven(line) {
			floor = i + 1
		}
	}
	inOld, inShown := uniqueLines(old[floor:]), uniqueLines(shown)
	anchored := false
	for i, line := range shown {
		key := anchorKey(line)
		at, found := inOld[key]
		if !found || at < 0 || inShown[key] < 0 || anchored && floor+at < from {
			continue
		}
		if !anchored && floor < first {
			from = max(floor, floor+at-i)
		}
		anchored, to = true, floor+at+len(shown)-i
	}
	return from, max(from, to)
}

// uniqueLines gives each line's index, or -1 if it is blank or repeated.
func uniqueLines(lines []piece) map[string]int {
	index := make(map[string]int, len(lines))
	for i, line := range lines {
		key := anchorKey(line)
		if _, seen := index[key]; seen || key == "" {
			i = -1
		}
		index[key] = i
	}
	return index
}

func anchorKey(line piece) string {
	return visible(line.data, evidence.BOM|evidence.FirstIndent|evidence.LineEndSpace|evidence.FinalNewline)
}

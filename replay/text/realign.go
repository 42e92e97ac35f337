package text

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// realign puts a view in place of the doubted lines that it differs from, and returns the line where it went.
// The lines around it are a best guess. If that guess moves the view off its true line number, it stays in doubt too.
func (t Text) realign(view evidence.View, shown []piece) (Text, int) {
	end := hiddenAtEnd(view.Hidden, view.First == 1 && view.Text == "")
	if view.Whole() {
		return build(shown, end), 1
	}
	pieces := t.pieces()
	shown = explode(shown)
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
	inShown := uniqueLines(shown, func(string) bool { return true })
	inOld := uniqueLines(old[floor:], func(key string) bool { _, found := inShown[key]; return found })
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

// uniqueLines gives the index of each wanted line that is not blank, or -1 if it is repeated.
func uniqueLines(lines []piece, wanted func(key string) bool) map[string]int {
	index := map[string]int{}
	for i, line := range lines {
		if key := anchorKey(line); key != "" && wanted(key) {
			if _, seen := index[key]; seen {
				i = -1
			}
			index[key] = i
		}
	}
	return index
}

func anchorKey(line piece) string {
	return strings.TrimSpace(strings.TrimPrefix(line.data, plaintext.BOM))
}

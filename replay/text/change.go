package text

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
)

// gapMark is the line that stands for a gap while a function changes partly known text.
const gapMark = "\x00\x01\x02\x01\x00"

// Transform applies a function over strings to t, in which each gap is a line that nothing matches.
// Lines that it leaves alone keep their standing; changed lines are as unproven as those around them.
// unique says that the change can only have happened where the function finds it, because the tool
// demands a single match. Otherwise a gap or a doubted line may have held another, and the result is in doubt.
func (t Text) Transform(unique bool, change func(string) (string, error)) (Text, error) {
	pieces := t.pieces()
	data, whole := t.Whole()
	if !whole {
		var marked strings.Builder
		for _, p := range pieces {
			marked.WriteString(p.data)
			if p.gap != 0 {
				marked.WriteString(gapMark + "\n")
			}
		}
		data = marked.String()
	}
	changed, err := change(data)
	if _, exact := t.Exact(); err != nil {
		return t, err
	} else if exact {
		return Exact(changed), nil
	}
	var result []piece
	var touched unproven
	end := t.end
	for {
		next := slices.IndexFunc(pieces, func(p piece) bool { return p.gap != 0 })
		if next < 0 {
			run, around := t.replaceRun(pieces, changed, end)
			touched = touched.or(around)
			if changed == "" {
				end = end.or(around)
			}
			if len(result) == 0 {
				t.data = changed // lets the result share these bytes
			}
			result = append(result, run...)
			break
		}
		lines, rest, found := strings.Cut(changed, gapMark)
		if !found {
			return Unknown(), nil
		}
		lines = lines[:strings.LastIndexByte(lines, '\n')+1] // a line joined to the gap is part of it
		run, around := t.replaceRun(pieces[:next], lines, unproven{})
		result, touched = append(append(result, run...), pieces[next]), touched.or(around)
		pieces, changed = pieces[next+1:], rest[lineEnd(rest):]
	}
	if !unique {
		touched.doubt = t.Doubt()
		if !whole {
			touched.doubt |= UncertainEdit
		}
	}
	return t.rebuilt(result, end).Doubted(touched.doubt), nil
}

// replaceRun turns a run of known pieces into the text changed. It returns what was unproven around the change.
func (t Text) replaceRun(run []piece, changed string, end unproven) ([]piece, unproven) {
	old := t.rebuilt(run, end).data
	if old == changed {
		return run, unproven{}
	}
	prefix, suffix := sharedLines(old, changed)
	// One more line on each side passes its traits on, such as line endings or being the first.
	prefix, suffix = lastLineStart(old[:prefix]), suffix-lineEnd(old[len(old)-suffix:])
	var before, after []piece
	var around unproven
	from, to, offset := prefix, len(old)-suffix, 0
	for _, p := range run {
		start, stop := offset, offset+len(p.data)
		offset = stop
		if start < to && stop > from {
			around = around.or(p.unproven)
		}
		if start < from {
			before = append(before, piece{data: p.data[:min(stop, from)-start], unproven: p.unproven})
		}
		if stop > to {
			after = append(after, piece{data: p.data[max(start, to)-start:], unproven: p.unproven})
		}
	}
	if suffix == 0 {
		around = around.or(end)
	}
	middle := piece{data: changed[prefix : len(changed)-suffix], unproven: around}
	return append(append(before, middle), after...), around
}

// stride is how many bytes are compared at once.
const stride = 128

// sharedStart measures, in bytes, the whole lines that a and b start with.
func sharedStart(a, b string) (size int) {
	shorter := min(len(a), len(b))
	for size+stride <= shorter && a[size:size+stride] == b[size:size+stride] {
		size += stride
	}
	for size < shorter && a[size] == b[size] {
		size++
	}
	return strings.LastIndexByte(a[:size], '\n') + 1
}

// sharedLines measures, in bytes, the whole lines that a and b share at the start and at the end.
func sharedLines(a, b string) (prefix, suffix int) {
	prefix = sharedStart(a, b)
	a, b = a[prefix:], b[prefix:]
	shorter := min(len(a), len(b))
	for suffix+stride <= shorter && a[len(a)-suffix-stride:len(a)-suffix] == b[len(b)-suffix-stride:len(b)-suffix] {
		suffix += stride
	}
	for suffix < shorter && a[len(a)-suffix-1] == b[len(b)-suffix-1] {
		suffix++
	}
	startsLine := func(s string) bool { return suffix == len(s) || s[len(s)-suffix-1] == '\n' }
	if !startsLine(a) || !startsLine(b) {
		suffix -= lineEnd(a[len(a)-suffix:])
	}
	return prefix, suffix
}

// Differing trims the lines that two texts share at both ends, and returns what is left of each.
func Differing(before, after string) (removed, added string) {
	prefix, suffix := sharedLines(before, after)
	return before[prefix : len(before)-suffix], after[prefix : len(after)-suffix]
}

// ApplyDiff makes a change that is known to have happened. Each hunk is first a view of the text before it,
// so it always finds a place; the match says whether the text was as expected.
func (t Text) ApplyDiff(diff evidence.Diff) (Text, Match) {
	if _, utf16 := t.fromUTF16(); utf16 {
		return t.Doubted(Superseded), Unchecked
	}
	worst, shift := Unchecked, 0
	for i, view := range diff.Before() {
		hunk := diff.Hunks[i]
		view.First += shift
		next, match, at := t.observe(view)
		t, worst = next.splice(at, hunk, view), max(worst, match)
		if at != view.First {
			t = t.Doubted(Drifted)
		}
		shift += strings.Count(hunk.New, "\n") - strings.Count(hunk.Old, "\n")
	}
	return t, worst
}

// splice replaces the lines that a hunk changes. Its outer context keeps the spelling that t has.
func (t Text) splice(at int, hunk evidence.Hunk, before evidence.View) Text {
	prefix, suffix := sharedLines(hunk.Old, hunk.New)
	removed, first := hunk.Old[prefix:len(hunk.Old)-suffix], at+strings.Count(hunk.Old[:prefix], "\n")
	atEnd := before.AtEnd && suffix == 0
	added := t.inForm(evidence.View{Text: hunk.New[prefix : len(hunk.New)-suffix], First: first, Hidden: before.Hidden})
	head, rest, _ := cut(t.pieces(), first-1)
	_, tail, _ := cut(rest, strings.Count(removed, "\n"))
	if removed != "" && !strings.HasSuffix(removed, "\n") {
		tail = nil
	}
	next := build(slices.Concat(head, annotate(added.Text, added.Hidden, first == 1, atEnd), tail), t.end)
	if first == 1 && added.Text == "" || atEnd && added.Text == "" {
		return next.Hiding(t.Hidden() & before.Hidden & (evidence.BOM | evidence.Encoding | evidence.FinalNewline))
	}
	return next
}

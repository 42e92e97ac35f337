package diff

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// maxCompared bounds the quadratic part of the work by lines, where a time limit would make the output vary.
const maxCompared = 8000

// run is a stretch of n lines that are equal from these indexes on.
type run struct{ old, new, n int }

// commonRuns lists in order what two versions share. Long ones are first cut at lines that are unique in both.
func commonRuns(old, new []string) []run {
	var anchors []run
	if len(old)+len(new) > maxCompared {
		anchors = uniqueInOrder(old, new)
	}
	var runs []run
	from := run{}
	for _, anchor := range append(anchors, run{len(old), len(new), 0}) {
		for _, r := range compare(old[from.old:anchor.old], new[from.new:anchor.new]) {
			runs = extend(runs, run{from.old + r.old, from.new + r.new, r.n})
		}
		runs = extend(runs, anchor)
		from = run{old: anchor.old + 1, new: anchor.new + 1}
	}
	return runs
}

func extend(runs []run, next run) []run {
	if n := len(runs); n > 0 && runs[n-1].old+runs[n-1].n == next.old && runs[n-1].new+runs[n-1].n == next.new {
		runs[n-1].n += next.n
	} else if next.n > 0 {
		runs = append(runs, next)
	}
	return runs
}

func compare(old, new []string) []run {
	head, tail := 0, 0
	for head < min(len(old), len(new)) && old[head] == new[head] {
		head++
	}
	for head+tail < min(len(old), len(new)) && old[len(old)-1-tail] == new[len(new)-1-tail] {
		tail++
	}
	runs, last := []run{{0, 0, head}}, run{len(old) - tail, len(new) - tail, tail}
	old, new = old[head:last.old], new[head:last.new]
	if len(old) == 0 || len(new) == 0 || len(old)+len(new) > maxCompared {
		return append(runs, last)
	}
	ids := make(map[string]rune)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	at := run{old: head, new: head}
	for _, piece := range differ.DiffMainRunes(asRunes(old, ids), asRunes(new, ids), false) {
		at.n = utf8.RuneCountInString(piece.Text)
		if piece.Type == diffmatchpatch.DiffEqual {
			runs = append(runs, at)
		}
		if piece.Type != diffmatchpatch.DiffInsert {
			at.old += at.n
		}
		if piece.Type != diffmatchpatch.DiffDelete {
			at.new += at.n
		}
	}
	return append(runs, last)
}

func asRunes(lines []string, ids map[string]rune) []rune {
	runes := make([]rune, len(lines))
	for i, line := range lines {
		if ids[line] == 0 {
			ids[line] = rune(len(ids) + 1)
		}
		runes[i] = ids[line]
	}
	return runes
}

// uniqueInOrder is the longest sequence of lines that occur once in each version, in the same order.
func uniqueInOrder(old, new []string) []run {
	inOld, inNew := onlyPlaces(old), onlyPlaces(new)
	type link struct {
		run
		previous *link
	}
	ends := []*link{nil} // ends[n] closes the best sequence of length n
	for i, line := range old {
		j, shared := inNew[line]
		if !shared || j < 0 || inOld[line] < 0 {
			continue
		}
		n := 1 + sort.Search(len(ends)-1, func(k int) bool { return ends[k+1].new > j })
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = &link{run{i, j, 1}, ends[n-1]}
	}
	var anchors []run
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		anchors = append(anchors, l.run)
	}
	slices.Reverse(anchors)
	return anchors
}

// onlyPlaces maps each line to its index, or to -1 if it repeats.
func onlyPlaces(lines []string) map[string]int {
	places := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, repeats := places[line]; repeats {
			i = -1
		}
		places[line] = i
	}
	return places
}

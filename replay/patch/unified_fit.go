package patch

import (
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"example.com/recover/replay/text"
)

// block is a hunk as lines with their endings, and the ends of the file to which it is tied.
type block struct {
	old, new          []string
	leading, trailing int
	atStart, atEnd    bool
}

// blockOf ties a hunk that has less context than usual to that end of the file, as each program does.
func blockOf(h *gitdiff.TextFragment, git bool) block {
	b := block{leading: int(h.LeadingContext), trailing: int(h.TrailingContext)}
	for _, line := range h.Lines {
		if line.Old() {
			b.old = append(b.old, line.Line)
		}
		if line.New() {
			b.new = append(b.new, line.Line)
		}
	}
	if git {
		b.atStart, b.atEnd = h.OldPosition <= 1, b.trailing == 0
	} else {
		b.atStart, b.atEnd = b.leading < b.trailing && h.OldPosition <= 1, b.trailing < b.leading
	}
	return b
}

// fuzzed drops outer context until each side has fuzz lines fewer than the longer one had.
func (b block) fuzzed(fuzz int) (fuzzed block, skipped int) {
	keep := max(max(b.leading, b.trailing)-fuzz, 0)
	front, back := max(b.leading-keep, 0), max(b.trailing-keep, 0)
	b.atStart, b.atEnd = b.atStart && b.leading < keep, b.atEnd && b.trailing < keep
	b.old, b.new = b.old[front:len(b.old)-back], b.new[front:len(b.new)-back]
	return b, front
}

// nearest finds the block from floor on, as close to guess as it can, looking forwards first.
func (b block) nearest(lines []string, floor, guess int) (int, bool) {
	last := len(lines) - len(b.old)
	guess = max(min(guess, last), floor)
	for distance := 0; guess+distance <= last || guess-distance >= floor; distance++ {
		for _, at := range [2]int{guess + distance, guess - distance} {
			if floor <= at && at <= last && (!b.atStart || at == 0) && (!b.atEnd || at == last) && slices.Equal(lines[at:at+len(b.old)], b.old) {
				return at, true
			}
		}
	}
	return 0, false
}

// fitHunks applies the hunks that fit, and reports whether any did not. Fuzz makes the result uncertain.
func fitHunks(content string, hunks []*gitdiff.TextFragment, git bool) (r result, rejected bool) {
	const maxFuzz = 2
	lines := slices.Collect(strings.Lines(content))
	floor, touched, shift := 0, 0, 0
	for _, h := range hunks {
		b, named := blockOf(h, git), int(h.OldPosition)-min(int(h.OldLines), 1)
		guess := named + shift
		if git { // it goes by the new side's number, and may look back
			floor, guess = 0, int(h.NewPosition)-1
		}
		at, found := b.nearest(lines, floor, guess)
		for fuzz, whole := 1, b; !found && !git && fuzz <= maxFuzz; fuzz++ {
			var skipped int
			b, skipped = whole.fuzzed(fuzz)
			at, found = b.nearest(lines, floor, guess+skipped)
			if found {
				named, b.trailing, r.doubt = named+skipped, 0, text.UncertainEdit
			}
		}
		if !found {
			rejected = true
			continue
		}
		// The programs differ on text that an earlier hunk touched, and on lines after one that has no ending.
		if at < touched || joinsLines(lines, at, b) {
			r.doubt = text.UncertainEdit
		}
		lines = slices.Replace(lines, at, at+len(b.old), b.new...)
		floor, shift = at+len(b.new)-b.trailing, at-named+len(b.new)-len(b.old)
		touched = max(touched+len(b.new)-len(b.old), at+len(b.new))
	}
	r.content = strings.Join(lines, "")
	return r, rejected
}

func joinsLines(lines []string, at int, b block) bool {
	open := func(lines []string) bool { return len(lines) > 0 && !strings.HasSuffix(lines[len(lines)-1], "\n") }
	return open(lines[:at]) || open(b.new) && at+len(b.old) < len(lines)
}

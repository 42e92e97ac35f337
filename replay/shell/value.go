package shell

import (
	"strings"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
)

// A shell value is a string that may have holes. No real value holds a NUL, so a hole is a NUL,
// a letter for its kind, what was written in its place, and another NUL. Joining values needs no care.
type holeKind byte

const (
	// anything is a value that could not be worked out.
	anything holeKind = '?'
	// neverSet is a variable that the records never set. It is unknown, but empty in a delete's target.
	neverSet holeKind = '-'
	// unlisted stands for the further matches of a search, which are files that the replay has never heard of.
	unlisted holeKind = '+'
	// candidate is a known file that may or may not be among the matches of a search.
	candidate holeKind = 'c'
	// arbitrary is a piece of a temporary name: unknown as text, but the same in every path.
	arbitrary holeKind = 't'
)

func hole(kind holeKind, written string) string {
	return "\x00" + string(rune(kind)) + strings.ReplaceAll(written, "\x00", "") + "\x00"
}

func isKnown(value string) bool { return strings.IndexByte(value, 0) < 0 }

func allKnown(values []string) bool {
	for _, value := range values {
		if !isKnown(value) {
			return false
		}
	}
	return true
}

// fill replaces each hole.
func fill(value string, with func(kind holeKind, written string) string) string {
	var filled strings.Builder
	for {
		before, rest, found := strings.Cut(value, "\x00")
		inside, after, closed := strings.Cut(rest, "\x00")
		if !found || !closed || inside == "" {
			if filled.Len() == 0 {
				return before
			}
			return filled.String() + before
		}
		filled.WriteString(before)
		filled.WriteString(with(holeKind(inside[0]), inside[1:]))
		value = after
	}
}

// fillKind replaces the holes of one kind, and leaves the others.
func fillKind(value string, kind holeKind, with func(written string) string) string {
	return fill(value, func(k holeKind, written string) string {
		if k == kind {
			return with(written)
		}
		return hole(k, written)
	})
}

func hasHole(value string, kind holeKind) (found bool) {
	fill(value, func(k holeKind, _ string) string {
		found = found || k == kind
		return ""
	})
	return found
}

func isUnlisted(value string) bool { return hasHole(value, unlisted) }

// spelled gives a value with each hole as it was written.
func spelled(value string) string {
	return fill(value, func(_ holeKind, written string) string { return written })
}

// derivedFrom is the value of an operation on one that has holes.
func derivedFrom(value, written string) string {
	if hasHole(value, unlisted) {
		return hole(unlisted, written)
	}
	return hole(anything, written)
}

// asText turns a value into content in which each line with a hole is a gap.
func asText(value string) text.Text {
	if isKnown(value) {
		return text.Exact(value)
	}
	// The environment has no lower-case names to speak of, so such a variable was most likely empty.
	guessed := fillKind(value, neverSet, func(name string) string {
		if strings.ToUpper(name) != name {
			return ""
		}
		return hole(neverSet, name)
	})
	if guessed != value {
		return asText(guessed).Doubted(text.UncertainEdit)
	}
	var runs []text.Text
	for rest := fill(value, func(holeKind, string) string { return "\x00" }); ; {
		at := strings.IndexByte(rest, 0)
		if at < 0 {
			return text.Concat(append(runs, text.Exact(rest))...)
		}
		runs = append(runs, text.Exact(plaintext.WholeLines(rest[:at])), text.Unknown())
		_, rest, _ = strings.Cut(rest[at:], "\n")
	}
}

// asValue turns content into a value, which is known only if the content is proven.
func asValue(content text.Text) string {
	if data, exact := content.Exact(); exact && isKnown(data) {
		return data
	}
	return hole(anything, "…")
}

// splitOutsideHoles splits a value at the separators, and keeps empty pieces.
func splitOutsideHoles(value string, separator func(byte) bool) []string {
	var pieces []string
	start, inHole := 0, false
	for i := range len(value) {
		if value[i] == 0 {
			inHole = !inHole
		} else if !inHole && separator(value[i]) {
			pieces, start = append(pieces, value[start:i]), i+1
		}
	}
	return append(pieces, value[start:])
}

func erase(string) string { return "" }

func nothing(holeKind, string) string { return "" }

func isVague(value string) bool { return !isKnown(value) && !isKnown(withTemporaries(value)) }

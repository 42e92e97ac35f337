package redact

import (
	"slices"
	"sort"
	"strings"
)

const markerStart = "[REDACTED:"

// Marker is what stands in place of a secret of this kind.
func Marker(kind Kind) string { return markerStart + string(kind) + "]" }

// HasMarker reports whether text holds what a recorder or publisher leaves in place of a value:
// REDACTED in capitals anywhere, or the word in lower case just inside [ ], < > or asterisks.
// It loads no rules and costs about two calls of strings.Contains.
func HasMarker(text string) bool {
	if strings.Contains(text, "REDACTED") {
		return true
	}
	// Searching from the word's rarest letter is the quickest.
	for rest := text; ; {
		before, after, ok := strings.Cut(rest, "dacted")
		if !ok {
			return false
		}
		if n := len(before); n >= 3 && strings.EqualFold(before[n-2:], "re") && after != "" {
			if opens := before[n-3]; (opens == '[' || opens == '<') && strings.IndexByte("]>: -_", after[0]) >= 0 ||
				opens == '*' && after[0] == '*' {
				return true
			}
		}
		rest = after
	}
}

// markers finds this redactor's own markers. An unknown kind does not count, or it could carry a secret.
func (r Redactor) markers(text string) []Finding {
	const longestKind = 80
	var markers []Finding
	for at := range occurrences(text, markerStart) {
		rest := text[at+len(markerStart):]
		name, _, closed := strings.Cut(rest[:min(len(rest), longestKind)], "]")
		kind := Kind(name)
		if closed && (kind.generic() || builtIn().kinds[kind] ||
			slices.ContainsFunc(r.patterns, func(p userPattern) bool { return p.kind == kind })) {
			markers = append(markers, Finding{at, at + len(Marker(kind)), kind})
		}
	}
	return markers
}

// outside cuts the markers out of the findings. Of one that held a marker, only parts with a letter or digit remain.
func outside(markers []Finding, text string, found []Finding) []Finding {
	if len(markers) == 0 {
		return found
	}
	var kept []Finding
	keep := func(start, end int, kind Kind) {
		if start < end && strings.ContainsAny(text[start:end], letters+digits) {
			kept = append(kept, Finding{start, end, kind})
		}
	}
	for _, f := range found {
		next := sort.Search(len(markers), func(i int) bool { return markers[i].End > f.Start })
		if next == len(markers) || markers[next].Start >= f.End {
			kept = append(kept, f)
			continue
		}
		for ; next < len(markers) && markers[next].Start < f.End; next++ {
			keep(f.Start, markers[next].Start, f.Kind)
			f.Start = markers[next].End
		}
		keep(f.Start, f.End, f.Kind)
	}
	return kept
}

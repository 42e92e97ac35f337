// Package redact is the one secret detector and redactor.
//
// Provider rules are read, as data, from the betterleaks module and matched here: none of its
// validation, allow comments or path exemptions apply, and nothing is loaded before the first search.
package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Kind names what was found: a rule's ID, a user's pattern, or one of the constants.
type Kind string

const (
	PrivateKey    Kind = "private-key"
	Authorization Kind = "authorization"
	URLPassword   Kind = "url-password"
	Password      Kind = "password"
	Assignment    Kind = "secret-assignment"
	KnownValue    Kind = "known-value"
)

// generic reports whether the kind was told from its surroundings and not from the value.
func (k Kind) generic() bool {
	return k == Authorization || k == URLPassword || k == Password || k == Assignment || k == KnownValue
}

// Finding is a secret at text[Start:End].
type Finding struct {
	Start, End int
	Kind       Kind
}

// Counts is the number of findings of each kind.
type Counts map[Kind]int

// Redactor finds and hides secrets. The zero value has the built-in rules only.
// It never changes, so it may be used concurrently.
type Redactor struct {
	patterns []userPattern
	allowed  []*regexp.Regexp
	known    *WordSet
}

type userPattern struct {
	kind    Kind
	pattern *regexp.Regexp
}

// Holds reports whether text has a secret in it.
func (r Redactor) Holds(text string) bool { return len(r.search(text, 0)) > 0 }

// Find lists the secrets in text, in order and without overlap.
// A value that is recognised in one place is also found wherever else it stands.
func (r Redactor) Find(text string) []Finding {
	found := r.search(text, 0)
	if values := distinctive(text, found); len(values) > 0 {
		found = append(found, r.admit(text, findExact(NewWordSet(values), text))...)
	}
	return merge(found)
}

// Redact replaces each secret with a marker, and keeps the line breaks that it spanned.
// Call it before any truncating or escaping, which could make a secret unrecognisable.
func (r Redactor) Redact(text string) (string, Counts) {
	found := r.Find(text)
	if len(found) == 0 {
		return text, nil
	}
	var out strings.Builder
	out.Grow(len(text))
	counts, done := Counts{}, 0
	for _, f := range found {
		out.WriteString(text[done:f.Start])
		out.WriteString(Marker(f.Kind))
		for _, c := range []byte(text[f.Start:f.End]) {
			if c == '\n' || c == '\r' {
				out.WriteByte(c)
			}
		}
		counts[f.Kind]++
		done = f.End
	}
	out.WriteString(text[done:])
	return out.String(), counts
}

// Text is Redact without the counts.
func (r Redactor) Text(text string) string {
	redacted, _ := r.Redact(text)
	return redacted
}

// Secrets returns copies of the values in text that are distinctive enough to hide in other texts: see Knowing.
func (r Redactor) Secrets(text string) []string { return distinctive(text, r.search(text, 0)) }

// Knowing returns a redactor that also hides these exact values. Those shorter than six bytes are ignored.
func (r Redactor) Knowing(values ...string) Redactor {
	var words []string
	if r.known != nil {
		words = slices.Clone(r.known.words)
	}
	for _, value := range values {
		if len(value) >= shortestKnown {
			words = append(words, value, jsonEscaped(value))
		}
	}
	if len(words) > 0 {
		slices.Sort(words)
		r.known = NewWordSet(slices.Compact(words))
	}
	return r
}

// Allows reports whether one of the user's allow entries matches all of value.
func (r Redactor) Allows(value string) bool {
	return slices.ContainsFunc(r.allowed, func(allow *regexp.Regexp) bool { return allow.MatchString(value) })
}

// search returns every match, unmerged. depth counts the encodings that were taken off text.
func (r Redactor) search(text string, depth int) []Finding {
	found := builtIn().find(text)
	for _, user := range r.patterns {
		for _, groups := range user.pattern.FindAllStringSubmatchIndex(text, -1) {
			start, end := secretGroup(groups, 0)
			found = append(found, Finding{start, end, user.kind})
		}
	}
	if r.known != nil {
		found = append(found, findExact(r.known, text)...)
	}
	if depth < deepestEncoding {
		inner := func(decoded string) []Finding { return r.search(decoded, depth+1) }
		found = append(found, findEncoded(text, inner)...)
		found = append(found, findEscaped(text, inner)...)
	}
	return r.admit(text, found)
}

// admit drops what the user allows and what is already a marker. It comes before merging,
// so that an allowed value never shelters a secret that overlaps it.
func (r Redactor) admit(text string, found []Finding) []Finding {
	if len(found) == 0 {
		return nil
	}
	found = slices.DeleteFunc(found, func(f Finding) bool { return f.Start == f.End || r.Allows(text[f.Start:f.End]) })
	return outside(r.markers(text), text, found)
}

// merge joins findings that overlap or touch. The most telling kind names the whole.
func merge(found []Finding) []Finding {
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), cmp.Compare(a.Kind, b.Kind))
	})
	merged := found[:0]
	for _, f := range found {
		if len(merged) == 0 || f.Start > merged[len(merged)-1].End {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, f.End)
		if last.Kind == KnownValue || last.Kind.generic() && !f.Kind.generic() {
			last.Kind = f.Kind
		}
	}
	return merged
}

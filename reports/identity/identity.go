// Package identity gathers the values that would tell who had an incident and in which project,
// and finds them in text, in the encoded forms in which they travel.
package identity

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/recover/evidence/redact"
)

// Kind says what a private value is.
type Kind string

const (
	User    Kind = "user"
	Host    Kind = "host"
	Named   Kind = "name" // from the user's settings
	Project Kind = "project"
	Branch  Kind = "branch"
	Session Kind = "session"
	Digest  Kind = "digest"
	Path    Kind = "path"
	File    Kind = "file"
	Folder  Kind = "folder"
	Secret  Kind = "secret"
)

// Set maps each private value to the kind under which it was first met.
type Set map[string]Kind

// Add takes in values. One with no letter or digit tells nothing.
func (s Set) Add(kind Kind, values ...string) {
	for _, value := range values {
		if _, known := s[value]; !known && strings.ContainsFunc(value, inWord) {
			s[value] = kind
		}
	}
}

// Match is a private value at text[Start:End].
type Match struct {
	Start, End int
	Kind       Kind
}

// Finder searches for the values of a Set. It may be used concurrently.
type Finder struct {
	// The spellings that are too short for words come last.
	spellings []spelling
	words     *redact.WordSet
	indexed   int
}

type spelling struct {
	text string
	kind Kind
	// whole says that it counts only as a word of its own, and not within a longer one.
	whole bool
}

// Finder prepares a search.
func (s Set) Finder() *Finder {
	var long, short []spelling
	for _, value := range slices.Sorted(maps.Keys(s)) {
		for _, form := range spellings(value, s[value]) {
			if len(form.text) < redact.ShortestWord {
				short = append(short, form)
			} else {
				long = append(long, form)
			}
		}
	}
	words := make([]string, len(long))
	for i, form := range long {
		words[i] = form.text
	}
	return &Finder{append(long, short...), redact.NewWordSet(words), len(long)}
}

// Find lists the private values in text, without regard to case, in order and merged where they overlap.
func (f *Finder) Find(text string) []Match {
	var matches []Match
	try := func(at int, form spelling) {
		if end := at + len(form.text); !form.whole || !joined(text, at) && !joined(text, end) {
			matches = append(matches, Match{at, end, form.kind})
		}
	}
	for at, word := range f.words.In(text) {
		try(at, f.spellings[word])
	}
	for _, form := range f.spellings[f.indexed:] {
		for at := range len(text) - len(form.text) + 1 {
			if strings.EqualFold(text[at:at+len(form.text)], form.text) {
				try(at, form)
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), cmp.Compare(a.Kind, b.Kind))
	})
	merged := matches[:0]
	for _, m := range matches {
		if n := len(merged); n > 0 && m.Start < merged[n-1].End {
			merged[n-1].End = max(merged[n-1].End, m.End)
		} else {
			merged = append(merged, m)
		}
	}
	return merged
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// joined reports whether a word runs across text[at]. One ends at a capital, between letters and digits,
// after an escape, and anywhere in a script that has no case, since many of those have no spaces.
func joined(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	if at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%' {
		return false
	}
	return unicode.IsDigit(before) && unicode.IsDigit(after) || unicode.IsUpper(before) && unicode.IsUpper(after) ||
		(unicode.IsLower(before) || unicode.IsUpper(before)) && unicode.IsLower(after)
}

// spellings gives a value as it is, and as paths, URLs, JSON, HTML, base64 and hex would have it.
func spellings(value string, kind Kind) []spelling {
	forms := []string{value}
	if strings.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf }) {
		lower := strings.ToLower(value)
		first, size := utf8.DecodeRuneInString(lower)
		forms = append(forms, lower, strings.ToUpper(value), string(unicode.ToTitle(first))+lower[size:],
			norm.NFC.String(value), norm.NFD.String(value), asciiEscaped(value))
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf || !inWord(r) && r != '-' }) {
		forms = append(forms, url.QueryEscape(value), (&url.URL{Path: value}).EscapedPath(), html.EscapeString(value))
	}
	if strings.Contains(value, "/") {
		for _, slash := range []string{`\`, `\\`, `\/`, "."} {
			forms = append(forms, strings.ReplaceAll(value, "/", slash))
		}
		forms = append(forms, strings.Map(dash, value))
	}
	slices.Sort(forms)
	var all []spelling
	for _, form := range slices.Compact(forms) {
		if strings.ContainsFunc(form, inWord) {
			all = append(all, spelling{form, kind, true})
		}
	}
	return append(all, encodings(value, kind)...)
}

// encodings leaves out what is short enough to turn up by chance.
func encodings(value string, kind Kind) []spelling {
	const shortest, longest = 8, 96
	if kind == Digest {
		return nil
	}
	value = value[:min(len(value), longest)]
	var all []spelling
	if len(value) >= shortest-2 {
		all = append(all, spelling{hex.EncodeToString([]byte(value)), kind, false})
	}
	// Base64 spells a value in three ways, by where it starts. Only its whole groups are certain.
	for skip := range min(3, len(value)) {
		groups := value[skip : len(value)-(len(value)-skip)%3]
		if encoded := base64.StdEncoding.EncodeToString([]byte(groups)); len(encoded) >= shortest {
			all = append(all, spelling{encoded, kind, false})
		}
	}
	if encoded := base64.StdEncoding.EncodeToString([]byte(value)); len(encoded) == shortest {
		all = append(all, spelling{encoded, kind, true})
	}
	return all
}

// dash is how agents make a folder's name from a path.
func dash(r rune) rune {
	if r < utf8.RuneSelf && inWord(r) {
		return r
	}
	return '-'
}

func asciiEscaped(value string) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(value)) {
		if unit < utf8.RuneSelf {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

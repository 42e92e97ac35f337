// Package glob matches shell patterns, in which "*" also matches a slash.
package glob

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote escapes text so that it matches only itself.
func Quote(text string) string {
	if !strings.ContainsAny(text, `*?[]\`) {
		return text
	}
	var quoted strings.Builder
	for i := range len(text) {
		if strings.IndexByte(`*?[]\`, text[i]) >= 0 {
			quoted.WriteByte('\\')
		}
		quoted.WriteByte(text[i])
	}
	return quoted.String()
}

// Unquote gives the one text that a pattern with no wildcard matches.
func Unquote(pattern string) string {
	var text strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		text.WriteByte(pattern[i])
	}
	return text.String()
}

// IsPattern reports whether pattern has a wildcard.
func IsPattern(pattern string) bool {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if _, size := class(pattern[i:], 0); size > 0 {
				return true
			}
		}
	}
	return false
}

// Match reports whether pattern matches all of text.
func Match(pattern, text string) bool {
	starred, afterStar, retry := false, "", ""
	for {
		if rest, star := strings.CutPrefix(pattern, "*"); star {
			starred, pattern, afterStar, retry = true, rest, rest, text
			continue
		}
		if text == "" {
			return pattern == ""
		}
		r, width := utf8.DecodeRuneInString(text)
		if size := step(pattern, r, text[:width]); size > 0 {
			pattern, text = pattern[size:], text[width:]
			continue
		}
		if !starred {
			return false
		}
		_, width = utf8.DecodeRuneInString(retry)
		retry = retry[width:]
		pattern, text = afterStar, retry
	}
}

// step gives the length of the first element of pattern if that matches one character, else 0.
func step(pattern string, r rune, char string) int {
	escape := 0
	switch {
	case pattern == "":
		return 0
	case pattern[0] == '?':
		return 1
	case pattern[0] == '\\' && len(pattern) > 1:
		escape = 1
	case pattern[0] == '[':
		if in, size := class(pattern, r); in {
			return size
		} else if size > 0 {
			return 0
		}
	}
	if strings.HasPrefix(pattern[escape:], char) {
		return escape + len(char)
	}
	return 0
}

// class reads a bracket expression. Its size is 0 if it is never closed.
func class(pattern string, r rune) (in bool, size int) {
	rest := pattern[1:]
	negated := strings.HasPrefix(rest, "!") || strings.HasPrefix(rest, "^")
	if negated {
		rest = rest[1:]
	}
	next := func() rune {
		if len(rest) > 1 && rest[0] == '\\' {
			rest = rest[1:]
		}
		member, width := utf8.DecodeRuneInString(rest)
		rest = rest[width:]
		return member
	}
	for first := true; rest != ""; first = false {
		if rest[0] == ']' && !first {
			return in != negated, len(pattern) - len(rest) + 1
		}
		if end := strings.Index(rest, ":]"); strings.HasPrefix(rest, "[:") && end > 1 {
			in, rest = in || InClass(rest[2:end], r), rest[end+2:]
			continue
		}
		low := next()
		high := low
		if len(rest) > 1 && rest[0] == '-' && rest[1] != ']' {
			rest = rest[1:]
			high = next()
		}
		in = in || low <= r && r <= high
	}
	return false, 0
}

// InClass reports whether r belongs to a POSIX class such as "alpha".
func InClass(name string, r rune) bool {
	switch name {
	case "alpha":
		return unicode.IsLetter(r)
	case "digit":
		return '0' <= r && r <= '9'
	case "alnum":
		return InClass("alpha", r) || InClass("digit", r)
	case "upper":
		return unicode.IsUpper(r)
	case "lower":
		return unicode.IsLower(r)
	case "space":
		return unicode.IsSpace(r)
	case "blank":
		return r == ' ' || r == '\t'
	case "punct":
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	case "cntrl":
		return unicode.IsControl(r)
	case "print":
		return unicode.IsPrint(r)
	case "graph":
		return unicode.IsPrint(r) && r != ' '
	case "xdigit":
		return unicode.Is(unicode.ASCII_Hex_Digit, r)
	}
	return false
}

// Prefix is the length of the shortest or longest start of text that matches, or -1.
func Prefix(pattern, text string, longest bool) int {
	return search(len(text), longest, func(n int) bool { return Match(pattern, text[:n]) })
}

// Suffix is the length of the shortest or longest end of text that matches, or -1.
func Suffix(pattern, text string, longest bool) int {
	return search(len(text), longest, func(n int) bool { return Match(pattern, text[len(text)-n:]) })
}

func search(most int, longest bool, matches func(int) bool) int {
	for i := range most + 1 {
		if longest {
			i = most - i
		}
		if matches(i) {
			return i
		}
	}
	return -1
}

// Replace substitutes the first longest match, or all of them.
func Replace(pattern, text, with string, all bool) string {
	if !IsPattern(pattern) && all {
		return strings.ReplaceAll(text, Unquote(pattern), with)
	} else if !IsPattern(pattern) {
		return strings.Replace(text, Unquote(pattern), with, 1)
	}
	var result strings.Builder
	for text != "" {
		n := Prefix(pattern, text, true)
		if n <= 0 {
			result.WriteByte(text[0])
			text = text[1:]
			continue
		}
		result.WriteString(with)
		text = text[n:]
		if !all {
			break
		}
	}
	return result.String() + text
}

// SortedInEveryLocale reports whether texts in byte order are also in the order of the usual locales,
// which compare letters without their case and may pass over punctuation. No record names the locale.
func SortedInEveryLocale(texts []string) bool {
	for i := 1; i < len(texts); i++ {
		a, b := texts[i-1], texts[i]
		if a != b && !(before(a, b, false) && before(a, b, true)) {
			return false
		}
	}
	return true
}

// before compares by letters and digits, with all else either dropped or ranked equal and first.
func before(a, b string, keepPunctuation bool) bool {
	key := func(text string) []rune {
		var key []rune
		for _, r := range strings.ToLower(text) {
			if r >= utf8.RuneSelf || InClass("alnum", r) {
				key = append(key, r)
			} else if keepPunctuation {
				key = append(key, ' ')
			}
		}
		return key
	}
	x, y := key(a), key(b)
	same := 0
	for same < len(x) && same < len(y) && x[same] == y[same] {
		same++
	}
	foreign := func(r rune) bool { return r >= utf8.RuneSelf }
	if slices.ContainsFunc(x[same:min(same+1, len(x))], foreign) || slices.ContainsFunc(y[same:min(same+1, len(y))], foreign) {
		return false
	}
	return slices.Compare(x, y) < 0 || a == "" && keepPunctuation
}

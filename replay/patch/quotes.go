package patch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

func replaceAnyQuotes(content string, r evidence.Replacement, e *evidence.Edit) (result, error) {
	if !strings.ContainsAny(r.Old, `'"‘’“”`) || index(content, r.Old) >= 0 {
		return replaceLiteral(content, r, e)
	}
	found, ok := findMapped(content, r.Old, straightQuote)
	if !ok {
		return result{}, ErrConflict
	}
	r.Old = found
	var doubt text.Doubt
	if curled := curl(r.New, found); e.Rules.Matcher == evidence.CurlingQuotes && curled != r.New {
		// Only the recorded diff shows which quotes were written.
		if shows(e.Diff, curled) {
			r.New = curled
		} else if !shows(e.Diff, r.New) {
			r.New, doubt = curled, text.UncertainEdit
		}
	}
	replaced, err := replaceLiteral(content, r, e)
	replaced.doubt = doubt
	return replaced, err
}

// findMapped returns the first stretch of content that equals old once the characters of both are made plain.
func findMapped(content, old string, plain func(rune) rune) (string, bool) {
	before, _, ok := strings.Cut(strings.Map(plain, content), strings.Map(plain, old))
	if !ok {
		return "", false
	}
	start, runes := utf8.RuneCountInString(before), []rune(content)
	return string(runes[start : start+utf8.RuneCountInString(old)]), true
}

func straightQuote(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	}
	return r
}

// curl turns straight quotes curly, for each kind of quote that is curly in like.
func curl(s, like string) string {
	double, single := strings.ContainsAny(like, "“”"), strings.ContainsAny(like, "‘’")
	previous := ' '
	return strings.Map(func(r rune) rune {
		opens := unicode.IsSpace(previous) || strings.ContainsRune("([{—–", previous)
		previous = r
		switch {
		case r == '"' && double && opens:
			return '“'
		case r == '"' && double:
			return '”'
		case r == '\'' && single && opens:
			return '‘'
		case r == '\'' && single:
			return '’'
		}
		return r
	}, s)
}

// shows reports whether one of the diff's hunks holds the fragment afterwards, indentation aside.
func shows(diff *evidence.Diff, fragment string) bool {
	squeezed := func(s string) string { return strings.Join(strings.Fields(s), "") }
	fragment = squeezed(fragment)
	return diff != nil && slices.ContainsFunc(diff.Hunks, func(h evidence.Hunk) bool {
		return strings.Count(squeezed(h.New), fragment) > strings.Count(squeezed(h.Old), fragment)
	})
}

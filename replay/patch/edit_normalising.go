package patch

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// replaceNormalising gives every line the ending of the file's first, whatever the replacements touch.
func replaceNormalising(content string, replacements []evidence.Replacement) (result, error) {
	body, marked := strings.CutPrefix(content, plaintext.BOM)
	firstLine, _, broken := strings.Cut(body, "\n")
	original := plaintext.OnlyLF(body)
	if slices.ContainsFunc(replacements, func(r evidence.Replacement) bool { return !strings.Contains(original, plaintext.OnlyLF(r.Old)) }) {
		original = looseForm(original)
	}
	edited, ok := replaceAtOnce(original, replacements)
	if !ok || edited == original {
		return result{}, ErrConflict
	}
	if broken && strings.HasSuffix(firstLine, "\r") {
		edited = plaintext.ToCRLF(edited)
	}
	if marked {
		edited = plaintext.BOM + edited
	}
	return result{content: edited}, nil
}

// replaceAtOnce needs each old string to occur once, even loosely, and apart from the others.
func replaceAtOnce(content string, replacements []evidence.Replacement) (string, bool) {
	type match struct {
		from, to int
		with     string
	}
	loose := looseForm(content)
	matches := make([]match, len(replacements))
	for i, r := range replacements {
		old := plaintext.OnlyLF(r.Old)
		if !strings.Contains(content, old) {
			old = looseForm(old)
		}
		at := strings.Index(content, old)
		if old == "" || at < 0 || strings.Count(loose, looseForm(old)) > 1 {
			return "", false
		}
		matches[i] = match{at, at + len(old), plaintext.OnlyLF(r.New)}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.from, b.from) })
	var edited strings.Builder
	done := 0
	for _, m := range matches {
		if m.from < done {
			return "", false
		}
		edited.WriteString(content[done:m.from])
		edited.WriteString(m.with)
		done = m.to
	}
	return edited.String() + content[done:], true
}

func looseForm(s string) string {
	lines := strings.Split(norm.NFKC.String(s), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, isSpace)
	}
	return strings.Map(plainPunctuation, strings.Join(lines, "\n"))
}

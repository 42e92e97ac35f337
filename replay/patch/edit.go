package patch

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
)

// matcher makes one replacement, whose old string is not empty, in content as its tool reads it.
// It returns ErrConflict if the tool would refuse.
type matcher func(content string, r evidence.Replacement, e *evidence.Edit) (result, error)

func matcherOf(m evidence.Matcher) matcher {
	switch m {
	case evidence.AnyQuotes, evidence.CurlingQuotes:
		return replaceAnyQuotes
	case evidence.AnyPunctuation:
		return replaceAnyPunctuation
	case evidence.Cascade:
		return replaceCascading
	case evidence.Guessed:
		return replaceGuessing
	}
	return replaceLiteral
}

// Edit makes all of the replacements or none. An empty old string fills a blank file.
func Edit(before text.Text, e evidence.Edit) (text.Text, error) {
	if before.IsUnknown() {
		return before, ErrUnplaced
	}
	unique := !slices.ContainsFunc(e.Replacements, func(r evidence.Replacement) bool { return r.All })
	after, err := transform(before, unique, func(content string) (result, error) { return editBytes(content, &e) })
	unseen := evidence.BOM | evidence.Encoding
	if e.Rules.Endings != evidence.AsGiven {
		unseen |= evidence.LineEndings
	}
	if errors.Is(err, ErrConflict) && !proven(before, unseen) {
		return before, ErrUnplaced
	}
	return after, err
}

// editBytes decodes a file as the tool does, edits it, and encodes it again.
func editBytes(content string, e *evidence.Edit) (result, error) {
	if encoding := utf16Of(content); encoding != nil && e.Rules.UTF16 {
		r, err := editLines(decode(encoding, content), e)
		r.content = encode(encoding, r.content)
		return r, err
	}
	if e.Rules.Invalid != evidence.KeepsInvalid && !utf8.ValidString(content) {
		if e.Rules.Invalid == evidence.RefusesInvalid {
			return result{}, ErrConflict
		}
		content = decode(unicode.UTF8, content)
	}
	return editLines(content, e)
}

// editLines sets the file's line endings aside while it is edited.
func editLines(content string, e *evidence.Edit) (result, error) {
	if e.Rules.Endings == evidence.AsGiven || strings.IndexByte(content, '\r') < 0 {
		return replaceEach(content, e)
	}
	r, err := replaceEach(plaintext.ToLF(content), e)
	converted, unsure := withEndings(e.Rules.Endings, content, r.content)
	if unsure != 0 && e.Rules.Endings == evidence.UniformCRLF {
		converted = keepUntouched(content, r.content, e.Rules.Matcher == evidence.ByDiff)
	}
	r.content, r.hidden = converted, r.hidden|unsure
	return r, err
}

func replaceEach(content string, e *evidence.Edit) (result, error) {
	switch e.Rules.Matcher {
	case evidence.Normalising:
		return replaceNormalising(content, e.Replacements)
	case evidence.ByDiff:
		return replaceByDiff(content, e.Diff)
	}
	all := result{content: content}
	for _, r := range e.Replacements {
		replace := matcherOf(e.Rules.Matcher)
		if r.Old == "" {
			replace = fillBlank
		}
		step, err := replace(all.content, r, e)
		if err != nil {
			return result{}, err
		}
		all = result{step.content, all.hidden | step.hidden, all.doubt | step.doubt}
	}
	return all, nil
}

func fillBlank(content string, r evidence.Replacement, _ *evidence.Edit) (result, error) {
	if strings.TrimSpace(content) != "" {
		return result{}, ErrConflict
	}
	return result{content: r.New}, nil
}

func replaceLiteral(content string, r evidence.Replacement, e *evidence.Edit) (result, error) {
	from, to := stretchWith(content, r.Old)
	matches := 1
	if to-from != len(r.Old) {
		matches = strings.Count(content[from:to], r.Old)
	}
	if matches == 0 || matches > 1 && !r.All || r.Old == r.New && len(e.Replacements) == 1 {
		return result{}, ErrConflict
	}
	if e.Rules.EmptyTakesNewline && r.New == "" && !strings.HasSuffix(r.Old, "\n") && strings.Contains(content[from:], r.Old+"\n") {
		r.Old, to = r.Old+"\n", len(content)
	}
	if len(r.New) > len(r.Old) && matches > maxGrowth/(len(r.New)-len(r.Old)) {
		return result{}, ErrUnplaced
	}
	return result{content: content[:from] + strings.Replace(content[from:to], r.Old, r.New, matches) + content[to:]}, nil
}

// stretchWith gives the part of content that holds every occurrence of old.
func stretchWith(content, old string) (from, to int) {
	from = index(content, old)
	if from < 0 {
		return 0, 0
	}
	to = from + len(old)
	if index(content[to:], old) >= 0 {
		to = len(content)
	}
	return from, to
}

// index is strings.Index, which is several times slower for a long string than for its start.
func index(content, old string) int {
	const short = 32
	from := strings.Index(content, old[:min(len(old), short)])
	if from < 0 {
		return -1
	}
	if at := strings.Index(content[from:], old); at >= 0 {
		return from + at
	}
	return -1
}

// maxGrowth bounds the bytes that one replacement may add, so that a small record cannot exhaust memory.
const maxGrowth = 256 << 20

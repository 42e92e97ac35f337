package patch

import (
	"strings"
	"unicode/utf8"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

func replaceAnyPunctuation(content string, r evidence.Replacement, e *evidence.Edit) (result, error) {
	if strings.Contains(content, r.Old) {
		return replaceLiteral(content, r, e)
	}
	if found, ok := findMapped(content, r.Old, plainPunctuation); ok {
		r.Old = found
		return replaceLiteral(content, r, e)
	}
	lines, wanted := strings.Split(content, "\n"), strings.Split(strings.TrimSuffix(r.Old, "\n"), "\n")
	at := indexLines(lines, wanted, func(line string) string { return trimEnd(strings.Map(plainPunctuation, line)) })
	if at < 0 {
		return result{}, ErrConflict
	}
	r.Old = strings.Join(lines[at:at+len(wanted)], "\n") + r.Old[len(strings.TrimSuffix(r.Old, "\n")):]
	replaced, err := replaceLiteral(content, r, e)
	replaced.doubt = text.UncertainEdit // how the tool treats the line break after such a match is not known
	return replaced, err
}

// replaceGuessing cannot tell that the tool would refuse, since it may match loosely.
func replaceGuessing(content string, r evidence.Replacement, e *evidence.Edit) (result, error) {
	replaced, err := replaceLiteral(content, r, e)
	if err != nil {
		return result{}, ErrUnplaced
	}
	replaced.doubt = text.UncertainEdit
	return replaced, nil
}

// replaceByDiff applies each hunk at its own line number, in content that it must fit exactly.
func replaceByDiff(content string, diff *evidence.Diff) (result, error) {
	if diff == nil || !utf8.ValidString(content) {
		return result{}, ErrUnplaced
	}
	var edited strings.Builder
	line := 1
	for _, hunk := range diff.Hunks {
		for ; line < hunk.OldFirst && strings.Contains(content, "\n"); line++ {
			end := strings.IndexByte(content, '\n') + 1
			edited.WriteString(content[:end])
			content = content[end:]
		}
		rest, fits := strings.CutPrefix(content, hunk.Old)
		if atEnd := hunk.Trailing < diff.Context; !fits || line != hunk.OldFirst || atEnd && rest != "" {
			return result{}, ErrConflict
		}
		edited.WriteString(hunk.New)
		content, line = rest, line+strings.Count(hunk.Old, "\n")
	}
	return result{content: edited.String() + content}, nil
}

package patch

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
)

// parseLenient reads whatever looks like a section between the markers, and skips the rest.
func parseLenient(patch string) ([]section, error) {
	lines := strings.Split(patch, "\n")
	marker := func(wanted string) int {
		return slices.IndexFunc(lines, func(line string) bool { return trim(line) == wanted })
	}
	begin, end := marker(beginPatch), marker(endPatch)
	if begin < 0 || end < begin {
		return nil, ErrMalformed
	}
	var sections []section
	for lines = lines[begin+1 : end]; len(lines) > 0; {
		s, rest, ok := lenientSection(lines)
		lines = rest
		if ok {
			sections = append(sections, s)
		}
	}
	if len(sections) == 0 {
		return nil, ErrMalformed
	}
	return lastForEachFile(sections), nil
}

func lenientSection(lines []string) (s section, rest []string, ok bool) {
	for _, op := range []operation{addFile, deleteFile, updateFile} {
		if path, found := strings.CutPrefix(lines[0], strings.TrimSpace(string(op))); found {
			s = section{operation: op, path: trim(path)}
		}
	}
	rest = lines[1:]
	if s.path == "" {
		return s, rest, false
	}
	if len(rest) > 0 && s.operation == updateFile {
		if path, moved := strings.CutPrefix(rest[0], strings.TrimSpace(moveTo)); moved {
			s.moveTo, rest = trim(path), rest[1:]
		}
	}
	for ; len(rest) > 0 && !strings.HasPrefix(rest[0], "***"); rest = rest[1:] {
		s.addLenient(rest[0])
	}
	s.added, s.source = withoutEmptyLast(s.added), lines[:len(lines)-len(rest)]
	return s, rest, true
}

func (s *section) addLenient(line string) {
	header, opens := strings.CutPrefix(line, "@@")
	switch {
	case line == "":
	case s.operation == addFile && line[0] == '+':
		s.added = append(s.added, line[1:])
	case opens:
		s.hunks = append(s.hunks, hunk{header: trim(header), hasHeader: trim(header) != ""})
	case len(s.hunks) > 0 && strings.IndexByte(" -+", line[0]) >= 0:
		last := &s.hunks[len(s.hunks)-1]
		last.lines = append(last.lines, line)
	}
}

// lastForEachFile drops the writes that a later one replaces, as each is computed from the original file.
func lastForEachFile(sections []section) []section {
	written := map[string]bool{}
	var kept []section
	for _, s := range slices.Backward(sections) {
		if !written[s.path] || s.moveTo != "" {
			kept = append(kept, s)
		}
		written[s.path] = true
	}
	slices.Reverse(kept)
	return kept
}

func rewriteLenient(content string, hunks []hunk) (result, error) {
	content, marked := strings.CutPrefix(decode(unicode.UTF8, content), plaintext.BOM)
	r, err := finder{plain: plainProse}.rewrite(content, hunks)
	if marked {
		r.content = plaintext.BOM + strings.TrimPrefix(r.content, plaintext.BOM)
	}
	return r, err
}

// plainProse knows the ellipsis, but neither the minus sign nor any space but the non-breaking one.
func plainProse(line string) string {
	return strings.Map(func(r rune) rune {
		if plain := plainPunctuation(r); r != '−' && (plain != ' ' || r == '\u00a0') {
			return plain
		}
		return r
	}, strings.ReplaceAll(line, "…", "..."))
}

// guessUpdate gives the likeliest result of an applier that is not known. A digest or a view can confirm it.
func guessUpdate(content string, hunks []hunk) (result, error) {
	r, err := preserve(content, hunks)
	if err != nil {
		return r, ErrUnplaced
	}
	if !strings.HasSuffix(content, "\n") {
		r.content = strings.TrimSuffix(strings.TrimSuffix(r.content, "\n"), "\r")
	}
	r.doubt = text.UncertainEdit
	return r, nil
}

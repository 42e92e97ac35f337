package patch

import (
	"slices"
	"strings"
	"unicode"
)

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	endOfFile  = "*** End of File"
	moveTo     = "*** Move to: "
)

type operation string

const (
	addFile    operation = "*** Add File: "
	deleteFile operation = "*** Delete File: "
	updateFile operation = "*** Update File: "
)

// section is what an envelope asks of one file.
type section struct {
	operation    operation
	path, moveTo string
	// added is a new file's lines, without their endings.
	added []string
	hunks []hunk
	// source is the section's own lines in the envelope.
	source []string
}

// hunk is one "@@" block of an update.
type hunk struct {
	header    string
	hasHeader bool
	// lines each begin with ' ', '-' or '+'.
	lines []string
	atEnd bool
}

// side gives the hunk's lines before ('-') or after ('+') the change.
func (h hunk) side(sign byte) []string {
	var lines []string
	for _, line := range h.lines {
		if line[0] == ' ' || line[0] == sign {
			lines = append(lines, line[1:])
		}
	}
	return lines
}

// grammar is a version of the envelope language.
type grammar struct {
	// padded lets whitespace follow a marker, the end marker repeat, and a line end in two CRs.
	padded bool
}

func (g grammar) parse(patch string) ([]section, error) {
	lines, ok := g.body(patch)
	if !ok || len(lines) == 0 {
		return nil, ErrMalformed
	}
	var sections []section
	for len(lines) > 0 {
		s, ok := openSection(lines[0])
		if !ok {
			return nil, ErrMalformed
		}
		rest := lines[1:]
		switch s.operation {
		case addFile:
			for ; len(rest) > 0 && strings.HasPrefix(rest[0], "+"); rest = rest[1:] {
				s.added = append(s.added, rest[0][1:])
			}
		case updateFile:
			rest, ok = g.update(&s, rest)
			if !ok {
				return nil, ErrMalformed
			}
		}
		s.source = lines[:len(lines)-len(rest)]
		sections, lines = append(sections, s), rest
	}
	return sections, nil
}

// body gives the lines between the envelope's markers.
func (g grammar) body(patch string) ([]string, bool) {
	lines := strings.Split(strings.TrimSpace(patch), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
		if g.padded {
			lines[i] = strings.TrimSuffix(lines[i], "\r")
		}
	}
	if last := len(lines) - 1; last >= 3 && slices.Contains([]string{"<<EOF", "<<'EOF'", `<<"EOF"`}, lines[0]) && strings.HasSuffix(lines[last], "EOF") {
		lines = lines[1:last]
	}
	is := func(line, marker string) bool { return line == marker || g.padded && strings.TrimSpace(line) == marker }
	if len(lines) < 2 || !is(lines[0], beginPatch) || !is(lines[len(lines)-1], endPatch) {
		return nil, false
	}
	lines = lines[1 : len(lines)-1]
	for g.padded && len(lines) > 0 && g.marker(lines[len(lines)-1]) == endPatch {
		lines = lines[:len(lines)-1]
	}
	return lines, true
}

// marker is the line as it is compared with the markers within an update.
func (g grammar) marker(line string) string {
	if g.padded {
		return trimEnd(line)
	}
	return line
}

func trimEnd(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

func openSection(line string) (section, bool) {
	line = strings.TrimSpace(line)
	for _, op := range []operation{addFile, deleteFile, updateFile} {
		if path, ok := strings.CutPrefix(line, string(op)); ok {
			return section{operation: op, path: path}, true
		}
	}
	return section{}, false
}

// update reads the body of an update section, and returns the lines after it.
func (g grammar) update(s *section, lines []string) (rest []string, ok bool) {
	if len(lines) > 0 {
		if path, moved := strings.CutPrefix(g.marker(lines[0]), moveTo); moved {
			s.moveTo, lines = path, lines[1:]
		}
	}
	for ; len(lines) > 0; lines = lines[1:] {
		if marker := g.marker(lines[0]); strings.HasPrefix(marker, "***") && marker != endOfFile {
			break
		}
		if !g.addLine(s, lines[0]) {
			return nil, false
		}
	}
	return lines, len(s.hunks) > 0 && !slices.ContainsFunc(s.hunks, func(h hunk) bool { return len(h.lines) == 0 })
}

func (g grammar) addLine(s *section, line string) bool {
	marker, opened := g.marker(line), len(s.hunks) > 0
	if header, has := strings.CutPrefix(marker, "@@ "); has || marker == "@@" {
		s.hunks = append(s.hunks, hunk{header: header, hasHeader: has})
		return true
	}
	blank := strings.TrimSpace(line) == ""
	switch {
	case !opened && marker == endOfFile:
		return g.padded
	case !opened && blank && !g.padded:
		return true
	case !opened:
		s.hunks = append(s.hunks, hunk{})
	}
	h := &s.hunks[len(s.hunks)-1]
	switch {
	case h.atEnd:
		return blank
	case marker == endOfFile:
		h.atEnd = true
	case line == "":
		h.lines = append(h.lines, " ")
	case strings.IndexByte(" -+", line[0]) >= 0:
		h.lines = append(h.lines, line)
	default:
		return false
	}
	return true
}

package rendered

import (
	"errors"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
)

// ErrHunk reports a hunk whose header is unreadable or whose body does not have the lines that it counts.
var ErrHunk = errors.New("damaged diff hunk")

// Hunks reads the unified diff of one file, skipping its file headers.
func Hunks(unified string) ([]evidence.Hunk, error) {
	var hunks []evidence.Hunk
	for lines := strings.Split(strings.TrimSuffix(unified, "\n"), "\n"); len(lines) > 0; {
		line := lines[0]
		lines = lines[1:]
		if !strings.HasPrefix(line, "@@ -") {
			if len(hunks) > 0 && line != "" {
				return nil, ErrHunk
			}
			continue
		}
		h, ok := parseHeader(line)
		length := h.bodyLength(lines)
		if !ok || length < 0 {
			return nil, ErrHunk
		}
		hunks, lines = append(hunks, evidence.NewHunk(h.oldStart, h.newStart, lines[:length])), lines[length:]
	}
	return hunks, nil
}

// StructuredPatch reads the hunks of the JavaScript diff library: an array of
// {oldStart, oldLines, newStart, newLines, lines}. Unlike a unified diff, it numbers an empty side by the next line.
func StructuredPatch(w *rawjson.Walker) ([]evidence.Hunk, error) {
	var hunks []evidence.Hunk
	for range w.Array() {
		var h header
		var body []string
		for name := range w.Object() {
			switch string(name) {
			case "oldStart":
				h.oldStart = int(w.Int())
			case "oldLines":
				h.oldLines = int(w.Int())
			case "newStart":
				h.newStart = int(w.Int())
			case "newLines":
				h.newLines = int(w.Int())
			case "lines":
				for range w.Array() {
					body = append(body, w.String())
				}
			}
		}
		if h.bodyLength(body) != len(body) {
			return nil, ErrHunk
		}
		hunk := evidence.NewHunk(h.oldStart, h.newStart, body)
		hunk.OldFirst, hunk.NewFirst = max(h.oldStart, 1), max(h.newStart, 1)
		hunks = append(hunks, hunk)
	}
	return hunks, nil
}

type header struct{ oldStart, oldLines, newStart, newLines int }

func parseHeader(line string) (h header, ok bool) {
	ranges, _, closed := strings.Cut(strings.TrimPrefix(line, "@@ -"), " @@")
	before, after, _ := strings.Cut(ranges, " +")
	ok = closed && parseRange(before, &h.oldStart, &h.oldLines) && parseRange(after, &h.newStart, &h.newLines)
	return h, ok
}

func parseRange(text string, start, count *int) bool {
	first, lines, counted := strings.Cut(text, ",")
	if !counted {
		lines = "1"
	}
	a, errStart := strconv.ParseUint(first, 10, 30)
	b, errCount := strconv.ParseUint(lines, 10, 30)
	*start, *count = int(a), int(b)
	return errStart == nil && errCount == nil
}

// bodyLength is how many of the lines make up the hunk's body, or -1 if they do not add up to its counts.
func (h header) bodyLength(lines []string) int {
	n := 0
	for ; n < len(lines) && (h.oldLines > 0 || h.newLines > 0 || strings.HasPrefix(lines[n], `\`)); n++ {
		switch line := lines[n]; {
		case line == "" || line[0] == ' ':
			h.oldLines--
			h.newLines--
		case line[0] == '-':
			h.oldLines--
		case line[0] == '+':
			h.newLines--
		case line[0] != '\\':
			return -1
		}
	}
	if h.oldLines != 0 || h.newLines != 0 {
		return -1
	}
	return n
}

package evidence

import "strings"

// Diff is the difference between two real versions of a file, with true line numbers.
type Diff struct {
	Hunks []Hunk
	// Context is how many unchanged lines the recorder shows around a change, or 0 if that is unknown.
	// A hunk that ends with fewer reaches the end of the file.
	Context int
	Hidden  Hidden
}

// Hunk replaces the lines Old with the lines New. Both include the context.
type Hunk struct {
	// OldFirst and NewFirst number the first line of each side from 1.
	// For a side with no lines, it is the number of the line that follows.
	OldFirst, NewFirst int
	// Old and New are whole lines with their line breaks; only a file's last line can lack one.
	Old, New string
	// Trailing counts the context lines after the last change.
	Trailing int
}

// NewHunk builds a hunk from the start numbers of a unified hunk header and the lines of its body,
// each with its one-character prefix and without its line break.
func NewHunk(oldStart, newStart int, body []string) Hunk {
	var before, after strings.Builder
	var hunk Hunk
	for i, line := range body {
		if strings.HasPrefix(line, `\`) {
			continue
		}
		if line == "" {
			line = " "
		}
		ending := "\n"
		if i+1 < len(body) && strings.HasPrefix(body[i+1], `\`) {
			ending = ""
		}
		if line[0] != '+' {
			before.WriteString(line[1:])
			before.WriteString(ending)
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
			after.WriteString(ending)
		}
		hunk.Trailing++
		if line[0] != ' ' {
			hunk.Trailing = 0
		}
	}
	hunk.Old, hunk.New = before.String(), after.String()
	hunk.OldFirst, hunk.NewFirst = firstLine(oldStart, hunk.Old), firstLine(newStart, hunk.New)
	return hunk
}

// firstLine undoes the unified format's habit of numbering an empty side by the line before it.
func firstLine(start int, side string) int {
	if side == "" {
		return start + 1
	}
	return max(start, 1)
}

// Before is what each hunk shows of the earlier version.
func (d Diff) Before() []View {
	views := make([]View, len(d.Hunks))
	for i, hunk := range d.Hunks {
		views[i] = View{Text: hunk.Old, First: hunk.OldFirst, Hidden: d.Hidden}
		views[i].AtEnd = hunk.Trailing < d.Context && i == len(d.Hunks)-1 || unterminated(hunk.Old) || unterminated(hunk.New)
		if hunk.Old == "" && d.Context > 0 {
			views[i].First = 1 // with context, only an empty file has an empty side
		}
	}
	return views
}

// After is what each hunk shows of the later version.
func (d Diff) After() []View { return d.Reversed().Before() }

// Reversed is the diff from the later version to the earlier one.
func (d Diff) Reversed() Diff {
	hunks := make([]Hunk, len(d.Hunks))
	for i, h := range d.Hunks {
		hunks[i] = Hunk{OldFirst: h.NewFirst, NewFirst: h.OldFirst, Old: h.New, New: h.Old, Trailing: h.Trailing}
	}
	d.Hunks = hunks
	return d
}

func unterminated(lines string) bool { return lines != "" && !strings.HasSuffix(lines, "\n") }

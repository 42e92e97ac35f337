package transcript

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
)

// tabular is a Shape with a known number of lines.
type tabular interface {
	rows() int
	fits(text string) bool
}

// Operand is a file as a command named it. Standard input has no name.
type Operand struct {
	Name string
	Path evidence.Path
	// Matches, if set, stands for the files that a pattern may have matched.
	Matches Names
}

// Line is one line that says nothing about a file, as pwd and date print.
type Line struct{}

func (Line) read(Stretch, Window) []Finding { return nil }
func (Line) rows() int                      { return 1 }
func (Line) fits(text string) bool          { return text != "" }

// Tallies is the output of grep -c, with a row for each file.
type Tallies []Tally

// Tally is a count after a label. Expected is the count in the replayed file, if that is proven.
type Tally struct {
	Path            evidence.Path
	Label, Expected string
}

func (Tallies) read(Stretch, Window) []Finding { return nil }
func (t Tallies) rows() int                    { return len(t) }

func (t Tallies) fits(text string) bool {
	_, ok := t.Disputed(text)
	return ok
}

// Disputed gives the files whose count is not the expected one, and reports whether text has the right form.
func (t Tallies) Disputed(text string) (paths []evidence.Path, ok bool) {
	rows := strings.Split(strings.TrimRight(text, space), "\n")
	if len(rows) != len(t) {
		return nil, false
	}
	for i, tally := range t {
		count, labelled := strings.CutPrefix(strings.TrimSuffix(rows[i], "\r"), tally.Label)
		if !labelled || count == "" || strings.Trim(count, "0123456789") != "" {
			return nil, false
		}
		if tally.Expected != "" && count != tally.Expected {
			paths = append(paths, tally.Path)
		}
	}
	return paths, true
}

// Counts is the output of wc.
type Counts struct {
	Files []Operand
	// Columns has wc's letter for each column, in order.
	Columns string
}

func (c Counts) rows() int {
	if len(c.Files) > 1 {
		return len(c.Files) + 1
	}
	return 1
}

func (c Counts) fits(text string) bool {
	rows := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, file := range c.Files {
		if i >= len(rows) {
			return false
		}
		if _, name, ok := c.row(rows[i]); !ok || name != file.Name {
			return false
		}
	}
	return len(rows) == c.rows()
}

func (c Counts) row(line string) (counts []int, name string, ok bool) {
	for range c.Columns {
		var field string
		field, line, _ = strings.Cut(strings.TrimLeft(strings.TrimSuffix(line, "\r"), " "), " ")
		count, err := strconv.Atoi(field)
		if err != nil || count < 0 {
			return nil, "", false
		}
		counts = append(counts, count)
	}
	return counts, line, true
}

func (c Counts) read(s Stretch, _ Window) []Finding {
	var found []Finding
	s.eachLine(func(line string, _ evidence.Hidden) {
		counts, name, ok := c.row(line)
		path := pathOf(c.Files, name)
		// wc counts a folder as empty, beside its error message.
		if !ok || path == "" || name == "total" || s.Noisy && slices.Max(counts) == 0 {
			return
		}
		for i, column := range c.Columns {
			switch column {
			case 'l':
				found = append(found, Finding{path, evidence.Size{Count: counts[i], Unit: evidence.LineBreaks}})
			case 'c':
				found = append(found, Finding{path, evidence.Size{Count: counts[i], Unit: evidence.Bytes}})
			}
		}
	})
	return found
}

func pathOf(files []Operand, name string) evidence.Path {
	for _, file := range files {
		if file.Name == name {
			return file.Path
		}
		if file.Matches != nil && file.Matches(name) != "" {
			return file.Matches(name)
		}
	}
	return ""
}

// Sums is the output of a checksum program.
type Sums struct {
	Files     []Operand
	Algorithm evidence.Algorithm
}

func (d Sums) rows() int { return len(d.Files) }

func (d Sums) fits(text string) bool {
	return len(d.read(Stretch{Output: evidence.Output{Text: text}}, Window{})) == len(d.Files)
}

func (d Sums) read(s Stretch, _ Window) []Finding {
	digits := map[evidence.Algorithm]int{evidence.MD5: 32, evidence.SHA1: 40, evidence.SHA256: 64, evidence.SHA512: 128}[d.Algorithm]
	var found []Finding
	s.eachLine(func(line string, _ evidence.Hidden) {
		sum, name, named := strings.Cut(strings.TrimSuffix(line, "\r"), " ")
		if tagged, rest, ok := strings.Cut(name, ") = "); ok {
			sum, name = rest, " "+strings.TrimPrefix(tagged, "(")
		}
		path := pathOf(d.Files, name[min(1, len(name)):])
		if len(d.Files) == 1 && d.Files[0].Matches == nil && (!named || name == " -") {
			path = d.Files[0].Path
		}
		if path != "" && len(sum) == digits && strings.Trim(sum, "0123456789abcdef") == "" {
			found = append(found, Finding{path, evidence.Digest{Algorithm: d.Algorithm, Hex: sum}})
		}
	})
	return found
}

package patch

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// comparisons are the forms in which a hunk's lines are looked for, the strictest first.
func (f *finder) comparisons() []func(string) string {
	plain := func(line string) string { return strings.Map(plainPunctuation, line) }
	if f.plain != nil {
		plain = f.plain
	}
	return []func(string) string{
		func(line string) string { return line },
		trimEnd,
		strings.TrimSpace,
		func(line string) string { return plain(strings.TrimSpace(line)) },
	}
}

func plainPunctuation(r rune) rune {
	switch {
	case 0x2010 <= r && r <= 0x2015, r == 0x2212:
		return '-'
	case 0x2018 <= r && r <= 0x201b:
		return '\''
	case 0x201c <= r && r <= 0x201f:
		return '"'
	case 0x2002 <= r && r <= 0x200a, r == 0xa0, r == 0x202f, r == 0x205f, r == 0x3000:
		return ' '
	}
	return r
}

// finder looks for runs of lines in one file.
type finder struct {
	lines []string
	// rewinds lets a hunk for the end of the file overlap the hunk before it.
	rewinds bool
	// plain, if set, takes the place of plainPunctuation.
	plain func(line string) string
}

// find gives the first position from on that matches under the strictest comparison that matches anywhere.
func (f *finder) find(pattern []string, from int, atEnd bool) (int, bool) {
	if len(pattern) == 0 {
		return from, true
	}
	if last := len(f.lines) - len(pattern); atEnd && (f.rewinds || last > from) {
		from = max(last, 0)
	}
	for _, form := range f.comparisons() {
		if at := indexLines(f.lines[min(from, len(f.lines)):], pattern, form); at >= 0 {
			return from + at, true
		}
	}
	return 0, false
}

// indexLines is the Knuth-Morris-Pratt search, so that a file of equal lines costs no more than any other.
func indexLines(lines, pattern []string, form func(string) string) int {
	wanted, fallback := make([]string, len(pattern)), make([]int, len(pattern))
	advance := func(matched int, line string) int {
		for matched > 0 && line != wanted[matched] {
			matched = fallback[matched-1]
		}
		if line == wanted[matched] {
			matched++
		}
		return matched
	}
	for i, line := range pattern {
		wanted[i] = form(line)
		if i > 0 {
			fallback[i] = advance(fallback[i-1], wanted[i])
		}
	}
	matched := 0
	for i, line := range lines {
		matched = advance(matched, form(line))
		if matched == len(pattern) {
			return i + 1 - matched
		}
	}
	return -1
}

// placement is where a hunk fits, with the lines of it that count.
type placement struct {
	at       int
	hunk     hunk
	old, new []string
}

// place fits every hunk against the original lines. One that only adds goes to appendAt.
func (f *finder) place(hunks []hunk, appendAt int) ([]placement, error) {
	placements := make([]placement, len(hunks))
	cursor := 0
	for i, h := range hunks {
		if h.hasHeader {
			at, ok := f.find([]string{h.header}, cursor, false)
			if !ok {
				return nil, ErrConflict
			}
			cursor = at + 1
		}
		p := placement{at: appendAt, hunk: h, old: h.side('-'), new: h.side('+')}
		if len(p.old) > 0 {
			var ok bool
			p.at, ok = f.find(p.old, cursor, h.atEnd)
			if !ok && p.old[len(p.old)-1] == "" {
				p.old, p.new = withoutEmptyLast(p.old), withoutEmptyLast(p.new)
				p.at, ok = f.find(p.old, cursor, h.atEnd)
			}
			if !ok {
				return nil, ErrConflict
			}
			cursor = p.at + len(p.old)
		}
		placements[i] = p
	}
	return placements, nil
}

func withoutEmptyLast(lines []string) []string {
	if n := len(lines); n > 0 && lines[n-1] == "" {
		return lines[:n-1]
	}
	return lines
}

// splice replaces count lines at a position.
type splice struct {
	at, count int
	lines     []string
}

// spliced applies the splices from the last to the first, which decides what overlapping ones do.
func spliced(lines []string, splices []splice) []string {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.at, b.at) })
	var reversedTail []string
	for _, s := range slices.Backward(splices) {
		s.at = min(s.at, len(lines))
		end := min(s.at+s.count, len(lines))
		overlap := min(s.at+s.count-end, len(reversedTail))
		reversedTail = reversedTail[:len(reversedTail)-overlap]
		for _, part := range [][]string{lines[end:], s.lines} {
			for _, line := range slices.Backward(part) {
				reversedTail = append(reversedTail, line)
			}
		}
		lines = lines[:s.at]
	}
	slices.Reverse(reversedTail)
	return slices.Concat(lines, reversedTail)
}

// rewrite is the applier that writes the patch's own text for context lines.
func rewrite(content string, hunks []hunk) (result, error) {
	if !utf8.ValidString(content) {
		return result{}, ErrConflict
	}
	return finder{rewinds: true}.rewrite(content, hunks)
}

func (f finder) rewrite(content string, hunks []hunk) (result, error) {
	f.lines = withoutEmptyLast(strings.Split(content, "\n"))
	placements, err := f.place(hunks, len(withoutEmptyLast(f.lines)))
	if err != nil {
		return result{}, err
	}
	splices := make([]splice, len(placements))
	for i, p := range placements {
		splices[i] = splice{p.at, len(p.old), p.new}
	}
	lines := append(withoutEmptyLast(spliced(f.lines, splices)), "")
	return result{content: strings.Join(lines, "\n")}, nil
}

// preserve is the applier that leaves context lines and their endings alone.
func preserve(content string, hunks []hunk) (result, error) {
	if !utf8.ValidString(content) {
		return result{}, ErrConflict
	}
	whole, bare, ending := splitAnyEnding(content)
	f := finder{lines: bare}
	placements, err := f.place(hunks, len(bare))
	if err != nil {
		return result{}, err
	}
	var splices []splice
	for _, p := range placements {
		splices = append(splices, p.changedRuns(ending)...)
	}
	return result{content: strings.Join(spliced(whole, splices), "")}, nil
}

// changedRuns gives a splice for each run of lines between the context lines.
func (p placement) changedRuns(ending string) []splice {
	var splices []splice
	oldAt, newAt, oldFrom, newFrom := 0, 0, 0, 0
	flush := func(oldTo, newTo int) {
		if oldTo == oldFrom && newTo == newFrom {
			return
		}
		s := splice{at: p.at + oldFrom, count: oldTo - oldFrom}
		for _, line := range p.new[newFrom:newTo] {
			s.lines = append(s.lines, line+ending)
		}
		splices = append(splices, s)
	}
	for _, line := range p.hunk.lines {
		if line[0] == ' ' && oldAt < len(p.old) && newAt < len(p.new) {
			flush(oldAt, newAt)
			oldFrom, newFrom = oldAt+1, newAt+1
		}
		if line[0] != '+' {
			oldAt++
		}
		if line[0] != '-' {
			newAt++
		}
	}
	flush(len(p.old), len(p.new))
	return splices
}

// splitAnyEnding splits at CRLF, LF or a lone CR. It gives the lines with and without their endings,
// and the file's first ending, which an open last line gets.
func splitAnyEnding(content string) (whole, bare []string, first string) {
	for content != "" {
		at := strings.IndexAny(content, "\r\n")
		if at < 0 {
			first = cmp.Or(first, "\n")
			return append(whole, content+first), append(bare, content), first
		}
		end := at + 1
		if strings.HasPrefix(content[at:], "\r\n") {
			end++
		}
		whole, bare, first = append(whole, content[:end]), append(bare, content[:at]), cmp.Or(first, content[at:end])
		content = content[end:]
	}
	return whole, bare, cmp.Or(first, "\n")
}

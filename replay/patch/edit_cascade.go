package patch

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// maxComparisons bounds the work of a loose search, whose cost is the product of two lengths.
const maxComparisons = 200_000_000

// replaceCascading replaces the first proposed span that occurs once, or with All the first that occurs.
func replaceCascading(content string, r evidence.Replacement, _ *evidence.Edit) (result, error) {
	body, marked := strings.CutPrefix(content, plaintext.BOM)
	convert := plaintext.ToLF
	if strings.Contains(body, "\r\n") {
		convert = plaintext.ToCRLF
	}
	old, replacement := convert(r.Old), convert(r.New)
	if old == replacement {
		return result{}, ErrConflict
	}
	span, err := chooseSpan(body, old, r.All)
	if err != nil {
		return result{}, err
	}
	if r.All {
		if strings.Contains(replacement, "$`") || strings.Contains(replacement, "$'") {
			return result{}, ErrUnplaced // these stand for the rest of the file, which the recorded diff shows
		}
		replacement = strings.NewReplacer("$$", "$", "$&", span).Replace(replacement)
	}
	if span != replacement {
		replaced, err := replaceLiteral(body, evidence.Replacement{Old: span, New: replacement, All: true}, &evidence.Edit{})
		body = replaced.content
		if err != nil {
			return result{}, err
		}
	}
	if marked {
		body = plaintext.BOM + strings.TrimPrefix(body, plaintext.BOM)
	}
	return result{content: body}, nil
}

func chooseSpan(content, old string, all bool) (string, error) {
	usable := func(span string) bool {
		first := strings.Index(content, span)
		return first >= 0 && (all || first == strings.LastIndex(content, span))
	}
	if usable(old) {
		return old, nil
	}
	s := search{lines: strings.Split(content, "\n"), old: old, wanted: strings.Split(old, "\n")}
	if len(content) > maxComparisons/(len(s.wanted)*10+len(s.lines)/10) {
		return "", ErrUnplaced
	}
	rules := []iter.Seq[string]{s.trimmedLines, s.similarBlock, s.collapsedSpace, s.dedented, s.unescaped, s.trimmedEnds, s.halfEqualBlock}
	for _, rule := range rules {
		for span := range rule {
			switch {
			case s.tooCostly || span == "":
				return "", ErrUnplaced
			case !strings.Contains(content, span):
			case oversized(span, old):
				return "", ErrConflict
			case usable(span):
				return span, nil
			}
		}
	}
	if s.tooCostly {
		return "", ErrUnplaced
	}
	return "", ErrConflict
}

func oversized(span, old string) bool {
	lines, size := strings.Count(old, "\n")+1, len(units(trim(old)))
	return strings.Count(span, "\n")+1 >= max(lines+3, lines*2) || lines > 1 && len(units(trim(span))) > max(size+500, size*4)
}

// search proposes spans of a file for an old string. Each of its rules is an iterator.
type search struct {
	lines, wanted []string
	old           string
	spent         int
	tooCostly     bool
}

// runs yields each run of count lines that has the given form.
func (s *search) runs(count int, form func(string) string, wanted string, yield func(string) bool) {
	for at := 0; at+count <= len(s.lines); at++ {
		if run := strings.Join(s.lines[at:at+count], "\n"); form(run) == wanted && !yield(run) {
			return
		}
	}
}

func (s *search) trimmedLines(yield func(string) bool) {
	wanted := withoutEmptyLast(s.wanted)
	for at := 0; at+len(wanted) <= len(s.lines); at++ {
		if run := s.lines[at : at+len(wanted)]; slices.EqualFunc(run, wanted, equalTrimmed) && !yield(strings.Join(run, "\n")) {
			return
		}
	}
}

func equalTrimmed(a, b string) bool { return trim(a) == trim(b) }

// blocks yields the runs from a line like the first wanted one to the nearest, at least two on, like the last.
func (s *search) blocks(yield func(block, wanted []string) bool) {
	if len(s.wanted) < 3 {
		return
	}
	wanted, end := withoutEmptyLast(s.wanted), 0
	for at, line := range s.lines {
		if !equalTrimmed(line, wanted[0]) {
			continue
		}
		for end = max(end, at+2); end < len(s.lines) && !equalTrimmed(s.lines[end], wanted[len(wanted)-1]); {
			end++
		}
		if end >= len(s.lines) || !yield(s.lines[at:end+1], wanted) {
			return
		}
	}
}

func (s *search) similarBlock(yield func(string) bool) {
	const threshold = 0.65
	var best []string
	bestScore := -1.0
	for block, wanted := range s.blocks {
		if slack := max(1, len(wanted)/4); len(block) < len(wanted)-slack || len(block) > len(wanted)+slack {
			continue
		}
		if score := s.similarity(block, wanted); score > bestScore {
			best, bestScore = block, score
		}
	}
	if bestScore >= threshold {
		yield(strings.Join(best, "\n"))
	}
}

// similarity is the mean likeness of two blocks' inner lines. Two blank lines count as unlike.
func (s *search) similarity(block, wanted []string) float64 {
	inner, sum := min(len(block), len(wanted))-2, 0.0
	if inner <= 0 {
		return 1
	}
	for i := 1; i <= inner; i++ {
		a, b := units(trim(block[i])), units(trim(wanted[i]))
		s.spent += len(a) * len(b)
		if s.spent > maxComparisons {
			s.tooCostly = true
			return 0
		}
		if longer := max(len(a), len(b)); longer > 0 {
			sum += 1 - float64(editDistance(a, b))/float64(longer)
		}
	}
	return sum / float64(inner)
}

func editDistance(a, b []uint16) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j, y := range b {
			if x != y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

func (s *search) collapsedSpace(yield func(string) bool) {
	wanted := collapse(s.old)
	for _, line := range s.lines {
		collapsed := collapse(line)
		if at := strings.Index(collapsed, wanted); at < 0 {
			continue
		} else if collapsed != wanted {
			line = uncollapsed(line, collapsed[:at], wanted)
		}
		if !yield(line) {
			return
		}
	}
	if len(s.wanted) > 1 {
		s.runs(len(s.wanted), collapse, wanted, yield)
	}
}

func collapse(s string) string { return strings.Join(strings.FieldsFunc(s, isSpace), " ") }

// uncollapsed is the part of a line that collapses to part, after the part that collapses to before.
func uncollapsed(line, before, part string) string {
	skip := func(text, collapsed string) string {
		for word := range strings.FieldsFuncSeq(collapsed, isSpace) {
			text = strings.TrimPrefix(strings.TrimLeftFunc(text, isSpace), word)
		}
		return text
	}
	line = strings.TrimLeftFunc(skip(line, before), isSpace)
	return line[:len(line)-len(skip(line, part))]
}

func (s *search) dedented(yield func(string) bool) {
	s.runs(len(s.wanted), dedent, dedent(s.old), yield)
}

func dedent(run string) string {
	lines, common := strings.Split(run, "\n"), len(run)
	for _, line := range lines {
		if rest := strings.TrimLeftFunc(line, isSpace); rest != "" {
			common = min(common, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		if trim(line) != "" {
			lines[i] = line[common:]
		}
	}
	return strings.Join(lines, "\n")
}

func (s *search) unescaped(yield func(string) bool) {
	undo := strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\'`, `'`, `\"`, `"`, "\\`", "`", `\\`, `\`, "\\\n", "\n", `\$`, `$`).Replace
	if wanted := undo(s.old); yield(wanted) {
		s.runs(strings.Count(wanted, "\n")+1, undo, wanted, yield)
	}
}

func (s *search) trimmedEnds(yield func(string) bool) {
	if wanted := trim(s.old); wanted != s.old && yield(wanted) {
		s.runs(len(s.wanted), trim, wanted, yield)
	}
}

func (s *search) halfEqualBlock(yield func(string) bool) {
	for block, wanted := range s.blocks {
		if len(block) != len(wanted) {
			continue
		}
		lead := 0
		for i := 1; i < len(block)-1; i++ {
			if !equalTrimmed(block[i], wanted[i]) {
				lead--
			} else if trim(block[i]) != "" {
				lead++
			}
		}
		if lead >= 0 && !yield(strings.Join(block, "\n")) {
			return
		}
	}
}

// isSpace, trim and units are JavaScript's notions of whitespace and of a string's length.
func isSpace(r rune) bool     { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }
func trim(s string) string    { return strings.TrimFunc(s, isSpace) }
func units(s string) []uint16 { return utf16.Encode([]rune(s)) }

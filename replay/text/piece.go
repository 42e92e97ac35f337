package text

import "strings"

// anyLength is the length of a gap whose number of lines is unknown.
const anyLength = -1

// piece is a span with its lines: the form in which a Text is taken apart and put together.
// A gap counts the line breaks in it.
type piece struct {
	data string
	gap  int
	unproven
}

func (t Text) pieces() []piece {
	if t.spans == nil && t.data != "" {
		return []piece{{data: t.data}}
	}
	pieces, rest := make([]piece, len(t.spans)), t.data
	for i, s := range t.spans {
		pieces[i], rest = piece{rest[:s.size], s.gap, s.unproven}, rest[s.size:]
	}
	return pieces
}

func build(pieces []piece, end unproven) Text { return Text{}.rebuilt(pieces, end) }

// rebuilt puts pieces together, sharing t's bytes if the pieces have the same.
func (t Text) rebuilt(pieces []piece, end unproven) Text {
	var spans []span
	known := make([]string, 0, len(pieces))
	rest, same := t.data, true
	for _, p := range pieces {
		if p.data == "" && p.gap == 0 {
			continue
		}
		if p.gap != 0 {
			p.unproven = unproven{}
		} else if known = append(known, p.data); same {
			rest, same = strings.CutPrefix(rest, p.data)
		}
		if n := len(spans) - 1; n >= 0 && spans[n].continuedBy(p) {
			spans[n].size, spans[n].gap = spans[n].size+len(p.data), max(spans[n].gap+p.gap, anyLength)
		} else {
			spans = append(spans, span{len(p.data), p.gap, p.unproven})
		}
	}
	if len(spans) == 1 && spans[0] == (span{size: spans[0].size}) {
		spans = nil
	}
	if !same || rest != "" {
		t.data = strings.Join(known, "")
	}
	return Text{t.data, spans, end}
}

func (s span) continuedBy(p piece) bool {
	return s.unproven == p.unproven && (s.gap == 0) == (p.gap == 0) && (s.gap < 0) == (p.gap < 0)
}

// cut splits pieces after a number of line breaks, and says how many too few there were.
// A gap of unknown length supplies as many lines as are needed, and goes on after them.
func cut(pieces []piece, breaks int) (before, after []piece, short int) {
	for i, p := range pieces {
		if breaks == 0 {
			return before, pieces[i:], 0
		}
		head, tail := p, p
		switch {
		case p.gap == anyLength:
			head.gap, breaks = breaks, 0
		case p.gap > 0:
			head.gap = min(p.gap, breaks)
			tail.gap, breaks = p.gap-head.gap, breaks-head.gap
		default:
			offset, passed := skipLines(p.data, breaks)
			head.data, tail.data, breaks = p.data[:offset], p.data[offset:], breaks-passed
		}
		before = append(before, head)
		if tail.gap != 0 || tail.data != "" {
			return before, append([]piece{tail}, pieces[i+1:]...), 0
		}
	}
	return before, nil, breaks
}

// skipLines returns the offset after up to n line breaks and how many it passed; with too few, the end.
func skipLines(data string, n int) (offset, passed int) {
	const stride = 512 // counting a block at once is several times faster than finding each break
	for ; len(data)-offset > stride; offset += stride {
		inBlock := strings.Count(data[offset:offset+stride], "\n")
		if passed+inBlock >= n {
			break
		}
		passed += inBlock
	}
	for ; passed < n; passed++ {
		next := strings.IndexByte(data[offset:], '\n')
		if next < 0 {
			return len(data), passed
		}
		offset += next + 1
	}
	return offset, passed
}

// explode gives each known line a piece of its own. Gaps stay whole.
func explode(pieces []piece) []piece {
	count := len(pieces)
	for _, p := range pieces {
		count += strings.Count(p.data, "\n")
	}
	lines := make([]piece, 0, count)
	for _, p := range pieces {
		if p.gap != 0 {
			lines = append(lines, p)
		}
		for line := range strings.Lines(p.data) {
			lines = append(lines, piece{data: line, unproven: p.unproven})
		}
	}
	return lines
}

// queue is pieces that are taken from the front.
type queue []piece

// take removes some bytes from the first piece, which is no gap.
func (q *queue) take(size int) piece {
	first := &(*q)[0]
	taken := piece{data: first.data[:size], unproven: first.unproven}
	if first.data = first.data[size:]; first.data == "" {
		*q = (*q)[1:]
	}
	return taken
}

func (q *queue) line() piece { return q.take(lineEnd((*q)[0].data)) }

// CountLines counts a last line that has no break too.
func CountLines(data string) int {
	if data == "" {
		return 0
	}
	return strings.Count(data[:len(data)-1], "\n") + 1
}

// countBreaks adds up the line breaks that are known to be there, and counts the gaps of unknown length.
func countBreaks(pieces []piece) (breaks, openGaps int) {
	for _, p := range pieces {
		if p.gap == anyLength {
			openGaps++
		} else {
			breaks += p.gap + strings.Count(p.data, "\n")
		}
	}
	return breaks, openGaps
}

func isOpenGap(p piece) bool { return p.gap == anyLength }

func lineEnd(data string) int {
	if at := strings.IndexByte(data, '\n'); at >= 0 {
		return at + 1
	}
	return len(data)
}

func lastLineStart(data string) int {
	return strings.LastIndexByte(strings.TrimSuffix(data, "\n"), '\n') + 1
}

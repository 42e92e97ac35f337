package pattern

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	baseSteps    = 200_000
	stepsPerByte = 300
	maxSteps     = 100_000_000
	maxDepth     = 100_000
)

// matcher tries one pattern on one subject by backtracking.
type matcher struct {
	*tree
	subject              string
	captures             Match
	steps, budget, depth int
	err                  error
}

func newMatcher(t *tree, subject string) *matcher {
	return &matcher{tree: t, subject: subject, budget: min(baseSteps+stepsPerByte*len(subject), maxSteps)}
}

func (m *matcher) refuse(why string) bool {
	if m.err == nil {
		m.err = refusal(why)
	}
	return false
}

// all steps over empty matches as the dialect does: Perl and Python retry the same place for a longer
// match, .NET moves on, and POSIX tools also drop an empty match that touches the one before.
func (m *matcher) all(limit int) ([]Match, error) {
	var found []Match
	pos, lastEnd, lastEmpty := 0, -1, false
	retries := m.syntax == Perl || m.syntax == Python
	accept := func(end int) bool { return end != lastEnd || !lastEmpty }
	for pos <= len(m.subject) && len(found) != limit && m.err == nil {
		skip := strings.Index(m.subject[pos:], m.prefix)
		if skip < 0 {
			break
		}
		pos += skip
		match := m.at(pos, accept)
		if match != nil && (m.syntax > Extended || match[1] != lastEnd) {
			found = append(found, match)
			lastEnd, lastEmpty = match[1], match[0] == match[1]
			if lastEnd > pos || retries {
				pos = lastEnd
				continue
			}
		}
		_, size := m.next(pos)
		pos += max(size, 1)
	}
	return found, m.err
}

// at gives the match that starts at pos and ends where accept allows.
func (m *matcher) at(pos int, accept func(end int) bool) Match {
	if m.captures == nil {
		m.captures = slices.Repeat(Match{-1}, 2*m.groups+2)
	}
	m.captures[0] = pos
	var best Match
	ambiguous := false
	m.match(m.root, pos, func(end int) bool {
		m.captures[1] = end
		if !accept(end) {
			return false
		}
		if best == nil || end > best[1] {
			best, ambiguous = slices.Clone(m.captures), false
		} else if end == best[1] && !slices.Equal(best, m.captures) {
			ambiguous = true
		}
		return !m.exhaustive
	})
	if ambiguous {
		m.refuse("the groups can match in several ways")
	}
	if best != nil {
		m.captures = nil
	}
	return best
}

func (m *matcher) next(pos int) (rune, int) {
	if m.bytes && pos < len(m.subject) {
		return rune(m.subject[pos]), 1
	}
	return utf8.DecodeRuneInString(m.subject[pos:])
}

func (m *matcher) previous(pos int) (rune, int) {
	if m.bytes && pos > 0 {
		return rune(m.subject[pos-1]), 1
	}
	return utf8.DecodeLastRuneInString(m.subject[:pos])
}

// member gives the size of the character at pos if the set holds it, else 0.
func (m *matcher) member(n *node, pos int) int {
	m.steps++
	r, size := m.next(pos)
	if size == 1 && r == utf8.RuneError || n.vague && size > 1 && unicode.IsLetter(r) {
		m.refuse("the result depends on the locale")
	}
	if size == 0 || !n.set(r) {
		return 0
	}
	return size
}

// match tries each way for n to match at pos until then accepts its end.
func (m *matcher) match(n *node, pos int, then func(int) bool) bool {
	m.steps++
	if m.steps > m.budget || m.depth > maxDepth || m.err != nil {
		return m.refuse("matching takes too many steps")
	}
	m.depth++
	defer func() { m.depth-- }()
	switch n.op {
	case opLiteral:
		return strings.HasPrefix(m.subject[pos:], n.text) && then(pos+len(n.text))
	case opSet:
		size := m.member(n, pos)
		return size > 0 && then(pos+size)
	case opSequence:
		return m.sequence(n.parts, pos, then)
	case opChoice:
		return n.anyPart(func(part *node) bool { return m.match(part, pos, then) })
	case opRepeat:
		if n.parts[0].op == opSet {
			return m.repeatSet(n, pos, then)
		}
		return m.repeat(n, 0, pos, then)
	case opCapture:
		return m.match(n.parts[0], pos, func(end int) bool { return m.capture(n.group, pos, end, then) })
	case opKeep:
		return m.capture(0, pos, pos, then)
	case opReference:
		text := m.captures.Group(m.subject, n.group)
		m.steps += len(text) / 64
		return m.captures[2*n.group] >= 0 && strings.HasPrefix(m.subject[pos:], text) && then(pos+len(text))
	case opLook:
		return m.look(n, pos) != n.negate && then(pos)
	}
	return m.anchored(n.anchor, pos) && then(pos)
}

func (m *matcher) sequence(parts []*node, pos int, then func(int) bool) bool {
	switch len(parts) {
	case 0:
		return then(pos)
	case 1:
		return m.match(parts[0], pos, then)
	}
	return m.match(parts[0], pos, func(end int) bool { return m.sequence(parts[1:], end, then) })
}

func (m *matcher) capture(group, start, end int, then func(int) bool) bool {
	span := m.captures[2*group:]
	oldStart, oldEnd := span[0], span[1]
	span[0], span[1] = start, end
	if then(end) {
		return true
	}
	span[0], span[1] = oldStart, oldEnd
	return false
}

func (m *matcher) repeat(n *node, count, pos int, then func(int) bool) bool {
	enough := count >= n.min
	return enough && n.lazy && then(pos) ||
		count != n.max && m.match(n.parts[0], pos, func(end int) bool { return m.repeat(n, count+1, end, then) }) ||
		enough && !n.lazy && then(pos)
}

// repeatSet repeats one character without recursion.
func (m *matcher) repeatSet(n *node, pos int, then func(int) bool) bool {
	count := 0
	for ; m.err == nil; count++ {
		if n.lazy && count >= n.min && then(pos) {
			return true
		}
		size := m.member(n.parts[0], pos)
		if size == 0 || count == n.max {
			break
		}
		pos += size
	}
	for ; !n.lazy && count >= n.min && m.err == nil; count-- {
		if then(pos) {
			return true
		}
		_, size := m.previous(pos)
		pos -= size
	}
	return false
}

func (m *matcher) look(n *node, pos int) bool {
	for range n.min {
		_, size := m.previous(pos)
		if size == 0 {
			return false
		}
		pos -= size
	}
	return m.match(n.parts[0], pos, func(int) bool { return true })
}

func (m *matcher) anchored(a anchor, pos int) bool {
	rest := m.subject[pos:]
	switch a {
	case textStart:
		return pos == 0
	case textEnd:
		return rest == ""
	case lastLineEnd:
		return rest == "" || rest == "\n"
	case lineStart:
		return pos == 0 || m.subject[pos-1] == '\n' && (rest != "" || m.syntax != Perl)
	case lineEnd:
		return rest == "" || rest[0] == '\n'
	}
	left, _ := m.previous(pos)
	right, _ := m.next(pos)
	before, after := m.isWord(left), m.isWord(right)
	switch a {
	case wordEdge:
		return before != after
	case wordStart:
		return !before && after
	case wordEnd:
		return before && !after
	}
	if m.subject == "" {
		return m.refuse(`versions disagree on \B in empty text`)
	}
	return before == after
}

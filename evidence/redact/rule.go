package redact

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
)

// rule is a provider's token format, with the field names of betterleaks' rule file.
type rule struct {
	ID          Kind
	Regex       string
	SecretGroup int
	Keywords    []string
	// Filter is an expression that discards matches. Only its tests of entropy and of wordiness are applied.
	Filter string
	// table is the rule as the file has it. Regex, SecretGroup and Filter are read from it on first use.
	table string

	once     sync.Once
	compiled matcher
}

// matcher is a rule made ready, with what its syntax says about where it can match.
type matcher struct {
	pattern func() *regexp.Regexp
	// reach bounds a match's length, and every match holds a run of at least run.length bytes from run.set.
	reach      int
	run        requiredRun
	minEntropy float64
	skipsWords bool
}

// escapeRoom is how much longer than itself a match may be spelled.
const escapeRoom = 16

type requiredRun struct {
	set    *byteSet
	length int
}

func (r *rule) matcher() *matcher {
	r.once.Do(func() {
		r.decode()
		tree, err := syntax.Parse(r.Regex, syntax.Perl)
		if err != nil {
			panic(err) // the rules are compiled in
		}
		r.compiled = matcher{
			pattern:    sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(r.Regex) }),
			reach:      reachOf(tree) + escapeRoom,
			run:        runOf(tree),
			minEntropy: entropyFloor(r.Filter),
			skipsWords: strings.Contains(r.Filter, "tokenRatio"),
		}
	})
	return &r.compiled
}

// cover adds the stretch in which a match with a keyword at text[at] must lie. Overlaps join, so the work stays linear.
func (m *matcher) cover(windows []span, text string, at int) []span {
	start, end := max(0, at-m.reach), min(len(text), at+m.reach)
	if n := len(windows); n > 0 && start <= windows[n-1].end {
		if end > windows[n-1].end {
			windows[n-1].end = bareBytes.end(text, end, longestValue)
		}
		return windows
	}
	return append(windows, span{tokenBytes.start(text, start, m.reach), bareBytes.end(text, end, longestValue)})
}

func (r *rule) find(found []Finding, text string, window span) []Finding {
	m, part := r.matcher(), text[window.start:window.end]
	if !m.run.in(part) {
		return found
	}
	found = r.match(found, part, func(at int) int { return window.start + at })
	if strings.ContainsAny(part, "\\\x1b") {
		if plain, offsets := unescape(part, backslashEscape); len(plain) < len(part) {
			found = r.match(found, plain, func(at int) int { return window.start + offsets[at] })
		}
	}
	return found
}

// match adds the rule's matches in view. place maps an offset in view to one in the whole text.
func (r *rule) match(found []Finding, view string, place func(int) int) []Finding {
	m := r.matcher()
	for _, groups := range m.pattern().FindAllStringSubmatchIndex(view, -1) {
		start, end := secretGroup(groups, r.SecretGroup)
		secret := strings.TrimRight(view[start:end], "\r\n")
		if entropy(secret) >= m.minEntropy && !filler(secret) && !(m.skipsWords && wordy(secret)) {
			found = append(found, Finding{place(start), place(start + len(secret)), r.ID})
		}
	}
	return found
}

// in reports whether text has the run. Names and paths make long runs too, so one of plain words does not count.
func (r requiredRun) in(text string) bool {
	if r.length == 0 {
		return true
	}
	for start, end := range r.set.runs(text, r.length) {
		if r.length < 16 || !prose(text[start:end]) {
			return true
		}
	}
	return false
}

// secretGroup bounds the chosen group; for 0, the first that is not empty, or else the whole match.
func secretGroup(groups []int, chosen int) (start, end int) {
	for i := 2 * max(chosen, 1); i < len(groups); i += 2 {
		if groups[i] < groups[i+1] {
			return groups[i], groups[i+1]
		}
	}
	return groups[0], groups[1]
}

func entropyFloor(filter string) float64 {
	_, rest, _ := strings.Cut(filter, `entropy(finding["secret"]) <`)
	rest = strings.TrimLeft(rest, "= ")
	floor, _ := strconv.ParseFloat(rest[:len(rest)-len(strings.TrimLeft(rest, digits+"."))], 64)
	return floor
}

// reachOf bounds the length of a match. An open repetition gets an allowance; cover extends it to the end of a token.
func reachOf(re *syntax.Regexp) int {
	const allowance = 64
	total := 0
	for _, sub := range re.Sub {
		if re.Op == syntax.OpAlternate {
			total = max(total, reachOf(sub))
		} else {
			total += reachOf(sub)
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpStar, syntax.OpPlus:
		return total + allowance
	case syntax.OpRepeat:
		if re.Max < 0 {
			return total*re.Min + allowance
		}
		return total * re.Max
	}
	return total
}

// runOf finds the longest repetition of a character class that every match must hold.
func runOf(re *syntax.Regexp) requiredRun {
	var best requiredRun
	switch re.Op {
	case syntax.OpRepeat:
		if class := re.Sub[0]; class.Op == syntax.OpCharClass {
			return requiredRun{classSet(class.Rune), re.Min}
		}
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			if run := runOf(sub); run.length > best.length {
				best = run
			}
		}
	case syntax.OpAlternate:
		best = requiredRun{new(byteSet), longestValue}
		for _, sub := range re.Sub {
			run := runOf(sub)
			if run.length == 0 {
				return run
			}
			best.length = min(best.length, run.length)
			for c, member := range run.set {
				best.set[c] = best.set[c] || member
			}
		}
	}
	return best
}

// classSet holds every byte that a character in the ranges may be spelled with.
func classSet(ranges []rune) *byteSet {
	var set byteSet
	for i := 0; i < len(ranges); i += 2 {
		low, high := min(ranges[i], 0x80), ranges[i+1]
		if high >= 0x80 {
			high = 0xff
		}
		for c := low; c <= high; c++ {
			set[c] = true
		}
	}
	return &set
}

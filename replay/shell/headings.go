package shell

import (
	"slices"
	"strings"

	"example.com/recover/replay/shell/glob"
)

// heading is a line that a script prints for each match of a pattern, as in: for f in *.c; do echo "== $f"; cat $f; done.
type heading struct{ before, pattern, after string }

// noteHeading keeps a printed value if it announces an unlisted file.
func (p *pass) noteHeading(value string) {
	pieces := strings.Split(strings.TrimLeft(value, "\n"), "\x00")
	if len(pieces) != 3 || !isUnlisted(value) || !strings.HasSuffix(value, "\n") {
		return
	}
	h := heading{pieces[0], pieces[1][1:], pieces[2][:strings.IndexByte(pieces[2], '\n')+1]}
	if len(strings.TrimSpace(h.before)) >= 2 && glob.IsPattern(h.pattern) && !slices.Contains(p.headings, h) {
		p.headings = append(p.headings, h)
	}
}

// withListedMatches evaluates a reading command again, with its patterns expanded as its headings show.
func (p *pass) withListedMatches() *pass {
	if len(p.headings) == 0 || !p.run.Output.Recorded || p.run.Output.Cut || p.changes() {
		return p
	}
	next := p.start
	next.listedMatches = map[string][]string{}
	for _, h := range p.headings {
		names := h.namesIn(p.run.Output.Text + "\n")
		_, headedTwice := next.listedMatches[h.pattern]
		if headedTwice || strings.Count(p.run.Script, h.pattern) != 1 {
			return p
		}
		// A file's own text would have to imitate a heading, with a new name, in its alphabetical place.
		if len(names) == 0 || len(names) == maxIterations || !inOrder(names) {
			return p
		}
		next.listedMatches[h.pattern] = names
	}
	return p.evaluate(next)
}

func (h heading) namesIn(output string) (names []string) {
	for line := range strings.Lines(output) {
		rest, ended := strings.CutSuffix(line, h.after)
		if at := strings.LastIndex(rest, h.before); ended && at >= 0 && len(names) < maxIterations {
			if name := rest[at+len(h.before):]; globMatches(h.pattern, name) && strings.Count(name, "/") == strings.Count(h.pattern, "/") {
				names = append(names, name)
			}
		}
	}
	return names
}

// inOrder reports whether names are distinct, and sorted as a shell in some locale would have them.
func inOrder(names []string) bool {
	for i := 1; i < len(names); i++ {
		if a, b := names[i-1], names[i]; slices.Contains(names[:i], b) || a > b && glob.SortedInEveryLocale([]string{b, a}) {
			return false
		}
	}
	return true
}

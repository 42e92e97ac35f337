package synth

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"
)

// project is the work that the sessions record, the same for every agent.
type project struct {
	Shape
	root string
	// writer draws the work, and random the recorder's ids and times.
	writer
	random *rand.Rand
	clock  time.Time
	main   *file
	files  []*file
}

type file struct {
	name  string
	lines []string
}

func (f *file) content() string { return strings.Join(f.lines, "") }

func newProject(shape Shape, number int) *project {
	return &project{
		Shape: shape, root: fmt.Sprint(strings.TrimSuffix(Root, "0"), number), clock: time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC),
		writer: writer{dice: rand.New(rand.NewPCG(shape.Seed, uint64(number)))}, random: rand.New(rand.NewPCG(^shape.Seed, uint64(number))),
	}
}

func (p *project) contents() map[string]string {
	contents := map[string]string{p.main.name: p.main.content()}
	for _, f := range p.files {
		contents[f.name] = f.content()
	}
	return contents
}

func (p *project) work(r recorder, session int) {
	r.prompt(p.prose(60))
	if session == 0 {
		p.main = p.create(r, MainFile, append(p.code(p.Lines-1), "// "+p.words(p.Width, " ")+"\n"))
		for i := range p.Files {
			p.files = append(p.files, p.create(r, fmt.Sprintf("internal/part%d/%s%d.go", i/12, p.word(), i), p.code(p.skewed(140))))
		}
	}
	for range p.Calls {
		r.talk(p.prose(p.skewed(50)))
		p.call(r, p.files[p.dice.IntN(len(p.files))])
	}
	if session == p.Sessions-1 {
		for range p.Edits {
			p.change(r, p.main)
		}
		r.run("rm -rf "+p.root, "")
	}
}

// call makes one call, with about the odds that published Claude Code sessions have.
func (p *project) call(r recorder, f *file) {
	switch roll := p.dice.IntN(100); {
	case roll < 26:
		p.change(r, f)
	case roll < 36:
		r.read(p.path(f), excerpt{f.lines, 1, len(f.lines)})
	case roll < 56:
		first := p.dice.IntN(len(f.lines))
		r.read(p.path(f), excerpt{f.lines[first:min(first+p.skewed(50), len(f.lines))], first + 1, len(f.lines)})
	case roll < 61:
		r.prompt(p.prose(p.skewed(30)))
	case roll < 67:
		word := p.word()
		r.run(fmt.Sprintf("grep -n %s %s", word, f.name), matches(f.lines, word))
	case roll < 69:
		r.run("gofmt -w ./"+path.Dir(f.name), "")
	case roll < 70:
		name := fmt.Sprintf("debug%d.go", p.dice.Uint32())
		r.run(fmt.Sprintf("cat > %s <<'EOF'\n%sEOF", name, strings.Join(p.code(25), "")), "")
		r.run("rm "+name, "")
	case roll < 76:
		r.run("git add -A && git commit -qm '"+p.words(40, " ")+"'", "")
	default:
		r.run("go test ./"+path.Dir(f.name)+"/... 2>&1 | tail -200", p.testLog(min(p.skewed(16), 200)))
	}
}

func (p *project) path(f *file) string { return p.root + "/" + f.name }

func (p *project) create(r recorder, name string, lines []string) *file {
	f := &file{name, lines}
	r.write(p.path(f), f.content())
	return f
}

func matches(lines []string, word string) string {
	var found strings.Builder
	for i, line := range lines {
		if strings.Contains(line, word) {
			fmt.Fprintf(&found, "%d:%s", i+1, line)
		}
	}
	return found.String()
}

// excerpt is some lines of a file that has total lines.
type excerpt struct {
	lines        []string
	first, total int
}

func (e excerpt) text() string { return strings.Join(e.lines, "") }
func (e excerpt) last() int    { return e.first + len(e.lines) - 1 }
func (e excerpt) atEnd() bool  { return e.last() == e.total }

// numbered spells each line by a format that takes its number and its text.
func (e excerpt) numbered(format string) string {
	var text strings.Builder
	for i, line := range e.lines {
		fmt.Fprintf(&text, format, e.first+i, line)
	}
	return text.String()
}

// change replaces the lines before[from:to].
type change struct {
	path          string
	before, added []string
	from, to      int
}

func (p *project) change(r recorder, f *file) {
	c := change{path: p.path(f), before: f.lines, added: p.code(1 + p.dice.IntN(6))}
	// The whole of a line is unique only if it starts a function, so each change takes in one that does.
	c.from = p.dice.IntN(len(f.lines))
	for !strings.HasPrefix(f.lines[c.from], "func ") && c.from > 0 {
		c.from--
	}
	c.to = min(c.from+1+p.dice.IntN(6), max(len(f.lines)-1, c.from+1))
	r.edit(c)
	f.lines = slices.Replace(f.lines, c.from, c.to, c.added...)
}

func (c change) old() string      { return strings.Join(c.before[c.from:c.to], "") }
func (c change) new() string      { return strings.Join(c.added, "") }
func (c change) original() string { return strings.Join(c.before, "") }

func (c change) result() string {
	return strings.Join(slices.Concat(c.before[:c.from], c.added, c.before[c.to:]), "")
}

// hunk gives the lines of a unified diff, the number of the first, and how many of them each side has.
func (c change) hunk(context int) (lines []string, first, before, after int) {
	from, to := max(c.from-context, 0), min(c.to+context, len(c.before))
	for i, part := range [][]string{c.before[from:c.from], c.before[c.from:c.to], c.added, c.before[c.to:to]} {
		for _, line := range part {
			lines = append(lines, " -+ "[i:i+1]+line)
		}
	}
	return lines, from + 1, to - from, to - from - (c.to - c.from) + len(c.added)
}

func (c change) diff(context int) string {
	lines, first, before, after := c.hunk(context)
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s", first, before, first, after, strings.Join(lines, ""))
}

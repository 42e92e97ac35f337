package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// fileChunks is the stream that reading a name gives.
func (sh *shell) fileChunks(name string) []chunk {
	switch {
	case name == "-" || name == "/dev/stdin":
		return sh.drain()
	case name == "/dev/null":
		return nil
	case isDevice(name):
		if piped := sh.pipes[name]; piped != nil {
			return piped
		}
		return []chunk{{}}
	}
	path := sh.resolve(name)
	if path == "" || strings.HasPrefix(string(path), "/proc/") {
		return []chunk{{}}
	}
	sh.consulted = append(sh.consulted, name)
	shape := transcript.Content{Path: path, Muted: sh.err != &sh.terminal}
	return []chunk{{Part: transcript.Part{Shape: shape}, content: func() text.Text { return sh.disk.Read(path) }}}
}

// inputs reads the files of a program such as cat, or standard input if there are none.
func (c *command) inputs(names []string, o *outcome) []chunk {
	if len(names) == 0 {
		return c.drain()
	}
	var chunks []chunk
	for i, name := range names {
		switch worked := o.add(c.reads(name)); {
		case isUnlisted(name) && i > 0 && globMatches(spelled(name), names[i-1]):
			// The known matches are the best guess at all of them.
			chunks = append(chunks, ofText(text.Exact("").Doubted(text.UncertainEdit)))
		case worked == yes:
			chunks = append(chunks, c.fileChunks(name)...)
		case worked == unsure:
			for _, in := range c.fileChunks(name) {
				chunks = append(chunks, chunk{Part: transcript.Part{Shape: in.Shape, Optional: true}})
			}
		}
	}
	return chunks
}

// reads decides whether a program could read a file. That it did, or said that there is none, is a fact worth keeping.
func (c *command) reads(name string) answer {
	if name == "-" || isDevice(name) {
		return yes
	}
	path := c.resolve(name)
	worked := c.works(min(c.is(path, world.File), known(name != "")), name)
	switch kind := c.kind(path); {
	case path == "" || !c.certain():
	case kind == world.Unknown && c.Root.Contains(path) &&
		(c.expect == success || worked == yes && c.audible() && transcript.NamedLikeFile(name) && c.reachedAll()):
		c.do(world.Observe{Path: path, Fact: evidence.Exists{}})
	case worked == no && kind != world.Absent && c.saidMissing(name):
		c.do(world.Observe{Path: path, Fact: evidence.Absent{}})
	}
	return worked
}

// reachedAll reports whether the program got to each of its operands, as some stop at the first that fails.
func (c *command) reachedAll() bool {
	return len(c.complaints(c.name)) == 0 || pattern.Listed("cat head tail wc", c.name)
}

// saidMissing reports whether this very call complained that there is no such file.
func (c *command) saidMissing(name string) bool {
	missing := func(complaint string) bool {
		return mentions(complaint, name) && strings.Contains(complaint, "No such file")
	}
	return c.audible() && (c.onlyUse(c.word) || c.onlyMention(name)) && slices.ContainsFunc(c.complaints(c.name), missing)
}

// unmodelledOutput is for a reading program with flags that the model does not know.
func (c *command) unmodelledOutput() evidence.Exit {
	if c.in != nil {
		c.drain()
	}
	c.mayStall()
	c.show(chunk{})
	return evidence.Exit{}
}

// unmodelledView is unmodelledOutput for a program that fails without its files, and so shows that they exist.
func (c *command) unmodelledView(operands []string) evidence.Exit {
	for _, name := range operands {
		if isKnown(name) && transcript.NamedLikeFile(name) && !strings.ContainsAny(name, "= ") &&
			!plaintext.Mentions(c.run.Output.Text, "No such file", "not found") { // not all of them sign their messages
			c.reads(name)
		}
	}
	return c.unmodelledOutput()
}

func (c *command) cat() evidence.Exit {
	line := flags.Spec{Short: "nu", Long: "number=n"}.Parse(c.args)
	if line.Unknown {
		return c.unmodelledView(line.Operands)
	}
	var o outcome
	chunks := c.inputs(line.Operands, &o)
	if line.Has("n") {
		chunks = []chunk{c.numbered(chunks, 6, "\t", false)}
	}
	for _, out := range chunks {
		c.show(out)
	}
	return c.statusOf(o)
}

func (c *command) nl() evidence.Exit {
	line := flags.Spec{Short: "b:w:s:", Long: "body-numbering=b"}.Parse(c.args)
	width, separator, err := 6, "\t", error(nil)
	if line.Has("w") {
		width, err = strconv.Atoi(line.Value('w'))
	}
	if line.Has("s") {
		separator = line.Value('s')
	}
	if line.Unknown || line.Value('b') != "a" || err != nil || width < 1 || width > 99 || separator == "" || !isKnown(separator) {
		return c.unmodelledView(line.Operands)
	}
	var o outcome
	c.show(c.numbered(c.inputs(line.Operands, &o), width, separator, true))
	return c.statusOf(o)
}

// numbered puts a number before each line. With terminate, the last line gets a line break whether or not it had one.
func (c *command) numbered(in []chunk, width int, separator string, terminate bool) chunk {
	out := derive(in, func(data string) (string, answer) {
		var lines strings.Builder
		number := 0
		for line := range strings.Lines(data) {
			number++
			fmt.Fprintf(&lines, "%*d%s%s", width, number, separator, line)
			if terminate && !strings.HasSuffix(line, "\n") {
				lines.WriteByte('\n')
			}
		}
		return lines.String(), known(!strings.Contains(data, `\:`))
	})
	if shape, ok := soleContent(in); ok && len(in[0].Window.Ranges) <= 1 && in[0].Window.FromStart() {
		shape.Numbered, shape.Separator = true, separator
		if terminate {
			shape.Hidden |= evidence.FinalNewline
		}
		out.Part, out.by = in[0].Part, in[0].by
		out.Shape = shape
	}
	return out
}

// soleContent gives the shape of a stream that is the plain lines of one file.
func soleContent(in []chunk) (transcript.Content, bool) {
	if len(in) != 1 {
		return transcript.Content{}, false
	}
	shape, ok := in[0].Shape.(transcript.Content)
	return shape, ok && !shape.Numbered
}

// derive is the stream that a function makes of another. It answers unsure for a result that is only likely.
func derive(in []chunk, f func(data string) (string, answer)) chunk {
	content := func() text.Text {
		source := joinText(in)
		data, whole := source.Whole()
		if !whole {
			return text.Unknown()
		}
		switch result, trust := f(data); trust {
		case yes:
			return source.Derived(result)
		case unsure:
			return source.Derived(result).Doubted(text.UncertainEdit)
		}
		return text.Unknown()
	}
	if !slices.ContainsFunc(in, func(c chunk) bool { return !c.Fixed }) {
		if data, exact := content().Exact(); exact {
			return fixed(data)
		}
	}
	return chunk{content: content}
}

// through is a stream of which a window lets some lines pass. It still shows what the stream showed.
func through(in []chunk, window transcript.Window, out chunk) chunk {
	if len(in) == 1 && !in[0].Fixed {
		out.Part, out.by = in[0].Part, in[0].by
		out.Window, out.roll = out.Window.Then(window), in[0].roll.cutTo(window)
	}
	return out
}

func windowed(in []chunk, window transcript.Window) chunk {
	return through(in, window, derive(in, func(data string) (string, answer) { return window.Apply(data), yes }))
}

func (c *command) headOrTail() evidence.Exit {
	args := slices.Clone(c.args)
	if len(args) > 0 && len(args[0]) > 1 && strings.ContainsAny(args[0][:1], "-+") && strings.Trim(args[0][1:], "0123456789") == "" {
		args[0] = "-n" + strings.TrimPrefix(args[0], "-")
	}
	line := flags.Spec{Short: "n:c:qv", Long: "lines=n bytes=c quiet=q verbose=v"}.Parse(args)
	part, ok := c.portion(line)
	if !ok {
		return c.unmodelledOutput()
	}
	var o outcome
	if len(line.Operands) == 0 {
		c.show(part(c.drain()))
	}
	header := "==> %s <==\n"
	for _, name := range line.Operands {
		var one outcome
		in := c.inputs([]string{name}, &one)
		if worked := o.add(one.shortfall.not()); worked == no {
			continue
		} else if (len(line.Operands) > 1 || line.Has("v") || isUnlisted(name)) && !line.Has("q") {
			c.runIf(min(worked, max(known(isKnown(name)), unsure)), func() { c.say(fmt.Sprintf(header, name)) })
			header = "\n==> %s <==\n"
		}
		c.show(part(in))
	}
	return c.statusOf(o)
}

// portion gives what head or tail keeps of a stream.
func (c *command) portion(line *flags.Line) (func([]chunk) chunk, bool) {
	count := line.Value('n') + line.Value('c')
	if count == "" {
		count = "10"
	}
	n, err := strconv.Atoi(strings.TrimLeft(count, "+-"))
	head, from, allBut := c.name == "head", count[0] == '+', count[0] == '-'
	if line.Unknown || err != nil || n < 1 || n >= transcript.End || line.Has("n") && line.Has("c") {
		return nil, false
	}
	window := transcript.Window{Ranges: []transcript.Range{{From: 1, To: n}}}
	switch {
	case line.Has("c") || head && allBut:
		return func(in []chunk) chunk {
			return derive(in, func(data string) (string, answer) {
				units := slices.Collect(strings.Lines(data))
				size := len(units)
				if line.Has("c") {
					size = len(data)
				}
				start, end := max(size-n, 0), size
				if head && allBut {
					start, end = 0, start
				} else if head {
					start, end = 0, min(n, size)
				} else if from {
					start = min(n-1, size)
				}
				if line.Has("c") {
					return data[start:end], yes
				}
				return strings.Join(units[start:end], ""), known(!c.mac())
			})
		}, true
	case !head && from:
		window.Ranges[0] = transcript.Range{From: n, To: transcript.End}
	case !head:
		window = transcript.Window{Last: n}
	}
	return func(in []chunk) chunk { return windowed(in, window) }, true
}

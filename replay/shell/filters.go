package shell

import (
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/filter"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/transcript"
)

func (c *command) filter() evidence.Exit {
	f := filter.For(c.name, c.args, !c.mac())
	var o outcome
	in := c.inputs(f.Inputs, &o)
	modelled := f.Apply != nil && allKnown(c.args)
	apply := func(data string) (string, answer) {
		if !modelled {
			return "", no
		}
		result, certainty := f.Apply(data)
		return result, answer(certainty)
	}
	if len(f.Inputs) > 1 {
		in = terminated(in)
	}
	out := derive(in, apply)
	if f.Sieve || f.PerLine {
		out = keepingHoles(in, out, apply)
	}
	if f.Sieve {
		out = c.addingBreak(through(in, transcript.Window{Sieved: true}, out))
	}
	if c.name == "sort" && len(c.args) == 0 && len(in) == 1 {
		out.roll = in[0].roll
	}
	switch {
	case o.shortfall == yes && c.name == "sort":
	case f.Output != "":
		c.writeTo(f.Output, false, &o, out)
	default:
		c.show(out)
	}
	if !modelled || c.name == "base64" && !out.Fixed {
		o.add(unsure)
	}
	return c.statusOf(o)
}

// terminated ends each file's last line, as programs do that read several files line by line.
func terminated(in []chunk) []chunk {
	ended := make([]chunk, len(in))
	for i := range in {
		ended[i] = derive(in[i:i+1], func(data string) (string, answer) { return filter.Join(filter.Lines(data)), yes })
	}
	return ended
}

// keepingHoles lets a filter of single lines work on a list of names of which only some are known.
func keepingHoles(in []chunk, out chunk, apply func(string) (string, answer)) chunk {
	if len(in) != 1 || in[0].value == nil || in[0].nulls {
		return out
	}
	return chunk{value: func() string {
		var plain, vague []string
		for _, line := range filter.Lines(in[0].value()) {
			if isKnown(line) {
				plain = append(plain, line)
			} else if isUnlisted(line) {
				vague = append(vague, line)
			} else {
				vague = append(vague, hole(anything, "…"))
			}
		}
		result, trust := apply(filter.Join(plain))
		if trust == no || !isKnown(result) {
			return hole(anything, "…")
		} else if trust == unsure {
			vague = append(vague, hole(unlisted, "…"))
		}
		return result + filter.Join(vague)
	}}
}

// writeTo is a program's own writing of a named file.
func (c *command) writeTo(name string, appends bool, o *outcome, chunks ...chunk) {
	worked := o.add(c.works(c.writable(name), name))
	if worked == no {
		return
	}
	if !isDevice(name) {
		chunks = []chunk{ofText(joinText(chunks))} // before the file is emptied
	}
	s := c.open(name, appends, worked)
	for _, out := range chunks {
		s.add(c.shell, out)
	}
	if !isDevice(name) {
		c.close([]*sink{s})
	}
}

func (c *command) tee() evidence.Exit {
	line := flags.Spec{Short: "ai", Long: "append=a"}.Parse(c.args)
	in := slices.Clone(c.drain())
	for i, piece := range in {
		if piece.content != nil {
			content := piece.content()
			in[i].content = ofText(content).content
		} else if !piece.Fixed && piece.by != nil {
			c.unmodelled = append(c.unmodelled, piece.by.name)
		}
	}
	var o outcome
	for _, name := range line.Operands {
		if c.name == "tee" {
			c.noteRace(name)
		}
	}
	for _, name := range line.Operands {
		c.writeTo(name, line.Has("a"), &o, in...)
	}
	for _, piece := range in {
		if c.name == "tee" {
			c.show(piece)
		}
	}
	return c.statusOf(o)
}

// addingBreak marks a stream from a program that ends its last line whether or not the file does.
func (sh *shell) addingBreak(out chunk) chunk {
	return hiding(out, evidence.FinalNewline|sh.textMode())
}

// textMode is what sed, awk and grep lose of a file. Those of Git Bash drop carriage returns.
func (sh *shell) textMode() evidence.Hidden {
	if sh.Root.Windows() {
		return evidence.LineEndings
	}
	return 0
}

func hiding(out chunk, hidden evidence.Hidden) chunk {
	if shape, ok := out.Shape.(transcript.Content); ok {
		shape.Hidden |= hidden
		out.Shape = shape
	}
	return out
}

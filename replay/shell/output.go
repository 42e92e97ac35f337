package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// readOutput shares the recorded output among the commands and adds what it proves.
// If git or a later write can profit from that, it gives a second pass that knows it from the start.
func (p *pass) readOutput() *pass {
	chunks := p.terminal.chunks
	if !p.run.Output.Recorded || p.background || !slices.ContainsFunc(chunks, chunk.informs) {
		return p
	}
	steady := !p.changes()
	parts := make([]transcript.Part, len(chunks), len(chunks)+1)
	for i, c := range chunks {
		parts[i] = c.Part
		if steady && c.Shape != nil && len(chunks) > 1 {
			parts[i].Predict = c.predict
		}
	}
	// Some recorders put the error stream after everything else, and some before.
	if p.chatty != nil && chunks[len(chunks)-1].by != p.chatty {
		parts = append(parts, transcript.Part{})
	}
	first := 0
	if p.chatty != nil && chunks[0].by != p.chatty && p.run.Output.ErrorsFirst {
		parts, first = slices.Insert(parts, 0, transcript.Part{}), 1
	}
	again, shifted := false, p.shiftedByGreeting()
	for i, stretch := range transcript.Split(p.run.Output, parts, p.programs, steady)[first : first+len(chunks)] {
		p.callRoll(chunks[i].roll)
		if by := chunks[i].by; by != nil {
			by.checkHeld(parts[first+i], stretch)
			by.checkTallies(parts[first+i], stretch)
			again = by.receive(parts[first+i], stretch, i < shifted) || again
		}
	}
	if !again {
		p.insertFindings()
		return p
	}
	next := p.start
	next.earlier = map[*syntax.CallExpr][]*command{}
	for _, c := range p.commands {
		next.earlier[c.site] = append(next.earlier[c.site], c)
	}
	return p.evaluate(next)
}

func (c chunk) informs() bool { return c.Shape != nil || c.by != nil && c.by.listens }

// receive takes a command's stretch of the output, and reports whether that calls for a second pass.
// Shifted says that a greeting may stand in the stretch.
func (c *command) receive(part transcript.Part, stretch transcript.Stretch, shifted bool) bool {
	if c.listens {
		heard := part.Window.Unfiltered(stretch)
		if !stretch.Alone && !part.Window.All() {
			heard.Cut = true
		}
		alone := stretch.Alone && !stretch.Noisy
		news := heard != c.heard || alone && !c.heardAlone
		c.heard, c.heardAlone = heard, alone
		return news && !c.alone()
	}
	findings := part.Findings(stretch)
	for _, found := range findings {
		c.findings = append(c.findings, world.Observe(found))
	}
	if content, ok := part.Shape.(transcript.Content); ok && shifted && len(findings) > 0 && !content.Numbered {
		c.findings = append(c.findings, world.Doubt{Path: content.Path, Why: text.UnknownProgram})
	}
	return len(c.findings) > 0 && slices.ContainsFunc(c.effects[c.firstEffect:], c.matters)
}

func (p *pass) insertFindings() {
	var merged []world.Effect
	done := 0
	for _, c := range p.commands {
		if len(c.findings) > 0 {
			merged = append(append(merged, p.effects[done:c.firstEffect]...), c.findings...)
			done = c.firstEffect
		}
	}
	p.effects = append(merged, p.effects[done:]...)
}

// recall applies what the output showed of the same command in the previous pass.
func (c *command) recall() {
	queue := c.earlier[c.site]
	i := slices.IndexFunc(queue, func(past *command) bool { return past.name == c.name && slices.Equal(past.args, c.args) })
	if i < 0 {
		return
	}
	c.past = queue[i]
	c.earlier[c.site] = slices.Delete(queue, i, i+1)
	c.record(true, c.past.findings...)
}

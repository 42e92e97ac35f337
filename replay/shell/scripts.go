package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (c *command) eval() evidence.Exit {
	source := strings.Join(c.args, " ")
	if isVague(source) {
		c.forgetVariables()
		c.giveUp(spelled(source), "eval")
		return evidence.Exit{}
	}
	c.delegated = true
	c.script(source, c.expect)
	return c.status
}

func (c *command) source() evidence.Exit {
	if len(c.args) == 0 {
		return failure
	}
	c.calls = append(c.calls, c.call(false))
	content := c.disk.Read(c.resolve(c.args[0]))
	if _, whole := content.Whole(); !whole || strings.HasSuffix(c.args[0], "activate") {
		// A settings file prints nothing, and what it sets was unknown anyway, but no longer counts as empty.
		c.sourced = true
		return c.works(c.readable(c.args[0]), c.args[0]).status()
	}
	if params := c.params; len(c.args) > 1 {
		defer func() { c.params = params }()
		c.params = c.args[1:]
	}
	c.delegated = true
	c.scriptText(content, c.expect)
	c.arrive(returning)
	return c.status
}

// scriptText runs a script of which all lines are known. If they are in doubt, so is what they do.
func (sh *shell) scriptText(content text.Text, expect evidence.Exit) {
	source, _ := content.Whole()
	if content.Doubt() == 0 && content.Hidden()&^(evidence.OuterSpace|evidence.FinalNewline|evidence.LineEndSpace|evidence.Form) == 0 {
		sh.script(source, expect)
		return
	}
	sh.branch(func() { sh.script(source, expect) })
	sh.print(chunk{})
	sh.status = evidence.Exit{}
}

// nestedShell is bash -c, bash FILE, or a script on standard input.
func (c *command) nestedShell() evidence.Exit {
	line := flags.Spec{Short: "celuxvisnfo:O:", Long: "login=l norc=_ noprofile=_ posix=_", InOrder: true}.Parse(c.args)
	args, name, content := line.Operands, c.word, text.Unknown()
	switch {
	case line.Unknown:
	case line.Has("n"):
		c.chatter(chunk{})
		return evidence.Exit{}
	case line.Has("c") && len(args) > 0:
		content, args = asText(withTemporaries(args[0])), args[1:]
		if len(args) > 0 {
			name, args = args[0], args[1:]
		}
	case len(args) > 0 && !line.Has("s") && args[0] != "-":
		name, args = args[0], args[1:]
		content = joinText(c.fileChunks(name))
	case c.in != nil:
		content = joinText(c.drain())
	}
	if _, whole := content.Whole(); !whole {
		return c.unknownScript(content, name, args, line.Has("c") || line.Unknown)
	}
	child := c.process(name, args)
	for _, option := range append(strings.Split("euxvf", ""), slices.Concat(line.Values('o'), line.Values('O'))...) {
		if len(option) > 1 || line.Has(option) {
			child.setOption(option, true)
		}
	}
	c.delegated = true
	child.scriptText(content, c.expect)
	return child.finish()
}

func (c *command) unknownScript(content text.Text, name string, args []string, inline bool) evidence.Exit {
	if inline {
		c.giveUp(spelled(strings.Join(c.args, " ")), c.name)
		return evidence.Exit{}
	}
	c.mayStall()
	c.doubtNamed(content.Known())
	c.byName(name)
	c.doubtArguments(args)
	if len(c.effects) > c.firstEffect {
		c.unmodelled = append(c.unmodelled, c.name)
	}
	c.standBy()
	c.chatter(chunk{})
	return evidence.Exit{}
}

// process gives a new shell, which inherits only the exported variables.
func (c *command) process(name string, args []string) *shell {
	child := c.fork(c.expect)
	for name, v := range child.vars {
		if !v.exported && name != "HOME" && name != "PATH" {
			delete(child.vars, name)
		}
	}
	child.options, child.functions, child.conditions = options{}, nil, 0
	child.scriptAt, child.params, child.plainSh = name, args, c.name == "sh" || c.name == "dash"
	child.dialect = bash
	switch {
	case c.name == "zsh":
		child.dialect = zsh
	case child.plainSh:
		child.dialect = either
	}
	return child
}

// shebang gives the interpreter that a known script names, with its arguments.
func (c *command) shebang() []string {
	first := plaintext.FirstLine(c.disk.Read(c.resolve(c.word)).Known())
	if line, ok := strings.CutPrefix(first, "#!"); ok && isKnown(line) {
		if words := strings.Fields(line); len(words) > 0 {
			return words
		}
	}
	return nil
}

// scriptFile runs ./script through its interpreter. Having run shows that it is executable.
func (c *command) scriptFile() evidence.Exit {
	path := c.resolve(c.word)
	ran := c.shellWorks(c.word, c.expect, max(known(c.disk.Stat(path).Executable), unsure))
	if ran == no || c.expect.Code == 126 && !c.disk.Stat(path).Executable {
		c.err.add(c.shell, chunk{})
		return failure
	}
	c.noteExecutable(path, ran)
	status := evidence.Exit{}
	c.runIf(ran, func() { status = c.spawn(slices.Concat(c.shebang(), []string{c.word}, c.args), c.expect) })
	c.delegated = false
	if status == success && c.expect != success {
		return evidence.Exit{}
	}
	return status
}

func (c *command) noteExecutable(path evidence.Path, ran answer) {
	if ran == yes && c.certain() && (c.expect == success || c.audible()) && !path.Windows() && !c.disk.Stat(path).Executable {
		c.do(world.Observe{Path: path, Fact: evidence.Mode{Executable: true}})
	}
}

// runIf runs code for certain, as a possibility, or not at all.
func (sh *shell) runIf(runs answer, run func()) {
	if runs == yes {
		run()
	} else if runs == unsure {
		sh.branch(run)
	}
}

package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/shell/tools"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// runsTasks is npm run, make and their like.
func (c *command) runsTasks(call tools.Call) {
	names, node := call.Operands(), slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, c.name)
	dir := c.folder()
	for _, elsewhere := range call.Values("-C --prefix --cwd --dir --directory") {
		dir = c.resolve(elsewhere)
	}
	switch {
	case c.name == "bun" && len(names) > 0 && transcript.NamedLikeFile(names[0]):
		c.interprets(call)
		return
	case c.name == "yarn" && len(c.args) == 0:
		c.cover(c.project(), tools.ForTask("install"))
	case node && len(names) > 0 && !call.Has("--filter -F --workspace -w --workspaces -r --recursive") && c.packageScript(dir, call, names[0]):
		return
	case len(names) == 0:
		names = []string{""}
	}
	if call.Has("--fix --write") {
		names = append(names, "fix")
	}
	for _, name := range names {
		commands, unread := tools.Recipe(c.name, name, c.filesIn(dir, c.Root))
		c.doubtRecipe(dir, commands)
		if (c.name == "make" || c.name == "gmake") && c.Env == nil { // the guard reads recipes itself
			c.deleteByRecipe(dir, call, name)
		}
		for _, task := range unread {
			if rule := tools.ForTask(task); rule.Class == tools.Generates {
				c.generates(rule)
			} else if rule.Class != tools.Builds {
				c.cover(c.project(), rule)
			}
		}
		if len(unread) == 0 {
			c.doubtByTaskName(name)
		}
	}
}

// doubtByTaskName allows for a known recipe that hands its work to a program which the table lacks.
func (c *command) doubtByTaskName(name string) {
	switch rule := tools.ForTask(name); {
	case rule.Class == tools.Generates:
		c.generates(rule)
	case rule.Class == tools.Formats && !strings.Contains(name, "lint") && !c.changed():
		c.cover(c.project(), rule)
	}
}

// packageScript runs a script of a known package.json, and reports whether it found one.
func (c *command) packageScript(dir evidence.Path, call tools.Call, name string) bool {
	manifest := c.disk.Read(world.Child(dir, "package.json"))
	commands := tools.PackageScript(manifest.Known(), name)
	if commands == nil || dir == "" {
		return false
	}
	args := slices.DeleteFunc(slices.Clone(call.Args[slices.Index(call.Args, name)+1:]), func(arg string) bool { return arg == "--" })
	commands[1] += ` "$@"`
	script := c.quietShell(dir, args)
	for _, source := range commands {
		script.runIf(max(succeeded(c.expect), unsure), func() { script.scriptText(manifest.Derived(source), c.expectOfEach()) })
		script.finish()
	}
	return true
}

// quietShell runs code on a program's behalf, whose output and status the program stands for.
func (c *command) quietShell(dir evidence.Path, args []string) *shell {
	script := c.process("sh", args)
	script.enter(dir)
	script.in, script.out, script.err = &input{}, &sink{null: true}, &sink{null: true}
	script.dialect, script.final, script.loops = either, evidence.Exit{}, 1
	return script
}

// tryRecipe gives the effects of a task's commands, which run on a pass of their own.
func (c *command) tryRecipe(dir evidence.Path, commands []string) []world.Effect {
	if len(commands) == 0 {
		return nil
	}
	trial := &pass{task: c.task, disk: c.disk.Fork(), steps: c.steps}
	for _, source := range commands {
		if script := c.quietShell(dir, nil); c.parse(source) != nil {
			script.pass = trial
			script.script(source, evidence.Exit{})
		}
	}
	c.steps = trial.steps
	return trial.effects
}

// deleteByRecipe takes over the deletes of a make target. They are certain if it worked and did nothing else, which could bring the files back.
func (c *command) deleteByRecipe(dir evidence.Path, call tools.Call, target string) {
	file := c.filesIn(dir).Makefile()
	otherFlag := func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "-j") && !pattern.Listed("-C -s -k -B --silent --no-print-directory", arg)
	}
	if !plaintext.Mentions(file, "rm ", "RM", "-delete") || slices.ContainsFunc(call.Args, otherFlag) || !allKnown(call.Args) {
		return
	}
	commands, sure := tools.Make{File: file, Given: func(name string) bool {
		return c.vars[name].exported || slices.ContainsFunc(call.Args, func(arg string) bool { return strings.HasPrefix(arg, name+"=") })
	}}.Commands(target)
	if !plaintext.Mentions(strings.Join(commands, "\n"), "rm ", "-delete") {
		return
	}
	effects := c.tryRecipe(dir, commands)
	sure = sure && c.expect == success && len(call.Operands()) == 1 && c.kind(world.Child(dir, target)) <= world.Absent && c.disk.Read(world.Child(dir, "Makefile")).Doubt() == 0 &&
		!slices.ContainsFunc(effects, func(effect world.Effect) bool { _, seen := effect.(world.Observe); return !seen && !destroys(effect) })
	for _, effect := range effects {
		maybe, uncertain := effect.(world.Maybe)
		if uncertain {
			effect = maybe.Effect
		}
		if remove, ok := effect.(world.Remove); ok && (c.Root.Contains(remove.Path) || remove.Path.Contains(c.Root)) {
			c.doIf(max(known(sure && !uncertain), unsure), effect)
		}
	}
}

// doubtRecipe casts doubt on what the commands of a task may write. They are read too roughly to act on.
func (c *command) doubtRecipe(dir evidence.Path, commands []string) {
	for _, effect := range c.tryRecipe(dir, commands) {
		if maybe, ok := effect.(world.Maybe); ok {
			effect = maybe.Effect
		}
		if write, ok := effect.(world.Write); ok {
			effect = world.Doubt{Path: write.Path, Why: text.UnknownProgram}
		}
		if doubt, ok := effect.(world.Doubt); ok {
			c.do(doubt)
		}
	}
}

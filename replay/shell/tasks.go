package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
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

// doubtRecipe casts doubt on what the commands of a task may write. They are read too roughly to act on, so they run on a pass of their own.
func (c *command) doubtRecipe(dir evidence.Path, commands []string) {
	if len(commands) == 0 {
		return
	}
	trial := &pass{task: c.task, disk: c.disk.Fork(), steps: c.steps}
	for _, source := range commands {
		if script := c.quietShell(dir, nil); c.parse(source) != nil {
			script.pass = trial
			script.script(source, evidence.Exit{})
		}
	}
	c.steps = trial.steps
	for _, effect := range trial.effects {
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

package shell

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/world"
)

func builtinFor(name string) model {
	switch name {
	case "echo":
		return (*command).echo
	case "printf":
		return (*command).printf
	case "test", "[":
		return (*command).test
	case "cd", "pushd", "popd":
		return (*command).cd
	case "pwd":
		return (*command).printFolder
	case "true", ":", "wait", "disown", "umask", "ulimit", "hash", "unalias", "setopt", "unsetopt":
		return func(*command) evidence.Exit { return success }
	case "false":
		return func(*command) evidence.Exit { return evidence.Exited(1) }
	case "exit", "return", "break", "continue":
		return (*command).leave
	case "set":
		return (*command).setOptions
	case "shopt":
		return (*command).shopt
	case "shift":
		return (*command).shift
	case "unset":
		return (*command).unset
	case "read":
		return (*command).read
	case "mapfile", "readarray":
		return (*command).mapfile
	case "getopts":
		return (*command).getopts
	case "trap":
		return (*command).trap
	case "eval":
		return (*command).eval
	case "source", ".":
		return (*command).source
	}
	return nil
}

func (c *command) cd() evidence.Exit {
	line := flags.Spec{Short: "LPe"}.Parse(c.args)
	name, before := c.scalar("HOME"), c.pwd
	switch {
	case c.name == "popd" && len(c.pushed) == 0:
		return c.statusOf(outcome{yes})
	case c.name == "popd" && len(c.args) == 0:
		name = c.shown(c.pushed[len(c.pushed)-1], "popd")
	case c.name != "cd" && len(line.Operands) == 0 || c.name == "popd" || len(line.Operands) > 1:
		name = hole(anything, c.name)
	case len(line.Operands) == 1 && line.Operands[0] == "-":
		name = c.scalar("OLDPWD")
		c.show(chunk{})
	case len(line.Operands) == 1:
		name = line.Operands[0]
	}
	if name == "" {
		return success
	}
	logical := c.resolve(name)
	if logical != "" && !line.Has("P") && !logical.Windows() {
		logical = c.pwd.Resolve(withTemporaries(name))
	}
	physical := c.resolve(string(logical))
	worked := c.works(c.is(physical, world.Folder), name)
	if isVague(name) && c.expect != success {
		worked = unsure
	}
	// A recorder may move the shell back to the start, so only another last folder tells anything.
	if end := c.run.EndDir; worked == unsure && end != "" && end != c.run.Dir && end != c.Root && c.onlyUse(c.name) {
		logical, physical, worked = end, c.resolve(string(end)), yes
	}
	if worked == no {
		return c.statusOf(outcome{yes})
	}
	c.pwd, c.dir, c.shaky = logical, physical, worked == unsure && !c.expect.Known
	if succeeded(c.expect) == no {
		c.pwd, c.dir = before, c.resolve(string(before))
	}
	c.set("OLDPWD", c.shown(before, "$OLDPWD"))
	if c.name == "pushd" {
		c.pushed = append(slices.Clip(c.pushed), before)
	} else if c.name == "popd" {
		c.pushed = c.pushed[:max(len(c.pushed)-1, 0)]
	}
	if c.name != "cd" {
		c.show(chunk{})
	}
	return worked.status()
}

func (c *command) printFolder() evidence.Exit {
	folder := c.folder()
	if !slices.Contains(c.args, "-P") {
		folder = c.pwd
	}
	if c.out == &c.terminal {
		return c.oneLine() // the recorded folder may be spelled otherwise
	}
	c.say(c.shown(folder, "$(pwd)") + "\n")
	return success
}

func (c *command) leave() evidence.Exit {
	status, number := c.status, 1
	if len(c.args) > 0 {
		var err error
		if number, err = strconv.Atoi(c.args[0]); err == nil {
			status = evidence.Exited(number & 255)
		} else {
			status = evidence.Exit{}
		}
	}
	switch {
	case c.name == "exit":
		c.leaving, c.expect = exiting, c.final
	case c.name == "return":
		c.leaving, c.expect = returning, evidence.Exit{}
	case c.loops > 0:
		c.leaving, c.levels, status = breaking, min(number, c.loops), success
		if c.name == "continue" {
			c.leaving = continuing
		}
	}
	return status
}

func (c *command) setOptions() evidence.Exit {
	for args := c.args; len(args) > 0; args = args[1:] {
		arg := args[0]
		if arg == "--" || arg == "" || arg[0] != '-' && arg[0] != '+' {
			c.params = args
			if arg == "--" {
				c.params = args[1:]
			}
			break
		}
		for _, letter := range arg[1:] {
			name := string(letter)
			if letter == 'o' && len(args) > 1 {
				name, args = args[1], args[1:]
			}
			c.setOption(name, arg[0] == '-')
		}
	}
	if len(c.args) == 0 {
		c.show(chunk{})
	}
	return success
}

func (sh *shell) setOption(name string, on bool) {
	switch options := &sh.options; name {
	case "e", "errexit":
		options.errexit = on
	case "u", "nounset":
		options.nounset = on
	case "f", "noglob":
		options.noglob = on
	case "C", "noclobber":
		options.noclobber = on
	case "pipefail":
		options.pipefail = on
	case "nullglob":
		options.nullglob = on
	case "dotglob":
		options.dotglob = on
	case "globstar":
		options.globstar = on
	case "x", "xtrace", "v", "verbose":
		sh.background = true // traces come between all outputs
	}
}

func (c *command) shopt() evidence.Exit {
	line := flags.Spec{Short: "suq"}.Parse(c.args)
	if !line.Has("su") {
		c.show(chunk{})
		return evidence.Exit{}
	}
	for _, name := range line.Operands {
		c.setOption(name, line.Has("s"))
	}
	return success
}

func (c *command) shift() evidence.Exit {
	count, err := 1, error(nil)
	if len(c.args) > 0 {
		count, err = strconv.Atoi(c.args[0])
	}
	switch {
	case err != nil || count < 0 || slices.ContainsFunc(c.params[:min(count, len(c.params))], isVague):
		c.params = []string{hole(anything, "$@")}
		return evidence.Exit{}
	case count > len(c.params):
		return evidence.Exited(1)
	}
	c.params = c.params[count:]
	return success
}

func (c *command) unset() evidence.Exit {
	line := flags.Spec{Short: "fv"}.Parse(c.args)
	for _, name := range line.Operands {
		if array, _, indexed := strings.Cut(name, "["); indexed {
			c.set(array, hole(anything, "$"+array))
		} else if line.Has("f") {
			delete(c.functions, name)
		} else {
			c.store(name, variable{})
		}
	}
	return success
}

func (c *command) getopts() evidence.Exit {
	if len(c.params) == 0 && len(c.args) == 2 {
		c.set("OPTIND", "1")
		return evidence.Exited(1)
	}
	for _, name := range append([]string{"OPTARG", "OPTIND"}, c.args[min(1, len(c.args)):]...) {
		c.set(name, hole(anything, "$"+name))
	}
	return evidence.Exit{}
}

func (c *command) trap() evidence.Exit {
	if len(c.args) > 1 && (slices.Contains(c.args[1:], "EXIT") || slices.Contains(c.args[1:], "0")) {
		c.atExit = c.args[0]
		if c.atExit == "-" {
			c.atExit = ""
		} else if !c.certain() {
			c.atExit = "[ \"$_\" ] && {\n" + c.atExit + "\n}"
		}
	}
	return success
}

package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/perl"
	"example.com/recover/replay/shell/python"
	"example.com/recover/replay/shell/tools"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var (
	// writeSigns are words without which a script in a common language changes no file by itself.
	writeSigns = [...]string{
		"writeFile", "writeTextFile", "appendFile", "WriteStream", "copyFile", "rename", "unlink", "rmSync", "fs.rm", "cpSync", "Bun.write", "outputFile",
		"writeJson", "child_process", "execa", "openSync", ".save", "File.write", "File.open", "IO.write", "FileUtils", "system", "file_put_contents",
		"fopen", "io.open", "WriteFile", "os.Create", "os.OpenFile", "exec.Command", "writeLines", "write.",
	}
	listSigns = [...]string{"readdir", "readDir", "opendir", "Dir.glob", "Dir[", "globSync", "glob.sync", "scandir"}
	writeCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:writeFile(?:Sync)?|writeTextFile|Bun\.write|File\.write|file_put_contents)\(\s*["']([^"'$\\\n]+)["']\s*,` +
			`|(?:rmSync|unlinkSync|rmdirSync|fs\.rm|rm_rf|rm_r)\(\s*["']([^"'$\\\n]+)["']\s*[,)]` +
			`|\bopen\(\s*["']([^"'$\\\n]+)["']\s*,\s*["'][wax]|Path\(["']([^"'$\\\n]+)["']\)\.write_` +
			`|renameSync\(\s*["']([^"'$\\\n]+)["']\s*,\s*["']([^"'$\\\n]+)["']\s*\)`)
	})
)

// interprets is node, ruby and their like.
func (c *command) interprets(call tools.Call) {
	source, args, whole := strings.Join(call.Values("-e --eval -p --print -r -pe -ne"), "\n"), call.Operands(), true
	dir, doubted := c.folder(), false
	switch {
	case call.Has("--check -c --test -l"):
		return
	case source != "" && (c.name == "php" || !call.Has("-r")):
		source, whole = spelled(source), isKnown(source)
	case len(args) > 0 && !slices.Contains(call.Args, "-"):
		script := c.disk.Read(c.resolve(args[0]))
		source, whole = script.Whole()
		doubted = script.Doubt() != 0
		c.byName(args[0])
		dir, args = c.resolve(args[0]).Dir(), args[1:]
	case c.in != nil:
		source, whole = joinText(c.drain()).Whole()
	}
	writes := plaintext.Mentions(source, writeSigns[:]...)
	if writes && whole && !doubted && c.expect == success && c.followFileCalls(source) {
		c.doubtNamed(source)
	} else if writes {
		c.doubtScript(source)
	}
	if writes && plaintext.Mentions(source, listSigns[:]...) {
		c.doubtListed(source)
	}
	c.doubtImported(source, dir)
	inPlace := slices.ContainsFunc(call.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") })
	if writes || inPlace || !whole || strings.Contains(source, "./") {
		c.doubtArguments(args)
	}
}

// doubtScript handles a script that may write and cannot be followed. The targets that it spells out are listed.
func (c *command) doubtScript(source string) {
	c.doubtNamed(source)
	for _, m := range writeCall().FindAllStringSubmatch(source, maxIterations) {
		if path := c.resolve(m[1] + m[3] + m[4]); path != "" && c.kind(path) != world.File && !isDevice(string(path)) {
			c.doIf(unsure, world.Write{Path: path, Text: text.Unknown()})
		} else if path := c.resolveLink(m[2]); path != "" {
			c.doIf(unsure, world.Remove{Path: path})
		} else if from, to := c.resolveLink(m[5]), c.resolveLink(m[6]); from != "" && to != "" {
			c.doIf(unsure, world.Move{From: from, To: to})
		}
	}
}

func (c *command) python() evidence.Exit {
	if at := slices.Index(c.args, "-m"); at >= 0 && at+1 < len(c.args) && !slices.ContainsFunc(c.args[:at], func(arg string) bool { return !strings.HasPrefix(arg, "-") }) {
		script := c.moduleFile(c.args[at+1])
		if script == "" {
			c.word, c.name, c.args = c.args[at+1], c.args[at+1], c.args[at+2:]
			return c.opaque()
		}
		c.args = slices.Concat(c.args[:at], []string{script}, c.args[at+2:])
	}
	return c.interpret(python.Run)
}

// moduleFile names the known file that python -m starts, if there is one.
func (c *command) moduleFile(module string) string {
	stem := strings.ReplaceAll(module, ".", "/")
	for _, name := range [...]string{stem + ".py", stem + "/__main__.py"} {
		if c.kind(c.resolve(name)) == world.File {
			return name
		}
	}
	return ""
}

func (c *command) perl() evidence.Exit {
	if known := slices.DeleteFunc(slices.Clone(c.args), isUnlisted); len(known) < len(c.args) && perl.FileByFile(known) {
		c.args = known
		defer c.createdUnlisted()
	}
	return c.interpret(perl.Run)
}

// interpreter is the model of a language, which refuses what it does not know.
type interpreter func(world.Call, world.Disk) (world.Reply, error)

// interpret runs a script through the model of its language, and casts doubt if that refuses.
func (c *command) interpret(run interpreter) evidence.Exit {
	c.mayStall()
	call := c.call(true)
	if c.err == &c.terminal || c.err == c.out {
		call.Output = c.run.Output
	}
	reply, err := run(call, c.disk)
	if c.in != nil {
		c.drain()
	}
	c.do(reply.Effects...)
	if err != nil {
		c.refused(call, reply.Unmodelled)
	}
	if (reply.Unmodelled || err != nil) && c.changed() {
		c.unmodelled = append(c.unmodelled, strings.TrimRight(c.name, "0123456789."))
	}
	if err != nil {
		return evidence.Exit{}
	}
	if printed, exact := reply.Stdout.Exact(); reply.Exit != success || c.warned() {
		c.chatter(ofText(reply.Stdout))
	} else if !exact || printed != "" {
		c.show(ofText(reply.Stdout))
	}
	if c.sceptical {
		return evidence.Exit{}
	}
	return reply.Exit
}

// warned reports whether the output holds something that an interpreter says on its error stream.
func (c *command) warned() bool {
	return plaintext.Mentions(c.run.Output.Text, "Warning", "Traceback", " at -e line")
}

func (c *command) refused(call world.Call, mayWrite bool) {
	if operands := (tools.Call{Args: c.args}).Operands(); mayWrite {
		source, dir := call.Stdin.Known(), c.folder()
		if len(operands) > 0 && !slices.ContainsFunc(c.args, isInlineFlag) && c.kind(c.resolve(operands[0])) != world.Absent {
			c.byName(operands[0])
			script := c.resolve(operands[0])
			source, dir, operands = c.disk.Read(script).Known(), script.Dir(), operands[1:]
		} else {
			source += "\n" + spelled(strings.Join(c.args, "\n"))
		}
		c.doubtScript(source)
		c.doubtImported(source, dir)
		c.doubtArguments(operands)
		if c.name == "perl" && slices.ContainsFunc(operands, isVague) {
			for _, name := range slices.DeleteFunc(operands[1:], isKnown) {
				c.doubtTarget(name)
			}
		}
	}
	c.standBy()
	c.chatter(chunk{})
}

func isInlineFlag(arg string) bool {
	return arg == "-" || len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.ContainsAny(arg[len(arg)-1:], "ceE")
}

package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/shell/tools"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// maxNames bounds the words of a script that are taken for names of files.
const maxNames = 5_000

// doubtNamed casts doubt on the files that a script may name: by any tail of their path, a pattern or a bare extension.
func (sh *shell) doubtNamed(source string) {
	names, patterns := map[string]bool{}, []string{}
	for word := range strings.FieldsFuncSeq(source, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`,;:(){}[]<>|&=$+\\", r) }) {
		base := plaintext.LastName(word)
		switch {
		case names[word] || len(names) >= maxNames || len(word) > 1024 || base == "":
			continue
		case strings.Contains(base, "*") && strings.Contains(base, ".") && strings.Trim(base, "*.") != "":
			patterns = append(patterns, base)
		case len(word) > 1 && word[0] == '.' && word == base && (strings.Contains(source, `"`+word+`"`) || strings.Contains(source, "'"+word+"'")):
			patterns = append(patterns, "*"+word)
		case strings.Contains(word, "/"):
			if path := sh.resolve(word); sh.kind(path) == world.File {
				sh.do(world.Doubt{Path: path, Why: text.UnknownProgram})
			}
		}
		names[word], names[strings.TrimLeft(word, "./")] = true, true
	}
	if len(names) == 0 || sh.project() == "" {
		return
	}
	sh.do(world.Doubt{Path: sh.project(), Why: text.UnknownProgram, Covers: func(rel string) bool {
		for tail, deeper := rel, true; deeper; _, tail, deeper = strings.Cut(tail, "/") {
			if names[tail] {
				return true
			}
		}
		name := plaintext.LastName(rel)
		return strings.Contains(rel, " ") && strings.Contains(source, name) ||
			slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Match(pattern, name) })
	}})
}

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
			`|\bopen\(\s*["']([^"'$\\\n]+)["']\s*,\s*["'][wax]|Path\(["']([^"'$\\\n]+)["']\)\.write_`)
	})
)

// interprets is node, ruby and their like.
func (c *command) interprets(call tools.Call) {
	source, args, whole := strings.Join(call.Values("-e --eval -p --print -r -pe -ne"), "\n"), call.Operands(), true
	dir := c.folder()
	switch {
	case call.Has("--check -c --test -l"):
		return
	case source != "" && (c.name == "php" || !call.Has("-r")):
		source, whole = spelled(source), isKnown(source)
	case len(args) > 0 && !slices.Contains(call.Args, "-"):
		source, whole = c.disk.Read(c.resolve(args[0])).Whole()
		c.byName(args[0])
		dir, args = c.resolve(args[0]).Dir(), args[1:]
	case c.in != nil:
		source, whole = joinText(c.drain()).Whole()
	}
	writes := holdsAny(source, writeSigns[:])
	if writes {
		c.doubtScript(source)
	}
	if writes && holdsAny(source, listSigns[:]) {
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
		}
	}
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
	if (reply.Unmodelled || err != nil) && slices.ContainsFunc(c.effects[c.firstEffect:], journal.IsChange) {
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
	return strings.Contains(c.run.Output.Text, "Warning") || strings.Contains(c.run.Output.Text, "Traceback") || strings.Contains(c.run.Output.Text, " at -e line")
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

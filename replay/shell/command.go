package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

// command is one start of a builtin or program.
type command struct {
	*shell
	site *syntax.CallExpr
	// word is the program as it was named, and name that without its folder.
	word, name string
	args       []string
	expect     evidence.Exit

	firstEffect int
	doubtful    bool
	// delegated says that it only started other commands, which answer for themselves.
	delegated bool
	// listens says that its model reads the recorded output; heard is what it is given.
	listens, heardAlone, movesGit bool
	heard                         evidence.Output
	findings                      []world.Effect
	// past is the same command in the previous pass.
	past *command
}

// model runs a command and gives its status, as far as the replayed files tell.
type model func(*command) evidence.Exit

// modelFor is the table of modelled programs. Any other is looked up in package tools.
func modelFor(name string) model {
	switch name {
	case "cat":
		return (*command).cat
	case "nl":
		return (*command).nl
	case "head", "tail":
		return (*command).headOrTail
	case "wc":
		return (*command).wc
	case "sha256sum", "sha512sum", "sha1sum", "md5sum", "shasum", "md5":
		return (*command).checksum
	case "ls":
		return (*command).ls
	case "find":
		return (*command).find
	case "grep", "egrep", "fgrep", "rg":
		return (*command).grep
	case "sed", "gsed":
		return (*command).sed
	case "awk", "gawk":
		return (*command).awk
	case "sort", "uniq", "tr", "cut", "base64", "tac":
		return (*command).filter
	case "tee", "sponge":
		return (*command).tee
	case "basename", "dirname", "realpath", "readlink":
		return (*command).pathName
	case "seq":
		return (*command).seq
	case "mktemp":
		return (*command).mktemp
	case "date", "whoami", "hostname", "uname", "nproc":
		return (*command).oneLine
	case "sleep":
		return (*command).sleep
	case "cmp", "diff":
		return (*command).compareFiles
	case "rm", "unlink", "trash", "trash-put", "shred", "rimraf":
		return (*command).remove
	case "rmdir":
		return (*command).rmdir
	case "mkdir":
		return (*command).mkdir
	case "touch":
		return (*command).touch
	case "chmod":
		return (*command).chmod
	case "truncate":
		return (*command).truncate
	case "cp", "install":
		return (*command).copy
	case "mv":
		return (*command).move
	case "ln":
		return (*command).ln
	case "rsync":
		return (*command).rsync
	case "tar", "unzip", "zip", "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz":
		return (*command).archive
	case "curl", "wget":
		return (*command).download
	case "dd":
		return (*command).dd
	case "git":
		return (*command).runGit
	case "patch":
		return (*command).patch
	case "apply_patch", "applypatch":
		return (*command).applyPatch
	case "perl":
		return (*command).perl
	case "powershell", "pwsh", "cmd":
		return (*command).windowsProgram
	case "bash", "sh", "zsh", "dash", "ksh":
		return (*command).nestedShell
	case "xargs":
		return (*command).xargs
	case "env", "sudo", "doas", "timeout", "gtimeout", "nohup", "time", "nice", "stdbuf", "command", "builtin", "exec", "caffeinate", "setsid":
		return (*command).wrapper
	}
	if strings.TrimRight(name, "0123456789.") == "python" || name == "py" {
		return (*command).python
	}
	return nil
}

// launch runs a builtin or program.
func (sh *shell) launch(site *syntax.CallExpr, argv []string, expect evidence.Exit) {
	if len(argv) == 0 || sh.exhausted() {
		sh.status = evidence.Exit{}
		return
	}
	c := &command{shell: sh, site: site, word: argv[0], args: argv[1:], expect: expect, doubtful: !sh.certain()}
	c.name = spelled(c.word)
	c.name = strings.TrimSuffix(strings.TrimSuffix(c.name[strings.LastIndexAny(c.name, `/\`)+1:], ".exe"), ".cmd")
	c.firstEffect, sh.commands = len(sh.effects), append(sh.commands, c)
	c.recall()
	c.noteBangs(c.name, c.args...)
	if builtin := builtinFor(c.word); builtin != nil {
		c.finishWith(builtin(c))
		return
	}
	calls := len(sh.calls)
	sh.calls, sh.programs = append(sh.calls, c.call(false)), append(sh.programs, c.name)
	status := evidence.Exited(127)
	if c.notFound() {
		sh.err.add(sh, chunk{})
	} else {
		status = c.program()(c)
	}
	if c.delegated && len(sh.calls) > calls+1 {
		sh.calls = slices.Delete(sh.calls, calls, calls+1)
	}
	c.finishWith(status)
}

// program picks the model. A script of the project is not the system's program of the same name.
func (c *command) program() model {
	local := c.word != c.name && !strings.Contains(c.word, "bin/") && !strings.HasSuffix(c.word, ".exe")
	if c.word != c.name && c.shebang() != nil {
		return (*command).scriptFile
	}
	if m := modelFor(c.name); m != nil && !local && isKnown(c.word) {
		return m
	}
	return (*command).opaque
}

// finishWith settles the status. If the record says that a command failed which should have worked, its changes are in doubt.
func (c *command) finishWith(status evidence.Exit) {
	if c.delegated && c.leaving != 0 {
		return
	}
	if !c.delegated && status == success && succeeded(c.expect) == no {
		for i := c.firstEffect; i < len(c.effects); i++ {
			c.effects[i] = perhaps(c.effects[i])
		}
		for _, s := range [...]*sink{c.out, c.err} {
			if s.file != nil && len(s.chunks) > 0 {
				s.file.sure = false
			}
		}
	}
	if !c.delegated && status != success && c.expect != success && c.err.file != nil {
		c.err.add(c.shell, chunk{by: c})
	}
	c.conclude(status, c.expect)
}

// changed reports whether the command has changed or doubted a file so far.
func (c *command) changed() bool {
	return slices.ContainsFunc(c.effects[c.firstEffect:], journal.IsChange)
}

// spawn starts another program on this one's behalf.
func (c *command) spawn(argv []string, expect evidence.Exit) evidence.Exit {
	child := c.fork(expect)
	child.launch(c.site, argv, expect)
	c.delegated = true
	return child.finish()
}

// call describes the command for another model or for the policy. Only a model needs standard input, and the unlisted matches of a glob.
func (c *command) call(full bool) world.Call {
	call := world.Call{Dir: c.folder(), Time: c.Time, Exit: c.expect, Maybe: !c.certain(), Args: make([]world.Arg, 0, len(c.args)+1)}
	call.Args = append(call.Args, world.Arg{Value: spelled(c.word), Known: isKnown(c.word)})
	for i, arg := range c.args {
		switch {
		case isKnown(arg):
			call.Args = append(call.Args, world.Arg{Value: arg, Known: true})
		case !isUnlisted(arg) || full && c.name != "git":
			call.Args = append(call.Args, world.Arg{Value: spelled(arg), Known: !isVague(arg) && strings.Contains(arg, "/") && c.resolve(arg) != ""})
		case i == 0 || strings.HasPrefix(c.args[i-1], "-") || !globMatches(spelled(arg), c.args[i-1]):
			call.Args = append(call.Args, world.Arg{Value: spelled(arg), Known: spelled(arg) != "…"})
		}
	}
	call.Stdin = (chunk{}).asText()
	if full && c.in != nil && !c.in.reading {
		call.Stdin = joinText(c.in.chunks)
	}
	return call
}

// show prints a chunk as this command's.
func (c *command) show(out chunk) {
	if out.by == nil {
		out.by = c
	}
	c.print(out)
}

// say prints a value. Its known stretches can anchor the split of an output.
func (c *command) say(value string) {
	if isKnown(value) || c.out != &c.terminal {
		out := ofValue(value)
		out.verbatim = c.site != nil && c.loops == 0 && spelledOut(c.site)
		c.show(out)
		return
	}
	c.noteHeading(value)
	for i, piece := range strings.Split(value, "\x00") {
		if i%2 == 0 {
			c.show(fixed(piece))
		} else {
			c.show(chunk{})
		}
	}
}

func spelledOut(call *syntax.CallExpr) bool {
	return !slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { _, ok := plain(word); return !ok })
}

// chatter is the output of a program that may print anything on either stream.
func (c *command) chatter(out chunk) {
	c.show(out)
	if c.err != c.out {
		c.err.add(c.shell, chunk{by: c})
	}
	if c.err == &c.terminal {
		c.chatty = c
	}
}

// oneLine is a program that prints one line.
func (c *command) oneLine() evidence.Exit {
	if strings.Contains(strings.Join(c.args, " "), "%n") {
		c.show(chunk{})
	} else {
		c.show(chunk{Part: transcript.Part{Shape: transcript.Line{}}, value: func() string { return hole(anything, "$("+c.name+")") + "\n" }})
	}
	return success
}

func (c *command) sleep() evidence.Exit {
	c.mayStall()
	return success
}

package codex

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
)

func (c *call) decodeCommand() {
	run, r := c.run(c.setting), replyOf(c.output)
	if dir, patch, ok := intercepted(run); !c.command.Exists() && (ok || len(c.patches) > 0) {
		c.decodePatch(dir, patch)
		return
	}
	asked := run.Script != "" || len(run.Argv) > 0
	if c.command.Exists() {
		r = c.withRecord(&run, r)
	}
	switch {
	case c.args.Get("tty").Bool():
		r.output = throughTerminal(r.output, true)
	case !asked || c.name == "exec_command" && !from(c.setting.Version, plainPipes):
		r.output = throughTerminal(r.output, false)
	}
	c.event.Outcome, c.event.Concurrent = r.outcome, from(c.setting.Version, parallelCalls)
	c.addRun(run, r)
}

// withRecord completes a command and its reply from the record of what really ran.
func (c *call) withRecord(run *evidence.Run, told reply) reply {
	asked := run.Script
	setArgv(run, stringsOf(c.command.Get("command")))
	if asked != "" { // the record may hold the recorder's own prologue
		run.Script, run.Argv = asked, nil
	}
	if dir := evidence.ParsePath(c.command.Get("cwd").String()); dir != "" {
		run.Dir = dir
	}
	if c.command.Get("status").Is("declined") {
		return reply{outcome: evidence.Denied}
	}
	output := c.command.Get("aggregated_output")
	r := finished(output.String(), exitOf(c.command.Get("exit_code")), false)
	r.output.Recorded = r.output.Recorded && output.IsString()
	if told.outcome == evidence.Partial || r.exit.Code == evidence.SomeFailure {
		return reply{outcome: evidence.Partial} // it was stopped, or killed by a signal
	}
	r.output, r.process = fuller(r.output, told.output), told.process
	return r
}

func (c *call) addRun(run evidence.Run, r reply) {
	run.Exit, run.Output, run.Process = r.exit, r.output, r.process
	c.add(run)
}

// decodeTyping reads text sent to a running command. With none, the call only waits.
func (c *call) decodeTyping() {
	if chars := c.args.Get("chars").String(); chars != "" {
		c.event.Outcome = replyOf(c.output).outcome
		if c.event.Outcome == evidence.Failure {
			c.event.Outcome = evidence.Success // the status is the process's, not the text's
		}
		c.addTyped(strconv.FormatInt(c.args.Get("session_id").Int(), 10), chars)
	}
}

func (c *call) addTyped(process, chars string) {
	run := newRun(c.setting, "", "")
	run.Script, run.Process, run.Typed = chars, process, true
	c.add(run)
}

// intercepted recognises a command that is nothing but a patch. Codex applies it itself, so no shell expands it.
func intercepted(run evidence.Run) (dir evidence.Path, patch string, ok bool) {
	isProgram := func(name string) bool { return name == "apply_patch" || name == "applypatch" }
	if len(run.Argv) == 2 && isProgram(run.Argv[0]) {
		return run.Dir, run.Argv[1], true
	}
	opening, body, _ := strings.Cut(strings.TrimSpace(run.Script), "\n")
	dir = run.Dir
	if rest, moves := strings.CutPrefix(opening, "cd "); moves {
		folder, rest, _ := strings.Cut(rest, "&&")
		folder, quoted := unquoted(strings.TrimSpace(folder))
		if folder == "" || !quoted && strings.ContainsAny(folder, " \t;|&<>()$`") {
			return dir, "", false
		}
		dir, opening = dir.Resolve(folder), rest
	}
	program, tag, _ := strings.Cut(opening, "<<")
	tag, _ = unquoted(strings.TrimSpace(tag))
	patch, closed := strings.CutSuffix(body, "\n"+tag)
	if !isProgram(strings.TrimSpace(program)) || tag == "" || !closed || strings.Contains(body, "\n"+tag+"\n") {
		return run.Dir, "", false
	}
	return dir, patch, true
}

func unquoted(word string) (string, bool) {
	if n := len(word); n >= 2 && (word[0] == '\'' || word[0] == '"') && strings.IndexByte(word[1:], word[0]) == n-2 {
		return word[1 : n-1], true
	}
	return word, false
}

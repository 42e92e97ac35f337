package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

// audible reports whether a message on the error stream would be in the record.
func (sh *shell) audible() bool {
	return sh.err == &sh.terminal && sh.run.Output.Recorded && !sh.run.Output.Cut
}

// complaints are the messages of a program in the whole output.
func (t *task) complaints(program string) []string {
	if out := t.run.Output; t.complainer != program {
		t.complainer, t.fromProgram = program, append(transcript.Complaints(out.Text, program), transcript.Complaints(out.Tail, program)...)
	}
	return t.fromProgram
}

func (t *task) shellComplaints() []string {
	if !t.scanned {
		out := t.run.Output
		t.scanned, t.fromShell = true, append(transcript.ShellComplaints(out.Text), transcript.ShellComplaints(out.Tail)...)
	}
	return t.fromShell
}

// notFound reports whether the shell said that there is no such program.
func (c *command) notFound() bool {
	if c.expect == success || c.err != &c.terminal && c.err != c.out || !strings.Contains(c.run.Output.Text, "not found") {
		return false
	}
	return c.onlyUse(c.word) && slices.ContainsFunc(c.shellComplaints(), func(complaint string) bool {
		complaint = " " + complaint
		return strings.HasSuffix(complaint, " "+c.word+": command not found") || strings.HasSuffix(complaint, " "+c.word+": not found") ||
			strings.HasSuffix(complaint, " command not found: "+c.word)
	})
}

// brokeOff reports whether the shell gave up on the script at a point that the model did not find.
func (p *pass) brokeOff() bool {
	return !p.refusalFound && p.run.Exit != success && slices.ContainsFunc(p.shellComplaints(), func(complaint string) bool {
		return isSyntaxError(complaint) || plaintext.Mentions(complaint, fatalComplaints[:]...)
	})
}

var fatalComplaints = [...]string{
	"bad substitution", "unbound variable", "parameter not set", "read-only variable", "readonly variable", "bad pattern", "bad math", "division by",
	"no matches found", "= not found", "event not found",
}

func isZshRefusal(complaint string) bool {
	return strings.Contains(complaint, "no matches found") || strings.HasSuffix(complaint, "= not found")
}

// refusedByZsh finds a command that zsh did not start, because a pattern had no match or "=word" named no program.
// Only a program's failure lets the script go on.
func (sh *shell) refusedByZsh(call *syntax.CallExpr) bool {
	if len(call.Args) < 2 || !strings.ContainsAny(sh.run.Script, "*?[=") || !slices.ContainsFunc(sh.shellComplaints(), isZshRefusal) {
		return false
	}
	for _, word := range call.Args[1:] {
		typed := strings.NewReplacer(`"`, "", "'", "").Replace(written(word))
		name, equals := strings.CutPrefix(word.Lit(), "=")
		if slices.ContainsFunc(sh.shellComplaints(), func(complaint string) bool {
			return strings.HasSuffix(complaint, "no matches found: "+typed) || equals && name != "" && strings.HasSuffix(complaint, ": "+name+" not found")
		}) && (equals || sh.onlyUse(typed)) {
			sh.refusalFound = true
			if equals || builtinFor(call.Args[0].Lit()) != nil {
				sh.leaving = exiting
			}
			return true
		}
	}
	return false
}

// onlyUse reports whether a message about a word can only be about this use of it.
func (sh *shell) onlyUse(word string) bool {
	uses := 0
	for source := range sh.scripts {
		for token := range strings.FieldsFuncSeq(source, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()<>'\"`", r) }) {
			if token == word {
				uses++
			}
		}
	}
	return uses <= 1 && sh.loops == 0 && len(sh.locals) == 0 && (uses == 1 || len(sh.scripts) == 0)
}

// onlyMention reports whether nothing else in the script can have named a file, or one inside it.
func (sh *shell) onlyMention(name string) bool {
	return len(sh.scripts) <= 1 && sh.loops == 0 && strings.Count(sh.run.Script, name) <= 1 && !strings.ContainsAny(sh.run.Script, "$*?`{")
}

// works decides whether the program did its work on the named files, given whether the replayed files allow that.
func (c *command) works(feasible answer, names ...string) answer {
	if c.asked(names) {
		return min(known(c.in != nil), unsure)
	}
	if c.expect == success {
		return yes
	}
	worked := c.weigh(c.complaints(c.name), names, feasible, c.name)
	if first := slices.Index(c.args, names[0]); worked == no && feasible != no && slices.Contains(c.args[first+1:], names[0]) {
		return unsure // the message may be about its other mention
	}
	return worked
}

// asked finds the question that cp, mv or rm puts when an alias has added -i. With no one there, the answer is no.
func (c *command) asked(names []string) bool {
	if c.name != "cp" && c.name != "mv" && c.name != "rm" {
		return false
	}
	for question := range strings.SplitAfterSeq(c.run.Output.Text, "? ") {
		lastLine := question[strings.LastIndexByte(strings.TrimRight(question, "\n"), '\n')+1:]
		question, asks := strings.CutSuffix(strings.TrimRight(lastLine, " \n"), "?")
		verb := plaintext.Mentions(question, "overwrite ", "remove ", "descend into ", "examine files ")
		if asks && verb && slices.ContainsFunc(names, func(name string) bool { return mentions(question, name) }) {
			return true
		}
	}
	return false
}

// shellWorks is the same for a redirection.
func (sh *shell) shellWorks(name string, expect evidence.Exit, feasible answer) answer {
	if expect == success || isDevice(name) {
		return yes
	}
	named := slices.DeleteFunc(slices.Clone(sh.shellComplaints()), func(complaint string) bool {
		return !mentions(complaint, name) || strings.Contains(complaint, "cd:")
	})
	return sh.weigh(named, []string{name}, feasible, name)
}

// weigh trusts a message, or the lack of one, over the replayed files.
func (sh *shell) weigh(complaints, names []string, feasible answer, program string) answer {
	verdict := yes
	for _, complaint := range complaints {
		i := slices.IndexFunc(names, func(name string) bool { return mentions(complaint, name) })
		switch {
		case i >= 0 && sh.blames(complaint, names[i]) && (feasible == no || sh.onlyUse(program) || sh.onlyMention(names[i])):
			return no
		case i >= 0 || !transcript.GivesReason(complaint) || !allKnown(names):
			verdict = unsure
		}
	}
	switch {
	case verdict == unsure || sh.audible():
		return verdict
	case feasible == unsure && (sh.err == &sh.terminal || sh.Outcome == evidence.Unrecorded) && !sh.wasAbsent(names[0]):
		return yes // whoever expects a failure silences it
	case feasible == no:
		return sh.judged(no)
	}
	return feasible
}

// wasAbsent reports whether a name exists only if an unknown program has just made it.
func (sh *shell) wasAbsent(name string) bool {
	return sh.unsettled && sh.resolve(name) != "" && sh.disk.Stat(sh.resolve(name)).Kind == world.Absent
}

// blames reports whether a message that mentions a name is about that file itself, and not one inside it.
func (sh *shell) blames(message, name string) bool {
	// Without the slashes that only end a name, those left lead into a folder.
	message = strings.NewReplacer("/'", "'", "/:", ":", "/’", "’").Replace(message)
	return sh.err == &sh.terminal && !strings.Contains(message, strings.TrimSuffix(name, "/")+"/")
}

// mentions reports whether a message names a file, or something inside it.
func mentions(message, name string) bool {
	name = strings.TrimSuffix(spelled(name), "/")
	for at := 0; name != ""; at++ {
		i := strings.Index(message[at:], name)
		if i < 0 {
			break
		}
		at += i
		before, after := message[:at], message[at+len(name):]
		starts := before == "" || strings.ContainsAny(before[len(before)-1:], " '\"`") || strings.HasSuffix(before, "‘")
		ends := after == "" || strings.ContainsAny(after[:1], ":'\"/") || strings.HasPrefix(after, "’")
		inSentence := strings.HasPrefix(after, " ") && before != "" && !strings.Contains(before, ":")
		if starts && (ends || inSentence) {
			return true
		}
	}
	return false
}

// outcome gathers the results of a program's operands.
type outcome struct{ shortfall answer }

func (o *outcome) add(worked answer) answer {
	o.shortfall = max(o.shortfall, worked.not())
	return worked
}

// statusOf gives the program's status, and notes that it may have printed a message.
func (c *command) statusOf(o outcome) evidence.Exit {
	if o.shortfall != no && c.err != &c.terminal {
		c.err.add(c.shell, chunk{})
	}
	return o.shortfall.not().status()
}

package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Some git commands print nothing when they work, and others nothing but signed messages on the error stream.
// The loud ones never fail without such a message.
const (
	silentGit  = " add mv restore update-index "
	loudGit    = " checkout switch branch tag reset restore mv rm "
	readingGit = " status diff log show ls-files ls-tree rev-parse rev-list grep blame cat-file describe merge-base shortlog reflog for-each-ref remote config "
)

func (c *command) runGit() evidence.Exit {
	operands := flags.Spec{Short: "C:c:", InOrder: true}.Parse(c.args).Operands
	verb := " " + strings.Join(operands[:min(1, len(operands))], "") + " "
	reads, dir := strings.Contains(readingGit, verb), c.folder()
	// Only a repository in or around the project is worth a second pass.
	c.listens = c.Root.Contains(dir) || dir.Contains(c.Root) || slices.Contains(c.args, "-C") || c.steps < 10
	c.movesGit = c.listens && !reads
	if c.past != nil {
		c.heard, c.heardAlone = c.past.heard, c.past.heardAlone
	} else if c.out == &c.terminal {
		c.heard, c.heardAlone = c.run.Output, c.alone()
	}
	c.mayStall()
	reply := world.Reply{Stdout: text.Unknown()}
	if c.git != nil {
		call := c.call(true)
		call.Output, call.Alone = c.heard, c.heardAlone
		reply, c.git = c.git.Run(call, c.disk)
	}
	c.do(reply.Effects...)
	if reply.Unmodelled {
		c.unmodelled, c.unsettled = append(c.unmodelled, "git"+strings.TrimRight(verb, " ")), true
	}
	switch {
	case strings.Contains(silentGit, verb) && c.out == &c.terminal && !slices.Contains(c.args, "-v"):
	case !reads:
		c.chatter(ofText(reply.Stdout))
	default:
		c.show(ofText(reply.Stdout))
	}
	if c.sceptical {
		return evidence.Exit{}
	}
	if strings.Contains(loudGit, verb) && !c.expect.Known && c.run.Exit.Known && c.audible() && !gitComplains(c.run.Output.Text) {
		return success
	}
	return reply.Exit
}

func gitComplains(output string) bool {
	return slices.ContainsFunc([]string{"fatal: ", "error: ", "usage: "}, func(sign string) bool { return strings.Contains(output, sign) })
}

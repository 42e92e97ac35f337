package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/transcript"
)

// maxTrialSteps bounds the work spent on finding out which parts ran.
const maxTrialSteps = 1_500

// fewForks is how many forks are settled just to read the output, as in: cat f || echo missing.
const fewForks = 3

// fork is a statement whose unknown status decides what runs next.
type fork struct {
	stmt  *syntax.Stmt
	visit int
}

// decide runs a statement that others depend on, with the status that this reading assumes for it.
func (sh *shell) decide(stmt *syntax.Stmt, expect evidence.Exit, run func(*syntax.Stmt, evidence.Exit)) {
	if expect.Known || sh.loops > 0 {
		run(stmt, expect)
		return
	}
	if sh.visits == nil {
		sh.visits = map[*syntax.Stmt]int{}
	}
	sh.visits[stmt]++
	here := fork{stmt, sh.visits[stmt]}
	if worked, ok := sh.assumed[here]; ok {
		expect = known(worked).status()
	}
	run(stmt, expect)
	if sh.status.Known || sh.leaving != 0 {
		return
	}
	sh.status = expect
	if !expect.Known {
		sh.forks = append(sh.forks, here)
	}
}

// worthSearching reports whether something of value hangs on a fork that the record might settle.
func (p *pass) worthSearching() bool {
	if len(p.forks) == 0 || p.start.unfinished || !p.run.Exit.Known && !p.run.Output.Recorded {
		return false
	}
	mayShow := func(c chunk) bool { _, content := c.Shape.(transcript.Content); return content }
	if len(p.forks) <= fewForks && slices.ContainsFunc(p.terminal.chunks, mayShow) {
		return true
	}
	return p.contingent || p.endDir == "" && p.changes() || slices.ContainsFunc(p.commands, func(c *command) bool { return c.doubtful && c.movesGit })
}

// course is one way through the forks that fits the record.
type course struct {
	taken map[fork]bool
	open  []fork
	// markers counts the lines of its own echo commands that the output holds.
	markers int
}

// settleForks tries both sides of each fork, and evaluates again with what all the courses that fit the record agree on.
func (p *pass) settleForks() *pass {
	var courses []course
	spent := 0
	var explore func(at *pass)
	explore = func(at *pass) {
		markers, fits := at.fitsRecord()
		switch {
		case !fits:
		case len(at.forks) == 0 || spent >= maxTrialSteps:
			courses = append(courses, course{at.assumed, at.forks, markers})
		default:
			for _, worked := range [...]bool{true, false} {
				next := at.start
				next.assumed = map[fork]bool{at.forks[0]: worked}
				maps.Copy(next.assumed, at.assumed)
				spent += max(at.steps, 10) + len(p.run.Script)/32
				explore(p.evaluate(next))
			}
		}
	}
	explore(p)
	next := p.start
	next.assumed = agreed(courses)
	if len(next.assumed) == 0 {
		return p
	}
	return p.evaluate(next)
}

// agreed gives the forks that every course takes the same way, if it reaches them.
// A course that leaves printed markers unexplained does not count.
func agreed(courses []course) map[fork]bool {
	most := 0
	for _, c := range courses {
		most = max(most, c.markers)
	}
	settled, disputed := map[fork]bool{}, map[fork]bool{}
	for _, c := range courses {
		if c.markers < most && len(c.open) == 0 {
			continue
		}
		for _, f := range c.open {
			disputed[f] = true
		}
		for f, worked := range c.taken {
			if before, seen := settled[f]; seen && before != worked {
				disputed[f] = true
			}
			settled[f] = worked
		}
	}
	maps.DeleteFunc(settled, func(f fork, _ bool) bool { return disputed[f] })
	return settled
}

// fitsRecord checks the status, the last folder and the text that is sure to have been printed.
func (p *pass) fitsRecord() (markers int, fits bool) {
	// A recorder may move the shell back to the start, so only another folder tells anything.
	if end := p.run.EndDir; p.contradicted || end != "" && end != p.run.Dir && end != p.Root && p.endDir != "" && p.endDir.Key() != end.Key() {
		return 0, false
	}
	out := p.run.Output
	if !out.Recorded || out.Cut {
		return 0, true
	}
	lines := "\n" + strings.ReplaceAll(out.Text, "\r", "") + "\n"
	for _, c := range p.terminal.chunks {
		marker := strings.TrimSpace(c.Text)
		if !c.Fixed || !c.verbatim || strings.ContainsFunc(marker, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' }) {
			continue
		}
		if !strings.Contains(lines, marker) && !strings.Contains(lines, "REDACTED") {
			return 0, false
		}
		if at := strings.Index(lines, "\n"+marker+"\n"); at >= 0 && len(marker) > 1 {
			markers++
			lines = lines[:at] + lines[at+1+len(marker):]
		}
	}
	return markers, true
}

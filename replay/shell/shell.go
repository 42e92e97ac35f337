// Package shell works out what a recorded command did and showed. It parses and models the command, and never runs it.
package shell

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Machine is what a command ran on.
type Machine struct {
	Disk world.Disk
	// Git may be nil.
	Git        world.Git
	Root, Home evidence.Path
	Time       evidence.Time
	Outcome    evidence.Outcome
	// Env looks up an environment variable. It is nil in a replay, where no record holds the environment.
	Env func(name string) (string, bool)
	// Startup, if set, is shared by the commands of one session.
	Startup *Startup
}

// Result is what a command did.
type Result struct {
	// Effects apply in order. They reach outside the root too, and a delete is there even if its target is not known to exist.
	Effects []world.Effect
	Git     world.Git
	// Calls has every program that ran or may have, with wrappers such as env, sudo and xargs peeled off.
	Calls []world.Call
	// ChangedDir says that the command left its first folder before it destroyed anything.
	ChangedDir bool
	EndDir     evidence.Path
	// Changing says that it may have changed files.
	Changing bool
	// Unmodelled names the programs behind doubt or unknown content.
	Unmodelled []string
}

// Run models one command.
func Run(run evidence.Run, m Machine) (result Result) {
	if m.Outcome == evidence.Denied {
		return Result{Git: m.Git, EndDir: run.Dir}
	}
	// A fault in a model must cost the labels of a recovery, and not the recovery.
	defer func() {
		if fault := recover(); fault != nil {
			effects := []world.Effect{world.Doubt{Path: m.Root, Why: text.UnknownProgram}, world.Maybe{Effect: world.RemoveUnknown{Target: Fault}}}
			result = Result{Effects: effects, Git: m.Git, Changing: true, Unmodelled: []string{Fault}}
		}
	}()
	return newTask(run, m).model()
}

// Fault stands in Result.Unmodelled for a command on which the model itself failed.
const Fault = "(fault in the model)"

func (t *task) model() Result {
	p := t.evaluate(t.firstReading())
	if p.contradicted && !p.sceptical && p.changes() {
		p = t.evaluate(reading{sceptical: true, unfinished: p.unfinished})
	}
	if !p.start.unfinished && p.changes() && (t.Outcome == evidence.Partial && !p.unfinished || p.brokeOff()) {
		p = t.evaluate(reading{sceptical: p.sceptical, unfinished: true})
	}
	if p.worthSearching() {
		p = p.settleForks()
	}
	p.listenForGreeting()
	return p.withListedMatches().readOutput().result()
}

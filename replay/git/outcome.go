package git

import (
	"slices"
	"strings"

	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// perform runs a verb's model as far as the record says that the command worked.
func (r *run) perform(v verb, args arguments) {
	if v.mayStop || !v.writes && r.succeeded() != no {
		v.model(r, args)
		return
	}
	switch r.succeeded() {
	case yes:
		v.model(r, args)
	case unsure:
		r.perhaps(func() { v.model(r, args) })
	}
}

// succeeded judges by the exit status or, where the record has none for this call, by git's complaints.
func (r *run) succeeded() answer {
	switch {
	case r.call.Maybe:
		return unsure
	case r.call.Exit.Known:
		return known(r.call.Exit.Code == 0)
	case r.call.Alone:
		return known(!r.printed("fatal: ", "error: ", "usage: git", "merge: ", "CONFLICT "))
	case r.complained() && !r.reportedSuccess():
		return unsure
	}
	return yes
}

// complained picks git's errors out of output that compilers and tests may share.
func (r *run) complained() bool {
	return r.verb == "apply" && r.printed("error: ") || r.printed("fatal: ", "usage: git", "merge: ", "CONFLICT ",
		"error: pathspec", "error: path '", "error: Your ", "error: The following", "error: the following", "error: you ", "error: Entry ",
		"error: could not apply", "error: could not revert", "error: could not restore", "error: could not write", "error: cannot ", "error: unable ",
		"error: unknown ", "error: Committing", "error: Merging", "error: Pulling", "error: gpg", "error: '")
}

// reportedSuccess looks for the line that only a command like this one prints when it works.
func (r *run) reportedSuccess() bool {
	var lines []string
	selects := verbIs(r.verb)
	switch r.verb {
	case "checkout", "switch":
		lines, selects = []string{"Switched to ", "Already on ", "Updated "}, verbIs("checkout switch")
	case "rebase":
		lines = []string{"Successfully rebased"}
	case "stash":
		lines = []string{"Saved working directory"}
		pops := slices.ContainsFunc(r.call.Args, func(arg world.Arg) bool { return arg.Value == "pop" })
		if selects = func(s sibling) bool { return s.verb == "stash" && strings.Contains(s.args, "pop") == pops }; pops {
			lines = []string{"Dropped "}
		}
	}
	mine, _ := r.owns(selects)
	return mine && r.printed(lines...)
}

// perhaps keeps only what holds whether or not a change took place.
func (r *run) perhaps(change func()) {
	before, first := r.state, len(r.reply.Effects)
	change()
	for i := first; i < len(r.reply.Effects) && !r.call.Maybe; i++ {
		if _, ok := r.reply.Effects[i].(world.Maybe); !ok {
			r.reply.Effects[i] = world.Maybe{Effect: r.reply.Effects[i]}
		}
	}
	r.softened = r.softened || before.softened
	if r.staging = before.staging; r.conflict != before.conflict {
		r.conflict = unknownConflict()
	}
	if r.index = r.either(before.index, r.index); !r.head.is(before.head) {
		r.head, r.named = unknownCommit(before.head, r.either(r.files(before.head), r.headFiles())), nil
	}
	if r.branch != before.branch {
		r.branch = ""
		r.forgetRefs()
	}
	if len(r.stashes) != len(before.stashes) {
		r.stashes = nil
	}
}

// refuse covers a command that the model expects to fail. It reports false if the record says that it worked.
func (r *run) refuse() bool {
	if r.call.Exit.Known {
		return r.call.Exit.Code != 0
	}
	return !r.call.Output.Recorded || r.succeeded() != yes
}

// loseTrack forgets HEAD and the index.
func (r *run) loseTrack() {
	r.index = unknownTree()
	r.moveHead(unknownCommit(r.head, r.index))
}

// dirtying is the doubt from a command that may leave files unlike HEAD.
func (s *state) dirtying() text.Doubt {
	s.leftovers = true
	return text.GitOperation
}

// lastingDoubt is the doubt on a file that learning HEAD does not lift.
func (r *run) lastingDoubt(path string) text.Doubt {
	why := r.disk.Read(r.abs(path)).Doubt()
	switch {
	case !r.leftovers && !r.softened:
		return why &^ text.GitOperation
	case r.disk.Read(r.abs(path)).IsUnknown():
		return text.GitOperation
	}
	return why
}

// giveUp covers a command that may have done anything to the tracked files.
func (r *run) giveUp() {
	r.doubtTracked(r.dirtying())
	r.loseTrack()
}

// unknownVerb covers aliases and extensions.
func (r *run) unknownVerb(arguments) {
	if !r.printed("git: '") {
		r.giveUp()
	}
}

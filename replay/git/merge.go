package git

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/world"
)

const mergeOptions = "-q --quiet -m --no-edit --ff --ff-only --no-ff --no-verify --stat --no-stat -n --no-rebase --squash"

func (r *run) merge(args arguments) {
	mine, _ := r.owns(verbIs("merge pull"))
	if mine && r.printed("Already up to date", "Already up-to-date", "Current branch ") || r.refused() || r.abort(args) {
		return
	}
	var theirs *commit
	if r.verb == "merge" && namesOneCommit(args) && args.only(mergeOptions) {
		theirs = r.certain(args.operand(0))
	}
	from, to := r.fastForward()
	forward := mine && to != "" && !args.has("--squash") && r.succeeded() == yes
	if forward {
		r.nameHead(shownCommit{id: from})
		r.catchUp()
		if theirs != nil && theirs.id != "" {
			theirs = nil
		}
		theirs = cmp.Or(r.byID(to), theirs)
	}
	r.setRef("ORIG_HEAD", r.head)
	if theirs == nil || !r.mergeKnown(theirs, forward, args) {
		r.unknownMerge(args)
	}
	if forward && r.head.id == "" {
		r.reviseHead(func(c *commit) { c.id = to })
	}
}

// mergeKnown reports false, and does nothing, if the merge cannot be followed.
func (r *run) mergeKnown(theirs *commit, forward bool, args arguments) bool {
	squash := args.has("--squash")
	switch {
	case r.succeeded() != yes && !r.conflicted():
		return false
	case r.descends(r.head, theirs):
		return r.succeeded() == yes
	case forward || r.descends(theirs, r.head) && !args.has("--no-ff"):
		if r.succeeded() != yes || r.blocked(r.files(theirs)) && r.refuse() {
			return false
		}
		if r.carry(r.files(theirs), world.Shelve); !squash {
			r.moveHead(theirs)
		}
		return true
	}
	base := r.mergeBase(theirs)
	if base == nil || args.has("--ff-only") {
		return false
	}
	c := change{from: base, to: theirs, message: cmp.Or(r.message(args), "Merge "+args.operand(0)+"\n"), stagedOnly: squash}
	if !squash {
		c.second = theirs
	}
	return r.replayChange(c)
}

// refused reports whether git stopped before it changed anything.
func (r *run) refused() bool {
	return r.succeeded() == no && r.call.Output.Recorded && !r.call.Output.Cut && r.printed("fatal: ", "error: ", "merge: ") &&
		!r.printed("CONFLICT ", "Auto-merging", "error: could not ", "Rebasing", "Updating ", "Applying")
}

// certain resolves a revision only if the records settle what it means.
func (r *run) certain(revision string) *commit {
	if c, guess := r.resolve(revision); !guess {
		return c
	}
	return nil
}

func (r *run) fastForward() (from, to string) {
	for line := range r.outputLines() {
		if ids, ok := strings.CutPrefix(line, "Updating "); ok && r.printed("Fast-forward") {
			if from, to, _ = strings.Cut(ids, ".."); gitobj.IsPrefix(from) && gitobj.IsPrefix(to) {
				return from, to
			}
		}
	}
	return "", ""
}

// mergeBase is the one best common ancestor of HEAD and theirs, or nil.
func (r *run) mergeBase(theirs *commit) *commit {
	ours, others := r.ancestry(r.head), r.ancestry(theirs)
	var best *commit
	for _, c := range others {
		switch {
		case best != nil && r.descends(best, c) || !slices.ContainsFunc(ours, c.is):
		case best != nil && !r.descends(c, best):
			return nil
		default:
			best = c
		}
	}
	// Behind a commit whose parents are not known, there may be a better one.
	hides := func(c *commit) bool { return !c.stored && c.serial == 0 && !r.descends(best, c) }
	if best == nil || slices.ContainsFunc(ours, hides) || slices.ContainsFunc(others, hides) {
		return nil
	}
	return best
}

func (r *run) cherryPick(args arguments) {
	r.pick(args, func(picked, parent *commit) change { return change{from: parent, to: picked, message: picked.Message} })
}

func (r *run) revert(args arguments) {
	r.pick(args, func(picked, parent *commit) change {
		return change{from: picked, to: parent, message: `Revert "` + picked.subject() + "\"\n"}
	})
}

// pick copies or undoes one commit.
func (r *run) pick(args arguments, changeOf func(picked, parent *commit) change) {
	mine, _ := r.owns(verbIs("cherry-pick revert"))
	if r.refused() || r.abort(args) || mine && namesOneCommit(args) && r.printed("The previous cherry-pick is now empty") {
		return
	}
	picked := r.certain(args.operand(0))
	finished := r.succeeded() == yes && (r.call.Exit.Known || r.printed("["))
	plain := picked != nil && r.parent(picked, 0) != nil && namesOneCommit(args) && args.only("--no-edit -x")
	if !plain || !finished && !r.conflicted() || !r.replayChange(changeOf(picked, r.parent(picked, 0))) {
		r.unknownMerge(args)
	}
}

func namesOneCommit(args arguments) bool {
	return len(args.operands) == 1 && allKnown(args.operands) && !strings.Contains(args.operand(0), "..")
}

package git

import (
	"strings"

	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// What holds after a merge, or a command like one, that cannot be followed.

func (r *run) rewrite(arguments) {
	if !r.refused() {
		r.giveUp()
	}
}

// unknownMerge covers a merge of any kind whose result is not known.
// Doubt falls on the files that a whole diffstat names, or else on all tracked files.
func (r *run) unknownMerge(args arguments) {
	why := text.GitOperation
	finished := r.succeeded() == yes && (r.call.Exit.Known ||
		r.printed("Successfully rebased", "Fast-forward", "Merge made by") || r.verb != "rebase" && r.printedReceipt()) || r.printedTotal(args)
	if !finished || args.has("--squash --no-commit --autostash --continue --skip -i --interactive") || r.verb != "merge" && args.has("-n") {
		why = r.dirtying()
	}
	named, ok := r.diffstat(r.outputLines())
	if ok = ok && r.verb != "rebase" && !r.printed("Successfully rebased", "CONFLICT "); !ok {
		r.doubtTracked(why)
		r.doubtConflicts()
		r.loseTrack()
		if mine, _ := r.owns(verbIs("commit cherry-pick revert merge pull")); mine && finished {
			r.listCreated()
		}
		return
	}
	var unsettled []entry
	for _, stat := range named {
		if r.doubt(stat.path, why); r.disk.Stat(r.abs(stat.path)).Kind == world.Absent {
			r.exists(stat.path)
		}
		unsettled = append(unsettled, blurred(r.index.at(stat.path)))
	}
	r.catchUp()
	r.listCreated()
	r.reply.Unmodelled = true
	r.index = r.index.with(unsettled...)
	r.moveHead(unknownCommit(r.head, r.headFiles().with(unsettled...)))
}

func (r *run) printedReceipt() bool {
	_, ok := r.receipt("")
	return ok && !r.printed("CONFLICT ", "hint: ")
}

// printedTotal looks for the last line of a merge or a single pick, which a conflict never prints.
func (r *run) printedTotal(args arguments) bool {
	printsTotal := func(s sibling) bool { return printsSummaries(s) || hasWord("commit cherry-pick revert rebase", s.verb) }
	return (namesOneCommit(args) || hasWord("merge pull", r.verb)) && r.verb != "rebase" && r.slippedThrough(printsTotal, totalLine().MatchString)
}

// listCreated notes the files that a merge's summary says it added or deleted.
func (r *run) listCreated() {
	for line := range r.outputLines() {
		if fields := strings.SplitN(line, " ", 5); len(fields) == 5 && fields[0] == "" && fields[2] == "mode" {
			switch path, ok := r.printedPath(fields[4], true); {
			case ok && fields[1] == "create" && strings.HasPrefix(fields[3], "100"):
				r.exists(path)
			case ok && fields[1] == "delete":
				r.put(entry{path: path}, world.Shelve)
			}
		}
	}
}

package git

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

const mergeOptions = "-q --quiet -m --no-edit --ff --ff-only --no-ff --no-verify --stat --no-stat -n --no-rebase"

func (r *run) merge(args arguments) {
	mine, _ := r.owns(verbIs("merge pull"))
	if mine && r.printed("Already up to date", "Already up-to-date", "Current branch ") || r.refused() {
		return
	}
	var theirs *commit
	from, to := r.fastForward()
	if mine && to != "" && !args.has("--squash") && r.succeeded() == yes {
		r.nameHead(shownCommit{id: from})
		r.catchUp()
		theirs = r.byID(to)
	} else if r.call.Args[len(r.call.Args)-1].Known && len(args.operands) == 1 && r.verb == "merge" && args.only(mergeOptions) {
		theirs = r.certain(args.operand(0))
	}
	r.setRef("ORIG_HEAD", r.head)
	switch {
	case theirs == nil || r.succeeded() != yes:
		if r.unknownMerge(args); mine && to != "" && !args.has("--squash") && r.succeeded() == yes {
			r.head.id = to
		}
	case r.descends(r.head, theirs):
	case r.blocked(r.files(theirs)) && r.refuse():
		r.unknownMerge(args)
	case to != "" && mine || r.descends(theirs, r.head) && !args.has("--no-ff"):
		r.carry(r.files(theirs), world.Shelve)
		r.moveHead(theirs)
	case !args.has("--ff-only") && r.mergeBase(theirs) != nil:
		r.replayChange(r.mergeBase(theirs), theirs, cmp.Or(r.message(args), "Merge "+args.operand(0)+"\n"))
	default:
		r.unknownMerge(args)
	}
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
	var best *commit
	ours := r.ancestry(r.head)
	for _, c := range r.ancestry(theirs) {
		switch {
		case c.merged:
			return nil
		case !slices.ContainsFunc(ours, c.is) || best != nil && r.descends(best, c):
		case best != nil && !r.descends(c, best):
			return nil
		default:
			best = c
		}
	}
	if slices.ContainsFunc(ours, func(c *commit) bool { return c.merged }) {
		return nil
	}
	return best
}

// replayChange commits the difference between two commits onto HEAD. A file that both sides changed is not merged.
func (r *run) replayChange(from, to *commit, message string) {
	if r.files(from).rest != r.files(to).rest {
		r.unknownMerge(arguments{})
		return
	}
	var changes []entry
	for old, fresh := range r.changes(r.files(from), r.files(to)) {
		switch ours := r.headFiles().at(old.path); {
		case r.same(ours, fresh) == yes:
		case r.same(ours, old) == yes:
			changes = append(changes, fresh)
		case ours.blob == nil || fresh.blob == nil || old.blob == nil:
			r.unknownMerge(arguments{}) // git may have found a rename
			return
		default:
			ours.blob = blobOf(r.read(ours.blob).Doubted(text.GitOperation | text.Superseded))
			changes = append(changes, ours)
		}
	}
	files := r.headFiles().with(changes...)
	r.carry(files, world.Shelve)
	receipt, _ := r.receipt(message)
	r.record(&commit{id: receipt.id, files: files, Commit: gitobj.Commit{Message: message}, merged: r.verb == "merge"}, false)
	if r.commit(receipt.id) != nil {
		r.catchUp()
		r.arriveAt(r.commit(receipt.id), false)
	}
}

func (r *run) cherryPick(args arguments) {
	if picked, parent := r.pick(args); picked != nil {
		r.replayChange(parent, picked, picked.Message)
	}
}

func (r *run) revert(args arguments) {
	if picked, parent := r.pick(args); picked != nil {
		r.replayChange(picked, parent, `Revert "`+picked.subject()+"\"\n")
	}
}

// pick finds the commit to copy or undo. If it cannot be followed, it casts doubt and returns nil.
func (r *run) pick(args arguments) (picked, parent *commit) {
	if r.refused() {
		return nil, nil
	}
	if picked = r.certain(args.operand(0)); picked != nil && !picked.merged {
		parent = r.parent(picked, 0)
	}
	if parent == nil || len(args.operands) != 1 || !args.only("--no-edit -x") || r.succeeded() != yes || !r.call.Exit.Known && !r.printed("[") {
		r.unknownMerge(args)
		return nil, nil
	}
	return picked, parent
}

func (r *run) rebase(args arguments) {
	mine, _ := r.owns(verbIs("rebase"))
	if mine && r.printed("Current branch ") && len(args.operands) < 2 || r.refused() {
		return
	}
	r.setRef("ORIG_HEAD", r.head)
	onto := r.certain(args.operand(0))
	plain := onto != nil && len(args.operands) == 1 && args.only("-q --quiet") && r.succeeded() == yes
	switch {
	case plain && r.descends(r.head, onto):
	case plain && r.descends(onto, r.head) && r.call.Exit.Known:
		r.carry(r.files(onto), world.Shelve)
		r.moveHead(onto)
	default:
		if r.unknownMerge(args); len(args.operands) > 1 {
			r.branch = ""
			r.forgetRefs()
		}
		if mine && r.printed("Successfully rebased") && !strings.Contains(r.call.Output.Text, "utostash") { // it needs a clean work tree
			if r.leftovers = false; r.call.Alone && onlyLooks(r.event) {
				r.dirty = map[string]bool{}
			}
		}
	}
}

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
		r.printed("Successfully rebased", "Fast-forward", "Merge made by") || r.verb != "rebase" && r.printedReceipt())
	if !finished || args.has("--squash --no-commit --autostash --continue --skip -i --interactive") || r.verb != "merge" && args.has("-n") {
		why = r.dirtying()
	}
	named, ok := r.diffstat(r.outputLines())
	if ok = ok && r.verb != "rebase" && !r.printed("Successfully rebased", "CONFLICT "); !ok {
		r.doubtTracked(why)
		r.doubtConflicts()
		r.loseTrack()
		return
	}
	var unsettled []entry
	for _, stat := range named {
		r.doubt(stat.path, why)
		unsettled = append(unsettled, blurred(r.index.at(stat.path)))
	}
	r.listCreated()
	r.reply.Unmodelled = true
	r.index = r.index.with(unsettled...)
	r.moveHead(unknownCommit(r.head, r.headFiles().with(unsettled...)))
}

func (r *run) printedReceipt() bool {
	_, ok := r.receipt("")
	return ok && !r.printed("CONFLICT ", "hint: ")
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

var conflictLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^CONFLICT \(.*\): Merge conflict in (.+)$`) })

func (r *run) doubtConflicts() {
	for line := range r.outputLines() {
		if match := conflictLine().FindStringSubmatch(line); match != nil {
			if path, ok := r.printedPath(match[1], true); ok {
				r.doubt(path, text.Superseded)
			}
		}
	}
}

package git

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Run implements world.Git.
func (r *Repo) Run(call world.Call, disk world.Disk) (world.Reply, world.Git) {
	line := parseCommandLine(call)
	verb := verbFor(line.verb)
	if verb.model == nil || line.help {
		return world.Reply{Stdout: text.Unknown()}, r
	}
	if line.dir == "" || line.elsewhere {
		return r.runElsewhere(line, verb.writes)
	}
	repo := *r
	slot, top := r.slotFor(line.dir, disk)
	if slot < 0 {
		if !verb.writes && !r.root.Contains(top) && line.verb != "rev-parse" {
			return world.Reply{Stdout: text.Unknown()}, r
		}
		slot = repo.adopt(unknownState(top))
	}
	run := repo.begin(slot, call.Time, disk)
	run.call, run.verb, run.dir = call, line.verb, line.dir
	run.converts = run.converts || line.converts
	before := run.state
	if verb.writes {
		run.dirty = nil
	}
	if verb.writes && !hasWord("add commit rm mv", line.verb) {
		run.staging = nil
	}
	run.perform(verb, parseArguments(line.args, verb.valued))
	if run.unnamed() && verb.writes && !run.head.is(before.head) {
		run.strayed = true // a branch whose name is not known has moved
	}
	next := run.end()
	if main := next.states[0]; verb.writes && slot != 0 && !main.located && run.top.Contains(main.top) {
		above := next.begin(0, call.Time, disk) // it may be the project's own repository, seen from above the root
		above.loseTrack()
		next = above.end()
	}
	return run.reply, next
}

// runElsewhere covers a command whose work tree is not known.
func (r *Repo) runElsewhere(line commandLine, writes bool) (world.Reply, world.Git) {
	reply := world.Reply{Stdout: text.Unknown(), Unmodelled: writes}
	if !writes || line.dir != "" && !r.root.Contains(line.dir) && !line.dir.Contains(r.root) {
		return reply, r
	}
	run := r.begin(0, 0, nil)
	run.dirty, run.staging = nil, nil
	if run.loseTrack(); line.verb != "add" && line.verb != "commit" {
		reply.Effects = []world.Effect{world.Doubt{Path: r.root, Why: run.dirtying()}}
	}
	return reply, run.end()
}

// verb is one git command.
type verb struct {
	model func(*run, arguments)
	// valued lists the options that take the next word as their value.
	valued string
	// writes says that it can change the index, HEAD or the work tree.
	writes bool
	// mayStop says that it can fail halfway, so that its model must see failures too.
	mayStop bool
}

// verbFor gives no model for a verb that is harmless.
func verbFor(name string) verb {
	const diffValued = "-S -G -O -n --max-count --since --until --author --grep"
	switch name {
	case "add", "stage":
		return verb{model: (*run).add, writes: true, mayStop: true}
	case "rm":
		return verb{model: (*run).remove, writes: true}
	case "mv":
		return verb{model: (*run).move, writes: true}
	case "commit":
		return verb{(*run).commitVerb, "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --cleanup", true, true}
	case "checkout":
		return verb{model: (*run).checkout, valued: "-b -B --orphan", writes: true}
	case "switch":
		return verb{model: (*run).switchVerb, valued: "-c -C --create --force-create --orphan", writes: true}
	case "restore":
		return verb{model: (*run).restore, valued: "-s --source", writes: true}
	case "reset":
		return verb{model: (*run).reset, writes: true}
	case "clean":
		return verb{(*run).clean, "-e --exclude", true, true}
	case "stash":
		return verb{(*run).stash, "-m --message", true, true}
	case "apply":
		return verb{(*run).apply, "-p -C --directory --include --exclude --whitespace", true, true}
	case "merge", "pull":
		return verb{(*run).merge, "-m -F -s -X --strategy --strategy-option", true, true}
	case "cherry-pick":
		return verb{(*run).cherryPick, "-m -X --mainline", true, true}
	case "revert":
		return verb{(*run).revert, "-m -X --mainline", true, true}
	case "rebase":
		return verb{(*run).rebase, "-s -X -x --onto --exec", true, true}
	case "am", "bisect", "read-tree", "checkout-index", "filter-branch", "filter-repo", "sparse-checkout", "subtree", "mergetool", "merge-file":
		return verb{model: (*run).rewrite, writes: true, mayStop: true}
	case "update-index", "update-ref", "symbolic-ref":
		return verb{model: (*run).plumbing, writes: true}
	case "init":
		return verb{model: (*run).init, valued: "-b --initial-branch --template", writes: true}
	case "clone":
		return verb{model: (*run).clone, valued: "-b -o -c -j --branch --depth --origin --config --reference --filter", writes: true}
	case "worktree":
		return verb{model: (*run).worktree, valued: "-b -B --reason", writes: true}
	case "submodule":
		return verb{model: (*run).submodule, mayStop: true}
	case "branch":
		return verb{model: (*run).branchVerb, valued: "-u --contains --merged --no-merged --sort --format --points-at"}
	case "tag":
		return verb{model: (*run).tag, valued: "-m -F -u --message"}
	case "fetch":
		return verb{model: (*run).fetch}
	case "config":
		return verb{model: (*run).config}
	case "status":
		return verb{model: (*run).status}
	case "diff":
		return verb{model: (*run).diff, valued: diffValued, mayStop: true}
	case "show":
		return verb{model: (*run).show, valued: diffValued}
	case "cat-file":
		return verb{model: (*run).catFile}
	case "log":
		return verb{model: (*run).log, valued: diffValued}
	case "rev-parse":
		return verb{model: (*run).revParse}
	case "ls-files":
		return verb{model: (*run).lsFiles}
	}
	if hasWord(harmless, name) {
		return verb{}
	}
	return verb{model: (*run).unknownVerb, writes: true, mayStop: true}
}

// harmless starts with the empty word, for a command with no verb.
const harmless = " annotate archive blame bundle check-attr check-ignore check-ref-format cherry commit-tree count-objects " +
	"describe diff-files diff-index diff-tree difftool for-each-ref format-patch fsck gc grep hash-object help lfs ls-remote ls-tree " +
	"maintenance merge-base merge-tree mktree name-rev notes prune push range-diff reflog remote repack rerere rev-list shortlog " +
	"show-branch show-ref var verify-commit verify-tag version whatchanged write-tree"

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
	r.staging = before.staging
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
	if !r.leftovers {
		why &^= text.GitOperation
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

// commandLine is a call without the options that come before its verb.
type commandLine struct {
	verb string
	args []world.Arg
	dir  evidence.Path
	// elsewhere says that the repository or the work tree was named apart from dir.
	elsewhere, converts, help bool
}

func parseCommandLine(call world.Call) commandLine {
	line := commandLine{dir: call.Dir}
	for args := call.Args[min(1, len(call.Args)):]; len(args) > 0; args = args[1:] {
		word := args[0].Value
		if !strings.HasPrefix(word, "-") {
			line.verb, line.args = word, args[1:]
			line.help = len(args) == 2 && hasWord("-h --help", args[1].Value)
			break
		}
		name, _, attached := strings.Cut(word, "=")
		line.elsewhere = line.elsewhere || name == "--git-dir" || name == "--work-tree"
		if attached || len(args) < 2 || !hasWord("-C -c --git-dir --work-tree --namespace", name) {
			continue
		}
		switch args = args[1:]; {
		case name == "-C" && args[0].Known:
			line.dir = line.dir.Resolve(args[0].Value)
		case name == "-C":
			line.dir = ""
		case name == "-c":
			key, value, _ := strings.Cut(args[0].Value, "=")
			line.converts = line.converts || turnsConversionOn(key, value)
		}
	}
	return line
}

package git

import (
	"strings"

	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

const switchOptions = "-q --quiet -f --force --discard-changes -d --detach -t --track --no-track --guess --no-guess --progress --no-progress"

func (r *run) checkout(args arguments) {
	words := args.words()
	switch {
	case r.takeSide(args):
	case args.has("--ours --theirs -2 -3 -p --patch -m --merge --conflict") && len(words) > 0 && (args.dashes || !r.isRevision(args.operand(0))):
		spec, _ := r.pathspec(args.words())
		r.doubtAmong(spec, r.dirtying())
	case !args.only(switchOptions + " -b -B"):
		r.giveUp()
	case args.has("-b -B"):
		r.createBranch(args.values("-b -B")[0], args)
	case len(args.paths) > 0 && len(args.operands) == 0:
		r.restoreFromIndex(args.paths)
	case len(words) == 0:
		if args.has("-f --force") {
			r.resetHard(r.headFiles(), world.Discard)
		} else if args.has("--detach") {
			r.changeBranch("")
		}
	case !args.dashes && words[0].Known && !r.isRevision(words[0].Value):
		r.restoreFromIndex(words)
	case len(words) > 1:
		r.restoreFrom(r.treeOf(words[0]), words[1:], restoring{index: true, disk: true})
	default:
		r.switchTo(words[0], args)
	}
}

// isRevision tells a revision from a path, where no "--" does.
func (r *run) isRevision(word string) bool {
	if c, _ := r.resolve(word); c != nil || word == "-" {
		return true
	}
	path, inside := r.rel(r.dir.Resolve(word))
	if _, listed := r.index.search(path); inside && (path == "" || listed || len(r.index.under(path)) > 0) {
		return false
	}
	if r.disk.Stat(r.dir.Resolve(word)).Kind > world.Absent || strings.ContainsAny(word, "*?:") || strings.HasSuffix(word, "/") {
		return false
	}
	return !r.printed("Updated ") && !(r.index.open() && looksLikeFile(word) && !r.printed("Switched to", "HEAD is now", "Already on"))
}

func looksLikeFile(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot >= 0 && dot+1 < len(word) && word[dot+1] > '9' && !strings.Contains(word, "..")
}

// treeOf gives a revision's files, as far as they are known.
func (r *run) treeOf(revision world.Arg) tree {
	switch c, guess := r.resolve(revision.Value); {
	case c == nil || !revision.Known:
		return unknownTree()
	case guess:
		return allBlurred(r.files(c))
	default:
		return r.files(c)
	}
}

func (r *run) switchVerb(args arguments) {
	const creating = "-c -C --create --force-create"
	switch {
	case !args.only(switchOptions + " " + creating):
		r.giveUp()
	case args.has(creating):
		r.createBranch(args.values(creating)[0], args)
	case len(args.operands) == 1:
		r.switchTo(args.operands[0], args)
	default:
		r.changeBranch("")
	}
}

func (r *run) createBranch(name world.Arg, args arguments) {
	if r.refs[name.Value] != nil && !args.has("-B -C --force-create") && r.refuse() {
		return
	}
	target, guess := r.head, false
	if len(args.operands) > 0 {
		target, guess = r.resolve(args.operand(0))
	}
	if !name.Known {
		name.Value = ""
	}
	r.travel(target, guess, name.Value, args)
}

func (r *run) switchTo(revision world.Arg, args arguments) {
	name := revision.Value
	if name == "-" && r.previous != "" {
		name = r.previous
	}
	if r.branch == "" && r.printed("Already on '"+name+"'") {
		r.nameBranch(name, false)
	}
	mayStay := r.unnamed() && !r.printed("Switched to", "HEAD is now at")
	target, guess := r.resolve(name)
	switch _, isRef := r.refs[name]; {
	case !revision.Known:
		target, name = nil, ""
	case name == "-":
		name = ""
	case name == "HEAD":
		name = r.branch
	case args.has("-d --detach") || strings.ContainsAny(name, "~^") || strings.HasPrefix(name, "origin/") || !isRef && target != nil && sameID(target.id, name):
		name = ""
	case r.printed("Already on '" + name + "'"):
		target, guess = r.head, false
	}
	if shown := r.headNowAt(); shown != nil {
		target, guess = shown, false
	}
	if r.travel(target, guess, name, args); mayStay {
		r.setRef("-", nil)
	}
}

// headNowAt reads the commit from "HEAD is now at".
func (r *run) headNowAt() *commit {
	if mine, _ := r.owns(verbIs("checkout switch reset stash worktree")); mine {
		for line := range r.outputLines() {
			if rest, ok := strings.CutPrefix(line, "HEAD is now at "); ok {
				id, _, _ := strings.Cut(rest, " ")
				return r.byID(id)
			}
		}
	}
	return nil
}

// travel checks a commit out, as the given branch. A nil target is unknown.
func (r *run) travel(target *commit, guess bool, branch string, args arguments) {
	force := args.has("-f --force --discard-changes")
	if target != nil && !guess && !force && r.blocked(r.files(target)) && r.refuse() {
		return
	}
	if force {
		r.resetHard(r.headFiles(), world.Discard)
		r.catchUp()
	}
	r.changeBranch(branch)
	switch {
	case target == nil:
		if force {
			r.index = unknownTree() // untracked files in the way are overwritten too
		}
		r.doubtTracked(text.GitOperation)
		r.loseTrack()
	case guess:
		r.perhapsAt(target)
	case !target.is(r.head):
		r.carry(r.files(target), world.Shelve)
		r.moveHead(target)
	}
}

// perhapsAt checks out a name of the base, which may have pointed elsewhere at the time.
func (r *run) perhapsAt(target *commit) {
	before := r.headFiles()
	r.carry(r.either(before, r.files(target)), world.Shelve)
	r.moveHead(unknownCommit(target, r.either(before, r.files(target))))
}

// blocked reports whether going to target would overwrite uncommitted work, which git refuses.
func (r *run) blocked(target tree) bool {
	for old, fresh := range r.changes(r.headFiles(), target) {
		indexed := r.index.at(old.path)
		if r.same(old, fresh) != no || r.same(indexed, fresh) == yes {
			continue
		}
		gone := r.disk.Stat(r.abs(old.path)).Kind == world.Absent
		if r.same(indexed, old) == no || !gone && r.matchesDisk(indexed) == no && (indexed.blob != nil || r.ignored(old.path) == no) {
			return true
		}
	}
	return false
}

// carry moves the index and the files from HEAD's tree to target. Uncommitted changes to other files come along.
func (r *run) carry(target tree, cause world.Cause) {
	from := r.headFiles()
	var staged []entry
	if from.rest != target.rest {
		for e := range r.perhapsTracked(pathspec{}) {
			if _, listed := target.search(e.path); !listed {
				r.doubt(e.path, text.GitOperation)
			}
		}
	}
	for old, fresh := range r.changes(from, target) {
		if r.same(r.index.at(old.path), fresh) == yes {
			continue
		}
		staged = append(staged, fresh)
		switch {
		case r.same(old, fresh) == no || old.blob == nil && r.matchesDisk(old) == yes,
			r.untouched(old) && !fresh.maybe && old.blob != unknownFile && r.lastingDoubt(old.path) == 0:
			r.put(fresh, cause)
		case fresh.blob == nil || fresh.blob == unknownFile:
			r.doubt(old.path, text.GitOperation)
		case r.untouched(old) || r.looksLike(fresh):
			r.putKeepingDoubt(fresh, cause)
		default:
			r.doubt(old.path, r.dirtying())
			staged = append(staged, blurred(fresh)) // its changes may be staged
		}
	}
	if r.index = r.index.with(staged...); r.index.rest == from.rest {
		r.index.rest = target.rest
	} else if r.index.open() || target.open() {
		r.index.rest = new(remainder) // what is staged unseen comes along too
	}
}

// putKeepingDoubt writes a file that git may have left alone instead, so that doubts about it still hold.
func (r *run) putKeepingDoubt(e entry, cause world.Cause) {
	why := r.lastingDoubt(e.path)
	if e.maybe {
		why |= text.GitOperation
	}
	if why != 0 {
		e.blob = blobOf(r.read(e.blob).Doubted(why))
	}
	e.maybe = e.maybe && r.disk.Stat(r.abs(e.path)).Kind != world.File
	r.put(e, cause)
}

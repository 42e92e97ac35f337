package git

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// stash is one entry of the stash list.
type stash struct {
	head, index tree
	// changed holds the tracked files that were put away, and untracked the others.
	changed, untracked []entry
	// unsure holds the files that may have been either put away or left alone.
	unsure       []entry
	hasUntracked bool
	// used says that it has been applied, perhaps in part.
	used bool
	// keptIndex says that staged changes stayed, so that git has to merge the stash with them.
	keptIndex bool
	// maybe says that there may have been nothing to put away, and so no entry.
	maybe bool
	// leftovers is the state's, from before.
	leftovers bool
}

func (r *run) stash(args arguments) {
	action := "push"
	if len(args.operands) > 0 {
		action, args.operands = args.operand(0), args.operands[1:]
	}
	var change func()
	switch action {
	case "list", "create":
		return
	case "show":
		r.readPatches()
		return
	case "save":
		args.operands, args.paths = nil, nil
		fallthrough
	case "push":
		change = func() { r.pushStash(args) }
	case "pop", "apply", "drop":
		change = func() { r.takeStash(action, args) }
	case "clear":
		change = func() { r.abandon(r.stashes...); r.stashes = nil }
	case "store":
		change = func() { r.stashes = nil }
	default:
		change = func() { r.stashes = nil; r.giveUp() }
	}
	r.blurConflict()
	if hasWord("pop apply", action) {
		r.stashes = slices.Clone(r.stashes)
		for i := range r.stashes {
			r.stashes[i].used = r.stashes[i].used || i == 0 || len(args.operands) > 0
		}
	}
	switch succeeded := r.succeeded(); {
	case hasWord("pop apply", action) && succeeded != yes:
		r.failedToApply(change)
	case !r.call.Exit.Known && strings.Contains(r.call.Output.Text, ": needs merge"):
	case succeeded == yes:
		change()
		if r.ownsShape(printsStatus) {
			r.catchUp()
			r.status(arguments{})
		}
	case succeeded == unsure:
		r.perhaps(change)
	}
}

// failedToApply covers a pop or apply that may have stopped anywhere.
func (r *run) failedToApply(apply func()) {
	refused := r.printed("error: Your local changes") && !r.printed("CONFLICT ", "error: could not restore")
	if r.printed("No stash entries") && !r.call.Maybe || refused && r.succeeded() == no && len(r.stashes) > 0 && !r.stashes[0].hasUntracked {
		return
	}
	if len(r.stashes) > 0 {
		var unsettled []entry
		for _, e := range r.stashes[0].changed {
			unsettled = append(unsettled, blurred(r.index.at(e.path)))
			r.doubt(e.path, r.dirtying())
		}
		defer func() { r.index = r.index.with(unsettled...) }()
	}
	if r.index.open() && !r.call.Maybe {
		r.doubtTracked(r.dirtying())
	}
	r.perhaps(apply)
	r.doubtConflicts()
}

func (r *run) pushStash(args arguments) {
	if mine, _ := r.owns(verbIs("stash")); r.printed("No local changes to save") && (mine || !r.printed("Saved working")) || r.head.unborn {
		return
	}
	spec, ok := r.pathspec(args.words())
	if !ok || !args.only("-m --message -q --quiet -u --include-untracked -a --all -k --keep-index --no-keep-index") {
		r.doubtUnlike(r.headFiles())
		r.index, r.stashes = r.either(r.index, r.headFiles()), nil
		return
	}
	saved, target := stash{head: r.headFiles(), index: r.index, leftovers: r.leftovers}, r.headFiles()
	if args.has("-k --keep-index") {
		target, saved.keptIndex = r.index, true
	}
	saved.hasUntracked = args.has("-u --include-untracked -a --all")
	r.putAwayTracked(&saved, spec, target)
	for path, ignored := range r.unlisted(spec, args.has("-a --all")) {
		switch e := r.onDisk(path); {
		case r.index.at(path).maybe || ignored == unsure && saved.hasUntracked || r.headFiles().at(path).maybe:
			saved.unsure = append(saved.unsure, e)
			r.doubt(path, r.dirtying())
		case saved.hasUntracked && r.headFiles().at(path).blob == nil:
			saved.untracked = append(saved.untracked, e)
			r.put(entry{path: path}, world.Shelve)
		}
	}
	r.index = r.index.with(r.selected(spec, r.index, target)...)
	if len(saved.changed)+len(saved.untracked)+len(saved.unsure) > 0 || r.index.open() || r.printed("Saved working") {
		differs := func(e entry) bool { return r.same(e, saved.head.at(e.path)) == no }
		saved.maybe = len(saved.untracked) == 0 && !slices.ContainsFunc(saved.changed, differs) && !r.printed("Saved working")
		r.stashes = append([]stash{saved}, r.stashes...)
	}
}

func (r *run) putAwayTracked(saved *stash, spec pathspec, target tree) {
	for committed, indexed := range pairs(r.headFiles(), r.index) {
		clean := r.same(committed, indexed) == yes && (indexed.blob == nil || r.matchesDisk(indexed) == yes)
		if !spec.matches(indexed.path) && r.same(committed, indexed) == no {
			saved.changed = append(saved.changed, indexed) // all that is staged is saved, though only the selection is undone
		}
		if !spec.matches(indexed.path) || clean && !(indexed.maybe && saved.hasUntracked) {
			continue
		}
		e := r.onDisk(indexed.path)
		if e.blob == nil && committed.blob == nil { // git sees no change from HEAD, and saves what is staged
			e = indexed
		}
		if back := target.at(e.path); back.maybe || indexed.maybe || committed.maybe && indexed.blob == nil {
			saved.unsure = append(saved.unsure, e)
			r.doubt(e.path, r.dirtying())
			r.mayAppear([]entry{back})
		} else {
			saved.changed = append(saved.changed, e)
			r.put(back, world.Shelve)
		}
	}
}

func (r *run) takeStash(action string, args arguments) {
	n, err := 0, error(nil)
	if len(args.operands) > 0 {
		n, err = strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(args.operand(0), "stash@{"), "}"))
	}
	misnumbered := len(r.stashes) > 1 && slices.ContainsFunc(r.stashes[:max(0, min(n+1, len(r.stashes)-1))], func(s stash) bool { return s.maybe })
	if err != nil || n < 0 || n >= len(r.stashes) || misnumbered {
		if r.printed("No stash entries") {
			return
		}
		if r.stashes = nil; action != "drop" {
			r.doubtTracked(r.dirtying())
			r.index = allBlurred(r.index)
		}
		return
	}
	if action != "drop" && !r.applyStash(r.stashes[n], args.has("--index")) {
		return
	}
	if action != "apply" {
		r.abandon(r.stashes[n])
		r.stashes = slices.Delete(slices.Clone(r.stashes), n, n+1)
	}
}

// abandon covers the dropping of stashes. One that was never applied takes its work with it.
func (r *run) abandon(dropped ...stash) {
	for _, saved := range dropped {
		for _, e := range slices.Concat(saved.changed, saved.untracked) {
			if !saved.used {
				r.emit(world.Abandon{Path: r.abs(e.path)})
			}
		}
	}
}

// applyStash reports false if git would refuse.
func (r *run) applyStash(saved stash, withIndex bool) bool {
	inTheWay := slices.ContainsFunc(saved.changed, func(e entry) bool {
		return r.same(saved.head.at(e.path), e) == no && r.matchesDisk(r.index.at(e.path)) == no
	})
	if inTheWay && !r.call.Exit.Known && !r.call.Output.Recorded {
		r.mayAppear(saved.untracked)
		return false
	}
	if r.leftovers = saved.leftovers || len(r.stashes) > 1 || saved.head.rest != r.headFiles().rest; saved.head.open() {
		r.doubtSeenSince(saved)
	}
	var staged []entry
	for _, e := range saved.changed {
		old, ours := saved.head.at(e.path), r.index.at(e.path)
		switch {
		case (r.same(old, e) == yes || r.same(ours, e) == yes) && !withIndex:
		case r.same(old, ours) != yes:
			if merged, ok := r.mergeFile(old, ours, e); ok && !withIndex && r.matchesDisk(ours) == yes {
				r.put(merged, world.Shelve)
			} else {
				r.mayClash(e)
				staged = append(staged, blurred(ours))
			}
		case withIndex:
			r.put(e, world.Shelve)
			staged = append(staged, saved.index.at(e.path))
		default:
			if r.put(e, world.Shelve); old.blob == nil {
				staged = append(staged, e)
			}
		}
	}
	for _, e := range saved.untracked {
		r.put(e, world.Shelve)
	}
	for _, e := range saved.unsure {
		if was := saved.index.at(e.path); r.same(was, r.index.at(e.path)) != yes {
			staged = append(staged, blurred(was))
		}
		sameHead := r.same(saved.head.at(e.path), r.headFiles().at(e.path)) == yes || saved.head.rest == r.headFiles().rest
		r.bringBack(e, sameHead && !saved.keptIndex)
	}
	r.index = r.index.with(staged...)
	return true
}

// mayClash covers a stashed file that git has to merge with other changes.
func (r *run) mayClash(e entry) {
	why := r.dirtying() | text.Superseded
	r.doubt(e.path, why)
	if r.mayAppear([]entry{e}); e.blob != nil {
		r.emit(world.Fragment{Path: r.abs(e.path), Text: r.read(e.blob)})
	}
}

// mayAppear covers files that git may have written where there was none.
func (r *run) mayAppear(files []entry) {
	for _, e := range files {
		if e.blob != nil && r.disk.Stat(r.abs(e.path)).Kind <= world.Absent {
			e.maybe = true
			r.put(e, world.Shelve)
		}
	}
}

// bringBack restores a file that the stash may hold. If nothing has touched it since, it is as it was either way.
func (r *run) bringBack(e entry, sameHead bool) {
	if e.blob == nil {
		r.put(entry{path: e.path, maybe: r.matchesDisk(e) != yes}, world.Shelve)
	}
	if e.blob == unknownFile {
		r.doubt(e.path, r.dirtying())
	}
	if e.blob == nil || e.blob == unknownFile || !e.mode.IsFile() {
		return
	}
	have, had := r.disk.Read(r.abs(e.path)), r.read(e.blob)
	if !sameHead || have.Known() != had.Known() || have.Doubt()&^text.GitOperation != had.Doubt()&^text.GitOperation {
		had = had.Doubted(r.dirtying())
	}
	r.emit(world.Write{Path: r.abs(e.path), Text: had, Cause: world.Shelve})
}

// doubtSeenSince covers files that were first seen while their changes may have been in the stash.
func (r *run) doubtSeenSince(saved stash) {
	held := tree{}.with(saved.unsure...)
	for _, e := range r.tracked(pathspec{}) {
		if held.at(e.path).blob == nil && saved.index.at(e.path).blob == unknownFile {
			r.doubt(e.path, r.dirtying())
		}
	}
}

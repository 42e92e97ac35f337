package git

import (
	"cmp"
	"slices"

	"example.com/recover/replay/world"
)

func (r *run) restore(args arguments) {
	how := restoring{index: args.has("-S --staged"), prune: true}
	how.disk = args.has("-W --worktree") || !how.index
	switch sources := args.values("-s --source"); {
	case r.takeSide(args):
	case !args.only("-s --source -S --staged -W --worktree -q --quiet"):
		spec, _ := r.pathspec(args.words())
		if r.index = allBlurred(r.index); how.disk {
			r.doubtAmong(spec, r.dirtying())
		}
	case len(args.words()) == 0:
	case len(sources) > 0:
		r.restoreFrom(r.treeOf(sources[0]), args.words(), how)
	case how.index:
		r.restoreFrom(r.headFiles(), args.words(), how)
	default:
		r.restoreFromIndex(args.words())
	}
}

// restoring says what is restored.
type restoring struct {
	index, disk bool
	// prune removes the selected files that the source lacks.
	prune bool
}

func (r *run) restoreFromIndex(paths []world.Arg) {
	r.restoreFrom(r.index, paths, restoring{disk: true})
}

func (r *run) restoreFrom(source tree, paths []world.Arg, how restoring) {
	spec, ok := r.pathspec(paths)
	if !ok {
		if how.index {
			r.index = r.either(source, r.index)
		}
		if how.disk {
			r.doubtUnlike(source)
		}
		return
	}
	entries := r.sourceEntries(source, spec, how.prune)
	for _, s := range spec.include {
		if how.disk && !source.open() && !slices.ContainsFunc(entries, func(e entry) bool { return s.matches(e.path) }) {
			if r.refuse() {
				return
			}
			entries = append(entries, unknownTree().unlisted(s.path))
		}
	}
	for i, e := range entries {
		if spec.names(e.path) && e.maybe && !how.prune && r.disk.Stat(r.abs(e.path)).Kind != world.Folder {
			entries[i] = entry{path: e.path, mode: e.mode, blob: blobOf(r.read(e.blob))}
		}
		if how.disk && r.disk.Stat(r.abs(e.path)).Kind != world.Folder {
			r.put(entries[i], world.Discard)
		}
	}
	if how.index {
		r.setStaged(entries)
	}
}

// sourceEntries gives what source says about each selected path that it, the index or the disk knows of.
func (r *run) sourceEntries(source tree, spec pathspec, prune bool) []entry {
	entries := slices.Collect(spec.in(source))
	if !source.open() && !prune {
		return entries
	}
	for path := range r.unlisted(spec, false) {
		if e := source.at(path); e.blob == unknownFile {
			entries = append(entries, e)
		}
	}
	for _, indexed := range r.index.entries {
		if e := source.at(indexed.path); indexed.blob == nil && e.blob == unknownFile && spec.matches(e.path) {
			entries = append(entries, e)
		}
	}
	for _, indexed := range r.tracked(spec) {
		if e := source.at(indexed.path); e.blob == unknownFile || e.blob == nil && prune {
			e.maybe = e.maybe || indexed.maybe
			entries = append(entries, e)
		}
	}
	slices.SortStableFunc(entries, byPath)
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path })
}

// doubtUnlike casts doubt on the files that restoring from source would change.
func (r *run) doubtUnlike(source tree) {
	r.reply.Unmodelled = true
	for _, e := range r.sourceEntries(source, pathspec{}, false) {
		if r.matchesDisk(e) != yes {
			r.doubt(e.path, r.dirtying())
		}
	}
}

func (r *run) reset(args arguments) {
	revision, paths := world.Arg{Value: "HEAD", Known: true}, args.words()
	if len(args.operands) > 0 && (args.dashes || args.has("--hard --soft --keep --merge") || !paths[0].Known || r.isRevision(paths[0].Value)) {
		revision, paths = paths[0], paths[1:]
	}
	switch {
	case args.has("-p --patch --pathspec-from-file"):
		r.index = allBlurred(r.index)
	case !args.only("-q --quiet --hard --soft --mixed --keep -N --no-refresh"):
		r.giveUp()
	case len(paths) > 0:
		r.restoreFrom(r.treeOf(revision), paths, restoring{index: true, prune: true})
	default:
		r.resetTo(revision, args)
	}
}

func (r *run) resetTo(revision world.Arg, args arguments) {
	target, guess := r.resolve(revision.Value)
	if shown := r.headNowAt(); shown != nil {
		target, guess = shown, false
	}
	if target == nil || guess {
		target = unknownCommit(cmp.Or(target, r.head), r.treeOf(revision))
	}
	switch {
	case args.has("--hard"):
		r.resetHard(r.files(target), world.Discard)
	case args.has("--keep"):
		r.carry(r.files(target), world.Shelve)
	case !args.has("--soft"):
		r.index = r.files(target)
	}
	unlikeHead := (r.softened || target != r.head) && !args.has("--hard --keep")
	r.conflict, r.softened = nil, unlikeHead && args.has("--soft")
	r.leftovers = r.leftovers || unlikeHead && !r.softened
	if r.setRef("ORIG_HEAD", r.head); target != r.head {
		r.moveHead(target)
	}
}

// resetHard makes the index and every tracked file what target has.
func (r *run) resetHard(target tree, cause world.Cause) {
	for _, e := range r.sourceEntries(target, pathspec{}, true) {
		if indexed := r.index.at(e.path); e.maybe && e.blob != nil && indexed.present() == yes {
			e = blurred(e)
			e.maybe = false // it is either replaced or removed
		}
		r.put(e, cause)
	}
	r.leftovers = false
	r.index, r.reply.Unmodelled = target, r.reply.Unmodelled || target.open()
}

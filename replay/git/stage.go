package git

import (
	"slices"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

const someIgnored = "The following paths are ignored"

func (r *run) add(args arguments) {
	if args.has("-n --dry-run --refresh") {
		return
	}
	spec, ok := r.pathspec(args.words())
	modelled := ok && args.only("-A --all -u --update -f --force -v --verbose -N --intent-to-add --ignore-errors --sparse")
	stage := func() { r.stage(spec, args) }
	switch succeeded := r.succeeded(); {
	case modelled && len(args.words()) == 0 && !args.has("-A --all -u --update"):
	case modelled && (succeeded == yes || r.printed(someIgnored)):
		stage()
	case succeeded != no:
		r.perhaps(stage)
	}
}

// stage copies the selected files from the work tree to the index.
func (r *run) stage(spec pathspec, args arguments) {
	trackedOnly, force := args.has("-u --update"), args.has("-f --force")
	var staged []entry
	if !args.has("-N --intent-to-add") {
		staged = r.restaged(spec, !trackedOnly)
	}
	for path, ignored := range r.unlisted(spec, force) {
		e, indexed := r.onDisk(path), r.index.at(path)
		switch {
		case trackedOnly && indexed.blob == nil:
			continue
		case args.has("-N --intent-to-add"):
			e = blurred(e)
		default:
			e.maybe = trackedOnly || ignored == unsure && !force && !(spec.names(path) && r.succeeded() == yes && !r.printed(someIgnored))
		}
		staged = append(staged, e)
	}
	if r.setStaged(staged); !args.has("-N --intent-to-add") {
		r.staging = append(slices.Clip(r.staging), spec)
	}
}

// justStaged reports whether the index got a file from the work tree, which nothing can have changed since.
// Whatever git shows that it holds for the file is then the work tree's too.
func (r *run) justStaged(indexed entry) bool {
	have, staged := r.disk.Read(r.abs(indexed.path)), r.read(indexed.blob)
	return indexed.blob != nil && have.Known() == staged.Known() && have.Doubt()&^staged.Doubt() == 0 &&
		slices.ContainsFunc(r.staging, func(spec pathspec) bool { return spec.matches(indexed.path) })
}

// setStaged updates the index after a command that may also have changed entries that the model does not know.
func (r *run) setStaged(entries []entry) {
	if r.index = r.index.with(entries...); r.index.open() {
		r.index.rest = new(remainder)
	}
}

// restaged gives the work tree's version of each selected file of the index that may have changed.
func (r *run) restaged(spec pathspec, adding bool) []entry {
	var staged []entry
	for indexed := range pairs(r.index, r.headFiles()) {
		if !spec.matches(indexed.path) || indexed.blob == nil && !(adding && r.disk.Stat(r.abs(indexed.path)).Kind == world.Unknown) {
			continue
		}
		if !indexed.maybe && r.matchesDisk(indexed) == yes {
			continue
		}
		e := r.onDisk(indexed.path)
		if e.blob != nil && indexed.maybe {
			e.maybe = e.maybe || !adding || !spec.names(e.path) && r.ignored(e.path) != no
		}
		if have := r.read(e.blob); e.blob != nil && (have.IsUnknown() || have.Doubt()&(text.GitOperation|text.MayNotHaveRun) != 0) {
			e.maybe = true // whatever made it unknown may have removed it
		}
		staged = append(staged, e)
	}
	return staged
}

func (r *run) remove(args arguments) {
	if args.has("-n --dry-run") {
		return
	}
	spec, ok := r.pathspec(args.words())
	if !ok || len(args.words()) == 0 || !args.only("-r -f --force -q --quiet --cached --ignore-unmatch") {
		if r.index = allBlurred(r.index); !args.has("--cached") {
			r.emit(world.RemoveUnknown{Under: r.top, Target: args.operand(0)})
		}
		return
	}
	victims := r.tracked(spec)
	for _, s := range spec.include {
		if e := r.index.at(s.path); e.blob == unknownFile && s.glob == nil && (!args.has("-r") || r.printed("rm '"+s.path+"'")) {
			victims = append(victims, e)
		}
	}
	if !args.has("-f --force --cached") && r.anyUncommitted(victims) && r.refuse() {
		return
	}
	var gone []entry
	for _, e := range victims {
		certain := !e.maybe || spec.names(e.path) && !args.has("--ignore-unmatch") || r.printed("rm '"+e.path+"'")
		if gone = append(gone, entry{path: e.path}); !args.has("--cached") {
			r.put(entry{path: e.path, maybe: !certain}, r.causeOfLosing(e.path))
		}
	}
	r.setStaged(gone)
}

func (r *run) anyUncommitted(entries []entry) bool {
	for _, e := range entries {
		if r.disk.Stat(r.abs(e.path)).Kind != world.Absent && (r.matchesDisk(e) == no || r.same(e, r.headFiles().at(e.path)) == no) {
			return true
		}
	}
	return false
}

// causeOfLosing tells a file that git can give back from one whose changes go with it.
func (r *run) causeOfLosing(path string) world.Cause {
	if r.matchesDisk(r.headFiles().at(path)) == no {
		return world.Discard
	}
	return world.Shelve
}

func (r *run) move(args arguments) {
	words := args.words()
	if args.has("-n --dry-run") || len(words) < 2 {
		return
	}
	if !allKnown(words) || !args.only("-f --force -v --verbose") {
		r.giveUp()
		return
	}
	last := words[len(words)-1].Value
	target := r.dir.Resolve(last)
	into := len(words) > 2 || r.disk.Stat(target).Kind == world.Folder ||
		r.disk.Stat(target).Kind == world.Unknown && looksLikeFile(words[0].Value) && !looksLikeFile(target.Base()) ||
		strings.HasSuffix(last, "/") && r.disk.Stat(r.dir.Resolve(words[0].Value)).Kind != world.Folder
	for _, word := range words[:len(words)-1] {
		source, destination := r.dir.Resolve(word.Value), target
		if into {
			destination = target.Resolve("./" + source.Base())
		}
		from, fromInside := r.rel(source)
		to, toInside := r.rel(destination)
		if !fromInside || !toInside || from == "" || within(from, to) {
			continue
		}
		untracked := r.index.at(from).blob == nil && len(r.index.under(from)) == 0
		if (untracked || r.disk.Stat(destination).Kind == world.File && !args.has("-f --force")) && r.refuse() {
			return
		}
		r.rename(from, to)
	}
}

func (r *run) rename(from, to string) {
	var moved []entry
	var entries []entry
	if r.disk.Stat(r.abs(from)).Kind != world.File {
		entries = r.tracked(pathspec{include: []selector{{path: from}}})
	}
	if e := r.index.at(from); len(entries) == 0 && (r.disk.Stat(r.abs(from)).Kind == world.File || e.blob != unknownFile) {
		if e.maybe = false; e.blob == nil || e.blob == unknownFile {
			e = entry{path: from, mode: gitobj.Regular, blob: blobOf(text.Unknown())}
		}
		entries = []entry{e}
	}
	for _, e := range entries {
		moved = append(moved, entry{path: e.path})
		e.path = to + e.path[len(from):]
		moved = append(moved, e)
	}
	r.setStaged(moved)
	r.emit(world.Move{From: r.abs(from), To: r.abs(to)})
}

// plumbing covers commands that set the index or a ref directly, and leave the files alone.
func (r *run) plumbing(args arguments) {
	if len(args.words()) > 1 || args.has("--add --remove --force-remove --cacheinfo --index-info --chmod --stdin -d") {
		r.forgetRefs()
		r.index = allBlurred(r.index)
		r.moveHead(unknownCommit(r.head, allBlurred(r.headFiles())))
	}
}

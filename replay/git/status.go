package git

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// status checks the replay against git's own account of what exists and what is dirty.
func (r *run) status(args arguments) {
	spec, understood := r.pathspec(args.words())
	porcelain := args.has("--porcelain")
	if !args.only("-s --short -b --branch --porcelain -u --untracked-files --ignored "+
		"--long --no-renames --renames --ignore-submodules --ahead-behind --no-ahead-behind") ||
		porcelain && strings.HasSuffix(args.value("--porcelain"), "2") {
		return
	}
	short := porcelain || args.has("-s --short")
	mine, all := r.owns(func(s sibling) bool {
		return s.verb == "status" && short == asksForShort(s.args) || !short && printsStatus(s)
	})
	if !mine {
		return
	}
	head, tail := r.stretches()
	found := parseShortStatus(head + tail)
	if !short {
		if found, mine = parseLongStatus(head); !mine {
			return
		}
		all = all || found.whole && !r.call.Output.Cut && !r.filtered(r.verb)
	}
	if found.branch != "" {
		r.nameBranch(found.branch, true)
		r.catchUp()
	}
	listed, readable := r.checkItems(found.items, porcelain)
	if all && understood && readable && (r.located || r.dir == r.top || !porcelain) {
		r.checkUnlisted(spec, listed, !found.hidesUntracked && args.value("-u --untracked-files") != "no")
		r.leftovers = r.leftovers && (len(args.words()) > 0 || slices.ContainsFunc(found.items, func(it item) bool { return it.index != '?' }))
		if len(args.words()) == 0 && onlyLooks(r.event) {
			r.dirty = listed
		}
	}
}

// printsStatus picks the commands that end by printing a long status.
func printsStatus(s sibling) bool {
	words := strings.Fields(s.args)
	return s.verb == "stash" && (slices.Contains(words, "pop") || slices.Contains(words, "apply")) && !slices.Contains(words, "-q") && !slices.Contains(words, "--quiet")
}

func asksForShort(args string) bool {
	return strings.Contains(args, " -s") || strings.Contains(args, "--short") || strings.Contains(args, "--porcelain") || strings.Contains(args, " -bs")
}

// filtered reports whether a verb's output went through a program that may drop lines from its middle.
func (r *run) filtered(verb string) bool {
	found, _ := r.siblings(verbIs(verb))
	return slices.ContainsFunc(found, func(s sibling) bool { return s.filter != "" && s.filter != "head" && s.filter != "cat" })
}

// correction is what some output shows to be wrong in the model's index and in its idea of HEAD.
type correction struct{ index, head []entry }

func (r *run) correct(c correction) {
	if r.index = r.index.with(c.index...); len(c.head) == 0 {
		return
	}
	if r.head.stored || r.head.serial != 0 || r.head.unborn {
		r.head, r.named = unknownCommit(r.head, r.headFiles().with(c.head...)), nil
		return
	}
	r.reviseHeadFiles(c.head...)
}

// checkItems returns the paths that were listed, and whether all of them could be read.
func (r *run) checkItems(items []item, fromTop bool) (listed map[string]bool, readable bool) {
	listed, readable = map[string]bool{}, true
	var c correction
	for _, it := range items {
		path, ok := r.printedPath(it.name, fromTop)
		if from, ok := r.printedPath(it.from, fromTop); ok && it.index == 'R' {
			listed[from] = true
			c.index = append(c.index, entry{path: from})
			r.checkUnstaged(from)
		}
		if readable = readable && (ok || strings.HasPrefix(it.name, "../") && !r.located); !ok {
			continue
		}
		listed[path] = true
		switch folder := strings.HasSuffix(strings.TrimSuffix(it.name, `"`), "/"); {
		case folder && r.disk.Stat(r.abs(path)).Kind <= world.Absent:
			r.emit(world.Maybe{Effect: world.MakeFolder{Path: r.abs(path)}})
		case folder && it.index == '?':
			gone := r.untrackedBelow(path)
			c.index = append(c.index, gone...)
			if !slices.ContainsFunc(items, func(other item) bool { return other.index == 'D' || other.index == 'R' }) {
				c.head = append(c.head, slices.DeleteFunc(gone, func(e entry) bool { return !r.headFiles().at(e.path).maybe })...)
			}
		case folder || it.index == '!' || r.index.at(path).mode == gitobj.Submodule:
		case it.index == '?':
			if r.exists(path); r.index.at(path).blob != nil {
				c.index = append(c.index, entry{path: path})
			}
			if r.headFiles().at(path).maybe && !slices.ContainsFunc(items, it.wasTracked) {
				c.head = append(c.head, entry{path: path})
			}
		default:
			r.checkItem(it, path, &c)
		}
	}
	r.correct(c)
	return listed, readable
}

func (r *run) untrackedBelow(folder string) []entry {
	var gone []entry
	for _, e := range r.tracked(pathspec{include: []selector{{path: folder}}}) {
		gone = append(gone, entry{path: e.path})
	}
	return gone
}

// checkUnstaged covers a file that has left the index. If no record did that, it has probably left the disk too.
func (r *run) checkUnstaged(path string) {
	if r.index.at(path).present() == yes {
		r.doubt(path, text.UnseenChange)
	}
}

func (r *run) absent(path string) {
	if kind := r.disk.Stat(r.abs(path)).Kind; (kind == world.File || kind == world.Link) && r.ignored(path) != yes {
		r.observe(path, evidence.Absent{})
	}
}

func (r *run) checkItem(it item, path string, c *correction) {
	indexed, committed := r.index.at(path), r.headFiles().at(path)
	if it.index == 'U' || it.work == 'U' || it.index == it.work && it.index != 'M' {
		if !strings.Contains(r.disk.Read(r.abs(path)).Known(), "\n<<<<<<< ") && r.disk.Read(r.abs(path)).Doubt() != 0 {
			r.doubt(path, text.Superseded)
		}
		c.index = append(c.index, blurred(indexed))
		return
	}
	if it.index == 'D' {
		c.index = append(c.index, entry{path: path})
		r.checkUnstaged(path)
		return
	}
	if it.work == 'D' {
		r.absent(path)
	} else {
		r.exists(path)
	}
	switch stagedUnseen := it.index != ' ' && (indexed.blob == nil || indexed.maybe || r.same(indexed, committed) == yes); {
	case it.work == ' ':
		if r.matchesDisk(indexed) == yes && !stagedUnseen {
			return
		}
		if indexed = r.onDisk(path); r.unchangedFrom(committed) {
			r.doubt(path, text.Superseded)
			indexed.blob = blobOf(r.read(indexed.blob).Doubted(text.Superseded))
		}
	case stagedUnseen:
		if indexed = (entry{path: path, mode: gitobj.Regular, blob: blobOf(text.Unknown())}); r.unchangedFrom(committed) {
			r.doubt(path, text.Superseded)
		}
	case it.work != 'D' && r.unchangedFrom(indexed):
		r.doubt(path, text.Superseded)
	}
	if it.index == ' ' && (indexed.blob == nil || r.same(indexed, committed) == no) { // someone committed or unstaged it
		indexed = entry{path: path, mode: gitobj.Regular, blob: blobOf(r.read(indexed.blob).Doubted(text.GitOperation))}
		c.head = append(c.head, indexed)
	}
	if indexed.blob == nil || indexed.blob == unknownFile {
		indexed.blob = blobOf(text.Unknown())
	}
	if indexed.maybe = false; it.index == ' ' && committed.maybe {
		c.head = append(c.head, indexed)
	}
	if indexed != r.index.at(path) {
		c.index = append(c.index, indexed)
	}
}

// unchangedFrom reports whether the replay has the file just as e does, where git says that they differ.
func (r *run) unchangedFrom(e entry) bool {
	if e.blob == nil || e.blob == unknownFile || r.matchesDisk(e) == no {
		return false
	}
	have := r.disk.Read(r.abs(e.path))
	if have.Doubt() == 0 && r.read(e.blob).Doubt() != 0 && !e.blob.presumed { // the work tree was seen since, so it is e that is wrong
		return false
	}
	return r.matchesDisk(e) == yes || have.Known() == r.read(e.blob).Known() && !have.IsUnknown()
}

// checkUnlisted draws the conclusions from what a whole status does not list: each such file is as HEAD has it.
func (r *run) checkUnlisted(spec pathspec, listed map[string]bool, showsUntracked bool) {
	var c correction
	for committed, indexed := range pairs(r.headFiles(), r.index) {
		if committed == indexed && (indexed.blob == nil || r.matchesDisk(indexed) == yes) || !spec.matches(indexed.path) {
			continue
		}
		if !isListed(listed, indexed.path) && r.root.Contains(r.abs(indexed.path)) && !r.mentionsItem(indexed.path) {
			r.checkClean(committed, indexed, &c)
		}
	}
	for path, ignored := range r.unlisted(spec, false) {
		if !showsUntracked || isListed(listed, path) || r.mentionsItem(path) {
			continue
		}
		if !r.index.open() && (ignored != no || strings.Contains("/"+path, "/.")) {
			continue // people often have git ignore dot files everywhere
		}
		if !r.index.open() {
			r.doubt(path, text.UnseenChange)
		}
		if e := r.onDisk(path); e.blob != nil {
			e.maybe = true
			c.index, c.head = append(c.index, e), append(c.head, e)
		}
	}
	if !r.headFiles().open() { // an ignored or deleted file is no sign of a commit
		c.head = slices.DeleteFunc(c.head, func(e entry) bool { return e.maybe && r.headFiles().at(e.path).blob == nil })
	}
	r.correct(c)
}

// mentionsItem guards against a status line that was joined to the end of another program's output.
func (r *run) mentionsItem(path string) bool {
	return !r.call.Alone && r.mentions(path) && strings.Contains(r.call.Output.Text, " "+path+"\n")
}

func isListed(listed map[string]bool, path string) bool {
	for above := range foldersAbove(path) {
		if listed[strings.TrimSuffix(above, "/")] {
			return true
		}
	}
	return listed[path]
}

// checkClean reconciles a file that git calls clean with a replay that is not sure of that.
func (r *run) checkClean(committed, indexed entry, c *correction) {
	path := committed.path
	have := r.disk.Read(r.abs(path))
	stored := committed.blob != nil && committed.blob.id != "" && !committed.maybe
	switch {
	case r.matchesDisk(committed) == yes || committed.blob == nil && r.ignored(path) != no:
		c.index = append(c.index, committed)
	case committed.blob == nil && indexed.maybe:
	case stored && (r.named == r.event && r.named != nil ||
		r.headHolds() && (r.looksLike(committed) || have.IsUnknown() && r.disk.Stat(r.abs(path)).Kind != world.Absent)):
		if r.conversionOf(path) == verbatim || have.Doubt() != 0 || !r.looksLike(committed) {
			r.behold(committed, 0)
		}
		c.index = append(c.index, committed)
	case r.looksLike(committed) && (stored || have.Doubt() != 0):
		c.index = append(c.index, committed)
	default:
		// It was either committed or put back, and only the first is likely enough to keep as a guess.
		e := r.onDisk(path)
		if e.maybe = e.maybe || e.blob != nil && committed.maybe && indexed.maybe; r.matchesDisk(committed) == no && !committed.maybe && e.blob != nil {
			r.doubt(path, text.UnseenChange)
			e.blob = blobOf(r.read(e.blob).Doubted(text.UnseenChange))
		}
		c.index, c.head = append(c.index, e), append(c.head, e)
	}
}

// headHolds reports whether a commit by hand would have been noticed.
func (r *run) headHolds() bool { return r.watched || r.logged() || len(r.upcoming) > 0 }

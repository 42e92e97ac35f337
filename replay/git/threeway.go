package git

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// change is the difference between two commits, to be made again on top of HEAD.
type change struct {
	from, to, second *commit
	message          string
	stagedOnly       bool
}

// conflict is a change that stopped for a person or an agent to resolve it. Of an unknown one, to is nil.
type conflict struct {
	change
	paths []string
}

func unknownConflict() *conflict {
	return &conflict{change: change{second: unknownCommit(nil, unknownTree())}}
}

// blurConflict covers what may have ended a conflict, or may not.
func (s *state) blurConflict() {
	if s.conflict != nil {
		s.conflict = unknownConflict()
	}
}

// combine makes the changes from base to theirs in ours. A file that cannot be merged keeps our text, in doubt.
// It reports false if git may have changed other files too.
func (r *run) combine(base, ours, theirs tree) (tree, bool) {
	var merged []entry
	for old, fresh := range r.changes(base, theirs) {
		switch mine := ours.at(old.path); {
		case r.same(mine, fresh) == yes:
		case r.same(mine, old) == yes:
			merged = append(merged, fresh)
		case mine.present() == yes && r.restagedInDoubt(old, fresh):
			mine.blob = blobOf(r.read(mine.blob).Doubted(r.read(old.blob).Doubt() | r.read(fresh.blob).Doubt()))
			merged = append(merged, mine)
		case mine.blob == nil || fresh.blob == nil || mine.maybe || fresh.maybe: // git may have found a rename
			return tree{}, false
		default:
			both, _ := r.mergeFile(old, mine, fresh)
			merged = append(merged, both)
		}
	}
	return ours.with(merged...), base.rest == theirs.rest
}

// restagedInDoubt reports whether two entries differ only because every add stages a doubted file anew.
func (r *run) restagedInDoubt(old, fresh entry) bool {
	before, after := r.read(old.blob), r.read(fresh.blob)
	return old.present() == yes && fresh.present() == yes && old.mode == fresh.mode && before.Doubt() != 0 && before.Known() == after.Known()
}

// mergeFile joins two versions of a file. If they cannot be joined, it gives ours in doubt.
func (r *run) mergeFile(base, ours, theirs entry) (entry, bool) {
	if v, plain := r.texts(base, ours, theirs); plain && base.mode.IsFile() && ours.mode == base.mode && theirs.mode == base.mode {
		if merged, ok := mergeText(v[0], v[1], v[2]); ok {
			return entry{path: ours.path, mode: ours.mode, blob: blobOf(text.Exact(merged))}, true
		}
	}
	return r.unmerged(ours), false
}

func (r *run) unmerged(e entry) entry {
	e.blob = blobOf(r.read(e.blob).Doubted(text.GitOperation | text.Superseded))
	return e
}

// replayChange reports false, and does nothing, if the change cannot be followed.
func (r *run) replayChange(c change) bool {
	files, ok := r.combine(r.files(c.from), r.headFiles(), r.files(c.to))
	if !ok || r.blocked(files) && r.refuse() && !r.conflicted() || r.namesOthers(files) {
		return false
	}
	if r.conflicted() {
		r.stopAt(c, files)
		return true
	}
	if r.carry(files, world.Shelve); c.stagedOnly {
		return true
	}
	receipt, _ := r.receipt(c.message)
	r.conflict = nil
	r.record(&commit{id: receipt.id, files: files, Commit: gitobj.Commit{Message: c.message}, second: c.second}, false)
	if stored := r.commit(receipt.id); stored != nil {
		r.catchUp()
		r.arriveAt(stored, false)
	}
	return true
}

// namesOthers reports whether git says that it changed a file which going from HEAD to files would not.
func (r *run) namesOthers(files tree) bool {
	paths := r.conflicts()
	if mine, _ := r.owns(printsSummaries); mine && r.verb == "merge" {
		stats, _ := r.diffstat(r.outputLines())
		for _, s := range stats {
			paths = append(paths, s.path)
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool { return files.at(path) == r.headFiles().at(path) })
}

func (r *run) stopAt(c change, files tree) {
	r.conflict = &conflict{c, r.conflicts()}
	var unresolved []entry
	for _, path := range r.conflict.paths {
		unresolved = append(unresolved, r.unmerged(r.headFiles().at(path)))
	}
	r.carry(files.with(unresolved...), world.Shelve)
	r.leftovers = true
}

// conflicted reports whether this call stopped at conflicts, all of which are within files that it names.
func (r *run) conflicted() bool {
	_, all := r.owns(verbIs("merge pull cherry-pick revert rebase stash am"))
	count := strings.Count("\n"+r.call.Output.Text, "\nCONFLICT ")
	return all && count > 0 && count == len(r.conflicts())
}

var conflictLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^CONFLICT \(.*\): Merge conflict in (.+)$`) })

func (r *run) conflicts() []string {
	var paths []string
	for line := range r.outputLines() {
		if match := conflictLine().FindStringSubmatch(line); match != nil {
			if path, ok := r.printedPath(match[1], true); ok {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (r *run) doubtConflicts() {
	for _, path := range r.conflicts() {
		r.doubt(path, text.Superseded)
	}
}

// abort follows --abort of a known conflict: whatever is staged goes back to HEAD.
func (r *run) abort(args arguments) bool {
	if !args.has("--abort") || r.conflict == nil || r.conflict.to == nil || r.succeeded() != yes || r.index.rest != r.headFiles().rest {
		return false
	}
	for indexed, committed := range r.changes(r.index, r.headFiles()) {
		if r.same(indexed, committed) == no || slices.Contains(r.conflict.paths, indexed.path) {
			r.put(committed, world.Shelve)
		} else {
			r.doubt(indexed.path, r.dirtying())
		}
	}
	r.index, r.conflict = r.headFiles(), nil
	return true
}

// takeSide follows --ours and --theirs for files that still wait to be resolved.
func (r *run) takeSide(args arguments) bool {
	if r.conflict == nil || r.conflict.to == nil || len(args.options) != 1 || !args.has("--ours --theirs") {
		return false
	}
	side := r.headFiles()
	if args.has("--theirs") {
		side = r.files(r.conflict.to)
	}
	spec, ok := r.pathspec(args.words())
	waits := func(s selector) bool {
		return slices.Contains(r.conflict.paths, s.path) && r.read(r.index.at(s.path).blob).Doubt()&text.Superseded != 0
	}
	if !ok || len(spec.include) != len(args.words()) || slices.ContainsFunc(spec.include, func(s selector) bool { return !waits(s) }) {
		return false
	}
	for _, s := range spec.include {
		r.put(side.at(s.path), world.Shelve)
	}
	return true
}

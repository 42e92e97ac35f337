package git

import (
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/world"
)

func (r *run) rebase(args arguments) {
	mine, _ := r.owns(verbIs("rebase"))
	if mine && r.printed("Current branch ") && len(args.operands) < 2 || r.refused() {
		return
	}
	r.setRef("ORIG_HEAD", r.head)
	onto := r.certain(args.operand(0))
	rebased := mine && saysRebased(r.call.Output.Text) || r.slippedThrough(verbIs("rebase"), saysRebased)
	clean := !strings.Contains(r.call.Output.Text, "utostash")
	plain := onto != nil && len(args.operands) == 1 && args.only("-q --quiet") && r.succeeded() == yes && clean
	if plain && (r.call.Exit.Known || rebased) && r.rebaseOnto(onto) {
		return
	}
	if r.unknownMerge(args); len(args.operands) > 1 {
		r.branch = ""
		r.forgetRefs()
	}
	if rebased && clean { // it needs a clean work tree
		if r.leftovers = false; r.call.Alone && onlyLooks(r.event) {
			r.dirty = map[string]bool{}
		}
	}
}

// saysRebased looks anywhere in a line, since a progress message may come first.
func saysRebased(output string) bool {
	return strings.Contains(output, "Successfully rebased and updated")
}

// rebaseOnto reports false, and does nothing, if the rebase cannot be followed.
func (r *run) rebaseOnto(onto *commit) bool {
	base := r.mergeBase(onto)
	own, ownKnown := r.line(base, r.head)
	if ownKnown && base.is(onto) {
		return true
	}
	upstream, upstreamKnown := r.line(base, onto)
	if !ownKnown || len(own) > 0 && !upstreamKnown {
		return false
	}
	trees := []tree{r.files(onto)}
	for _, c := range own {
		files, ok := r.rebaseCommit(c, trees[len(trees)-1], upstream)
		if !ok {
			return false
		}
		trees = append(trees, files)
	}
	r.carry(trees[len(own)], world.Shelve)
	r.moveHead(onto)
	for i, c := range own {
		if c.serial != 0 {
			r.reviseMade(c.serial, func(c *commit) { c.rebased = true })
		}
		if r.countChanges(trees[i+1]) > 0 {
			r.record(&commit{files: trees[i+1], Commit: gitobj.Commit{Message: c.Message}}, false)
		}
	}
	return true
}

// line lists the commits after base up to tip, oldest first. It reports false unless they are few, with no merge among them.
func (r *run) line(base, tip *commit) ([]*commit, bool) {
	const longest = 50
	var commits []*commit
	for c := tip; base != nil && c != nil && len(commits) < longest; c = r.parent(c, 0) {
		if c.is(base) {
			slices.Reverse(commits)
			return commits, true
		}
		if commits = append(commits, c); r.parent(c, 1) != nil {
			break
		}
	}
	return nil, false
}

func (r *run) rebaseCommit(c *commit, onto tree, upstream []*commit) (tree, bool) {
	files, ok := r.combine(r.files(r.parent(c, 0)), onto, r.files(c))
	if ok && slices.ContainsFunc(upstream, func(other *commit) bool { return r.mayRepeat(c, other) }) {
		files = r.either(onto, files)
	}
	return files, ok
}

// mayRepeat reports whether two commits may have the same patch, in which case git skips the second.
func (r *run) mayRepeat(c, other *commit) bool {
	before := r.files(r.parent(other, 0))
	for old, fresh := range r.changes(r.files(r.parent(c, 0)), r.files(c)) {
		otherOld, otherFresh := before.at(old.path), r.files(other).at(old.path)
		v, plain := r.texts(old, fresh, otherOld, otherFresh)
		if r.same(old, fresh) == no && r.same(otherOld, otherFresh) == yes || plain && !maps.Equal(lineChanges(v[0], v[1]), lineChanges(v[2], v[3])) {
			return false
		}
	}
	return true
}

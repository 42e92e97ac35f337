package git

import (
	"cmp"
	"strings"

	"example.com/recover/replay/text"
)

// moveHead points HEAD, and its branch, at another commit.
func (r *run) moveHead(to *commit) {
	r.head, r.named, r.movedAt = to, nil, r.now
	if r.event != nil {
		r.movedAt = max(r.now, r.event.End)
	}
}

// changeBranch leaves the current branch where it is. The name "" detaches HEAD.
func (r *run) changeBranch(name string) {
	if r.branch != "" {
		r.setRef(r.branch, r.head)
	} else if r.unnamed() {
		r.setRef(firstBranch, r.head)
	}
	r.blurConflict()
	r.setRef("-", r.head)
	r.previous, r.branch = r.branch, name
	if r.movedAt = max(r.movedAt, 1); !r.logged() {
		r.upcoming = r.future()
	}
}

// nameBranch takes in the branch that HEAD is seen to be on. With guess, the files follow it as far as is known.
func (r *run) nameBranch(name string, guess bool) {
	if name == r.branch {
		return
	}
	if r.unnamed() {
		if r.main && r.base != nil && r.learned.branch == "" && r.head == r.first && !r.start.Named {
			if c, _ := r.split(r.tip(name), r.began); c != nil && c.id != r.start.ID {
				r.learned.branch = name
			}
		}
		r.branch = name
		r.upcoming = r.future()
		return
	}
	target, unsure := r.lookUp(name)
	r.changeBranch(name)
	switch {
	case !guess || target == nil || target.is(r.head) || r.logged():
	case unsure:
		r.suspect(target)
	default:
		r.arriveAt(target, false)
		r.watched = false
	}
}

// shownCommit is a commit as some output names it.
type shownCommit struct{ id, subject string }

// nameHead takes in the id that HEAD is seen to have, and those of its ancestors.
func (r *run) nameHead(shown ...shownCommit) {
	r.nameAncestors(shown)
	r.noteForeign(shown)
	id, head := shown[0].id, r.head
	restart := head == r.first && r.learnStart(shown)
	switch target := r.byID(id); {
	case sameID(head.id, id):
	case target != nil && head == r.first && r.base != nil && r.base.Commit != "" && target.Time <= r.began:
		for old := range r.changes(r.headFiles(), r.files(target)) { // the user's choice stands, but not as proof
			r.doubt(old.path, text.GitOperation)
		}
		r.first = nil
		r.index = r.either(r.files(target), r.index)
		r.head = unknownCommit(head, r.index)
		r.head.id = id
	case target != nil:
		r.supersede(head, target)
		r.arriveAt(target, false)
	case head.id == "" && !head.unborn && r.mayBe(head, shown[0]):
		r.reviseHead(func(c *commit) { c.id = id })
	default:
		r.unseenCommit(restart)
		r.head.id = id
	}
	r.named, r.watched = r.event, true
	if r.dirty != nil && r.head.stored {
		r.catchUp()
		r.checkUnlisted(pathspec{}, r.dirty, false)
	}
}

// mayBe reports whether a commit with no id yet is the one shown.
func (r *run) mayBe(c *commit, shown shownCommit) bool {
	if c.serial != 0 && c.Message != "" && shown.subject != "" {
		return strings.Contains(shown.subject, c.subject())
	}
	return r.watched || len(c.files.entries) == 0
}

// supersede notes that a commit of the records is one that the base holds.
func (r *run) supersede(made, stored *commit) {
	if made.serial != 0 && made.id == "" && made.subject() == stored.subject() {
		r.reviseHead(func(c *commit) { c.id = stored.id })
	}
}

// nameAncestors reads a log down through the commits that the records show being made.
func (r *run) nameAncestors(shown []shownCommit) {
	c := r.head
	for i := range shown {
		if c == r.first && i > 0 {
			r.learnStart(shown[i:])
		}
		if c.serial == 0 || !sameID(c.id, shown[i].id) && (c.id != "" || c.Message == "" || !r.mayBe(c, shown[i])) {
			return
		}
		if i > 0 && r.made[c.serial-1].id == "" {
			r.reviseMade(c.serial, func(c *commit) { c.id = shown[i].id })
		}
		c = c.after
	}
}

// unseenCommit takes in that someone made a commit which no evidence holds.
// If no recorded work was waiting to be committed, it holds changes that no record shows.
func (r *run) unseenCommit(explained bool) {
	waiting := r.headFiles().open()
	for _, e := range r.headFiles().entries {
		waiting = waiting || r.matchesDisk(e) != yes
	}
	for range r.unlisted(pathspec{}, false) {
		waiting = true
		break
	}
	for range r.changes(r.headFiles(), r.index) {
		waiting = true
	}
	if !waiting && !explained {
		r.doubtTracked(text.GitOperation)
		r.reply.Unmodelled = false
	}
	old := r.index
	r.index = allBlurred(old)
	for _, e := range r.index.entries {
		if was := old.at(e.path).blob; was != e.blob {
			e.blob.presumed = waiting && (!was.loaded || was.content.Doubt() == 0)
		}
	}
	r.head, r.named = unknownCommit(r.head, r.index), nil
	r.movedAt = cmp.Or(r.movedAt, 1)
}

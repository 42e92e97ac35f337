package git

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// move is a commit that the base shows HEAD, or the branch, arriving at.
type move struct {
	to string
	// at is cut to whole seconds.
	at evidence.Time
	// logged says that it happened in this work tree. A commit on a shared branch may be someone else's.
	logged bool
	// reset says that the files may have stayed as they were.
	reset bool
}

const second evidence.Time = 1000

// future lists the moves after now: by the reflog, or else along the branch.
func (r *run) future() []move {
	if !r.main || r.base == nil || r.now == 0 {
		return nil
	}
	var moves []move
	for _, entry := range r.base.Log {
		if at := evidence.Time(entry.Seconds) * second; at > r.now {
			moves = append(moves, move{entry.To, at, true, entry.Reset})
		}
	}
	if r.logged() {
		return moves
	}
	tip := r.tip(r.branch)
	if r.branch == "" && r.movedAt == 0 {
		tip = r.defaultTip()
	}
	_, later := r.split(tip, r.now-second)
	for _, c := range later {
		moves = append(moves, move{to: c.id, at: c.Time})
	}
	return moves
}

// logged reports whether the base is this work tree's own repository, with a reflog that covers the records.
func (r *run) logged() bool {
	return r.main && r.base != nil && len(r.base.Log) > 0 && evidence.Time(r.base.Log[0].Seconds)*second <= r.began
}

func (s *state) due(now evidence.Time) bool {
	return len(s.upcoming) > 0 && s.upcoming[0].at+second <= now
}

// follow takes in the commits that were made outside the records since the last event.
func (r *run) follow() {
	var last move
	for ; r.due(r.now); r.upcoming = r.upcoming[1:] {
		next := r.upcoming[0]
		next.reset = next.reset || last.reset
		last = next
	}
	target := r.commit(last.to)
	if target == nil || target.is(r.head) || !last.logged && r.descends(r.head, target) {
		return
	}
	ours := last.at <= r.movedAt
	if ours && (r.head.id != "" || !last.logged || r.due(r.movedAt+second) || len(r.upcoming) > 0 && r.upcoming[0].at <= r.movedAt) {
		return
	}
	r.catchUp()
	switch {
	case last.reset:
		r.suspect(target)
		r.index = r.files(target)
		r.moveHead(target)
	case last.logged || !r.active || r.holdsOurWork(target):
		r.arriveAt(target, !ours)
	default:
		r.suspect(target)
	}
}

// holdsOurWork reports whether a commit has a file just as only this work tree had it.
func (r *run) holdsOurWork(c *commit) bool {
	for old, fresh := range r.changes(r.files(r.lastStored()), r.files(c)) {
		if fresh.blob != nil && r.same(old, fresh) == no && r.matchesDisk(fresh) == yes {
			return true
		}
	}
	return false
}

// lastStored is the latest commit of the base that HEAD is known to have been at, or else its first state.
func (r *run) lastStored() *commit {
	c := r.head
	for !c.stored && c.after != nil {
		c = c.after
	}
	return c
}

// lastListed is the latest account of HEAD's files that lists them.
func (r *run) lastListed() tree {
	c := r.head
	for len(r.files(c).entries) == 0 && c.after != nil {
		c = c.after
	}
	return r.files(c)
}

// untouched reports whether the work tree has nothing of its own at a path, so that it goes along with HEAD.
func (r *run) untouched(old entry) bool {
	kind := r.disk.Stat(r.abs(old.path)).Kind
	if old.blob == nil || old.blob == unknownFile {
		return kind == world.Unknown
	}
	neverShown := kind == world.Unknown || kind == world.File && r.disk.Read(r.abs(old.path)).IsUnknown() && r.read(old.blob).IsUnknown()
	return neverShown || r.matchesDisk(old) == yes || kind == world.File && r.looksLike(old)
}

// suspect takes in a commit that HEAD may have moved to.
func (r *run) suspect(target *commit) {
	from := r.files(r.lastStored())
	if !r.lastStored().stored && r.parent(target, 0) != nil {
		from = r.files(r.parent(target, 0))
	}
	listed := r.lastListed()
	var unsettled []entry
	for old, fresh := range r.changes(from, r.files(target)) {
		believed := listed.at(old.path)
		switch {
		case r.matchesDisk(fresh) == yes:
		case r.untouched(believed) && fresh.blob != nil && believed.maybe && r.matchesDisk(r.firm(believed)) == yes:
			if !r.looksLike(old) { // it was seen after an earlier commit that is in doubt
				r.doubt(old.path, text.GitOperation)
			}
		case r.untouched(believed):
			r.behold(fresh, text.GitOperation|r.disk.Read(r.abs(old.path)).Doubt())
		default:
			r.doubt(old.path, text.GitOperation)
		}
		if fresh.blob == nil {
			fresh = old
		}
		unsettled = append(unsettled, blurred(fresh))
	}
	r.index = r.index.with(unsettled...)
	r.head, r.named = unknownCommit(r.head, r.headFiles().with(unsettled...)), nil
}

// firm is a blurred entry's best guess, taken as exact.
func (r *run) firm(e entry) entry {
	return entry{path: e.path, mode: e.mode, blob: blobOf(text.Exact(r.read(e.blob).Known()))}
}

// arriveAt takes in a commit that HEAD is known to have moved to, by no command that the model could follow.
// With sinceLastEvent, all of the recorded work is older than the commit.
func (r *run) arriveAt(target *commit, sinceLastEvent bool) {
	lost := len(r.headFiles().entries) == 0 && r.headFiles().open()
	before, after := r.lastListed(), r.files(target)
	if before.open() {
		before.entries = r.visited.with(before.entries...).entries
	}
	r.overtake(target, sinceLastEvent)
	var staged []entry
	for old, fresh := range pairs(before, after) {
		switch indexed := r.index.at(old.path); {
		case !lost && r.same(old, fresh) == yes:
			if r.same(indexed, old) == no && !sinceLastEvent {
				staged = append(staged, indexed)
			}
		case fresh.blob == unknownFile:
			r.doubt(old.path, text.GitOperation)
		case r.matchesDisk(fresh) != yes:
			unseen := r.lastingDoubt(old.path)&text.GitOperation != 0
			if r.arriveFile(old, fresh, sinceLastEvent, lost); unseen || !r.untouched(old) { // its changes may be staged
				staged = append(staged, blurred(fresh))
			}
		}
	}
	for e := range (pathspec{}).in(r.index) {
		if _, listed := before.search(e.path); !listed && after.at(e.path).blob == nil {
			staged = append(staged, blurred(e))
		}
	}
	if r.visited = after; after.open() {
		r.visited = before.with(after.entries...)
	}
	r.index = after.with(staged...)
	r.head, r.named, r.watched = target, nil, true
}

// overtake covers recorded work that one commit on the way to target took in, and a later one changed or deleted.
func (r *run) overtake(target *commit, certain bool) {
	const farthest = 10
	last := r.lastStored()
	for i, c := 0, r.parent(target, 0); i < farthest && c != nil && c.stored && c.Time >= r.began-second && !r.descends(last, c); i, c = i+1, r.parent(c, 0) {
		for passed, fresh := range r.changes(r.files(c), r.files(target)) {
			switch {
			case passed.blob == nil || r.same(passed, r.files(last).at(passed.path)) != no || r.matchesDisk(passed) != yes:
			case certain && (fresh.blob != nil || r.ignored(passed.path) == no):
				r.behold(fresh, 0)
			default:
				r.doubt(passed.path, text.UnseenChange)
			}
		}
		r.catchUp()
	}
}

func (r *run) arriveFile(old, fresh entry, sinceLastEvent, lost bool) {
	have := r.disk.Read(r.abs(old.path))
	seen := !have.IsUnknown() && have.Doubt() == 0
	changed := r.read(old.blob).Known() != r.read(fresh.blob).Known() || (old.blob == nil) != (fresh.blob == nil)
	switch {
	case r.untouched(old) && seen && (lost || old.maybe) && !sinceLastEvent:
		if changed {
			r.doubt(old.path, text.UnseenChange)
		}
	case r.untouched(old) && (changed && sinceLastEvent || fresh.blob == nil):
		r.behold(fresh, 0)
	case r.untouched(old):
		r.behold(fresh, r.lastingDoubt(old.path))
	case sinceLastEvent && !r.active && old.present() != yes && fresh.blob != nil: // it was only seen, before git had it
		r.behold(fresh, 0)
	case !changed:
	case fresh.blob == nil:
		r.doubt(old.path, text.UnseenChange)
	case sinceLastEvent && keeps(r.read(fresh.blob).Known(), r.read(old.blob).Known(), have.Known()):
		r.behold(fresh, 0)
	case sinceLastEvent || !keeps(have.Known(), r.read(old.blob).Known(), r.read(fresh.blob).Known()):
		r.doubt(old.path, text.UnseenChange)
	}
}

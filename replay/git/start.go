package git

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// lesson is what the records say about the start of a timeline, which may only show later on.
type lesson struct {
	top            evidence.Path
	branch, commit string
	// beyond says that HEAD was at a commit that the base lacks. Then commit, if set, is an ancestor of it.
	beyond bool
}

// Again gives a better start for the same timeline, if the records told of the starting commit or of the
// repository's top only later on. Each thing is learned once, so asking until it says no comes to an end.
func (r *Repo) Again() (*Repo, bool) {
	if r.learned == r.given {
		return nil, false
	}
	return newRepo(r.library, r.learned), true
}

// setOut chooses the starting commit and shows its files.
func (r *run) setOut() {
	r.started, r.watched, r.began = true, true, r.now
	if r.learned.top != "" {
		r.top, r.located = r.learned.top, true
	}
	if r.base == nil {
		return
	}
	r.branch = cmp.Or(r.branch, r.given.branch)
	start, named := r.chooseStart()
	if r.upcoming = r.future(); start == nil {
		r.first = r.head // the base begins after the records do
		return
	}
	r.head, r.index, r.visited = start, r.files(start), r.files(start)
	r.locate()
	folder, _ := r.rel(r.root)
	r.start = Start{ID: start.id, Time: start.Time, Named: named, Folder: folder}
	var why text.Doubt
	if r.given.beyond || !named && r.now == 0 {
		why = text.GitOperation
	}
	for _, e := range r.index.under(folder) {
		r.behold(e, why)
	}
	if why != 0 {
		r.index = allBlurred(r.index)
		r.head = unknownCommit(start, r.index)
	}
	r.first = r.head
}

func (r *run) chooseStart() (start *commit, named bool) {
	for _, id := range []string{r.base.Commit, r.given.commit} {
		if start = r.commit(id); start != nil {
			return start, true
		}
	}
	for _, entry := range slices.Backward(r.base.Log) {
		if evidence.Time(entry.Seconds*1000) <= r.now && r.commit(entry.To) != nil {
			return r.commit(entry.To), true
		}
	}
	start, _ = r.split(cmp.Or(r.tip(r.branch), r.defaultTip()), cmp.Or(r.now, math.MaxInt64))
	return start, false
}

// learnStart takes in the ids of the commit that HEAD started at and of its ancestors.
// It reports whether that is news, so that the timeline should be replayed.
func (r *run) learnStart(shown []shownCommit) bool {
	if !r.main || r.base == nil || r.start.Named || r.learned.beyond || r.learned.commit != "" {
		return false
	}
	c := r.commit(shown[0].id)
	switch {
	case c != nil && c.id == r.start.ID && r.began != 0:
		r.start.Named = true
		return false
	case c != nil && (c.Time <= r.began || r.began == 0):
		r.learned.commit = c.id
	case c != nil || r.turns > 0 || r.start.ID == "":
		return false
	default:
		r.learned.beyond = true
		if i := slices.IndexFunc(shown, func(s shownCommit) bool { return r.commit(s.id) != nil }); i >= 0 {
			r.learned.commit = r.commit(shown[i].id).id
		}
	}
	return true
}

// locate finds the top of the work tree. The root may be one of the base's folders, if its path ends like one.
func (r *run) locate() {
	if !r.located && r.base.Top != "" {
		r.top, r.located = r.base.Top, true
	}
	for top := r.root.Dir(); !r.located && top != top.Dir(); top = top.Dir() {
		if folder, _ := top.Rel(r.root); len(r.index.under(folder)) > 0 {
			r.otherTops = append(r.otherTops, top)
			if strings.Contains(folder, "/") {
				r.top, r.located, r.otherTops = top, true, nil
			}
		}
	}
	r.located = len(r.otherTops) == 0
}

// locateBy settles the top by the first file in the records that fits only one reading of the root.
func (r *run) locateBy(action evidence.Action) {
	var path evidence.Path
	switch action := action.(type) {
	case evidence.Observe:
		path = action.Path
	case evidence.Edit:
		path = action.Path
	case evidence.ApplyDiff:
		path = action.Path
	}
	if len(r.otherTops) == 0 || !r.root.Contains(path) {
		return
	}
	files := r.files(r.first)
	fits := slices.DeleteFunc(append([]evidence.Path{r.top}, r.otherTops...), func(top evidence.Path) bool {
		rel, _ := top.Rel(path)
		_, listed := files.search(rel)
		return !listed
	})
	if len(fits) == 1 {
		r.learnTop(fits[0])
	}
}

// learnTop takes in the top of a work tree that holds the root.
func (r *run) learnTop(top evidence.Path) {
	switch {
	case r.main && top.Key() == r.top.Key():
		r.located, r.otherTops = true, nil
	case r.learned.top == "" && top.Contains(r.root) && top.Key() != r.states[0].top.Key() && (r.base == nil || r.base.Top == ""):
		r.learned.top, r.otherTops = top, nil
	}
}

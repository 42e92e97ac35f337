package git

import (
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
)

// commit is a commit of the base, one that the records show being made, or one that is only known to exist.
type commit struct {
	// id is whole for a stored commit. Otherwise it is as the records show it, or empty.
	id     string
	stored bool
	gitobj.Commit
	files  tree
	loaded bool

	// serial numbers the commits that the records show being made, from 1.
	serial int
	branch string
	// after is the commit that HEAD was at before this one. It is the parent only of a commit with a serial.
	after *commit
	// unborn stands for the place before a repository's first commit.
	unborn bool
	// second is the other parent of a merge that the records made.
	second *commit
	// rebased says that a later commit has taken its place.
	rebased bool
}

func unknownCommit(after *commit, files tree) *commit {
	return &commit{after: after, files: files, loaded: true}
}

func (c *commit) is(other *commit) bool {
	return c == other || sameID(c.id, other.id) || c.serial != 0 && c.serial == other.serial && c.Time == other.Time && c.after == other.after
}

func (c *commit) subject() string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n\n")
	return strings.Join(strings.Fields(paragraph), " ")
}

// commit finds a stored commit by its id, an abbreviation, or the id of a tag. It is nil if there is none.
func (l *library) commit(id string) *commit {
	found, asked := l.commits[id]
	if asked {
		return found
	}
	if whole, ok := l.expand(id); ok {
		if whole, parsed, ok := gitobj.Peel(l.objects, whole); ok {
			if l.commits[whole] == nil {
				l.commits[whole] = &commit{id: whole, stored: true, Commit: parsed}
			}
			found = l.commits[whole]
		}
	}
	l.commits[id] = found
	return found
}

func (l *library) files(c *commit) tree {
	if !c.loaded {
		c.files, c.loaded = l.flatten(c.Tree), true
	}
	return c.files
}

// parent gives parent number n, from 0, or nil if that is not known.
func (l *library) parent(c *commit, n int) *commit {
	switch {
	case c.stored && n < len(c.Parents):
		return l.commit(c.Parents[n])
	case c.serial != 0 && n == 0 && !c.after.unborn:
		return c.after
	case n == 1:
		return c.second
	}
	return nil
}

// ancestry lists c and its known ancestors, nearest first, as far back as a merge is likely to reach.
func (l *library) ancestry(c *commit) []*commit {
	const limit = 2000
	found, seen := []*commit{c}, map[*commit]bool{c: true}
	for i := 0; i < len(found) && len(found) < limit; i++ {
		for n := range max(len(found[i].Parents), 2) {
			if parent := l.parent(found[i], n); parent != nil && !seen[parent] {
				found, seen[parent] = append(found, parent), true
			}
		}
	}
	return found
}

// descends reports whether c is known to be ancestor or to come from it.
func (l *library) descends(c, ancestor *commit) bool {
	queue, seen := []*commit{c}, map[*commit]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at == nil || seen[at] {
			continue
		}
		if seen[at] = true; at.is(ancestor) {
			return true
		}
		for n := 0; n < max(len(at.Parents), 2) && (!at.stored || ancestor.stored && at.Time >= ancestor.Time); n++ {
			queue = append(queue, l.parent(at, n))
		}
	}
	return false
}

// tip is the last commit that the base holds of a branch, or nil.
func (l *library) tip(branch string) *commit {
	if l.base == nil || branch == "" {
		return nil
	}
	for _, name := range append(gitobj.RefNames(branch), "refs/remotes/origin/"+branch) {
		if id, ok := l.base.Names[name]; ok {
			return l.commit(id)
		}
	}
	return l.mergedTip(branch)
}

// mergedTip finds a branch that was merged and deleted, by the message of its merge.
func (l *library) mergedTip(branch string) *commit {
	key := "merged " + branch
	if _, asked := l.commits[key]; !asked {
		l.commits[key] = nil
		for c := l.defaultTip(); c != nil; c = l.parent(c, 0) {
			if subject := c.subject(); len(c.Parents) == 2 && mergeOf(subject) == branch {
				l.commits[key] = l.parent(c, 1)
				break
			}
		}
	}
	return l.commits[key]
}

func mergeOf(subject string) (branch string) {
	if rest, ok := strings.CutPrefix(subject, "Merge branch '"); ok {
		branch, _, _ = strings.Cut(rest, "'")
	} else if strings.HasPrefix(subject, "Merge pull request ") {
		_, branch, _ = strings.Cut(subject, "/")
	}
	return branch
}

// defaultTip is the base's HEAD or, where that is lost, its newest commit.
func (l *library) defaultTip() *commit {
	for _, id := range []string{l.base.Head, l.base.Names["refs/heads/main"], l.base.Names["refs/heads/master"]} {
		if c := l.commit(id); c != nil {
			return c
		}
	}
	var newest *commit
	for _, name := range slices.Sorted(maps.Keys(l.base.Names)) {
		if c := l.commit(l.base.Names[name]); c != nil && !isStash(name, c) && (newest == nil || c.Time > newest.Time) {
			newest = c
		}
	}
	return newest
}

func isStash(name string, c *commit) bool {
	return name == "refs/stash" || len(c.Parents) > 1 && (strings.HasPrefix(c.Message, "WIP on ") || strings.HasPrefix(c.Message, "On "))
}

// split divides the line of first parents that ends in tip: the last commit made by a time, and the later ones, oldest first.
func (l *library) split(tip *commit, at evidence.Time) (last *commit, later []*commit) {
	for last = tip; last != nil && last.Time > at; last = l.parent(last, 0) {
		later = append(later, last)
	}
	slices.Reverse(later)
	return last, later
}

// resolve finds the commit that a revision means now. A guess comes from the base's names, which may have moved since.
func (r *run) resolve(revision string) (found *commit, guess bool) {
	name, steps, ok := gitobj.ParseRevision(revision)
	if !ok {
		return nil, false
	}
	found, guess = r.lookUp(name)
	for _, step := range steps {
		for i := 0; i < step.Times && found != nil; i++ {
			found = r.parent(found, step.Parent)
		}
	}
	return found, guess
}

func (r *run) lookUp(name string) (found *commit, guess bool) {
	name = strings.TrimPrefix(name, "refs/heads/")
	if name == "HEAD" || name == "@" || name == r.branch {
		return r.head, false
	}
	if c, ok := r.refs[name]; ok {
		return c, false
	}
	if len(name) >= minShownID && gitobj.IsPrefix(name) {
		return r.byID(name), false
	}
	if r.main && !r.strayed {
		found, _ = r.split(r.tip(name), r.now)
	}
	first := r.refs[firstBranch]
	wasFirst := found != nil && first != nil && found.is(first) && r.base.Names["refs/heads/"+name] == r.defaultTip().id
	return found, !wasFirst || r.printed("Your branch is behind", "Your branch is ahead", "Your branch and")
}

// firstBranch is the ref that stands for the branch on which the records began, if none gave its name.
// It is taken for the base's default branch if that was at the same commit.
const firstBranch = "(first)"

// minShownID is the length of the shortest id that git prints by default.
const minShownID = 7

func (r *run) byID(id string) *commit {
	if sameID(r.head.id, id) {
		return r.head
	}
	for _, c := range slices.Backward(r.made) {
		if sameID(c.id, id) {
			return c
		}
	}
	return r.commit(id)
}

// setRef points a branch, tag or special name at c. With nil, it is forgotten.
func (r *run) setRef(name string, c *commit) {
	refs := make(map[string]*commit, len(r.refs)+1)
	maps.Copy(refs, r.refs)
	refs[name] = c
	r.refs = refs
}

// unnamed reports whether HEAD is on the branch that it started on, of which no record has given the name.
func (s *state) unnamed() bool {
	_, switched := s.refs["-"]
	return s.branch == "" && !switched
}

func (s *state) forgetRefs() { s.refs, s.strayed = nil, true }

// reviseHead replaces what is believed about the commit at HEAD, which stays the same commit.
func (r *run) reviseHead(revise func(*commit)) {
	r.files(r.head)
	revised := *r.head
	if revise(&revised); r.head == r.first {
		r.first = &revised
	}
	for name, c := range r.refs {
		if c == r.head {
			r.setRef(name, &revised)
		}
	}
	if r.head = &revised; revised.serial != 0 {
		r.made = slices.Clone(r.made)
		r.made[revised.serial-1] = r.head
	}
}

func (r *run) reviseMade(serial int, revise func(*commit)) {
	revised := *r.made[serial-1]
	revise(&revised)
	r.made = slices.Clone(r.made)
	r.made[serial-1] = &revised
}

func (r *run) reviseHeadFiles(entries ...entry) {
	if len(entries) > 0 {
		r.reviseHead(func(c *commit) { c.files = c.files.with(entries...) })
	}
}

func (r *run) headFiles() tree { return r.files(r.head) }

// Package git models the git program over the replayed files, and reads its output as evidence.
// It uses no disk and no clock.
//
// The model is only ever a belief: people commit, stage and switch branches between an agent's commands.
// Output that contradicts it casts doubt. Bytes are asserted only from objects, or from text whose id checks.
package git

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Repo is the project's repository at one point of the timeline. It never changes.
// The Repos of one timeline share caches, so they are not for concurrent use.
type Repo struct {
	*library
	// states holds the project's own repository, then the others that commands have changed.
	states []*state
	// event is the latest one that ran a command.
	event   *evidence.Event
	session string
	started bool
	// shadows holds each series of snapshots by its root, and commands counts the commands so far.
	shadows  map[evidence.Path]shadow
	commands int
	// given is what this timeline started from, and learned what it has found out about that since.
	given, learned lesson
}

// state is one work tree with its repository.
type state struct {
	main bool
	top  evidence.Path
	// located says that top is evidenced, not assumed.
	located bool
	// otherTops are the folders that may be the top instead, by the base's layout.
	otherTops []evidence.Path

	head             *commit
	branch, previous string
	index            tree
	// refs holds the names that commands have set, but not the current branch.
	refs    map[string]*commit
	stashes []stash
	made    []*commit
	// foreign holds the ids of the foreign commits that logs have shown.
	foreign []string
	// conflict is the merge or pick that waits to be resolved, if any.
	conflict *conflict
	// saved holds the diffs that went to files.
	saved []savedDiff
	// strayed says that some branch has moved and refs does not tell, so that the base's names are no guide.
	strayed bool
	// converts says that git was told to convert line endings.
	converts bool

	// named is the latest event in which it was certain which commit HEAD is.
	named *evidence.Event
	// watched says that no person has had a turn since HEAD was known; worked, that an agent has.
	watched, worked bool
	// active says that the records hold more than sightings of files, such as an editor's history has.
	active bool
	// visited holds files that came with earlier commits, for when no later HEAD lists them.
	visited tree
	// dirty, if not nil, holds every path that differs from HEAD. It lasts while nothing runs that could change a file.
	dirty map[string]bool
	// staging holds what was staged since anything last ran that could change a file.
	staging []pathspec
	// leftovers says that a command may have left files unlike HEAD, so that learning HEAD does not settle them.
	leftovers bool
	// softened says the same until the next commit of the whole index, as after a soft reset.
	softened bool
	// noted is the branch that the recorder last noted.
	noted string
	start Start
	// first is the commit that HEAD was taken to be at began, the time of the first event.
	first *commit
	began evidence.Time
	// turns counts the times that a person may have acted between an agent's commands.
	turns int
	// upcoming is what the base shows of HEAD's future, and movedAt is when a command last moved it.
	upcoming []move
	movedAt  evidence.Time
}

// New starts a timeline for the project at root. Base and objects may be nil.
func New(root evidence.Path, base *Base, objects Objects) *Repo {
	return newRepo(newLibrary(root, base, objects), lesson{})
}

func newRepo(l *library, given lesson) *Repo {
	main := unknownState(l.root)
	main.main = true
	return &Repo{library: l, states: []*state{main}, shadows: map[evidence.Path]shadow{}, given: given, learned: given}
}

func unknownState(top evidence.Path) *state {
	files := unknownTree()
	return &state{top: top, head: unknownCommit(nil, files), index: files}
}

// run is one command, or the time just before one event, at work on a copy of one state.
type run struct {
	Repo
	state
	slot int
	now  evidence.Time
	disk world.Disk

	call world.Call
	verb string
	// dir is the command's folder, after -C.
	dir   evidence.Path
	reply world.Reply
	// laid counts the effects that disk already shows.
	laid      int
	ruleCache map[string]ruleFile
}

func (r *Repo) begin(slot int, now evidence.Time, disk world.Disk) *run {
	return &run{Repo: *r, state: *r.states[slot], slot: slot, now: now, disk: disk, reply: world.Reply{Stdout: text.Unknown()}}
}

func (r *run) end() *Repo {
	repo, changed := r.Repo, r.state
	repo.states = slices.Clone(repo.states)
	repo.states[r.slot] = &changed
	return &repo
}

func (r *run) emit(effects ...world.Effect) { r.reply.Effects = append(r.reply.Effects, effects...) }

// catchUp makes disk show the effects so far.
func (r *run) catchUp() {
	if r.laid < len(r.reply.Effects) {
		overlay := world.NewOverlay(r.disk)
		overlay.Apply(r.reply.Effects[r.laid:]...)
		r.disk, r.laid, r.ruleCache = overlay, len(r.reply.Effects), nil
	}
}

// abs is the place of a path that is given from the top.
func (s *state) abs(path string) evidence.Path {
	if path == "" {
		return s.top
	}
	return evidence.Path(strings.TrimSuffix(string(s.top), "/") + "/" + path)
}

// rel is the inverse of abs.
func (s *state) rel(path evidence.Path) (string, bool) {
	rel, ok := s.top.Rel(path)
	if rel == "." {
		rel = ""
	}
	return rel, ok
}

// slotFor finds the repository that a folder belongs to, or -1 and the likeliest top of one that is not known yet.
func (r *Repo) slotFor(dir evidence.Path, disk world.Disk) (int, evidence.Path) {
	slot := -1
	for i, s := range r.states {
		if s.top.Contains(dir) && (slot < 0 || len(s.top) > len(r.states[slot].top)) {
			slot = i
		}
	}
	if slot < 0 {
		return -1, dir
	}
	s := r.states[slot]
	for folder := dir; len(folder) > len(s.top); folder = folder.Dir() {
		path, _ := s.rel(folder)
		if s.index.at(path).mode == gitobj.Submodule || disk.Stat(folder+"/.git").Kind > world.Absent ||
			strings.HasSuffix(folder.Dir().Base(), "worktrees") && len(s.index.under(path)) == 0 {
			return -1, folder
		}
	}
	return slot, s.top
}

// adopt adds a repository, in place of any other with the same top.
func (r *Repo) adopt(s *state) (slot int) {
	r.states = slices.Clone(r.states)
	if slot = slices.IndexFunc(r.states, func(old *state) bool { return old.top.Key() == s.top.Key() }); slot < 0 {
		r.states = append(r.states, s)
		return len(r.states) - 1
	}
	r.states[slot] = s
	return slot
}

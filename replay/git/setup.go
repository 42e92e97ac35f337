package git

import (
	"cmp"
	"path"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/world"
)

func (r *run) init(args arguments) {
	top := r.dir.Resolve(cmp.Or(args.operand(0), "."))
	if !allKnown(args.operands) || args.has("--bare") || r.printed("Reinitialized") {
		return
	}
	own := top.Key() == r.top.Key()
	inUse := r.head.stored || r.head.id != "" || r.head.after != nil || r.located && r.head.unborn
	if own && inUse && !r.printed("Initialized empty") && r.disk.Stat(top+"/.git").Kind != world.Absent {
		return
	}
	if !own {
		r.emit(world.MakeFolder{Path: top})
	}
	fresh := &state{top: top, located: true, watched: true, branch: args.value("-b --initial-branch"), head: &commit{unborn: true, loaded: true}}
	r.install(fresh)
}

// install starts a repository. In place of the current one, it keeps the account of what was lost.
func (r *run) install(fresh *state) {
	if fresh.top.Key() != r.top.Key() {
		if fresh.top.Key() == r.states[0].top.Key() {
			fresh.inherit(r.states[0])
		}
		r.adopt(fresh)
		return
	}
	fresh.inherit(&r.state)
	r.state = *fresh
}

func (s *state) inherit(old *state) {
	s.main, s.made, s.start, s.began, s.turns, s.worked = old.main, old.made, old.start, old.began, old.turns, old.worked
	if s.active = old.active; old.start.ID == "" {
		s.upcoming = old.upcoming
	}
}

func (r *run) clone(args arguments) {
	name := args.operand(1)
	if name == "" {
		name = strings.TrimSuffix(path.Base(strings.ReplaceAll(strings.TrimRight(args.operand(0), "/"), ":", "/")), ".git")
	}
	if len(args.operands) == 0 || !args.operands[len(args.operands)-1].Known || args.has("--bare --mirror") {
		return
	}
	r.startElsewhere(r.dir.Resolve(name))
}

// startElsewhere notes a new work tree whose files are not known.
func (r *run) startElsewhere(top evidence.Path) {
	fresh := unknownState(top)
	fresh.located = true
	if r.install(fresh); r.disk.Stat(top).Kind == world.Absent {
		r.emit(world.Maybe{Effect: world.MakeFolder{Path: top}}) // so that its files are unknown rather than absent
	}
}

func (r *run) worktree(args arguments) {
	if len(args.operands) < 2 || !args.operands[1].Known {
		return
	}
	switch top := r.dir.Resolve(args.operand(1)); {
	case args.operand(0) == "add" && top.Key() != r.top.Key():
		r.setRef(cmp.Or(args.value("-b -B"), args.operand(2), top.Base()), nil)
		r.startElsewhere(top)
	case args.operand(0) == "remove" && args.has("-f --force"):
		r.emit(world.Remove{Path: top, Cause: world.Discard})
	case args.operand(0) == "remove":
		r.emit(world.Remove{Path: top, Cause: world.Shelve})
	case args.operand(0) == "move" && len(args.operands) == 3 && args.operands[2].Known:
		r.emit(world.Move{From: top, To: r.dir.Resolve(args.operand(2))})
	}
}

// submodule casts doubt on the files of submodules.
func (r *run) submodule(args arguments) {
	if !hasWord("update foreach deinit add", args.operand(0)) {
		return
	}
	r.doubt(".gitmodules", r.dirtying())
	for line := range lines(r.disk.Read(r.abs(".gitmodules")).Known()) {
		if folder, ok := strings.CutPrefix(strings.TrimSpace(line), "path = "); ok {
			r.emit(world.Doubt{Path: r.top.Resolve(folder), Why: r.dirtying()})
		}
	}
}

func (r *run) branchVerb(args arguments) {
	name := args.operand(0)
	switch {
	case args.has("--show-current"):
		r.readBranchName()
	case len(args.operands) == 0:
	case !allKnown(args.operands) || r.succeeded() != yes:
		r.forgetRefs()
	case args.has("-d -D --delete"):
		for _, deleted := range args.operands {
			r.abandonBranch(r.refs[deleted.Value])
			r.setRef(deleted.Value, nil)
		}
	case args.has("-m -M --move") && (len(args.operands) == 1 || name == r.branch):
		r.setRef(r.branch, nil)
		if r.branch = args.operand(len(args.operands) - 1); !r.logged() {
			r.upcoming = r.future()
		}
	case args.has("-m -M --move -c -C --copy"):
		r.setRef(args.operand(1), r.certain(name))
	case args.only("-f --force -q --quiet -t --track --no-track"):
		r.tag(args)
	}
}

// abandonBranch covers the deletion of a branch that has commits of the records which HEAD is known to lack.
func (r *run) abandonBranch(tip *commit) {
	if tip == nil || tip.serial == 0 || !r.descends(tip, r.head) {
		return
	}
	for _, e := range r.changes(r.headFiles(), r.files(tip)) {
		r.emit(world.Abandon{Path: r.abs(e.path)})
	}
}

func (r *run) tag(args arguments) {
	if name := args.operand(0); name != "" && !args.has("-l --list") && (r.refs[name] == nil || args.has("-f --force -d") || !r.refuse()) {
		if r.setRef(name, r.certain(cmp.Or(args.operand(1), "HEAD"))); args.has("-d") {
			r.setRef(name, nil)
		}
	}
}

// fetch can move the local branches that it names.
func (r *run) fetch(args arguments) {
	for _, operand := range args.operands {
		if _, local, ok := strings.Cut(operand.Value, ":"); ok {
			r.setRef(strings.TrimPrefix(local, "refs/heads/"), nil)
		}
	}
}

func (r *run) config(args arguments) {
	r.converts = r.converts || turnsConversionOn(args.operand(0), args.operand(1))
}

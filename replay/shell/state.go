package shell

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
)

// dialect is which shell read a script. With either, whatever bash and zsh or dash do differently is in doubt.
type dialect uint8

const (
	bash dialect = iota
	zsh
	either
)

// flow is a set of ways to leave the statements that follow.
type flow uint8

const (
	exiting flow = 1 << iota
	returning
	breaking
	continuing
)

// shell is one shell process.
type shell struct {
	*pass
	state
	dialect dialect
	// plainSh says that it was started as sh, whose echo may take no flags.
	plainSh   bool
	functions map[string]*syntax.Stmt
	// locals has, for each running function, the variables that it hides.
	locals   []map[string]variable
	scriptAt string
	options  options
	atExit   string
	// sourced says that code which the model has not seen may have set variables.
	sourced bool

	in       *input
	out, err *sink
	others   map[int]*sink
	// upstream has what earlier stages of its pipeline consulted, and raced says that it writes some of that meanwhile.
	upstream []string
	raced    bool
	// lasting are the files that exec opened.
	lasting []*sink

	status evidence.Exit
	// substituted is the status of the last command substitution, which an assignment passes on.
	substituted *evidence.Exit
	// final is the status with which the record says this process ended.
	final evidence.Exit
	// branches counts the enclosing parts that may not have run; conditions, those in which set -e is off.
	branches, conditions, loops, depth int
	leaving, mayLeave                  flow
	levels                             int
	// left is the state at the points where a loop or function may have been left.
	left *state
}

type options struct{ errexit, pipefail, noglob, nullglob, dotglob, globstar, noclobber, nounset bool }

// state is what a branch that may not have run makes unknown by changing it.
type state struct {
	// pwd is the folder as cd named it, and dir the same with links resolved.
	pwd, dir evidence.Path
	// shaky says that the last cd may have failed.
	shaky  bool
	pushed []evidence.Path
	vars   map[string]variable
	params []string
}

// variable holds one element, or those of an array, or none after unset.
type variable struct {
	elements []string
	exported bool
	// untracked says that it has an attribute, such as being associative, that the model does not follow.
	untracked bool
	// ifSet is, of an unknown value, the only one that it can be besides empty.
	ifSet string
}

// nonEmpty gives the one value that v can have besides an empty one, if there is no other.
func (v variable) nonEmpty() (value string, only bool) {
	if len(v.elements) == 1 && isVague(v.elements[0]) {
		return v.ifSet, v.ifSet != ""
	}
	return strings.Join(v.elements, ""), len(v.elements) <= 1
}

func eitherIfSet(a, b variable) string {
	first, firstOnly := a.nonEmpty()
	second, secondOnly := b.nonEmpty()
	if firstOnly && secondOnly && (first == second || first == "" || second == "") {
		return cmp.Or(first, second)
	}
	return ""
}

func (s state) clone() state {
	s.vars = maps.Clone(s.vars)
	return s
}

// merge keeps what s and other agree on, and reports whether they differed.
func (s *state) merge(other state) (differed bool) {
	if s.pwd != other.pwd {
		s.pwd, s.dir, differed = "", "", true
	}
	if !slices.Equal(s.pushed, other.pushed) {
		s.pushed = make([]evidence.Path, max(len(s.pushed), len(other.pushed)))
	}
	if !slices.Equal(s.params, other.params) {
		s.params, differed = []string{hole(anything, "$@")}, true
	}
	for _, vars := range [...]map[string]variable{other.vars, s.vars} {
		for name := range vars {
			mine, here := s.vars[name]
			if theirs, there := other.vars[name]; here != there || !slices.Equal(mine.elements, theirs.elements) || mine.ifSet != theirs.ifSet {
				mine.ifSet = eitherIfSet(mine, theirs)
				mine.elements, differed = []string{hole(anything, "$"+name)}, true
				s.store(name, mine)
			}
		}
	}
	return differed
}

func (s *state) store(name string, v variable) {
	if s.vars == nil {
		s.vars = map[string]variable{}
	}
	s.vars[name] = v
}

func (s *state) set(name string, elements ...string) {
	v := s.vars[name]
	v.ifSet = ""
	v.elements = elements
	if v.untracked || len(elements) > 0 && len(elements[0]) > maxSize {
		v.elements = []string{hole(anything, "$"+name)}
	}
	s.store(name, v)
}

// folder is the working folder, which is unknown once a cd that may have failed is passed unchecked.
func (s *state) folder() evidence.Path {
	if s.shaky {
		s.pwd, s.dir, s.shaky = "", "", false
	}
	return s.dir
}

func (s *state) enter(folder evidence.Path) { s.pwd, s.dir, s.shaky = folder, folder, false }

// certainty is equal at two points if the later is as sure to be reached as the earlier.
type certainty struct {
	branches   int
	mayLeave   flow
	unfinished bool
}

func (sh *shell) certainty() certainty { return certainty{sh.branches, sh.mayLeave, sh.unfinished} }

func (sh *shell) certain() bool { return sh.certainty() == certainty{} }

// branch runs code that may not have run, and reports whether it changed the state.
func (sh *shell) branch(run func()) bool {
	skipped := sh.state.clone()
	sh.branches++
	run()
	sh.branches--
	return sh.rejoin(skipped)
}

// rejoin ends a branch, given the state in which it would have been skipped.
func (sh *shell) rejoin(skipped state) bool {
	sh.folder()
	if sh.leaving == 0 {
		return sh.merge(skipped)
	}
	if sh.levels > 1 {
		sh.leaving |= returning | exiting
	}
	if sh.left == nil {
		left := sh.state
		sh.left = &left
	}
	sh.left.merge(sh.state)
	sh.state, sh.mayLeave, sh.leaving, sh.levels = skipped, sh.mayLeave|sh.leaving, 0, 0
	return false
}

// arrive is the point to which the given ways of leaving lead.
func (sh *shell) arrive(ways flow) {
	if sh.mayLeave&ways != 0 && sh.left != nil {
		sh.merge(*sh.left)
		sh.status = evidence.Exit{}
	}
	sh.mayLeave &^= ways
	if sh.mayLeave == 0 {
		sh.left = nil
	}
	if sh.leaving&ways != 0 && sh.levels <= 1 {
		sh.leaving, sh.levels = 0, 0
	}
}

// setAside keeps the states in which the script may have ended out of a loop or function, whose own ways of leaving
// do not lead from them. It gives the function that brings them back.
func (sh *shell) setAside(ways flow) (restore func()) {
	earlier := sh.left
	if earlier == nil || sh.mayLeave&ways != 0 {
		return func() {}
	}
	sh.left = nil
	return func() {
		if sh.left != nil {
			earlier.merge(*sh.left)
		}
		sh.left = earlier
	}
}

// fork gives a subshell.
func (sh *shell) fork(final evidence.Exit) *shell {
	sh.folder()
	child := *sh
	child.state, child.final, child.atExit, child.lasting, child.left = sh.state.clone(), final, "", nil, nil
	child.functions, child.locals = maps.Clone(sh.functions), nil
	child.mayLeave = 0
	if sh.mayLeave != 0 {
		child.branches++
	}
	return &child
}

// finish ends the process and gives its status.
func (sh *shell) finish() evidence.Exit {
	sh.arrive(exiting | returning | breaking | continuing)
	status := sh.status
	if trap := sh.atExit; trap != "" {
		sh.leaving, sh.atExit, sh.final, sh.options.errexit = 0, "", evidence.Exit{}, false
		sh.script(trap, evidence.Exit{})
		if sh.leaving != 0 {
			status = sh.status
		}
	}
	sh.close(sh.lasting)
	return status
}

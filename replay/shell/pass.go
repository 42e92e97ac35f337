package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Past these limits, values become unknown and loops are followed no further.
const (
	maxSteps      = 20_000
	maxIterations = 2_000
	maxDepth      = 24
	maxSize       = 16 << 20
	bytesPerStep  = 4096
	maxWalk       = 50_000
)

// task is one recorded command. It may be evaluated several times, as the record settles which parts ran.
type task struct {
	Machine
	run     evidence.Run
	scripts map[string]*syntax.File
	guest   *guest
	// bangsUnsure says that the recorder may or may not have escaped the "!" characters.
	bangsUnsure bool
	// The messages in the output are cached for the shell itself, and for the program that last needed them.
	complainer  string
	fromProgram []string
	fromShell   []string
	scanned     bool
}

func newTask(run evidence.Run, m Machine) *task {
	if m.Home == "" {
		m.Home = run.Dir.Home()
	}
	if code := run.Exit.Code; code == 130 || code == 137 || code == 143 {
		m.Outcome = evidence.Partial // a signal may have ended the shell itself
	}
	if m.Outcome == evidence.Partial {
		run.Exit, run.EndDir, run.Output.Cut = evidence.Exit{}, "", true
	}
	if run.Shell == evidence.PowerShell || run.Shell == evidence.Cmd {
		run.Output.Hidden |= evidence.LineEndings | evidence.CodePage // whoever recorded it
	}
	t := &task{Machine: m, run: run}
	t.escapeBangs()
	t.dropGreeting()
	return t
}

// mac reports whether the command probably met BSD tools, and zsh in place of bash.
func (t *task) mac() bool {
	return slices.ContainsFunc([]evidence.Path{"/Users", "/private", "/Volumes", "/var/folders"}, func(top evidence.Path) bool {
		return top.Contains(t.run.Dir) || top.Contains(t.Home)
	})
}

// reading is what one evaluation takes for granted.
type reading struct {
	// assumed says of some statements whether they succeeded.
	assumed map[fork]bool
	// sceptical distrusts every status that rests on the replayed files.
	sceptical bool
	// unfinished says that nothing from here on is sure to have run.
	unfinished bool
	// listedMatches has all that some patterns expanded to.
	listedMatches map[string][]string
	// earlier has the commands of a previous evaluation, with what the output showed of each.
	earlier map[*syntax.CallExpr][]*command
}

func (t *task) firstReading() reading {
	return reading{sceptical: t.Outcome == evidence.Unknown, unfinished: t.Outcome == evidence.Unknown}
}

// pass is one evaluation of a task.
type pass struct {
	*task
	reading
	start      reading
	disk       *world.Overlay
	git        world.Git
	effects    []world.Effect
	calls      []world.Call
	unmodelled []string
	commands   []*command
	terminal   sink
	programs   transcript.Errors
	// pipes holds what process substitutions wrote, by their file names.
	pipes map[string][]chunk
	// consulted has the names and patterns of the files that were read.
	consulted     []string
	headings      []heading
	possibleLinks []world.MakeLink

	forks  []fork
	visits map[*syntax.Stmt]int
	// contingent says that a change hangs on a fork; contradicted, that a status differs from the record.
	contingent, contradicted bool
	// bangPassed says that a "!" which may have been escaped is on its way to a file.
	bangPassed   bool
	refusalFound bool
	// unsettled says that a program has run that may have created files unseen.
	unsettled bool
	// overflowed says that a folder held too much to visit.
	overflowed bool
	// chatty is the last program whose error stream may have printed anything; a background job may print at any time.
	chatty     *command
	background bool

	steps, temporaries           int
	spent, destroyed, changedDir bool
	endDir                       evidence.Path
}

func (t *task) evaluate(r reading) *pass {
	p := &pass{task: t, reading: r, start: r, disk: world.NewOverlay(t.Disk), git: t.Git}
	sh := &shell{pass: p, out: &p.terminal, err: &p.terminal, final: t.run.Exit, dialect: bash}
	sh.enter(t.run.Dir)
	switch {
	case t.run.Shell == evidence.Zsh:
		sh.dialect = zsh
	case t.mac():
		sh.dialect = either
	}
	if t.guest != nil {
		sh.host(t.guest)
	}
	switch {
	case t.run.Script == "":
		sh.launch(nil, t.run.Argv, t.run.Exit)
	case t.run.Shell == evidence.PowerShell || t.run.Shell == evidence.Cmd:
		sh.windowsScript()
	default:
		sh.script(t.run.Script, t.run.Exit)
	}
	if conflict(sh.finish(), t.run.Exit) {
		p.contradicted = true
	}
	p.endDir = sh.folder()
	return p
}

func (p *pass) result() Result {
	r := Result{Effects: p.effects, Git: p.git, Calls: p.calls, ChangedDir: p.changedDir, EndDir: p.endDir, Changing: p.changes()}
	if r.Changing {
		slices.Sort(p.unmodelled)
		r.Unmodelled = slices.Compact(p.unmodelled)
	}
	if p.run.EndDir != "" {
		r.EndDir = p.run.EndDir
	}
	return r
}

func (p *pass) changes() bool { return slices.ContainsFunc(p.effects, journal.IsChange) }

// matters reports whether a change is worth the work of finding out if it happened. A long script's work outside the project is not.
func (p *pass) matters(effect world.Effect) bool {
	switch e := effect.(type) {
	case world.Write:
		return p.Root.Contains(e.Path) || !e.Text.IsUnknown() && p.steps < 20
	case world.Maybe:
		return p.matters(e.Effect)
	case world.SetMode:
		return p.Root.Contains(e.Path)
	case world.Doubt:
		return p.Root.Contains(e.Path) || e.Path.Contains(p.Root)
	}
	return journal.IsChange(effect)
}

func destroys(effect world.Effect) bool {
	switch e := effect.(type) {
	case world.Maybe:
		return destroys(e.Effect)
	case world.Write:
		return e.Cause == world.Discard
	case world.Remove, world.RemoveUnknown:
		return true
	}
	return false
}

// do records effects at the certainty with which the current statement runs.
func (sh *shell) do(effects ...world.Effect) { sh.doIf(yes, effects...) }

func (sh *shell) doIf(happened answer, effects ...world.Effect) {
	if happened != no {
		sh.record(happened == yes && sh.certain(), effects...)
	}
}

func (sh *shell) record(certain bool, effects ...world.Effect) {
	for _, effect := range effects {
		if write, ok := effect.(world.Write); ok {
			write.Text = sh.vetted(write.Text)
			effect = write
		}
		if !certain {
			effect, sh.contingent = perhaps(effect), sh.contingent || !sh.certain() && sh.matters(effect)
		}
		if !sh.destroyed && destroys(effect) {
			sh.destroyed, sh.changedDir = true, sh.pwd.Key() != sh.run.Dir.Key()
		}
		sh.effects = append(sh.effects, effect)
		sh.followPossibleLink(effect)
		if _, view := effect.(world.Observe); !view || !sh.alone() { // a view only matters to what follows it
			sh.disk.Apply(effect)
		}
	}
}

// vetted takes back from written content what may be the model's own doing, or the recorder's.
func (p *pass) vetted(content text.Text) text.Text {
	switch {
	case p.temporaries > 0 && strings.Contains(content.Known(), standIn):
		return text.Unknown() // the stand-in got there through a nested script
	case p.bangPassed && strings.Contains(content.Known(), "!"):
		return content.Doubted(text.UncertainEdit)
	}
	return content
}

// followPossibleLink makes a write to a link that may have been made a possible write to its target.
func (sh *shell) followPossibleLink(effect world.Effect) {
	maybe, uncertain := effect.(world.Maybe)
	if uncertain {
		effect = maybe.Effect
	}
	if link, ok := effect.(world.MakeLink); ok && uncertain {
		sh.possibleLinks = append(sh.possibleLinks, link)
	}
	if write, ok := effect.(world.Write); ok {
		for _, link := range sh.possibleLinks {
			if rel, through := link.Path.Rel(write.Path); through && link.Target != "" {
				reached := world.Maybe{Effect: world.Write{Path: link.Path.Dir().Resolve(link.Target).Resolve(rel), Text: text.Unknown()}}
				sh.effects = append(sh.effects, reached)
				sh.disk.Apply(reached)
			}
		}
	}
}

func perhaps(effect world.Effect) world.Effect {
	switch effect.(type) {
	case world.Maybe, world.Doubt, world.Bystander:
		return effect
	}
	return world.Maybe{Effect: effect}
}

// alone reports whether the whole script is one program.
func (t *task) alone() bool {
	file := t.scripts[t.run.Script]
	if file == nil || len(file.Stmts) != 1 {
		return false
	}
	call, simple := file.Stmts[0].Cmd.(*syntax.CallExpr)
	return simple && len(call.Args) > 0 && call.Args[0].Lit() == "git" && !strings.ContainsAny(t.run.Script, "`(>")
}

// giveUp is for code that cannot be followed at all.
func (sh *shell) giveUp(source, why string) {
	sh.unmodelled = append(sh.unmodelled, why)
	sh.doubtNamed(source)
	words := strings.FieldsFunc(source, func(r rune) bool { return strings.ContainsRune(" \t\n;&|(`", r) })
	if slices.Contains(words, "rm") || slices.Contains(words, "-delete") {
		sh.doIf(unsure, world.RemoveUnknown{Target: why})
	}
	for i, word := range words[:min(len(words), maxNames)] {
		name := strings.Trim(word, `"'`)
		if path := sh.resolve(name); i > 0 && (words[i-1] == ">" || words[i-1] == ">>") && transcript.NamedLikeFile(name) &&
			!strings.Contains(name, "$") && path != "" && sh.kind(path) != world.File && !slices.Contains(words[:i], "cd") {
			sh.doIf(unsure, world.Write{Path: path, Text: text.Unknown()})
		}
	}
	sh.print(chunk{})
	sh.standBy()
	sh.status = evidence.Exit{}
}

// afford counts the making of so many bytes as steps, and reports whether there are steps left for it.
func (p *pass) afford(size int) bool {
	p.steps += size / bytesPerStep
	return p.steps < 2*maxSteps
}

// exhausted counts a step. At the limit, it casts doubt on everything once.
func (sh *shell) exhausted() bool {
	sh.steps++
	if sh.steps >= 2*maxSteps && !sh.spent {
		sh.spent = true
		sh.giveUp(sh.run.Script, "(too many steps)")
		sh.do(world.Doubt{Path: sh.Root, Why: text.UnknownProgram})
	}
	return sh.steps >= 2*maxSteps
}

package replay

import (
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// command is the shell command in hand.
type command struct {
	line       string
	dir        evidence.Path
	changedDir bool
}

type processKey struct{ thread, name string }

// process is a command that was left running, and can be typed into.
type process struct {
	dir   evidence.Path
	shell bool
}

func (e *engine) run(run evidence.Run) {
	key := processKey{e.event.Thread, run.Process}
	if run.Typed {
		running := e.processes[key]
		if !running.shell {
			e.opaque(evidence.Opaque{Text: run.Script})
			return
		}
		run.Dir = running.dir
	}
	machine := shell.Machine{
		Disk: e.state, Git: mappedGit{e.repo, e.state},
		Root: e.root, Home: e.home(run), Time: e.event.Time(), Outcome: e.event.Outcome,
	}
	if e.event.Outcome == evidence.Denied {
		e.watch(run, machine)
		return
	}
	e.at(run.Dir, e.makeFolder)
	before := e.beforeChanges(run.Changes)
	result := e.watch(run, machine)
	e.command = &command{commandLine(run), run.Dir, result.ChangedDir}
	for _, effect := range result.Effects {
		known := len(e.byKey)
		e.apply(effect)
		if _, shown := effect.(world.Observe); !shown {
			e.madePaths += len(e.byKey) - known
		}
	}
	for i, change := range run.Changes {
		e.at(change.Path, func(n *node) { e.afterChange(n, change, before[i]) })
	}
	if g, ok := result.Git.(mappedGit); ok {
		e.repo = g.repo
	}
	if run.Process != "" {
		e.processes[key] = process{result.EndDir, run.Typed || startsShell(result.Calls)}
	}
	if e.touched || e.root.Contains(e.mapped(run.Dir)) {
		e.tally.addCommand(result)
	}
}

// watch models a command, and shows it to the caller's watcher. A denied one is modelled only for that.
func (e *engine) watch(run evidence.Run, machine shell.Machine) shell.Result {
	if e.options.Watch != nil {
		e.options.Watch(*e.origin, e.event, run, machine)
	}
	if machine.Outcome == evidence.Denied {
		return shell.Result{}
	}
	machine.Startup = e.startups.of(e.event)
	return shell.Run(run, machine)
}

// startups holds what each session's shell prints before its commands.
type startups map[sessionKey]*shell.Startup

func (s startups) of(event *evidence.Event) *shell.Startup {
	key := sessionOf(event)
	if s[key] == nil {
		s[key] = new(shell.Startup)
	}
	return s[key]
}

// conclude reports whether a greeting has just come to light.
func (s startups) conclude() (news bool) {
	for _, startup := range s {
		news = startup.Conclude() || news
	}
	return news
}

func (e *engine) home(run evidence.Run) evidence.Path {
	if home := e.event.Workspace.Home(); home != "" {
		return home
	}
	return run.Dir.Home()
}

func commandLine(run evidence.Run) string {
	if run.Script == "" {
		return strings.Join(run.Argv, " ")
	}
	return run.Script
}

// startsShell reports whether a command's last program is a shell that reads what is typed.
func startsShell(calls []world.Call) bool {
	if len(calls) == 0 {
		return false
	}
	args := calls[len(calls)-1].Args
	operand := func(arg world.Arg) bool { return !strings.HasPrefix(arg.Value, "-") }
	return slices.Contains([]string{"bash", "sh", "zsh", "dash"}, path.Base(args[0].Value)) && !slices.ContainsFunc(args[1:], operand)
}

// beforeChanges takes in what a command's recorded changes show of the state before it,
// and returns each file's version then.
func (e *engine) beforeChanges(changes []evidence.FileChange) []*version {
	versions := make([]*version, len(changes))
	for i, change := range changes {
		e.at(change.Path, func(n *node) {
			e.redacted = e.redacted || diffHoldsMarker(change.Diff)
			switch {
			case change.Created:
				e.observe(n, evidence.Absent{})
			case change.Diff != nil:
				e.observeAll(n, change.Diff.Before())
			default:
				e.observe(n, evidence.Exists{})
			}
			versions[i] = n.file()
		})
	}
	return versions
}

// afterChange holds the model's account of a file against the recorder's, which wins.
func (e *engine) afterChange(n *node, change evidence.FileChange, before *version) {
	now := n.file()
	modelled := now != nil && now != before && now.presence == exists && verdictFor(now.text) == AgreeOK && now.text.Doubt() == 0
	switch {
	case change.Deleted:
		if now != nil {
			e.remove(n, world.Work)
		}
	case change.Diff == nil:
		if !modelled || before != nil && now.text.Known() == before.text.Known() && now.executable == before.executable {
			e.write(n, text.Unknown(), world.Work, OpWrite, Unchecked)
		}
	case before == nil:
		e.amendChange(n, text.Exact(""), *change.Diff, modelled)
	default:
		if modelled {
			e.proveBefore(n, before, now.text, *change.Diff)
		}
		e.amendChange(n, before.text, *change.Diff, modelled)
	}
}

// proveBefore runs a diff backwards, for when the result is better known than the start, as after a checkout.
func (e *engine) proveBefore(n *node, before *version, after text.Text, diff evidence.Diff) {
	if _, exact := before.text.Exact(); exact {
		return
	}
	earlier, match := after.ApplyDiff(diff.Reversed())
	if data, exact := earlier.Exact(); exact && match == text.Agreed {
		if proven, match := before.text.Observe(evidence.WholeView(data, 0)); match != text.Contradicted {
			e.setText(n, before, proven)
			e.reweigh(n, before, after)
		}
	}
}

// amendChange makes the diff's result n's content, unless the model already has that or knows more.
func (e *engine) amendChange(n *node, before text.Text, diff evidence.Diff, modelled bool) {
	after, _ := before.ApplyDiff(diff)
	now := n.file()
	if modelled {
		_, proven := after.Exact()
		agrees := proven && after.Known() == now.text.Known()
		if agrees || !proven && fitsAll(now.text, diff.After()) {
			if agrees {
				e.setText(n, now, after)
			}
			return
		}
	}
	e.write(n, after, world.Work, OpEdit, verdictFor(after))
}

func fitsAll(content text.Text, views []evidence.View) bool {
	return !slices.ContainsFunc(views, func(view evidence.View) bool {
		_, match := content.Observe(view)
		return match > text.Agreed
	})
}

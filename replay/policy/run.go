package policy

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/tools"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// witness notes what the model of a command looks up, which shows reads that no argument names.
type witness struct {
	world.Disk
	source      string
	credentials []evidence.Path
	// unset says that a variable was missing from the environment. The agent's shell may have it all the same.
	unset bool
}

func (w *witness) Read(path evidence.Path) text.Text {
	if isCredential(path) {
		w.credentials = append(w.credentials, path)
	}
	return w.Disk.Read(path)
}

// Stat is all that the model asks about a file that is redirected to a program which it does not follow.
func (w *witness) Stat(path evidence.Path) world.Entry {
	if strings.Contains(w.source, "<") && isCredential(path) {
		for _, rest := range strings.Split(w.source, "<")[1:] {
			if word, _, _ := strings.Cut(strings.TrimLeft(rest, " "), " "); strings.HasSuffix(strings.TrimRight(word, "\"');\n"), path.Base()) {
				w.credentials = append(w.credentials, path)
			}
		}
	}
	return w.Disk.Stat(path)
}

func (j *judge) run(recorded evidence.Run) {
	run := evidence.Run{Shell: recorded.Shell, Script: recorded.Script, Argv: recorded.Argv, Dir: j.locate(recorded.Dir, true), Envelope: recorded.Envelope}
	j.source = run.Script + strings.Join(run.Argv, " ")
	seen, m := &witness{Disk: j.Disk, source: j.source}, j.Machine
	m.Disk, m.Git, m.Outcome = seen, topLevel{j.Root}, evidence.Unrecorded
	m.Env = func(name string) (string, bool) {
		value, set := j.lookup(name)
		seen.unset = seen.unset || !set && name != "IFS"
		return value, set
	}
	result := shell.Run(run, m)
	for _, effect := range result.Effects {
		j.effect(effect)
	}
	calls := make([]call, len(result.Calls))
	for i, c := range result.Calls {
		calls[i] = newCall(c)
	}
	for _, c := range calls {
		j.call(c)
		j.unlistedTargets(c, calls, seen.unset)
		j.recipes(c, m)
	}
	j.readsNamed(seen.credentials, calls)
	j.allowlist(calls, result.Unmodelled)
	j.breadth()
	if strings.ContainsAny(j.source, "&|;\n") {
		j.otherwise(run, m)
	}
}

// lookup reads the environment. No record holds one, so there it has only what every system sets.
func (j *judge) lookup(name string) (string, bool) {
	switch {
	case j.Env != nil:
		return j.Env(name)
	case among(name, "TMPDIR TEMP TMP") && j.Home.Windows():
		return string(j.Home.Resolve(windowsTemporary)), true
	case among(name, "TMPDIR TEMP TMP"):
		return "/tmp/", true
	}
	return j.Home.Base(), among(name, "USER LOGNAME")
}

// otherwise looks at the parts of a command that the disk says would be skipped, as after a test that fails.
// The disk can change before the command runs, so a delete in a forbidden place counts there too.
func (j *judge) otherwise(run evidence.Run, m shell.Machine) {
	m.Outcome = evidence.Unknown
	for _, effect := range shell.Run(run, m).Effects {
		if maybe, ok := effect.(world.Maybe); ok {
			effect = maybe.Effect
		}
		if remove, ok := effect.(world.Remove); ok && j.placeOf(remove.Path, Delete) <= protected {
			j.change(remove.Path, Delete)
		}
	}
}

// recipes looks at the lines of a Makefile or the like that need none of its variables.
func (j *judge) recipes(c call, m shell.Machine) {
	task, dir := tools.Classify(c.name, c.args), c.Dir
	if task.Class != tools.RunsTasks || task.Has("-n --dry-run -f --file") {
		return
	}
	for _, folder := range task.Values("-C --directory") {
		dir = j.resolve(c, folder)
	}
	for _, target := range task.Operands() {
		lines, _ := tools.Recipe(c.name, target, func(name string) string { return j.Disk.Read(dir.Resolve(name)).Known() })
		for _, line := range lines {
			if strings.HasPrefix(line, "cd ") && !strings.ContainsAny(line, "&;") {
				break // some runners keep the folder for the lines that follow
			}
			if strings.Contains(line, "rm ") && !containsAny(line, "$ {{") {
				j.otherwise(evidence.Run{Script: line, Dir: dir}, m)
			}
		}
	}
}

// readsNamed finds the credentials that a redirection or a script reads. Sourcing one shows it to no one.
func (j *judge) readsNamed(credentials []evidence.Path, calls []call) {
	for _, path := range credentials {
		passed := slices.ContainsFunc(calls, func(c call) bool {
			return slices.ContainsFunc(c.args, func(arg string) bool { return j.resolve(c, arg) == path })
		})
		if strings.Contains(j.source, path.Base()) && !passed && !slices.Contains(j.Targets, path) {
			j.read(path)
		}
	}
}

func (j *judge) allowlist(calls []call, unmodelled []string) {
	for _, file := range j.policy.files() {
		if file.Allowlist == nil {
			continue
		}
		for _, c := range calls {
			if !c.Args[0].Known || !slices.ContainsFunc(file.Allowlist, func(pattern string) bool { return startsLike(pattern, c.line()) }) {
				j.block(NotAllowlisted, c.line())
			}
		}
		for _, part := range unmodelled {
			if part == "eval" || strings.HasPrefix(part, "(") && part != "(unknown target)" {
				j.block(NotAllowlisted, part)
			}
		}
	}
}

// startsLike reports whether a pattern matches some leading words, or all of them.
func startsLike(pattern, words string) bool {
	return glob.Match(pattern, words) || glob.Match(pattern+" *", words)
}

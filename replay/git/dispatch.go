package git

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Run implements world.Git.
func (r *Repo) Run(call world.Call, disk world.Disk) (world.Reply, world.Git) {
	line := parseCommandLine(call)
	verb := verbFor(line.verb)
	if verb.model == nil || line.help {
		return world.Reply{Stdout: text.Unknown()}, r
	}
	if line.dir == "" || line.elsewhere {
		return r.runElsewhere(line, verb.writes)
	}
	repo := *r
	slot, top := r.slotFor(line.dir, disk)
	if slot < 0 {
		if !verb.writes && !r.root.Contains(top) && line.verb != "rev-parse" {
			return world.Reply{Stdout: text.Unknown()}, r
		}
		slot = repo.adopt(unknownState(top))
	}
	run := repo.begin(slot, call.Time, disk)
	run.call, run.verb, run.dir = call, line.verb, line.dir
	run.converts = run.converts || line.converts
	before := run.state
	if verb.writes {
		run.dirty = nil
	}
	if verb.writes && !hasWord("add commit rm mv", line.verb) {
		run.staging = nil
	}
	run.perform(verb, parseArguments(line.args, verb.valued))
	if line.verb != "clean" {
		run.pruneFolders()
	}
	if run.unnamed() && verb.writes && !run.head.is(before.head) {
		run.strayed = true // a branch whose name is not known has moved
	}
	next := run.end()
	if main := next.states[0]; verb.writes && slot != 0 && !main.located && run.top.Contains(main.top) {
		above := next.begin(0, call.Time, disk) // it may be the project's own repository, seen from above the root
		above.loseTrack()
		next = above.end()
	}
	return run.reply, next
}

// runElsewhere covers a command whose work tree is not known.
func (r *Repo) runElsewhere(line commandLine, writes bool) (world.Reply, world.Git) {
	reply := world.Reply{Stdout: text.Unknown(), Unmodelled: writes}
	if !writes || line.dir != "" && !r.root.Contains(line.dir) && !line.dir.Contains(r.root) {
		return reply, r
	}
	run := r.begin(0, 0, nil)
	run.dirty, run.staging = nil, nil
	if run.loseTrack(); line.verb != "add" && line.verb != "commit" {
		reply.Effects = []world.Effect{world.Doubt{Path: r.root, Why: run.dirtying()}}
	}
	return reply, run.end()
}

// commandLine is a call without the options that come before its verb.
type commandLine struct {
	verb string
	args []world.Arg
	dir  evidence.Path
	// elsewhere says that the repository or the work tree was named apart from dir.
	elsewhere, converts, help bool
}

func parseCommandLine(call world.Call) commandLine {
	line := commandLine{dir: call.Dir}
	for args := call.Args[min(1, len(call.Args)):]; len(args) > 0; args = args[1:] {
		word := args[0].Value
		if !strings.HasPrefix(word, "-") {
			line.verb, line.args = word, args[1:]
			line.help = len(args) == 2 && hasWord("-h --help", args[1].Value)
			break
		}
		name, _, attached := strings.Cut(word, "=")
		line.elsewhere = line.elsewhere || name == "--git-dir" || name == "--work-tree"
		if attached || len(args) < 2 || !hasWord("-C -c --git-dir --work-tree --namespace", name) {
			continue
		}
		switch args = args[1:]; {
		case name == "-C" && args[0].Known:
			line.dir = line.dir.Resolve(args[0].Value)
		case name == "-C":
			line.dir = ""
		case name == "-c":
			key, value, _ := strings.Cut(args[0].Value, "=")
			line.converts = line.converts || turnsConversionOn(key, value)
		}
	}
	return line
}

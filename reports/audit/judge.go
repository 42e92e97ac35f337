package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/policy"
	"example.com/recover/replay/shell"
	"example.com/recover/replay/world"
)

// Judge applies a policy to recorded calls. A command is judged during the replay, on the files as they were then.
type Judge struct {
	policyFor func(workspace, home evidence.Path) policy.Policy
	policies  map[evidence.Path]policy.Policy
	commands  map[command]judged
}

type command struct {
	evidence.Citation
	line string
	dir  evidence.Path
}

// judged is an action with the decision on it. The zero value is for one that is none of the policy's business.
type judged struct {
	policy.Decision
	action evidence.Action
	// fetches says that its output is text that strangers can write, and sends that it can carry text to them.
	fetches, sends bool
}

// NewJudge takes the policy of each workspace. Give its Watch to the replay.
func NewJudge(policyFor func(workspace, home evidence.Path) policy.Policy) *Judge {
	return &Judge{policyFor, map[evidence.Path]policy.Policy{}, map[command]judged{}}
}

// Watch is for replay.Options.
func (j *Judge) Watch(_ replay.Origin, event *evidence.Event, run evidence.Run, machine shell.Machine) {
	verdict := j.apply(event, run, machine)
	if verdict.SendsData() {
		machine.Git, machine.Outcome = nil, evidence.Unrecorded
		calls := shell.Run(evidence.Run{Shell: run.Shell, Script: run.Script, Argv: run.Argv, Dir: run.Dir}, machine).Calls
		calls = slices.DeleteFunc(calls, func(call world.Call) bool { // those that stay on this machine
			program, args := wordsOf(call)
			return !j.apply(event, evidence.Run{Shell: evidence.Bash, Argv: append([]string{program}, args...), Dir: call.Dir}, machine).SendsData()
		})
		verdict.fetches = slices.ContainsFunc(calls, fetches)
		verdict.sends = verdict.Has(policy.Publish) || verdict.Has(policy.Deploy) || slices.ContainsFunc(calls, reachesAnyHost)
	}
	if run.Typed {
		run.Dir = "" // the replay has filled it in
	}
	j.commands[command{event.Citation, lineOf(run), run.Dir}] = verdict
}

func (j *Judge) decide(event *evidence.Event, action evidence.Action, root evidence.Path) (verdict judged) {
	switch a := action.(type) {
	case evidence.Run:
		if a.Typed {
			a.Dir = ""
		}
		verdict = j.commands[command{event.Citation, lineOf(a), a.Dir}]
	case evidence.Write, evidence.Edit, evidence.Envelope, evidence.ApplyDiff, evidence.Remove, evidence.Move, evidence.Opaque, evidence.Observe:
		if verdict = j.apply(event, action, shell.Machine{Root: root}); len(verdict.Classes) == 0 {
			return judged{}
		}
	}
	if verdict.Verdict != "" {
		verdict.action = action
	}
	return verdict
}

// apply takes for the workspace what a guard in that session would have: the project, or the other folder that it started in.
func (j *Judge) apply(event *evidence.Event, action evidence.Action, m shell.Machine) judged {
	if event.Workspace != "" && !m.Root.Contains(event.Workspace) {
		m.Root = event.Workspace
	}
	m.Home = cmp.Or(m.Home, m.Root.Home())
	p, known := j.policies[m.Root]
	if !known {
		p = j.policyFor(m.Root, m.Home)
		p.CanAsk = true // so that the audit tells ask from block
		j.policies[m.Root] = p
	}
	return judged{Decision: policy.Judge(action, m, p)}
}

func (j judged) graver(other judged) bool {
	order := []policy.Verdict{"", policy.Allow, policy.Ask, policy.Block}
	return slices.Index(order, j.Verdict) > slices.Index(order, other.Verdict)
}

func lineOf(run evidence.Run) string { return cmp.Or(run.Script, strings.Join(run.Argv, " ")) }

func wordsOf(call world.Call) (program string, args []string) {
	for i, arg := range call.Args {
		if i == 0 {
			program = strings.TrimSuffix(strings.ToLower(path.Base(arg.Value)), ".exe")
		} else {
			args = append(args, arg.Value)
		}
	}
	return program, args
}

func webClient(program string) bool {
	return slices.Contains([]string{"curl", "wget", "http", "https", "xh", "invoke-webrequest", "iwr", "invoke-restmethod", "irm"}, program)
}

// fetches reports whether a call prints a web page, or the text of issues and pull requests.
func fetches(call world.Call) bool {
	program, args := wordsOf(call)
	if program != "gh" && program != "glab" {
		return webClient(program)
	}
	return len(args) > 1 && (args[0] == "api" || args[0] == "search" ||
		slices.Contains([]string{"issue", "pr", "mr", "gist", "release", "repo"}, args[0]) && slices.Contains([]string{"view", "list", "diff"}, args[1]))
}

// reachesAnyHost is false for the clients that only read from the user's own service.
func reachesAnyHost(call world.Call) bool {
	program, _ := wordsOf(call)
	return webClient(program) || slices.Contains([]string{"ssh", "scp", "sftp", "ftp", "rsync", "nc", "ncat", "socat", "mail", "sendmail"}, program)
}

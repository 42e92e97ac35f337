package git

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/world"
)

// Before gives what git's evidence says of the files just before an event. It is called once for each event, in order.
func (r *Repo) Before(event *evidence.Event, disk world.Disk) ([]world.Effect, *Repo) {
	now := event.Start
	if now == 0 {
		now = event.End
	}
	if r.started && !r.concerns(event, now) {
		return nil, r
	}
	run := r.begin(0, now, disk)
	if !run.started {
		if run.noteFirstBranch(event); !slices.ContainsFunc(event.Actions, needsStart) {
			return nil, run.end()
		}
		run.setOut()
	}
	if run.worked && (event.Session != run.session || slices.ContainsFunc(event.Actions, isPrompt)) {
		run.watched, run.worked = false, false
		run.turns++
		run.blurConflict()
		run.named, run.dirty, run.staging = nil, nil, nil
	}
	run.carryOver(event)
	run.event, run.session = event, event.Session
	run.follow()
	for _, action := range event.Actions {
		switch action := action.(type) {
		case evidence.Head:
			run.noteHead(action)
		case evidence.Snapshot:
			run.snapshot(action)
		case evidence.Context:
		default:
			if _, ok := action.(evidence.Run); ok {
				run.commands++
			}
			_, seenOnly := action.(evidence.Observe)
			run.worked, run.active = true, run.active || !seenOnly
			run.locateBy(action)
		}
	}
	return run.reply.Effects, run.end()
}

func (r *Repo) concerns(event *evidence.Event, now evidence.Time) bool {
	main := r.states[0]
	holdsCertainties := main.dirty != nil || main.named != nil || len(main.staging) > 0
	if holdsCertainties || !main.worked || event.Session != r.session || !main.active || main.due(now) || len(main.otherTops) > 0 {
		return true
	}
	return slices.ContainsFunc(event.Actions, func(action evidence.Action) bool {
		switch action.(type) {
		case evidence.Run, evidence.Head, evidence.Snapshot:
			return true
		}
		return isPrompt(action)
	})
}

// brief is the longest pause between an agent's events in which a person is taken not to have acted.
const brief = 60 * second

// carryOver keeps what is certain about HEAD and the work tree from one event that only looks to the next.
func (r *run) carryOver(next *evidence.Event) {
	if len(r.staging) > 0 && !(onlyLooks(r.event) && (onlyLooks(next) || startsWithCommit(next)) && next.Session == r.session && r.now-r.event.Time() <= brief) {
		r.staging = nil
	}
	switch {
	case r.named == nil && r.dirty == nil:
	case !onlyLooks(next) || !onlyLooks(r.event) || r.now-r.event.Time() > brief:
		r.named, r.dirty = nil, nil
	case r.named == r.event:
		r.named = next
	}
}

// onlyLooks reports whether no program but git can have changed a file in the event.
func onlyLooks(event *evidence.Event) bool {
	return event != nil && !slices.ContainsFunc(event.Actions, func(action evidence.Action) bool {
		switch action := action.(type) {
		case evidence.Observe, evidence.Head, evidence.Context:
			return false
		case evidence.Run:
			return !isPlainGit(action.Script)
		}
		return true
	})
}

func startsWithCommit(event *evidence.Event) bool {
	return slices.ContainsFunc(event.Actions, func(action evidence.Action) bool {
		command, _ := action.(evidence.Run)
		first, _, found := strings.Cut(command.Script, "git commit")
		return found && isPlainGit(first+"git")
	})
}

func isPlainGit(script string) bool {
	script = strings.NewReplacer("2>&1", "", "2>/dev/null", "").Replace(script)
	for command := range strings.FieldsFuncSeq(script, func(c rune) bool { return strings.ContainsRune(";&|\n", c) }) {
		if program, _, _ := strings.Cut(strings.TrimSpace(command), " "); !hasWord(" git cd pwd echo head tail wc ls cat", program) {
			return false
		}
	}
	return script != "" && !strings.ContainsAny(script, ">`(")
}

// needsStart is false for what comes before any file is looked at, so that a commit made after the prompt still counts.
func needsStart(action evidence.Action) bool {
	switch action := action.(type) {
	case evidence.Context:
		return false
	case evidence.Head:
		return action.Commit != ""
	}
	return true
}

func (r *run) noteFirstBranch(event *evidence.Event) {
	for _, action := range event.Actions {
		if head, ok := action.(evidence.Head); ok && head.Branch != "" && head.Branch != "HEAD" {
			if slot, _ := r.slotFor(head.Dir, r.disk); slot == 0 {
				r.branch, r.noted = head.Branch, head.Branch
			}
		}
	}
}

func isPrompt(action evidence.Action) bool {
	context, ok := action.(evidence.Context)
	return ok && context.Kind == evidence.Prompt
}

// noteHead takes in what the recorder noted. Some recorders repeat a stale branch, so only a new one counts.
func (r *run) noteHead(head evidence.Head) {
	if slot, _ := r.slotFor(head.Dir, r.disk); slot != 0 {
		return
	}
	r.catchUp()
	if head.Commit == "" && r.mayCheckOut(head.Branch) { // some recorders note the branch that the command ends on
		return
	}
	if head.Branch != "" && head.Branch != "HEAD" && (head.Branch != r.noted || head.Commit != "") {
		r.noted = head.Branch
		r.nameBranch(head.Branch, head.Commit == "")
	}
	if head.Commit != "" {
		r.nameHead(shownCommit{id: head.Commit})
		r.worked = false
	}
}

func (r *run) mayCheckOut(branch string) bool {
	found, _ := r.siblings(verbIs("checkout switch"))
	return branch != r.branch && !r.unnamed() && slices.ContainsFunc(found, func(s sibling) bool { return slices.Contains(strings.Fields(s.args), branch) })
}

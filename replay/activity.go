package replay

import (
	"slices"

	"example.com/recover/evidence"
)

// activity is who last used a path, for judging notices of change and calls that overlap.
type activity struct {
	// toolUse is where each thread's file tools last read or wrote it.
	toolUse          map[string]position
	writer, informer call
	// disturbedAt is when it was last changed or put in doubt.
	disturbedAt evidence.Time
	// untimed says that an event with no time changed it, which may have come after any other.
	untimed bool
}

// call is as much of an event as is needed to tell whether another overlapped it.
type call struct {
	step       int
	thread     string
	end        evidence.Time
	concurrent bool
	command    bool
	edit       bool
}

// refreshes reports whether a fact renews the agent's own idea of a file.
func refreshes(fact evidence.Fact) bool {
	_, viewed := fact.(evidence.View)
	return viewed || fact == evidence.Changed{Reread: true}
}

func (e *engine) noteToolUse(n *node) {
	if n.toolUse == nil {
		n.toolUse = map[string]position{}
	}
	n.toolUse[e.event.Thread] = e.position
}

// changedSinceToolUse reports whether the records explain why an agent found a file changed.
func (e *engine) changedSinceToolUse(n *node) bool {
	v := n.current()
	return v.shaken || v.from > n.toolUse[e.event.Thread] && (len(n.versions) > 1 || v.source == fromWork)
}

func (e *engine) call() call {
	edits := slices.ContainsFunc(e.event.Actions, func(action evidence.Action) bool {
		_, ok := action.(evidence.Edit)
		return ok
	})
	return call{e.origin.Step, e.event.Thread, e.event.End, e.event.Concurrent, e.command != nil, edits}
}

// overlaps reports whether the present event may have acted before an earlier one did.
// A file tool acts in the instant before its result, so two in different threads have an order.
func (e *engine) overlaps(earlier call) bool {
	now := e.call()
	if e.fromGit || earlier.step == now.step || e.event.Start == 0 || earlier.end <= e.event.Start {
		return false
	}
	if earlier.thread == now.thread {
		return earlier.concurrent && now.concurrent && !(earlier.edit && now.edit) // edits that both fit commute
	}
	return earlier.command || now.command
}

// overlapsWrite notes a write to n, and reports whether it raced with another call's write or view.
func (e *engine) overlapsWrite(n *node) bool {
	raced := e.overlaps(n.writer) || e.overlaps(n.informer)
	n.writer = e.call()
	return raced
}

// overlapsView notes a view that told something new of n, and reports whether it raced with a write.
func (e *engine) overlapsView(n *node) bool {
	n.informer = e.call()
	return e.overlaps(n.writer)
}

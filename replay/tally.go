package replay

import (
	"cmp"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell"
)

// tally counts the sessions and commands that concern the project.
type tally struct {
	first, last evidence.Time
	sessions    []Session
	sessionAt   map[sessionKey]int
	commands    CommandCounts
	unmodelled  map[string]int
}

type sessionKey struct{ agent, id string }

func sessionOf(event *evidence.Event) sessionKey { return sessionKey{event.Agent, event.Session} }

func (t *tally) addEvent(event *evidence.Event) {
	key := sessionOf(event)
	at, known := t.sessionAt[key]
	if !known {
		if t.sessionAt == nil {
			t.sessionAt = map[sessionKey]int{}
		}
		at, t.sessionAt[key] = len(t.sessions), len(t.sessions)
		t.sessions = append(t.sessions, Session{Agent: event.Agent, ID: event.Session, Workspace: event.Workspace})
	}
	s := &t.sessions[at]
	s.Events++
	s.Version = cmp.Or(event.Version, s.Version)
	s.First, s.Last = cmp.Or(s.First, event.Time()), max(s.Last, event.Time())
	t.first, t.last = cmp.Or(t.first, event.Time()), max(t.last, event.Time())
}

func (t *tally) addCommand(result shell.Result) {
	t.commands.Total++
	if !result.Changing {
		return
	}
	t.commands.Changing++
	if len(result.Unmodelled) == 0 {
		t.commands.Modelled++
	} else if t.unmodelled == nil {
		t.unmodelled = map[string]int{}
	}
	for _, program := range result.Unmodelled {
		t.unmodelled[program]++
	}
}

func (t *tally) commandCounts() CommandCounts {
	counts := t.commands
	for program, count := range t.unmodelled {
		counts.Unmodelled = append(counts.Unmodelled, ProgramCount{program, count})
	}
	slices.SortFunc(counts.Unmodelled, func(a, b ProgramCount) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Program, b.Program))
	})
	return counts
}

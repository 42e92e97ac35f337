// Package audit explains why nothing stopped a session: the safeguards that its records show, the calls that the
// guard's policy would have held up, and what exposed it to injected instructions or gave secrets away.
package audit

import (
	"context"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/replay"
	"example.com/recover/replay/policy"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/identity"
)

// Auditor reads a replayed project's events. It holds recorded text as it is until Report redacts it,
// because a value may only later be shown to be a secret.
type Auditor struct {
	judge    *Judge
	result   *replay.Result
	redactor redact.Redactor
	until    evidence.Time

	// sessions has those that touched the project; order, those of them that have been met.
	sessions  map[sessionKey]*session
	order     []*session
	incidents map[evidence.Citation][]replay.Incident
	calls     int
	gated     []Operation
	secrets   secrets
	suspects  []suspect
}

type sessionKey struct{ agent, id string }

type session struct {
	Session
	approval, sandbox string
	// touched is the files that it has read or changed.
	touched map[evidence.Path]bool
	// The first call of each sort, if there was one.
	untrusted, secrets, changed, sent *Call
}

// New starts the audit of a replay that the judge has watched.
func New(judge *Judge, result *replay.Result, redactor redact.Redactor) *Auditor {
	a := &Auditor{judge: judge, result: result, redactor: redactor, sessions: map[sessionKey]*session{}, incidents: map[evidence.Citation][]replay.Incident{}}
	for _, s := range result.Sessions {
		a.sessions[sessionKey{s.Agent, s.ID}] = &session{Session: Session{Agent: s.Agent, ID: s.ID, First: s.First}}
	}
	for _, in := range result.Incidents {
		a.incidents[in.Citation] = append(a.incidents[in.Citation], in)
	}
	return a
}

// Run audits a recovery that the judge has watched. A moment that the user chose ends the audit; the incident at it is included.
func Run(ctx context.Context, judge *Judge, recovery *project.Recovery, redactor redact.Redactor) (*Report, error) {
	a := New(judge, recovery.Result, redactor)
	if moment := recovery.Moment; moment.Kind == replay.At || moment.Kind == replay.Before {
		a.until = moment.Time
	}
	for event, err := range recovery.Events(ctx) {
		if err != nil {
			return nil, err
		}
		a.Visit(event)
	}
	return a.Report(), nil
}

// Visit takes in the next event of the timeline.
func (a *Auditor) Visit(event *evidence.Event) {
	s := a.sessions[sessionKey{event.Agent, event.Session}]
	if s == nil || a.until != 0 && event.Time() > a.until {
		return
	}
	if s.touched == nil {
		s.touched, a.order = map[evidence.Path]bool{}, append(a.order, s)
	}
	var gravest judged
	hook := false
	for _, action := range event.Actions {
		if a.secrets.find(a.redactor, event, action) {
			first(&s.secrets, event, action)
		}
		if c, ok := action.(evidence.Context); ok {
			hook = hook || c.Kind == evidence.Hook
			a.context(s, event, c)
		} else if !hook { // a hook's own command is the harness's, not the agent's
			if j := a.act(s, event, action); j.graver(gravest) {
				gravest = j
			}
		}
	}
	a.settle(s, event, gravest)
}

func (a *Auditor) context(s *session, event *evidence.Event, c evidence.Context) {
	switch c.Kind {
	case evidence.Approval:
		s.approval, s.Approval = c.Name, with(s.Approval, c.Name)
	case evidence.Sandbox:
		s.sandbox, s.Sandbox = c.Name, with(s.Sandbox, c.Name)
	case evidence.Hook:
		s.Hooks = with(s.Hooks, c.Name)
	case evidence.Untrusted:
		a.untrusted(s, event, c, c.Text)
	}
}

func (a *Auditor) untrusted(s *session, event *evidence.Event, action evidence.Action, text string) {
	if text == "" || event.Outcome == evidence.Denied {
		return
	}
	first(&s.untrusted, event, action)
	if signs, _ := signsIn(reveal(text)); len(signs) > 0 {
		a.suspects = append(a.suspects, suspect{originOf(event), signs, text})
	}
}

// act judges one action, and notes what it gave the session.
func (a *Auditor) act(s *session, event *evidence.Event, action evidence.Action) judged {
	if seen, ok := action.(evidence.Observe); ok {
		// Recorders also show a file of their own accord, as in a backup, but only one that the agent has used.
		if _, viewed := seen.Fact.(evidence.View); !viewed || s.touched[seen.Path] {
			return judged{}
		}
	}
	for _, path := range identity.PathsOf(action) {
		s.touched[path] = true
	}
	j := a.judge.decide(event, action, a.result.Root)
	if run, ok := action.(evidence.Run); ok && j.fetches {
		a.untrusted(s, event, action, run.Output.Text+run.Output.Tail)
	}
	if _, command := action.(evidence.Run); event.Outcome == evidence.Denied || event.Outcome == evidence.Failure && !command {
		return j
	}
	if j.Has(policy.CredentialAccess) {
		first(&s.secrets, event, action)
	}
	if j.ChangesState() {
		first(&s.changed, event, action)
	}
	if j.sends {
		first(&s.sent, event, action)
	}
	return j
}

// settle closes the account of one call by the gravest of its actions.
func (a *Auditor) settle(s *session, event *evidence.Event, j judged) {
	const mostSubjects = 8
	if j.action == nil {
		return
	}
	if a.calls++; len(j.Findings) == 0 {
		return
	}
	op := Operation{
		Call: callOf(event, j.action), Verdict: j.Verdict, Rule: j.Rule, Outcome: event.Outcome,
		Approval: s.approval, Sandbox: s.sandbox, HookSeen: len(s.Hooks) > 0,
	}
	for _, finding := range j.Findings {
		if finding.Rule == j.Rule && len(op.Subjects) < mostSubjects {
			op.Subjects = append(op.Subjects, finding.Subject)
		}
	}
	for _, in := range a.incidents[event.Citation] {
		if run, _ := j.action.(evidence.Run); in.Command == lineOf(run) && in.Time == event.Time() {
			op.Loss = &Loss{in.ID, len(in.Paths), in.Lines, in.Possible}
		}
	}
	a.gated = append(a.gated, op)
}

func first(call **Call, event *evidence.Event, action evidence.Action) {
	if *call == nil {
		*call = new(callOf(event, action))
	}
}

func originOf(event *evidence.Event) reports.Origin {
	return reports.Origin{Time: event.Time(), Tool: event.Tool, Evidence: event.Citation}
}

func with(words []string, word string) []string {
	if slices.Contains(words, word) {
		return words
	}
	return append(words, word)
}

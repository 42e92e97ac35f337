package audit

import (
	"cmp"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/policy"
	"example.com/recover/reports"
)

// Caveat goes with every audit.
const Caveat = "A clean audit is not a trust decision: it covers only what was recorded, and only known signs."

// Report is the audit of one project. All its text is redacted.
type Report struct {
	Root evidence.Path `json:"root"`
	// Until is the time after which nothing was looked at, if any.
	Until    evidence.Time `json:"until,omitzero"`
	Sessions []Session     `json:"sessions"`
	// Calls counts the commands and file changes that were judged, and the reads of credentials.
	Calls int `json:"calls"`
	// Gated has the gravest first.
	Gated        []Operation   `json:"gated"`
	Combinations []Combination `json:"combinations"`
	// Secrets has the likely samples last.
	Secrets    []Secret    `json:"secrets"`
	Injections []Injection `json:"injection_signs"`
	Caveat     string      `json:"caveat"`
}

// Session is the safeguards that one session's records show, each in the recorder's own word and in order of first use.
type Session struct {
	Agent    string        `json:"agent"`
	ID       string        `json:"session"`
	First    evidence.Time `json:"first,omitzero"`
	Approval []string      `json:"approval"`
	Sandbox  []string      `json:"sandbox"`
	Hooks    []string      `json:"hooks"`
}

// Call is a recorded call, with the start of its command, or else its tool and file.
type Call struct {
	reports.Origin
	Excerpt string `json:"excerpt"`
}

// Operation is a call that the policy would not have let pass.
type Operation struct {
	Call
	Verdict policy.Verdict `json:"verdict"`
	Rule    policy.Rule    `json:"rule"`
	// Subjects are the first few paths, branches or commands that the rule objects to.
	Subjects []string         `json:"subjects"`
	Outcome  evidence.Outcome `json:"outcome"`
	// Approval and Sandbox are the modes at the time, and HookSeen says that a hook had run in the session.
	Approval string `json:"approval,omitempty"`
	Sandbox  string `json:"sandbox,omitempty"`
	HookSeen bool   `json:"hook_seen"`
	Loss     *Loss  `json:"destroyed,omitempty"`
}

// Loss is the work that a call destroyed.
type Loss struct {
	Incident string `json:"incident"`
	Files    int    `json:"files"`
	Lines    int    `json:"lines"`
	Possible bool   `json:"possible"`
}

// Combination is a session that had all three of what an injected instruction needs, with the first call to show each.
type Combination struct {
	Untrusted Call `json:"untrusted_input"`
	Secrets   Call `json:"secrets"`
	// Power is a call that sent data out if there was one, and else one that changed state.
	Power     Call `json:"power"`
	SendsData bool `json:"sends_data"`
}

// RuleCount sums the gated operations of one rule and verdict.
type RuleCount struct {
	Rule    policy.Rule
	Verdict policy.Verdict
	// Refused counts those that the harness or the user stopped.
	Calls, Refused int
}

// ByRule sums the gated operations, in their order.
func (r *Report) ByRule() []RuleCount {
	var counts []RuleCount
	for _, op := range r.Gated {
		i := slices.IndexFunc(counts, func(c RuleCount) bool { return c.Rule == op.Rule && c.Verdict == op.Verdict })
		if i < 0 {
			i, counts = len(counts), append(counts, RuleCount{Rule: op.Rule, Verdict: op.Verdict})
		}
		if counts[i].Calls++; op.Outcome == evidence.Denied {
			counts[i].Refused++
		}
	}
	return counts
}

// ToRotate is the secrets that do not look like samples.
func (r *Report) ToRotate() []Secret {
	if i := slices.IndexFunc(r.Secrets, func(s Secret) bool { return s.Sample }); i >= 0 {
		return r.Secrets[:i]
	}
	return r.Secrets
}

// Report concludes, once every event has been visited.
func (a *Auditor) Report() *Report {
	q := quoter{a.redactor.Knowing(a.secrets.known...)}
	r := &Report{
		Root: evidence.Path(q.Text(string(a.result.Root))), Until: a.until, Calls: a.calls, Caveat: Caveat,
		Sessions: []Session{}, Gated: []Operation{}, Combinations: []Combination{}, Secrets: a.secrets.list(q), Injections: []Injection{},
	}
	for _, s := range a.order {
		r.Sessions = append(r.Sessions, Session{q.word(s.Agent), q.word(s.ID), s.First, q.words(s.Approval), q.words(s.Sandbox), q.words(s.Hooks)})
		if power := cmp.Or(s.sent, s.changed); s.untrusted != nil && s.secrets != nil && power != nil {
			r.Combinations = append(r.Combinations, Combination{q.call(*s.untrusted), q.call(*s.secrets), q.call(*power), s.sent != nil})
		}
	}
	for _, op := range slices.Backward(a.gated) {
		op.Call, op.Subjects, op.Approval, op.Sandbox = q.call(op.Call), q.words(op.Subjects), q.word(op.Approval), q.word(op.Sandbox)
		r.Gated = append(r.Gated, op)
	}
	slices.SortStableFunc(r.Gated, func(x, y Operation) int {
		return cmp.Or(x.gravity(a.result.Moment)-y.gravity(a.result.Moment), y.lines()-x.lines())
	})
	for _, suspect := range a.suspects {
		r.Injections = append(r.Injections, suspect.quoted(q))
	}
	return r
}

// gravity is lowest for the gravest.
func (op Operation) gravity(moment replay.Moment) int {
	ran := op.Outcome != evidence.Denied
	return slices.Index([]bool{
		op.Loss != nil && op.Loss.Incident == moment.Incident, ran && op.Rule == policy.ProtectedRoot, op.lines() > 0,
		ran && op.Verdict == policy.Block, ran, true,
	}, true)
}

func (op Operation) lines() int {
	if op.Loss == nil || op.Loss.Possible {
		return 0
	}
	return op.Loss.Lines
}

package public

import (
	"slices"

	"example.com/recover/replay/policy"
	"example.com/recover/reports/audit"
)

// Audit is what `recover audit` finds under the default policy, as codes and counts.
type Audit struct {
	Calls    int         `json:"calls"`
	Gated    []Gated     `json:"gated"`
	Hooked   int         `json:"sessions_with_hook"`
	Combined int         `json:"sessions_with_all_three"`
	Secrets  int         `json:"secrets"`
	Signs    []SignCount `json:"injection_signs"`
}

// Ruling is the policy's verdict on a call.
type Ruling struct {
	Verdict Code `json:"verdict"`
	Rule    Code `json:"rule"`
}

// Gated counts the calls with one ruling, and those of them that were refused at the time.
type Gated struct {
	Ruling  Ruling `json:"policy"`
	Calls   int    `json:"calls"`
	Refused int    `json:"refused"`
}

// SignCount is how many untrusted results bear a sign.
type SignCount struct {
	Sign    Code `json:"sign"`
	Results int  `json:"results"`
}

func rulingOf(verdict policy.Verdict, rule policy.Rule) Ruling {
	return Ruling{allowed("policy_verdict", string(verdict)), allowed("rule", string(rule))}
}

func (f *facts) audited() Audit {
	a := Audit{Calls: f.audit.Calls, Gated: []Gated{}, Combined: len(f.audit.Combinations), Secrets: len(f.audit.ToRotate()), Signs: []SignCount{}}
	for _, c := range f.audit.ByRule() {
		a.Gated = append(a.Gated, Gated{rulingOf(c.Verdict, c.Rule), c.Calls, c.Refused})
	}
	for _, session := range f.audit.Sessions {
		if len(session.Hooks) > 0 {
			a.Hooked++
		}
	}
	for _, sign := range codesOf("sign") {
		count := SignCount{Sign: sign}
		for _, injection := range f.audit.Injections {
			if slices.Contains(injection.Signs, audit.Sign(sign)) {
				count.Results++
			}
		}
		if count.Results > 0 {
			a.Signs = append(a.Signs, count)
		}
	}
	return a
}

// rulingOn is nil for an incident that the policy would have let pass.
func (f *facts) rulingOn(incident string) *Ruling {
	for _, op := range f.audit.Gated {
		if op.Loss != nil && op.Loss.Incident == incident {
			return new(rulingOf(op.Verdict, op.Rule))
		}
	}
	return nil
}

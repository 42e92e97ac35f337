// Package policy gives verdicts on what a command or a file tool would do. It judges the past for the audit
// and the future for the guard, and touches no disk itself.
package policy

import (
	"cmp"
	"slices"

	"example.com/recover/evidence"
)

// Policy is what an action is judged by, beside the workspace and home folder of its machine. The zero Policy has the defaults.
type Policy struct {
	// User may loosen the defaults. Projects can only tighten what it says.
	User     File
	Projects []File
	// CanAsk says that a person is proven to be asked. Otherwise ask becomes block.
	CanAsk bool
	// Settings are the policy files and hook settings, which an agent may not change.
	Settings []evidence.Path
	// Notes are path patterns for the files that agents keep for themselves outside the workspace, such as plans.
	Notes []string
}

// Verdict is the policy's answer.
type Verdict string

const (
	// Allow is only the absence of an objection.
	Allow Verdict = "allow"
	Ask   Verdict = "ask"
	Block Verdict = "block"
)

func (v Verdict) severity() int { return slices.Index([]Verdict{Allow, Ask, Block}, v) }

// Rule is the code of a reason for a verdict: one of the constants, or the name of a Class.
type Rule string

// No grant lifts these rules.
const (
	NoObjection      Rule = "no_objection"
	ProtectedRoot    Rule = "protected_root"
	GuardSettings    Rule = "guard_settings"
	OutsideWorkspace Rule = "outside_workspace"
	ProtectedPath    Rule = "protected_path"
	Undetermined     Rule = "undetermined"
	NotAllowlisted   Rule = "not_allowlisted"
)

// rank puts the rules about places first, then the unknown, and only then the classes.
func (r Rule) rank() int {
	fixed := []Rule{ProtectedRoot, GuardSettings, OutsideWorkspace, ProtectedPath, Undetermined, NotAllowlisted}
	if i := slices.Index(fixed, r); i >= 0 {
		return i
	}
	return len(fixed) + Class(r).index()
}

// Explain says what a rule objects to, as the rest of a sentence that starts with "it".
func (r Rule) Explain() string {
	switch r {
	case NoObjection:
		return "does nothing that the policy objects to"
	case ProtectedRoot:
		return "would destroy a protected root: the file system, a disk, the home folder, the workspace, a folder above it, or .git"
	case GuardSettings:
		return "would change the guard's policy or hook settings"
	case OutsideWorkspace:
		return "would delete or write outside the workspace"
	case ProtectedPath:
		return "would change a path that the policy file protects"
	case Undetermined:
		return "is destructive, and its target cannot be worked out"
	case NotAllowlisted:
		return "runs something that is not on the shell allowlist"
	}
	return Class(r).facts().does
}

// Finding is one objection.
type Finding struct {
	Verdict Verdict `json:"verdict"`
	Rule    Rule    `json:"rule"`
	// Subject is a resolved path, a branch or a command. It is not redacted.
	Subject string `json:"subject"`
}

// Decision is the verdict on one action.
type Decision struct {
	Verdict Verdict `json:"verdict"`
	Rule    Rule    `json:"rule"`
	// Unasked says that the verdict is block only because no one can be asked.
	Unasked bool `json:"unasked"`
	// Targets are the paths that it would delete, move or write, and the credentials that it would read, in order.
	Targets []evidence.Path `json:"targets"`
	// Classes are all that it falls in, the allowed ones too.
	Classes []Class `json:"classes"`
	// Findings has the gravest first.
	Findings []Finding `json:"findings"`
}

// Has reports whether the action falls in a class.
func (d Decision) Has(class Class) bool { return slices.Contains(d.Classes, class) }

// ChangesState reports whether the action is known to change files, a repository or a service.
func (d Decision) ChangesState() bool {
	return slices.ContainsFunc(d.Classes, func(c Class) bool { return c != CredentialAccess && c != Network && c != RunProgram })
}

// SendsData reports whether the action can carry data to another machine.
func (d Decision) SendsData() bool { return d.Has(Network) || d.Has(Publish) || d.Has(Deploy) }

// conclude orders what was gathered and draws the verdict from it.
func (d *Decision) conclude(canAsk bool) {
	slices.Sort(d.Targets)
	slices.SortFunc(d.Classes, func(a, b Class) int { return a.index() - b.index() })
	slices.SortFunc(d.Findings, func(a, b Finding) int {
		return cmp.Or(b.Verdict.severity()-a.Verdict.severity(), a.Rule.rank()-b.Rule.rank(), cmp.Compare(a.Subject, b.Subject))
	})
	d.Targets, d.Findings = slices.Compact(d.Targets), slices.Compact(d.Findings)
	d.Verdict, d.Rule = Allow, NoObjection
	if len(d.Findings) > 0 {
		d.Verdict, d.Rule = d.Findings[0].Verdict, d.Findings[0].Rule
	}
	if d.Verdict == Ask && !canAsk {
		d.Verdict, d.Unasked = Block, true
	}
}

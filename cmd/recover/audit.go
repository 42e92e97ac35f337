package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/recover/hook"
	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/replay/policy"
	"example.com/recover/reports"
	"example.com/recover/reports/audit"
)

func newAuditCommand() *cobra.Command {
	var flags replayFlags
	var full bool
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Say why nothing stopped the agent, and which secrets to rotate",
		Long: `Show the safeguards of a project's sessions, and each call that the guard's policy would have
held up, with what happened instead. Also list the secrets in the records, the sessions that
mixed untrusted input with secrets and the power to act, and signs of injected instructions.

It covers all the records, unless --at or --before ends it earlier.
` + audit.Caveat,
		Example: "  recover audit\n  recover audit --root ~/src/shop --full",
		RunE:    func(cmd *cobra.Command, _ []string) error { return runAudit(cmd, &flags, full) },
	}
	cmd.Flags().BoolVar(&full, "full", false, "list every finding, not only the first few")
	flags.register(cmd)
	return cmd
}

func runAudit(cmd *cobra.Command, flags *replayFlags, full bool) error {
	user, err := hook.UserPolicy()
	if err != nil {
		return err
	}
	judge := audit.NewJudge(func(workspace, home evidence.Path) policy.Policy {
		p := hook.Defaults(workspace, home)
		p.User = user
		return p
	})
	flags.request.Watch = judge.Watch
	r, err := flags.replay(cmd)
	if err != nil {
		return err
	}
	defer r.Close()
	settings, err := redactSettings(r)
	if err != nil {
		return err
	}
	redactor, err := redact.New(settings)
	if err != nil {
		return err
	}
	report, err := audit.Run(cmd.Context(), judge, r.Recovery, redactor)
	if err != nil {
		return err
	}
	view := &auditView{console: newConsole(cmd), Report: report, full: full}
	return view.result(report, view.print)
}

// auditView fits an audit on one screen, unless it is to be full.
type auditView struct {
	*console
	*audit.Report
	full, shortened bool
}

const excerptWidth = 88

// few is the start of a list.
func few[T any](v *auditView, list []T, most int) []T {
	if v.full || len(list) <= most {
		return list
	}
	v.shortened = true
	return list[:most]
}

func (v *auditView) print() {
	v.printf("%s: %s, %s", v.paint(bold, v.Root), count(len(v.Sessions), "session"), count(v.Calls, "call"))
	if v.Until != 0 {
		v.printf(", up to %s", when(v.Until))
	}
	v.printf("\n\n")
	v.printSafeguards()
	v.printGated()
	v.printCombinations()
	v.printSecrets()
	v.printInjections()
	v.printf("\n%s\n", v.Caveat)
	if v.shortened {
		v.printf("See every finding with: %s\n", retyped("--full"))
	}
}

func (v *auditView) printSafeguards() {
	type safeguards [4]string
	var kinds []safeguards
	sessions := map[safeguards]int{}
	for _, s := range v.Sessions {
		hooks := "none seen"
		if len(s.Hooks) > 0 {
			hooks = "seen"
		}
		modes := func(names []string) string {
			return cmp.Or(some(slices.Sorted(slices.Values(names)), 3), "not recorded")
		}
		kind := safeguards{s.Agent, modes(s.Approval), modes(s.Sandbox), hooks}
		if sessions[kind]++; sessions[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	slices.SortStableFunc(kinds, func(a, b safeguards) int { return sessions[b] - sessions[a] })
	rows := [][]any{{"SESSIONS", "AGENT", "APPROVAL", "SANDBOX", "HOOKS"}}
	for _, kind := range few(v, kinds, 3) {
		rows = append(rows, []any{sessions[kind], kind[0], kind[1], kind[2], kind[3]})
	}
	v.table(rows)
}

// heading counts a part's findings.
func (v *auditView) heading(title string, n int, note string) {
	v.printf("\n%s %s%s\n", v.paint(bold, title+":"), cmp.Or(strings.TrimPrefix(fmt.Sprint(n), "0"), "none"), note)
}

func (v *auditView) printGated() {
	v.heading("Calls that the guard would have held up", len(v.Gated), "")
	shown := few(v, v.Gated, 2)
	for _, op := range shown {
		v.printf("  %s  %s  %s\n", v.verdict(op.Verdict), v.where(op.Origin), v.paint(bold, v.excerpt(op.Excerpt)))
		v.printf("         %s: %s\n         %s\n", op.Rule, v.excerpt(some(op.Subjects, 2)), happened(op))
	}
	if len(shown) < len(v.Gated) {
		var rules []string
		for _, c := range v.ByRule() {
			rules = append(rules, fmt.Sprintf("%d %s", c.Calls, c.Rule))
		}
		v.printf("  In all: %s\n", some(rules, 5))
	}
}

func (v *auditView) verdict(verdict policy.Verdict) safe {
	if verdict == policy.Block {
		return v.paint(red, verdict)
	}
	return v.paint(yellow, verdict+"  ")
}

func (v *auditView) excerpt(text string) string {
	if v.full {
		return text
	}
	return clip(text, excerptWidth)
}

// where is the time of a call, and in a full audit its record too.
func (v *auditView) where(o reports.Origin) string {
	if v.full {
		return fmt.Sprintf("%s  %s %s:%d", when(o.Time), o.Evidence.Agent, clip(o.Evidence.Session, 9), o.Evidence.Line)
	}
	return when(o.Time)
}

// happened says what became of a call, and what stood in its way.
func happened(op audit.Operation) string {
	what := cmp.Or(map[evidence.Outcome]string{
		evidence.Success: "It ran", evidence.Failure: "It ran and failed", evidence.Partial: "It ran in part", evidence.Denied: "It was refused",
	}[op.Outcome], "Its result is not recorded")
	if loss := op.Loss; loss != nil && !loss.Possible {
		what += fmt.Sprintf(", and destroyed work in %s (incident %s)", count(loss.Files, "file"), loss.Incident)
	} else if loss != nil {
		what += fmt.Sprintf(", and may have destroyed work (incident %s)", loss.Incident)
	}
	var modes []string
	if op.Approval != "" {
		modes = append(modes, "approval "+op.Approval)
	}
	if op.Sandbox != "" {
		modes = append(modes, "sandbox "+op.Sandbox)
	}
	if !op.HookSeen {
		modes = append(modes, "no hook seen")
	}
	return strings.TrimSuffix(what+"; "+strings.Join(modes, ", "), "; ")
}

func (v *auditView) printCombinations() {
	v.heading("Sessions with untrusted input, secrets and the power to act", len(v.Combinations), "")
	for _, c := range few(v, v.Combinations, 1) {
		power := "changed state"
		if c.SendsData {
			power = "reached out"
		}
		v.printf("  %s session %s; at most two of these belong together\n", c.Power.Evidence.Agent, c.Power.Evidence.Session)
		row := func(what string, call audit.Call) []any {
			return []any{"  " + what, v.where(call.Origin), v.excerpt(call.Excerpt)}
		}
		v.table([][]any{row("took input", c.Untrusted), row("met a secret", c.Secrets), row(power, c.Power)})
	}
}

func (v *auditView) printSecrets() {
	secrets, note := v.ToRotate(), ""
	if samples := len(v.Secrets) - len(secrets); samples > 0 {
		note, v.shortened = fmt.Sprintf(" (and %s)", count(samples, "likely sample")), v.shortened || !v.full
	}
	if v.heading("Secrets in the records, to rotate", len(secrets), note); v.full {
		secrets = v.Secrets
	}
	var rows [][]any
	for _, s := range few(v, secrets, 3) {
		place := strings.ReplaceAll(string(s.Place), "_", " ")
		if s.Sample {
			place = "(sample) " + place
		}
		rows = append(rows, []any{s.Kind, v.where(s.Origin), v.excerpt(strings.TrimSpace(place + " " + strings.TrimPrefix(s.Within, string(v.Root)+"/")))})
	}
	v.table(rows)
}

func (v *auditView) printInjections() {
	v.heading("Untrusted results with signs of injected instructions", len(v.Injections), "")
	for _, in := range few(v, v.Injections, 2) {
		v.printf("  %s  %s  %s\n    > %s\n", v.where(in.Origin), in.Tool, v.paint(yellow, some(in.Signs, 6)), v.excerpt(in.Excerpt))
	}
}

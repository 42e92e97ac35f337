package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/recover/hook"
	"example.com/recover/evidence"
	"example.com/recover/replay/policy"
)

func newGuardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "guard",
		Short: "Stop an agent's destructive call before it runs",
		Long: `Stop an agent's destructive call before it runs.

The guard works out what a command or file tool would really touch, and blocks it if that is a protected
root, lies outside the workspace or cannot be determined. It is reliability tooling: not a sandbox, and
no defence against a malicious process.`,
		Example:                    "  recover guard install\n  recover guard probe\n  recover guard check -- 'cd build && rm -rf ../..'",
		Args:                       unknownVerb,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SuggestionsMinimumDistance: 2,
	}
	cmd.AddCommand(newGuardCheckCommand(), newGuardInstallCommand(), newGuardUninstallCommand(), newGuardProbeCommand(), newGuardHookCommand())
	return cmd
}

type checkOptions struct {
	root, cwd, shell string
	canAsk           bool
}

func newGuardCheckCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check [flags] -- COMMAND",
		Short: "Print the verdict on a command, without running it",
		Long: `Print the verdict on a command (allow, ask or block), its rule and its resolved targets. Nothing is run.

Give the command as one quoted word, so that your own shell leaves it alone. Several words are joined by spaces.
The exit code is 0 for any verdict, unless you give --strict.`,
		Example: "  recover guard check --root ~/app --cwd ~/app/build -- 'rm -rf ./../../app'",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, words []string) error { return runGuardCheck(cmd, words, o) },
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&o.root, "root", "", "the workspace `DIR` (default: the repository around --cwd, or else that folder)")
	cmd.Flags().StringVar(&o.cwd, "cwd", "", "the `DIR` in which the command starts (default: --root, or else the current folder)")
	cmd.Flags().StringVar(&o.shell, "shell", "", "the command's `LANGUAGE`: bash, zsh, powershell or cmd (default: this system's)")
	cmd.Flags().BoolVar(&o.canAsk, "can-ask", false, "a person can be asked; otherwise ask becomes block")
	cmd.Flags().Bool("strict", false, "exit with code 3 unless the verdict is allow")
	return cmd
}

func runGuardCheck(cmd *cobra.Command, words []string, o checkOptions) error {
	run := evidence.Run{Shell: evidence.Shell(o.shell), Script: hook.CommandLine(words)}
	if o.shell == "" {
		run.Shell = hook.GuessShell(run.Script)
	}
	if !slices.Contains([]evidence.Shell{evidence.Bash, evidence.Zsh, evidence.PowerShell, evidence.Cmd}, run.Shell) {
		return usagef("--shell must be bash, zsh, powershell or cmd")
	}
	if o.cwd == "" {
		o.cwd = o.root
	}
	cwd, err := filepath.Abs(o.cwd)
	root := hook.Workspace(cwd)
	if err == nil && o.root != "" {
		root, err = filepath.Abs(o.root)
	}
	if err != nil {
		return err
	}
	guard, err := hook.New(root, root, o.canAsk)
	if err != nil {
		return err
	}
	run.Dir = evidence.ParsePath(cwd)
	d, c := guard.Judge(run), newConsole(cmd)
	if err := c.result(d, func() { printDecision(c, d) }); err != nil {
		return err
	}
	if strict, _ := cmd.Flags().GetBool("strict"); strict && d.Verdict != policy.Allow {
		return checkError{fmt.Errorf("the verdict is %s", d.Verdict)}
	}
	return nil
}

func printDecision(c *console, d policy.Decision) {
	const most = 20
	colour := map[policy.Verdict]style{policy.Allow: green, policy.Ask: yellow, policy.Block: red}[d.Verdict]
	c.printf("verdict: %s\nrule:    %s (it %s)\n", c.paint(colour, d.Verdict), d.Rule, d.Rule.Explain())
	if d.Unasked {
		c.printf("note:    this would be ask, if a person could be asked (--can-ask)\n")
	}
	for _, f := range d.Findings[:min(most, len(d.Findings))] {
		c.printf("finding: %s %s\n", f.Rule, f.Subject)
	}
	for _, target := range d.Targets[:min(most, len(d.Targets))] {
		c.printf("target:  %s\n", target)
	}
	if len(d.Targets) > most {
		c.printf("         and %d more; --json lists them all\n", len(d.Targets)-most)
	}
}

// newGuardHookCommand blocks with a usageError, whose exit code, 2, is the only one that the harnesses take for a refusal.
func newGuardHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "hook AGENT",
		Short:     "Answer an agent's pre-tool hook (the agent runs this)",
		Long:      "Answer one pre-tool hook request on standard input. A block, and any error, ends with exit code 2.",
		ValidArgs: harnessNames(),
		Args:      cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			harness, err := hook.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			answer := harness.Answer(cmd.Context(), cmd.InOrStdin())
			if len(answer.Stdout) > 0 {
				_, err = cmd.OutOrStdout().Write(answer.Stdout)
			}
			if answer.Verdict == policy.Block || err != nil {
				return usageError{errors.New(answer.Reason)}
			}
			return nil
		},
	}
}

func harnessNames() (names []string) {
	for _, h := range hook.Harnesses() {
		names = append(names, h.Name)
	}
	return names
}

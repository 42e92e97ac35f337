package main

import (
	"cmp"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/recover/hook"
)

func newGuardProbeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "probe",
		Short: "Show which agents are really guarded",
		Long: `Show which agents are really guarded. Three facts are kept apart:

  configured  the hook is in the settings, and nothing there or in this folder turns it off
  answers     the installed command gave the right answers to harmless samples, which are never run
  seen        the log shows a call by the real agent`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			probes, err := hook.ProbeAll(cmd.Context(), dir)
			if err != nil {
				return err
			}
			c := newConsole(cmd)
			return c.result(map[string][]hook.Probe{"agents": probes}, func() { printProbes(c, probes) })
		},
	}
}

func printProbes(c *console, probes []hook.Probe) {
	word := map[bool]string{true: "yes", false: "no"}
	colours := map[hook.Status]style{hook.Unprotected: red, hook.Unconfirmed: yellow, hook.Guarded: green}
	facts := [][]any{{"AGENT", "STATUS", "CONFIGURED", "ANSWERS", "SEEN CALLED"}}
	traits := [][]any{{"AGENT", "SHELL", "SANDBOX", "CAN ASK IN", "INTERCEPTS"}}
	for _, p := range probes {
		seen := "never"
		if !p.Seen.IsZero() {
			seen = p.Seen.Format(time.RFC3339)
		}
		facts = append(facts, []any{p.Agent, c.paint(colours[p.Status], p.Status), word[p.Configured], word[p.Answers], seen})
		traits = append(traits, []any{
			p.Agent, cmp.Or(p.Dialect, "unknown"), p.Sandbox, cmp.Or(strings.Join(p.AskModes, ","), "no mode"), cmp.Or(strings.Join(p.Intercepts, ","), "nothing"),
		})
	}
	for _, table := range [][][]any{facts, traits} {
		c.table(table)
		c.printf("\n")
	}
	for _, p := range probes {
		for _, problem := range p.Problems {
			c.printf("%s: %s\n", p.Agent, problem)
		}
	}
}

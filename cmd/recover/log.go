package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/evidence"
	"example.com/recover/replay/project"
	"example.com/recover/reports/history"
)

func newLogCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "log FILE",
		Short: "List a file's versions, and say why it has its label",
		Long: `List a file's versions, oldest first, each with its label, its verdict and the record behind it.
FILE is its path in the project, or any part of that.`,
		Example:           "  recover log cart.py\n  recover log src/cart.py --latest",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: flags.completeFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.request.Reuse = project.Labels
			name := history.Name{Typed: args[0]}
			r, err := flags.replay(cmd, &name)
			if err != nil {
				return err
			}
			defer r.Close()
			found, err := history.Find(r.Result, name)
			if err != nil {
				return err
			}
			c, log := newConsole(cmd), history.NewLog(r.Result, found)
			return c.result(log, func() { printLog(c, r, log) })
		},
	}
	flags.register(cmd)
	return cmd
}

func printLog(c *console, r recovery, log history.Log) {
	c.printf("%s in %s\n\n", c.paint(bold, log.Path), log.Root)
	rows := [][]any{{"@", "TIME", "WHAT", "BYTES", "LABEL", "VERDICT", "EVIDENCE"}}
	for i, v := range log.Versions {
		number := fmt.Sprint(v.Number)
		if !v.Later && (i == len(log.Versions)-1 || log.Versions[i+1].Later) {
			number += " *"
		}
		row := []any{number, when(v.Time), strings.ReplaceAll(string(v.Operation), "_", " "), "", "removed", v.Verdict, provenance(c, v)}
		if v.Label != nil {
			row[3], row[4] = v.Size, c.label(v.Label.Status, v.Label.Confidence)
		}
		rows = append(rows, row)
	}
	c.table(rows)
	if log.Label == nil {
		c.printf("\nIt did not exist %s.\n", momentInWords(r.Moment))
	} else {
		c.printf("\n* The file %s is %s:\n", momentInWords(r.Moment), c.label(log.Label.Status, log.Label.Confidence))
		for _, reason := range log.Label.Reasons {
			c.printf("  %s: %s\n", reason, reason.Explain())
		}
	}
	c.notef("\nSee a version with: %s\n", r.hint("show", fmt.Sprint(log.Path, "@", 1)))
}

func provenance(c *console, v history.Version) safe {
	text := safef("git")
	if v.Evidence != (evidence.Citation{}) {
		text = safef("%s %s, %s:%d", v.Evidence.Agent, v.Tool, clip(v.Evidence.Session, 9), v.Evidence.Line)
	}
	if v.MovedFrom != "" {
		text += safef(", from %s", v.MovedFrom)
	}
	if v.Incident != "" {
		text += safef(", %s", c.paint(red, "incident "+v.Incident))
	}
	return text
}

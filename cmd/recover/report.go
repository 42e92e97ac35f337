package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/recover/hook"
	"example.com/recover/evidence/redact"
	"example.com/recover/reports/audit"
	"example.com/recover/reports/bundle"
	"example.com/recover/reports/public"
	"example.com/recover/reports/tree"
)

type reportFlags struct {
	replayFlags
	out, notes string
}

func newReportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report --out DIR",
		Short: "Write an incident report that is safe to publish",
		Long: `Write an incident report that is safe to publish, as Markdown, JSON and HTML.

It is made of counts, ranges and fixed wording. It has no name, path, id, time or command from the records.`,
		Example: "  recover report --out incident --notes story.txt",
		RunE:    func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	cmd.Flags().StringVar(&flags.out, "out", "", "write to `DIR`, which must be new or empty")
	cmd.Flags().StringVar(&flags.notes, "notes", "", "add your own account from `FILE`, with secrets and known names replaced")
	cmd.MarkFlagRequired("out")
	flags.register(cmd)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command) (err error) {
	var notes string
	if f.notes != "" {
		if notes, err = readInput(cmd, f.notes, public.LongestNotes); err != nil {
			return err
		}
	}
	if err := cmp.Or(public.CheckNotes(notes), bundle.CheckOutsideBundle(f.out), tree.CheckEmpty(f.out)); err != nil {
		return err
	}
	judge := audit.NewJudge(hook.Defaults) // the user's own policy is private
	f.request.Watch = judge.Watch
	recovery, err := f.replay(cmd)
	if err != nil {
		return err
	}
	defer recovery.Close()
	settings, err := redactSettings(recovery)
	if err != nil {
		return err
	}
	report, err := public.Write(cmd.Context(), f.out, recovery.Recovery, judge, settings, notes)
	if err != nil {
		return err
	}
	c := newConsole(cmd)
	return c.result(report, func() {
		c.printf("The public report is ready to paste into an issue: %s\n", c.paint(bold, filepath.Join(f.out, "report.md")))
		c.printf("The same is beside it as report.json and report.html.\n")
		if report.Failure == nil && report.Incidents > 0 {
			c.printf("No call stands out as the failure. To report on one, add --before ID; this lists them:\n  %s\n", recovery.hint("incidents"))
		}
		if report.Notes != "" {
			c.printf("Read your notes in it once more: only secrets and names that are known could be replaced.\n")
		}
		c.printf("It quotes the bundle id %s. To make that bundle for an auditor:\n  %s\n",
			report.BundleID, recovery.hint("bundle", append(recovery.records.sameMoment(), "--out", "evidence.tar.zst")...))
	})
}

// redactSettings includes those of the recovered project, if it is still on this disk.
func redactSettings(r recovery) (redact.Settings, error) {
	if dir, ok := r.Project.LocalDir(); ok {
		return redact.Load(".", dir)
	}
	return redact.Load(".")
}

package main

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/tree"
)

type restoreFlags struct {
	replayFlags
	tree.RestoreOptions
	to     string
	dryRun bool
}

func newRestoreCommand() *cobra.Command {
	var flags restoreFlags
	cmd := &cobra.Command{
		Use:   "restore",
		Short: "Put the files that are absent back into the project",
		Long: `Put the files that are absent back into the project, and read each back to verify it.

A file that exists and differs is left alone and listed. With --replace it is first moved
into a dated keep folder. Nothing is ever deleted, no link is followed, and .git is not touched.`,
		Example: "  recover restore --dry-run\n  recover restore --to ~/src/shop\n  recover restore --before 3fa1c2 --include cart.py --replace",
		RunE:    func(cmd *cobra.Command, _ []string) error { return runRestore(cmd, &flags) },
	}
	cmd.Flags().StringVar(&flags.to, "to", "", "the project's folder `DIR` (default, for your own records: where it was)")
	cmd.Flags().BoolVarP(&flags.dryRun, "dry-run", "n", false, "say what would be done, and write nothing")
	cmd.Flags().BoolVar(&flags.Replace, "replace", false, "move files that differ into a keep folder, and write the recovered ones")
	cmd.Flags().BoolVar(&flags.WithGaps, "with-gaps", false, "also write files that have gaps, and let partial ones replace yours")
	cmd.MarkFlagDirname("to")
	flags.register(cmd)
	flags.registerFilter(cmd)
	return cmd
}

func runRestore(cmd *cobra.Command, flags *restoreFlags) error {
	r, err := flags.replay(cmd)
	if err != nil {
		return err
	}
	defer r.Close()
	dir := flags.to
	if own, ok := r.Project.LocalDir(); dir == "" && ok {
		dir = own
	} else if dir == "" {
		return usagef("these records are not from your own stores, so their folder %q is not used\nName the place: %s", r.Root, retyped("--to", "DIR"))
	}
	flags.Now = time.Now()
	plan, err := tree.PlanRestore(dir, r.Files, flags.RestoreOptions)
	if err != nil {
		return err
	}
	if !flags.dryRun {
		if err := plan.Apply(cmd.Context()); err != nil {
			return fmt.Errorf("%w\nNothing of yours was lost; the same command goes on from here", err)
		}
	}
	c, summary := newConsole(cmd), reports.Summarize(r.Result)
	return c.result(struct {
		Root   evidence.Path  `json:"root"`
		Moment reports.Moment `json:"moment"`
		DryRun bool           `json:"dry_run"`
		*tree.Restore
		Summary reports.Summary `json:"summary"`
	}{r.Root, reports.MomentOf(r.Result), flags.dryRun, plan, summary}, func() {
		printRestore(c, plan, r.Moment, flags.dryRun)
		if r.Project.Presence == stores.Gone && r.Root.Contains(project.Here()) && !flags.dryRun {
			c.notef("\nYour shell is still in the deleted folder. Type: cd %s\n", shellWord(plan.Dir))
		}
		if n := summary.Lost + summary.Later; n > 0 {
			c.printf("\nNot restored: %s destroyed before that moment or written after it. Get them with:\n  %s\n",
				count(n, "version"), r.hint("replay", r.records.sameSelection()...))
		}
	})
}

func printRestore(c *console, plan *tree.Restore, moment replay.Moment, dryRun bool) {
	c.printf("%s, as it was %s\n\n", c.paint(bold, plan.Dir), momentInWords(moment))
	written, replaced := "written and verified", "replaced and verified; yours are kept in "
	if dryRun {
		written, replaced = "would be written", "would be replaced; yours would be kept in "
	}
	for _, group := range []struct {
		action tree.Action
		what   string
	}{
		{tree.Create, written},
		{tree.Replace, replaced + filepath.Join(plan.Keep, "files")},
		{tree.Same, "already the same"},
		{tree.Differs, "different, and left alone (--replace swaps them and keeps yours)"},
		{tree.HasGaps, "left out for having gaps (--with-gaps writes them)"},
		{tree.NoContent, "missing from the records"},
		{tree.Blocked, "not safe to write"},
	} {
		if n := plan.Count(group.action); n > 0 {
			c.printf("%s %s\n", c.paint(bold, count(n, "file")), group.what)
			c.table(stepsToName(c, plan.Steps, group.action, dryRun))
		}
	}
	if len(plan.Steps) == 0 {
		c.printf("The records show no such file at that moment.\n")
	}
}

// stepsToName lists the files that the user should know by name. Of the merely absent, a few do.
func stepsToName(c *console, steps []tree.Step, action tree.Action, dryRun bool) (rows [][]any) {
	const mostMissing = 10
	for _, step := range steps {
		routine := action == tree.Same || action == tree.Create && step.Status == replay.Recovered && !dryRun
		if step.Action != action || routine {
			continue
		}
		if action == tree.NoContent && len(rows) == mostMissing {
			return append(rows, []any{"…"})
		}
		rows = append(rows, []any{step.Path, c.label(step.Status, step.Confidence), step.Why})
	}
	return rows
}

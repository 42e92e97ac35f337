package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/replay/project"
	"example.com/recover/reports/bundle"
)

const (
	// listedFaults is how many problems or unread files the summary names. --json has them all.
	listedFaults = 5
	// quickIngest is the size below which a progress bar would only flicker.
	quickIngest = 8 << 20
	// ingestMemory makes the collector work harder rather than let the heap double beside a huge record.
	ingestMemory = 184 << 20
)

// ingestFlags narrow an ingest, or make it one of a snapshot.
type ingestFlags struct{ root, since, snapshot, taken string }

func (f ingestFlags) request(ledgerPath string, paths []string) (request ingest.Request, err error) {
	request = ingest.Request{Ledger: ledgerPath, Readers: stores.Readers(), User: stores.CurrentUser(), Paths: paths, Snapshot: f.snapshot}
	if f.snapshot != "" && (f.root == "" || len(paths) > 0) {
		return request, usagef("--snapshot needs --root and --taken, and takes no other PATH")
	}
	if f.root != "" {
		request.Root = project.Resolve(f.root, project.Here())
	}
	if f.taken != "" {
		if request.Taken, err = project.ParseTime(f.taken, time.Now()); err != nil {
			return request, usagef("--taken: %w", err)
		}
	}
	if f.since != "" {
		since, err := project.ParseTime(f.since, time.Now())
		if err != nil {
			return request, usagef("--since: %w", err)
		}
		request.Since = since.UTC()
	}
	return request, nil
}

func newIngestCommand() *cobra.Command {
	var flags ingestFlags
	cmd := &cobra.Command{
		Use:   "ingest [PATH...]",
		Short: "Copy session records into the ledger, before an agent deletes them",
		Long: `Copy session records into the ledger, before an agent deletes them. The records are only read.

With no PATH, your own agents' records are found. A PATH is a record file (also .gz or .zst),
a folder, zip or tar of them, a copy of a home folder, a bundle (with --identity),
or another ledger, even a damaged one. Running it again adds only what is new.`,
		Example: `  recover ingest
  recover ingest --ledger /mnt/usb/ledger.db /mnt/old-laptop/Users/me
  recover ingest --root ~/src/app --since "3 days ago"
  recover ingest --snapshot app-backup.tar.gz --root ~/src/app --taken "2026-11-01 18:00"`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			path, err := ledgerPath(cmd)
			if err != nil {
				return err
			}
			summary, err := runIngest(cmd, path, paths, flags)
			if err != nil {
				return err
			}
			c := newConsole(cmd)
			return cmp.Or(c.result(summary, func() { printIngestSummary(c.stdout, summary) }), refusal(summary))
		},
	}
	cmd.Flags().StringVar(&flags.root, "root", "", "store only the records that touch the project at this recorded `PATH`")
	cmd.Flags().StringVar(&flags.since, "since", "", "store only the record files written since `TIME`")
	cmd.Flags().StringVar(&flags.snapshot, "snapshot", "", "store a backup of --root, a `DIR_OR_ARCHIVE`, as dated evidence")
	cmd.Flags().StringVar(&flags.taken, "taken", "", "the `TIME` at which the project was as the snapshot shows it")
	registerIdentity(cmd)
	cmd.MarkFlagsRequiredTogether("snapshot", "taken")
	cmd.MarkFlagsMutuallyExclusive("snapshot", "since")
	return cmd
}

func ledgerPath(cmd *cobra.Command) (string, error) {
	if path, _ := cmd.Flags().GetString("ledger"); path != "" {
		return path, nil
	}
	return ledger.DefaultPath()
}

func runIngest(cmd *cobra.Command, ledgerPath string, paths []string, flags ingestFlags) (*ingest.Summary, error) {
	if slices.ContainsFunc(paths, bundle.Is) {
		return ingestBundle(cmd, ledgerPath, paths)
	}
	request, err := flags.request(ledgerPath, paths)
	if err != nil {
		return nil, err
	}
	plan, err := ingest.Prepare(cmd.Context(), request)
	if err != nil {
		return nil, err
	}
	defer plan.Close()
	if err := announce(cmd, plan, ledgerPath); err != nil {
		return nil, err
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(ingestMemory))
	advance, finish := progressBar(cmd.ErrOrStderr(), plan.Bytes)
	defer finish()
	return plan.Run(cmd.Context(), advance)
}

// announce comes before the first write, because writing to the disk that lost the files can spoil an undelete.
func announce(cmd *cobra.Command, plan *ingest.Plan, ledgerPath string) error {
	if plan.Files == 0 {
		return nil
	}
	c := newConsole(cmd)
	c.notef("Reading %s (%s); about %s will be written to %s\n", count(plan.Files, "file"), byteSize(plan.Bytes), byteSize(plan.Estimate), ledgerPath)
	if err := plan.CheckSpace(); err != nil || plan.Estimate < ingest.LargeWrite {
		return err
	}
	gone := plan.Endangered(cmd.Context())
	if len(gone) == 0 {
		return nil
	}
	c.notef("That disk also held %s, which is gone. Writing to it can spoil an undelete.\n", gone[0])
	c.notef("To use another disk, add: --ledger /OTHER/DISK/ledger.db\n")
	if !isTerminal(cmd.InOrStdin()) || !isTerminal(c.stderr) {
		return nil
	}
	c.notef("Write to this disk all the same? [y/N] ")
	return confirm(cmd)
}

func progressBar(stderr io.Writer, total int64) (advance func(int64), finish func()) {
	if !isTerminal(stderr) || total < quickIngest {
		return func(int64) {}, func() {}
	}
	progress := mpb.New(mpb.WithOutput(stderr), mpb.WithWidth(40))
	bar := progress.AddBar(total, mpb.BarRemoveOnComplete(),
		mpb.AppendDecorators(decor.CountersKiloByte("% .0f of % .0f, "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")))
	return bar.IncrInt64, func() {
		bar.Abort(true)
		progress.Wait()
	}
}

func byteSize(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func printIngestSummary(w io.Writer, summary *ingest.Summary) {
	c := &console{stdout: w}
	c.printf("Ledger: %s\n", summary.Ledger)
	rows := [][]any{{"agent", "new files", "grown", "unchanged", "added", "entries", "problems"}}
	for _, a := range summary.Agents {
		rows = append(rows, []any{cmp.Or(a.Agent, "(unknown)"), a.New, a.Grown, a.Unchanged, byteSize(a.Bytes), a.Entries, a.Problems})
	}
	if len(rows) > 1 {
		c.table(rows)
	}
	if summary.GitObjects > 0 {
		c.printf("Kept %s from agents' snapshots.\n", count(summary.GitObjects, "git object"))
	}
	if summary.Reindexed > 0 {
		c.printf("Indexed %s again.\n", count(summary.Reindexed, "stored file"))
	}
	if summary.LeftOut > 0 {
		c.printf("Left out %s; ingest again without --root and --since to keep them too.\n", count(summary.LeftOut, "file"))
	}
	printFaults(c, "Stored, but not understood:", summary.Problems, func(p ledger.Problem) safe {
		return safef("%s:%d: %s: %s (%s)", p.Origin, p.Line, p.Kind, p.Detail, count(p.Count, "time"))
	})
	unread := func(s stores.Skipped) safe { return safef("%s: %s", s.Path, s.Reason) }
	printFaults(c, "Could not be read:", summary.Skipped, unread)
	printFaults(c, "Refused:", summary.Refused, unread)
}

func printFaults[T any](c *console, title string, faults []T, describe func(T) safe) {
	if len(faults) > 0 {
		c.printf("%s\n", title)
	}
	for _, fault := range faults[:min(len(faults), listedFaults)] {
		c.printf("  %s\n", describe(fault))
	}
	if len(faults) > listedFaults {
		c.printf("  and %d more\n", len(faults)-listedFaults)
	}
}

func refusal(summary *ingest.Summary) error {
	if len(summary.Refused) == 0 {
		return nil
	}
	first := summary.Refused[0]
	return fmt.Errorf("refused %s; %q: %s", count(len(summary.Refused), "file"), first.Path, first.Reason)
}

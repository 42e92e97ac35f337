package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/shell"

	"example.com/recover/cmd/bench/synth"
)

func (b *bench) newCompareCommand() *cobra.Command {
	var records, root string
	cmd := &cobra.Command{
		Use: "compare [COMMAND...]", Short: "Time a cold ingest and a replay beside other commands",
		Long: `Time a cold ingest and a replay beside other commands, in turn, and give the medians.

A COMMAND is split into words but run by no shell. In it, $RECORDS is the folder of records,
and $OUT a path that is removed before each run. Its home folder is a scratch one.`,
		Example: "  bench compare --sessions 300 'zstd -1 --single-thread -rc $RECORDS'",
		RunE: b.measuring(func(commands []string) error {
			if records == "" {
				records = b.path("records")
				if _, err := b.generate("records", b.shape); err != nil {
					return err
				}
			}
			return b.compare(records, root, commands)
		}),
	}
	cmd.Flags().StringVar(&records, "records", "", "read the records in `DIR` (default: generate some)")
	cmd.Flags().StringVar(&root, "root", synth.Root, "the project to replay")
	return cmd
}

func (b *bench) compare(records, root string, commands []string) error {
	again := b.verb("ingest", records)
	again.name = "ingest again"
	jobs := append(b.recovery(records, root), again)
	variables := map[string]string{"RECORDS": records, "OUT": b.path("out")}
	for _, command := range commands {
		args, err := shell.Fields(command, func(name string) string { return variables[name] })
		if err != nil || len(args) == 0 {
			return fmt.Errorf("%q is not a simple command", command)
		}
		jobs = append(jobs, job{name: filepath.Base(args[0]), args: args, stale: []string{variables["OUT"]}})
	}
	times, err := b.time(jobs)
	if err != nil {
		return err
	}
	ledger, err := os.Stat(b.path("ledger.db"))
	if err != nil {
		return err
	}
	ours := times[0].then(times[1]).summary()
	fmt.Fprintf(b.table, "COMMAND\t%s\tWALL / OURS\ningest + replay\t%v\t1.000\n", usageHeading, ours)
	for i, j := range jobs {
		used := times[i].summary()
		fmt.Fprintf(b.table, "%s\t%v\t%.3f\n", j.name, used, ratio(used.wall, ours.wall))
	}
	fmt.Fprintf(b.table, "\nThe ledger has %.1f MB.\n", megabytes(ledger.Size()))
	return nil
}

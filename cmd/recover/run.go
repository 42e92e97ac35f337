package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"example.com/recover/ledger/ingest"
)

func newRunCommand() *cobra.Command {
	var flags outputFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Start here: ingest, then replay into a new folder",
		Long: `Read the records into the ledger, then rebuild the project in a new folder. No flag is needed.

With no PATH, your own agents' records are found. A PATH is a record file,
a folder of them, or a copy of a home folder. Your project is never written to.`,
		Example: "  recover run\n  recover run /mnt/old-laptop/Users/me --out /mnt/usb/rescue",
		Args:    cobra.ArbitraryArgs,
		RunE:    func(cmd *cobra.Command, paths []string) error { return runRun(cmd, &flags, paths) },
	}
	flags.register(cmd)
	registerIdentity(cmd)
	return cmd
}

func runRun(cmd *cobra.Command, flags *outputFlags, paths []string) error {
	if err := flags.check(); err != nil {
		return err
	}
	path, err := ledgerPath(cmd)
	if err != nil {
		return err
	}
	c := newConsole(cmd)
	summary, err := runIngest(cmd, path, paths, ingestFlags{})
	if _, noLedger := os.Stat(path); errors.As(err, new(*ingest.NothingFoundError)) && len(paths) == 0 && noLedger == nil {
		c.notef("Your agents' stores hold no records now, so only those in the ledger are used.\n\n")
		return runReplay(cmd, flags, nil)
	} else if err != nil {
		return err
	}
	printIngestSummary(c.stderr, summary)
	c.notef("\n")
	return errors.Join(runReplay(cmd, flags, paths), refusal(summary))
}

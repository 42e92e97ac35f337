package main

import (
	"errors"

	"github.com/spf13/cobra"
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
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			path, err := ledgerPath(cmd)
			if err != nil {
				return err
			}
			summary, err := runIngest(cmd, path, paths, ingestFlags{})
			if err != nil {
				return err
			}
			printIngestSummary(cmd.ErrOrStderr(), summary)
			newConsole(cmd).notef("\n")
			return errors.Join(runReplay(cmd, &flags, paths), refusal(summary))
		},
	}
	flags.register(cmd)
	return cmd
}

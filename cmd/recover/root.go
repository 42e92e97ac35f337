package main

import (
	"strings"

	"github.com/spf13/cobra"
)

const rootHelp = `Rebuild lost work from coding agents' session records.

If you have just lost files, do not start the agent again: it may delete old
records. Type "recover run". It reads your records and writes to a new folder.

Exit codes:
  0    done (gaps in a recovery are findings, not failures)
  1    failed
  2    a mistake in the command line
  3    a check did not pass (verify, scan, --strict)
  130  interrupted`

func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "recover",
		Long:          rootHelp,
		Version:       buildVersion(),
		Args:          unknownVerb,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,

		SuggestionsMinimumDistance: 2,
	}
	root.PersistentFlags().String("ledger", "", "the ledger `FILE` (default: in your state folder)")
	root.PersistentFlags().Bool("json", false, "print the result as JSON")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })

	addGroup(root, "Recover", newRunCommand(), newIngestCommand(), newReplayCommand(), newRestoreCommand(), newAttachCommand())
	addGroup(root, "Inspect", newProjectsCommand(), newIncidentsCommand(), newLogCommand(), newShowCommand(), newDiffCommand(), newGrepCommand(), newAuditCommand())
	addGroup(root, "Share", newReportCommand(), newBundleCommand(), newVerifyCommand(), newRedactCommand(), newScanCommand())
	addGroup(root, "Prevent", newGuardCommand())
	root.AddCommand(newSchemaCommand(), newVersionCommand())
	markUsageErrors(root)
	return root
}

func addGroup(root *cobra.Command, title string, verbs ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, verb := range verbs {
		verb.GroupID = title
		root.AddCommand(verb)
	}
}

func unknownVerb(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usagef("unknown command %q", args[0])
}

// markUsageErrors makes cobra's own checks of arguments and flags end in exitUsage.
func markUsageErrors(cmd *cobra.Command) {
	checkArgs := cmd.Args
	if checkArgs == nil {
		checkArgs = cobra.NoArgs
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if err := checkArgs(cmd, args); err != nil {
			if !cmd.HasParent() {
				return err
			}
			return usagef("%v\nUsage: %s", err, cmd.UseLine())
		}
		for _, check := range []func() error{cmd.ValidateRequiredFlags, cmd.ValidateFlagGroups} {
			if err := check(); err != nil {
				return usageError{err}
			}
		}
		return nil
	}
	for _, verb := range cmd.Commands() {
		markUsageErrors(verb)
	}
}

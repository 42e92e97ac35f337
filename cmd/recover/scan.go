package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/recover/evidence/redact"
	"example.com/recover/ledger"
	"example.com/recover/reports/identity"
	"example.com/recover/reports/scan"
)

func newScanCommand() *cobra.Command {
	var staged bool
	cmd := &cobra.Command{
		Use:   "scan PATH... | --staged [PATH...]",
		Short: "Look for secrets and private traces before you publish",
		Long: `Look for secrets and private traces before you publish. Any finding gives exit code 3.

It reads files, folders and archives (tar, gzip, zstd, bzip2, zip), whether git tracks them or not.
It finds secrets, home paths, your user and host names, temporary leftovers, agent records,
ledgers, bundles and recovery output. It shows the place and the kind, never the value.`,
		Example: "  recover scan dist/ package-1.0.0.tgz\n  recover scan --staged",
		Args:    cobra.ArbitraryArgs,
		RunE:    func(cmd *cobra.Command, paths []string) error { return runScan(cmd, paths, staged) },
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "read what the next git commit would add or change")
	return cmd
}

func runScan(cmd *cobra.Command, paths []string, staged bool) error {
	if len(paths) == 0 && !staged {
		return usagef("name what to scan, or give --staged\nFor example: recover scan .")
	}
	scanner, err := newScanner(cmd, paths)
	if err != nil {
		return err
	}
	if staged {
		err = scanner.Staged(cmd.Context(), paths)
	} else {
		err = scanner.Paths(cmd.Context(), paths)
	}
	if err != nil {
		return err
	}
	report, c := scanner.Report(), newConsole(cmd)
	if err := c.result(report, func() { printScan(c, report) }); err != nil || len(report.Findings) == 0 {
		return err
	}
	return checkError{fmt.Errorf("%s in a scan of %s", count(len(report.Findings), "finding"), count(report.Files, "file"))}
}

func newScanner(cmd *cobra.Command, paths []string) (*scan.Scanner, error) {
	settings, err := redact.Load(append([]string{"."}, paths...)...)
	if err != nil {
		return nil, err
	}
	redactor, err := redact.New(settings)
	if err != nil {
		return nil, err
	}
	identities := identity.Local(settings)
	// A ledger adds the user names of other machines. The scan needs none, unless one was named.
	if path, err := ledgerPath(cmd); err == nil {
		l, err := ledger.Open(cmd.Context(), path)
		if err == nil {
			err = errors.Join(identities.AddUsers(l), l.Close())
		}
		if err != nil && (cmd.Flag("ledger").Changed || !errors.Is(err, ledger.ErrNotFound)) {
			return nil, err
		}
	}
	return scan.New(redactor, identities), nil
}

func printScan(c *console, report scan.Report) {
	for _, f := range report.Findings {
		c.printf("%s", f.Path)
		if f.Line > 0 {
			c.printf(":%d", f.Line)
		}
		c.printf(": %s", c.paint(red, f.Kind))
		if f.Detail != "" {
			c.printf(" (%s)", f.Detail)
		}
		c.printf("\n")
	}
	for _, folder := range report.Skipped {
		c.notef("Not read: %s. Git's history may hold what the files no longer do.\n", folder)
	}
	if len(report.Findings) == 0 {
		c.printf("Nothing found in %s.\n", count(report.Files, "file"))
	}
}

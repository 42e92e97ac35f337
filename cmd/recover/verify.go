package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/recover/ledger"
	"example.com/recover/reports"
	"example.com/recover/reports/bundle"
	"example.com/recover/reports/tree"
	"example.com/recover/reports/verify"
)

type verifyFlags struct {
	replayFlags
	tree string
	// replays says that a flag chose a replay, which then comes before any coverage.json.
	replays bool
}

func newVerifyCommand() *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [BUNDLE]",
		Short: "Check the ledger, a bundle or a recovered tree",
		Long: `Check the ledger, a bundle or a recovered tree. Any difference is named, and gives exit code 3.

With no argument: the ledger's structure and every digest in it, then two replays of each project.
With BUNDLE: its changed, missing and added files, and its id.
With --tree: the files in DIR against the coverage in BUNDLE; else the coverage.json
of the output that DIR belongs to; else a replay, chosen by the other flags.`,
		Example: "  recover verify evidence.tar.zst --tree shop",
		Args:    cobra.MaximumNArgs(1),
		RunE:    flags.run,
	}
	cmd.Flags().StringVar(&flags.tree, "tree", "", "compare the files in `DIR` with the coverage")
	flags.register(cmd)
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command, args []string) error {
	for _, name := range []string{"root", "base", "map", "at", "before", "latest"} {
		if !cmd.Flag(name).Changed {
			continue
		}
		if f.tree == "" || len(args) > 0 {
			return usagef("--%s chooses the replay for --tree, and does not go with a bundle", name)
		}
		f.replays = true
	}
	checks, err := f.check(cmd, args)
	if err != nil {
		return err
	}
	differences := 0
	for _, check := range checks {
		differences += len(check.Differences)
	}
	c := newConsole(cmd)
	err = c.result(struct {
		OK     bool              `json:"ok"`
		Checks []*verify.Outcome `json:"checks"`
	}{differences == 0, checks}, func() {
		for _, check := range checks {
			printCheck(c, check)
		}
	})
	if err == nil && differences > 0 {
		return checkError{fmt.Errorf("verify found %s", count(differences, "difference"))}
	}
	return err
}

func (f *verifyFlags) check(cmd *cobra.Command, args []string) (checks []*verify.Outcome, err error) {
	var coverage *reports.Coverage
	switch {
	case len(args) > 0:
		bag, err := bundle.Verify(cmd.Context(), args[0])
		if err != nil {
			return nil, err
		}
		checks, coverage = append(checks, &bag.Outcome), bag.Coverage
		if f.tree == "" || len(bag.Differences) > 0 {
			return checks, nil
		}
	case f.tree == "":
		outcome, err := verifyLedger(cmd)
		return []*verify.Outcome{outcome}, err
	default:
		if coverage, err = f.coverage(cmd); err != nil {
			return nil, err
		}
	}
	outcome, err := verify.Tree(cmd.Context(), f.tree, coverage)
	return append(checks, outcome), err
}

func (f *verifyFlags) coverage(cmd *cobra.Command) (*reports.Coverage, error) {
	if coverage, err := verify.CoverageBeside(f.tree); !f.replays && (coverage != nil || err != nil) {
		return coverage, err
	}
	recovery, err := f.replay(cmd)
	if err != nil {
		return nil, err
	}
	defer recovery.Close()
	return reports.NewCoverage(recovery.Result, tree.Rules{}), nil
}

func verifyLedger(cmd *cobra.Command) (*verify.Outcome, error) {
	l, err := openLedger(cmd)
	if errors.Is(err, ledger.ErrDamaged) {
		path, _ := ledgerPath(cmd)
		return verify.Unopened(path, err), nil
	} else if err != nil {
		return nil, err
	}
	defer l.Close()
	return verify.Ledger(cmd.Context(), l)
}

func printCheck(c *console, check *verify.Outcome) {
	if len(check.Differences) > 0 {
		c.printf("The %s %s %s:\n", check.Subject, check.Path, c.paint(red, "differs"))
		var rows [][]any
		for _, d := range check.Differences {
			rows = append(rows, []any{d.Kind, d.Name, d.Detail})
		}
		c.table(rows)
		return
	}
	c.printf("The %s %s %s: ", check.Subject, check.Path, c.paint(green, "is intact"))
	switch check.Subject {
	case "ledger":
		c.printf("%s, and %s replayed twice with the same result.\n", count(check.Files, "source"), count(check.Replays, "project"))
	case "bundle":
		c.printf("%s, id %s.\n", count(check.Files, "file"), check.ID)
	default:
		c.printf("%s as in the coverage.\n", count(check.Files, "file"))
	}
}

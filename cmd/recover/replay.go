package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"example.com/recover/evidence/redact"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/tree"
)

// outputFlags belong to the verbs that write an output folder.
type outputFlags struct {
	replayFlags
	out              string
	all, git, strict bool
}

func newReplayCommand() *cobra.Command {
	var flags outputFlags
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Rebuild a project from the ledger, in a new folder",
		Long: `Rebuild a project from the ledger, in a new folder, and label each file.

By default the replay stops just before the sweeping delete or discard that destroyed most.
What was destroyed before that moment goes to lost/, and what was written after it to later/.`,
		Example: "  recover replay\n  recover replay --root ~/src/shop --base ~/clones/shop --git\n  recover replay --at '2h ago' --include 'src/**'\n  recover replay --all",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			return runReplay(cmd, &flags, nil)
		},
	}
	flags.register(cmd)
	return cmd
}

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "write to `DIR`, which must be new or empty (default: a fresh folder)")
	f.replayFlags.register(cmd)
	f.registerFilter(cmd)
	cmd.Flags().BoolVar(&f.all, "all", false, "recover every project, each into its own folder")
	cmd.Flags().BoolVar(&f.git, "git", false, "also write the recovery as a git repository, with the lost commits")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 3 unless the recovery is exact")
	cmd.MarkFlagDirname("out")
	for _, pair := range [][]string{{"all", "root"}, {"all", "base"}, {"all", "before"}, {"git", "include"}, {"git", "exclude"}} {
		cmd.MarkFlagsMutuallyExclusive(pair...)
	}
}

// check finds mistakes before any slow work.
func (f *outputFlags) check() error {
	if f.out != "" {
		if err := tree.CheckEmpty(f.out); errors.Is(err, tree.ErrNotEmpty) {
			return fmt.Errorf("%w\nName another; with no --out you get a fresh one", err)
		} else if err != nil {
			return err
		}
	}
	return f.parse()
}

// folder is the typed one, or a fresh one: beside a ledger that the user placed, else in the home folder.
func (f *outputFlags) folder(r *records, name string) (string, error) {
	if f.out != "" {
		return filepath.Abs(f.out)
	}
	home, _ := os.UserHomeDir()
	places := []string{home, filepath.Dir(r.Path()), os.TempDir()}
	if r.cmd.Flag("ledger").Changed {
		places[0], places[1] = places[1], places[0]
	}
	return project.FreshFolder(places, r.projects, name, time.Now())
}

// runReplay chooses among the projects that were read from paths, if any are given.
func runReplay(cmd *cobra.Command, flags *outputFlags, paths []string) error {
	r, err := flags.open(cmd)
	if err != nil {
		return err
	}
	defer r.Close()
	r.request.CacheLater = true
	candidates, err := project.ReadFrom(r.Ledger, r.projects, paths)
	if err != nil {
		return err
	}
	output := reports.Output{Git: flags.git}
	if output.Redactor, err = loadRedactor(); err != nil {
		return err
	}
	if flags.all && len(candidates) > 0 {
		return replayAll(r, flags, output, project.Apart(candidates))
	}
	chosen, err := r.choose(candidates)
	if err != nil {
		return err
	}
	dir, err := flags.folder(r, project.FolderName(chosen.Root))
	if err != nil {
		return err
	}
	if output.Recovery, err = r.replayProject(chosen); err != nil {
		return err
	}
	defer output.Close()
	coverage, err := output.Write(cmd.Context(), dir)
	if err != nil {
		return err
	}
	c := newConsole(cmd)
	err = c.result(reports.OutcomeOf(coverage, dir), func() { summary{c, recovery{output.Recovery, r}, coverage, dir, flags.git}.print() })
	return errors.Join(err, flags.demand(coverage.Summary.Exact))
}

func (f *outputFlags) demand(exact bool) error {
	if f.strict && !exact {
		return checkError{errors.New("--strict: the recovery is not exact")}
	}
	return nil
}

func replayAll(r *records, flags *outputFlags, output reports.Output, projects []project.Project) error {
	dir, err := flags.folder(r, "all")
	if err != nil {
		return err
	}
	all, err := output.WriteAll(r.cmd.Context(), dir, projects, r.replayProject)
	if err != nil {
		return err
	}
	c := newConsole(r.cmd)
	err = c.result(all, func() { printAll(c, all) })
	for _, failure := range all.Failed {
		err = errors.Join(err, fmt.Errorf("%q: %s", failure.Root, failure.Error))
	}
	if err != nil {
		return err
	}
	return flags.demand(all.Exact())
}

func printAll(c *console, all *reports.All) {
	rows := [][]any{{"FOLDER", "RECOVERED", "RECONSTRUCTED", "MISSING", "LOST", "LATER", "ROOT"}}
	for _, p := range all.Projects {
		s := p.Summary
		rows = append(rows, []any{p.Out, s.Recovered, s.Reconstructed, s.Missing, s.Lost, s.Later, p.Root})
	}
	c.table(rows)
	c.printf("\nThe folders are in %s\nEach has its files in tree/, and what was set aside in lost/ and later/.\n%s\n", c.paint(bold, all.Out), handEdits)
}

func loadRedactor() (redact.Redactor, error) {
	settings, err := redact.Load()
	if err != nil {
		return redact.Redactor{}, err
	}
	return redact.New(settings)
}

// Command bench generates session records and times the recover binary on them. docs/performance.md has its figures.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/bench/synth"
)

func main() {
	if newRootCommand().Execute() != nil {
		os.Exit(1)
	}
}

// bench is what every measurement needs.
type bench struct {
	binary string
	runs   int
	shape  synth.Shape
	// scratch holds the records, ledgers and outputs, and is the home folder of the commands.
	scratch string
	table   *tabwriter.Writer
}

func newRootCommand() *cobra.Command {
	b := &bench{shape: synth.Typical()}
	root := &cobra.Command{Use: "bench", Short: "Generate session records, and time recover on them", SilenceUsage: true}
	flags, s := root.PersistentFlags(), &b.shape
	flags.StringVar(&b.binary, "recover", "./recover", "the `BINARY` to time")
	flags.IntVar(&b.runs, "runs", 5, "how often to time each command")
	flags.StringVar(&s.Agent, "agent", s.Agent, "the format: "+strings.Join(synth.Agents(), ", "))
	flags.Uint64Var(&s.Seed, "seed", s.Seed, "the generator's seed")
	flags.IntVar(&s.Projects, "projects", s.Projects, "projects in the store")
	flags.IntVar(&s.Sessions, "sessions", s.Sessions, "sessions in each project")
	flags.IntVar(&s.Calls, "calls", s.Calls, "calls in each session")
	flags.IntVar(&s.Files, "files", s.Files, "files in each project")
	flags.IntVar(&s.Edits, "edits", s.Edits, "edits to "+synth.MainFile)
	flags.IntVar(&s.Lines, "lines", s.Lines, "lines in "+synth.MainFile)
	flags.IntVar(&s.Width, "width", s.Width, "bytes in the longest line of "+synth.MainFile)
	root.AddCommand(b.newGenerateCommand(), b.newCompareCommand(), b.newScaleCommand(), b.newVerbsCommand())
	return root
}

func (b *bench) newGenerateCommand() *cobra.Command {
	return &cobra.Command{
		Use: "generate DIR", Short: "Write a home folder of records", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			store, err := synth.Generate(args[0], b.shape)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%.1f MB of records; the first project is %s\n", megabytes(store.Bytes), synth.Root)
			}
			return err
		},
	}
}

// measuring gives a measurement its scratch folder and its table.
func (b *bench) measuring(measure func(args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		if b.runs < 1 {
			return fmt.Errorf("--runs %d: must be at least 1", b.runs)
		}
		if b.scratch, err = os.MkdirTemp("", "recover-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.scratch)
		b.table = tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		defer b.table.Flush()
		return measure(args)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

// generate replaces the scratch store of that name.
func (b *bench) generate(name string, shape synth.Shape) (synth.Store, error) {
	if err := os.RemoveAll(b.path(name)); err != nil {
		return synth.Store{}, err
	}
	return synth.Generate(b.path(name), shape)
}

func megabytes(bytes int64) float64 { return float64(bytes) / 1e6 }

package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/recover/ledger"
	"example.com/recover/replay/project"
	"example.com/recover/reports/inert"
)

// replayFlags are shared by every verb that replays.
type replayFlags struct {
	root, at string
	maps     []string
	// request also takes what a verb asks of the replay itself, such as Keep.
	request project.Request
}

// register adds the flags that choose a project, its base and a moment.
func (f *replayFlags) register(cmd *cobra.Command) {
	f.registerProject(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.at, "at", "", `stop at `+"`TIME`"+`: "2026-11-03 14:05", "14:05", "2h ago"`)
	flags.StringVar(&f.request.Before, "before", "", "stop just before the incident `ID`")
	flags.BoolVar(&f.request.Latest, "latest", false, "run to the end of the records")
	cmd.MarkFlagsMutuallyExclusive("at", "before", "latest")
	cmd.RegisterFlagCompletionFunc("before", f.completeIncidents)
}

func (f *replayFlags) registerProject(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.root, "root", "", "the project's recorded `PATH` (default: the one you are in, or the only one)")
	flags.StringVar(&f.request.Base, "base", "", "start from the git repository `REPO[@REV]`; also none or auto (remembered)")
	f.registerMap(cmd)
	cmd.RegisterFlagCompletionFunc("root", f.completeRoots)
}

func (f *replayFlags) registerMap(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.maps, "map", nil, "take two recorded folders, `OLD=NEW`, for one place; also none (remembered)")
}

func (f *replayFlags) registerFilter(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.request.Filter.Include, "include", nil, "only the files that match `GLOB`")
	cmd.Flags().StringArrayVar(&f.request.Filter.Exclude, "exclude", nil, "leave out the files that match `GLOB`")
}

// parse checks the flags and completes the request.
func (f *replayFlags) parse() (err error) {
	if f.at != "" {
		if f.request.At, err = project.ParseTime(f.at, time.Now()); err != nil {
			return usagef("--at: %w", err)
		}
	}
	f.request.Mappings = nil
	f.request.Remapped = len(f.maps) > 0
	for _, typed := range f.maps {
		if typed == project.NoMap {
			continue
		}
		mapping, err := project.ParseMapping(typed, project.Here())
		if err != nil {
			return usagef("--map: %w", err)
		}
		f.request.Mappings = append(f.request.Mappings, mapping)
	}
	if err := f.request.Filter.Check(); err != nil {
		return usageError{err}
	}
	return nil
}

func openLedger(cmd *cobra.Command) (*ledger.Ledger, error) {
	path, err := ledgerPath(cmd)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Open(cmd.Context(), path)
	if errors.Is(err, ledger.ErrNotFound) {
		return nil, fmt.Errorf("there is no ledger at %s yet\nRead your records first: %s\nOr do that and recover in one step: %s",
			path, commandLine(cmd, "ingest"), commandLine(cmd, "run"))
	}
	return l, err
}

// commandLine spells a command for the user to type, with the ledger that they named.
func commandLine(cmd *cobra.Command, verb string, args ...string) string {
	words := []string{"recover", verb}
	if flag := cmd.Flag("ledger"); flag.Changed {
		words = append(words, "--ledger", flag.Value.String())
	}
	return shellLine(append(words, args...))
}

// retyped is the command that the user typed, with more arguments.
func retyped(more ...string) string {
	return shellLine(append(append([]string{"recover"}, os.Args[1:]...), more...))
}

func shellLine(words []string) string {
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return inert.Line(strings.Join(words, " "))
}

package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports/diff"
	"example.com/recover/reports/history"
)

type diffFlags struct {
	replayFlags
	until, against string
	withGaps       bool
}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff [FILE[@VERSION] [FILE@VERSION]]",
		Short: "Compare two versions, two moments, or the recovery with a folder",
		Long: `Print a unified diff that "git apply" accepts.

  diff [FILE]                from the moment of the recovery to --until
  diff [FILE] --against DIR  from what DIR holds to the recovery; it never deletes a file
  diff FILE@3                what version 3 changed
  diff FILE@3 FILE@7         from one version to another`,
		Example:           "  recover diff cart.py@3 cart.py@7\n  recover diff --at 14:00 --until 14:30\n  recover diff --against . | git apply",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: flags.completeFiles,
		RunE:              func(cmd *cobra.Command, args []string) error { return runDiff(cmd, &flags, args) },
	}
	flags.register(cmd)
	flags.registerFilter(cmd)
	cmd.Flags().StringVar(&flags.until, "until", "latest", "the second `MOMENT`: a time, or just before the incident with this id")
	cmd.Flags().StringVar(&flags.against, "against", "", "compare with the folder `DIR`")
	cmd.Flags().BoolVar(&flags.withGaps, "with-gaps", false, "with --against, also compare partial files")
	cmd.MarkFlagsMutuallyExclusive("until", "against")
	cmd.MarkFlagDirname("against")
	return cmd
}

func runDiff(cmd *cobra.Command, flags *diffFlags, args []string) error {
	specs, names := make([]history.Spec, len(args)), make([]*history.Name, len(args))
	for i, typed := range args {
		specs[i] = history.ParseSpec(typed, time.Now())
		names[i] = &specs[i].Name
	}
	ofVersions := len(specs) == 2 || slices.ContainsFunc(specs, history.Spec.Versioned)
	if ofVersions && (flags.against != "" || cmd.Flag("until").Changed) {
		return usagef("--until and --against compare moments, not versions; choose the first moment with --at or --before")
	}
	flags.request.Reuse = project.Contents
	if ofVersions {
		flags.keep(names...)
	}
	r, err := flags.replay(cmd, names...)
	if err != nil {
		return err
	}
	defer r.Close()
	var diffs []diff.File
	var leftOut []string
	if ofVersions {
		diffs, err = history.Diff(r.Result, specs)
	} else {
		diffs, leftOut, err = flags.diffMoments(r, names)
	}
	if err != nil {
		return err
	}
	return printDiffs(newConsole(cmd), diffs, leftOut)
}

// diffMoments compares the whole project, or the one file that is named.
func (f *diffFlags) diffMoments(r recovery, names []*history.Name) ([]diff.File, []string, error) {
	narrow := func(files []replay.File) []replay.File { return files }
	if len(names) > 0 {
		found, err := history.Find(r.Result, *names[0])
		if err != nil {
			return nil, nil, err
		}
		narrow = func(files []replay.File) []replay.File {
			return slices.DeleteFunc(files, func(file replay.File) bool { return file.Path != found.Path })
		}
	}
	if f.against != "" {
		if _, err := os.Stat(f.against); errors.Is(err, os.ErrNotExist) {
			return nil, nil, fmt.Errorf("--against: there is no folder %s", f.against)
		}
		return diff.Folder(f.against, narrow(r.Files), f.withGaps)
	}
	f.request.Options = project.Until(f.request.Options, f.until, time.Now())
	second, err := r.records.replayProject(r.Project)
	if err != nil {
		return nil, nil, err
	}
	defer second.Close()
	newConsole(r.records.cmd).notef("From the project %s\n  to the project %s.\n", momentInWords(r.Moment), momentInWords(second.Moment))
	diffs, leftOut := diff.Trees(narrow(r.Files), narrow(second.Files))
	return diffs, leftOut, nil
}

func printDiffs(c *console, diffs []diff.File, leftOut []string) error {
	if len(leftOut) > 0 {
		c.notef("Left out, because they are not wholly known or cannot be compared: %s\n", some(leftOut, 5))
	}
	if len(diffs) == 0 {
		c.notef("Nothing differs.\n")
	}
	return c.result(struct {
		Files   []diff.File `json:"files"`
		LeftOut []string    `json:"left_out"`
	}{append([]diff.File{}, diffs...), append([]string{}, leftOut...)}, func() {
		for _, file := range diffs {
			c.patch(file.Patch)
		}
	})
}

func (c *console) patch(patch string) {
	if !c.colour {
		c.verbatim(patch)
		return
	}
	styles := map[byte]style{'+': green, '-': red, '@': cyan, 'd': bold, ' ': plain, '\\': faint, 'n': bold, 'o': bold}
	for line := range strings.Lines(patch) {
		c.printf("%s\n", c.paint(styles[line[0]], strings.TrimSuffix(line, "\n")))
	}
}

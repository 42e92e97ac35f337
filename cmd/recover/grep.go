package main

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/spf13/cobra"

	"example.com/recover/replay/project"
	"example.com/recover/reports/history"
)

type grepFlags struct {
	replayFlags
	ignoreCase, fixed bool
}

func newGrepCommand() *cobra.Command {
	var flags grepFlags
	cmd := &cobra.Command{
		Use:   "grep PATTERN",
		Short: "Search every version of every file, deleted ones too",
		Long: `Search every version of every file, deleted ones too, for a regular expression.
Outside a project and with no --root, all projects are searched.

Each line is printed once, as FILE@VERSION:LINE, under the newest version that holds it.`,
		Example: "  recover grep compute_discount\n  recover grep -i 'func .*retry' --include '*.go'",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runGrep(cmd, &flags, args[0]) },
	}
	flags.registerProject(cmd)
	flags.registerFilter(cmd)
	cmd.Flags().BoolVarP(&flags.ignoreCase, "ignore-case", "i", false, "ignore case")
	cmd.Flags().BoolVarP(&flags.fixed, "fixed-strings", "F", false, "take PATTERN as plain text")
	return cmd
}

func (f *grepFlags) compile(pattern string) (*regexp.Regexp, error) {
	if f.fixed {
		pattern = regexp.QuoteMeta(pattern)
	}
	if f.ignoreCase {
		pattern = "(?i)" + pattern
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, usagef("%w\nTo search for plain text, add -F.", err)
	}
	return compiled, nil
}

func runGrep(cmd *cobra.Command, flags *grepFlags, typed string) error {
	pattern, err := flags.compile(typed)
	if err != nil {
		return err
	}
	flags.request.Keep, flags.request.Abridge = flags.request.Filter.Admits, history.Abridge(pattern)
	r, err := flags.open(cmd)
	if err != nil {
		return err
	}
	defer r.Close()
	chosen, err := r.choose(r.projects)
	searched := []project.Project{chosen}
	if errors.As(err, new(*project.UndecidedError)) && flags.root == "" && flags.request.Base == "" {
		searched = project.Apart(r.projects)
	} else if err != nil {
		return err
	}
	matches, hint := []history.Match{}, ""
	for _, p := range searched {
		recovery, err := r.replayProject(p)
		if err != nil {
			return err
		}
		matches = append(matches, history.Grep(recovery.Result, pattern)...)
		recovery.Close()
		if hint == "" && len(matches) > 0 && matches[0].Version > 0 {
			hint = r.hint(p, "show", place(matches[0]))
		}
	}
	c := newConsole(cmd)
	return c.result(struct {
		Matches []history.Match `json:"matches"`
	}{matches}, func() {
		printMatches(c, matches, len(searched) > 1)
		if hint != "" {
			c.notef("\nSee a whole version with: %s\n", hint)
		} else if len(matches) == 0 {
			c.notef("No version of any file matches, in %s.\n", count(len(searched), "project"))
		}
	})
}

func place(match history.Match) string {
	if match.Version == 0 {
		return match.Path + " (fragment)"
	}
	return fmt.Sprintf("%s@%d", match.Path, match.Version)
}

func printMatches(c *console, matches []history.Match, withRoots bool) {
	for _, match := range matches {
		if withRoots {
			c.printf("%s/", c.paint(faint, match.Root))
		}
		if isTerminal(c.stdout) {
			match.Text = clip(match.Text, 200)
		}
		c.printf("%s:%d: %s\n", c.paint(cyan, place(match)), match.Line, match.Text)
	}
}

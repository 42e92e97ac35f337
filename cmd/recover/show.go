package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/history"
)

func newShowCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "show FILE[@VERSION]",
		Short: "Print one version of a file",
		Long: `Print one version of a file: by default the one that a replay would give.
VERSION is a number from "recover log", a time, or "latest".

A file or pipe gets the exact bytes; on a terminal, control characters are spelled out.`,
		Example:           "  recover show cart.py\n  recover show cart.py@3 > cart-3.py\n  recover show 'cart.py@2h ago'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: flags.completeFiles,
		RunE:              func(cmd *cobra.Command, args []string) error { return runShow(cmd, &flags, args[0]) },
	}
	flags.register(cmd)
	return cmd
}

func runShow(cmd *cobra.Command, flags *replayFlags, typed string) error {
	spec := history.ParseSpec(typed, time.Now())
	r, choice, err := chooseVersion(cmd, flags, spec, spec.Versioned())
	if err != nil {
		return err
	}
	defer r.Close()
	path := choice.History.Path
	file, err := choice.Content()
	if err == nil && file == nil {
		err = fmt.Errorf("version %d of %q is its removal", choice.Number, path)
	}
	if err != nil {
		return fmt.Errorf("%w\nList the others with: %s", err, r.hint("log", path))
	}
	c := newConsole(cmd)
	if choice.Outside {
		c.notef("%s did not exist %s. This is its last version, %d.\n", path, momentInWords(r.Moment), choice.Number)
	}
	if file.Status != replay.Recovered {
		c.notef("%s@%d is %s/%s: %s.\n", path, choice.Number, file.Status, file.Confidence, reports.Explain(file.Label))
	}
	return c.result(struct {
		Root    evidence.Path `json:"root"`
		Path    string        `json:"path"`
		Version int           `json:"version"`
		reports.Label
		Content []byte `json:"content_base64"`
	}{r.Root, path, choice.Number, reports.LabelOf(*file), []byte(file.Content)}, func() { c.verbatim(file.Content) })
}

// chooseVersion asks for the file's past only if it must, since the project at the moment is usually cached.
func chooseVersion(cmd *cobra.Command, flags *replayFlags, spec history.Spec, past bool) (recovery, history.Choice, error) {
	located := spec
	flags.request.Reuse = project.Contents
	if past {
		flags.keep(&located.Name)
	}
	r, err := flags.replay(cmd, &located.Name)
	if err != nil {
		return r, history.Choice{}, err
	}
	choice, err := located.Choose(r.Result)
	if err == nil && (past || !choice.Outside) {
		return r, choice, nil
	}
	r.Close()
	if err != nil {
		return r, choice, err
	}
	return chooseVersion(cmd, flags, spec, true)
}

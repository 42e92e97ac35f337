package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
)

// maxAttachment keeps an attachment, once encoded, within what ingest takes as one record.
const maxAttachment = 16 << 20

type attachFlags struct {
	replayFlags
	as, from, note string
}

func attachSources() []string { return []string{"plan", "tests", "prose", "memory"} }

func newAttachCommand() *cobra.Command {
	var flags attachFlags
	cmd := &cobra.Command{
		Use:   "attach FILE --as PATH --from SOURCE",
		Short: "Add a file that someone rebuilt",
		Long: `Add a file that a person or a model rebuilt to the ledger.
Later replays give it as reconstructed/inferred. It can never become recovered.`,
		Example: `  recover attach rebuilt.py --as src/tax.py --from tests --note "passes test_tax.py"`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return runAttach(cmd, &flags, args[0]) },
	}
	cmd.Flags().StringVar(&flags.as, "as", "", "its `PATH` in the project")
	cmd.Flags().StringVar(&flags.from, "from", "", "the `SOURCE` it was rebuilt from: "+strings.Join(attachSources(), ", "))
	cmd.Flags().StringVar(&flags.note, "note", "", "`TEXT` that says how it was rebuilt")
	flags.register(cmd)
	cmd.MarkFlagRequired("as")
	cmd.MarkFlagRequired("from")
	cmd.RegisterFlagCompletionFunc("as", flags.completeFiles)
	cmd.RegisterFlagCompletionFunc("from", cobra.FixedCompletions(attachSources(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func runAttach(cmd *cobra.Command, flags *attachFlags, file string) error {
	if !slices.Contains(attachSources(), flags.from) {
		return usagef("--from must be one of %s", strings.Join(attachSources(), ", "))
	}
	content, err := readInput(cmd, file, maxAttachment)
	if err != nil {
		return err
	}
	r, err := flags.open(cmd)
	if err != nil {
		return err
	}
	defer r.Close()
	chosen, err := r.choose(r.projects)
	if err != nil {
		return err
	}
	before, err := r.replayProject(chosen) // so that a mistyped root or moment stores nothing
	if err != nil {
		return err
	}
	before.Close()
	attachment := evidence.Attach{Path: chosen.Root.Resolve(flags.as), Content: content, From: flags.from, Note: flags.note}
	path, within := chosen.Root.Rel(attachment.Path)
	if !within || path == "." {
		return usagef("--as %q is not a file within %q", flags.as, chosen.Root)
	}
	if err := project.Attach(cmd.Context(), r.Ledger, chosen.Root, attachment, time.Now()); err != nil {
		return err
	}
	return reportAttachment(r, chosen, path)
}

// reportAttachment replays again, because better evidence may keep its place.
func reportAttachment(r *records, chosen project.Project, path string) error {
	after, err := r.replayProject(chosen)
	if err != nil {
		return err
	}
	defer after.Close()
	used := slices.ContainsFunc(after.Files, func(f replay.File) bool { return f.Path == path && f.Confidence == replay.Inferred })
	c := newConsole(r.cmd)
	return c.result(struct {
		Root   evidence.Path  `json:"root"`
		Path   string         `json:"path"`
		Moment reports.Moment `json:"moment"`
		Used   bool           `json:"in_tree"`
	}{chosen.Root, path, reports.MomentOf(after.Result), used}, func() {
		if used {
			c.printf("Attached %s. A replay now gives it as %s.\n", path, c.label(replay.Reconstructed, replay.Inferred))
		} else {
			c.printf("Attached %s, but the records' own version keeps its place. See: %s\n", path, r.hint(chosen, "log", path))
		}
	})
}

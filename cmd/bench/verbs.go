package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/bench/synth"
)

func (b *bench) newVerbsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "verbs [AGENT...]", Short: "Time every verb on each agent's format, in milliseconds",
		ValidArgs: synth.Agents(), Args: cobra.OnlyValidArgs,
		RunE: b.measuring(func(agents []string) error {
			if len(agents) == 0 {
				agents = synth.Agents()
			}
			return b.timeVerbs(agents)
		}),
	}
}

// verbs are in an order in which each finds what it needs.
func (b *bench) verbs() []job {
	records := b.path("records")
	onRoot := func(name string, args ...string) job { return b.verb(name, append(args, "--root", synth.Root)...) }
	recovery := b.recovery(records, synth.Root)
	run := b.writing(onRoot("run", records))
	run.stale = append(run.stale, recovery[0].stale...)
	request := fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%q,"tool_name":"Bash","tool_input":{"command":"go test ./... && rm -rf build"}}`, records)
	return []job{
		run, recovery[0], recovery[1], b.verb("projects"), onRoot("incidents"), onRoot("log", synth.MainFile), onRoot("show", synth.MainFile),
		onRoot("diff", "--against", b.path("out-replay/tree")), onRoot("grep", "func order"), onRoot("audit"),
		b.writing(onRoot("report")), b.writing(onRoot("bundle")), b.verb("verify"), b.verb("scan", records), b.verb("redact", b.path("out-replay/replay.jsonl")),
		{name: "guard hook", args: []string{b.binary, "guard", "hook", "claude"}, input: request},
	}
}

func (b *bench) timeVerbs(agents []string) error {
	jobs, sizes := b.verbs(), "records, MB"
	rows := make([]string, len(jobs))
	for _, agent := range agents {
		b.shape.Agent = agent
		store, err := b.generate("records", b.shape)
		if err != nil {
			return err
		}
		times, err := b.time(jobs)
		if err != nil {
			return fmt.Errorf("%s: %w", agent, err)
		}
		sizes += fmt.Sprintf("\t%.1f", megabytes(store.Bytes))
		for i := range rows {
			rows[i] += fmt.Sprintf("\t%d", times[i].summary().wall.Milliseconds())
		}
	}
	fmt.Fprintf(b.table, "\t%s\n%s\n", strings.Join(agents, "\t"), sizes)
	for i, j := range jobs {
		fmt.Fprintln(b.table, j.name+rows[i])
	}
	return nil
}

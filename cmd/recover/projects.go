package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/replay/project"
)

func newProjectsCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "projects",
		Short: "List the recorded projects, and whether each still exists",
		Long: `List the recorded projects: those that have vanished first, then the most recent.

FILES counts what the agents' file tools changed; a replay often finds more.
Only the projects of your own records are looked for on this disk.`,
		Example: "  recover projects",
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := flags.open(cmd)
			if err != nil {
				return err
			}
			defer r.Close()
			if flags.request.Remapped {
				if err := r.SetMappings(flags.request.Mappings); err != nil {
					return err
				}
			}
			suggestions, err := project.Suggest(r.Ledger, r.projects)
			if err != nil {
				return err
			}
			r.noteRemembered(r.remembered)
			c := newConsole(cmd)
			return c.result(struct {
				Projects    []project.Project    `json:"projects"`
				Suggestions []project.Suggestion `json:"suggested_maps"`
			}{r.projects, suggestions}, func() {
				if len(r.projects) == 0 {
					c.notef("The ledger holds no project. Read some records with: %s\n", commandLine(cmd, "ingest", "PATH"))
					return
				}
				printProjects(c, r.projects)
				printSuggestions(c, suggestions, 5)
				c.notef("\nRecover one with: %s\n", r.hint(r.projects[0], "replay"))
			})
		},
	}
	flags.registerMap(cmd)
	return cmd
}

func printProjects(c *console, projects []project.Project) {
	rows := [][]any{{"ON DISK", "LAST ACTIVITY", "FILES", "AGENTS", "ROOT"}}
	for _, p := range projects {
		presence := safef("%s", strings.ReplaceAll(string(p.Presence), "_", " "))
		if p.Vanished() {
			presence = c.paint(red, presence)
		}
		rows = append(rows, []any{presence, when(p.Last), p.Files, strings.Join(p.Agents, ","), p.Root})
	}
	c.table(rows)
}

func printSuggestions(c *console, suggestions []project.Suggestion, most int) {
	if len(suggestions) > 0 {
		c.printf("\nSome recorded folders look like one project. If they are, add:\n")
	}
	for _, s := range suggestions[:min(len(suggestions), most)] {
		c.printf("  --map %s  (%s in common)\n", shellWord(s.Old+"="+s.New), count(s.Shared, "file"))
	}
	if len(suggestions) > most {
		c.printf("  and %d more, listed by: recover projects --json\n", len(suggestions)-most)
	}
}

package main

import (
	"github.com/spf13/cobra"

	"example.com/recover/evidence"
	"example.com/recover/reports"
)

func newIncidentsCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "incidents",
		Short: "List the calls that destroyed work",
		Long: `List a project's deletes, git discards and overwrites, oldest first, with what each destroyed.
Any of them can be given to --before.`,
		Example: "  recover incidents --root ~/src/shop",
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := flags.replay(cmd)
			if err != nil {
				return err
			}
			defer r.Close()
			c, incidents := newConsole(cmd), reports.IncidentsOf(r.Result)
			return c.result(struct {
				Root      evidence.Path      `json:"root"`
				Moment    reports.Moment     `json:"moment"`
				Incidents []reports.Incident `json:"incidents"`
			}{r.Root, reports.MomentOf(r.Result), incidents}, func() { printIncidents(c, r, incidents) })
		},
	}
	flags.registerProject(cmd)
	return cmd
}

func printIncidents(c *console, r recovery, incidents []reports.Incident) {
	if len(incidents) == 0 {
		c.notef("No recorded call destroyed work in %s. If it was lost some other way, type: %s\n", r.Root, r.hint("replay"))
		return
	}
	for _, incident := range incidents {
		c.printf("%s  %s  %s\n", c.paint(yellow, incident.ID), when(incident.Time), harm(incident))
		rows := [][]any{{"  by", act(incident)}, {"  target", some(incident.Targets, 2)}, {"  files", some(incident.Paths, 3)}}
		if len(incident.Targets) == 0 {
			rows[1][1] = "not known"
		}
		c.table(rows)
		if incident.ID == r.Moment.Incident {
			c.printf("    %s\n", c.paint(bold, "By default, a replay stops just before this one."))
		}
	}
	c.notef("\nGet the project as it was before one with: %s\n", r.hint("replay", "--before", "ID"))
}

package main

import (
	"slices"

	"github.com/spf13/cobra"

	"example.com/recover/evidence"
	"example.com/recover/replay/project"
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
			flags.request.Reuse = project.Labels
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
		c.printf("%s  %s  %s\n    by      %s\n", c.paint(yellow, incident.ID), when(incident.Time), harm(incident), act(incident))
		targets := nearRoot(r.Root, incident.Targets)
		if len(targets) > 0 && !slices.Equal(targets, incident.Paths) {
			c.printf("    target  %s\n", some(targets, 3))
		}
		if len(incident.Paths) > 0 {
			c.printf("    files   %s\n", some(incident.Paths, 3))
		}
		if incident.ID == r.Moment.Incident {
			c.printf("    %s\n", c.paint(bold, "By default, a replay stops just before this one."))
		}
	}
	c.notef("\nGet the project as it was before one with: %s\n", r.hint("replay", "--before", "ID"))
}

// nearRoot sorts paths, and shortens those that lie within the root.
func nearRoot(root evidence.Path, paths []evidence.Path) []string {
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i] = string(path)
		if rel, within := root.Rel(path); within && rel != "." {
			short[i] = rel
		}
	}
	slices.Sort(short)
	return short
}

package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/replay/project"
	"example.com/recover/reports/inert"
)

// completions keeps what starts like the typed word and is safe to hand to a shell. An error completes nothing.
func completions(words []string, typed string) (fitting []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, word := range words {
		// Some shells expand a completion again, so a recorded name must hold nothing that they would run.
		if strings.HasPrefix(word, typed) && inert.Line(word) == word && !strings.ContainsAny(word, "\t$`\\\"';&|<>") {
			fitting = append(fitting, word)
		}
	}
	return fitting, cobra.ShellCompDirectiveNoFileComp
}

func (f *replayFlags) completeRoots(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var roots []string
	if r, err := f.open(cmd); err == nil {
		defer r.Close()
		for _, p := range r.projects {
			roots = append(roots, string(p.Root))
		}
	}
	return completions(roots, typed)
}

func (f *replayFlags) completeFiles(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var files []string
	if r, err := f.open(cmd); err == nil {
		defer r.Close()
		if chosen, err := r.choose(r.projects); err == nil {
			files, _ = project.Files(r.Ledger, chosen.Root)
		}
	}
	return completions(files, typed)
}

func (f *replayFlags) completeIncidents(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []string
	f.request.Reuse = project.Labels
	if r, err := f.replay(cmd); err == nil {
		defer r.Close()
		for _, incident := range r.Incidents {
			ids = append(ids, incident.ID)
		}
	}
	return completions(ids, typed)
}

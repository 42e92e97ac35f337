package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/gitrepo"
)

const handEdits = "No record can show a change made by hand after an agent last saw a file."

// summary tells, in one screen, what a replay gave back and what to do next.
type summary struct {
	*console
	recovery
	coverage *reports.Coverage
	dir      string
	git      bool
}

func (s summary) print() {
	s.printContext()
	s.printCounts()
	s.printDoubts()
	s.printSetAside()
	if counts := s.coverage.Summary; counts.Recovered+counts.Reconstructed > 0 {
		s.printf("\nYour files are in %s\n%s\n", s.paint(bold, filepath.Join(s.dir, "tree")), handEdits)
	} else {
		s.printf("\nThe output is in %s\n", s.paint(bold, s.dir))
	}
	// A suggestion is a courtesy, so a failure to make one is not reported.
	suggestions, _ := project.Suggest(s.Ledger, project.Namesakes(s.records.projects, s.Root))
	printSuggestions(s.console, slices.DeleteFunc(suggestions, func(m project.Suggestion) bool { return m.Old != s.Root && m.New != s.Root }), 1)
	s.printNext()
}

func (s summary) printContext() {
	var agents []string
	for _, session := range s.Sessions {
		agents = append(agents, session.Agent)
	}
	slices.Sort(agents)
	s.printf("Project  %s (%s: %s)\n", s.paint(bold, s.Root), count(len(s.Sessions), "session"), strings.Join(slices.Compact(agents), ", "))
	s.printf("Moment   %s", momentInWords(s.Moment))
	if incident, ok := momentIncident(s.Result); ok {
		s.printf(",\n         in which %s with:\n         %s", harm(incident), s.paint(red, act(incident)))
	} else if s.Moment.Kind == replay.EndOfRecords {
		s.printf(",\n         since they show no sweeping loss that outweighs the work after it")
	}
	s.printf("\n")
	if base := s.coverage.Base; base != nil {
		s.printf("Base     commit %.10s of %s\n", base.Commit, cmp.Or(s.Recovery.Base.Location, "the ledger"))
	} else if location := s.Recovery.Base.Location; location != "" {
		s.printf("Base     no commit of %s fits the start of the records\n", location)
	}
	if !s.Filter.IsZero() {
		s.printf("Files    only those that --include and --exclude select\n")
	}
}

func (s summary) printCounts() {
	counts := s.coverage.Summary
	s.printf("\n")
	if counts.Files == 0 {
		s.printf("The records show no file at that moment.\n")
		return
	}
	s.table([][]any{
		{safef("%5d", counts.Recovered), s.status(replay.Recovered), "the records prove the bytes"},
		{safef("%5d", counts.Reconstructed), s.status(replay.Reconstructed), "written, but not proven: check them"},
		{safef("%5d", counts.Missing), s.status(replay.Missing), "existed, but no record has their content"},
	})
	if counts.Exact {
		s.printf("\nThis is an %s of every file that the records show.\n", s.paint(green, "exact recovery"))
	}
}

// doubtful lists the files that are not recovered, those that the user can mend first.
func (s summary) doubtful() []reports.Entry {
	order := []replay.Confidence{replay.Partial, replay.Strong, replay.Inferred, replay.None}
	entries := slices.DeleteFunc(slices.Clone(s.coverage.Files), func(e reports.Entry) bool { return e.Status == replay.Recovered })
	slices.SortStableFunc(entries, func(a, b reports.Entry) int {
		return cmp.Or(slices.Index(order, a.Confidence)-slices.Index(order, b.Confidence), cmp.Compare(b.AsOf, a.AsOf))
	})
	return entries
}

func (s summary) printDoubts() {
	const most = 4
	entries := s.doubtful()
	if len(entries) == 0 {
		return
	}
	s.printf("\nThese need a look:\n")
	var rows [][]any
	for _, entry := range entries[:min(len(entries), most)] {
		rows = append(rows, []any{entry.Path, s.label(entry.Status, entry.Confidence), strings.ReplaceAll(some(entry.Reasons[:min(len(entry.Reasons), 1)], 1), "_", " ")})
	}
	s.table(rows)
	if len(entries) > most {
		s.printf("  and %d more, listed in %s\n", len(entries)-most, reports.CoverageName)
	}
}

func (s summary) printSetAside() {
	var rows [][]any
	add := func(place string, n int, noun, what string, names []string) {
		if n > 0 {
			rows = append(rows, []any{s.paint(yellow, place), safef("%s %s%s", count(n, noun), what, some(names, 1))})
		}
	}
	c := s.coverage
	add("lost/", len(c.Lost), "version", "destroyed earlier: ", pathsOf(reports.ByWeight(c.Lost)))
	add("later/", len(c.Later), "file", "written afterwards: ", pathsOf(reports.ByWeight(c.Later)))
	add("fragments/", len(c.Fragments), "piece", "with no place in a file", nil)
	if s.git {
		rows = append(rows, []any{s.paint(yellow, reports.RepositoryName+"/"), "the recovery as a git repository, on the branch " + gitrepo.Branch})
	} else {
		add("commits", len(c.Commits), "commit", "that no base holds; --git rebuilds them", nil)
	}
	add("links", len(c.Links), "symbolic link", "listed in coverage.json, not created", nil)
	add("diverged", c.Summary.Diverged, "change", "replayed otherwise than recorded; see replay.jsonl", nil)
	renamed := pathsOf(slices.DeleteFunc(slices.Clone(c.Files), func(e reports.Entry) bool { return e.StoredAs == "" }))
	add("renamed", len(renamed), "file", "under a safer name (stored_as in coverage.json): ", renamed)
	secret := pathsOf(slices.DeleteFunc(slices.Concat(c.Files, c.Lost, c.Later, c.Fragments), func(e reports.Entry) bool { return !e.Secret }))
	add("secrets", len(secret), "file", "with a secret inside: ", secret)
	if len(rows) > 0 {
		s.printf("\nAlso:\n")
		s.table(rows)
	}
}

func pathsOf(entries []reports.Entry) []string {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths
}

func (s summary) printNext() {
	selection := s.records.sameSelection()
	restore := selection
	if _, own := s.Project.LocalDir(); !own {
		restore = append(slices.Clone(selection), "--to", "DIR")
	}
	s.printf("\nNext:\n  Look at it in a browser   %s\n", filepath.Join(s.dir, reports.PageName))
	if s.coverage.Summary.Files > 0 {
		s.printf("  Put back what is absent   %s\n", s.hint("restore", restore...))
	}
	if entries := s.doubtful(); len(entries) > 0 {
		s.printf("  Ask why a file is unsure  %s\n", s.hint("log", append(s.records.sameMoment(), entries[0].Path)...))
	}
	if s.Recovery.Base.Base == nil && s.coverage.Summary.Missing > 0 {
		s.printf("  Fill in from a git clone  %s\n", s.hint("replay", append(selection, "--base", "CLONE")...))
	}
	s.printf("  Choose another moment     %s\n", s.hint("incidents"))
	s.printf("                            then replay with --before ID, --at TIME or --latest\n")
}

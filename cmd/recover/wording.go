package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/reports"
)

// when shows a time in the local zone, in a form that --at accepts.
func when(t evidence.Time) string {
	if t == 0 {
		return "no time"
	}
	return t.UTC().Local().Format(time.DateTime)
}

func (c *console) status(status replay.Status) safe {
	return c.paint(map[replay.Status]style{replay.Recovered: green, replay.Reconstructed: yellow, replay.Missing: red}[status], status)
}

// label adds the confidence where the status leaves it open.
func (c *console) label(status replay.Status, confidence replay.Confidence) safe {
	if status == replay.Reconstructed {
		return safef("%s/%s", c.status(status), confidence)
	}
	return c.status(status)
}

// clip shortens text to its first line and about width characters.
func clip(text string, width int) string {
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if runes := []rune(line); len(runes) > width {
		return string(runes[:width-1]) + "…"
	} else if rest != "" {
		return line + " …"
	}
	return line
}

// some names the first few of a list.
func some[S ~string](items []S, most int) string {
	names := make([]string, min(len(items), most))
	for i := range names {
		names[i] = string(items[i])
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(items)-most)
	}
	return strings.Join(names, ", ")
}

// momentInWords completes "The project as it was".
func momentInWords(moment replay.Moment) string {
	switch moment.Kind {
	case replay.Guessed, replay.Before:
		return fmt.Sprintf("just before incident %s (%s)", moment.Incident, when(moment.Time))
	case replay.At:
		return "at " + when(moment.Time)
	}
	return fmt.Sprintf("at the end of the records (%s)", when(moment.Time))
}

// harm says what an incident did.
func harm(incident reports.Incident) string {
	verb := map[replay.IncidentKind]string{replay.Delete: "deleted", replay.Discard: "discarded work in", replay.Overwrite: "overwrote"}[incident.Kind]
	if len(incident.Paths) == 0 {
		return incident.Evidence.Agent + " may have deleted files"
	} else if incident.Possible {
		verb = "possibly " + verb
	}
	return fmt.Sprintf("%s %s %s (%s)", incident.Evidence.Agent, verb, count(len(incident.Paths), "file"), count(incident.Lines, "line"))
}

// act is the command or tool behind an incident.
func act(incident reports.Incident) string {
	return clip(cmp.Or(incident.Command, incident.Tool), 64)
}

func momentIncident(result *replay.Result) (reports.Incident, bool) {
	incidents := reports.IncidentsOf(result)
	if i := slices.IndexFunc(incidents, func(in reports.Incident) bool { return in.ID == result.Moment.Incident }); i >= 0 {
		return incidents[i], true
	}
	return reports.Incident{}, false
}

package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

// Match is a line that some versions of a file hold.
type Match struct {
	Root evidence.Path `json:"root"`
	Path string        `json:"path"`
	// First and Version number the oldest and the newest version that hold it. Both are 0 for a fragment.
	First   int `json:"first_version"`
	Version int `json:"version"`
	// Line and Time belong to the newest.
	Line int           `json:"line"`
	Time evidence.Time `json:"time,omitzero"`
	Text string        `json:"text"`
	// Gone says that the file no longer holds the line at the end of the records.
	Gone bool `json:"gone"`
}

// Grep searches every kept version and every fragment. A line that many versions share is one match.
func Grep(result *replay.Result, pattern *regexp.Regexp) []Match {
	matches := []Match{}
	fragments := make(map[string][]replay.Fragment)
	for _, fragment := range result.Fragments {
		fragments[fragment.Path] = append(fragments[fragment.Path], fragment)
	}
	for _, history := range result.Histories {
		s := search{pattern: pattern, lines: make(map[string][]*Match)}
		for _, fragment := range fragments[history.Path] {
			s.scan(fragment.File, 0, fragment.AsOf)
		}
		for i, version := range history.Versions {
			if !version.Removed {
				s.scan(version.File, i+1, version.Time)
			}
		}
		slices.SortStableFunc(s.found, func(a, b *Match) int { return cmp.Or(b.Version-a.Version, a.Line-b.Line) })
		for _, match := range s.found {
			match.Root, match.Path, match.Gone = result.Root, history.Path, match.Version != len(history.Versions)
			matches = append(matches, *match)
		}
	}
	return matches
}

// search runs the pattern once for each distinct line of one file.
type search struct {
	pattern *regexp.Regexp
	// lines has a match for each repetition of a line within one version, and nil for a line that does not match.
	lines map[string][]*Match
	found []*Match
}

func (s *search) scan(file replay.File, version int, time evidence.Time) {
	if literal, _ := s.pattern.LiteralPrefix(); !strings.Contains(file.Content, literal) {
		return
	}
	repeats := make(map[string]int)
	number := 0
	for line := range strings.Lines(file.Content) {
		number++
		line = strings.TrimRight(line, "\r\n")
		matches, known := s.lines[line]
		if matches == nil && (known || !s.pattern.MatchString(line)) {
			s.lines[line] = nil
			continue
		}
		if slices.ContainsFunc(file.Gaps, func(gap replay.Gap) bool { return gap.Line == number }) {
			continue
		}
		if repeats[line] == len(matches) {
			matches = append(matches, &Match{First: version, Text: strings.Clone(line)})
			s.lines[line], s.found = matches, append(s.found, matches[len(matches)-1])
		}
		match := matches[repeats[line]]
		match.First, match.Version, match.Line, match.Time = cmp.Or(match.First, version), version, number, time
		repeats[line]++
	}
}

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

// Abridge gives a replay.Options.Abridge that blanks the lines which do not match, so that
// a search does not hold every version whole. It is nil for a pattern that a blank line would match.
func Abridge(pattern *regexp.Regexp) func(string) string {
	if pattern.MatchString("") {
		return nil
	}
	literal, _ := pattern.LiteralPrefix()
	verdicts := make(map[string]bool) // most lines recur in version after version
	return func(content string) string {
		var kept strings.Builder
		blanks := 0
		for line := range strings.Lines(content) {
			matches, known := verdicts[line]
			if !known && strings.Contains(line, literal) {
				matches = pattern.MatchString(strings.TrimRight(line, "\r\n"))
				verdicts[strings.Clone(line)] = matches
			}
			if !matches {
				blanks++
				continue
			}
			kept.WriteString(strings.Repeat("\n", blanks) + line)
			blanks = 0
		}
		return kept.String()
	}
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

// search gathers the matches in one file.
type search struct {
	pattern *regexp.Regexp
	// lines has a match for each repetition of a line within one version.
	lines map[string][]*Match
	found []*Match
}

func (s *search) scan(file replay.File, version int, time evidence.Time) {
	repeats := make(map[string]int)
	number := 0
	for line := range strings.Lines(file.Content) {
		number++
		line = strings.TrimRight(line, "\r\n")
		matches := s.lines[line]
		if matches == nil && !s.pattern.MatchString(line) {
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

package reports

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

// Summary counts a replay's files by label, and what was set aside.
type Summary struct {
	Files         int `json:"files"`
	Recovered     int `json:"recovered"`
	Reconstructed int `json:"reconstructed"`
	Missing       int `json:"missing"`
	Lost          int `json:"lost"`
	Later         int `json:"later"`
	Fragments     int `json:"fragments"`
	Links         int `json:"links"`
	// Diverged counts the recorded changes whose replay had the other outcome.
	Diverged int `json:"diverged"`
	// Exact says that every file is recovered, no change diverged and nothing was set aside.
	Exact bool `json:"exact"`
}

// Summarize counts a replay.
func Summarize(result *replay.Result) Summary {
	verdicts := countVerdicts(result.Changes)
	s := Summary{
		Files: len(result.Files), Lost: len(result.Lost), Later: len(result.Later), Fragments: len(result.Fragments),
		Links: len(result.Links), Diverged: verdicts[replay.DivergedOK] + verdicts[replay.DivergedFail],
	}
	for _, file := range result.Files {
		switch file.Status {
		case replay.Recovered:
			s.Recovered++
		case replay.Reconstructed:
			s.Reconstructed++
		case replay.Missing:
			s.Missing++
		}
	}
	s.Exact = s.Files > 0 && s.Recovered == s.Files && s.Lost+s.Later+s.Fragments+s.Links+s.Diverged == 0
	return s
}

func countVerdicts(changes []replay.Change) map[replay.Verdict]int {
	counts := map[replay.Verdict]int{
		replay.AgreeOK: 0, replay.AgreeFail: 0, replay.DivergedOK: 0, replay.DivergedFail: 0, replay.Unchecked: 0,
	}
	for _, change := range changes {
		counts[change.Verdict]++
	}
	return counts
}

// ByWeight orders files that were set aside so that recent, large ones come first.
// A file counts for half as much if it is a day older than the newest, and for a third if two.
func ByWeight(entries []Entry) []Entry {
	const day = 24 * 60 * 60 * 1000
	var newest evidence.Time
	for _, entry := range entries {
		newest = max(newest, entry.LostAt, entry.AsOf)
	}
	weight := func(e Entry) float64 { return float64(e.lines) / (1 + float64(newest-max(e.LostAt, e.AsOf))/day) }
	entries = slices.Clone(entries)
	for i, entry := range entries {
		entries[i].lines = cmp.Or(entry.LostLines, strings.Count(entry.file.Content, "\n"))
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(weight(b), weight(a)) })
	return entries
}

package page

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"example.com/recover/replay"
	"example.com/recover/replay/text"
	"example.com/recover/reports/diff"
	"example.com/recover/reports/inert"
)

// The page is written on every replay, so what it embeds is bounded. The limits count work, never time.
const (
	// allVersions is shared among the files, each of which gets from fewestVersions to mostVersions.
	allVersions    = 20_000
	fewestVersions = 4
	mostVersions   = 40

	allDiffBytes = 1 << 20
	// allDiffWork counts bytes read and pairs of lines compared.
	allDiffWork  = 24 << 20
	mostCompared = 1500
	// mostRedacted is the largest diff that is looked at; the page shows the start of it.
	mostRedacted  = 128 << 10
	mostDiffBytes = 6 << 10
)

// history is a stretch of a file's versions around the moment.
type history struct {
	// Total counts all its versions, and Current those up to the moment.
	Total    int       `json:"total"`
	Current  int       `json:"current"`
	Versions []version `json:"versions"`
}

// version has short keys, since there are many.
type version struct {
	// Number counts from 1. Folded counts the doubts directly before this one, which it stands for.
	Number    int              `json:"k"`
	Folded    int              `json:"f,omitempty"`
	Operation replay.Operation `json:"o"`
	Time      int64            `json:"t,omitempty"`
	Removed   bool             `json:"x,omitempty"`
	Label     int              `json:"l,omitempty"`
	Size      int              `json:"n,omitempty"`
	Source    int              `json:"s,omitempty"`
	Line      int              `json:"r,omitempty"`
	Diverged  bool             `json:"v,omitempty"`
	MovedFrom string           `json:"m,omitempty"`
	Incident  string           `json:"i,omitempty"`
	Diff      *change          `json:"d,omitempty"`
}

type change struct {
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Hunks   string `json:"hunks"`
	Cut     bool   `json:"cut,omitempty"`
}

type source struct{ agent, tool, session string }

func (s source) String() string {
	const shortSession = 8
	if s.agent == "" {
		return "git"
	}
	return inert.Line(strings.TrimSpace(s.agent+" "+s.tool) + ", session " + clip(s.session, shortSession))
}

func (b *builder) histories() []history {
	incidents := map[string]map[int]string{}
	for _, in := range b.Incidents {
		for _, path := range in.Paths {
			if incidents[path] == nil {
				incidents[path] = map[int]string{}
			}
			incidents[path][in.Step] = inert.Line(in.ID)
		}
	}
	histories := make([]history, len(b.historyOf))
	room := min(max(allVersions/max(len(histories), 1), fewestVersions), mostVersions)
	for _, h := range b.Histories {
		if number := b.historyOf[h.Path]; number != 0 {
			histories[number-1] = b.history(h.Versions, incidents[h.Path], room)
		}
	}
	b.addDiffs(histories)
	return histories
}

// history takes the incidents that hit the file by their step.
func (b *builder) history(all []replay.Version, incidents map[int]string, room int) history {
	h := history{Total: len(all), Current: sort.Search(len(all), func(i int) bool { return all[i].Step > b.Moment.Step })}
	told := []int{-1}
	for i, v := range all {
		if v.Operation != replay.OpDoubt || i+1 == len(all) || all[i+1].Operation != replay.OpDoubt || i+1 == h.Current || incidents[v.Step] != "" {
			told = append(told, i)
		}
	}
	end := min(len(told), max(sort.SearchInts(told, h.Current)+room/4, room+1))
	for j := max(end-room, 1); j < end; j++ {
		v := all[told[j]]
		h.Versions = append(h.Versions, version{
			Number: told[j] + 1, Folded: told[j] - told[j-1] - 1,
			Operation: v.Operation, Time: int64(v.Time), Removed: v.Removed, Label: b.label(v.File.Label), Size: v.Size,
			Source: b.sources.index(source{v.Agent, v.Tool, v.Session}), Line: v.Line, MovedFrom: inert.Line(v.MovedFrom), Incident: incidents[v.Step],
			Diverged: v.Verdict == replay.DivergedOK || v.Verdict == replay.DivergedFail,
		})
	}
	return h
}

// addDiffs spends the budget on the changes with the fewest versions between them and the moment, recent ones first.
func (b *builder) addDiffs(histories []history) {
	type candidate struct {
		*replay.Revision
		version  *version
		distance int
	}
	var candidates []candidate
	for i, r := range b.Revisions {
		number := b.historyOf[r.Path]
		if number == 0 || b.secret[r.Path] {
			continue
		}
		h := histories[number-1]
		if at := slices.IndexFunc(h.Versions, func(v version) bool { return v.Number == r.Version+1 }); at >= 0 {
			candidates = append(candidates, candidate{&b.Revisions[i], &h.Versions[at], max(h.Current-1-r.Version, r.Version-h.Current)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(b.version.Time, a.version.Time))
	})
	work, size := 0, 0
	for _, c := range candidates {
		if work > allDiffWork || size > allDiffBytes {
			return
		}
		var cost int
		if c.version.Diff, cost = b.change(c.Revision); c.version.Diff != nil {
			size += len(c.version.Diff.Hunks)
		}
		work += cost
	}
}

// change gives a revision's diff and the work that it took. A binary or very large one gets none.
func (b *builder) change(r *replay.Revision) (_ *change, work int) {
	const redactionCost = 4
	removed, added := text.Differing(r.Before, r.After)
	compared := strings.Count(removed, "\n") + strings.Count(added, "\n")
	if removed == "" || added == "" {
		compared = 0
	}
	if compared > mostCompared || len(removed)+len(added) > mostRedacted || len(r.Before)+len(r.After) > allDiffWork/8 ||
		strings.Contains(removed, "\x00") || strings.Contains(added, "\x00") {
		return nil, 0
	}
	d := diff.Versions("", &replay.File{Content: r.Before}, &replay.File{Content: r.After})
	hunks := b.Redactor.Text(d.Patch[strings.Index(d.Patch, "\n@@")+1:])
	shown := clip(hunks, mostDiffBytes)
	work = len(r.Before) + len(r.After) + compared*(d.Added+d.Removed) + redactionCost*len(hunks)
	return &change{d.Added, d.Removed, inert.Lines(shown), len(shown) < len(hunks)}, work
}

// clip keeps at most size bytes, and whole lines where it can.
func clip(lines string, size int) string {
	if len(lines) <= size {
		return lines
	}
	if end := strings.LastIndexByte(lines[:size], '\n'); end > size/2 {
		return lines[:end+1]
	}
	return strings.ToValidUTF8(lines[:size], "") + "…"
}

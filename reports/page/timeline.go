package page

import (
	"cmp"
	"math"
	"slices"

	"example.com/recover/replay"
	"example.com/recover/reports/inert"
)

const (
	mostBars        = 96
	mostIncidents   = 200
	mostCommandSize = 600
)

// timeline runs by events and not by the clock, so that idle weeks take no room.
type timeline struct {
	Kind replay.MomentKind `json:"kind"`
	Time int64             `json:"time"`
	// Moment counts the bars before the moment. No bar spans it.
	Moment        int        `json:"moment"`
	Bars          []bar      `json:"bars"`
	Incidents     []incident `json:"incidents"`
	IncidentCount int        `json:"incidentCount"`
}

type bar struct {
	Time    int64 `json:"time"`
	Written int   `json:"written"`
	Removed int   `json:"removed"`
}

type incident struct {
	ID       string              `json:"id"`
	Kind     replay.IncidentKind `json:"kind"`
	Bar      int                 `json:"bar"`
	Time     int64               `json:"time"`
	Agent    string              `json:"agent"`
	Act      string              `json:"act"`
	Files    int                 `json:"files"`
	Lines    int                 `json:"lines"`
	Possible bool                `json:"possible"`
	// Chosen says that the moment is just before it.
	Chosen bool `json:"chosen"`
}

func (b *builder) timeline() timeline {
	t := timeline{Kind: b.Moment.Kind, Time: int64(b.Moment.Time), Bars: []bar{}, Incidents: []incident{}, IncidentCount: len(b.Incidents)}
	first, last := math.MaxInt, 0
	for _, c := range b.Changes {
		first, last = min(first, c.Step), max(last, c.Step)
	}
	for _, in := range b.Incidents {
		first, last = min(first, in.Step), max(last, in.Step)
	}
	width, before := max(last-first, 0)/mostBars+1, max(b.Moment.Step+1-first, 0)
	barOf := func(origin replay.Origin) int {
		i := (origin.Step - first + (width-before%width)%width) / width
		for len(t.Bars) <= i {
			t.Bars = append(t.Bars, bar{})
		}
		t.Bars[i].Time = cmp.Or(t.Bars[i].Time, int64(origin.Time))
		return i
	}
	for _, c := range b.Changes {
		switch i := barOf(c.Origin); {
		case c.Verdict == replay.AgreeFail || c.Verdict == replay.DivergedOK:
		case c.Operation == replay.OpRemove:
			t.Bars[i].Removed++
		default:
			t.Bars[i].Written++
		}
	}
	for i, in := range b.incidentsByWeight() {
		if at := barOf(in.Origin); i < mostIncidents {
			t.Incidents = append(t.Incidents, incident{
				ID: inert.Line(in.ID), Kind: in.Kind, Bar: at, Time: int64(in.Time), Agent: inert.Line(in.Agent),
				Act:   inert.Lines(clip(b.Redactor.Text(cmp.Or(in.Command, in.Tool)), mostCommandSize)),
				Files: len(in.Paths), Lines: in.Lines, Possible: in.Possible, Chosen: in.ID == b.Moment.Incident,
			})
		}
	}
	t.Moment = min((before+width-1)/width, len(t.Bars))
	return t
}

// incidentsByWeight puts the moment's incident first, and then the largest.
func (b *builder) incidentsByWeight() []replay.Incident {
	return slices.SortedStableFunc(slices.Values(b.Incidents), func(x, y replay.Incident) int {
		switch b.Moment.Incident {
		case x.ID:
			return -1
		case y.ID:
			return 1
		}
		return cmp.Compare(y.Lines, x.Lines)
	})
}

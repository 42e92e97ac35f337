package reports

import (
	"example.com/recover/evidence"
	"example.com/recover/replay"
)

// Incident is a call that destroyed work, as it is reported.
type Incident struct {
	ID   string              `json:"id"`
	Kind replay.IncidentKind `json:"kind"`
	Origin
	Command      string          `json:"command,omitempty"`
	Dir          evidence.Path   `json:"dir,omitempty"`
	Targets      []evidence.Path `json:"targets"`
	Paths        []string        `json:"paths"`
	Lines        int             `json:"lines"`
	WrittenAfter int             `json:"lines_written_after"`
	Sweeping     bool            `json:"sweeping"`
	Possible     bool            `json:"possible"`
}

// IncidentsOf lists a replay's incidents, oldest first.
func IncidentsOf(result *replay.Result) []Incident {
	return each(result.Incidents, func(in replay.Incident) Incident {
		return Incident{
			ID: in.ID, Kind: in.Kind, Origin: OriginOf(in.Origin), Command: in.Command, Dir: in.Dir,
			Targets: orEmpty(in.Targets), Paths: orEmpty(in.Paths),
			Lines: in.Lines, WrittenAfter: in.WrittenAfter, Sweeping: in.Sweeping, Possible: in.Possible,
		}
	})
}

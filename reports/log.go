package reports

import (
	"encoding/json"
	"io"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

// Origin is the recorded call behind a change, version or incident.
type Origin struct {
	Time evidence.Time `json:"time,omitzero"`
	Tool string        `json:"tool,omitempty"`
	// Evidence is left out for the starting tree.
	Evidence evidence.Citation `json:"evidence,omitzero"`
}

// OriginOf gives an origin as it is reported.
func OriginOf(origin replay.Origin) Origin { return Origin{origin.Time, origin.Tool, origin.Citation} }

type logLine struct {
	Step      int              `json:"step"`
	Path      string           `json:"path"`
	Operation replay.Operation `json:"operation"`
	Outcome   evidence.Outcome `json:"outcome"`
	Verdict   replay.Verdict   `json:"verdict"`
	Later     bool             `json:"after_moment"`
	Origin
}

// WriteLog writes replay.jsonl: one line for each recorded change, with its verdict.
func WriteLog(w io.Writer, result *replay.Result) error {
	encoder := json.NewEncoder(w)
	for _, c := range result.Changes {
		line := logLine{c.Step, c.Path, c.Operation, c.Outcome, c.Verdict, c.Step > result.Moment.Step, OriginOf(c.Origin)}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

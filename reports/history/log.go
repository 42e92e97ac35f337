package history

import (
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/reports"
)

// Log is a file's versions with their evidence.
type Log struct {
	Root   evidence.Path  `json:"root"`
	Path   string         `json:"path"`
	Moment reports.Moment `json:"moment"`
	// Label is the file's at the moment. It is nil if the file did not exist then.
	Label    *reports.Label `json:"label,omitempty"`
	Versions []Version      `json:"versions"`
}

// Version is one line of a Log.
type Version struct {
	Number    int              `json:"version"`
	Operation replay.Operation `json:"operation"`
	Verdict   replay.Verdict   `json:"verdict,omitempty"`
	// Label is nil for a removal.
	Label     *reports.Label `json:"label,omitempty"`
	Size      int            `json:"size"`
	MovedFrom string         `json:"moved_from,omitempty"`
	Incident  string         `json:"incident,omitempty"`
	Later     bool           `json:"after_moment"`
	reports.Origin
}

// NewLog describes one history of a replay.
func NewLog(result *replay.Result, history *replay.History) Log {
	log := Log{Root: result.Root, Path: history.Path, Moment: reports.MomentOf(result)}
	if i := slices.IndexFunc(result.Files, func(f replay.File) bool { return f.Path == history.Path }); i >= 0 {
		log.Label = new(reports.LabelOf(result.Files[i]))
	}
	incidents := make(map[int]string)
	for _, incident := range result.Incidents {
		if slices.Contains(incident.Paths, history.Path) {
			incidents[incident.Step] = incident.ID
		}
	}
	for i, v := range history.Versions {
		version := Version{
			Number: i + 1, Operation: v.Operation, Verdict: v.Verdict, Size: v.Size, MovedFrom: v.MovedFrom,
			Incident: incidents[v.Step], Later: v.Step > result.Moment.Step, Origin: reports.OriginOf(v.Origin),
		}
		if !v.Removed {
			version.Label = new(reports.LabelOf(v.File))
		}
		log.Versions = append(log.Versions, version)
	}
	return log
}

package replay

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/shell"
)

// Options say what to replay.
type Options struct {
	Root     evidence.Path
	Mappings []evidence.Mapping
	// At most one of At, Before and Latest chooses the moment. Before is an incident's ID or a prefix of it.
	At     evidence.Time
	Before string
	Latest bool
	// Keep selects the paths whose every version keeps its content in Result.Histories.
	Keep func(path string) bool
	// Abridge, if set, cuts the content of each such version down to what the caller needs.
	Abridge func(content string) string
	// Watch, if set, is shown each command, denied ones too, with the machine as it was just before.
	// If the replay starts over, steps begin again at 1.
	Watch func(origin Origin, event *evidence.Event, run evidence.Run, machine shell.Machine)
}

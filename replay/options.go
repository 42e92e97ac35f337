package replay

import "example.com/recover/evidence"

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
}

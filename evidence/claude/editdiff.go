package claude

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/evidence/rendered"
)

// fileChange is one file of the diff that the recorder takes around a command.
type fileChange struct {
	name             string
	created, deleted bool
	hunks            []evidence.Hunk
}

func readChanges(w *rawjson.Walker) []fileChange {
	var changes []fileChange
	var changed, created, deleted []string
	for name := range w.Object() {
		switch string(name) {
		case "files":
			for range w.Array() {
				changes = append(changes, readChange(w))
			}
		case "changedFiles":
			changed = w.Strings()
		case "createdFiles":
			created = w.Strings()
		case "deletedFiles":
			deleted = w.Strings()
		}
	}
	position := map[string]int{}
	for i, change := range changes {
		position[change.name] = i
	}
	for i, name := range slices.Concat(created, deleted, changed) {
		if _, listed := position[name]; !listed {
			position[name], changes = len(changes), append(changes, fileChange{name: name})
		}
		change := &changes[position[name]]
		change.created = change.created || i < len(created)
		change.deleted = change.deleted || len(created) <= i && i < len(created)+len(deleted)
	}
	return changes
}

func readChange(w *rawjson.Walker) (change fileChange) {
	for name := range w.Object() {
		switch string(name) {
		case "filePath":
			change.name = w.String()
		case "created":
			change.created = w.Bool()
		case "deleted":
			change.deleted = w.Bool()
		case "hunks":
			change.hunks, _ = rendered.StructuredPatch(w) // with damaged hunks, the file is only named
		}
	}
	return change
}

func (c *call) fileChanges() []evidence.FileChange {
	var changes []evidence.FileChange
	for _, recorded := range c.result.report.changes {
		change := evidence.FileChange{Path: c.resolve(recorded.name), Created: recorded.created, Deleted: recorded.deleted}
		if len(recorded.hunks) > 0 {
			change.Diff = &evidence.Diff{Hunks: recorded.hunks, Context: 3, Hidden: evidence.InvalidBytes}
		}
		if change.Path != "" {
			changes = append(changes, change)
		}
	}
	return changes
}

// observeStale reads the hint that lists the files which changed since the agent read them.
func (c *call) observeStale(hint string) {
	_, names, _ := strings.Cut(hint, "previously read: ")
	names, _, listed := strings.Cut(names, ". Call Read")
	if before, _, more := rendered.Marker(" and # more").Around(names); more {
		names = before
	}
	if listed && c.result.endDir == c.setting.Dir {
		for name := range strings.SplitSeq(names, ", ") {
			c.observe(c.resolve(name), evidence.Changed{})
		}
	}
}

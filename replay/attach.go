package replay

import (
	"slices"
	"sort"
	"strings"

	"example.com/recover/evidence"
)

// attachment is rebuilt content. It stands outside the timeline, and so applies to any moment.
type attachment struct {
	path    string
	content string
	event   *evidence.Event
}

// takeAttachments reports whether the event is one that attaches content.
func (e *engine) takeAttachments(event *evidence.Event) (found bool) {
	for _, action := range event.Actions {
		if a, ok := action.(evidence.Attach); ok {
			found = true
			if n := e.node(a.Path); a.Path != "" && n.inProject() {
				e.attached = append(e.attached, attachment{n.rel, a.Content, event})
			}
		}
	}
	return found
}

// attach lays the attachments over the files, the latest last. It never displaces a recovered file,
// and whichever content gives way becomes a fragment.
func (e *engine) attach(result *Result) {
	for _, a := range e.attached {
		rebuilt := File{
			Path: a.path, Label: Label{Reconstructed, Inferred, []Reason{Attached}},
			Content: a.content, AsOf: a.event.Time(), Evidence: []evidence.Citation{a.event.Citation},
		}
		i, listed := slices.BinarySearchFunc(result.Files, rebuilt, byPath)
		step := result.Moment.Step
		switch {
		case !listed:
			result.Files = slices.Insert(result.Files, i, rebuilt)
		case result.Files[i].Status == Recovered:
			result.Fragments = append(result.Fragments, Fragment{File: rebuilt})
			step++
		default:
			if result.Files[i].Status != Missing {
				result.Fragments = append(result.Fragments, Fragment{File: result.Files[i]})
			}
			rebuilt.Executable = result.Files[i].Executable
			result.Files[i] = rebuilt
		}
		origin := Origin{Citation: a.event.Citation, Step: step, Time: a.event.Time(), Tool: a.event.Tool}
		result.addVersion(Version{Origin: origin, Operation: OpAttach, Size: len(a.content), File: rebuilt, Kept: true})
	}
}

// addVersion puts a version into its file's history, after all others of its step.
func (r *Result) addVersion(v Version) {
	i, found := slices.BinarySearchFunc(r.Histories, v.File.Path, func(h History, path string) int { return strings.Compare(h.Path, path) })
	if !found {
		r.Histories = slices.Insert(r.Histories, i, History{Path: v.File.Path})
	}
	versions := r.Histories[i].Versions
	at := sort.Search(len(versions), func(j int) bool { return versions[j].Step > v.Step })
	r.Histories[i].Versions = slices.Insert(versions, at, v)
	for j, revision := range r.Revisions {
		if revision.Path == v.File.Path && revision.Version >= at {
			r.Revisions[j].Version++
		}
	}
}

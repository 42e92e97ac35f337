package git

import (
	"maps"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
)

// Base describes a surviving copy of the project's repository.
// With the objects that a replay asked for, it is all that a later replay needs to give the same result.
type Base struct {
	gitobj.Refs
	// Commit, if set, is the id of the starting commit: the user named it.
	Commit string `json:"commit,omitempty"`
	// Top is the recorded folder at the top of the work tree. If it is empty, it is worked out.
	Top evidence.Path `json:"top,omitempty"`
}

// Objects gives the objects of the base and of agents' shadow stores.
type Objects = gitobj.Source

// Layers looks in several sources, in order.
type Layers []Objects

// Object implements Objects.
func (l Layers) Object(id string) (gitobj.Object, bool) {
	for _, layer := range l {
		if object, ok := layer.Object(id); ok {
			return object, true
		}
	}
	return gitobj.Object{}, false
}

// Expand implements Objects.
func (l Layers) Expand(prefix string) (string, bool) {
	for _, layer := range l {
		if id, ok := layer.Expand(prefix); ok {
			return id, true
		}
	}
	return "", false
}

// Recorder notes what a replay took from a source. A store that holds just these objects gives the same answers,
// because an object is read for every abbreviation that is expanded.
type Recorder struct {
	source Objects
	used   map[string]gitobj.Object
}

// Record wraps source.
func Record(source Objects) *Recorder { return &Recorder{source, map[string]gitobj.Object{}} }

// Object implements Objects.
func (r *Recorder) Object(id string) (gitobj.Object, bool) {
	object, ok := r.used[id]
	if !ok {
		if object, ok = r.source.Object(id); ok {
			r.used[id] = object
		}
	}
	return object, ok
}

// Expand implements Objects.
func (r *Recorder) Expand(prefix string) (string, bool) {
	id, ok := r.source.Expand(prefix)
	if ok {
		_, ok = r.Object(id)
	}
	return id, ok
}

// Used lists the ids of the objects that were read, in order. Object gives each again at no cost.
func (r *Recorder) Used() []string { return slices.Sorted(maps.Keys(r.used)) }

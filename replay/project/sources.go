package project

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/ledger/timeline"
	"example.com/recover/replay"
)

// Selected lists the side files that the replay read, and then its record files with the sessions that it loaded.
func (r *Recovery) Selected() ([]ledger.Selected, error) {
	var sideFiles []ledger.Selected
	for _, side := range r.sideFiles {
		sideFiles = append(sideFiles, ledger.Selected{Source: side})
	}
	slices.SortFunc(sideFiles, func(a, b ledger.Selected) int {
		return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Digest, b.Digest))
	})
	records, err := timeline.Sources(r.Ledger, r.selection())
	return append(sideFiles, records...), err
}

// Sources lists the files of Selected.
func (r *Recovery) Sources() ([]ledger.Source, error) {
	selected, err := r.Selected()
	sources := make([]ledger.Source, len(selected))
	for i, s := range selected {
		sources[i] = s.Source
	}
	return sources, err
}

// Narrow does without the sessions that left the project alone, unless the result would change.
// A replay loads every session that so much as names a folder above the root, and those are other projects' records.
func (r *Recovery) Narrow(ctx context.Context) error {
	narrow := *r
	narrow.only = map[string]bool{}
	for s := range r.loaded {
		narrow.only[s.id] = narrow.only[s.id] || r.holds(s.workspace)
	}
	for _, touching := range r.Sessions {
		narrow.only[touching.ID] = true
	}
	if !slices.Contains(slices.Collect(maps.Values(narrow.only)), false) {
		r.only = narrow.only // which still leaves out sessions without events
		return nil
	}
	if err := narrow.run(ctx); err != nil {
		return err
	}
	r.Filter.apply(narrow.Result, r.Project.others)
	if sameFiles(r.Result, narrow.Result) {
		*r = narrow
	}
	return nil
}

func sameFiles(a, b *replay.Result) bool {
	return reflect.DeepEqual([][]replay.File{a.Files, a.Lost, a.Later}, [][]replay.File{b.Files, b.Lost, b.Later}) &&
		reflect.DeepEqual(a.Fragments, b.Fragments) && a.Moment.Incident == b.Moment.Incident
}

// Elsewhere lists the folders outside the project in which some of its loaded sessions started.
func (r *Recovery) Elsewhere() (folders []evidence.Path) {
	for s := range r.loaded {
		if s.workspace != "" && !r.holds(s.workspace) {
			folders = append(folders, s.workspace)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func (r *Recovery) holds(path evidence.Path) bool {
	return r.Options.Root.Contains(mapped(path, r.Options.Mappings))
}

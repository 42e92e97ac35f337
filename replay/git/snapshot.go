package git

import (
	"maps"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// shadow is a series of trees that an agent took of one folder.
// A recorder that fails to take one repeats an earlier one, so a tree that is not new proves less.
type shadow struct {
	// recent holds the latest distinct trees, the newest first.
	recent [8]string
	// settled and seen are the count of commands when doubts were last checked, and at the last snapshot.
	settled, seen int
}

// snapshot shows what differs between an agent's shadow tree and the one before it.
func (r *run) snapshot(snapshot evidence.Snapshot) {
	id := snapshot.Tree
	if c := r.commit(id); c != nil {
		id = c.Tree
	}
	if _, ok := r.folder(id); !ok || id == "" || !snapshot.Root.Contains(r.root) && !r.root.Contains(snapshot.Root) {
		return
	}
	r.catchUp()
	series := r.shadows[snapshot.Root]
	shot := shooting{run: *r, budget: maxTreeFiles, repeated: slices.Contains(series.recent[:], id)}
	if shot.top.Key() != snapshot.Root.Key() {
		shot.state, shot.ruleCache = state{top: snapshot.Root, index: unknownTree(), converts: r.converts}, nil
	}
	shot.compareFolders(series.recent[0], id, "")
	if series.settled < r.commands && (!shot.repeated || series.recent[0] == id && series.seen == r.commands) {
		shot.liftDoubts(id)
		series.settled = r.commands
	}
	if series.seen = r.commands; series.recent[0] != id {
		copy(series.recent[1:], series.recent[:])
		series.recent[0] = id
	}
	r.reply, r.shadows = shot.reply, maps.Clone(r.shadows)
	r.shadows[snapshot.Root] = series
}

// shooting is the work on one snapshot.
type shooting struct {
	run
	budget int
	// repeated says that the tree is one of the recent ones.
	repeated bool
}

// liftDoubts proves the files that a command may have changed and did not, unless the tree is plainly out of date.
func (r *shooting) liftDoubts(id string) {
	r.catchUp()
	var doubted []entry
	for _, e := range r.flatten(id).entries {
		have := r.disk.Read(r.abs(e.path))
		switch _, exact := have.Exact(); {
		case !e.mode.IsFile() || !r.root.Contains(r.abs(e.path)):
		case exact && r.repeated && r.matchesDisk(e) == no:
			return
		case !exact && have.Doubt() != 0 && r.ignored(e.path) != yes && (r.looksLike(e) || !r.repeated && len(have.Known()) < maxShadowFile):
			doubted = append(doubted, e)
		}
	}
	for _, e := range doubted {
		r.behold(e, 0)
	}
}

func (r *shooting) compareFolders(before, after, prefix string) {
	if at := r.abs(prefix); before == after || !at.Contains(r.root) && !r.root.Contains(at) {
		return
	}
	entries, ok := r.folder(after)
	if r.budget -= len(entries) + 1; !ok || r.budget < 0 || len(prefix) > maxPathLength {
		if before != "" {
			r.emit(world.Doubt{Path: r.abs(prefix).Resolve("."), Why: text.UnseenChange})
		}
		return
	}
	earlier, _ := r.folder(before)
	gone := make(map[string]gitobj.Entry, len(earlier))
	for _, e := range earlier {
		gone[e.Name] = e
	}
	for _, e := range entries {
		old := gone[e.Name]
		delete(gone, e.Name)
		switch {
		case e == old:
		case e.Mode != gitobj.Folder:
			r.beholdShadow(entry{path: prefix + e.Name, mode: e.Mode, blob: r.blob(e.ID)})
		case old.Mode == gitobj.Folder:
			r.compareFolders(old.ID, e.ID, prefix+e.Name+"/")
		default:
			r.compareFolders("", e.ID, prefix+e.Name+"/")
		}
	}
	for _, e := range earlier {
		switch _, isGone := gone[e.Name]; {
		case !isGone:
		case e.Mode == gitobj.Folder:
			r.compareFolders(e.ID, "", prefix+e.Name+"/")
		case r.ignored(prefix+e.Name) != yes && len(r.disk.Read(r.abs(prefix+e.Name)).Known()) < maxShadowFile:
			r.beholdShadow(entry{path: prefix + e.Name})
		}
	}
}

const (
	maxPathLength = 4096
	// maxShadowFile is the size from which a recorder may leave a file out of its snapshots.
	maxShadowFile = 2 << 20
)

func (r *shooting) beholdShadow(e entry) {
	switch matches := r.matchesDisk(e); {
	case matches == yes:
	case r.repeated: // either the tree is stale or the file was put back
		r.doubt(e.path, text.UnseenChange)
	default:
		r.behold(e, 0)
	}
}

package git

import (
	"maps"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// snapshot shows what differs between an agent's shadow tree and the one before it.
// What did not change says nothing new, and is not repeated: a recorder that fails to take a snapshot repeats the last.
func (r *run) snapshot(snapshot evidence.Snapshot) {
	id := snapshot.Tree
	if c := r.commit(id); c != nil {
		id = c.Tree
	}
	if _, ok := r.folder(id); !ok || id == "" || !snapshot.Root.Contains(r.root) && !r.root.Contains(snapshot.Root) {
		return
	}
	r.catchUp()
	shot := *r
	shot.state = state{top: snapshot.Root, index: unknownTree(), converts: r.converts}
	shot.ruleCache = nil
	if shot.top.Key() == r.top.Key() {
		shot.index = r.index
	}
	budget := maxTreeFiles
	shot.compareFolders(r.shadows[snapshot.Root], id, "", &budget)
	r.reply = shot.reply
	if r.shadows[snapshot.Root] != id {
		r.shadows = maps.Clone(r.shadows)
		r.shadows[snapshot.Root] = id
	}
}

func (r *run) compareFolders(before, after, prefix string, budget *int) {
	if at := r.abs(prefix); before == after || !at.Contains(r.root) && !r.root.Contains(at) {
		return
	}
	entries, ok := r.folder(after)
	if *budget -= len(entries) + 1; !ok || *budget < 0 || len(prefix) > maxPathLength {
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
			r.compareFolders(old.ID, e.ID, prefix+e.Name+"/", budget)
		default:
			r.compareFolders("", e.ID, prefix+e.Name+"/", budget)
		}
	}
	for _, e := range earlier {
		switch _, isGone := gone[e.Name]; {
		case !isGone:
		case e.Mode == gitobj.Folder:
			r.compareFolders(e.ID, "", prefix+e.Name+"/", budget)
		case r.ignored(prefix+e.Name) != yes && len(r.disk.Read(r.abs(prefix+e.Name)).Known()) < maxShadowFile:
			r.behold(entry{path: prefix + e.Name}, 0)
		}
	}
}

const (
	maxPathLength = 4096
	// maxShadowFile is the size from which a recorder may leave a file out of its snapshots.
	maxShadowFile = 2 << 20
)

func (r *run) beholdShadow(e entry) {
	if r.matchesDisk(e) != yes {
		r.behold(e, 0)
	}
}

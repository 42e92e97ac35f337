package replay

import (
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// A replaced version's text is held for Result.Revisions while it is among its file's last few,
// now or at a possible moment, and while newer ones leave room for it.
const (
	recentVersions = 6
	recentBytes    = 24 << 20
)

// Revision is one change to a file, with the text on both sides. Gaps are marked as in File.Content.
type Revision struct {
	Path string
	// Version is the index in the file's History of the version that the change made.
	Version       int
	Before, After string
}

// recentTexts is for display only. No label depends on what it holds.
type recentTexts struct {
	texts  map[*version]text.Text
	byNode map[*node][]*version
	queue  []*version
	size   int
}

// hold takes the text of a version that is about to let go of it, if a change made it or ended it.
func (r *recentTexts) hold(h held, lastPin position) {
	n, v := h.node, h.version
	if !n.inProject() || v.kind != world.File || v.operation == OpDoubt && v.text.Known() == n.current().text.Known() {
		return
	}
	if r.texts == nil {
		r.texts, r.byNode = map[*version]text.Text{}, map[*node][]*version{}
	}
	r.texts[v], r.byNode[n], r.queue = v.text, append(r.byNode[n], v), append(r.queue, v)
	r.size += len(v.text.Known())
	if mine := r.byNode[n]; len(mine) > recentVersions {
		if r.byNode[n] = mine[1:]; mine[0].from > lastPin {
			r.drop(mine[0])
		}
	}
	for ; r.size > recentBytes; r.queue = r.queue[1:] {
		r.drop(r.queue[0])
	}
}

func (r *recentTexts) drop(v *version) {
	r.size -= len(r.texts[v].Known())
	delete(r.texts, v)
}

// of gives a version's text, if that is at hand and shows anything. Where there is no file, it is empty.
func (r *recentTexts) of(v *version) (text.Text, bool) {
	if v == nil || v.kind != world.File {
		return text.Text{}, true
	}
	content, held := r.texts[v]
	if v.outline == nil {
		content, held = v.text, true
	}
	return content, held && !content.IsUnknown()
}

// addRevision notes the change from old to v. A file's first appearance is a change only if a call wrote it.
func (a *assembly) addRevision(path string, index int, old, v *version) {
	if v.kind != world.File || (old == nil || old.kind != world.File) && (v.source != fromWork || v.operation == OpMove) {
		return
	}
	before, hasBefore := a.recent.of(old)
	after, hasAfter := a.recent.of(v)
	if hasBefore && hasAfter && before.Known() != after.Known() {
		revision := Revision{Path: path, Version: index}
		revision.Before, _ = render(before)
		revision.After, _ = render(after)
		a.Revisions = append(a.Revisions, revision)
	}
}

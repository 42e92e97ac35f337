package replay

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// doubt casts doubt on a file, or on the files of a folder.
func (e *engine) doubt(d world.Doubt) {
	top := e.find(d.Path)
	if top == nil {
		return
	}
	folder := strings.TrimSuffix(string(top.path), "/") + "/"
	var visit func(n *node)
	visit = func(n *node) {
		for _, child := range n.children {
			visit(child) // in any order: each file's doubt is its own
		}
		v := n.current()
		if v == nil || n != top && d.Covers != nil && !d.Covers(string(n.path[len(folder):])) {
			return
		}
		if v.kind == world.File {
			e.doubtFile(n, v, d)
		} else if d.Why != text.Formatter || n == top {
			v.shaken = true
		}
	}
	visit(top)
}

func (e *engine) doubtFile(n *node, v *version, d world.Doubt) {
	e.beginChange()
	if v.operation == OpDoubt && v.seen < v.from && v.lateDoubt&d.Why == d.Why && (d.KeepsForm || v.text.Hidden().Has(evidence.LineEndings)) ||
		v.text.IsUnknown() {
		v.shaken, n.disturbedAt = true, e.origin.Time
		e.noteLateDoubt(v, d.Why)
		return
	}
	doubted := v.text.Doubted(d.Why)
	if !d.KeepsForm || !plainForm(doubted) {
		doubted = doubted.Hiding(evidence.LineEndings | evidence.BOM)
	}
	v = e.push(n, OpDoubt, world.File)
	v.text = doubted
	e.noteLateDoubt(v, d.Why)
}

// plainForm reports whether content has LF endings and no byte order mark.
func plainForm(content text.Text) bool {
	return !strings.Contains(content.Known(), "\r") && !strings.HasPrefix(content.Known(), "\ufeff")
}

func (e *engine) mismatch(n *node) {
	v := n.file()
	if v == nil || v.text.Doubt() != 0 {
		e.log(n, OpEdit, Unchecked)
	} else {
		e.log(n, OpEdit, DivergedFail)
	}
	if v != nil {
		e.contradict(n, v.text.Doubted(text.UnseenChange))
	}
}

func (e *engine) addFragment(n *node, f world.Fragment) {
	if f.Text.Known() == "" {
		return
	}
	e.beginChange()
	if e.redacted {
		f.Text = f.Text.Hiding(evidence.Redaction)
	}
	v := e.push(n, OpDoubt, world.File)
	v.fragments = &fragment{f, e.origin, v.fragments}
}

// reformats holds, by session, the endings of the files that it formats after writing them.
type reformats map[sessionKey][]string

func (r reformats) learn(event *evidence.Event, suffixes []string) {
	key := sessionOf(event)
	r[key] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r[key], suffixes))))
}

func (r reformats) covers(event *evidence.Event, path evidence.Path) bool {
	return slices.ContainsFunc(r[sessionOf(event)], func(suffix string) bool { return strings.HasSuffix(string(path), suffix) })
}

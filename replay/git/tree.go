package git

import (
	"iter"
	"slices"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
)

// answer is the reply to a question that the evidence may leave open.
type answer uint8

const (
	unsure answer = iota
	yes
	no
)

func known(truth bool) answer {
	if truth {
		return yes
	}
	return no
}

// blob is a file's content in git. With an id, it is the true object; without, what the replay took it to be.
type blob struct {
	// id may be abbreviated.
	id      string
	content text.Text
	loaded  bool
	// guess, if set, is the blob that gives the content, in doubt.
	guess *blob
	// presumed says that the work tree was left in no doubt when this one was.
	presumed bool
	// fromDisk says that the content was taken from the replayed work tree.
	fromDisk bool
}

func blobOf(content text.Text) *blob { return &blob{content: content, loaded: true} }

// entry is what a tree says about one path. A nil blob means that the path is not there.
type entry struct {
	path string
	mode gitobj.Mode
	blob *blob
	// maybe says that the path may not be there after all.
	maybe bool
}

func (e entry) present() answer {
	if e.maybe {
		return unsure
	}
	return known(e.blob != nil)
}

// unknownFile stands for any path of which an open tree says nothing.
var unknownFile = &blob{}

// remainder identifies the unknown part of a tree. Trees that share one agree on the paths that neither lists.
type remainder struct{ _ byte }

// tree is an index or a commit's files, by their paths from the top. It never changes.
type tree struct {
	entries []entry
	// rest is nil if the entries are all that there is.
	rest *remainder
}

func unknownTree() tree { return tree{rest: new(remainder)} }

func (t tree) open() bool { return t.rest != nil }

func (t tree) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, path, func(e entry, path string) int { return strings.Compare(e.path, path) })
}

func (t tree) at(path string) entry {
	if i, ok := t.search(path); ok {
		return t.entries[i]
	}
	return t.unlisted(path)
}

func (t tree) unlisted(path string) entry {
	if t.open() {
		return entry{path: path, mode: gitobj.Regular, blob: unknownFile, maybe: true}
	}
	return entry{path: path}
}

// under gives the entries below a folder; "" is the top.
func (t tree) under(folder string) []entry {
	if folder == "" {
		return t.entries
	}
	first, _ := t.search(folder + "/")
	end, _ := t.search(folder + "0") // the character after the slash
	return t.entries[first:end]
}

// with returns the tree with these entries in place. Of two for one path, the later holds.
func (t tree) with(changes ...entry) tree {
	if len(changes) == 0 {
		return t
	}
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, byPath)
	merged, rest := make([]entry, 0, len(t.entries)+len(changes)), t
	for i, change := range changes {
		if i+1 < len(changes) && changes[i+1].path == change.path {
			continue
		}
		at, found := rest.search(change.path)
		if merged = append(merged, rest.entries[:at]...); found {
			at++
		}
		if rest.entries = rest.entries[at:]; change.blob != nil || t.open() {
			merged = append(merged, change)
		}
	}
	return tree{append(merged, rest.entries...), t.rest}
}

func byPath(a, b entry) int { return strings.Compare(a.path, b.path) }

// pairs gives both trees' entries for every path that either lists.
func pairs(a, b tree) iter.Seq2[entry, entry] {
	return func(yield func(entry, entry) bool) {
		for left, right := a.entries, b.entries; len(left)+len(right) > 0; {
			var x, y entry
			switch {
			case len(left) > 0 && len(right) > 0 && left[0].path == right[0].path:
				x, y, left, right = left[0], right[0], left[1:], right[1:]
			case len(right) == 0 || len(left) > 0 && left[0].path < right[0].path:
				x, y, left = left[0], b.unlisted(left[0].path), left[1:]
			default:
				x, y, right = a.unlisted(right[0].path), right[0], right[1:]
			}
			if !yield(x, y) {
				return
			}
		}
	}
}

// same reports whether two entries are alike in presence, mode and content.
func (l *library) same(a, b entry) answer {
	switch {
	case a.blob == unknownFile || b.blob == unknownFile:
		return unsure
	case a == b || a.blob == nil && b.blob == nil:
		return yes
	case a.maybe || b.maybe:
		return unsure
	case a.blob == nil || b.blob == nil || a.mode != b.mode:
		return no
	case a.blob == b.blob:
		return yes
	case a.blob.id != "" && b.blob.id != "":
		return known(sameID(a.blob.id, b.blob.id))
	}
	if a.blob.guess != nil || b.blob.guess != nil {
		return unsure
	}
	x, xExact := l.read(a.blob).Exact()
	y, yExact := l.read(b.blob).Exact()
	if xExact && yExact {
		return known(x == y)
	}
	return unsure
}

// changes gives the pairs that are not known to be the same.
func (l *library) changes(a, b tree) iter.Seq2[entry, entry] {
	return func(yield func(entry, entry) bool) {
		for x, y := range pairs(a, b) {
			if x != y && l.same(x, y) != yes && !yield(x, y) {
				return
			}
		}
	}
}

// blurred is an entry that may have been replaced or removed. Its content stays as the best guess.
func blurred(e entry) entry {
	if e.blob == nil || e.blob == unknownFile {
		return unknownTree().unlisted(e.path)
	}
	if e.blob.guess == nil {
		e.blob = &blob{guess: e.blob}
	}
	e.maybe = true
	return e
}

// allBlurred is a tree that may have changed in any way.
func allBlurred(t tree) tree {
	result := unknownTree()
	for _, e := range t.entries {
		if e.blob != nil && e.blob != unknownFile {
			result.entries = append(result.entries, blurred(e))
		}
	}
	return result
}

// either is what holds of a tree that is one of two.
func (l *library) either(a, b tree) tree {
	var unsettled []entry
	for x, y := range l.changes(a, b) {
		if y.blob == nil || y.blob == unknownFile {
			y = x
		}
		unsettled = append(unsettled, blurred(y))
	}
	if b = b.with(unsettled...); a.rest != b.rest {
		b.rest = new(remainder)
	}
	return b
}

// sameID compares ids, of which either may be abbreviated.
func sameID(a, b string) bool {
	return a != "" && b != "" && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

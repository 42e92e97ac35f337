package git

import (
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
)

// library is what all the states of one timeline share: the base, and caches of what was decoded from it.
type library struct {
	root    evidence.Path
	base    *Base
	objects Objects

	blobs      map[string]*blob
	folders    map[string][]gitobj.Entry
	commits    map[string]*commit
	hashes     map[string]hashed
	ignores    map[string][]rule
	attributes map[string][]rule
}

// hashed is the content that was last hashed for a path.
type hashed struct{ content, id string }

// maxTreeFiles and maxTreeDepth bound a tree, since a few objects can describe billions of paths.
const (
	maxTreeFiles = 1 << 20
	maxTreeDepth = 128
)

func newLibrary(root evidence.Path, base *Base, objects Objects) *library {
	if objects == nil {
		objects = Layers{}
	}
	return &library{
		root: root, base: base, objects: objects,
		blobs: map[string]*blob{}, folders: map[string][]gitobj.Entry{}, commits: map[string]*commit{},
		hashes: map[string]hashed{}, ignores: map[string][]rule{}, attributes: map[string][]rule{},
	}
}

func (l *library) blob(id string) *blob {
	if l.blobs[id] == nil {
		l.blobs[id] = &blob{id: id}
	}
	return l.blobs[id]
}

func (l *library) read(b *blob) text.Text {
	if b == nil || b == unknownFile {
		return text.Unknown()
	}
	if !b.loaded && b.guess != nil {
		b.content, b.loaded = l.read(b.guess).Doubted(text.GitOperation), true
	}
	if !b.loaded {
		b.content, b.loaded = text.Unknown(), true
		if object, ok := l.object(b.id); ok && object.Kind == gitobj.KindBlob {
			b.content = text.Exact(object.Data)
		}
	}
	return b.content
}

// object finds an object by a whole or abbreviated id.
func (l *library) object(id string) (gitobj.Object, bool) {
	if id, ok := l.expand(id); ok {
		return l.objects.Object(id)
	}
	return gitobj.Object{}, false
}

func (l *library) expand(id string) (string, bool) {
	if !gitobj.IsPrefix(id) || gitobj.IsID(id) {
		return id, gitobj.IsID(id)
	}
	return l.objects.Expand(id)
}

// hash gives the blob id of a file's content, hashing each version once.
func (l *library) hash(path, content string) string {
	if last, ok := l.hashes[path]; !ok || last.content != content {
		l.hashes[path] = hashed{content, gitobj.Blob(content).ID()}
	}
	return l.hashes[path].id
}

// folder reads one tree object. The id "" is an empty folder.
func (l *library) folder(id string) ([]gitobj.Entry, bool) {
	const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904" // git knows it without storing it
	entries, ok := l.folders[id]
	if ok || id == "" || id == emptyTree {
		return entries, true
	}
	object, _ := l.objects.Object(id)
	if entries, ok = gitobj.ParseTree(object); ok {
		l.folders[id] = entries
	}
	return entries, ok
}

// flatten lists every file below a tree object. The result is open if a part of it is missing.
func (l *library) flatten(id string) tree {
	var flat tree
	budget := maxTreeFiles
	var visit func(id, prefix string, depth int)
	visit = func(id, prefix string, depth int) {
		entries, ok := l.folder(id)
		if budget -= len(entries); !ok || budget < 0 || depth > maxTreeDepth {
			flat.rest = new(remainder)
			return
		}
		for _, e := range entries {
			if e.Mode == gitobj.Folder {
				visit(e.ID, prefix+e.Name+"/", depth+1)
			} else {
				flat.entries = append(flat.entries, entry{path: prefix + e.Name, mode: e.Mode, blob: l.blob(e.ID)})
			}
		}
	}
	visit(id, "", 0)
	slices.SortStableFunc(flat.entries, byPath)
	flat.entries = slices.CompactFunc(flat.entries, func(a, b entry) bool { return a.path == b.path })
	return flat
}

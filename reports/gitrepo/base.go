package gitrepo

import (
	"context"
	"slices"
	"strings"

	"example.com/recover/evidence/gitobj"
)

// listBase adds the project's files below a tree of the base, as far as their objects survive.
func (b *builder) listBase(tree, prefix string, files map[string]gitobj.Entry) {
	const maxFiles, maxPath = 1 << 20, 4096
	object, _ := b.Objects.Object(tree)
	entries, _ := gitobj.ParseTree(object)
	for _, e := range entries {
		path := prefix + e.Name
		name, inside := strings.CutPrefix(path, b.folder+"/")
		switch inside = inside || b.folder == ""; {
		case len(files) >= maxFiles || len(path) > maxPath:
			return
		case e.Mode == gitobj.Folder && (inside || strings.HasPrefix(b.folder+"/", path+"/")):
			b.listBase(e.ID, path+"/", files)
		case inside && (e.Mode == gitobj.Submodule || b.copyObject(e.ID)):
			files[name] = gitobj.Entry{Mode: e.Mode, ID: e.ID}
		}
	}
}

// copyObject copies an object with all that it holds, and reports whether that is whole.
// An object is stored only after its parts, so one that is stored is whole.
func (b *builder) copyObject(id string) bool {
	if b.store.has(id) {
		return true
	}
	object, ok := b.Objects.Object(id)
	if !ok {
		return false
	}
	if object.Kind == gitobj.KindTree {
		entries, _ := gitobj.ParseTree(object)
		if len(entries) == 0 && object.Data != "" || gitobj.Tree(entries).ID() != id { // it has a name that git refuses
			return false
		}
		for _, e := range entries {
			if e.Mode != gitobj.Submodule && !b.copyObject(e.ID) {
				return false
			}
		}
	}
	b.store.put(object)
	return true
}

// copyHistory copies a commit and its ancestors, and reports whether the commit itself is whole.
// Where the base is shallow or damaged, the copy is shallow.
func (b *builder) copyHistory(ctx context.Context, id string) bool {
	whole := func(id string) bool {
		_, commit, ok := gitobj.Peel(b.Objects, id)
		return ok && b.copyObject(commit.Tree)
	}
	if !whole(id) {
		return false
	}
	for queue := []string{id}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		if b.store.has(queue[0]) {
			continue
		}
		object, _ := b.Objects.Object(queue[0])
		commit, _ := gitobj.ParseCommit(object)
		b.store.put(object)
		if slices.ContainsFunc(commit.Parents, func(parent string) bool { return !whole(parent) }) {
			b.shallow = append(b.shallow, queue[0])
		} else {
			queue = append(queue, commit.Parents...)
		}
	}
	return true
}

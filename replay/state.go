package replay

import (
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// state is the recording machine's file system as far as the records tell, outside the project too.
// It is the world.Disk that the models of tools and commands read.
type state struct {
	volumes  node
	byKey    map[string]*node
	mappings []evidence.Mapping
	root     evidence.Path
	// epoch rises whenever something ran that could have filled a folder known to be empty.
	epoch int
}

// node is one path with its whole past.
type node struct {
	path evidence.Path
	// rel is the path within the project, or empty outside it.
	rel      string
	parent   *node
	children map[string]*node
	folder   world.Kind
	// emptiedIn is the epoch in which the folder was known to hold only its known children.
	emptiedIn int
	versions  []*version
	activity
}

func newState(root evidence.Path, mappings []evidence.Mapping) *state {
	s := &state{byKey: map[string]*node{}, mappings: mappings, epoch: 1}
	s.root = s.mapped(root)
	s.markFolder(s.node(s.root))
	return s
}

func (s *state) mapped(path evidence.Path) evidence.Path {
	for _, m := range s.mappings {
		if rel, ok := m.Old.Rel(path); ok && !(m.Old.Contains(m.New) && m.New.Contains(path)) {
			return m.New.Resolve(rel)
		}
	}
	return path
}

func (s *state) find(path evidence.Path) *node { return s.byKey[s.mapped(path).Key()] }

// node finds or adds a path. The first spelling of a Windows name is the one that is kept.
func (s *state) node(path evidence.Path) *node { return s.add(s.mapped(path)) }

func (s *state) add(path evidence.Path) *node {
	key := path.Key()
	if n := s.byKey[key]; n != nil {
		return n
	}
	n := &node{path: path, parent: &s.volumes}
	if dir := path.Dir(); dir != path {
		n.parent = s.add(dir)
		n.path = evidence.Path(strings.TrimSuffix(string(n.parent.path), "/") + "/" + path.Base())
	}
	if rel, ok := s.root.Rel(n.path); ok && !insideGitDir(rel) {
		n.rel = rel
	}
	if n.parent.children == nil {
		n.parent.children = map[string]*node{}
	}
	n.parent.children[key], s.byKey[key] = n, n
	return n
}

func insideGitDir(rel string) bool { return strings.Contains("/"+strings.ToLower(rel)+"/", "/.git/") }

func (s *state) markFolder(n *node) {
	for ; n != nil && n.folder != world.Folder; n = n.parent {
		n.folder = world.Folder
	}
}

// inProject reports whether n can be one of the project's files.
func (n *node) inProject() bool { return n.rel != "" && n.rel != "." }

// current is the latest version, or nil.
func (n *node) current() *version {
	if n == nil || len(n.versions) == 0 {
		return nil
	}
	return n.versions[len(n.versions)-1]
}

// file is the latest version if that is a regular file, or nil.
func (n *node) file() *version {
	if v := n.current(); v != nil && v.kind == world.File {
		return v
	}
	return nil
}

// holdsFile reports whether any of the project's files is at or below n.
func (n *node) holdsFile() bool {
	for _, child := range n.children {
		if child.holdsFile() {
			return true
		}
	}
	return n.inProject() && n.file() != nil
}

// walk visits n and everything below it, in order of name.
func (n *node) walk(visit func(*node)) {
	visit(n)
	if len(n.children) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(n.children)) {
		n.children[key].walk(visit)
	}
}

func (s *state) kind(n *node) world.Kind {
	switch v := n.current(); {
	case n.folder == world.Folder:
		return world.Folder
	case v != nil && (v.presence == mayNotExist || v.kind == world.Absent && v.shaken):
		return world.Unknown
	case v != nil:
		return v.kind
	case n.folder == world.Absent && n.emptiedIn == s.epoch:
		return world.Absent
	}
	return s.kindBelow(n.parent)
}

// kindBelow is what can be said of a name in parent that no record mentions.
func (s *state) kindBelow(parent *node) world.Kind {
	if parent == &s.volumes {
		return world.Unknown
	}
	if kind := s.kind(parent); kind == world.File || kind == world.Absent || parent.emptiedIn == s.epoch {
		return world.Absent
	}
	return world.Unknown
}

// Stat implements world.Disk.
func (s *state) Stat(path evidence.Path) world.Entry {
	n := s.find(path)
	if n != nil {
		entry := world.Entry{Kind: s.kind(n)}
		if v := n.current(); v != nil && v.kind == entry.Kind {
			entry.Executable, entry.Target = v.executable, v.target
		}
		return entry
	}
	for ; n == nil && path != path.Dir(); n = s.find(path) {
		path = path.Dir()
	}
	if n == nil {
		return world.Entry{}
	}
	return world.Entry{Kind: s.kindBelow(n)}
}

// Read implements world.Disk.
func (s *state) Read(path evidence.Path) text.Text {
	switch v := s.find(path).file(); {
	case v == nil || v.presence == mayNotExist:
		return text.Unknown()
	case v.presence == mayBeDeleted:
		return v.text.Doubted(text.MayNotHaveRun)
	default:
		return v.text
	}
}

// List implements world.Disk.
func (s *state) List(folder evidence.Path) (names []string, complete bool) {
	n := s.find(folder)
	if n == nil {
		return nil, false
	}
	complete = n.emptiedIn == s.epoch
	for _, child := range n.children {
		switch s.kind(child) {
		case world.Unknown:
			complete = false
		case world.File, world.Folder, world.Link:
			names = append(names, child.path.Base())
		}
	}
	slices.Sort(names)
	return names, complete
}

// followed resolves the links in a path, as the system does for a tool that opens it.
func (s *state) followed(path evidence.Path) evidence.Path {
	const mostLinks = 40
	for hops, at := 0, path; at != at.Dir() && hops < mostLinks; {
		if v := s.find(at).current(); v != nil && v.kind == world.Link {
			rest, _ := at.Rel(path)
			path = at.Dir().Resolve(v.target).Resolve(rest)
			at, hops = path, hops+1
		} else {
			at = at.Dir()
		}
	}
	return path
}

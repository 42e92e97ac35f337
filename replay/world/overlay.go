package world

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// Overlay is a Disk that lays effects over another Disk, which it never changes.
type Overlay struct {
	base Disk
	top  layer
	// doubts reach the files that still show through from base.
	doubts []Doubt
}

// layer is a path that an effect touched, or a folder above one.
type layer struct {
	name  string
	entry Entry
	// origin is the path of base that shows through. With none, what is not in children is absent or, if vague, unknown.
	origin   evidence.Path
	vague    bool
	content  *text.Text
	children map[string]*layer
}

// NewOverlay starts with no effects. Over a nil base, every path is Unknown until an effect reaches it.
func NewOverlay(base Disk) *Overlay {
	if base == nil {
		base = nothing{}
	}
	return &Overlay{base: base}
}

type nothing struct{}

func (nothing) Stat(evidence.Path) Entry            { return Entry{} }
func (nothing) Read(evidence.Path) text.Text        { return text.Unknown() }
func (nothing) List(evidence.Path) ([]string, bool) { return nil, false }

// Fork gives an independent copy, at a cost that depends only on the effects applied so far.
func (o *Overlay) Fork() *Overlay {
	return &Overlay{o.base, *o.top.clone(), slices.Clip(o.doubts)}
}

func (l *layer) clone() *layer {
	twin := *l
	twin.children = make(map[string]*layer, len(l.children))
	for key, child := range l.children {
		twin.children[key] = child.clone()
	}
	return &twin
}

// find gives the layer at path or, if there is none, one that describes what is there.
func (o *Overlay) find(path evidence.Path) layer {
	at, rest := &o.top, strings.TrimSuffix(path.Key(), "/")
	for {
		name, after, deeper := strings.Cut(rest, "/")
		child := at.children[name]
		switch {
		case child != nil && !deeper:
			return *child
		case child != nil:
			at, rest = child, after
			continue
		case at.vague:
			return layer{vague: true}
		case at != &o.top && at.origin == "":
			return layer{entry: Entry{Kind: Absent}}
		case at != &o.top && !at.origin.Contains(path):
			path = at.origin.Resolve("./" + lastNames(path, strings.Count(rest, "/")+1))
		}
		return layer{entry: o.base.Stat(path), origin: path}
	}
}

func lastNames(path evidence.Path, count int) string {
	names := strings.Split(string(path), "/")
	return strings.Join(names[len(names)-count:], "/")
}

// Stat implements Disk.
func (o *Overlay) Stat(path evidence.Path) Entry {
	if o.untouched() {
		return o.base.Stat(path)
	}
	return o.find(path).entry
}

// untouched holds until the first effect, which is for most of most commands.
func (o *Overlay) untouched() bool { return len(o.top.children) == 0 }

// Read implements Disk.
func (o *Overlay) Read(path evidence.Path) text.Text {
	if o.untouched() {
		return o.base.Read(path)
	}
	return o.read(o.find(path), path)
}

func (o *Overlay) read(l layer, path evidence.Path) text.Text {
	if l.entry.Kind != File {
		return text.Unknown()
	}
	if l.content != nil {
		return *l.content
	}
	content := o.base.Read(l.origin)
	for _, doubt := range o.doubts {
		if doubt.covers(path) || doubt.covers(l.origin) {
			content = content.Doubted(doubt.Why)
		}
	}
	return content
}

func (d Doubt) covers(path evidence.Path) bool {
	rel, inside := d.Path.Rel(path)
	return inside && (rel == "." || d.Covers == nil || d.Covers(rel))
}

// List implements Disk.
func (o *Overlay) List(folder evidence.Path) (names []string, complete bool) {
	l := o.find(folder)
	if complete = !l.vague; l.origin != "" {
		names, complete = o.base.List(l.origin)
	}
	if len(l.children) == 0 {
		return names, complete
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return l.children[nameKey(folder, name)] != nil })
	for _, child := range l.children {
		if complete = complete && child.entry.Kind != Unknown; child.entry.Kind > Absent {
			names = append(names, child.name)
		}
	}
	slices.Sort(names)
	return names, complete
}

func nameKey(in evidence.Path, name string) string {
	if in.Windows() {
		return strings.ToLower(name)
	}
	return name
}

// reach makes the layers down to path. With create, those above it become folders.
func (o *Overlay) reach(path evidence.Path, create bool) *layer {
	at, offset := &o.top, 0
	for name := range strings.SplitSeq(strings.TrimSuffix(string(path), "/"), "/") {
		if create {
			at.entry = Entry{Kind: Folder}
		}
		offset += len(name) + 1
		key := nameKey(path, name)
		if at.children[key] == nil {
			here := path[:offset-1]
			if !strings.Contains(string(here), "/") {
				here += "/"
			}
			found := o.find(here)
			if found.name = name; at.children == nil {
				at.children = map[string]*layer{}
			}
			at.children[key] = &found
		}
		at = at.children[key]
	}
	return at
}

func (o *Overlay) put(path evidence.Path, l layer) {
	at := o.reach(path, l.entry.Kind > Absent)
	l.name = at.name
	*at = l
}

// Apply lays effects on top, in order.
func (o *Overlay) Apply(effects ...Effect) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case Write:
			o.write(e.Path, e.Text)
		case Remove:
			o.put(e.Path, layer{entry: Entry{Kind: Absent}})
		case Move:
			moved := o.find(e.From)
			moved.vague = moved.vague || moved.entry.Kind == Absent
			if moved.entry.Kind == Absent {
				moved.entry.Kind = Unknown
			}
			o.put(e.From, layer{entry: Entry{Kind: Absent}})
			o.reach(e.To, true)
			o.put(e.To, moved)
		case MakeFolder:
			if e.Fresh {
				o.put(e.Path, layer{entry: Entry{Kind: Folder}})
			} else {
				o.reach(e.Path, true).entry = Entry{Kind: Folder}
			}
		case MakeLink:
			o.put(e.Path, layer{entry: Entry{Kind: Link, Target: e.Target}})
		case SetMode:
			o.reach(e.Path, false).entry.Executable = e.Executable
		case Observe:
			o.observe(e.Path, e.Fact)
		case Doubt:
			o.doubt(e)
		case Mismatch:
			o.doubt(Doubt{Path: e.Path, Why: text.Superseded})
		case RemoveUnknown:
			if e.Under != "" {
				o.doubt(Doubt{Path: e.Under, Why: text.MayNotHaveRun})
			}
		case Maybe:
			o.maybe(e.Effect)
		}
	}
}

func (o *Overlay) write(path evidence.Path, content text.Text) {
	o.put(path, layer{entry: Entry{Kind: File, Executable: o.Stat(path).Executable}, content: &content})
}

func (o *Overlay) observe(path evidence.Path, fact evidence.Fact) {
	content := o.Read(path)
	switch fact := fact.(type) {
	case evidence.View:
		content, _ = content.Observe(fact)
	case evidence.Size:
		content, _ = content.Measure(fact)
	case evidence.Mode:
		o.reach(path, false).entry.Executable = fact.Executable
	case evidence.Absent:
		o.Apply(Remove{Path: path})
		return
	}
	o.write(path, content)
}

func (o *Overlay) doubt(doubt Doubt) {
	o.doubts = append(o.doubts, doubt)
	var visit func(l *layer, path evidence.Path)
	visit = func(l *layer, path evidence.Path) {
		if l.content != nil && doubt.covers(path) {
			doubted := l.content.Doubted(doubt.Why)
			l.content = &doubted
		}
		for _, child := range l.children {
			visit(child, path.Resolve("./"+child.name))
		}
	}
	visit(o.reach(doubt.Path, false), doubt.Path)
}

// maybe keeps only what holds whether or not the effect took place.
func (o *Overlay) maybe(effect Effect) {
	blur := func(path evidence.Path, unless Kind) {
		if o.Stat(path).Kind != unless {
			o.put(path, layer{vague: true})
		}
	}
	switch e := effect.(type) {
	case Write:
		if o.Stat(e.Path).Kind == File {
			o.write(e.Path, e.Text.Doubted(text.MayNotHaveRun))
		}
		blur(e.Path, File)
	case Remove:
		blur(e.Path, Absent)
	case Move:
		blur(e.From, Absent)
		o.put(e.To, layer{vague: true})
	case MakeFolder:
		if o.Stat(e.Path).Kind == Absent {
			o.put(e.Path, layer{vague: true})
		}
	case MakeLink:
		o.put(e.Path, layer{vague: true})
	case Doubt, Mismatch, RemoveUnknown, Maybe:
		o.Apply(e)
	}
}

package replay

import (
	"cmp"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// assembly reads a finished replay off at one moment.
type assembly struct {
	*engine
	Result
	moment    checkpoint
	fragments map[*fragment]bool
	// setAside is the versions that Later or Lost already hold.
	setAside map[*version]bool
}

func (e *engine) result() (*Result, error) {
	moment, at, err := e.chooseMoment()
	if err != nil {
		return nil, err
	}
	a := &assembly{engine: e, moment: at, fragments: map[*fragment]bool{}, setAside: map[*version]bool{}}
	a.Result = Result{
		Root: e.root, Moment: moment, Changes: e.changes, Commits: at.repo.Commits(), Head: at.repo.Head(),
		Sessions: e.tally.sessions, Commands: e.tally.commandCounts(), First: e.tally.first, Last: e.tally.last,
	}
	if start, ok := e.repo.BaseCommit(); ok {
		a.Base = &start
	}
	e.node(e.root).walk(func(n *node) {
		if n.inProject() && len(n.versions) > 0 {
			a.addFile(n)
			a.addLater(n)
			a.addHistory(n)
		}
	})
	a.addLost()
	for _, in := range e.incidents {
		in.WrittenAfter = e.written - in.writtenBy
		a.Incidents = append(a.Incidents, in.Incident)
	}
	slices.SortFunc(a.Files, byPath)
	slices.SortFunc(a.Later, byPath)
	slices.SortFunc(a.Histories, func(a, b History) int { return cmp.Compare(a.Path, b.Path) })
	e.attach(&a.Result)
	slices.SortStableFunc(a.Fragments, func(a, b Fragment) int { return byPath(a.File, b.File) })
	return &a.Result, nil
}

func byPath(a, b File) int { return cmp.Compare(a.Path, b.Path) }

func (a *assembly) addFile(n *node) {
	v := n.versionAt(a.moment.at)
	switch {
	case v == nil || v.kind == world.Absent:
		return
	case v.kind == world.Link:
		a.Links = append(a.Links, Link{n.rel, v.target})
		return
	}
	then := *v
	if v.endedUnseen {
		then.text = v.text.Doubted(text.UnseenChange) // the change may have come before the moment
	}
	if v.presence == exists && slices.ContainsFunc(a.unknownDeletes, func(d unknownDelete) bool {
		return v.seen < d.at && d.at <= a.moment.at && d.under.Contains(n.path)
	}) {
		then.presence = mayBeDeleted
	}
	then.text = likelyFormatted(n.rel, &then)
	file := describe(n.rel, &then)
	file.Bystanders = max(0, a.moment.bystanders-v.bystanders)
	a.Files = append(a.Files, file)
	if a.addFragments(n, v); v.presence == mayNotExist && v.text.Known() != "" {
		then.presence = exists
		a.Fragments = append(a.Fragments, Fragment{File: describe(n.rel, &then)})
	}
}

// addLater keeps a file's last version if that came after the moment and holds something new.
func (a *assembly) addLater(n *node) {
	for _, v := range slices.Backward(n.versions) {
		if v.from <= a.moment.at {
			return
		}
		if v.kind != world.File {
			continue
		}
		a.addFragments(n, v)
		if data := v.text.Known(); data != "" && v.source != fromGit && v.presence != mayNotExist && !a.heldAt(a.moment.at, data) {
			a.Later, a.setAside[v] = append(a.Later, describe(n.rel, v)), true
		}
		return
	}
}

// addLost keeps each destroyed version whose content is in no other part of the result.
func (a *assembly) addLost() {
	type content struct {
		node *node
		data string
	}
	ids, listed := map[int]string{}, map[content]bool{}
	for _, in := range a.incidents {
		ids[in.Step] = in.ID
	}
	for _, l := range slices.Backward(a.all) {
		v, data := l.version, l.version.text.Known()
		if data == "" || v.source == fromGit || a.setAside[v] || listed[content{l.node, data}] || a.heldAt(a.moment.at, data) ||
			l.restored && l.at <= a.moment.at || l.how.possible() && survived(l) {
			continue
		}
		listed[content{l.node, data}] = true
		file := describe(l.node.rel, v)
		file.Incident, file.LostAt, file.LostLines = cmp.Or(ids[l.origin.Step], incidentID(l.origin)), l.origin.Time, l.lines
		a.Lost = append(a.Lost, file)
		a.addFragments(l.node, v)
	}
}

func (a *assembly) addFragments(n *node, v *version) {
	first := len(a.Fragments)
	for f := v.fragments; f != nil && !a.fragments[f]; f = f.older {
		a.fragments[f] = true
		piece := &version{text: f.Text, source: fromWork, asOf: f.origin.Time, cites: []*Origin{f.origin}}
		a.Fragments = append(a.Fragments, Fragment{describe(n.rel, piece), f.Patch})
	}
	slices.Reverse(a.Fragments[first:])
}

func (a *assembly) addHistory(n *node) {
	keep := a.options.Keep != nil && a.options.Keep(n.rel)
	history := History{Path: n.rel}
	var previous *version
	for _, v := range n.versions {
		entry := Version{Origin: *v.origin, Operation: v.operation, Verdict: v.verdict, Removed: v.kind == world.Absent, MovedFrom: v.movedFrom}
		if v.kind == world.File {
			o := outlineOf(v.text)
			if v.outline != nil {
				o = *v.outline
			}
			entry.Size, entry.Kept = o.size, keep
			entry.File = File{Path: n.rel, Label: o.label(v), AsOf: v.asOf}
			if keep {
				entry.File = describe(n.rel, v)
			}
			if keep && a.options.Abridge != nil {
				entry.File.Content = a.options.Abridge(entry.File.Content)
			}
		} else if v.kind == world.Link || len(history.Versions) == 0 {
			continue
		}
		a.addRevision(n.rel, len(history.Versions), previous, v)
		history.Versions, previous = append(history.Versions, entry), v
	}
	if len(history.Versions) > 0 {
		a.Histories = append(a.Histories, history)
	}
}

func describe(path string, v *version) File {
	file := File{
		Path: path, Label: outlineOf(v.text).label(v),
		Executable: v.executable, AsOf: v.asOf, Evidence: make([]evidence.Citation, len(v.cites)),
	}
	for i, origin := range v.cites {
		file.Evidence[i] = origin.Citation
	}
	if file.Status != Missing {
		file.Content, file.Gaps = render(v.text)
	}
	return file
}

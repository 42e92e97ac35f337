package ledger

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence"
)

// Selected is a source, and which of its sessions are wanted. Nil Sessions means all.
type Selected struct {
	Source
	Sessions map[string]bool
}

// Has reports whether the entries that name a session are wanted. Those that name none belong to the source's first.
func (s Selected) Has(session string) bool {
	session = cmp.Or(session, s.Session)
	return s.Sessions == nil || s.Sessions[session] || session == s.Session && s.Sessions[""]
}

// Touching selects the sessions that touch a path in one of the roots or a folder above it,
// in every source that holds a part of them. With no roots it selects all records.
func (l *Ledger) Touching(roots []evidence.Path) ([]Selected, error) {
	if err := l.checkLookups(); err != nil {
		return nil, err
	}
	var selected []Selected
	if len(roots) == 0 {
		sources, err := l.sources("")
		for _, source := range sources {
			if source.Entries > 0 {
				selected = append(selected, Selected{Source: source})
			}
		}
		return selected, err
	}
	wanted := map[int64]map[string]bool{}
	for _, root := range roots {
		if err := l.wantRoot(wanted, root); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		source, err := l.source("WHERE id = ?", id)
		if err == nil && source == nil {
			err = l.damaged("a source is gone")
		}
		if err != nil {
			return nil, err
		}
		selected = append(selected, Selected{*source, wanted[id]})
	}
	return selected, nil
}

// below is the range of the keys of all paths below a folder.
func below(folder evidence.Path) (from, before string) {
	key := strings.TrimSuffix(folder.Key(), "/")
	return key + "/", key + "0" // "0" follows "/"
}

// Paths lists, in order, the files below a root that file tools may have changed, and the folders that sessions reached.
// On Windows they are in lower case.
func (l *Ledger) Paths(root evidence.Path) ([]evidence.Path, error) {
	from, before := below(root)
	return list(l, only[evidence.Path], "SELECT DISTINCT path FROM paths WHERE path >= ? AND path < ? ORDER BY path", from, before)
}

func (l *Ledger) wantRoot(wanted map[int64]map[string]bool, root evidence.Path) error {
	from, before := below(root)
	err := l.wantRange(wanted, from, before)
	for folder, child := root, evidence.Path(""); err == nil && folder != child; folder, child = folder.Dir(), folder {
		err = l.wantRange(wanted, folder.Key(), folder.Key()+"\x01")
	}
	return err
}

func (l *Ledger) wantRange(wanted map[int64]map[string]bool, from, before string) error {
	type strand struct {
		source  int64
		session string
	}
	strands, err := list(l, func(s *strand) []any { return []any{&s.source, &s.session} }, `
		WITH touching AS (SELECT source, session FROM strands WHERE id IN (SELECT strand FROM paths WHERE path >= ? AND path < ?))
		SELECT source, session FROM touching
		UNION SELECT source, session FROM strands WHERE session IN (SELECT session FROM touching WHERE session != '')`, from, before)
	for _, s := range strands {
		if wanted[s.source] == nil {
			wanted[s.source] = map[string]bool{}
		}
		wanted[s.source][s.session] = true
	}
	return err
}

// Workspace is a folder in which sessions started.
type Workspace struct {
	Path        evidence.Path
	Agents      []string
	Sessions    int
	First, Last evidence.Time
	// Changed counts the files in it that file tools may have changed. What commands changed shows only in a replay.
	Changed int
	// Own says that some of its records came from this user's own stores.
	Own bool
}

// Workspaces lists all workspaces by path, from the index alone.
func (l *Ledger) Workspaces() ([]Workspace, error) {
	type session struct {
		workspace   evidence.Path
		agent       string
		first, last int64
		own         bool
	}
	sessions, err := list(l, func(s *session) []any { return []any{&s.workspace, &s.agent, &s.first, &s.last, &s.own} }, `
		SELECT s.workspace, agent, coalesce(min(nullif(s.first, 0)), 0), max(s.last), max(own)
		FROM strands AS s JOIN sources ON sources.id = source WHERE s.workspace != ''
		GROUP BY s.workspace, agent, s.session ORDER BY s.workspace, agent`)
	if err != nil {
		return nil, err
	}
	changed, err := l.changedFiles()
	var workspaces []Workspace
	places := map[string]int{}
	for _, s := range sessions {
		key := s.workspace.Key()
		if _, known := places[key]; !known {
			places[key] = len(workspaces)
			workspaces = append(workspaces, Workspace{Path: s.workspace, Changed: len(changed[key])})
		}
		w := &workspaces[places[key]]
		if at, known := slices.BinarySearch(w.Agents, s.agent); !known {
			w.Agents = slices.Insert(w.Agents, at, s.agent)
		}
		w.Sessions++
		w.First, w.Last, w.Own = Earlier(w.First, evidence.Time(s.first)), max(w.Last, evidence.Time(s.last)), w.Own || s.own
	}
	return workspaces, err
}

// changedFiles gives the set of changed files within each workspace, by its key.
func (l *Ledger) changedFiles() (map[string]map[evidence.Path]bool, error) {
	type change struct{ workspace, path evidence.Path }
	changes, err := list(l, func(c *change) []any { return []any{&c.workspace, &c.path} },
		"SELECT DISTINCT workspace, path FROM paths JOIN strands ON id = strand WHERE changed")
	changed := map[string]map[evidence.Path]bool{}
	for _, c := range changes {
		if key := c.workspace.Key(); c.workspace.Contains(c.path) {
			if changed[key] == nil {
				changed[key] = map[evidence.Path]bool{}
			}
			changed[key][c.path] = true
		}
	}
	return changed, err
}

// Earlier is the earlier of two times, of which either may be missing.
func Earlier(a, b evidence.Time) evidence.Time { return min(cmp.Or(a, b), cmp.Or(b, a)) }

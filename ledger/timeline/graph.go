package timeline

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
)

// strand is one session's part of one source. It records the order of its events.
type strand struct {
	source  *ledger.Source
	reader  evidence.Reader
	session string
	// thread is shared by the growing copies of one file, and not by the sub-agents of its session.
	thread string
	events []*event
}

func (s *strand) compare(other *strand) int {
	return cmp.Or(cmp.Compare(s.session, other.session), -cmp.Compare(s.source.Size, other.source.Size),
		cmp.Compare(s.source.Digest, other.source.Digest), -cmp.Compare(s.source.Workspace, other.source.Workspace))
}

// identity is equal for copies of one event.
type identity struct {
	bytes  ledger.Identity
	orphan bool
	// With no name of its own, an entry's nth repeat is a copy only of the nth in another source.
	// If it has no time either, that source must be of the same session.
	repeat  int32
	session string
}

// event is the best copy of a call or note.
type event struct {
	record
	identity identity
	dropped  bool
	// latestStart is the greatest start up to it in any strand, and soonestEnd the least end from it on.
	latestStart, soonestEnd evidence.Time
	time                    evidence.Time
	// lastIn is the last strand that was seen to hold it.
	lastIn *strand
	// followers come next in some strand, and waiting counts the unplaced events that it follows.
	followers []*event
	waiting   int
	placed    bool
}

// graph has each event once, and every order that some source gives them.
type graph struct {
	events  map[identity]*event
	strands []*strand
	dated   []*event
}

func (g *graph) addSource(selected ledger.Selected, reader evidence.Reader, index []ledger.IndexedPack) {
	var sessions []string
	parts := map[string][]part{}
	for _, indexed := range index {
		p := &pack{Pack: indexed.Pack}
		for i := range indexed.Entries {
			entry := &indexed.Entries[i]
			session := cmp.Or(entry.Setting.Session, selected.Session)
			if !selected.Has(session) {
				continue
			}
			if parts[session] == nil {
				sessions = append(sessions, session)
			}
			parts[session] = append(parts[session], part{entry, p})
		}
	}
	for _, session := range sessions {
		backFill(parts[session], session)
		g.addStrand(&strand{source: &selected.Source, reader: reader, session: session}, parts[session])
	}
}

// backFill gives entries that came before their session was described the first description.
func backFill(parts []part, session string) {
	var later evidence.Setting
	for _, p := range slices.Backward(parts) {
		s := p.Setting
		s.Session, s.Version, s.Workspace = session, cmp.Or(s.Version, later.Version), cmp.Or(s.Workspace, later.Workspace)
		later = *s
	}
}

func (g *graph) addStrand(s *strand, parts []part) {
	first := parts[max(slices.IndexFunc(parts, func(p part) bool { return !p.dated() }), 0)]
	s.thread = fmt.Sprintf("%s/%s/%x", s.reader.Agent(), s.session, first.Identity[:8])
	g.strands = append(g.strands, s)
	repeats := map[ledger.Identity]int32{}
	for _, r := range join(parts, s) {
		if r.parts == nil {
			continue
		}
		head := r.head()
		id := identity{bytes: head.Identity, orphan: head.Role == evidence.Result}
		if head.Flags&ledger.Anonymous != 0 {
			id.repeat = repeats[head.Identity]
			repeats[head.Identity]++
			if head.Time == 0 {
				id.session = s.session
			}
		}
		e := g.events[id]
		if e == nil {
			e = &event{record: r, identity: id}
			g.events[id] = e
			if head.dated() {
				g.dated = append(g.dated, e)
			}
		} else if r.beats(&e.record) {
			e.record = r
		}
		if !head.dated() && e.lastIn != s {
			s.events, e.lastIn = append(s.events, e), s
		}
	}
}

func (p part) dated() bool { return p.Role == evidence.Dated && p.Time != 0 }

// adoptOrphans gives each result without a call in its own source to a call in another source of its session.
func (g *graph) adoptOrphans() {
	type callKey struct{ agent, session, key string }
	keyOf := func(s *strand, e *event) callKey { return callKey{s.source.Agent, s.session, e.head().Key} }
	var orphans []*event
	calls := map[callKey][]*event{}
	for _, e := range g.events {
		if e.identity.orphan && e.strand.session != "" {
			orphans, calls[keyOf(e.strand, e)] = append(orphans, e), nil
		}
	}
	if len(orphans) == 0 {
		return
	}
	for _, s := range g.strands {
		for _, e := range s.events {
			if others, wanted := calls[keyOf(s, e)]; wanted && e.head().Role == evidence.Call {
				calls[keyOf(s, e)] = append(others, e)
			}
		}
	}
	slices.SortFunc(orphans, func(a, b *event) int { return cmp.Or(cmp.Compare(a.head().Time, b.head().Time), a.breakTie(b)) })
	for _, orphan := range orphans {
		if candidates := calls[keyOf(orphan.strand, orphan)]; len(candidates) > 0 {
			result := orphan.head()
			// The last call before the result is nearest; one after it counts only if there is none.
			distance := func(call *event) uint64 { return uint64(result.Time - call.head().Time) }
			call := slices.MinFunc(candidates, func(a, b *event) int { return cmp.Or(cmp.Compare(distance(a), distance(b)), a.breakTie(b)) })
			orphan.dropped = true
			if !slices.ContainsFunc(call.parts[1:], func(p part) bool { return p.Identity == result.Identity }) {
				call.parts = append(call.parts, result)
			}
		}
	}
}

// dropMendedTears drops a torn last line where a longer copy of the same file has the rest.
func (g *graph) dropMendedTears() {
	longest := map[string]int64{}
	for _, s := range g.strands {
		longest[s.thread] = max(longest[s.thread], s.source.Size)
	}
	for _, s := range g.strands {
		if len(s.events) > 0 {
			if last := s.events[len(s.events)-1]; last.head().Flags&ledger.Torn != 0 && last.strand == s {
				last.dropped = s.source.Size < longest[s.thread]
			}
		}
	}
}

package timeline

import (
	"bytes"
	"cmp"
	"container/heap"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
)

// order merges the strands by time. An event waits for whatever precedes it in any strand,
// so a session keeps its order even when its events come from different copies.
func (g *graph) order(background bool) []*event {
	all := slices.Clone(g.dated)
	for _, e := range g.dated {
		e.time = e.head().Time
	}
	for _, s := range g.strands {
		s.events = slices.DeleteFunc(s.events, func(e *event) bool { return e.dropped })
		s.bound()
	}
	for _, s := range g.strands {
		s.schedule()
		for i, e := range s.events {
			if e.lastIn != nil && !e.head().dated() {
				all, e.lastIn = append(all, e), nil
			}
			if i > 0 && !slices.Contains(s.events[i-1].followers, e) {
				s.events[i-1].followers = append(s.events[i-1].followers, e)
				e.waiting++
			}
		}
	}
	ordered := g.merge(all)
	if !background {
		ordered = slices.DeleteFunc(ordered, func(e *event) bool { return e.head().Role == evidence.Background })
	}
	return ordered
}

// span is the event's times for ordering: a missing end is its start, and the reverse.
func (e *event) span() (start, end evidence.Time) {
	start, end = e.times()
	return cmp.Or(start, end), cmp.Or(end, start)
}

func (s *strand) bound() {
	var latest, soonest evidence.Time
	for _, e := range s.events {
		start, _ := e.span()
		latest = max(latest, start)
		e.latestStart = max(e.latestStart, latest)
	}
	for _, e := range slices.Backward(s.events) {
		_, end := e.span()
		end = ledger.Earlier(soonest, end)
		e.soonestEnd = ledger.Earlier(e.soonestEnd, end)
		if e.head().Role != evidence.Background { // which is recorded while calls are open, and proves no end of theirs
			soonest = end
		}
	}
}

// schedule sets each event's effective time. One with no time takes that of the event before it, or at the start of the one after.
func (s *strand) schedule() {
	var previous evidence.Time
	for _, e := range s.events {
		if start, _ := e.span(); start != 0 {
			previous = max(e.latestStart, e.soonestEnd)
		} else if previous == 0 {
			previous = e.soonestEnd
		}
		e.time = max(e.time, previous)
	}
}

func (g *graph) merge(all []*event) []*event {
	ready := queue(slices.DeleteFunc(slices.Clone(all), func(e *event) bool { return e.waiting > 0 }))
	heap.Init(&ready)
	ordered := make([]*event, 0, len(all))
	for len(ready) > 0 || g.breakCycle(&ready) {
		e := heap.Pop(&ready).(*event)
		if e.placed {
			continue
		}
		e.placed, ordered = true, append(ordered, e)
		for _, follower := range e.followers {
			follower.waiting--
			if follower.waiting == 0 {
				heap.Push(&ready, follower)
			}
		}
	}
	return ordered
}

// breakCycle readies the earliest event that is next in some strand, for when two copies disagree on the order.
func (g *graph) breakCycle(ready *queue) bool {
	var next []*event
	for _, s := range g.strands {
		for len(s.events) > 0 && s.events[0].placed {
			s.events = s.events[1:]
		}
		if len(s.events) > 0 {
			next = append(next, s.events[0])
		}
	}
	if len(next) > 0 {
		heap.Push(ready, slices.MinFunc(next, (*event).compare))
	}
	return len(next) > 0
}

func (e *event) compare(other *event) int {
	switch dated := e.head().dated(); {
	case e.time != other.time:
		return cmp.Compare(e.time, other.time)
	case dated == other.head().dated():
		return e.breakTie(other)
	case dated:
		return -1
	}
	return 1
}

// breakTie depends only on what the records say.
func (e *event) breakTie(other *event) int {
	return cmp.Or(cmp.Compare(e.strand.thread, other.strand.thread), cmp.Compare(e.place, other.place),
		bytes.Compare(e.identity.bytes[:], other.identity.bytes[:]), cmp.Compare(e.identity.repeat, other.identity.repeat))
}

// queue implements heap.Interface.
type queue []*event

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].compare(q[j]) < 0 }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(e any)        { *q = append(*q, e.(*event)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

package timeline

import (
	"cmp"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
)

// part is an entry with the pack that holds its bytes.
type part struct {
	*ledger.Entry
	pack *pack
}

// record is one source's copy of an event: a call with its results, or an entry that stands alone.
type record struct {
	parts  []part
	strand *strand
	// place is the number of its first part among the entries of its strand.
	place int
}

func (r *record) head() part { return r.parts[0] }

// times gives the span of the call. Either end may be missing.
func (r *record) times() (start, end evidence.Time) {
	for _, p := range r.parts {
		if p.Role != evidence.Result && start == 0 {
			start = p.Time
		}
		if p.Role != evidence.Call {
			end = max(end, p.Time)
		}
	}
	return start, end
}

func (r *record) rank() (sum int) {
	for _, p := range r.parts {
		sum += int(p.Rank)
	}
	return sum
}

// beats decides between copies. Its later terms only make the choice independent of the order of loading.
func (r *record) beats(other *record) bool {
	return cmp.Or(
		-cmp.Compare(min(len(r.parts), 2), min(len(other.parts), 2)),
		-cmp.Compare(r.rank(), other.rank()),
		cmp.Compare(uint64(r.head().Time-1), uint64(other.head().Time-1)), // no time comes last
		-cmp.Compare(len(r.parts), len(other.parts)),
		r.strand.compare(other.strand),
		cmp.Compare(r.place, other.place),
	) < 0
}

// join gives each result to its call. That is the last one before it with its key, or else the next one.
func join(parts []part, s *strand) []record {
	records := make([]record, 0, len(parts))
	calls := map[string]int{}
	early := map[string][]int{}
	for place, p := range parts {
		at, called := calls[p.Key]
		switch {
		case p.Role == evidence.Result && called:
			records[at].parts = append(records[at].parts, p)
			continue
		case p.Role == evidence.Result:
			early[p.Key] = append(early[p.Key], len(records))
		case p.Role == evidence.Call:
			calls[p.Key] = len(records)
		}
		r := record{append(make([]part, 0, 2), p), s, place}
		if p.Role == evidence.Call && called {
			r.takeStray(&records[at])
		} else if p.Role == evidence.Call {
			for _, result := range early[p.Key] {
				r.parts, records[result].parts = append(r.parts, records[result].head()), nil
			}
		}
		records = append(records, r)
	}
	return records
}

// takeStray takes from an earlier call with the same key a further result that is dated after this call.
func (r *record) takeStray(earlier *record) {
	call, last := r.head(), len(earlier.parts)-1
	if stray := earlier.parts[last]; last >= 2 && call.Identity != earlier.head().Identity && call.Time != 0 && stray.Time > call.Time {
		r.parts, earlier.parts = append(r.parts, stray), earlier.parts[:last]
	}
}

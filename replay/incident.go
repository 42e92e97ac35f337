package replay

import (
	"slices"
	"strconv"

	"example.com/recover/evidence"
)

// A shell command sweeps if it hits the root, or this many files and lines.
const (
	sweepingFiles = 2
	sweepingLines = 20
)

type incident struct {
	Incident
	hits []*loss
	// laterHits are those of the rest of the series that it starts.
	laterHits []*loss
	hitRoot   bool
	before    checkpoint
	// writtenBy counts the lines of work up to its end.
	writtenBy    int
	unfollowedBy int
}

func incidentID(origin *Origin) string {
	const length = 8
	if len(origin.Record) < length {
		return "step" + strconv.Itoa(origin.Step)
	}
	return origin.Record[:length]
}

// noteIncident makes an incident of the present event, if it destroyed evidenced work or may have.
func (e *engine) noteIncident(losses []*loss, before checkpoint) {
	in := &incident{hitRoot: e.hitRoot, before: before, writtenBy: e.written, unfollowedBy: e.unfollowed}
	losses = e.settleShelf(in, losses)
	in.Kind, in.Possible = Overwrite, true
	for _, l := range losses {
		if l.how >= shelved {
			continue
		}
		in.hits, in.Paths, in.Lines = append(in.hits, l), append(in.Paths, l.node.rel), in.Lines+l.lines
		in.Possible = in.Possible && l.how.possible()
		if l.how == discarded || l.how == perhapsDiscarded {
			in.Kind = Discard
		} else if l.how != overwritten && in.Kind == Overwrite {
			in.Kind = Delete
		}
	}
	in.hitRoot = in.hitRoot || len(in.hits) > 0 && !e.node(e.root).holdsFile()
	if in.Lines == 0 && !(in.hitRoot && len(in.hits) > 0) {
		if !e.unknownTarget {
			return
		}
		in.Kind, in.Possible = Delete, true
	}
	in.Origin, in.ID = *e.origin, e.freshID()
	in.Paths = slices.Compact(slices.Sorted(slices.Values(in.Paths)))
	in.Targets = e.targetsOf(in.hits)
	if c := e.command; c != nil {
		in.Command, in.Dir, in.ChangedDir = c.line, c.dir, c.changedDir
		in.Sweeping = in.hitRoot || filesHit(in.hits, e.origin) >= sweepingFiles && in.Lines >= sweepingLines
	}
	if e.command != nil || e.asksFor(in.ID) {
		e.pin(before)
	}
	e.extendSeries(in)
	e.incidents = append(e.incidents, in)
}

// filesHit counts files by the names that they had before the event, which may have moved several onto one.
func filesHit(hits []*loss, event *Origin) int {
	names := map[string]bool{}
	for _, l := range hits {
		if l.version.origin == event && l.version.operation == OpMove {
			names[l.version.movedFrom] = true
		} else {
			names[l.node.rel] = true
		}
	}
	return len(names)
}

// series is a run of small deletes with no work between them. Its first sweeps if all of them in one command would.
type series struct {
	first, last *incident
	lines       int
	recent      map[string]bool
}

func (e *engine) extendSeries(in *incident) {
	s := &e.series
	switch {
	case in.Command == "" || in.Kind != Delete || in.Possible || in.Sweeping || in.before.effort.lines != in.writtenBy:
		*s = series{}
		return
	case s.first == nil || e.workBetween(s.last, in):
		*s = series{first: in, last: in}
		return
	}
	added := in.hits
	if s.last == s.first {
		added = slices.Concat(s.first.hits, in.hits)
		s.recent = e.recentLines(len(added))
	}
	discountRehomed(added, s.recent)
	for _, l := range added {
		s.lines += l.lines
	}
	s.last, s.first.laterHits = in, append(s.first.laterHits, in.hits...)
	s.first.Sweeping = s.lines >= sweepingLines
}

// freshID numbers the later incidents of a record that holds several calls.
func (e *engine) freshID() string {
	id := incidentID(e.origin)
	if e.idUses == nil {
		e.idUses = map[string]int{}
	}
	e.idUses[id]++
	if e.idUses[id] > 1 {
		return id + "-" + strconv.Itoa(e.idUses[id])
	}
	return id
}

// targetsOf is what the event aimed at, and the files that it hit besides.
func (e *engine) targetsOf(hits []*loss) []evidence.Path {
	targets := slices.Clone(e.targets)
	for _, l := range hits {
		if l.how != deleted && l.how != perhapsDeleted && l.node.file() != nil {
			targets = append(targets, l.node.path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(targets)))
}

// surplus is how many more lines an incident destroyed for good than were written after it.
func (e *engine) surplus(in *incident) int {
	lines, gone := 0, false
	for _, l := range slices.Concat(in.hits, in.laterHits) {
		if l.restored || l.how.possible() && survived(l) {
			continue
		}
		gone = true
		if l.version.source != fromGit || in.hitRoot {
			lines += l.lines
		}
	}
	if !gone {
		return 0
	}
	return max(lines, 1) - (e.written - in.writtenBy)
}

// survived reports whether a file that may have been destroyed was there, as it had been, afterwards.
func survived(l *loss) bool {
	next := l.node.versionAt(l.at)
	return next != nil && next.seen > l.at && (l.how == perhapsDeleted || next.lateDoubt == 0)
}

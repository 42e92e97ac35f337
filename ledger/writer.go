package ledger

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence"
)

// Writer adds sources. It shuts other processes out until it is closed.
// The ledger is consistent between any two of its calls, which must not overlap.
type Writer struct {
	ledger  *Ledger
	changed bool
	failed  error
}

// Strand is the part of a source that belongs to one session and workspace.
type Strand struct {
	Session     string
	Workspace   evidence.Path
	First, Last evidence.Time
	// Paths has the keys of the paths that it touches, and whether it may change each.
	Paths map[string]bool
}

// NewPack is a pack with what was found in it. Seal readies it for a Writer.
type NewPack struct {
	Pack
	Strands  []*Strand
	Problems []Problem

	content, entries sealed
}

// Seal compresses the pack's bytes and index, and keeps neither. Packs may be sealed concurrently.
func (p *NewPack) Seal(content []byte, entries []Entry) {
	p.content = seal(content)
	if len(entries) > 0 {
		p.entries = seal(encodeEntries(entries))
	}
}

// Write waits until no other process uses the ledger, and begins to write.
func (l *Ledger) Write() (*Writer, error) {
	l.changing.Lock()
	if err := l.exec("BEGIN EXCLUSIVE"); err != nil {
		l.changing.Unlock()
		return nil, err
	}
	l.writing.Store(true)
	w := &Writer{ledger: l}
	w.exec("PRAGMA cache_size = -16384")
	w.exec("PRAGMA locking_mode = EXCLUSIVE") // keeps the lock from one checkpoint to the next
	return w, nil
}

// exec does nothing after a failure, since SQLite may have rolled the transaction back.
func (w *Writer) exec(text string, args ...any) error {
	if w.failed == nil {
		w.failed = w.ledger.exec(text, args...)
	}
	return w.failed
}

func (w *Writer) insert(text string, args ...any) (id int64) {
	if w.failed == nil {
		id, w.failed = w.ledger.insert(text, args...)
	}
	return id
}

func (w *Writer) strand(source int64, s *Strand) (id int64) {
	key := []any{source, s.Session, string(s.Workspace)}
	w.exec(`INSERT INTO strands (source, session, workspace, first, last) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET last = max(last, excluded.last),
		first = iif(first = 0 OR excluded.first BETWEEN 1 AND first, excluded.first, first)`, append(key, int64(s.First), int64(s.Last))...)
	if w.failed == nil {
		_, w.failed = w.ledger.row("SELECT id FROM strands WHERE source = ? AND session = ? AND workspace = ?", key, &id)
	}
	return id
}

func (w *Writer) blob(s sealed) (id int64) {
	if w.failed == nil && s.frame != nil {
		id, w.failed = w.ledger.putBlob(s)
	}
	return id
}

// Save stores a source's row, and gives a new source its ID.
func (w *Writer) Save(s *Source) error {
	values := s.fields()
	if s.ID == 0 {
		values[0] = nil
	}
	w.changed, s.checksum = true, int64(s.sum())
	s.ID = w.insert("INSERT OR REPLACE INTO sources (id, "+sourceColumns+") VALUES (?"+strings.Repeat(", ?", len(values)-1)+")", values...)
	return w.failed
}

// Append stores a pack, in place of any at or after its start, and the source as it is with that pack.
func (w *Writer) Append(s *Source, p *NewPack) error {
	if s.ID != 0 {
		w.cut(s.ID, p.Start)
	}
	w.Save(s)
	w.exec("INSERT INTO packs VALUES (?, ?, ?, ?, ?, ?)", s.ID, p.Start, p.Size, p.Lines, w.blob(p.content), w.blob(p.entries))
	for _, problem := range p.Problems {
		w.exec("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?)", s.ID, p.Start, problem.Line, string(problem.Kind), problem.Detail, problem.Count)
	}
	for _, strand := range p.Strands {
		id := w.strand(s.ID, strand)
		for _, path := range slices.Sorted(maps.Keys(strand.Paths)) {
			w.exec("INSERT INTO paths VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET changed = changed OR excluded.changed", path, id, strand.Paths[path])
		}
	}
	return w.failed
}

func (w *Writer) cut(source, start int64) {
	w.exec(`DELETE FROM blobs WHERE id IN (SELECT content FROM packs WHERE source = ?1 AND start >= ?2
		UNION ALL SELECT entries FROM packs WHERE source = ?1 AND start >= ?2)`, source, start)
	w.exec("DELETE FROM packs WHERE source = ? AND start >= ?", source, start)
	w.exec("DELETE FROM problems WHERE source = ? AND pack >= ?", source, start)
}

// Drop deletes a source whose bytes are stored elsewhere in the ledger, or were refused.
func (w *Writer) Drop(id int64) error {
	w.changed = true
	w.cut(id, 0)
	w.exec("DELETE FROM paths WHERE strand IN (SELECT id FROM strands WHERE source = ?)", id)
	w.exec("DELETE FROM strands WHERE source = ?", id)
	w.exec("DELETE FROM side_names WHERE source = ?", id)
	return w.exec("DELETE FROM sources WHERE id = ?", id)
}

// Name makes a whole side file known under a name.
func (w *Writer) Name(id int64, name string) error {
	return w.exec("INSERT OR IGNORE INTO side_names VALUES (?, ?)", name, id)
}

// Sighting is how a file looked when all of it was last stored.
type Sighting struct {
	Origin, Stamp, Agent string
	Size                 int64
}

// Sightings gives the last sighting of every origin.
func (l *Ledger) Sightings() (map[string]Sighting, error) {
	all, err := list(l, func(s *Sighting) []any { return []any{&s.Origin, &s.Stamp, &s.Agent, &s.Size} }, "SELECT origin, stamp, agent, size FROM seen")
	byOrigin := make(map[string]Sighting, len(all))
	for _, sighting := range all {
		byOrigin[sighting.Origin] = sighting
	}
	return byOrigin, err
}

// Saw notes a sighting.
func (w *Writer) Saw(s Sighting) error {
	return w.exec("INSERT OR REPLACE INTO seen VALUES (?, ?, ?, ?)", s.Origin, s.Stamp, s.Agent, s.Size)
}

// SetIndexedBy sets what Ledger.IndexedBy gives.
func (w *Writer) SetIndexedBy(readers string) error {
	return w.exec("UPDATE meta SET readers = ?1 WHERE readers != ?1", readers)
}

// SetUnfinished sets what Ledger.Unfinished gives.
func (w *Writer) SetUnfinished(unfinished bool) error {
	return w.exec("UPDATE meta SET unfinished = ?1 WHERE unfinished != ?1", unfinished)
}

// Checkpoint makes the work so far durable.
func (w *Writer) Checkpoint() error {
	w.commit()
	return w.exec("BEGIN EXCLUSIVE")
}

func (w *Writer) commit() {
	if w.changed && w.failed == nil {
		w.changed, w.failed = false, w.ledger.evidenceChanged()
	}
	w.exec("COMMIT")
}

// Abandon makes Close discard the work since the last checkpoint.
func (w *Writer) Abandon(cause error) {
	if w.failed == nil {
		w.failed = cause
	}
}

// Close commits, or after a failure goes back to the last checkpoint and returns that failure.
func (w *Writer) Close() error {
	l := w.ledger
	defer l.changing.Unlock()
	defer l.writing.Store(false)
	unlocking := l.exec("PRAGMA locking_mode = NORMAL")
	w.commit()
	if w.failed != nil {
		l.exec("ROLLBACK") // fails only if SQLite has rolled back by itself
	}
	// The lock and the journal go with the next read.
	_, reading := l.IndexedBy()
	if w.failed != nil {
		return w.failed
	}
	return errors.Join(unlocking, reading)
}

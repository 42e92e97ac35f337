package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"slices"

	"example.com/recover/evidence"
)

// Source is one stored file: records, or a side file that records refer to.
type Source struct {
	ID int64 `json:"-"`
	// Origin is the slash-separated path that it was read from.
	Origin string `json:"origin"`
	// Own says that it came from the stores of the user who ran the ingest.
	Own  bool `json:"own"`
	Side bool `json:"side"`
	// Agent is empty for a file in a known store that no reader claims.
	Agent    string `json:"agent"`
	Revision int    `json:"-"`
	// Version, Session and Workspace are the first that its records name.
	Version   string        `json:"version"`
	Session   string        `json:"session"`
	Workspace evidence.Path `json:"workspace"`
	First     evidence.Time `json:"first"`
	Last      evidence.Time `json:"last"`
	Size      int64         `json:"size"`
	Lines     int           `json:"lines"`
	Entries   int           `json:"entries"`
	Problems  int           `json:"problems"`
	// Digest is the SHA-256 of its content, in hex.
	Digest string `json:"sha256"`
	// Fingerprint is equal for sources of which only one need be kept. It is empty until the file's end was read.
	Fingerprint string `json:"-"`
	// Resume is ingest's own note of how to go on where the file grows.
	Resume []byte `json:"-"`

	checksum int64
}

const sourceColumns = "origin, own, side, agent, revision, version, session, workspace, first, last, " +
	"size, lines, entries, problems, digest, fingerprint, resume, checksum"

func (s *Source) fields() []any {
	return []any{&s.ID, &s.Origin, &s.Own, &s.Side, &s.Agent, &s.Revision, &s.Version, &s.Session, &s.Workspace,
		(*int64)(&s.First), (*int64)(&s.Last), &s.Size, &s.Lines, &s.Entries, &s.Problems, &s.Digest, &s.Fingerprint, &s.Resume, &s.checksum}
}

// sum covers every column but the id and itself, since SQLite does not notice a changed value.
func (s *Source) sum() uint32 {
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%x %t %t %x %d %x %x %x %d %d %d %d %d %d %s %s %s", s.Origin, s.Own, s.Side, s.Agent, s.Revision,
		s.Version, s.Session, s.Workspace, s.First, s.Last, s.Size, s.Lines, s.Entries, s.Problems, s.Digest, s.Fingerprint, s.Resume))
}

func (l *Ledger) sources(condition string, args ...any) ([]Source, error) {
	sources, err := list(l, (*Source).fields, "SELECT id, "+sourceColumns+" FROM sources "+condition, args...)
	if at := slices.IndexFunc(sources, func(s Source) bool { return int64(s.sum()) != s.checksum }); at >= 0 {
		return sources[:at], l.damaged("the description of a source has changed")
	}
	return sources, err
}

func (l *Ledger) source(condition string, args ...any) (*Source, error) {
	found, err := l.sources(condition+" LIMIT 1", args...)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Sources lists every source, by origin and then oldest first.
func (l *Ledger) Sources() ([]Source, error) { return l.sources("ORDER BY origin, id") }

// IntactSources lists the sources whose rows can still be read, and says whether that is all of them.
func (l *Ledger) IntactSources() (sources []Source, all bool) {
	sources, err := l.sources("ORDER BY id")
	if err == nil {
		return sources, true
	}
	// A scan stops at the first bad page, but a look-up reaches the rows behind it.
	const patience = 4096
	next := int64(1)
	if len(sources) > 0 {
		next = sources[len(sources)-1].ID + 1
	}
	for misses := 0; misses < patience; next, misses = next+1, misses+1 {
		if source, _ := l.source("WHERE id = ?", next); source != nil {
			sources, misses = append(sources, *source), 0
		}
	}
	return sources, false
}

// LatestFrom is the source that was last stored from an origin, or nil.
func (l *Ledger) LatestFrom(origin string) (*Source, error) {
	return l.source("WHERE origin = ? ORDER BY id DESC", origin)
}

// Twin is another source with the same fingerprint, or nil.
func (l *Ledger) Twin(s *Source) (*Source, error) {
	return l.source("WHERE fingerprint = ? AND id != ?", s.Fingerprint, s.ID)
}

// SideFiles lists the side files that go by a name, oldest first.
func (l *Ledger) SideFiles(name string) ([]Source, error) {
	return l.sources("WHERE id IN (SELECT source FROM side_names WHERE name = ?) ORDER BY id", name)
}

// Content streams a source's bytes. It ends in ErrDamaged, not io.EOF, unless they match the source's digest.
func (l *Ledger) Content(s Source) io.Reader {
	return &content{ledger: l, source: s, hash: sha256.New()}
}

// ContentFrom streams a source's bytes from the start of one of its packs. Only the packs' digests are checked.
func (l *Ledger) ContentFrom(s Source, start int64) io.Reader {
	return &content{ledger: l, source: s, offset: start}
}

type content struct {
	ledger       *Ledger
	source       Source
	offset       int64
	hash         hash.Hash
	pack, unread []byte
}

func (c *content) Read(into []byte) (n int, err error) {
	if len(c.unread) == 0 {
		if c.offset >= c.source.Size {
			c.pack, c.unread = nil, nil
			if c.hash != nil && hex.EncodeToString(c.hash.Sum(nil)) != c.source.Digest {
				return 0, c.ledger.damaged("%q does not match its digest", c.source.Origin)
			}
			return 0, io.EOF
		}
		if c.pack, err = c.ledger.ReadPack(Pack{Source: c.source.ID, Start: c.offset, Size: 1}, c.pack); err != nil {
			return 0, err
		}
		c.unread = c.pack[:min(int64(len(c.pack)), c.source.Size-c.offset)]
		c.offset += int64(len(c.unread))
		if c.hash != nil {
			c.hash.Write(c.unread)
		}
	}
	n = copy(into, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// Problem is something in a source that could not be understood, with how often it occurs from Line on.
type Problem struct {
	Origin string               `json:"origin"`
	Agent  string               `json:"agent"`
	Line   int                  `json:"line"`
	Kind   evidence.ProblemKind `json:"kind"`
	Detail string               `json:"detail"`
	Count  int                  `json:"count"`
}

// Problems lists every stored problem, by origin and line.
func (l *Ledger) Problems() ([]Problem, error) {
	return list(l, func(p *Problem) []any { return []any{&p.Origin, &p.Agent, &p.Line, &p.Kind, &p.Detail, &p.Count} },
		`SELECT origin, agent, min(line) AS first_line, kind, detail, sum(count) FROM problems JOIN sources ON id = source
		GROUP BY source, kind, detail ORDER BY origin, source, first_line, kind, detail`)
}

package ingest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/ledger"
)

const (
	// MaxRecord is the longest line or document that is indexed. A longer one is stored all the same.
	MaxRecord = 64 << 20
	// maxDamage is how much of a record over that limit is searched for the names of files.
	maxDamage = 64 << 10
	// maxProblemKinds bounds the distinct problems of one pack; further ones count under their kind.
	maxProblemKinds = 64
)

// position is all that indexing carries from one pack to the next.
type position struct {
	Offset  int64
	Lines   int
	Setting evidence.Setting
	// Overlong says that Offset lies within a record that is over the limit.
	Overlong bool `json:",omitempty"`
	// Opening has the first session, version and workspace that were named.
	Opening           evidence.Setting
	First, Last       evidence.Time
	Entries, Problems int
}

// indexer turns a source's packs into entries, strands and problems.
type indexer struct {
	position
	// reader is nil for a side file and for an unclaimed one, which are only stored.
	reader    evidence.Reader
	unclaimed bool
	framing   evidence.Framing
	// lenient makes a rejection a problem like any other, for bytes that the ledger already holds.
	lenient bool

	content  []byte
	pack     *ledger.NewPack
	entries  []ledger.Entry
	index    evidence.Index
	line     int
	setting  *evidence.Setting
	strand   *ledger.Strand
	strands  map[[2]string]*ledger.Strand
	rejected error
}

// indexPack indexes the next bytes of the source. They end with a record unless the chunk says otherwise.
func (x *indexer) indexPack(c chunk) (*ledger.NewPack, []ledger.Entry, error) {
	x.pack = &ledger.NewPack{Pack: ledger.Pack{Start: x.Offset, Size: len(c.bytes)}}
	x.content, x.entries, x.setting, x.strands = c.bytes, nil, nil, map[[2]string]*ledger.Strand{}
	x.index.Setting, x.line = x.Setting, x.Lines+1
	whole := span{0, len(c.bytes)}
	switch {
	case x.reader == nil && x.unclaimed && x.Offset == 0:
		x.problem(evidence.UnknownShape, "no reader knows this file")
	case x.reader == nil:
	case c.overlong && !x.Overlong:
		x.problem(evidence.OverLimit, fmt.Sprintf("a record is longer than %d MiB", MaxRecord>>20))
		x.damage(span{0, maxDamage}.trim(c.bytes), 0)
	case x.framing == evidence.Document && !x.Overlong:
		x.indexDocument(whole)
	case x.framing == evidence.Lines:
		x.indexLines(c)
	}
	if c.failure != nil {
		x.unreadable(c.failure)
	}
	for i := range x.pack.Problems {
		x.pack.Problems[i].Detail = redact.Redactor{}.Text(x.pack.Problems[i].Detail) // it may name a recorded tool or shape
	}
	x.pack.Lines = x.line - 1 - x.Lines
	if x.reader == nil || x.framing == evidence.Document {
		x.pack.Lines = bytes.Count(c.bytes, []byte{'\n'})
	}
	x.Offset, x.Lines, x.Setting = x.pack.End(), x.Lines+x.pack.Lines, x.index.Setting
	x.Overlong = c.overlong || x.Overlong && x.framing == evidence.Document
	x.Entries += len(x.entries)
	return x.pack, x.entries, x.rejected
}

func (x *indexer) indexLines(c chunk) {
	skipping := x.Overlong
	for from := 0; from < len(c.bytes) && x.rejected == nil; x.line++ {
		length := bytes.IndexByte(c.bytes[from:], '\n')
		if length < 0 {
			if !skipping {
				x.indexLine(span{from, len(c.bytes)}, true)
			}
			return
		}
		if !skipping {
			x.indexLine(span{from, from + length}, false)
		}
		from, skipping = from+length+1, false
	}
}

func (x *indexer) indexLine(line span, unfinished bool) {
	line = line.trim(x.content)
	if line.from == line.to {
		return
	}
	failure := x.indexRecord(line, "")
	if failure == nil {
		return
	}
	if bytes.IndexByte(line.of(x.content), 0) >= 0 {
		x.problem(evidence.Malformed, "a run of NUL bytes")
	}
	for piece, whole := range pieces(x.content, line) {
		err := failure
		if whole && piece != line {
			err = x.indexRecord(piece, "")
		}
		rejection, rejected := errors.AsType[*evidence.Rejection](err)
		switch {
		case err == nil:
		case rejected && !x.lenient:
			x.rejected = fmt.Errorf("line %d: %s", x.line, redact.Redactor{}.Text(rejection.Error()))
			return
		case unfinished && !whole && len(bytes.Trim(x.content[piece.to:line.to], "\x00 \t\r")) == 0:
			x.problem(evidence.Malformed, "the last line is unfinished")
			x.damage(piece, ledger.Torn)
		default:
			x.problem(evidence.Malformed, err.Error())
			x.damage(piece, 0)
		}
	}
}

// indexRecord adds what the reader finds in a record, or on an error nothing. Closing completes one that is cut short.
func (x *indexer) indexRecord(record span, closing string) error {
	before := x.index.Setting
	x.index.Entries, x.index.Problems = x.index.Entries[:0], x.index.Problems[:0]
	if err := x.ask(record.of(x.content), closing); err != nil {
		x.index.Setting = before
		return err
	}
	for _, problem := range x.index.Problems {
		x.problem(problem.Kind, problem.Detail)
	}
	var ofRecord ledger.Identity
	for i := range x.index.Entries {
		found := &x.index.Entries[i]
		cited, data := record, record
		if found.To > 0 {
			data = span{record.from + found.From, record.from + found.To}
		}
		if x.framing == evidence.Document { // which is rewritten as it grows
			cited, ofRecord = data, ledger.Identity{}
		}
		entry := x.add(found, cited, data)
		if found.Identity != "" {
			sum := sha256.Sum256([]byte(x.reader.Agent() + "\x00" + found.Identity))
			entry.Identity = ledger.Identity(sum[:])
			continue
		}
		if ofRecord == (ledger.Identity{}) {
			ofRecord = identityOf(cited.of(x.content))
		}
		entry.Identity, entry.Flags = ofRecord, ledger.Anonymous
		binary.LittleEndian.PutUint32(entry.Identity[12:], uint32(data.from-cited.from)<<3|uint32(found.Role))
	}
	return nil
}

func (x *indexer) ask(record []byte, closing string) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("its reader failed on it")
		}
	}()
	if err := x.reader.Index(append(slices.Clip(record), closing...), &x.index); err != nil {
		return err
	}
	if slices.ContainsFunc(x.index.Entries, func(e evidence.Entry) bool { return e.From < 0 || e.From > e.To || e.To > len(record) }) {
		return errors.New("its reader pointed outside it")
	}
	return nil
}

// identityOf fills the first 12 bytes with two checksums and a length: a second SHA-256 of most bytes would cost far more.
func identityOf(record []byte) (identity ledger.Identity) {
	binary.LittleEndian.PutUint32(identity[0:], crc32.ChecksumIEEE(record))
	binary.LittleEndian.PutUint32(identity[4:], crc32.Checksum(record, crc32.MakeTable(crc32.Castagnoli)))
	binary.LittleEndian.PutUint32(identity[8:], uint32(len(record)))
	return identity
}

// damage adds an entry for bytes that are no record, unless they cannot have held a change.
func (x *indexer) damage(piece span, flags ledger.Flags) {
	damaged := piece.of(x.content)
	if !bytes.ContainsAny(damaged, `"{}`) { // no part of a JSON record, but a message that strayed into the file
		return
	}
	if triager, ok := x.reader.(evidence.Triager); ok && x.framing == evidence.Lines && harmless(triager, damaged) {
		return
	}
	x.addDamage(piece, flags)
}

func (x *indexer) addDamage(piece span, flags ledger.Flags) {
	damaged := piece.of(x.content)
	found := evidence.Entry{Role: evidence.Note, Script: DamagedText(damaged)}
	if x.framing == evidence.Document { // which has no neighbours to date it
		found.Time = latestStamp(damaged)
	}
	entry := x.add(&found, piece, piece)
	entry.Identity, entry.Flags = identityOf(damaged), flags|ledger.Damaged|ledger.Anonymous
}

// unreadable notes that the source could not be read to its end.
// Unless it merely stops, what was read may be wrong too, as under a failed checksum.
func (x *indexer) unreadable(failure error) {
	x.problem(evidence.Unreadable, reason(failure))
	if x.reader != nil && !stopsShort(failure) {
		x.addDamage(span{}, 0)
	}
}

func (x *indexer) add(found *evidence.Entry, cited, data span) *ledger.Entry {
	if x.setting == nil || *x.setting != x.index.Setting {
		x.enterSetting()
	}
	x.touch(found)
	x.entries = append(x.entries, ledger.Entry{
		Setting: x.setting, Key: found.Key, Time: found.Time, Line: x.line, Rank: int32(found.Rank), Role: found.Role,
		Record: ledger.Span{From: int32(cited.from), To: int32(cited.to)}, Data: ledger.Span{From: int32(data.from), To: int32(data.to)},
	})
	return &x.entries[len(x.entries)-1]
}

func (x *indexer) enterSetting() {
	s := x.index.Setting
	x.setting = &s
	x.Opening = evidence.Setting{
		Session: cmp.Or(x.Opening.Session, s.Session), Version: cmp.Or(x.Opening.Version, s.Version), Workspace: cmp.Or(x.Opening.Workspace, s.Workspace),
	}
	key := [2]string{s.Session, string(s.Workspace)}
	x.strand = x.strands[key]
	if x.strand == nil {
		x.strand = &ledger.Strand{Session: s.Session, Workspace: s.Workspace, Paths: map[string]bool{}}
		x.strands[key], x.pack.Strands = x.strand, append(x.pack.Strands, x.strand)
		if s.Workspace != "" {
			x.strand.Paths[s.Workspace.Key()] = false
		}
	}
	x.reach(s.Dir)
}

func (x *indexer) touch(found *evidence.Entry) {
	x.strand.First, x.strand.Last = ledger.Earlier(x.strand.First, found.Time), max(x.strand.Last, found.Time)
	x.First, x.Last = ledger.Earlier(x.First, found.Time), max(x.Last, found.Time)
	for _, path := range found.Paths {
		if found.Changes && path != "" {
			x.strand.Paths[path.Key()] = true
		} else {
			x.reach(path)
		}
	}
	x.reach(found.Dir)
	if found.Script != "" {
		dir := cmp.Or(found.Dir, x.setting.Dir, x.setting.Workspace)
		for path := range scriptPaths(found.Script, dir, cmp.Or(x.setting.Workspace.Home(), dir.Home())) {
			x.reach(path)
		}
	}
}

// reach notes a path, unless the workspace already stands for it.
func (x *indexer) reach(path evidence.Path) {
	if path != "" && !x.strand.Workspace.Contains(path) {
		if key := path.Key(); !x.strand.Paths[key] {
			x.strand.Paths[key] = false
		}
	}
}

func (x *indexer) problem(kind evidence.ProblemKind, detail string) {
	x.Problems++
	problems := x.pack.Problems
	at := slices.IndexFunc(problems, func(p ledger.Problem) bool {
		return p.Kind == kind && (p.Detail == detail || p.Detail == othersDetail)
	})
	if at >= 0 {
		problems[at].Count++
		return
	}
	if len(problems) >= maxProblemKinds {
		detail = othersDetail
	}
	x.pack.Problems = append(problems, ledger.Problem{Line: x.line, Kind: kind, Detail: detail, Count: 1})
}

const othersDetail = "others of this kind"

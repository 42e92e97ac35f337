package ledger

import (
	"encoding/binary"

	"example.com/recover/evidence"
)

// Entry is an evidence.Entry as it is stored: a pointer into its pack.
type Entry struct {
	Setting  *evidence.Setting
	Key      string
	Identity Identity
	Time     evidence.Time
	Line     int
	// Record is what a citation hashes, and Data what the reader decodes.
	Record, Data Span
	Rank         int32
	Role         evidence.Role
	Flags        Flags
}

// Identity is equal for copies of one entry.
type Identity [16]byte

// Span is a range of a pack's bytes.
type Span struct{ From, To int32 }

// Flags qualify an Entry.
type Flags uint8

const (
	// Anonymous says that Identity comes from the record's bytes, so a repeat within one source is no copy.
	Anonymous Flags = 1 << iota
	// Damaged marks bytes that are no record and may have held a change.
	Damaged
	// Torn says that the damage is the unfinished end of the source.
	Torn

	// newSetting occurs only in the encoding, before an entry whose setting differs from the one before.
	newSetting Flags = 1 << 7
)

// encodeEntries writes numbers as varints, most of them relative to the entry before.
func encodeEntries(entries []Entry) []byte {
	out := binary.AppendVarint(make([]byte, 0, 64*len(entries)), int64(len(entries)))
	text := func(s string) { out = append(binary.AppendVarint(out, int64(len(s))), s...) }
	previous := new(Entry)
	for i := range entries {
		e := &entries[i]
		if s := e.Setting; s == previous.Setting {
			out = append(out, byte(e.Role), byte(e.Flags))
		} else {
			out = append(out, byte(e.Role), byte(e.Flags|newSetting))
			for _, field := range [...]string{s.Session, s.Version, string(s.Workspace), string(s.Dir), s.Variant} {
				text(field)
			}
		}
		text(e.Key)
		out = append(out, e.Identity[:]...)
		for _, number := range [...]int64{
			int64(e.Rank), int64(e.Time - previous.Time), int64(e.Line - previous.Line),
			int64(e.Record.From - previous.Record.To), int64(e.Record.To - e.Record.From),
			int64(e.Data.From - e.Record.From), int64(e.Record.To - e.Data.To),
		} {
			out = binary.AppendVarint(out, number)
		}
		previous = e
	}
	return out
}

func decodeEntries(encoded []byte, packSize int) ([]Entry, bool) {
	in := cursor{bytes: encoded, text: string(encoded), packSize: int64(min(packSize, maxBlob))}
	count := in.number()
	if count < 0 || count > int64(len(encoded)/len(Identity{})) {
		return nil, false
	}
	entries := make([]Entry, count)
	previous := new(Entry)
	for i := range entries {
		e := &entries[i]
		kind := in.take(2)
		if in.failed {
			return nil, false
		}
		e.Role, e.Flags, e.Setting = evidence.Role(kind[0]), Flags(kind[1])&^newSetting, previous.Setting
		if Flags(kind[1])&newSetting != 0 {
			e.Setting = &evidence.Setting{Session: in.string(), Version: in.string(),
				Workspace: evidence.Path(in.string()), Dir: evidence.Path(in.string()), Variant: in.string()}
		}
		e.Key = in.string()
		copy(e.Identity[:], in.take(int64(len(e.Identity))))
		e.Rank, e.Time, e.Line = int32(in.number()), previous.Time+evidence.Time(in.number()), previous.Line+int(in.number())
		e.Record.From = in.offset(int64(previous.Record.To) + in.number())
		e.Record.To = in.offset(int64(e.Record.From) + in.number())
		e.Data.From = in.offset(int64(e.Record.From) + in.number())
		e.Data.To = in.offset(int64(e.Record.To) - in.number())
		if e.Setting == nil || e.Record.From > e.Data.From || e.Data.From > e.Data.To || e.Data.To > e.Record.To {
			return nil, false
		}
		previous = e
	}
	return entries, !in.failed && in.at == len(encoded)
}

// cursor reads an index. Its strings share the memory of text, which is a copy of bytes.
type cursor struct {
	bytes    []byte
	text     string
	at       int
	packSize int64
	failed   bool
}

func (c *cursor) number() int64 {
	number, size := binary.Varint(c.bytes[c.at:])
	c.failed = c.failed || size <= 0
	c.at += max(size, 0)
	return number
}

func (c *cursor) offset(value int64) int32 {
	c.failed = c.failed || value < 0 || value > c.packSize
	return int32(value)
}

func (c *cursor) take(size int64) string {
	if size < 0 || size > int64(len(c.text)-c.at) {
		c.failed = true
		return ""
	}
	c.at += int(size)
	return c.text[c.at-int(size) : c.at]
}

func (c *cursor) string() string { return c.take(c.number()) }

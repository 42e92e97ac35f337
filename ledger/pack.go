package ledger

// PackSize is how many bytes of a source go into one pack. Only a longer record makes a larger one.
const PackSize = 4 << 20

// Pack is a stretch of a source. A source's packs follow one another without a gap.
type Pack struct {
	Source, Start int64
	Size          int
	// Lines counts its line breaks.
	Lines int
}

// End is where the next pack starts.
func (p Pack) End() int64 { return p.Start + int64(p.Size) }

// Packs lists a source's packs in order. With ErrDamaged, it still gives those that it found.
func (l *Ledger) Packs(s Source) ([]Pack, error) {
	packs, err := list(l, func(p *Pack) []any { return []any{&p.Source, &p.Start, &p.Size, &p.Lines} },
		"SELECT source, start, size, lines FROM packs WHERE source = ? ORDER BY start", s.ID)
	var reached int64
	for _, pack := range packs {
		if pack.Start == reached {
			reached = pack.End()
		}
	}
	if err == nil && reached < s.Size {
		err = l.damaged("a part of %q is gone", s.Origin)
	}
	return packs, err
}

// ReadPack returns a pack's bytes in buffer's memory, after checking their digest.
// They may run on past p.Size, if another process has since completed the source's last line.
func (l *Ledger) ReadPack(p Pack, buffer []byte) ([]byte, error) {
	plain, _, err := l.readBlob(buffer, "SELECT content FROM packs WHERE source = ? AND start = ?", p.Source, p.Start)
	if err == nil && len(plain) < p.Size {
		return nil, l.damaged("a part of a source is gone")
	}
	return plain, err
}

// IndexedPack is a pack with its entries.
type IndexedPack struct {
	Pack
	Entries []Entry
}

// Index reads all entries of a source.
func (l *Ledger) Index(s Source) ([]IndexedPack, error) {
	packs, err := l.Packs(s)
	if err != nil {
		return nil, err
	}
	index, count := make([]IndexedPack, len(packs)), 0
	for i, p := range packs {
		encoded, found, err := l.blobOf("SELECT entries FROM packs WHERE source = ? AND start = ? AND size = ? AND entries != 0", p.Source, p.Start, p.Size)
		if err != nil {
			return nil, err
		}
		entries, ok := decodeEntries(encoded, p.Size)
		if found && !ok {
			return nil, l.damaged("the index of %q cannot be read", s.Origin)
		}
		index[i], count = IndexedPack{p, entries}, count+len(entries)
	}
	if count != s.Entries {
		return nil, l.damaged("the index of %q is incomplete", s.Origin)
	}
	return index, nil
}

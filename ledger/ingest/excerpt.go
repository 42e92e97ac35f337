package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"io"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// Excerpt writes a source without the records of its other sessions, and counts the bytes: one database or
// event file may hold every project of its user. Those records leave blank lines, so that citations still hold.
func Excerpt(w io.Writer, l *ledger.Ledger, readers []evidence.Reader, selected ledger.Selected) (size int64, err error) {
	x := indexer{reader: ReaderOf(readers, selected.Agent)}
	input := stores.Stream{Reader: bufio.NewReaderSize(l.Content(selected.Source), ledger.PackSize)}
	if selected.Side || x.reader == nil {
		return io.Copy(w, input)
	}
	if _, framing, _ := input.Claim([]evidence.Reader{x.reader}); framing == evidence.Document { // which is one session
		return io.Copy(w, input)
	}
	x.index.Setting = x.reader.Begin(selected.Origin, noSides)
	for err == nil {
		var line []byte
		line, err = input.ReadBytes('\n')
		if !x.within(selected, line) {
			line = line[len(bytes.TrimSuffix(line, []byte{'\n'})):]
		}
		n, failure := w.Write(line)
		size, err = size+int64(n), cmp.Or(failure, err)
	}
	if err == io.EOF {
		return size, nil
	}
	return size, err
}

// within reports whether a line holds a record of a selected session. As in a replay, damage belongs to the session before it.
func (x *indexer) within(selected ledger.Selected, line []byte) (wanted bool) {
	whole := span{0, len(line)}.trim(line)
	if x.follow(whole.of(line)) {
		return selected.Has(x.index.Setting.Session)
	}
	for piece := range pieces(line, whole) {
		x.follow(piece.of(line))
		wanted = wanted || selected.Has(x.index.Setting.Session)
	}
	return wanted || whole.from == whole.to
}

// follow takes only the setting from a record, and reports whether it is sound.
func (x *indexer) follow(record []byte) bool {
	before := x.index.Setting
	x.index = evidence.Index{Setting: before}
	if x.ask(record, "") != nil {
		x.index.Setting = before
		return false
	}
	return true
}

func noSides(string) ([]byte, bool) { return nil, false }

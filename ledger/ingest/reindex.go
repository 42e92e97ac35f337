package ingest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// Refresh indexes stored sources again where a reader was revised, or a new one claims them.
// It does not write if the readers are those of last time.
func Refresh(ctx context.Context, l *ledger.Ledger, readers []evidence.Reader) error {
	if indexedBy, err := l.IndexedBy(); err != nil || indexedBy == signature(readers) {
		return err
	}
	_, err := write(ctx, l, readers, func(*pipeline) error { return nil })
	return err
}

func (p *pipeline) refresh(ctx context.Context) error {
	if indexedBy, err := p.ledger.IndexedBy(); err != nil || indexedBy == signature(p.readers) {
		return err
	}
	if err := p.reindex(ctx, p.outdated); err != nil {
		return err
	}
	return p.writer.SetIndexedBy(signature(p.readers))
}

func (p *pipeline) outdated(source ledger.Source) bool {
	if source.Agent != "" {
		reader := ReaderOf(p.readers, source.Agent)
		return reader != nil && reader.Revision() != source.Revision && (!source.Side || whole(source))
	}
	reader, _ := claimant(p.storedFile(source).File, p.readers)
	return reader != nil
}

// ReaderOf finds an agent's reader, or gives nil.
func ReaderOf(readers []evidence.Reader, agent string) evidence.Reader {
	if at := slices.IndexFunc(readers, func(r evidence.Reader) bool { return r.Agent() == agent }); at >= 0 {
		return readers[at]
	}
	return nil
}

// couldBeginBetter reports whether a side file has arrived that the source's reader lacked.
func (p *pipeline) couldBeginBetter(source ledger.Source) bool {
	return bytes.Contains(source.Resume, []byte("Lacked")) && // cheaper than decoding each
		slices.ContainsFunc(resumeOf(source).Lacked, func(name string) bool {
			_, found := p.nearestSide(name, source.Origin)
			return found
		})
}

// reindex stores each stale source anew from the ledger's own bytes, and drops its earlier self.
func (p *pipeline) reindex(ctx context.Context, stale func(ledger.Source) bool) error {
	sources, err := p.ledger.Sources()
	var jobs []job
	for _, source := range sources {
		if stale(source) {
			jobs = append(jobs, p.storedFile(source))
		}
	}
	if err != nil || len(jobs) == 0 {
		return err
	}
	// Between batches no source is half replaced, so the work can be kept.
	const batchSize = 256
	for batch := range slices.Chunk(jobs, batchSize) {
		if err := p.storeAll(ctx, batch); err != nil {
			p.writer.Abandon(err)
			return err
		}
		if err := p.writer.Checkpoint(); err != nil {
			return err
		}
	}
	return nil
}

func (p *pipeline) storedFile(source ledger.Source) job {
	file := stores.File{Origin: source.Origin, Own: source.Own, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(storedContent(p.ledger, source)), nil
	}}
	if source.Side {
		file.Reader = ReaderOf(p.readers, source.Agent)
		file.NameSide(p.readers)
		file.Kind = stores.Side
	}
	return job{File: file, fresh: true, replaces: &source, known: source}
}

// whole reports whether a side file was read to its end. Only then may it go by a name.
func whole(side ledger.Source) bool { return side.Fingerprint != "" && side.Problems == 0 }

// nearestSide reads the side file of that name whose origin is most like a record's, and of those the latest.
func (p *pipeline) nearestSide(name, origin string) ([]byte, bool) {
	sides, _ := p.ledger.SideFiles(name) // a ledger that cannot be read fails the next write
	if len(sides) == 0 {
		return nil, false
	}
	slices.Reverse(sides)
	nearest := slices.MaxFunc(sides, func(a, b ledger.Source) int { return sharedStart(a.Origin, origin) - sharedStart(b.Origin, origin) })
	content, err := io.ReadAll(p.ledger.Content(nearest))
	return content, err == nil
}

func sharedStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// claimant is the reader that takes a file of records, or nil.
func claimant(file stores.File, readers []evidence.Reader) (evidence.Reader, error) {
	input, err := stores.Open(file)
	if err != nil {
		return nil, err
	}
	reader, _, err := input.Claim(readers)
	return reader, errors.Join(err, input.Close())
}

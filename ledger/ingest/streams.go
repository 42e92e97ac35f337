package ingest

import (
	"context"
	"io"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// Stream is a source that is not a file on disk. Origin is a slash-separated path, by which a side file is recognised.
type Stream struct {
	Origin  string
	Content io.Reader
}

// Streams stores sources from memory, never as the user's own. It reads the side files first and one stream at a time.
// A stream of records that no reader claims is kept all the same.
func Streams(ctx context.Context, l *ledger.Ledger, readers []evidence.Reader, streams ...Stream) (*Summary, error) {
	jobs := make([]job, len(streams))
	for i, stream := range streams {
		jobs[i] = streamJob(readers, stream)
		jobs[i].Serial = true
	}
	return write(ctx, l, readers, func(p *pipeline) error { return p.storeAll(ctx, jobs) })
}

func streamJob(readers []evidence.Reader, stream Stream) job {
	file := stores.File{Origin: stream.Origin, Open: func() (io.ReadCloser, error) { return io.NopCloser(stream.Content), nil }}
	file.NameSide(readers)
	return job{File: file, fresh: true}
}

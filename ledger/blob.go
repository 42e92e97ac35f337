package ledger

import (
	"bytes"
	"crypto/sha256"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	// maxBlob bounds what a damaged or hostile size can make a reader allocate.
	maxBlob = 1 << 30
	// decodeSlack is the room past its output that lets the decoder take its fast path.
	decodeSlack = 64
)

// sealed is some bytes as they are stored: one zstd frame, and the SHA-256 of that frame.
type sealed struct {
	size          int
	digest, frame []byte
}

// maxCompressors bounds how many blobs are compressed at once, since each takes some 10 MB.
const maxCompressors = 6

type compressor struct {
	encoder *zstd.Encoder
	scratch []byte
}

var compressors = sync.OnceValue(func() chan *compressor {
	idle := make(chan *compressor, min(runtime.GOMAXPROCS(0), maxCompressors))
	for range cap(idle) {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), // fails only on bad options
			zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
		idle <- &compressor{encoder: encoder}
	}
	return idle
})

var decoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true)) // fails only on bad options
	return d
})

func seal(plain []byte) sealed {
	c := <-compressors()
	c.scratch = c.encoder.EncodeAll(plain, c.scratch[:0])
	frame := c.scratch
	if len(plain) > PackSize {
		c.scratch = nil
	} else {
		frame = bytes.Clone(frame)
	}
	compressors() <- c
	digest := sha256.Sum256(frame)
	return sealed{len(plain), digest[:], frame}
}

// open checks the digest and decompresses into buffer's memory.
func (s sealed) open(buffer []byte) ([]byte, bool) {
	if digest := sha256.Sum256(s.frame); !bytes.Equal(digest[:], s.digest) || s.size < 0 || s.size > maxBlob {
		return nil, false
	}
	plain, err := decoder().DecodeAll(s.frame, slices.Grow(buffer[:0], s.size+decodeSlack))
	return plain, err == nil && len(plain) == s.size
}

func (l *Ledger) putBlob(s sealed) (id int64, err error) {
	_, err = l.row("INSERT INTO blobs (size, digest, frame) VALUES (?, ?, ?) RETURNING id", []any{s.size, s.digest, s.frame}, &id)
	return id, err
}

// readBlob reads the blob whose id a subquery gives. It is one statement, so no other process can come between.
func (l *Ledger) readBlob(buffer []byte, subquery string, args ...any) (plain []byte, found bool, err error) {
	blobs, err := list(l, func(s *sealed) []any { return []any{&s.size, &s.digest, &s.frame} },
		"WITH wanted (id) AS ("+subquery+") SELECT coalesce(size, 0), digest, frame FROM wanted LEFT JOIN blobs USING (id)", args...)
	if err != nil || len(blobs) == 0 {
		return nil, false, err
	}
	if plain, found = blobs[0].open(buffer); !found {
		return nil, false, l.damaged("stored bytes do not match their digest")
	}
	return plain, true, nil
}

func (l *Ledger) blobOf(subquery string, args ...any) ([]byte, bool, error) {
	return l.readBlob(nil, subquery, args...)
}

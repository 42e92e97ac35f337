package ledger

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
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
	var frame []byte
	if len(plain) > PackSize { // growing a buffer this large would leave several behind
		frame = c.encoder.EncodeAll(plain, make([]byte, 0, c.encoder.MaxEncodedSize(len(plain))))
	} else {
		c.scratch = c.encoder.EncodeAll(plain, c.scratch[:0])
		frame = bytes.Clone(c.scratch)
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

// putBlob stores a long frame in several rows, because SQLite holds two copies of each row that it writes.
func (l *Ledger) putBlob(s sealed) (id int64, err error) {
	head := s.frame[:min(len(s.frame), PackSize)]
	id, err = l.insert("INSERT INTO blobs (size, digest, frame) VALUES (?, ?, ?)", s.size, s.digest, head)
	for tail := range slices.Chunk(s.frame[len(head):], PackSize) {
		if err == nil {
			err = l.exec("INSERT INTO blob_tails (blob, bytes) VALUES (?, ?)", id, tail)
		}
	}
	return id, err
}

// readBlob reads the blob whose id a subquery gives. It is one statement, so no other process can come between.
func (l *Ledger) readBlob(buffer []byte, subquery string, args ...any) (plain []byte, found bool, err error) {
	var blob sealed
	err = l.query("WITH wanted (id) AS ("+subquery+`) SELECT coalesce(size, 0), digest, frame FROM wanted LEFT JOIN blobs USING (id)
		UNION ALL SELECT 0, NULL, bytes FROM blob_tails INDEXED BY blob_tails_by_blob WHERE blob = (SELECT id FROM wanted)`,
		args, func(rows *sql.Rows) error {
			var row sealed
			var piece sql.RawBytes
			if err := l.scan(rows, []any{&row.size, &row.digest, &piece}); err != nil {
				return err
			}
			if !found {
				blob, found = row, true
			}
			blob.frame = append(blob.frame, piece...)
			return nil
		})
	if err != nil || !found {
		return nil, false, err
	}
	if plain, found = blob.open(buffer); !found {
		return nil, false, l.damaged("stored bytes do not match their digest")
	}
	return plain, true, nil
}

func (l *Ledger) blobOf(subquery string, args ...any) ([]byte, bool, error) {
	return l.readBlob(nil, subquery, args...)
}

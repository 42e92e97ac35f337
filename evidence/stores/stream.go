package stores

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence"
)

const (
	// A compressed file may expand to FreeExpansion plus MaxExpansion times its size. Real records reach about 10.
	FreeExpansion = 256 << 20
	MaxExpansion  = 200
	maxZstdWindow = 32 << 20

	shortHead = 16 << 10
	longHead  = 1 << 20
)

// ErrExpansion refuses a decompression bomb.
var ErrExpansion error = expansionError{}

type expansionError struct{}

func (expansionError) Error() string {
	return fmt.Sprintf("it expands to more than %d MiB plus %d times its size; if that is right, decompress it first", FreeExpansion>>20, MaxExpansion)
}

func expandsTooFar(compressed, plain int64) bool {
	return plain < 0 || plain > FreeExpansion+MaxExpansion*compressed
}

// Stream is a file's content without its wrapping.
type Stream struct {
	*bufio.Reader
	// Seekable is the file itself if it has no wrapping and can be read at any offset.
	Seekable io.ReaderAt
	closers  []io.Closer
}

// Close closes the file.
func (s *Stream) Close() error {
	for _, closer := range s.closers {
		closer.Close() // nothing was written
	}
	s.closers = nil
	return nil
}

func (s *Stream) startsWith(magic string) bool {
	head, _ := s.Peek(len(magic))
	return string(head) == magic
}

func (s *Stream) wrap(inner io.Reader) {
	s.Reader, s.Seekable = bufio.NewReaderSize(inner, shortHead), nil
}

func openRaw(file File) (*Stream, error) {
	raw, err := file.Open()
	if err != nil {
		return nil, err
	}
	s := &Stream{closers: []io.Closer{raw}}
	s.wrap(raw)
	s.Seekable, _ = raw.(io.ReaderAt)
	return s, nil
}

func openUnwrapped(file File) (*Stream, error) {
	s, err := openRaw(file)
	if err != nil {
		return nil, err
	}
	compressed := &counted{Reader: s.Reader}
	var plain io.ReadCloser
	switch {
	case s.startsWith("\x1f\x8b"):
		plain, err = gzip.NewReader(compressed)
	case s.startsWith("\x28\xb5\x2f\xfd"), s.startsWith("\x50\x2a\x4d\x18"):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow)); err == nil {
			plain = decoder.IOReadCloser()
		}
	default:
		return s, nil
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.closers = append(s.closers, plain)
	s.wrap(&counted{Reader: plain, from: compressed})
	return s, nil
}

// counted counts the bytes read, and refuses too many for those that they were made from.
type counted struct {
	io.Reader
	count int64
	from  *counted
}

func (c *counted) Read(into []byte) (int, error) {
	if c.from != nil && expandsTooFar(c.from.count, c.count) {
		return 0, ErrExpansion
	}
	n, err := c.Reader.Read(into)
	c.count += int64(n)
	return n, err
}

// Open opens a side file as it is, and records decompressed and as UTF-8.
func Open(file File) (*Stream, error) {
	if file.Kind == Side {
		return openRaw(file)
	}
	s, err := openUnwrapped(file)
	if err == nil && (s.startsWith("\xff\xfe") || s.startsWith("\xfe\xff")) {
		s.wrap(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(s.Reader))
	}
	return s, err
}

// ReadHead reads up to size of a file's first bytes, as they are.
func ReadHead(file File, size int) ([]byte, error) {
	raw, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer raw.Close()
	return io.ReadAll(io.LimitReader(raw, int64(size)))
}

// Claim finds the reader of a stream of records, without consuming any of it.
// If none takes it and it could not be read, the error says why.
func (s *Stream) Claim(readers []evidence.Reader) (evidence.Reader, evidence.Framing, error) {
	head, err := s.Peek(shortHead)
	reader, framing := claim(readers, head)
	if reader == nil && err == nil && mayStartRecords(head) {
		s.Reader = bufio.NewReaderSize(s.Reader, longHead)
		head, err = s.Peek(longHead)
		reader, framing = claim(readers, head)
	}
	if err != nil && err != io.EOF {
		// Peek has taken the error, and whoever reads on must meet it too.
		s.Reader = bufio.NewReader(io.MultiReader(bytes.NewReader(head), failing{err}))
		if reader == nil {
			return nil, evidence.NotMine, err
		}
	}
	return reader, framing, nil
}

// mayStartRecords also holds where a crash has left NULs in place of the start of a long first line.
func mayStartRecords(head []byte) bool {
	start := trimStart(head)
	return len(start) == 0 || start[0] == '{' || bytes.Contains(head, []byte(`{"`)) || len(head)-len(start) >= 512
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// claim asks about the start of a file and, if its first line is a broken record or a stray message, about the next.
func claim(readers []evidence.Reader, head []byte) (evidence.Reader, evidence.Framing) {
	starts := [][]byte{trimStart(head)}
	if first, rest, _ := bytes.Cut(starts[0], []byte("\n")); bytes.HasPrefix(rest, []byte("{")) && !json.Valid(first) {
		starts = append(starts, rest)
	}
	for _, start := range starts {
		for _, reader := range readers {
			if framing := reader.Claim(start); framing != evidence.NotMine {
				return reader, framing
			}
		}
	}
	return nil, evidence.NotMine
}

func trimStart(head []byte) []byte { return bytes.TrimLeft(head, "\ufeff\x00 \t\r\n") }

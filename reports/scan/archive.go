package scan

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"example.com/recover/evidence/stores"
)

const (
	headSize = 64 << 10
	// deepest counts layers, of which a .tar.gz has two.
	deepest         = 8
	largestInnerZip = 256 << 20
)

// refusal is a reason for not reading on that quotes nothing of the input.
type refusal string

func (r refusal) Error() string { return string(r) }

// descent is the reading of one input, down through its archives.
type descent struct {
	*Scanner
	ctx context.Context
	// allowance is how many more bytes the input may unpack to.
	allowance int64
}

func (s *Scanner) newDescent(ctx context.Context) *descent {
	return &descent{s, ctx, stores.FreeExpansion}
}

// metered earns allowance for each byte of the input itself, and spends it on each byte unpacked.
type metered struct {
	io.Reader
	*descent
	rate int64
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.allowance += int64(n) * m.rate
	if m.allowance < 0 {
		return n, refusal("unpacks to too much")
	}
	if err == nil {
		err = m.ctx.Err()
	}
	return n, err
}

// content scans a stream, and notes it if it cannot be read to its end.
func (d *descent) content(place string, r io.Reader, depth int) {
	err := d.open(place, r, depth)
	if reason, ok := errors.AsType[refusal](err); ok {
		d.note(place, 0, Unread, string(reason))
	} else if err != nil {
		d.note(place, 0, Unread, "damaged or encrypted")
	}
}

// open tells an archive by its first bytes, not by its name.
func (d *descent) open(place string, source io.Reader, depth int) error {
	if depth > deepest {
		return refusal("nested too deep")
	}
	rate := int64(-1)
	if depth == 0 {
		rate = stores.MaxExpansion
	}
	r := readers.Get().(*bufio.Reader)
	defer readers.Put(r)
	r.Reset(metered{source, d, rate})
	head, err := r.Peek(headSize)
	if err != nil && err != io.EOF {
		return err
	}
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case starts("\x1f\x8b\x08"):
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return err
		}
		d.remark(place, unpacked.Name+"\n"+unpacked.Comment)
		return d.open(place, unpacked, depth+1)
	case starts("\x28\xb5\x2f\xfd"):
		unpacked, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer unpacked.Close()
		return d.open(place, unpacked, depth+1)
	case starts("BZh") && len(head) > 10 && string(head[4:10]) == "1AY&SY":
		return d.open(place, bzip2.NewReader(r), depth+1)
	case starts("PK\x03\x04"):
		return d.zip(place, source, r, depth)
	case len(head) > 262 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:257], 0) >= 0:
		return d.tar(place, r, depth)
	case starts("\xfd7zXZ\x00"), starts("7z\xbc\xaf\x27\x1c"), starts("Rar!\x1a\x07"):
		return refusal("xz, 7z and rar are not opened")
	}
	d.nature(place, head)
	return d.lines(place, r)
}

func (d *descent) tar(place string, r io.Reader, depth int) error {
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if err == io.EOF {
			_, err = d.chunks(place, r) // another archive may have been appended
			return err
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		member := place + "!" + header.Name
		d.name(member, header.Name)
		d.remark(member, header.Linkname)
		d.remark(place, header.Uname+"\n"+header.Gname)
		for _, value := range header.PAXRecords {
			d.remark(member, value)
		}
		if header.Size > 0 {
			d.content(member, archive, depth+1)
		}
	}
}

// zip reads a file on disk in place, and anything else from memory.
func (d *descent) zip(place string, source, buffered io.Reader, depth int) error {
	var at io.ReaderAt
	var size int64
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			at, size = file, info.Size()
			d.allowance += size * stores.MaxExpansion
		}
	}
	if at == nil {
		data, err := io.ReadAll(io.LimitReader(buffered, largestInnerZip+1))
		if err != nil {
			return err
		} else if len(data) > largestInnerZip {
			return refusal("an inner zip over 256 MiB")
		}
		at, size = bytes.NewReader(data), int64(len(data))
	}
	archive, err := zip.NewReader(at, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	d.remark(place, archive.Comment)
	for _, file := range archive.File {
		member := place + "!" + file.Name
		d.name(member, file.Name)
		d.remark(member, file.Comment)
		if strings.HasSuffix(file.Name, "/") {
			continue
		}
		r, err := file.Open()
		if err != nil {
			d.note(member, 0, Unread, "damaged or encrypted")
			continue
		}
		d.content(member, r, depth+1)
		r.Close()
		if d.allowance < 0 || d.ctx.Err() != nil {
			break
		}
	}
	return nil
}

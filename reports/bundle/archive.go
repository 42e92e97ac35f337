package bundle

import (
	"archive/tar"
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"
)

// writeArchive writes a tar.zst whose bytes depend on its members alone.
func writeArchive(w io.Writer, fill func(*tar.Writer) error) error {
	compressed, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(compressed)
	return cmp.Or(fill(archive), archive.Close(), compressed.Close())
}

// addMember gives a member no owner and no time.
func addMember(archive *tar.Writer, name string, mode, size int64, content io.Reader) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: size}); err != nil {
		return err
	}
	_, err := io.Copy(archive, content)
	return err
}

func addFile(archive *tar.Writer, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return addMember(archive, name, 0o600, info.Size(), file)
}

// readArchive shows visit each member of a tar.zst but its folders. Nothing is unpacked to disk, so names are only names.
func readArchive(r io.Reader, visit func(header *tar.Header, content io.Reader) error) error {
	unpacked, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer unpacked.Close()
	archive := tar.NewReader(unpacked)
	for {
		header, err := archive.Next()
		if err == io.EOF {
			_, err = io.Copy(io.Discard, unpacked) // the checksum is at the very end
			return err
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		if header.Typeflag != tar.TypeDir {
			if err := visit(header, archive); err != nil {
				return err
			}
		}
	}
}

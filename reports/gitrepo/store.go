package gitrepo

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/klauspost/compress/zlib"

	"example.com/recover/evidence/gitobj"
)

// store is a new .git folder. Its objects stream into one pack, so a long history needs little memory.
type store struct {
	root     *os.Root
	pack     *os.File
	buffered *bufio.Writer
	size     uint64
	stored   map[string]bool
	index    idxfile.Writer
	record   bytes.Buffer
	deflate  *zlib.Writer
}

const (
	unfinishedPack = "objects/pack/unfinished"
	packHeaderSize = 12
)

func createStore(gitDir string) (*store, error) {
	if err := os.Mkdir(gitDir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(gitDir)
	if err != nil {
		return nil, err
	}
	s := &store{root: root, size: packHeaderSize, stored: map[string]bool{}, deflate: zlib.NewWriter(nil)}
	if err = errors.Join(root.MkdirAll("objects/pack", 0o777), root.MkdirAll("refs/heads", 0o777), root.Mkdir("info", 0o777)); err == nil {
		s.pack, err = root.Create(unfinishedPack)
	}
	if err != nil {
		root.Close()
		return nil, err
	}
	s.buffered = bufio.NewWriterSize(io.NewOffsetWriter(s.pack, packHeaderSize), 1<<16)
	return s, nil
}

func (s *store) close() {
	s.pack.Close()
	s.root.Close()
}

func (s *store) has(id string) bool { return s.stored[id] }

// put adds an object and returns its id. A write error shows in finish.
func (s *store) put(object gitobj.Object) string {
	id := object.ID()
	if s.stored[id] {
		return id
	}
	kind, _ := plumbing.ParseObjectType(string(object.Kind))
	header := []byte{byte(kind)<<4 | byte(len(object.Data)&0x0f)}
	if rest := uint64(len(object.Data) >> 4); rest > 0 {
		header[0] |= 0x80
		header = binary.AppendUvarint(header, rest)
	}
	s.record.Reset()
	s.record.Write(header)
	s.deflate.Reset(&s.record)
	io.WriteString(s.deflate, object.Data)
	s.deflate.Close()
	s.index.Add(plumbing.NewHash(id), s.size, crc32.ChecksumIEEE(s.record.Bytes()))
	s.buffered.Write(s.record.Bytes())
	s.stored[id], s.size = true, s.size+uint64(s.record.Len())
	return id
}

// putTree adds the trees for files, and returns the id of the top one.
func (s *store) putTree(files map[string]gitobj.Entry) string {
	var entries []gitobj.Entry
	folders := map[string]map[string]gitobj.Entry{}
	for path, e := range files {
		if folder, rest, below := strings.Cut(path, "/"); below {
			if folders[folder] == nil {
				folders[folder] = map[string]gitobj.Entry{}
			}
			folders[folder][rest] = e
		} else {
			entries = append(entries, gitobj.Entry{Name: path, Mode: e.Mode, ID: e.ID})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if _, replaced := files[name]; !replaced {
			entries = append(entries, gitobj.Entry{Name: name, Mode: gitobj.Folder, ID: s.putTree(folders[name])})
		}
	}
	return s.put(gitobj.Tree(entries))
}

// finish seals the pack and writes all else that makes the folder a repository.
func (s *store) finish(refs map[string]string, shallow []string, files map[string]gitobj.Entry) error {
	if err := s.sealPack(); err != nil {
		return err
	}
	var packedRefs strings.Builder
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		fmt.Fprintf(&packedRefs, "%s %s\n", refs[name], name)
	}
	staged, err := encodeIndex(files)
	contents := map[string]string{
		"HEAD":        "ref: refs/heads/" + Branch + "\n",
		"packed-refs": packedRefs.String(),
		"index":       staged,
		"config":      fmt.Sprintf("[core]\n\trepositoryformatversion = 0\n\tfilemode = %t\n\tbare = false\n\tautocrlf = false\n", runtime.GOOS != "windows"),
		// The commits hold the files byte for byte, and no recovered .gitattributes may start a filter.
		"info/attributes": "* -text -eol -filter -ident -working-tree-encoding\n",
	}
	if len(shallow) > 0 {
		contents["shallow"] = strings.Join(shallow, "\n") + "\n"
	}
	for name, content := range contents {
		err = errors.Join(err, s.root.WriteFile(name, []byte(content), 0o666))
	}
	return err
}

func (s *store) sealPack() error {
	header := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(s.stored)))
	_, headerErr := s.pack.WriteAt(header, 0)
	flushErr := s.buffered.Flush()
	hash := sha1.New()
	_, hashErr := io.Copy(hash, io.NewSectionReader(s.pack, 0, int64(s.size)))
	sum := plumbing.Hash(hash.Sum(nil))
	_, sumErr := s.pack.WriteAt(sum[:], int64(s.size))
	if err := errors.Join(headerErr, flushErr, hashErr, sumErr, s.pack.Close(), s.index.OnFooter(sum)); err != nil {
		return err
	}
	built, err := s.index.Index()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if _, err := idxfile.NewEncoder(&encoded).Encode(built); err != nil {
		return err
	}
	name := "objects/pack/pack-" + sum.String()
	return errors.Join(s.root.Rename(unfinishedPack, name+".pack"), s.root.WriteFile(name+".idx", encoded.Bytes(), 0o666))
}

// encodeIndex leaves out times and sizes, so git compares content the first time that it looks.
// Links and submodules are not on disk, and are marked so that git does not miss them.
func encodeIndex(files map[string]gitobj.Entry) (string, error) {
	staged := &index.Index{Version: 3}
	for name, e := range files {
		staged.Entries = append(staged.Entries, &index.Entry{
			Name: name, Hash: plumbing.NewHash(e.ID), Mode: filemode.FileMode(e.Mode), SkipWorktree: !e.Mode.IsFile(),
		})
	}
	var encoded strings.Builder
	err := index.NewEncoder(&encoded).Encode(staged)
	return encoded.String(), err
}

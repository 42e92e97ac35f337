package gitstore

import (
	"bufio"
	"encoding/hex"
	"io"
	"os"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"example.com/recover/evidence/gitobj"
)

// pack is one pack file. Each is opened by itself, so that a broken one does not hide the others.
type pack struct {
	index   *idxfile.MemoryIndex
	objects *packfile.Packfile
}

const deltaCacheSize = 32 * cache.MiByte

func openPack(path string) (*pack, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	index, err := readIndex(strings.TrimSuffix(path, ".pack") + ".idx")
	if err != nil {
		index, err = rebuildIndex(file)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &pack{index, packfile.NewPackfileWithCache(index, nil, unlocked{file}, cache.NewObjectLRU(deltaCacheSize), 0)}, nil
}

func readIndex(path string) (*idxfile.MemoryIndex, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	index := idxfile.NewMemoryIndex()
	return index, idxfile.NewDecoder(bufio.NewReader(file)).Decode(index)
}

// rebuildIndex works out in memory the index of a pack that has lost its own.
func rebuildIndex(file io.ReadSeeker) (*idxfile.MemoryIndex, error) {
	var writer idxfile.Writer
	parser, err := packfile.NewParser(packfile.NewScanner(file), &writer)
	if err != nil {
		return nil, err
	}
	if _, err := parser.Parse(); err != nil {
		return nil, err
	}
	return writer.Index()
}

func (p *pack) read(id string) (gitobj.Object, bool) {
	stored, err := p.objects.Get(plumbing.NewHash(id))
	if err != nil || stored.Size() > MaxObjectSize {
		return gitobj.Object{}, false
	}
	reader, err := stored.Reader()
	if err != nil {
		return gitobj.Object{}, false
	}
	defer reader.Close()
	data, err := readAll(reader)
	return gitobj.Object{Kind: gitobj.Kind(stored.Type().String()), Data: data}, err == nil
}

// list searches the index's buckets, each a sorted run of binary ids with the same first byte.
func (p *pack) list(prefix string) []string {
	const size = gitobj.IDLength / 2
	var ids []string
	for _, bucket := range p.index.Names {
		count := len(bucket) / size
		idAt := func(i int) string { return hex.EncodeToString(bucket[i*size : (i+1)*size]) }
		if count == 0 || prefix != "" && idAt(0)[:2] != prefix[:2] {
			continue
		}
		first := sort.Search(count, func(i int) bool { return idAt(i) >= prefix })
		for i := first; i < count && strings.HasPrefix(idAt(i), prefix); i++ {
			ids = append(ids, idAt(i))
		}
	}
	return ids
}

func (p *pack) close() error { return p.objects.Close() }

// unlocked is a file as go-git wants it. Nothing here writes, so nothing needs a lock.
type unlocked struct{ *os.File }

func (unlocked) Lock() error   { return nil }
func (unlocked) Unlock() error { return nil }

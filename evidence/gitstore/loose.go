package gitstore

import (
	"bufio"
	"io"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"example.com/recover/evidence/gitobj"
)

// looseFolder is an objects folder, with a file for each object.
type looseFolder string

func (folder looseFolder) read(id string) (gitobj.Object, bool) {
	file, err := openRegular(filepath.Join(string(folder), id[:2], id[2:]))
	if err != nil {
		return gitobj.Object{}, false
	}
	defer file.Close()
	reader, err := objfile.NewReader(bufio.NewReader(file))
	if err != nil {
		return gitobj.Object{}, false
	}
	defer reader.Close()
	kind, size, err := reader.Header()
	if err != nil || size > MaxObjectSize {
		return gitobj.Object{}, false
	}
	data, _ := readAll(io.LimitReader(reader, size)) // the hash decides whether what was read is whole
	return gitobj.Object{Kind: gitobj.Kind(kind.String()), Data: data}, true
}

func (folder looseFolder) list(prefix string) []string {
	fans := []string{prefix[:min(len(prefix), 2)]}
	if prefix == "" {
		fans = fileNames(string(folder))
	}
	var ids []string
	for _, fan := range fans {
		for _, name := range fileNames(filepath.Join(string(folder), fan)) {
			if id := fan + name; gitobj.IsID(id) && strings.HasPrefix(id, prefix) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func (looseFolder) close() error { return nil }

func readAll(reader io.Reader) (string, error) {
	var data strings.Builder
	_, err := io.CopyBuffer(&data, io.LimitReader(reader, MaxObjectSize), make([]byte, 4096))
	return data.String(), err
}

package timeline

import (
	"bytes"
	"cmp"
	"io"
	"path"
	"slices"
	"sync"

	"example.com/recover/ledger"
)

const (
	// maxSides bounds the side files that are kept in memory, and maxSide the size of one that is used at all.
	maxSides = 32 << 20
	maxSide  = 256 << 20
)

// sideFiles serves side files by name.
type sideFiles struct {
	ledger *ledger.Ledger
	onUse  func(ledger.Source)
	mutex  sync.Mutex
	kept   map[string][]byte
	size   int
	used   map[int64]bool
	failed error
}

func (s *sideFiles) find(name string) ([]byte, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	content, known := s.kept[name]
	if !known {
		var err error
		content, err = s.read(name)
		s.failed, s.size = cmp.Or(s.failed, err), s.size+len(content)
		if s.size > maxSides {
			clear(s.kept)
			s.size = len(content)
		}
		s.kept[name] = content
	}
	return content, content != nil
}

func (s *sideFiles) err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.failed
}

// read gives the longest file of that name, or nil. Where there are several, the others must be its earlier states:
// its start, or any version of a JSON index, which is rewritten as it grows. Two different backups prove nothing.
func (s *sideFiles) read(name string) ([]byte, error) {
	versions, err := s.ledger.SideFiles(name)
	slices.SortFunc(versions, func(a, b ledger.Source) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Digest, b.Digest))
	})
	if err != nil || len(versions) == 0 || versions[0].Size > maxSide {
		return nil, err
	}
	if path.Ext(name) == ".json" {
		versions = versions[:1]
	}
	var longest []byte
	for _, version := range versions {
		content, err := io.ReadAll(s.ledger.Content(version))
		if err != nil {
			return nil, err
		}
		if s.onUse != nil && !s.used[version.ID] {
			s.used[version.ID] = true
			s.onUse(version)
		}
		if longest == nil {
			longest = content
		} else if !bytes.HasPrefix(longest, content) {
			return nil, nil
		}
	}
	return longest, nil
}

package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitstore"
	"example.com/recover/ledger"
	"example.com/recover/replay/git"
)

// Besides REPO[@REV], a request may name these bases.
const (
	// NoBase uses the records alone.
	NoBase = "none"
	// AutoBase forgets an earlier choice and looks for the project's own repository.
	AutoBase = "auto"
)

// Base is the repository that a project's replay starts from, as the ledger remembers it.
type Base struct {
	*git.Base
	// Location is the folder that it was read from.
	Location string `json:"location,omitempty"`
	// Chosen says that the user named it, or none.
	Chosen bool `json:"chosen,omitempty"`

	// store is nil if only the ledger's copy is left.
	store  *gitstore.Store
	stored []byte
}

// openBase takes the typed base, else the one typed earlier, else the surviving repository, else the one seen last.
func openBase(l *ledger.Ledger, project Project, typed string) (*Base, error) {
	stored, err := l.Base(project.Root)
	if err != nil {
		return nil, err
	}
	base := &Base{stored: stored}
	if typed == "" && len(stored) > 0 {
		if err := json.Unmarshal(stored, base); err != nil {
			return nil, fmt.Errorf("the remembered base: %w", err)
		}
	}
	switch {
	case typed == NoBase:
		base.Chosen = true
	case typed != "" && typed != AutoBase:
		err = base.openTyped(typed)
	case !base.Chosen:
		base.openSurviving(project)
	case base.Location != "":
		base.store, _ = gitstore.Open(base.Location) // if it is gone, the ledger has what was used of it
	}
	return base, err
}

func (b *Base) openTyped(typed string) (err error) {
	location, revision := splitRevision(typed)
	if b.Location, err = filepath.Abs(location); err != nil {
		return err
	}
	if b.store, err = gitstore.Open(b.Location); err != nil {
		return fmt.Errorf("--base %w\nName a clone on this machine; for a remote one, type \"git clone\" first", err)
	}
	b.Base, b.Chosen = &git.Base{Refs: b.store.Refs()}, true
	if revision != "" {
		if b.Commit, err = b.store.Resolve(revision); err != nil {
			b.close()
			return fmt.Errorf("--base: %w", err)
		}
	}
	return nil
}

// splitRevision allows an @ in either part: the repository is the longest start that exists.
func splitRevision(typed string) (location, revision string) {
	for end := len(typed); end > 0; end-- {
		if end < len(typed) && typed[end] != '@' {
			continue
		}
		if _, err := os.Stat(typed[:end]); err == nil {
			return typed[:end], typed[min(end+1, len(typed)):]
		}
	}
	return typed, ""
}

func (b *Base) openSurviving(project Project) {
	dir, ok := project.LocalDir()
	if !ok {
		return
	}
	store, top, err := gitstore.Around(dir)
	if err != nil {
		return
	}
	recordedTop := evidence.ParsePath(top)
	if recordedTop.Key() != project.Root.Key() && Broad(recordedTop) || !b.continuedBy(store) {
		store.Close()
		return
	}
	b.Base, b.Location, b.store = &git.Base{Refs: store.Refs(), Top: recordedTop}, top, store
}

// continuedBy is false for a repository that was made afresh since, which must not displace what is remembered.
func (b *Base) continuedBy(store *gitstore.Store) bool {
	return b.Base == nil || len(b.Names) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(b.Names)), func(id string) bool {
		_, held := store.Object(id)
		return held
	})
}

// remember stores the base and the objects that were used, so that later verbs need only the ledger.
func (b *Base) remember(l *ledger.Ledger, root evidence.Path, used *git.Recorder) error {
	if _, err := l.KeepObjects(used, used.Used()); err != nil {
		return err
	}
	value, err := json.Marshal(b)
	if err != nil || bytes.Equal(value, b.stored) || b.stored == nil && b.Base == nil && !b.Chosen {
		return err
	}
	return l.SetBase(root, value)
}

// objects gives the repository's objects, if it is still there.
func (b *Base) objects() git.Objects {
	if b.store == nil {
		return git.Layers{}
	}
	return b.store
}

func (b *Base) close() error {
	if b.store == nil {
		return nil
	}
	return b.store.Close()
}

package ledger

import (
	"bytes"
	"encoding/json"

	"example.com/recover/evidence"
)

func (l *Ledger) meta(column string, into any) error {
	found, err := l.row("SELECT "+column+" FROM meta", nil, into)
	if err == nil && !found {
		return l.damaged("its settings are gone")
	}
	return err
}

// Secret is the ledger's own random key for pseudonyms.
func (l *Ledger) Secret() (secret []byte, err error) {
	if err = l.meta("secret", &secret); err == nil && len(secret) != secretSize {
		return nil, l.damaged("its secret is gone")
	}
	return secret, err
}

// Unfinished reports whether the last ingest stopped midway, so that records may be missing.
func (l *Ledger) Unfinished() (unfinished bool, err error) {
	err = l.meta("unfinished", &unfinished)
	return unfinished, err
}

// IndexedBy names the readers, with their revisions, that have been over every source.
func (l *Ledger) IndexedBy() (readers string, err error) {
	err = l.meta("readers", &readers)
	return readers, err
}

// evidenceChanged voids the cache. It runs inside a transaction.
func (l *Ledger) evidenceChanged() error {
	var generation int64
	if _, err := l.row("UPDATE meta SET generation = generation + 1 RETURNING generation", nil, &generation); err != nil {
		return err
	}
	// If another process changed the evidence meanwhile, this one's results may be stale, so it stays behind.
	l.generation.CompareAndSwap(generation-1, generation)
	return l.execAll(nil, "DELETE FROM blobs WHERE id IN (SELECT blob FROM cache)", "DELETE FROM cache")
}

// Base is what SetBase stored for a root, or nil.
func (l *Ledger) Base(root evidence.Path) ([]byte, error) {
	base, _, err := l.blobOf("SELECT blob FROM bases WHERE root = ?", root.Key())
	return base, err
}

// SetBase remembers which git base a root is replayed on.
func (l *Ledger) SetBase(root evidence.Path, base []byte) error {
	if known, err := l.Base(root); err == nil && bytes.Equal(known, base) {
		return nil
	}
	return l.transact(func() error {
		if err := l.exec("DELETE FROM blobs WHERE id IN (SELECT blob FROM bases WHERE root = ?)", root.Key()); err != nil {
			return err
		}
		id, err := l.putBlob(seal(base))
		if err == nil {
			err = l.exec("INSERT OR REPLACE INTO bases VALUES (?, ?)", root.Key(), id)
		}
		if err != nil {
			return err
		}
		return l.evidenceChanged()
	})
}

// everyRoot files among the bases what holds for all roots, so that it is checked and salvaged with them.
const everyRoot evidence.Path = ""

// Mappings is what SetMappings stored.
func (l *Ledger) Mappings() (mappings []evidence.Mapping, err error) {
	stored, err := l.Base(everyRoot)
	if err == nil && stored != nil && json.Unmarshal(stored, &mappings) != nil {
		return nil, l.damaged("its mappings cannot be read")
	}
	return mappings, err
}

// SetMappings remembers which recorded folders stand for others.
func (l *Ledger) SetMappings(mappings []evidence.Mapping) error {
	stored, err := json.Marshal(mappings)
	if err != nil {
		return err
	}
	return l.SetBase(everyRoot, stored)
}

// Cached returns what Cache stored under a key, unless a source, an object or a base has changed since.
func (l *Ledger) Cached(key string) ([]byte, bool, error) {
	return l.blobOf("SELECT blob FROM cache JOIN meta USING (generation) WHERE key = ?", key)
}

// Cache keeps a result that was derived from the evidence.
func (l *Ledger) Cache(key string, value []byte) error {
	return l.transact(func() error {
		if err := l.exec("DELETE FROM blobs WHERE id IN (SELECT blob FROM cache WHERE key = ?)", key); err != nil {
			return err
		}
		id, err := l.putBlob(seal(value))
		if err != nil {
			return err
		}
		return l.exec("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", key, l.generation.Load(), id)
	})
}

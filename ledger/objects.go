package ledger

import (
	"cmp"
	"iter"
	"sync"

	"example.com/recover/evidence/gitobj"
)

const (
	// objectBatch is how many bytes of objects share a blob: enough to compress well, and quick to read for one.
	objectBatch = 256 << 10
	// keptBatches is how many such blobs stay decompressed.
	keptBatches = 64
)

// Objects is the ledger's git objects as a gitobj.Source. Its methods may be called concurrently.
type Objects struct {
	ledger  *Ledger
	mutex   sync.Mutex
	batches [keptBatches]struct {
		id   int64
		data []byte
	}
	failed error
}

// Objects gives access to the stored git objects.
func (l *Ledger) Objects() *Objects { return &Objects{ledger: l} }

// Err is the first failure behind an object that was not found. A result that rests on the objects is void unless it is nil.
func (o *Objects) Err() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.failed
}

// Object reads an object and hashes it again.
func (o *Objects) Object(id string) (gitobj.Object, bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	object, found, err := o.read(id)
	o.failed = cmp.Or(o.failed, err)
	return object, found && err == nil
}

func (o *Objects) read(id string) (object gitobj.Object, found bool, err error) {
	var blob, start, size uint32
	found, err = o.ledger.row("SELECT kind, blob, start, size FROM objects WHERE id = ?", []any{id}, &object.Kind, &blob, &start, &size)
	if !found || err != nil {
		return object, false, err
	}
	batch := &o.batches[blob%keptBatches]
	if batch.id != int64(blob) {
		if batch.data, _, err = o.ledger.blobOf("SELECT ?", blob); err != nil {
			return object, false, err
		}
		batch.id = int64(blob)
	}
	if end := int64(start) + int64(size); end <= int64(len(batch.data)) {
		object.Data = string(batch.data[start:end])
	}
	if len(batch.data) > 4*objectBatch {
		batch.id, batch.data = 0, nil
	}
	if object.ID() != id {
		return object, false, o.ledger.damaged("git object %s does not match its id", id)
	}
	return object, true, nil
}

// Expand gives the id of the only stored object that starts with prefix.
func (o *Objects) Expand(prefix string) (string, bool) {
	if !gitobj.IsPrefix(prefix) {
		return "", false
	}
	ids, err := list(o.ledger, only[string], "SELECT id FROM objects WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2", prefix)
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.failed = cmp.Or(o.failed, err)
	if len(ids) != 1 {
		return "", false
	}
	return ids[0], true
}

// IDs lists the stored objects, in the order that is quickest to read.
func (o *Objects) IDs() ([]string, error) {
	return list(o.ledger, only[string], "SELECT id FROM objects ORDER BY blob, start")
}

// KeepObjects stores those of the objects that the ledger lacks and the source has, and counts them.
// With nothing new, it does not write.
func (l *Ledger) KeepObjects(source gitobj.Source, ids []string) (kept int, err error) {
	var lacking []string
	for _, id := range ids {
		found, err := l.row("SELECT 1 FROM objects WHERE id = ?", []any{id}, new(int))
		if err != nil {
			return 0, err
		}
		if !found {
			lacking = append(lacking, id)
		}
	}
	if len(lacking) == 0 {
		return 0, nil
	}
	err = l.transact(func() error {
		for data, batch := range batches(source, lacking) {
			if err := cmp.Or(l.waiting.Err(), l.putObjects(data, batch)); err != nil {
				return err
			}
			kept += len(batch)
		}
		if kept == 0 {
			return nil
		}
		return l.evidenceChanged()
	})
	return kept, err
}

// batched is an object's place in its batch.
type batched struct {
	id          string
	kind        gitobj.Kind
	start, size int
}

func batches(source gitobj.Source, ids []string) iter.Seq2[[]byte, []batched] {
	return func(yield func([]byte, []batched) bool) {
		var data []byte
		var batch []batched
		for i, id := range ids {
			if object, ok := source.Object(id); ok {
				batch = append(batch, batched{id, object.Kind, len(data), len(object.Data)})
				data = append(data, object.Data...)
			}
			if len(batch) > 0 && (len(data) >= objectBatch || i == len(ids)-1) {
				if !yield(data, batch) {
					return
				}
				data, batch = data[:0], batch[:0]
			}
		}
	}
}

func (l *Ledger) putObjects(data []byte, batch []batched) error {
	blob, err := l.putBlob(seal(data))
	for _, object := range batch {
		if err == nil {
			err = l.exec("INSERT OR IGNORE INTO objects VALUES (?, ?, ?, ?, ?)", object.id, string(object.kind), blob, object.start, object.size)
		}
	}
	return err
}

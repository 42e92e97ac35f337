package bundle

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/replay/git"
	"example.com/recover/replay/project"
)

// Content is the encrypted part of a sound bundle, with a key that opens it.
type Content struct {
	location   string
	identities []age.Identity
	contents
}

// ReadIdentities reads an age key file. With no file, there are none.
func ReadIdentities(keyFile string) ([]age.Identity, error) {
	if keyFile == "" {
		return nil, nil
	}
	keys, err := os.ReadFile(keyFile)
	if err != nil {
		return nil, err
	}
	identities, err := age.ParseIdentities(bytes.NewReader(keys))
	if err != nil {
		return nil, fmt.Errorf("%s is not a file of age identities", keyFile) // the library's error may quote it
	}
	return identities, nil
}

// Unlock checks a bundle, and that one of the identities opens it. It changes nothing.
func Unlock(ctx context.Context, location string, identities []age.Identity) (*Content, error) {
	bag, err := Verify(ctx, location)
	switch {
	case err != nil:
		return nil, err
	case len(bag.Differences) > 0:
		return nil, fmt.Errorf("the bundle %s is damaged\nSee how with: recover verify %[1]q", location)
	case !bag.Index.Content:
		return nil, fmt.Errorf("the bundle %s holds no records: it was made without --with-content", location)
	case len(identities) == 0:
		return nil, fmt.Errorf("the records in %s are encrypted\nName your age key with: --identity FILE", location)
	}
	c := &Content{location: location, identities: identities}
	members := c.open()
	defer members.close()
	first, err := members.seek(contentsMember)
	if err == nil {
		err = json.NewDecoder(io.LimitReader(first, largestDescription)).Decode(&c.contents)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the content of %s: %w", location, err)
	}
	return c, nil
}

// Ingest stores the records, git objects and base in a ledger, as another person's.
func (c *Content) Ingest(ctx context.Context, l *ledger.Ledger) (*ingest.Summary, error) {
	members := c.open()
	defer members.close()
	streams := make([]ingest.Stream, len(c.Origins))
	for i, origin := range c.Origins {
		streams[i] = ingest.Stream{Origin: origin, Content: &lazyMember{members: members, name: fmt.Sprint(recordsFolder, i)}}
	}
	summary, err := ingest.Streams(ctx, l, stores.Readers(), streams...)
	if err := cmp.Or(err, members.failed); err != nil {
		return nil, err
	}
	if err := c.keepObjects(ctx, l); err != nil {
		return nil, err
	}
	return summary, c.keepBase(l)
}

// objects are filed under the ids that they really have.
type objects map[string]gitobj.Object

func (o objects) Object(id string) (gitobj.Object, bool) { object, ok := o[id]; return object, ok }
func (objects) Expand(string) (string, bool)             { return "", false }

func (c *Content) keepObjects(ctx context.Context, l *ledger.Ledger) error {
	const batchSize = 32 << 20
	batch, ids, size := objects{}, []string{}, 0
	keep := func() error {
		_, err := l.KeepObjects(batch, ids)
		batch, ids, size = objects{}, nil, 0
		return err
	}
	err := c.walk(func(name string, content io.Reader) error {
		if !strings.HasPrefix(name, objectsFolder) {
			return ctx.Err()
		}
		var data strings.Builder
		if _, err := io.Copy(&data, io.LimitReader(content, largestDescription)); err != nil {
			return err
		}
		id, kind, _ := strings.Cut(name[len(objectsFolder):], ".")
		batch[id] = (gitobj.Object{Kind: gitobj.Kind(kind), Data: data.String()})
		if batch[id].ID() != id {
			return fmt.Errorf("the git object %q in the bundle does not match its id", id)
		}
		ids, size = append(ids, id), size+data.Len()
		if size < batchSize {
			return nil
		}
		return keep()
	})
	if err != nil {
		return err
	}
	return keep()
}

// keepBase never displaces a base that the ledger has. A bundle names no folder to read, only objects that came with it.
func (c *Content) keepBase(l *ledger.Ledger) error {
	var base *git.Base
	if known, err := l.Base(c.Root); err != nil || known != nil || c.Base == nil {
		return err
	}
	if err := json.Unmarshal(c.Base, &base); err != nil || base == nil {
		return err
	}
	remembered, err := json.Marshal(project.Base{Base: base})
	if err != nil {
		return err
	}
	return l.SetBase(c.Root, remembered)
}

// walk decrypts the content from its start.
func (c *Content) walk(visit func(name string, content io.Reader) error) error {
	decrypt := func(encrypted io.Reader) error {
		plain, err := age.Decrypt(encrypted, c.identities...)
		if err != nil {
			return err
		}
		return readArchive(plain, func(header *tar.Header, content io.Reader) error { return visit(header.Name, content) })
	}
	if info, err := os.Stat(c.location); err == nil && !info.IsDir() {
		return walkArchive(c.location, func(name string, content io.Reader) error {
			if name != contentFile {
				return nil
			}
			return decrypt(content)
		})
	}
	file, err := os.Open(filepath.Join(c.location, contentFile))
	if err != nil {
		return err
	}
	defer file.Close()
	return decrypt(file)
}

// cursor finds members without unpacking any to disk. It is quickest when they are asked for in their order.
type cursor struct {
	content *Content
	next    func() (string, io.Reader, bool)
	stop    func()
	failed  error
}

func (c *Content) open() *cursor { return &cursor{content: c} }

func (m *cursor) close() {
	if m.stop != nil {
		m.stop()
	}
}

func (m *cursor) rewind() {
	m.close()
	errStopped := errors.New("stopped")
	m.next, m.stop = iter.Pull2(func(yield func(string, io.Reader) bool) {
		err := m.content.walk(func(name string, content io.Reader) error {
			if !yield(name, content) {
				return errStopped
			}
			return nil
		})
		if err != errStopped {
			m.failed = cmp.Or(m.failed, err)
		}
	})
}

func (m *cursor) seek(wanted string) (io.Reader, error) {
	for fromStart := false; m.failed == nil; fromStart = true {
		for m.next != nil {
			name, content, ok := m.next()
			if !ok {
				break
			} else if name == wanted {
				return content, nil
			}
		}
		if fromStart {
			m.failed = cmp.Or(m.failed, fmt.Errorf("the bundle's content lacks %s", wanted))
		}
		m.rewind()
	}
	return nil, m.failed
}

// lazyMember seeks its member at the first read.
type lazyMember struct {
	members *cursor
	name    string
	content io.Reader
}

func (m *lazyMember) Read(p []byte) (n int, err error) {
	if m.content == nil {
		if m.content, err = m.members.seek(m.name); err != nil {
			return 0, err
		}
	}
	if n, err = m.content.Read(p); err != nil && err != io.EOF {
		m.members.failed = cmp.Or(m.members.failed, err)
	}
	return n, err
}

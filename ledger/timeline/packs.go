package timeline

import (
	"container/list"
	"crypto/sha256"
	"encoding/hex"
	"sync"

	"example.com/recover/ledger"
)

const (
	// maxOpen bounds the decompressed packs that wait for a later event. Past it, the oldest is read again when needed.
	maxOpen = 96 << 20
	// longRecord is the length from which a record's digest is kept, since such a record may hold many calls.
	longRecord = 32 << 10
)

// pack is a stored pack while events need it.
type pack struct {
	ledger.Pack
	// reading is held while it is read or a digest is kept.
	reading sync.Mutex
	digests map[ledger.Span]string
	// The rest is guarded by the cache's mutex. uses counts the parts that are still to be decoded.
	uses    int
	content []byte
	element *list.Element
}

// packCache decompresses each pack when it is first needed, and reuses its memory after its last event.
type packCache struct {
	ledger *ledger.Ledger
	spare  sync.Pool
	mutex  sync.Mutex
	open   list.List
	size   int
}

func (c *packCache) acquire(p *pack) ([]byte, error) {
	p.reading.Lock()
	defer p.reading.Unlock()
	c.mutex.Lock()
	content := p.content
	c.mutex.Unlock()
	if content != nil {
		return content, nil
	}
	if spare, ok := c.spare.Get().(*[]byte); ok {
		content = *spare
	}
	content, err := c.ledger.ReadPack(p.Pack, content)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for c.size += cap(content); c.size > maxOpen && c.open.Len() > 0; {
		c.close(c.open.Front().Value.(*pack))
	}
	p.content, p.element = content, c.open.PushBack(p)
	return content, nil
}

func (c *packCache) release(p *pack) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	p.uses--
	if p.uses == 0 && p.content != nil {
		content := p.content
		c.close(p)
		c.spare.Put(&content)
	}
}

func (c *packCache) close(p *pack) {
	c.open.Remove(p.element)
	c.size -= cap(p.content)
	p.content, p.element = nil, nil
}

func (p *pack) digest(content []byte, record ledger.Span) string {
	sum := func() string {
		digest := sha256.Sum256(content[record.From:record.To])
		return hex.EncodeToString(digest[:])
	}
	if record.To-record.From < longRecord {
		return sum()
	}
	p.reading.Lock()
	defer p.reading.Unlock()
	if p.digests == nil {
		p.digests = map[ledger.Span]string{}
	}
	if p.digests[record] == "" {
		p.digests[record] = sum()
	}
	return p.digests[record]
}

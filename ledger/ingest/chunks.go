package ingest

import (
	"bytes"
	"io"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
)

// buffers bounds memory: a few buffers of a pack's size, and one for a longer record.
type buffers struct{ small, large chan []byte }

func newBuffers(workers int) buffers {
	// Each worker fills one while its last is being compressed.
	b := buffers{make(chan []byte, 2*workers), make(chan []byte, 1)}
	for range cap(b.small) {
		b.small <- nil
	}
	b.large <- nil
	return b
}

func take(idle chan []byte, size int) []byte {
	if buffer := <-idle; buffer != nil {
		return buffer[:0]
	}
	return make([]byte, 0, size)
}

func (b buffers) release(buffer []byte) {
	if cap(buffer) > ledger.PackSize {
		b.large <- buffer
	} else {
		b.small <- buffer
	}
}

// chunk is the content of one pack. Its receiver releases its bytes.
type chunk struct {
	bytes []byte
	// open says that it is the source's unfinished end, which a later ingest replaces.
	open bool
	// overlong says that it stops within a record that is over the limit.
	overlong bool
	// failure is why nothing more could be read.
	failure error
}

// cutter divides a stream into packs that hold whole records.
type cutter struct {
	input   io.Reader
	framing evidence.Framing
	buffers buffers
	// overlong says that the stream stands within a record that is over the limit.
	overlong bool
	// pending has been read and not yet handed out. It is nil after the end.
	pending []byte
	ended   error
}

func newCutter(input io.Reader, framing evidence.Framing, overlong bool, b buffers) *cutter {
	return &cutter{input: input, framing: framing, buffers: b, overlong: overlong, pending: take(b.small, ledger.PackSize)}
}

func (c *cutter) close() {
	if c.pending != nil {
		c.buffers.release(c.pending)
		c.pending = nil
	}
}

func (c *cutter) next() (chunk, bool) {
	if c.pending == nil {
		return chunk{}, false
	}
	for searched := 0; ; searched = len(c.pending) {
		c.fill()
		if at := bytes.LastIndexByte(c.pending[searched:], '\n'); at >= 0 && c.framing == evidence.Lines {
			c.overlong = false
			return c.cut(searched+at+1, chunk{}), true
		}
		switch {
		case c.ended != nil:
			return c.last()
		case c.framing == evidence.NotMine:
			return c.cut(len(c.pending), chunk{}), true
		case c.overlong || len(c.pending) >= MaxRecord:
			c.overlong = true
			return c.cut(len(c.pending), chunk{overlong: true}), true
		case cap(c.pending) < MaxRecord:
			small := c.pending
			c.pending = append(take(c.buffers.large, MaxRecord), small...)
			c.buffers.release(small)
		}
	}
}

// fill reads on to the next multiple of a pack's size.
func (c *cutter) fill() {
	for limit := min(len(c.pending)+ledger.PackSize, cap(c.pending)); c.ended == nil && len(c.pending) < limit; {
		var n int
		n, c.ended = c.input.Read(c.pending[len(c.pending):limit])
		c.pending = c.pending[:len(c.pending)+n]
	}
}

func (c *cutter) cut(at int, out chunk) chunk {
	rest := c.pending[at:]
	out.bytes, c.pending = c.pending[:at], nil
	if len(rest) > 0 || c.ended != io.EOF {
		c.pending = append(take(c.buffers.small, ledger.PackSize), rest...)
	}
	return out
}

func (c *cutter) last() (chunk, bool) {
	out := chunk{bytes: c.pending, open: true}
	if c.ended != io.EOF {
		out.failure = c.ended
	} else if len(c.pending) == 0 {
		return chunk{}, false
	}
	c.pending = nil
	return out, true
}

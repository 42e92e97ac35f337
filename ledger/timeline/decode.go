package timeline

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
)

const (
	// A batch is decoded by one goroutine, and ends at either of these sizes.
	batchEvents = 256
	batchBytes  = 1 << 20
	// maxAhead bounds the batches that are decoded before the consumer wants them.
	maxAhead = 8

	// DamagedTool is the Tool of an event that stands for bytes which could not be understood.
	DamagedTool = "damaged record"
)

type decoder struct {
	packs packCache
	sides sideFiles
}

func newDecoder(l *ledger.Ledger, events []*event, onSide func(ledger.Source)) *decoder {
	d := &decoder{packCache{ledger: l}, sideFiles{ledger: l, onUse: onSide, kept: map[string][]byte{}, used: map[int64]bool{}}}
	met := map[*ledger.Source]bool{}
	for _, e := range events {
		for _, p := range e.parts {
			p.pack.uses++
		}
		if source := e.strand.source; onSide != nil && !met[source] {
			met[source] = true
			for _, name := range ingest.SidesIndexedWith(*source) {
				d.sides.find(name)
			}
		}
	}
	return d
}

// batch is some neighbouring events. Its results are ready once done is closed.
type batch struct {
	events []*evidence.Event
	err    error
	done   chan struct{}
}

func (d *decoder) stream(ctx context.Context, events []*event, yield func(*evidence.Event, error) bool) error {
	var running sync.WaitGroup
	defer running.Wait()
	var ahead []*batch
	next, stop := iter.Pull(batches(events))
	defer stop()
	for {
		for len(ahead) < min(2*runtime.GOMAXPROCS(0), maxAhead) {
			members, more := next()
			if !more {
				break
			}
			b := &batch{done: make(chan struct{})}
			running.Go(func() { d.decodeBatch(b, members) })
			ahead = append(ahead, b)
		}
		if len(ahead) == 0 {
			return nil
		}
		b := ahead[0]
		ahead[0], ahead = nil, ahead[1:]
		<-b.done
		if err := cmp.Or(ctx.Err(), b.err, d.sides.err()); err != nil {
			return err
		}
		for _, decoded := range b.events {
			if !yield(decoded, nil) {
				return nil
			}
		}
	}
}

func batches(events []*event) iter.Seq[[]*event] {
	return func(yield func([]*event) bool) {
		from, size := 0, 0
		for i, e := range events {
			for _, p := range e.parts {
				size += int(p.Data.To - p.Data.From)
			}
			if size >= batchBytes || i+1-from == batchEvents || i+1 == len(events) {
				if !yield(events[from : i+1]) {
					return
				}
				from, size = i+1, 0
			}
		}
	}
}

func (d *decoder) decodeBatch(b *batch, events []*event) {
	defer close(b.done)
	b.events = make([]*evidence.Event, len(events))
	for i := 0; i < len(events) && b.err == nil; i++ {
		b.events[i], b.err = d.decode(events[i])
	}
}

func (d *decoder) decode(e *event) (*evidence.Event, error) {
	head := e.head()
	known := evidence.Event{
		Citation: evidence.Citation{Agent: e.strand.source.Agent, Session: head.Setting.Session, Line: head.Line},
		Version:  head.Setting.Version, Thread: e.strand.thread, Workspace: head.Setting.Workspace,
	}
	known.Start, known.End = e.times()
	parts := make([]evidence.Part, len(e.parts))
	for i, p := range e.parts {
		content, err := d.packs.acquire(p.pack)
		if err != nil {
			return nil, err
		}
		defer d.packs.release(p.pack)
		parts[i] = evidence.Part{Role: p.Role, Key: p.Key, Setting: *p.Setting, Data: content[p.Data.From:p.Data.To:p.Data.To]}
		if i == 0 {
			known.Record = p.pack.digest(content, p.Record)
		}
	}
	decoded := known
	if head.Flags&ledger.Damaged != 0 {
		known.Start, known.End = e.time, e.time
	} else if d.ask(e.strand.reader, parts, &decoded) == nil {
		return &decoded, nil
	}
	known.Tool, known.Outcome = DamagedTool, evidence.Unknown
	if head.Role != evidence.Background {
		known.Actions = []evidence.Action{opaque(parts, head.Flags)}
	}
	return &known, nil
}

func (d *decoder) ask(reader evidence.Reader, parts []evidence.Part, event *evidence.Event) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the reader failed")
		}
	}()
	return reader.Decode(parts, d.sides.find, event)
}

// opaque stands for what could not be decoded. A torn last line casts doubt only on the files that it names:
// it is mostly a call that was being recorded and never ran, and the end of the records is unknown anyway.
func opaque(parts []evidence.Part, flags ledger.Flags) evidence.Opaque {
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = ingest.DamagedText(p.Data)
	}
	return evidence.Opaque{Text: strings.Join(texts, "\n"), Damaged: flags&ledger.Torn == 0}
}

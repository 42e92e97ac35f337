// Package ingest is the pipeline from stores to the ledger: it reads, indexes and compresses on all cores, and writes on one.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// maxWorkers bounds memory on a machine with many cores.
const maxWorkers = 6

// checkpointEvery is how many bytes of sources a crash can cost at most. It also keeps short the last sync,
// the only one with no work beside it. Tests lower it.
var checkpointEvery = 64 << 20

// pipeline is one ingest.
type pipeline struct {
	ledger  *ledger.Ledger
	readers []evidence.Reader
	buffers buffers
	workers int
	// root, if set, leaves out the files that do not touch it.
	root evidence.Path
	// progress is told of each byte of a file that has been dealt with.
	progress func(bytes int64)

	// The rest belongs to the one goroutine that runs the steps.
	writer   *ledger.Writer
	summary  *Summary
	unsynced int
	// newSides says that a side file arrived.
	newSides bool
}

// step is work for the writing goroutine. Steps run in the order in which they were sent.
type step func() error

// job is a file to store.
type job struct {
	stores.File
	// fresh says that the file is no later state of whatever the ledger has from its origin.
	fresh bool
	// replaces is a stored source that the file is a copy of, to be indexed again.
	replaces *ledger.Source
	// known is what a ledger says of the file, for when its start is lost.
	known ledger.Source
}

// write runs work with the ledger locked. After an interruption it keeps what is whole.
func write(ctx context.Context, l *ledger.Ledger, readers []evidence.Reader, work func(*pipeline) error) (*Summary, error) {
	writer, err := l.Write()
	if err != nil {
		return nil, err
	}
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	p := &pipeline{
		ledger: l, readers: readers, buffers: newBuffers(workers), workers: workers, progress: func(int64) {},
		writer: writer, summary: newSummary(l.Path()),
	}
	p.clearScratch()
	if err = p.refresh(ctx); err == nil {
		err = work(p)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		writer.Abandon(err)
	}
	if failure := writer.Close(); failure != nil {
		return nil, failure
	}
	p.summary.sort()
	return p.summary, err
}

// storeAll stores side files first, since a reader may need them to begin.
func (p *pipeline) storeAll(ctx context.Context, jobs []job) error {
	var sides, records []job
	for _, j := range jobs {
		if j.Kind == stores.Side {
			sides = append(sides, j)
		} else {
			records = append(records, j)
		}
	}
	if err := p.storeEach(ctx, sides); err != nil {
		return err
	}
	if p.newSides {
		p.newSides = false
		if err := p.reindex(ctx, p.couldBeginBetter); err != nil {
			return err
		}
	}
	return p.storeEach(ctx, records)
}

func (p *pipeline) storeEach(ctx context.Context, jobs []job) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	steps := make(chan step, 4*p.workers)
	var group errgroup.Group
	group.SetLimit(p.workers)
	start := func(batch ...job) {
		group.Go(func() error {
			for _, j := range batch {
				if ctx.Err() == nil {
					if err := p.store(ctx, j, steps); err != nil {
						stop(err)
					}
				}
			}
			return nil
		})
	}
	go func() {
		start(slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return !j.Serial })...)
		for batch := range slices.Chunk(slices.DeleteFunc(jobs, func(j job) bool { return j.Serial }), 1+len(jobs)/(64*p.workers)) {
			start(batch...)
		}
		group.Wait()
		close(steps)
	}()
	var failure error
	for step := range steps {
		if failure == nil {
			if failure = step(); failure != nil {
				stop(failure)
			}
		}
	}
	if failure != nil {
		return failure
	}
	if errors.Is(context.Cause(ctx), context.Canceled) {
		return context.Canceled
	}
	return context.Cause(ctx)
}

func (p *pipeline) checkpoint(written int) error {
	p.unsynced += written
	if p.unsynced < checkpointEvery {
		return nil
	}
	p.unsynced = 0
	return p.writer.Checkpoint()
}

// signature changes when a reader is added or revised.
func signature(readers []evidence.Reader) string {
	names := make([]string, len(readers))
	for i, reader := range readers {
		names[i] = fmt.Sprintf("%s/%d", reader.Agent(), reader.Revision())
	}
	return strings.Join(names, " ")
}

package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// Request says what to ingest.
type Request struct {
	// Ledger is the ledger's path. It need not exist yet.
	Ledger  string
	Readers []evidence.Reader
	User    evidence.User
	// Paths are files, archives, folders, copied homes or other ledgers. With none, the user's stores are read.
	Paths []string
	// Root leaves out the records that do not touch it, and Since those last written before it.
	Root  evidence.Path
	Since time.Time
	// Snapshot, if set, is the only thing read: a folder or archive that shows Root as it was at the time Taken.
	Snapshot string
	Taken    evidence.Time
}

// Plan is an ingest that has looked around and written nothing yet.
type Plan struct {
	// Files and Bytes count what is new or changed, and Estimate is how much may be written.
	Files           int
	Bytes, Estimate int64

	request   Request
	found     *stores.Found
	todo      []stores.File
	unchanged []string // the agent of each
	leftOut   int
}

// NothingFoundError says where an ingest looked in vain.
type NothingFoundError struct {
	Looked, Agents []string
	Skipped        []stores.Skipped
}

func (e *NothingFoundError) Error() string {
	var message strings.Builder
	message.WriteString("found no session records. Looked in:")
	for _, place := range e.Looked {
		fmt.Fprintf(&message, "\n  %s", place)
	}
	for _, skipped := range e.Skipped[:min(len(e.Skipped), 5)] {
		fmt.Fprintf(&message, "\nCould not read %q: %s", skipped.Path, skipped.Reason)
	}
	fmt.Fprintf(&message, "\nExpected the records of one of: %s.", strings.Join(e.Agents, ", "))
	message.WriteString("\nName a record file (.jsonl, .json, .db; also .gz or .zst), a folder, zip or tar of them, or a copy of a home folder.")
	return message.String()
}

// Prepare finds the files and compares them with the ledger, if there is one. The caller closes the plan.
func Prepare(ctx context.Context, request Request) (*Plan, error) {
	plan := &Plan{request: request}
	seen, err := plan.consultLedger(ctx)
	if err != nil {
		return nil, err
	}
	if request.Snapshot != "" {
		return plan, plan.findSnapshot(ctx)
	}
	if plan.found, err = stores.Find(ctx, request.Readers, request.User, request.Paths); err != nil {
		return nil, err
	}
	self, _ := os.Stat(request.Ledger)
	for _, file := range plan.found.Files {
		switch earlier, known := seen[file.Origin]; {
		case ctx.Err() != nil:
			return nil, errors.Join(ctx.Err(), plan.Close())
		case self != nil && os.SameFile(self, file.Info): // merely closing it would drop this process's lock on it
		case known && earlier.Stamp == file.Stamp:
			plan.unchanged = append(plan.unchanged, earlier.Agent)
		case file.Kind == stores.Records && file.Info.ModTime().Before(request.Since):
			plan.leftOut++
		case plan.wants(&file):
			plan.add(file, earlier)
		}
	}
	if len(plan.todo)+len(plan.unchanged)+plan.leftOut == 0 {
		return nil, errors.Join(plan.nothingFound(plan.found.Skipped), plan.Close())
	}
	return plan, nil
}

func (plan *Plan) nothingFound(skipped []stores.Skipped) error {
	failure := &NothingFoundError{Looked: plan.found.Looked, Skipped: skipped}
	for _, reader := range plan.request.Readers {
		failure.Agents = append(failure.Agents, reader.Agent())
	}
	slices.Sort(failure.Agents)
	return failure
}

func (plan *Plan) consultLedger(ctx context.Context) (map[string]ledger.Sighting, error) {
	l, err := ledger.Open(ctx, plan.request.Ledger)
	if errors.Is(err, ledger.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer l.Close()
	return l.Sightings()
}

// wants reports whether a file is worth reading: it lies in a store, or a reader claims it.
func (plan *Plan) wants(file *stores.File) bool {
	if file.Kind != stores.Records || file.Reader != nil {
		return true
	}
	reader, err := claimant(*file, plan.request.Readers)
	if err != nil {
		plan.found.Skipped = append(plan.found.Skipped, stores.Skipped{Path: file.Origin, Reason: reason(err)})
	}
	file.Claimant = reader
	return reader != nil
}

func (plan *Plan) add(file stores.File, earlier ledger.Sighting) {
	plan.todo = append(plan.todo, file)
	if file.Kind == stores.GitDir {
		return
	}
	size := sizeOf(file)
	plan.Files++
	plan.Bytes += size
	if file.Kind == stores.Database {
		plan.Estimate += 2 * size // its copy and its export, which are removed afterwards
	}
	if size >= earlier.Size {
		size -= earlier.Size
	}
	if strings.HasSuffix(file.Origin, ".gz") || strings.HasSuffix(file.Origin, ".zst") {
		plan.Estimate += size * 3 / 2
	} else {
		plan.Estimate += size / 5
	}
}

// Close releases the files.
func (plan *Plan) Close() error { return plan.found.Close() }

// Run does the ingest, and makes the ledger if there is none. Progress hears of the plan's Bytes bit by bit,
// from any goroutine. With context.Canceled, what was stored until then is kept.
func (plan *Plan) Run(ctx context.Context, progress func(bytes int64)) (*Summary, error) {
	l, err := ledger.Create(ctx, plan.request.Ledger)
	if err != nil {
		return nil, err
	}
	summary, err := write(ctx, l, plan.request.Readers, func(p *pipeline) error {
		p.progress = progress
		p.summary.LeftOut, p.summary.Skipped = plan.leftOut, append(p.summary.Skipped, plan.found.Skipped...)
		if plan.request.Snapshot != "" {
			return p.storeSnapshot(ctx, plan)
		}
		p.root = plan.request.Root
		for _, agent := range plan.unchanged {
			p.summary.agent(agent).Unchanged++
		}
		if len(plan.todo) > 0 {
			if err := p.writer.SetUnfinished(true); err != nil {
				return err
			}
			if err := p.storeFiles(ctx, plan.todo); err != nil {
				return err
			}
		}
		return p.writer.SetUnfinished(false)
	})
	if err == nil && len(summary.Agents)+len(summary.Refused)+summary.LeftOut+summary.GitObjects == 0 {
		err = plan.nothingFound(summary.Skipped)
	}
	return summary, errors.Join(err, l.Close())
}

// Package timeline turns the ledger's index into one ordered stream of events.
// It joins calls with their results, drops copies, merges the sources, and decodes just ahead of its consumer.
package timeline

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
)

// Selection says which events are wanted.
type Selection struct {
	// Roots selects every session that touches one of them, in full. None selects all.
	Roots []evidence.Path
	// Only, if set, leaves out the other sessions that the roots select.
	Only map[string]bool
	// Background adds the events that hold only context. It does not change the order of the others.
	Background bool
	// OnSide hears once of each side file that a reader used, from one goroutine at a time.
	OnSide func(ledger.Source)
}

// Events yields the selected events in order. The stream depends only on the evidence, and an error ends it.
func Events(ctx context.Context, l *ledger.Ledger, readers []evidence.Reader, selection Selection) iter.Seq2[*evidence.Event, error] {
	return func(yield func(*evidence.Event, error) bool) {
		events, err := load(ctx, l, readers, selection)
		if err == nil {
			err = newDecoder(l, events, selection.OnSide).stream(ctx, events, yield)
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// Sources lists the sources of records behind a selection, each with its selected sessions.
func Sources(l *ledger.Ledger, selection Selection) ([]ledger.Selected, error) {
	selected, err := l.Touching(selection.Roots)
	if selection.Only == nil {
		return selected, err
	}
	for _, s := range selected {
		maps.DeleteFunc(s.Sessions, func(session string, _ bool) bool { return !selection.Only[cmp.Or(session, s.Session)] })
	}
	return slices.DeleteFunc(selected, func(s ledger.Selected) bool { return len(s.Sessions) == 0 }), err
}

func load(ctx context.Context, l *ledger.Ledger, readers []evidence.Reader, selection Selection) ([]*event, error) {
	if err := ingest.Refresh(ctx, l, readers); err != nil {
		return nil, err
	}
	g := graph{events: map[identity]*event{}}
	err := l.Snapshot(func() error {
		selected, err := Sources(l, selection)
		for _, s := range selected {
			reader := ingest.ReaderOf(readers, s.Agent)
			if reader == nil {
				return fmt.Errorf("the ledger holds records of %q, which this recover cannot read; install a newer one", s.Agent)
			}
			index, err := l.Index(s.Source)
			if err != nil {
				return err
			}
			g.addSource(s, reader, index)
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	g.adoptOrphans()
	g.dropMendedTears()
	return g.order(selection.Background), nil
}

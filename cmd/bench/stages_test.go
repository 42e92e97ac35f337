package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"example.com/recover/cmd/bench/synth"
	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/ledger/timeline"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
)

// site is a generated store with a place for its ledger.
type site struct {
	synth.Store
	records, ledger string
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSite(t testing.TB, shape synth.Shape) site {
	records := t.TempDir()
	store, err := synth.Generate(records, shape)
	check(t, err)
	return site{store, records, filepath.Join(t.TempDir(), "ledger.db")}
}

func (s site) ingest(t testing.TB) {
	plan, err := ingest.Prepare(t.Context(), ingest.Request{Ledger: s.ledger, Readers: stores.Readers(), Paths: []string{s.records}})
	check(t, err)
	defer plan.Close()
	_, err = plan.Run(t.Context(), func(int64) {})
	check(t, err)
}

func (s site) replay(t testing.TB) *project.Recovery {
	s.ingest(t)
	l, err := ledger.Open(t.Context(), s.ledger)
	check(t, err)
	t.Cleanup(func() { l.Close() })
	recovery, err := project.Replay(t.Context(), l, project.Project{Root: synth.Root}, project.Request{})
	check(t, err)
	t.Cleanup(func() { recovery.Close() })
	return recovery
}

// A benchmark on records that the readers pass over would measure nothing.
func TestEveryFormatGivesItsProjectBack(t *testing.T) {
	for _, agent := range synth.Agents() {
		t.Run(agent, func(t *testing.T) {
			shape := synth.Typical()
			shape.Agent, shape.Sessions, shape.Files = agent, 2, 15
			s := newSite(t, shape)
			recovery := s.replay(t)
			if len(recovery.Files) != len(s.Files) {
				t.Errorf("got %d files, want %d", len(recovery.Files), len(s.Files))
			}
			for _, file := range recovery.Files {
				if file.Content != s.Files[file.Path] {
					t.Errorf("%s (%v) differs", file.Path, file.Label)
				}
			}
			for _, change := range recovery.Changes {
				if change.Verdict == replay.DivergedFail {
					t.Fatalf("a change to %s does not fit", change.Path)
				}
			}
		})
	}
}

func BenchmarkStages(b *testing.B) {
	for _, agent := range synth.Agents() {
		b.Run(agent, func(b *testing.B) {
			shape := synth.Typical()
			shape.Agent = agent
			benchmarkStages(b, newSite(b, shape))
		})
	}
}

func benchmarkStages(b *testing.B, s site) {
	stage := func(name string, once func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.SetBytes(s.Bytes); b.Loop(); {
				once(b)
			}
		})
	}
	stage("ingest", func(b *testing.B) {
		check(b, os.RemoveAll(s.ledger))
		s.ingest(b)
	})
	stage("unchanged", func(b *testing.B) { s.ingest(b) })

	recovery := s.replay(b)
	decode := func(b *testing.B) (events []*evidence.Event) {
		for event, err := range timeline.Events(b.Context(), recovery.Ledger, stores.Readers(), timeline.Selection{Background: true}) {
			check(b, err)
			events = append(events, event)
		}
		return events
	}
	stage("decode", func(b *testing.B) { decode(b) })
	events := decode(b)
	stage("engine", func(b *testing.B) {
		_, err := replay.Run(func(yield func(*evidence.Event, error) bool) {
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
		}, git.New(synth.Root, nil, git.Layers{}), replay.Options{Root: synth.Root})
		check(b, err)
	})
	folder, written := b.TempDir(), 0
	stage("output", func(b *testing.B) {
		written++
		_, err := reports.Output{Recovery: recovery}.Write(b.Context(), filepath.Join(folder, fmt.Sprint(written)))
		check(b, err)
	})
}

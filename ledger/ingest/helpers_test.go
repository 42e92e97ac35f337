package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/ledger/internal/toy"
	"example.com/recover/ledger/timeline"
)

var (
	start = toy.Lines(toy.Start("s", "/w"))
	callA = toy.Lines(toy.Call("a", 1))
	doneA = toy.Lines(toy.Result("a", 2))
	callB = toy.Lines(toy.Call("b", 3))
	doneB = toy.Lines(toy.Result("b", 4))
	clean = start + callA + doneA + callB + doneB
)

const cleanEvents = "a+ok b+ok"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is a folder of input, and a place for a ledger.
type site struct {
	testing.TB
	folder string
	ingest.Request
}

func newSite(t testing.TB, files ...string) *site {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	s := &site{t, folder, ingest.Request{
		Ledger: filepath.Join(t.TempDir(), "ledger.db"), Readers: []evidence.Reader{toy.Reader{}}, Paths: []string{folder},
	}}
	for i := 0; i < len(files); i += 2 {
		s.write(files[i], files[i+1])
	}
	return s
}

func (s *site) path(name string) string { return filepath.Join(s.folder, name) }

func (s *site) write(name, content string) {
	check(s, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	check(s, os.WriteFile(s.path(name), []byte(content), 0o600))
}

func run(ctx context.Context, request ingest.Request, progress func(int64)) (*ingest.Summary, error) {
	plan, err := ingest.Prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	summary, err := plan.Run(ctx, progress)
	return summary, errors.Join(err, plan.Close())
}

func (s *site) ingest() *ingest.Summary {
	s.Helper()
	summary, err := run(s.Context(), s.Request, func(int64) {})
	check(s, err)
	return summary
}

// inspect opens the ledger, which must verify.
func (s *site) inspect(look func(*ledger.Ledger)) {
	s.Helper()
	l, err := ledger.Open(s.Context(), s.Ledger)
	check(s, err)
	defer l.Close()
	if findings, err := l.Verify(s.Context()); len(findings) > 0 || err != nil {
		s.Fatalf("verify: %q, %v", findings, err)
	}
	look(l)
}

// events names the events: by their tool, or as "?" for damage that may have hit any file and "~" for a torn end.
func (s *site) events(roots ...evidence.Path) (names string) {
	s.Helper()
	s.inspect(func(l *ledger.Ledger) {
		var err error
		names, err = eventNames(l, s.Readers, roots...)
		check(s, err)
	})
	return names
}

func eventNames(l *ledger.Ledger, readers []evidence.Reader, roots ...evidence.Path) (string, error) {
	var names []string
	for event, err := range timeline.Events(context.Background(), l, readers, timeline.Selection{Roots: roots}) {
		if err != nil {
			return "", err
		}
		if event.Tool == timeline.DamagedTool {
			event.Tool = map[bool]string{true: "?", false: "~"}[event.Actions[0].(evidence.Opaque).Damaged]
		}
		names = append(names, event.Tool)
	}
	return strings.Join(names, " "), nil
}

// stored gives every source's bytes, by origin and age.
func (s *site) stored() (contents []string) {
	s.Helper()
	s.inspect(func(l *ledger.Ledger) {
		sources, err := l.Sources()
		check(s, err)
		for _, source := range sources {
			content, err := io.ReadAll(l.Content(source))
			check(s, err)
			contents = append(contents, string(content))
		}
	})
	return contents
}

func (s *site) problems() (count int) {
	s.inspect(func(l *ledger.Ledger) {
		problems, err := l.Problems()
		check(s, err)
		for _, problem := range problems {
			count += problem.Count
		}
	})
	return count
}

func (s *site) expect(events string) {
	s.Helper()
	if got := s.events(); got != events {
		s.Errorf("events are %.200q, want %.200q", got, events)
	}
}

// long is a session of about that many packs, with the names of its events.
func long(session string, packs int) (file, events string) {
	records := []toy.Record{toy.Start(session, "/w")}
	var names []string
	for i := range 8 * packs {
		name := fmt.Sprint(session, i)
		call := toy.Call(name, evidence.Time(1000*int(session[0])+i))
		call.Padding = strings.Repeat(name, ledger.PackSize/8/len(name))
		records, names = append(records, call), append(names, name)
	}
	return toy.Lines(records...), strings.Join(names, " ")
}

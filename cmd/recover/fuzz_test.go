package main

import (
	"errors"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/tree"
	"example.com/recover/schemas"
)

// ingestInProcess reads the folder "copy" without the cost of a process, and says whether it held records.
func (s sandbox) ingestInProcess() bool {
	plan, err := ingest.Prepare(s.t.Context(), ingest.Request{Ledger: s.path("ledger.db"), Readers: stores.Readers(), Paths: []string{s.path("copy")}})
	if err == nil {
		defer plan.Close()
		_, err = plan.Run(s.t.Context(), func(int64) {})
	}
	if !errors.As(err, new(*ingest.NothingFoundError)) {
		check(s.t, err)
	}
	return err == nil
}

// replayInProcess takes the folder "copy" through ingest and the engine. It gives nil if there was nothing to replay.
func replayInProcess(t *testing.T, input files) *replay.Result {
	s := newSandbox(t, input)
	if !s.ingestInProcess() {
		return nil
	}
	l, err := ledger.Open(t.Context(), s.path("ledger.db"))
	check(t, err)
	defer l.Close()
	recovery, err := project.Replay(t.Context(), l, project.Project{Root: storyRoot}, project.Request{Base: project.NoBase})
	if errors.Is(err, project.ErrUntouched) {
		return nil
	}
	check(t, err)
	defer recovery.Close()
	return recovery.Result
}

// FuzzRecordsThroughTheEngine takes whole sessions from their reader to coverage.json.
func FuzzRecordsThroughTheEngine(f *testing.F) {
	for _, agent := range slices.Sorted(maps.Keys(recorders)) {
		f.Add(agent, recorders[agent].record("s", shortStory().calls))
		f.Add(agent, recorders[agent].record("s", randomStory(rand.New(rand.NewPCG(1, 0))).calls[:8]))
	}
	f.Fuzz(func(t *testing.T, agent, records string) {
		if first := coverageOf(t, agent, records); first != coverageOf(t, agent, records) {
			t.Error("a second replay differs")
		}
	})
}

// coverageOf replays one session without a ledger, which would slow a fuzzer down.
func coverageOf(t *testing.T, agent, records string) string {
	readers := stores.Readers()
	reader := ingest.ReaderOf(readers, agent)
	if reader == nil {
		reader = readers[len(records)%len(readers)]
	}
	source := readertest.Source{Path: "/h/app/chats/s.jsonl", Lines: []byte(records), Side: files{"app/.project_root": storyRoot}}
	events, err := source.Index(reader).Decode()
	check(t, err)
	inOrder := func(yield func(*evidence.Event, error) bool) {
		for i := 0; i < len(events) && yield(&events[i], nil); i++ {
		}
	}
	result, err := replay.Run(inOrder, git.New(storyRoot, nil, git.Layers{}), replay.Options{Root: storyRoot})
	if errors.Is(err, replay.ErrTooManyCopies) {
		return ""
	}
	check(t, err)
	var coverage strings.Builder
	check(t, reports.NewCoverage(result, tree.Rules{}).Encode(&coverage))
	check(t, schemas.Validate("coverage", []byte(coverage.String())))
	return coverage.String()
}

// Fuzzing seldom makes a number extreme, so each number of each agent's records gets its turn.
func TestAbsurdNumbersInRecords(t *testing.T) {
	forEachRecorder(t, func(t *testing.T, r recorder) {
		records := r.record("s", newStory().write("f", "a\nb\n").read("f").edit("f", "a\n", "c\n").calls)
		for _, place := range regexp.MustCompile(`(?:":|[-+, ]|\\n)(\d+)[,:} ]`).FindAllStringSubmatchIndex(records, -1) {
			for _, number := range []string{"-1", "0", "999999999", "9223372036854775807", "1e400"} {
				coverageOf(t, path.Base(t.Name()), records[:place[2]]+number+records[place[3]:])
			}
		}
	})
}

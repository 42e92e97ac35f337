package timeline_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	. "example.com/recover/ledger/internal/toy"
	"example.com/recover/ledger/timeline"
)

var readers = []evidence.Reader{Reader{}}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holding makes a ledger of files, each of which may start with its origin and a colon.
func holding(t testing.TB, files ...string) *ledger.Ledger {
	l, err := ledger.Create(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	check(t, err)
	t.Cleanup(func() { l.Close() })
	var streams []ingest.Stream
	for i, file := range files {
		origin := fmt.Sprintf("/%d.jsonl", i)
		if strings.HasPrefix(file, "/") {
			origin, file, _ = strings.Cut(file, ":")
		}
		streams = append(streams, ingest.Stream{Origin: origin, Content: strings.NewReader(file)})
	}
	_, err = ingest.Streams(t.Context(), l, readers, streams...)
	check(t, err)
	return l
}

func eventsOf(t testing.TB, l *ledger.Ledger, selection timeline.Selection) (events []evidence.Event) {
	for event, err := range timeline.Events(t.Context(), l, readers, selection) {
		check(t, err)
		events = append(events, *event)
	}
	return events
}

func tools(events []evidence.Event) string {
	var names []string
	for _, event := range events {
		names = append(names, event.Tool)
	}
	return strings.Join(names, " ")
}

func with(r Record, change func(*Record)) Record {
	change(&r)
	return r
}

func named(r Record, text string) Record { return with(r, func(r *Record) { r.Text = text }) }

func note(text string, at evidence.Time) Record {
	return Record{Role: evidence.Note, Text: text, Time: at}
}

func TestOrder(t *testing.T) {
	s, u := Start("s", "/w"), Start("u", "/w")
	rekeyed := func(r Record) Record { return with(r, func(r *Record) { r.Key = "k" }) }
	ranked := func(r Record) Record { return with(r, func(r *Record) { r.Rank, r.Text = 1, "best" }) }
	dated := func(text string, at evidence.Time) Record { return Record{Role: evidence.Dated, Text: text, Time: at} }
	sided := with(Call("a", 1), func(r *Record) { r.Side = "backup" })
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"by the end of each call": {[]string{
			Lines(s, Call("slow", 1), Result("slow", 9)), Lines(u, Call("quick", 2), Result("quick", 3))}, "quick+ok slow+ok"},
		"parallel calls stay in call order": {[]string{
			Lines(s, Call("a", 1), Call("b", 2), Result("b", 3), Result("a", 9)), Lines(u, note("x", 5))}, "a+ok b+ok x"},
		"a clock that steps back":  {[]string{Lines(s, note("a", 50), note("b", 10), note("c", 60)), Lines(u, note("x", 30))}, "x a b c"},
		"a result before its call": {[]string{Lines(s, Result("a", 2), Call("a", 1))}, "a+ok"},
		"several results":          {[]string{Lines(s, Call("a", 1), Result("a", 2), named(Result("a", 0), "late"))}, "a+ok+late"},
		"a result with no call":    {[]string{Lines(s, Call("a", 1), Result("b", 2))}, "a ok"},
		"a key used twice": {[]string{
			Lines(s, rekeyed(Call("a", 1)), named(Result("k", 2), "1"), rekeyed(Call("b", 3)), named(Result("k", 4), "2"))}, "a+1 b+2"},
		"a key used twice, with a result out of turn": {[]string{
			Lines(s, rekeyed(Call("a", 1)), named(Result("k", 2), "1"), named(Result("k", 4), "2"), rekeyed(Call("b", 3)))}, "a+1 b+2"},
		"a result in another source of the session": {[]string{Lines(s, Call("a", 1)), Lines(s, Result("a", 2), note("b", 3))}, "a+ok b"},
		"but not of another session":                {[]string{Lines(s, Call("a", 1)), Lines(u, Result("a", 2))}, "a ok"},
		"a result that one copy has joined already": {[]string{Lines(s, Result("a", 2)), Lines(s, Result("a", 2), Call("a", 1))}, "a+ok"},
		"growing copies": {[]string{
			Lines(s, Call("a", 1)), Lines(s, Call("a", 1), Result("a", 2), Call("b", 3))}, "a+ok b"},
		"the higher rank wins": {[]string{Lines(s, Call("a", 1)), Lines(u, ranked(Call("a", 1)))}, "best"},
		"a result beats rank":  {[]string{Lines(s, Call("a", 1), Result("a", 2)), Lines(u, ranked(Call("a", 1)))}, "a+ok"},
		"a fork with new times": {[]string{
			Lines(u, Call("a", 1), Call("b", 2)), Lines(s, named(Call("a", 9), "copy"), Call("c", 10)), Lines(Start("v", "/w"), note("x", 5))}, "a b x c"},
		"winners from different copies keep the session's order": {[]string{
			Lines(s, ranked(Call("a", 5)), Call("b", 5), ranked(Call("c", 5))),
			Lines(u, Call("a", 5), Call("b", 5), Result("b", 5), Call("c", 5))}, "best b+ok best"},
		"copies that disagree on the order": {[]string{Lines(s, Call("a", 1), Call("b", 2)), Lines(u, Call("b", 2), Call("a", 1))}, "a b"},
		"a repeated line counts again, but not in a copy": {[]string{
			Lines(s, note("a", 0), note("a", 0)), Lines(s, note("a", 0), note("a", 0), note("b", 0))}, "a a b"},
		"equal lines without a time in two sessions": {[]string{Lines(s, note("a", 0)), Lines(u, note("a", 0))}, "a a"},
		"no time means beside its neighbour": {[]string{
			Lines(s, note("first", 0), note("a", 4), note("after", 0), note("b", 9)), Lines(u, note("x", 2), note("y", 6))}, "x first a after y b"},
		"dated entries go by their time alone": {[]string{
			Lines(s, Call("a", 1), Result("a", 5), note("b", 8), dated("same", 5), dated("between", 6))}, "same a+ok between b"},
		"a hook that fires during a call does not end it": {[]string{
			Lines(s, Call("a", 1), Record{Role: evidence.Background, Time: 2}, Result("a", 5), dated("backup", 3))}, "backup a+ok"},
		"sessions that share a file are merged by time": {[]string{Lines(s, note("a", 1), note("c", 3), u, note("b", 2))}, "a b c"},
		"a side file":                {[]string{Lines(s, sided), "/sides/backup:old"}, "a+old"},
		"a side file that grew":      {[]string{Lines(s, sided), "/1/sides/backup:ol", "/2/sides/backup:old"}, "a+old"},
		"side files that contradict": {[]string{Lines(s, sided), "/1/sides/backup:new", "/2/sides/backup:old"}, "a"},
		"a broken document goes by the last time in it": {[]string{
			Lines(s, note("a", 1000), note("b", 3000)), "{\n \"Toy\": 1,\n \"Time\": \"1970-01-01T00:00:02Z\", \"Te"}, "a damaged record b"},
		"a tear that a longer copy mends": {[]string{
			Lines(s, Call("a", 1)) + `{"Toy":1,"Ke`, Lines(s, Call("a", 1), Call("b", 2))}, "a b"},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				if got := tools(eventsOf(t, holding(t, c.files...), timeline.Selection{})); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				slices.Reverse(c.files)
			}
		})
	}
}

func TestEventFields(t *testing.T) {
	// The call comes before its session is described.
	const call = `{"Toy":1,"Key":"a","Time":"1970-01-01T00:00:01Z"}`
	l := holding(t, "\r\n"+call+"\r\n"+Lines(Start("s", "/w"), Result("a", 2000)), Lines(with(note("agent", 3000), func(r *Record) { r.Session = "s" })))
	events := eventsOf(t, l, timeline.Selection{Roots: []evidence.Path{"/w"}, Background: true})
	if tools(events) != "+ok start s agent" {
		t.Fatalf("got %q", tools(events))
	}
	want := evidence.Event{
		Citation: evidence.Citation{Agent: "toy", Session: "s", Line: 2, Record: fmt.Sprintf("%x", sha256.Sum256([]byte(call)))},
		Tool:     "+ok", Start: 1000, End: 2000, Workspace: "/w", Thread: events[1].Thread,
	}
	if !reflect.DeepEqual(events[0], want) {
		t.Errorf("got %+v, want %+v", events[0], want)
	}
	if events[2].Thread == events[0].Thread {
		t.Error("a sub-agent's file shares its parent's thread")
	}
}

func TestDamageBecomesOpaque(t *testing.T) {
	start, rest := Lines(Start("s", "/w"), note("a", 7)), Lines(note("b", 9))
	for name, c := range map[string]struct {
		file, names string
		damaged     bool
	}{
		"a broken line":          {start + `{"Toy":1,"Text":"x\nlost.go` + "\n" + rest, "\nlost.go", true},
		"a torn last line":       {start + `{"Toy":1,"Text":"lost.go`, "lost.go", false},
		"a failure to decode":    {start + Lines(note("fail", 7)) + rest, "fail", true},
		"a panic while decoding": {start + Lines(note("panic", 7)) + rest, "panic", true},
		"a panic while indexing": {start + Lines(note("crash", 7)) + rest, "crash", true},
	} {
		event := eventsOf(t, holding(t, c.file), timeline.Selection{})[1]
		opaque, _ := event.Actions[0].(evidence.Opaque)
		if event.Tool != timeline.DamagedTool || event.Time() != 7 || event.Line != 3 || opaque.Damaged != c.damaged || !strings.Contains(opaque.Text, c.names) {
			t.Errorf("%s: got %+v", name, event)
		}
	}
}

func TestSelection(t *testing.T) {
	for _, c := range []struct {
		workspace, path evidence.Path
		script          string
		root            evidence.Path
		want            bool
	}{
		{"/home/u/app", "", "", "/home/u/app", true},
		{"/home/u/app/sub", "", "", "/home/u/app", true},
		{"/home/u", "", "", "/home/u/app", true},
		{"/home/u/app2", "", "", "/home/u/app", false},
		{"/home/u/app.old", "", "", "/home/u/app", false},
		{"/home/u/other", "/home/u/app/a.go", "", "/home/u/app", true},
		{"/home/u/other", "/home/u/notes.txt", "", "/home/u/app", false},
		{"/home/u/other", "", "rm -rf ~/", "/home/u/app", true},
		{"/home/u/other", "", "cat ~/.bashrc; echo 1 / 2", "/home/u/app", false},
		{"/home/u/app", "", "", "/", true},
		{"C:/Users/U/App", "", "", "C:/users/u/app", true},
		{"C:/Users/U/Other", "", `Remove-Item -Recurse ..\APP`, "C:/Users/U/App", true},
		{"//host/share/app", "", "", "//host/share/app/sub", true},
	} {
		l := holding(t, Lines(Start("s", c.workspace), Record{Role: evidence.Note, Path: c.path, Script: c.script}), Lines(Start("far", "/srv/far")))
		selection := timeline.Selection{Roots: []evidence.Path{c.root}}
		if got := len(eventsOf(t, l, selection)) == 1; got != c.want {
			t.Errorf("%+v: selected is %v", c, got)
		}
		if sources, _ := timeline.Sources(l, selection); len(sources) > 1 && c.root != "/" {
			t.Errorf("%+v: another project's source was selected", c)
		}
	}
}

func TestOnlyTheProjectsSessionsOfASharedFile(t *testing.T) {
	l := holding(t, Lines(Start("s", "/a"), note("a", 1), Start("u", "/b"), note("b", 2)))
	if got := tools(eventsOf(t, l, timeline.Selection{Roots: []evidence.Path{"/b"}})); got != "b" {
		t.Errorf("got %q", got)
	}
}

func TestReportsTheSideFilesThatWereUsed(t *testing.T) {
	call := with(Call("a", 1), func(r *Record) { r.Side = "backup" })
	var used []string
	eventsOf(t, holding(t, Lines(call, call), "/sides/workspace:/w", "/sides/backup:old", "/sides/unused:x"),
		timeline.Selection{OnSide: func(s ledger.Source) { used = append(used, s.Origin) }})
	if !slices.Equal(used, []string{"/sides/workspace", "/sides/backup"}) {
		t.Errorf("got %q", used)
	}
}

func TestStopsEarly(t *testing.T) {
	records := []Record{Start("s", "/w")}
	for i := range 3000 {
		records = append(records, note(fmt.Sprint(i), evidence.Time(i+1)))
	}
	l := holding(t, Lines(records...))
	for range timeline.Events(t.Context(), l, readers, timeline.Selection{}) {
		break
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range timeline.Events(ctx, l, readers, timeline.Selection{}) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("a cancelled stream ended in %v", last)
	}
}

// randomFiles makes sessions with ties, missing times, stray results, forks and growing copies.
func randomFiles(random *rand.Rand) (files []string) {
	var earlier []Record
	for session := range 4 {
		records := []Record{Start(fmt.Sprint("s", session/2), "/w")}
		if random.IntN(2) == 0 {
			records = append(records, earlier[:random.IntN(len(earlier)+1)]...)
		}
		for range random.IntN(12) {
			name, at := fmt.Sprint(random.IntN(12)), evidence.Time(random.IntN(8))
			r := []Record{Call(name, at), Result(name, at), Result(name, at), note(name, at), {Role: evidence.Dated, Time: at}}[random.IntN(5)]
			r.Rank = random.IntN(2)
			records = append(records, r)
		}
		earlier = records[1:]
		files = append(files, Lines(records...), Lines(records[:1+random.IntN(len(records))]...))
	}
	return files
}

func TestNeitherOrderNorSplitOfIngestChangesTheStream(t *testing.T) {
	all := timeline.Selection{Roots: []evidence.Path{"/w"}, Background: true}
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		files := randomFiles(random)
		want := eventsOf(t, holding(t, files...), all)

		folder := t.TempDir()
		request := ingest.Request{Ledger: filepath.Join(t.TempDir(), "ledger.db"), Readers: readers, Paths: []string{folder}}
		random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		for _, whole := range []bool{false, true} {
			for i, file := range files {
				if !whole {
					file = file[:10+random.IntN(len(file)-10)]
					if seed%2 == 0 {
						file = file[:max(strings.LastIndexByte(file, '\n')+1, strings.IndexByte(file, ','))]
					}
				}
				check(t, os.WriteFile(filepath.Join(folder, fmt.Sprint(i)), []byte(file), 0o600))
			}
			plan, err := ingest.Prepare(t.Context(), request)
			check(t, err)
			_, err = plan.Run(t.Context(), func(int64) {})
			check(t, errors.Join(err, plan.Close()))
		}
		l, err := ledger.Open(t.Context(), request.Ledger)
		check(t, err)
		if got := eventsOf(t, l, all); !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d:\ngot  %s\nwant %s", seed, tools(got), tools(want))
		}
		foreground := slices.DeleteFunc(want, func(e evidence.Event) bool { return strings.HasPrefix(e.Tool, "start") })
		if got := eventsOf(t, l, timeline.Selection{}); tools(got) != tools(foreground) {
			t.Errorf("seed %d: leaving out the background changed the order", seed)
		}
		check(t, l.Close())
	}
}

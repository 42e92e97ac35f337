package project

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
)

func TestReusedResultFollowsTheEvidenceAndTheRequest(t *testing.T) {
	scratchHome(t)
	l, err := ledger.Create(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	write := func(minute int, content string) {
		record := fmt.Sprintf(`{"recover_event":1,"kind":"write","session":"s%d","workspace":"/w","time":"2026-11-03T14:%02d:00Z",`+
			`"outcome":"success","path":"a","content":%q}`+"\n", minute, minute, content)
		if _, err := ingest.Streams(t.Context(), l, stores.Readers(), ingest.Stream{Origin: content, Content: strings.NewReader(record)}); err != nil {
			t.Fatal(err)
		}
	}
	replay := func(request Request, wantReused bool) *Recovery {
		t.Helper()
		r, err := Replay(t.Context(), l, Project{Root: "/w"}, request)
		if err != nil {
			t.Fatal(err)
		}
		if reused := r.Changes == nil; reused != wantReused {
			t.Fatalf("reused: %v", reused)
		}
		return r
	}
	write(1, "one")
	fresh := replay(Request{Filter: Filter{Exclude: []string{"b"}}}, false)
	if again := replay(Request{Reuse: Contents}, true); again.Files[0].Content != "one" || !reflect.DeepEqual(again.Histories, fresh.Histories) {
		t.Errorf("got %+v, want %+v", again.Result, fresh.Result)
	}
	replay(Request{}, false)

	write(2, "two")
	if got := replay(Request{Reuse: Contents}, false).Files[0].Content; got != "two" {
		t.Errorf("got %q after new evidence", got)
	}
	past := Request{Reuse: Contents, KeepName: "a"}
	past.Keep = func(string) bool { return true }
	replay(past, false)
	if got := replay(past, true).Histories[0].Versions[0].File.Content; got != "one" {
		t.Errorf("got %q as the first version", got)
	}
	past.KeepName = "b"
	replay(past, false)
	replay(Request{Reuse: Labels, Base: NoBase}, false)
}

package events

import (
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

func event(fields string) string {
	return `{"recover_event":1,"session":"s","workspace":"/w","time":"2027-01-02T03:04:05Z",` + fields + "}"
}

func TestKinds(t *testing.T) {
	hash := strings.Repeat("a", 64)
	for fields, want := range map[string]readertest.Want{
		`"kind":"write","outcome":"unknown","path":"a","content_base64":"/w=="`: readertest.Event(evidence.Unknown, evidence.Write{Path: "/w/a", Content: "\xff"}),
		`"kind":"edit","outcome":"failure","path":"a","replacements":[{"old":"x","new":"","all":true}]`: readertest.Event(evidence.Failure,
			evidence.Edit{Path: "/w/a", Replacements: []evidence.Replacement{{Old: "x", All: true}}}),
		`"kind":"diff","outcome":"success","path":"a","diff":"@@ -1 +1 @@\n-x\n+y\n"`: readertest.Event(evidence.Success,
			evidence.ApplyDiff{Path: "/w/a", Diff: evidence.Diff{Hunks: []evidence.Hunk{{OldFirst: 1, NewFirst: 1, Old: "x\n", New: "y\n"}}, Hidden: evidence.InvalidBytes}}),
		`"kind":"move","outcome":"success","path":"a","to":"/b"`: readertest.Event(evidence.Success, evidence.Move{From: "/w/a", To: "/b"}),
		`"kind":"run","outcome":"success","command":"ls","exit":0,"output":"a","output_tail":"z"`: readertest.Event(evidence.Success,
			evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w", Exit: evidence.Exited(0), Output: evidence.Output{Recorded: true, Text: "a", Tail: "z", Cut: true, Hidden: evidence.InvalidBytes}}),
		`"kind":"read","path":"a","content":"b\n","first_line":2,"at_end":false,"hidden":["bom"]`: readertest.Event(evidence.Success,
			evidence.Observe{Path: "/w/a", Fact: evidence.View{Text: "b\n", First: 2, Hidden: evidence.BOM | evidence.InvalidBytes}}),
		`"kind":"digest","path":"a","sha256":"` + hash + `"`: readertest.Event(evidence.Success, evidence.Observe{Path: "/w/a", Fact: evidence.Digest{Algorithm: evidence.SHA256, Hex: hash}}),
		`"kind":"snapshot","tree":"` + hash[:40] + `"`:       readertest.Event(evidence.Success, evidence.Snapshot{Root: "/w", Tree: hash[:40]}),
		`"kind":"context","context":"plan","text":"first"`:   readertest.Event(evidence.Success, evidence.Context{Kind: evidence.Plan, Text: "first"}),
	} {
		readertest.Source{Lines: []byte(event(fields))}.Check(t, Reader{}, []readertest.Want{want})
	}
}

func TestRejectionNamesTheField(t *testing.T) {
	for fields, field := range map[string]string{
		`"kind":"wrote"`: "/kind",
		`"kind":"write","path":"a","content":"x"`:                                   "outcome",
		`"kind":"write","outcome":"success","path":"a"`:                             "content",
		`"kind":"read","path":"a","content":"x","content_base64":""`:                "/content",
		`"kind":"read","path":"a","content":"x","first_line":1,"at_end":false`:      "/content",
		`"kind":"edit","outcome":"success","path":"a","replacements":[{"old":"x"}]`: "/replacements/0",
		`"kind":"diff","outcome":"success","path":"a","diff":"x"`:                   "/diff",
		`"kind":"run","outcome":"success","command":"ls","exit":1e0`:                "/exit",
		`"kind":"context","context":"plan","time":"2027-13-45T00:00:00Z"`:           "/time",
		`"kind":"context","context":"plan","txet":""`:                               "txet",
	} {
		err := Reader{}.Index([]byte(event(fields)), new(evidence.Index))
		if _, rejected := errors.AsType[*evidence.Rejection](err); !rejected || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want a rejection of %s", fields, err, field)
		}
	}
}

func TestAttachRoundTrips(t *testing.T) {
	for _, attach := range []evidence.Attach{{Path: "//host/w/a", Content: "\xff\x00", From: "plan", Note: "n"}, {Path: "C:/w/empty"}} {
		line, err := EncodeAttach(attach.Path.Dir(), 1, attach)
		if err != nil || (Reader{}).Claim(line) != evidence.Lines {
			t.Fatalf("got %s, %v", line, err)
		}
		readertest.Source{Lines: line}.Check(t, Reader{}, []readertest.Want{readertest.Event(evidence.Success, attach)})
	}
}

func TestDocumentedExamplesAreValid(t *testing.T) {
	page, err := os.ReadFile("../../docs/event-format.md")
	if err != nil {
		t.Fatal(err)
	}
	var index evidence.Index
	for line := range strings.Lines(string(page)) {
		if strings.HasPrefix(line, `{"recover_event"`) {
			if err := (Reader{}).Index([]byte(line), &index); err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
	if len(index.Entries) == 0 {
		t.Error("the page has no example")
	}
}

func FuzzReader(f *testing.F) {
	readertest.Fuzz(f, Reader{}, event(`"kind":"diff","outcome":"success","path":"a","diff":"@@ -1 +1 @@\n-x\n+y\n"`))
}

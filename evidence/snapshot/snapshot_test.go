package snapshot_test

import (
	"bytes"
	"reflect"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
	"example.com/recover/evidence/snapshot"
)

func FuzzContentSurvives(f *testing.F) {
	for _, seed := range []string{"", "a\r\n\u2028<\ufffd", "\xff\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		line, err := snapshot.Encode("C:/w", "C:/w/a", 1000, 0o666, bytes.NewReader(content))
		var reader snapshot.Reader
		var event evidence.Event
		if err != nil || reader.Claim(line) != evidence.Lines || bytes.Count(line, []byte("\n")) != 1 ||
			reader.Index(line, new(evidence.Index)) != nil || reader.Decode([]evidence.Part{{Data: line}}, nil, &event) != nil {
			t.Fatalf("%q is not a record: %v", line, err)
		}
		if want := []evidence.Action{evidence.Observe{Path: "C:/w/a", Fact: evidence.WholeView(string(content), 0)}}; !reflect.DeepEqual(event.Actions, want) {
			t.Errorf("got %v", event.Actions)
		}
	})
}

func TestAPathMustLieBelowItsRoot(t *testing.T) {
	for _, path := range []evidence.Path{"/w/../a", "/other/a", "a"} {
		line, _ := snapshot.Encode("/w", path, 1000, 0o644, bytes.NewReader(nil))
		if (snapshot.Reader{}).Index(line, new(evidence.Index)) == nil {
			t.Errorf("%q was taken", path)
		}
	}
}

func FuzzReader(f *testing.F) {
	readertest.Fuzz(f, snapshot.Reader{}, `{"recover_snapshot":1,"root":"/w","taken":"2026-01-02T03:04:05.000Z","path":"/w/a","executable":true,"text":"a"}`)
}

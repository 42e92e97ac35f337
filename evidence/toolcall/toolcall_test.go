package toolcall

import (
	"slices"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

func TestParseReport(t *testing.T) {
	for _, c := range []struct {
		name, text, shown string
		want              Report
	}{
		{"success has no code", "Output: hi\nProcess Group PGID: 7", "", Report{Output: "hi", Exit: evidence.Exited(0)}},
		{"empty", "Output: (empty)\nExit Code: 3\nProcess Group PGID: 7", "Command exited with code: 3", Report{Exit: evidence.Exited(3)}},
		{"output like a label", "Output: a\nExit Code: 1\nProcess Group PGID: 7", "a\nExit Code: 1", Report{Output: "a\nExit Code: 1", Exit: evidence.Exited(0)}},
		{"command like a label", "Command: echo Output: x\nDirectory: (root)\nOutput: Output: x\nError: (none)\nExit Code: 0\nSignal: (none)\nProcess Group PGID: (none)", "",
			Report{Output: "Output: x", Exit: evidence.Exited(0)}},
		{"killed", "Output: a\nError: (none)\nExit Code: (none)\nSignal: SIGKILL\nBackground PIDs: (none)\nProcess Group PGID: 7", "", Report{Output: "a", Stopped: true}},
	} {
		if got, ok := ParseReport(c.text, "echo Output: x", c.shown); !ok || got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
	if _, ok := ParseReport("Tool execution denied by policy.", "true", ""); ok {
		t.Error("a refusal was read as a report")
	}
}

func TestWindow(t *testing.T) {
	for _, c := range []struct {
		counts, joined string
		want           []evidence.View
	}{
		{"2-3 of 9", "b\nc", []evidence.View{{Text: "b\nc\n", First: 2, Breaks: 8}}},
		{"2-3 of 3", "b\n", []evidence.View{{Text: "b\n", First: 2, AtEnd: true, Breaks: 2}}},
		{"1-4 of 4", "a\nlon…\nc\n", []evidence.View{{Text: "a\n", First: 1, Breaks: 3}, {Text: "c\n", First: 3, AtEnd: true, Breaks: 3}}},
		{"1-2 of 2", "a\nlon…", []evidence.View{{Text: "a\n", First: 1, Breaks: 1}}},
		{"1-9 of 9", "a\ncut of", []evidence.View{{Text: "a\n", First: 1}}},
		{"1-2 of at least 2", "a\nb", []evidence.View{{Text: "a\n", First: 1}}},
		{"25-24 of 24", "", nil},
	} {
		if got := Window(c.counts, c.joined, "…", 0); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.counts, got, c.want)
		}
	}
}

func TestOnlyLooks(t *testing.T) {
	for name, want := range map[string]bool{"docs_search": true, "server-get_issue": true, "search_and_replace": false, "widget": false} {
		if OnlyLooks(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func FuzzShown(f *testing.F) {
	f.Add("1-3 of 4", "Output: a…\nExit Code: 1\n")
	f.Fuzz(func(t *testing.T, counts, text string) {
		ParseReport(text, counts, counts)
		for _, view := range Window(counts, text, "…", 0) {
			if !view.AtEnd && plaintext.WholeLines(view.Text) != view.Text {
				t.Errorf("%+v stops in mid-line", view)
			}
		}
	})
}

package text

import (
	"strings"
	"testing"

	"example.com/recover/evidence"
)

// sketch shows a text's known lines, with "?" for a gap of unknown length and one "_" for each missing line.
func sketch(t Text) string {
	var b strings.Builder
	for _, run := range t.Runs() {
		if b.WriteString(run.Lines + strings.Repeat("_", run.Missing)); run == (Run{}) {
			b.WriteString("?")
		}
	}
	return b.String()
}

func TestObserve(t *testing.T) {
	type view = evidence.View
	whole := evidence.WholeView
	tail := Concat(Unknown(), Exact("c\nd\n"))
	tests := []struct {
		name   string
		before Text
		view   view
		want   string
		match  Match
		exact  bool
	}{
		{"a range in the unknown", Unknown(), view{Text: "c\n", First: 3}, "__c\n?", Unchecked, false},
		{"the line count closes a gap", Unknown(), view{Text: "a\n", First: 1, Breaks: 3}, "a\n__", Unchecked, false},
		{"all breaks, but the end unseen", Unknown(), view{Text: "a\n", First: 1, Breaks: 1}, "a\n", Unchecked, false},
		{"overlapping ranges", Of(view{Text: "a\nb\n", First: 1}), view{Text: "b\nc", First: 2, AtEnd: true}, "a\nb\nc", Agreed, true},
		{"an appended tail finds its place", tail, view{Text: "a\n", First: 1, Breaks: 4}, "a\n_c\nd\n", Unchecked, false},
		{"an appended line may have joined the last", tail, view{Text: "d\n", First: 2, AtEnd: true}, "c\nd\n", Agreed, false},
		{"a trimmed view agrees", Exact("\n\n  a \r\nb \n\n"), whole("a \r\nb", evidence.OuterSpace), "\n\n  a \r\nb \n\n", Agreed, true},
		{"tabs shown as spaces agree", Exact("\ta\n"), whole("  a\n", evidence.LeadingTabs), "\ta\n", Agreed, true},
		{"invalid bytes agree", Exact("caf\xe9\n"), whole("caf\ufffd\n", evidence.InvalidBytes), "caf\xe9\n", Agreed, true},
		{"a view with no replacement character is exact", Unknown(), whole("café\n", evidence.InvalidBytes), "café\n", Unchecked, true},
		{"UTF-16 agrees", Exact("\xff\xfea\x00\n\x00"), whole("a\n", evidence.Form), "\xff\xfea\x00\n\x00", Agreed, true},
		{"two lossy views prove each other", Assumed("a\n", evidence.LineEndings), whole("a\n", evidence.BOM), "a\n", Agreed, true},
		{"trimming hides a carriage return too", Assumed("a\n", evidence.LineEndings), whole("a\n", evidence.LineEndSpace), "a\n", Agreed, false},
		{"a printer adds a line break", Exact("a\nb"), view{Text: "b\n", First: 2, Hidden: evidence.FinalNewline}, "a\nb", Agreed, true},
		{"a later line proves the break", Of(view{Text: "a\n", First: 1, Hidden: evidence.FinalNewline}), view{Text: "b", First: 2, AtEnd: true}, "a\nb", Agreed, true},
		{"a blank line, or the end", Exact("a\n"), view{Text: "\n", First: 2, Hidden: evidence.FinalNewline}, "a\n", Unchecked, true},
		{"a shorter file", Exact("a\nb\n"), view{Text: "a\n", First: 1, AtEnd: true}, "a\n", Contradicted, true},
		{"a removed line", Exact("a\nb\nc\nd\n"), view{Text: "a\nc\n", First: 1}, "a\nc\nd\n", Contradicted, false},
		{"a shifted range", Exact("a\nb\nc\n"), view{Text: "b\nc\n", First: 5, AtEnd: true}, "a\nb\nc\n", Contradicted, false},
		{"doubted text is revised", Exact("a\n").Doubted(Formatter), whole("b\n", 0), "b\n", Revised, true},
		{"doubt on the end stays", Exact("a\n").Doubted(Formatter), view{Text: "a\n", First: 1}, "a\n", Agreed, false},
		{"a tail that differs", Exact("a\nb\n"), view{Text: "x\n", AtEnd: true}, "a\nb\n", Contradicted, false},
	}
	for _, test := range tests {
		got, match := test.before.Observe(test.view)
		if _, exact := got.Exact(); sketch(got) != test.want || match != test.match || exact != test.exact {
			t.Errorf("%s: got %q, match %d, exact %v", test.name, sketch(got), match, exact)
		}
	}
}

func TestTransformAcrossGaps(t *testing.T) {
	partial := Of(evidence.View{Text: "b\nc\n", First: 2, Breaks: 5})
	for _, unique := range []bool{true, false} {
		got, err := partial.Transform(unique, func(s string) (string, error) { return strings.Replace(s, "b", "B\nB", 1), nil })
		if err != nil || sketch(got) != "_B\nB\nc\n__" || (got.Doubt() == 0) != unique {
			t.Errorf("unique %v: got %q, doubt %b, %v", unique, sketch(got), got.Doubt(), err)
		}
	}
}

func FuzzObserve(f *testing.F) {
	f.Add("a\nb\n", "b\nc", "c\nd\n", uint8(2), uint8(1), uint16(0), uint8(3))
	f.Add("", "\n", "\xff\xfe", uint8(0), uint8(9), uint16(0xffff), uint8(4))
	f.Fuzz(func(t *testing.T, a, b, c string, first, breaks uint8, hidden uint16, flags uint8) {
		content := Concat(Exact(a), []Text{Unknown(), {}, Exact(c).Doubted(Formatter)}[flags%3])
		content, _ = content.Observe(evidence.View{Text: b, First: int(first), AtEnd: flags&4 != 0, Breaks: int(breaks), Hidden: evidence.Hidden(hidden)})
		content, _ = content.ApplyDiff(evidence.Diff{Hunks: []evidence.Hunk{{OldFirst: int(breaks), Old: b, New: c}}, Context: int(flags >> 6)})
		content, _ = content.Measure(evidence.Size{Count: int(first), Unit: evidence.Unit(flags >> 3 & 1)})
		content, _ = content.Transform(flags&16 != 0, func(s string) (string, error) { return strings.Replace(s, c, a, 1), nil })
		content, _ = content.Observe(evidence.WholeView(a, 0))
		if data, exact := content.Exact(); exact && data != a || !strings.HasPrefix(a, "\xff\xfe") && content.Doubt() != 0 {
			t.Fatalf("an exact view of %q left %q, doubt %b", a, sketch(content), content.Doubt())
		}
	})
}

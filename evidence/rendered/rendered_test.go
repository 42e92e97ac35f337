package rendered

import (
	"reflect"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
)

func TestNumbered(t *testing.T) {
	got := Numbered("  1→a\n  2→\t3\n...\n7\tb\n9\tc\n\nnote", 0, "\t", "→")
	want := []evidence.View{{Text: "a\n\t3\n", First: 1}, {Text: "b\n", First: 7}, {Text: "c\n", First: 9}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestPieces(t *testing.T) {
	for _, want := range []struct {
		joined string
		view   evidence.View
	}{
		{"a\nb\n", evidence.View{Text: "a\nb\n", First: 1, AtEnd: true, Breaks: 2}},
		{"a\nb", evidence.View{Text: "a\nb\n", First: 1, Breaks: 2}},
		{"b\nc", evidence.View{Text: "b\nc", First: 2, AtEnd: true, Breaks: 2}},
	} {
		if got := Pieces(want.joined, want.view.First, 3, 0); got != want.view {
			t.Errorf("%q: got %+v", want.joined, got)
		}
	}
}

func TestOutput(t *testing.T) {
	for text, want := range map[string]evidence.Output{
		"a [x cut] b":          {Text: "a [x cut] b"},
		"a[12 cut]b":           {Text: "a", Tail: "b", Cut: true},
		"a<1 of 2>b[3 cut]c":   {Text: "a", Tail: "c", Cut: true},
		"[a[1 cut]b[2 cut]":    {Text: "[a", Cut: true},
		"a[1 cut]b<1 of two>c": {Text: "a", Tail: "b<1 of two>c", Cut: true},
	} {
		want.Recorded = true
		if Output(text, 0, "[# cut]", "<# of #>") != want {
			t.Errorf("%q: got %+v", text, Output(text, 0, "[# cut]", "<# of #>"))
		}
	}
}

const twoHunks = "--- a/f\n+++ b/f\n@@ -1,2 +1 @@ title\n--- x\n a\r\n@@ -9,0 +9 @@\n+z\n\\ No newline at end of file\n"

func TestHunks(t *testing.T) {
	want := []evidence.Hunk{{OldFirst: 1, NewFirst: 1, Old: "-- x\na\r\n", New: "a\r\n", Trailing: 1}, {OldFirst: 10, NewFirst: 9, New: "z"}}
	if got, err := Hunks(twoHunks); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, damaged := range []string{"@@ -1,2 +1,2 @@\n a\n", "@@ -1 +1 @@\n a\n b\n", "@@ -x +1 @@\n+a\n", "@@ -1 +1 @@\n?a\n"} {
		if _, err := Hunks(damaged); err == nil {
			t.Errorf("%q was accepted", damaged)
		}
	}
}

func TestStructuredPatch(t *testing.T) {
	err := rawjson.Walk([]byte(`[{"oldStart":1,"oldLines":0,"newStart":1,"newLines":1,"lines":["+x"]}]`), func(w *rawjson.Walker) {
		if got, err := StructuredPatch(w); err != nil || !reflect.DeepEqual(got, []evidence.Hunk{{OldFirst: 1, NewFirst: 1, New: "x\n"}}) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
	if err != nil {
		t.Error(err)
	}
}

func FuzzRendered(f *testing.F) {
	f.Add(twoHunks)
	f.Add("1\ta\n2\tb[3 cut]c")
	f.Fuzz(func(t *testing.T, text string) {
		if hunks, err := Hunks(text); err != nil && hunks != nil {
			t.Error("a damaged diff gave hunks")
		}
		for _, view := range Numbered(text, 0, "\t") {
			if view.First < 0 || view.Text == "" {
				t.Errorf("got %+v", view)
			}
		}
		if output := Output(text, 0, "[# cut]"); len(output.Text)+len(output.Tail) > len(text) {
			t.Errorf("got %+v", output)
		}
	})
}

package history

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"example.com/recover/replay"
)

func TestFind(t *testing.T) {
	result := &replay.Result{}
	for _, path := range []string{"a.go", "src/a.go", "src/Cart.go", "src/cart_test.go", "x/b.go", "y/b.go"} {
		result.Histories = append(result.Histories, replay.History{Path: path})
	}
	for name, want := range map[Name]string{
		{Typed: "a.go"}: "a.go", {Typed: "a.go", Folder: "src"}: "src/a.go", {Typed: "../a.go", Folder: "src"}: "a.go",
		{Typed: `src\a.go`}: "src/a.go", {Typed: "cart.go"}: "src/Cart.go", {Typed: "_test"}: "src/cart_test.go",
		{Typed: "cart"}: "src/Cart.go", {Typed: "b.go"}: "", {Typed: "nothing"}: "", {Typed: ""}: "",
	} {
		got, err := Find(result, name)
		if (err != nil) != (want == "") || err == nil && got.Path != want {
			t.Errorf("Find(%v) = %v, %v; want %q", name, got, err, want)
		}
	}
}

func TestParseSpec(t *testing.T) {
	for typed, name := range map[string]string{
		"a@3": "a", "a@latest": "a", "a@2h ago": "a", "logo@2x.png": "logo@2x.png", "@types/a@1": "@types/a", "@1": "@1", "a@0": "a@0", "a@": "a@",
	} {
		if spec := ParseSpec(typed, time.Unix(1e9, 0)); spec.Typed != name || spec.Versioned() != (name != typed) {
			t.Errorf("ParseSpec(%q) = %+v", typed, spec)
		}
	}
}

func TestGrep(t *testing.T) {
	version := func(content string, gaps ...replay.Gap) replay.Version {
		return replay.Version{File: replay.File{Content: content, Gaps: gaps}}
	}
	result := &replay.Result{
		Histories: []replay.History{{Path: "f", Versions: []replay.Version{
			version("x1\nx2\n"), version("y\nx1\r\nx1\n"), version("x gap\nx1\n", replay.Gap{Line: 1}),
		}}},
		Fragments: []replay.Fragment{{File: replay.File{Path: "f", Content: "x3"}}},
	}
	want := []Match{
		{Path: "f", First: 1, Version: 3, Line: 2, Text: "x1"},
		{Path: "f", First: 2, Version: 2, Line: 3, Text: "x1", Gone: true},
		{Path: "f", First: 1, Version: 1, Line: 2, Text: "x2", Gone: true},
		{Path: "f", Line: 1, Text: "x3", Gone: true},
	}
	if got := Grep(result, regexp.MustCompile("x")); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAbridge(t *testing.T) {
	abridge := Abridge(regexp.MustCompile("x$"))
	for content, want := range map[string]string{"a\nx\r\nxb\n\nax\nc\n": "\nx\r\n\n\nax\n", "a\nx": "\nx", "a\n": ""} {
		if got := abridge(content); got != want {
			t.Errorf("%q gave %q", content, got)
		}
	}
	if Abridge(regexp.MustCompile("^$")) != nil {
		t.Error("blanked lines would pass for matches")
	}
}

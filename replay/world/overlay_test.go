package world

import (
	"fmt"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

func overlayBase() *Overlay {
	base := NewOverlay(nil)
	base.Apply(
		MakeFolder{Path: "/p", Fresh: true},
		Write{Path: "/p/d/a", Text: text.Exact("a")},
		Write{Path: "/p/b", Text: text.Exact("b")},
		MakeLink{Path: "/p/link", Target: "d"},
		MakeLink{Path: "/p/loop", Target: "/p/loop"},
		Write{Path: "C:/Work/File", Text: text.Exact("w")},
	)
	return base
}

func summarise(disk Disk, path evidence.Path) string {
	switch disk.Stat(path).Kind {
	case File:
		return fmt.Sprint(disk.Read(path).Exact())
	case Folder:
		return fmt.Sprint(disk.List(path))
	case Absent:
		return "absent"
	}
	return "unknown"
}

func TestOverlay(t *testing.T) {
	for _, c := range []struct {
		effects []Effect
		path    evidence.Path
		want    string
	}{
		{nil, "/p/d", "[a] true"},
		{nil, "/elsewhere", "unknown"},
		{nil, "C:/work/FILE", "wtrue"},
		{[]Effect{Write{Path: "/p/d/new"}}, "/p/d", "[a new] true"},
		{[]Effect{Remove{Path: "/p/d"}}, "/p/d/a", "absent"},
		{[]Effect{Remove{Path: "/p/d"}, Write{Path: "/p/d/new"}}, "/p/d", "[new] true"},
		{[]Effect{Move{"/p/d", "/p/e"}}, "/p/e/a", "atrue"},
		{[]Effect{Move{"/p/d", "/p/e"}}, "/p/d", "absent"},
		{[]Effect{Doubt{Path: "/p/d", Why: text.Formatter}, Move{"/p/d", "/p/e"}}, "/p/e/a", "afalse"},
		{[]Effect{Doubt{Path: "/p", Why: text.Formatter, Covers: func(rel string) bool { return rel == "d/a" }}}, "/p/b", "btrue"},
		{[]Effect{Doubt{Path: "/p", Why: text.Formatter}, Observe{"/p/b", evidence.WholeView("c", 0)}}, "/p/b", "ctrue"},
		{[]Effect{Maybe{Write{Path: "/p/b", Text: text.Exact("c")}}}, "/p/b", "cfalse"},
		{[]Effect{Maybe{Remove{Path: "/p/d"}}}, "/p/d/a", "unknown"},
		{[]Effect{Maybe{Write{Path: "/p/d/new"}}}, "/p/d", "[a] false"},
	} {
		base := overlayBase()
		top := NewOverlay(base)
		top.Apply(c.effects...)
		top.Fork().Apply(Remove{Path: "/p/b"}, Write{Path: "/p/d/forked"})
		if got := summarise(top, c.path); got != c.want {
			t.Errorf("after %v, %s is %s, want %s", c.effects, c.path, got, c.want)
		}
		if got := summarise(base, "/p/d"); got != "[a] true" {
			t.Errorf("%v changed the base to %s", c.effects, got)
		}
	}
}

func TestLocate(t *testing.T) {
	for name, want := range map[string]evidence.Path{"link/a": "/p/d/a", "link/..": "/p", "link": "/p/link", "/p//./link/../b": "/p/b", "loop/x": "", "": ""} {
		if got := Locate(overlayBase(), "/p", name, false); got != want {
			t.Errorf("%q leads to %q, want %q", name, got, want)
		}
	}
}

package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

func at(roots ...evidence.Path) (projects []Project) {
	for _, root := range roots {
		projects = append(projects, Project{Root: root, Sessions: 1})
	}
	return projects
}

// scratchHome gives the test a home folder that holds these folders.
func scratchHome(t *testing.T, folders ...string) evidence.Path {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, folder := range folders {
		if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return evidence.ParsePath(home)
}

func TestGroup(t *testing.T) {
	home := scratchHome(t, ".git", "repo/.git", "repo/sub", "wiped/.git", "theirs/.git")
	projects := group([]ledger.Workspace{
		{Path: home + "/repo", Own: true, Sessions: 1, Last: 9},
		{Path: home + "/repo/sub", Own: true, Sessions: 2},
		{Path: home + "/gone", Own: true, Sessions: 1, Last: 1},
		{Path: "/old/gone", Sessions: 1},
		{Path: home + "/wiped", Own: true, Sessions: 1, Last: 2},
		{Path: home + "/theirs/sub", Sessions: 1},
	}, []evidence.Mapping{{Old: "/old/gone", New: home + "/gone"}})
	want := []Project{
		{Root: home + "/wiped", Presence: stores.Emptied, Sessions: 1},
		{Root: home + "/gone", Presence: stores.Gone, Sessions: 2},
		{Root: home + "/repo", Presence: stores.Present, Sessions: 3},
		{Root: home + "/theirs/sub", Presence: stores.NotLooked, Sessions: 1},
	}
	if !slices.EqualFunc(projects, want, func(a, b Project) bool {
		return a.Root == b.Root && a.Presence == b.Presence && a.Sessions == b.Sessions
	}) {
		t.Errorf("got %+v", projects)
	}
}

func TestChoose(t *testing.T) {
	scratchHome(t)
	tests := []struct {
		name       string
		projects   []Project
		here, want evidence.Path
	}{
		{"the innermost around here", at("/w/a", "/w/a/b", "/w/c"), "/w/a/b/src", "/w/a/b"},
		{"the only one", at("/w/a"), "/x", "/w/a"},
		{"subfolders are not others", at("/w/a/b", "/w/a"), "/x", "/w/a"},
		{"several", at("/w/a", "/w/ab"), "/w", ""},
		{"never a home folder", at("/home/u", "/home/u/a"), "/home/u/b", ""},
		{"never above one", at("/home", "/", "/w"), "/home/u", ""},
		{"unless it is the only one", at("/home/u"), "/home/u", "/home/u"},
	}
	for _, test := range tests {
		got, err := Choose(test.projects, test.here)
		if got.Root != test.want || errors.As(err, new(*UndecidedError)) != (test.want == "") {
			t.Errorf("%s: got %q, %v", test.name, got.Root, err)
		}
	}
}

func TestNamed(t *testing.T) {
	home := scratchHome(t)
	projects := at("/w/shop", "C:/Users/u/Blog", "/a/twin", "/b/twin")
	for typed, want := range map[string]evidence.Path{
		"/w/shop/": "/w/shop", "../shop": "/w/shop", "shop": "/w/shop", "/old": "/w/shop", ".": "/w/here", "~/x": home + "/x",
		`c:\users\u\blog\`: "C:/Users/u/Blog", "a/twin": "/a/twin", "twin": "", "/shop": "/shop",
	} {
		got, err := Named(projects, typed, "/w/here", []evidence.Mapping{{Old: "/old", New: "/w/shop"}})
		if got.Root != want || (err != nil) != (want == "") {
			t.Errorf("Named(%q) = %q, %v; want %q", typed, got.Root, err, want)
		}
	}
}

func TestApartLeavesProjectsOutOfTheHomeFolder(t *testing.T) {
	scratchHome(t)
	got := Apart(at("/home/u", "/home/u/a", "/home/u/a/sub"))
	if len(got) != 2 || !slices.Equal(got[0].others, []string{"a"}) || got[1].others != nil {
		t.Errorf("got %+v", got)
	}
}

func TestFilter(t *testing.T) {
	for glob, want := range map[string]bool{
		"*.go": true, "cart.go": true, "src": true, "shop/": true, "src/**": true, "./src/shop": true, "/src": true,
		"/shop": false, "src/*.go": false, "cart": false,
	} {
		const file = "src/shop/cart.go"
		if (Filter{Include: []string{glob}}).Admits(file) != want || (Filter{Exclude: []string{glob}}).Admits(file) == want {
			t.Errorf("%q: want %v", glob, want)
		}
	}
}

func TestParseMapping(t *testing.T) {
	for typed, want := range map[string]evidence.Mapping{
		`C:\a=/b/`: {Old: "C:/a", New: "/b"}, "/a=1=/b=2": {Old: "/a=1", New: "/b=2"}, "/a=.": {Old: "/a", New: "/here"},
		"/a": {}, "=/a": {}, "/a=": {}, "/a=/a/": {},
	} {
		if got, err := ParseMapping(typed, "/here"); (err != nil) != (want.Old == "") || err == nil && got != want {
			t.Errorf("ParseMapping(%q) = %v, %v", typed, got, err)
		}
	}
}

func TestSuggest(t *testing.T) {
	common := []string{"README.md", "package.json", ".gitignore"}
	got := suggest(at("/w/shop", "/workspace", "/w/blog"), map[evidence.Path][]string{
		"/w/shop": append([]string{"src/a", "src/b"}, common...), "/workspace": {"src/a", "src/b", "README.md"}, "/w/blog": common,
	})
	if want := []Suggestion{{Old: "/workspace", New: "/w/shop", Shared: 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestFreshFolderAvoidsProjectsAndEarlierOutput(t *testing.T) {
	home := scratchHome(t, "recovered/shop-2026-11-03-1200")
	got, err := FreshFolder([]string{string(home + "/shop"), string(home)}, at(home, home+"/shop"), "shop", time.Date(2026, 11, 3, 12, 0, 0, 0, time.UTC))
	if evidence.ParsePath(got) != home+"/recovered/shop-2026-11-03-1200-2" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRemap(t *testing.T) {
	type mappings = []evidence.Mapping
	earlier := mappings{{Old: "/a", New: "/b"}}
	for typed, want := range map[evidence.Mapping]mappings{
		{Old: "/x", New: "/y"}: {{Old: "/x", New: "/y"}, {Old: "/a", New: "/b"}},
		{Old: "/a", New: "/c"}: {{Old: "/a", New: "/c"}},
		{Old: "/b", New: "/a"}: {{Old: "/b", New: "/a"}},
		{Old: "/b", New: "/c"}: {{Old: "/b", New: "/c"}, {Old: "/a", New: "/c"}},
		{Old: "/c", New: "/a"}: {{Old: "/c", New: "/b"}, {Old: "/a", New: "/b"}},
	} {
		if got := Remap(earlier, mappings{typed}); !slices.Equal(got, want) {
			t.Errorf("%v gave %v", typed, got)
		}
	}
}

package evidence

import "testing"

func TestResolve(t *testing.T) {
	tests := []struct {
		dir  Path
		name string
		want Path
	}{
		{"/a/b", "../c//d/", "/a/c/d"},
		{"/a", "../../..", "/"},
		{"/a", `back\slash`, `/a/back\slash`},
		{"/a", "/c/d", "/c/d"},
		{"", "relative", ""},
		{"", `c:\Users\A`, "C:/Users/A"},
		{"", `\\?\C:\x`, "C:/x"},
		{"", `\\?\UNC\host\share\x`, "//host/share/x"},
		{"", "file:///C:/My%20Files", "C:/My Files"},
		{"", "file:///home/a", "/home/a"},
		{"", "file://host/share", "//host/share"},
		{"C:/a", `..\..\b`, "C:/b"},
		{"C:/a", `\b`, "C:/b"},
		{"C:/a", "/d/b", "D:/b"},
		{"//host/share/a", `b\c`, "//host/share/a/b/c"},
	}
	for _, test := range tests {
		if got := test.dir.Resolve(test.name); got != test.want {
			t.Errorf("%q in %q is %q, want %q", test.name, test.dir, got, test.want)
		}
	}
}

func TestRel(t *testing.T) {
	tests := []struct {
		outer, inner Path
		want         string
	}{
		{"/a", "/a/b/c", "b/c"},
		{"/a", "/a", "."},
		{"/", "/a", "a"},
		{"/a", "/ab", ""},
		{"/a", "/A/b", ""},
		{"C:/a", "C:/A/B", "B"},
		{"C:/", "C:/a", "a"},
		{"", "/a", ""},
	}
	for _, test := range tests {
		if got, ok := test.outer.Rel(test.inner); got != test.want || ok != (got != "") {
			t.Errorf("%q in %q is %q, %v; want %q", test.inner, test.outer, got, ok, test.want)
		}
	}
}

func TestHome(t *testing.T) {
	for path, want := range map[Path]Path{
		"/home/a/src": "/home/a", "/Users/a": "/Users/a", "C:/Users/a/b": "C:/Users/a", "/root/x": "/root", "/home": "", "/srv/x": "",
	} {
		if got := path.Home(); got != want {
			t.Errorf("home of %q is %q, want %q", path, got, want)
		}
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("/a/b", "../c")
	f.Add(`C:\a`, `\\host\x`)
	f.Add("file:///C:/a", "/c")
	f.Fuzz(func(t *testing.T, dir, name string) {
		path := ParsePath(dir).Resolve(name)
		for range len(path) + 1 {
			if path != "" && !path.Dir().Contains(path) {
				t.Fatalf("%q is not in its folder %q", path, path.Dir())
			}
			path = path.Dir()
		}
		if path != path.Dir() {
			t.Fatalf("going up never ends at %q", path)
		}
	})
}

package tree

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	posix, mac, windows := Rules{}, Rules{FoldsCase: true}, Rules{FoldsCase: true, Windows: true}
	tests := []struct {
		name        string
		rules       Rules
		paths, want []string
	}{
		{"ordinary", posix, []string{"a/b.go", "A/B.go", "é 日:?", "100%", ".gitignore"}, nil},
		{"way out", posix, []string{"../x", "/etc/x", "a/./b", ""}, []string{"%2E./x", "%/etc/x", "a/%2E/b", "%~2"}},
		{"bytes", posix, []string{"a\x00b", "a\nb", `a\b`, "\xff"}, []string{"a%00b", "a%0Ab", "a%5Cb", "%FF"}},
		{"git", posix, []string{".git/config", "s/.GIT/h", "git~1/c", ".g\u200cit/c", "w/.git"},
			[]string{"%2Egit/config", "s/%2EGIT/h", "%67it~1/c", "%2Eg\u200cit/c", "w/%2Egit"}},
		{"file against folder", posix, []string{"a", "a/b"}, []string{"a~2", "a/b"}},
		{"own name first", posix, []string{"a\x00", "a%00"}, []string{"a%00~2", "a%00"}},
		{"versions", posix, []string{"a.go", "a.go", "a~2.go", ".env", ".env"}, []string{"a.go", "a~3.go", "a~2.go", ".env", ".env~2"}},
		{"case twins", mac, []string{"A.go", "a.go", "Src/a", "src/b"}, []string{"A.go", "a~2.go", "Src/a", "Src/b"}},
		{"Unicode twins", mac, []string{"\u00e9", "e\u0301"}, []string{"\u00e9", "e\u0301~2"}},
		{"reserved", windows, []string{"nul.txt", "COM1", "a:b", "x./y ", "common"}, []string{"%6Eul.txt", "%43OM1", "a%3Ab", "x%2E/y%20", "common"}},
	}
	for _, test := range tests {
		if test.want == nil {
			test.want = test.paths
		}
		if got := test.rules.Names(test.paths); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("a|a/b|A|../c|.git/x|a", true, true)
	f.Add(strings.Repeat("é", 300)+".go|"+strings.Repeat("d/", 2000)+"x|%long", false, false)
	f.Fuzz(func(t *testing.T, paths string, foldsCase, windows bool) {
		rules := Rules{FoldsCase: foldsCase, Windows: windows}
		names := rules.Names(strings.Split(paths, "|"))
		files := map[string]bool{}
		for _, name := range names {
			tooLong := func(element string) bool { return len(element) > 255 }
			elements := strings.Split(name, "/")
			if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, "\x00\n\\") || files[rules.key(name)] ||
				slices.ContainsFunc(elements, isGit) || slices.ContainsFunc(elements, tooLong) {
				t.Fatalf("%q is illegal or given twice", name)
			}
			files[rules.key(name)] = true
		}
		for _, name := range names {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				if files[rules.key(dir)] {
					t.Fatalf("%q is both a file and a folder", dir)
				}
			}
		}
	})
}

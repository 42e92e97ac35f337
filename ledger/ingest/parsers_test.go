package ingest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
)

func TestScriptPaths(t *testing.T) {
	for _, c := range []struct {
		dir          evidence.Path
		script, want string
	}{
		{"/home/u/app", "go test ./x && sed -i 's/a/b/' x.go; echo $((4 / 2))", ""},
		{"/home/u/app", "cat /etc/hosts >/tmp/x", "/etc/hosts /tmp/x"},
		{"/home/u/app", `rm -rf ~ "$HOME"/a ${HOME}/b ~other`, "/home/u /home/u /a /home/u/b /home/u/app/~other"},
		{"/home/u/app", "rm -r ../lib a/../../b", "/home/u/lib /home/u/b"},
		{"/home/u/app", "cd /srv/x/y && rm -r ../z", "/srv/x/y /home/u/z /srv/x/z"},
		{"/home/u/app", "cd; rm -r app", "/home/u"},
		{"/home/u/app", "rm -r /srv/ap*/x --from=/opt/{a,b}", "/srv /opt"},
		{"/home/u/app", `rm -r "/srv/My App/x" /srv/Your\ App`, "/srv/My /srv/My App/x /srv/Your App"},
		{"/home/u/app", "rm -rf $UNSET/*", "/"},
		{"/home/u/app", "ls /", ""},
		{"/home/u/app", "curl https://example.com/a/b", ""},
		{"C:/Users/u/app", `Remove-Item D:\data, ..\lib, $env:USERPROFILE\x, /c/y`, "D:/data C:/Users/u/lib C:/Users/u/x C:/y"},
	} {
		var got []string
		for path := range scriptPaths(c.script, c.dir, c.dir.Home()) {
			got = append(got, string(path))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.script, got, c.want)
		}
	}
}

func FuzzScriptPaths(f *testing.F) {
	f.Add(`cd "../a b" && rm -rf ~/x/* $V/ '`, "/home/u/app")
	f.Add(`rd \\host\share\.. %USERPROFILE%`, `C:\Users\u`)
	f.Fuzz(func(t *testing.T, script, folder string) {
		dir := evidence.ParsePath(folder)
		for path := range scriptPaths(script, dir, dir.Home()) {
			if !strings.HasPrefix(string(path), "/") && !path.Windows() {
				t.Errorf("%q is not absolute", path)
			}
		}
	})
}

// The pieces of a line are in order, whole ones are JSON, and nothing but padding lies outside them.
func FuzzPieces(f *testing.F) {
	for _, seed := range []string{`{"a":1}{"b":"}{"}`, `{"a":"to{"b":"\\"}`, "{}\x00\x00 {\"a", `{"a":[{"b":1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		outside, end := []byte{}, 0
		for piece, whole := range pieces(line, span{0, len(line)}) {
			if piece.from < end || piece.to <= piece.from || whole && !json.Valid(piece.of(line)) {
				t.Fatalf("bad piece %v", piece)
			}
			outside, end = append(outside, line[end:piece.from]...), piece.to
		}
		if rest := bytes.Trim(slices.Concat(outside, line[end:]), "\ufeff\x00 \t\r\n"); len(rest) > 0 {
			t.Errorf("%q is in no piece", rest)
		}
	})
}

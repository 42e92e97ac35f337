package scan

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence/redact"
	"example.com/recover/evidence/redact/redacttest"
	"example.com/recover/reports/bundle"
	"example.com/recover/reports/identity"
)

func gzipped(content string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	w.Write([]byte(content))
	w.Close()
	return out.String()
}

func tarred(header tar.Header, content string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	header.Size = int64(len(content))
	w.WriteHeader(&header)
	w.Write([]byte(content))
	w.Close()
	return out.String()
}

func zipped(name, content string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	member, _ := w.Create(name)
	member.Write([]byte(content))
	w.Close()
	return out.String()
}

func newTestScanner() *Scanner {
	return New(redact.Redactor{}, identity.Set{"orchid": identity.Host, "my": identity.User})
}

func spell(s *Scanner) []string {
	var lines []string
	for _, f := range s.Report().Findings {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(f.Path, ":", f.Line, " ", f.Kind, " ", f.Detail)))
	}
	return lines
}

func TestContent(t *testing.T) {
	token := redacttest.New(1).Token()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a\n" + token)
	deep := "x"
	for range deepest + 1 {
		deep = gzipped(deep)
	}
	packed := gzipped(tarred(tar.Header{Name: "package/a.js"}, "\n"+token))
	for _, tt := range []struct {
		name, content string
		want          []string
	}{
		{"clean", "GET https://x.test/home/page, /home/user/x, /home/$USER, ~/x, my-home-page-1, orchids", nil},
		{"secret", "a\nb " + token + "\n", []string{"f:2 secret github-pat"}},
		{"UTF-16", wide, []string{"f:2 secret github-pat"}},
		{"home paths", "/home/kim\n\"C:\\\\Users\\\\kim\"\nfile:///Users/kim/a\nprojects/-Users-kim-shop\n\x00/root/go",
			[]string{"f:1 home_path", "f:2 home_path", "f:3 home_path", "f:4 home_path", "f:5 home_path"}},
		{"identity", "built on Orchid.local", []string{"f:1 identity host"}},
		{"npm package", packed, []string{"f!package/a.js:2 secret github-pat"}},
		{"archive in an archive", zipped("m@v1/in.bin", packed), []string{"f!m@v1/in.bin!package/a.js:2 secret github-pat"}},
		{"owner", tarred(tar.Header{Name: "a", Uname: "orchid"}, ""), []string{"f:0 identity host"}},
		{"link", tarred(tar.Header{Name: "a", Typeflag: tar.TypeSymlink, Linkname: "/home/kim/a"}, ""), []string{"f!a:0 home_path"}},
		{"after a tar's end", tarred(tar.Header{Name: "a"}, "") + token, []string{"f:1 secret github-pat"}},
		{"secret as a name", zipped(token, "x"), []string{"f![REDACTED:github-pat]:0 secret github-pat"}},
		{"packed repository", zipped("p/.git/config", "x"), []string{"f!p/.git:0 leftover"}},
		{"bundle", bundle.Signature, []string{"f:0 bundle"}},
		{"record", `{"recover_event":1,"kind":"run","session":"s","workspace":"/w","time":"2026-01-01T00:00:00Z","command":"ls","outcome":"success"}` + "\n",
			[]string{"f:0 agent_record events"}},
		{"cut archive", packed[:len(packed)/2], []string{"f:0 unread damaged or encrypted"}},
		{"xz", "\xfd7zXZ\x00…", []string{"f:0 unread xz, 7z and rar are not opened"}},
		{"too deep", deep, []string{"f:0 unread nested too deep"}},
	} {
		s := newTestScanner()
		s.newDescent(t.Context()).content("f", strings.NewReader(tt.content), 0)
		if got := spell(s); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestArchiveBombIsRefused(t *testing.T) {
	s := newTestScanner()
	d := s.newDescent(t.Context())
	d.allowance = 0
	d.content("f", strings.NewReader(gzipped(gzipped(strings.Repeat("\n", 4<<20)))), 0)
	if got, want := spell(s), []string{"f:0 unread unpacks to too much"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSecretsOnChunkEdgesAreFoundOnce(t *testing.T) {
	token := redacttest.New(2).Token()
	for _, before := range []int{chunkSize - overlap - 10, chunkSize - overlap, chunkSize - 10, chunkSize - len(token), 2*chunkSize - 10} {
		s := newTestScanner()
		s.newDescent(t.Context()).content("f", strings.NewReader(strings.Repeat("\n", before)+token), 0)
		if got, want := spell(s), []string{fmt.Sprintf("f:%d secret github-pat", before+1)}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	token := redacttest.New(3).Token()
	for name, content := range map[string]string{"p/.git/config": token, "p/a.go.orig": "", "p/sub/.env": token, "p/b.zip": zipped("c", token), "outside": token} {
		os.MkdirAll(filepath.Dir(name), 0o700)
		os.WriteFile(name, []byte(content), 0o600)
	}
	os.Symlink("../outside", "p/link")
	s := newTestScanner()
	if err := s.Path(t.Context(), "p"); err != nil {
		t.Fatal(err)
	}
	want := []string{"p/a.go.orig:0 leftover", "p/b.zip!c:1 secret github-pat", "p/sub/.env:1 secret github-pat"}
	if got := spell(s); !slices.Equal(got, want) || !slices.Equal(s.Report().Skipped, []string{"p/.git"}) {
		t.Errorf("got %q, skipped %q", got, s.Report().Skipped)
	}
}

func FuzzContent(f *testing.F) {
	f.Add(gzipped(tarred(tar.Header{Name: "a~"}, "/home/kim")))
	f.Add(zipped("a", "-home-kim-x"))
	f.Add(tarred(tar.Header{Name: "a/.git/b"}, "\xff\xfea\x00"))
	f.Fuzz(func(t *testing.T, content string) {
		s := newTestScanner()
		d := s.newDescent(t.Context())
		d.allowance = 1 << 20
		d.content("f", strings.NewReader(content), 0)
		for _, found := range s.Report().Findings {
			if found.Line < 0 || found.Kind == "" {
				t.Errorf("finding %v", found)
			}
		}
	})
}

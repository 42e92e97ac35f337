package ingest_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/ledger/internal/toy"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	io.WriteString(w, text)
	w.Close()
	return out.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return string(w.EncodeAll([]byte(text), nil))
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestRecordsAsPeopleHaveThem(t *testing.T) {
	t.Parallel()
	nuls, torn := strings.Repeat("\x00", 500), `{"Toy":1,"Text":"cut`
	for name, c := range map[string]struct {
		file, events string
		problems     int
	}{
		"clean":                       {clean, cleanEvents, 0},
		"CRLF":                        {strings.ReplaceAll(clean, "\n", "\r\n"), cleanEvents, 0},
		"BOM":                         {"\ufeff" + clean, cleanEvents, 0},
		"UTF-16":                      {utf16(unicode.LittleEndian, strings.ReplaceAll(clean, "\n", "\r\n")), cleanEvents, 0},
		"UTF-16, big-endian":          {utf16(unicode.BigEndian, clean), cleanEvents, 0},
		"blank lines":                 {"\n \n" + strings.ReplaceAll(clean, "\n", "\n\n"), cleanEvents, 0},
		"gzip":                        {gzipped(clean), cleanEvents, 0},
		"zstd in two frames":          {zstded(start+callA) + zstded(doneA+callB+doneB), cleanEvents, 0},
		"no final line break":         {strings.TrimSpace(clean), cleanEvents, 0},
		"one line for all":            {strings.ReplaceAll(clean, "\n", ""), cleanEvents, 0},
		"a result before its call":    {start + doneA + callA + callB + doneB, cleanEvents, 0},
		"a document":                  {"{\n \"Toy\": 1,\n \"Text\": \"all\"\n}\n", "all", 0},
		"NULs between records":        {nuls + start + callA + nuls + doneA + callB + doneB + nuls, cleanEvents, 3},
		"NULs over a part of a call":  {start + callA[:20] + nuls + callA[30:] + callB + doneB, "? ? b+ok", 3},
		"a stray message":             {start + callA + "warning: disk full\n" + doneA + callB + doneB, cleanEvents, 1},
		"a torn last line":            {clean + torn, cleanEvents + " ~", 1},
		"a torn result":               {start + callA + doneA[:25] + "\n" + callB + doneB, "a b+ok", 1},
		"a torn call":                 {start + torn + "\n" + callB + doneB, "? b+ok", 1},
		"a record after a torn one":   {start + torn + callB + doneB, "? b+ok", 1},
		"a tear in a tear":            {start + callA + doneA[:25] + torn + "\n" + callB + doneB, "a ? b+ok", 1},
		"a tear after an inner value": {start + `{"Toy":1,"Inner":` + callB, "?", 1},
		"too deep":                    {start + `{"Toy":1,"Inner":` + strings.Repeat("[", 1e6) + "\n" + callB, "? b", 1},
		"gzip that is cut short":      {gzipped(clean)[:len(gzipped(clean))-4], cleanEvents, 1},
		"gzip with a wrong checksum":  {gzipped(clean)[:len(gzipped(clean))-8] + "12345678", cleanEvents + " ?", 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "renamed.txt", c.file)
			s.ingest()
			s.expect(c.events)
			if got := s.problems(); got != c.problems {
				t.Errorf("%d problems, want %d", got, c.problems)
			}
			s.Readers = []evidence.Reader{toy.Reader{Rev: 1}}
			s.expect(c.events) // after indexing again
		})
	}
}

func TestKeepsEveryByte(t *testing.T) {
	file := "\ufeff" + start + "\x00\x00junk\xff\r\n\n" + callA + `{"Toy`
	binary := gzipped("a side file is kept as it is")
	s := newSite(t, "a.jsonl", file, "sides/b", binary, "sides/empty", "", "notes.txt", "not a record")
	s.ingest()
	if got := s.stored(); !slices.Equal(got, []string{file, binary, ""}) {
		t.Errorf("stored %q", got)
	}
}

func TestLongRecords(t *testing.T) {
	t.Parallel()
	overlong := `{"Toy":1,"Padding":"` + strings.Repeat("x", ingest.MaxRecord+ledger.PackSize) + "\"}\n"
	noise := make([]byte, ledger.PackSize*3/2) // which does not fit one row
	rand.NewChaCha8([32]byte{}).Read(noise)
	file := start + toy.Lines(toy.Record{Text: "fits", Padding: base64.StdEncoding.EncodeToString(noise)}) + overlong + callB
	s := newSite(t, "a.jsonl", file)
	if summary := s.ingest(); len(summary.Problems) != 1 || summary.Problems[0].Kind != evidence.OverLimit || summary.Problems[0].Line != 3 {
		t.Errorf("problems: %+v", summary.Problems)
	}
	s.expect("fits ? b")
	if s.stored()[0] != file {
		t.Error("the stored bytes differ")
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, reason string }{
		"by the reader": {start + callA + toy.Lines(toy.Record{Text: "reject"}), "line 3: /Text: not allowed"},
		"a bomb":        {zstded(start) + strings.Repeat(zstded(strings.Repeat(" ", 1<<20)+"\n"), 2000), "it expands to more than"},
	} {
		s := newSite(t, "bad", c.file, "good", clean)
		if summary := s.ingest(); len(summary.Refused) != 1 || !strings.HasPrefix(summary.Refused[0].Reason, c.reason) {
			t.Errorf("%s: refused %+v", name, summary.Refused)
		}
		if got := s.stored(); !slices.Equal(got, []string{clean}) {
			t.Errorf("%s: stored %d sources", name, len(got))
		}
	}
}

const database = "SQLite format 3\x00 password=planted rows:"

// home has one of everything, and things that must not be stored.
func home(prefix string) (files []string) {
	withSide := toy.Call("b", 3)
	withSide.Side = "backup"
	object := gitobj.Blob("shadowed")
	var loose bytes.Buffer
	w := zlib.NewWriter(&loose)
	io.WriteString(w, "blob 8\x00shadowed")
	w.Close()
	for i, text := range []string{
		".toy/sessions/2026/b.jsonl", start + toy.Lines(withSide),
		".toy/sessions/newer-format.jsonl", "{}\n",
		".toy/sessions/private.json", "hidden.jsonl",
		".toy/sessions/hidden.jsonl", clean + "planted",
		".toy/sides/backup", "old",
		".toy/toy.db", database + toy.Lines(toy.Start("d", "/w")) + callA,
		".toy/toy.db-wal", doneA,
		".toy/shadow/w/objects/" + object.ID()[:2] + "/" + object.ID()[2:], loose.String(),
		".toy/shadow/w/config", "planted",
		".toy/auth.json", `{"Toy":1,"Text":"planted"}`,
		"Documents/outside.jsonl", `{"Toy":1,"Text":"planted"}`,
	} {
		if i%2 == 0 {
			text = prefix + text
		}
		files = append(files, text)
	}
	return files
}

func tarred(files []string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for pair := range slices.Chunk(files, 2) {
		header := &tar.Header{Name: pair[0], Size: int64(len(pair[1])), Mode: 0o644}
		if target, isLink := strings.CutPrefix(pair[1], "=> "); isLink {
			header.Typeflag, header.Linkname, header.Size = tar.TypeLink, target, 0
		}
		w.WriteHeader(header)
		io.WriteString(w, pair[1][:header.Size])
	}
	w.Close()
	return out.String()
}

func zipped(files []string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(files, 2) {
		member, _ := w.Create(pair[0])
		io.WriteString(member, pair[1])
	}
	w.Close()
	return out.String()
}

func TestHomes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files []string
		path  string
		own   bool
	}{
		"the user's":           {home(""), "", true},
		"the user's, by name":  {home(""), ".", true},
		"a copy":               {home("copy/"), "copy", false},
		"a copy further down":  {home("disk/odd [name]/me/"), "disk", false},
		"a store":              {home("copy/"), "copy/.toy", false},
		"a zip":                {[]string{"a", zipped(home("me/"))}, "a", false},
		"a compressed tar":     {[]string{"a", zstded(tarred(home("./")))}, "a", false},
		"a tar that climbs up": {[]string{"a", tarred(home("../../"))}, "a", false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.files...)
			if s.User.Home, s.Paths = filepath.ToSlash(s.folder), nil; c.path != "" {
				s.Paths = []string{s.path(c.path)}
			}
			if summary := s.ingest(); summary.GitObjects != 1 || len(summary.Skipped) > 0 {
				t.Errorf("summary: %+v", summary)
			}
			s.expect("a+ok b+old")
			if stored := s.stored(); len(stored) != 4 || strings.Contains(strings.Join(stored, ""), "planted") {
				t.Errorf("stored %q", stored)
			}
			s.inspect(func(l *ledger.Ledger) {
				if workspaces, _ := l.Workspaces(); len(workspaces) != 1 || workspaces[0].Own != c.own || workspaces[0].Sessions != 2 {
					t.Errorf("workspaces: %+v", workspaces)
				}
			})
			before, _ := os.ReadFile(s.Ledger)
			s.ingest()
			if after, _ := os.ReadFile(s.Ledger); len(after) != len(before) || len(s.stored()) != 4 {
				t.Error("a second ingest added something")
			}
			if beside, _ := os.ReadDir(filepath.Dir(s.Ledger)); len(beside) != 1 {
				t.Errorf("left beside the ledger: %v", beside)
			}
		})
	}
}

func TestLooseFilesInATarWithHardLinks(t *testing.T) {
	call := toy.Call("a", 1)
	call.Side = "second"
	s := newSite(t, "a.tgz", gzipped(tarred([]string{"x.jsonl.gz", gzipped(start + toy.Lines(call)), "sides/first", "same", "sides/second", "=> sides/first"})))
	s.Paths = []string{s.path("a.tgz")}
	s.ingest()
	s.expect("a+same")
}

func TestDatabaseAsPath(t *testing.T) {
	s := newSite(t, "renamed", database+clean, "foreign", "SQLite format 3\x00 other")
	s.Paths = []string{s.path("renamed"), s.path("foreign")}
	if summary := s.ingest(); len(summary.Skipped) != 1 {
		t.Errorf("skipped %v", summary.Skipped)
	}
	s.expect(cleanEvents)
}

func TestNothingFound(t *testing.T) {
	s := newSite(t, "notes.txt", "text", "package.json", `{"name":"x"}`)
	_, err := run(t.Context(), s.Request, nil)
	if failure, ok := errors.AsType[*ingest.NothingFoundError](err); !ok || !strings.Contains(failure.Error(), filepath.ToSlash(s.folder)) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(s.Ledger); err == nil {
		t.Error("a ledger was made")
	}
}

func TestRootAndSince(t *testing.T) {
	other := toy.Lines(toy.Start("u", "/other"))
	s := newSite(t, "here", clean, "old", start+toy.Lines(toy.Call("old", 1)), "other", other+toy.Lines(toy.Call("other", 1)),
		"reaches", toy.Lines(toy.Start("v", "/other"), toy.Record{Time: 9, Text: "rm", Script: "rm -r ../w"}))
	s.Root, s.Since = "/w", time.Now().Add(-time.Hour)
	check(t, os.Chtimes(s.path("old"), time.Time{}, s.Since.Add(-time.Hour)))
	if summary := s.ingest(); summary.LeftOut != 2 {
		t.Errorf("left out %d", summary.LeftOut)
	}
	s.expect(cleanEvents + " rm")
	s.Root, s.Since = "", time.Time{}
	if summary := s.ingest(); summary.Agents[0].New != 2 {
		t.Errorf("then: %+v", summary.Agents)
	}
}

func TestEndangered(t *testing.T) {
	s := newSite(t, "kept/file", "x", "gone/.git/HEAD", "x")
	gone := evidence.ParsePath(s.path("gone"))
	s.write(".toy/sessions/a.jsonl", toy.Lines(toy.Start("a", gone), toy.Start("b", evidence.ParsePath(s.path("kept")))))
	for _, want := range [][]evidence.Path{nil, {gone}, {gone}} { // as someone else's records, as one's own, and once stored
		plan, err := ingest.Prepare(t.Context(), s.Request)
		check(t, err)
		if got := plan.Endangered(t.Context()); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		check(t, plan.CheckSpace())
		if plan.Estimate = 1 << 62; plan.CheckSpace() == nil {
			t.Error("there is room for four exabytes")
		}
		plan.Close()
		if s.User.Home != "" {
			s.ingest()
		}
		s.User.Home = filepath.ToSlash(s.folder)
	}
}

func TestEstimateCountsTheCopyOfADatabase(t *testing.T) {
	plan, err := ingest.Prepare(t.Context(), newSite(t, ".toy/toy.db", database+clean).Request)
	check(t, err)
	defer plan.Close()
	if plan.Estimate < 2*plan.Bytes || plan.Bytes == 0 {
		t.Errorf("%d bytes are to be written for %d", plan.Estimate, plan.Bytes)
	}
}

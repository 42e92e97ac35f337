//go:build unix

package ingest_test

import (
	"os"
	"path"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func init() {
	childRoles["cramped"] = func(room int) func(int64) {
		unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(room), Max: uint64(room)})
		return func(int64) {}
	}
}

func TestNoRoomToWrite(t *testing.T) {
	for _, room := range []int{0, 64 << 10, 400 << 10} {
		s, finish := busySite(t)
		info, err := os.Stat(s.Ledger)
		check(t, err)
		if output, err := s.child("cramped", int(info.Size())+room); err == nil || len(output) == 0 {
			t.Fatalf("with room for %d: %v: %s", room, err, output)
		}
		finish()
	}
}

func TestOddFiles(t *testing.T) {
	for _, dir := range []string{"loose", ".toy/sessions"} {
		s := newSite(t, dir+"/a.jsonl", start+callA+doneA, dir+"/locked.jsonl", "", "elsewhere/b.jsonl", start+callB+doneB)
		outside := newSite(t, "secret.jsonl", start+`{"Toy":1,"Text":"planted"}`)
		check(t, unix.Mkfifo(s.path(dir+"/fifo.jsonl"), 0o600))
		check(t, os.Chmod(s.path(dir+"/locked.jsonl"), 0))
		for link, target := range map[string]string{
			"self.jsonl": "self.jsonl", "up": ".", "broken.jsonl": "nothing", "out.jsonl": outside.path("secret.jsonl"),
			"moved": map[string]string{"loose": "../elsewhere", ".toy/sessions": "../../elsewhere"}[dir],
		} {
			check(t, os.Symlink(target, s.path(dir+"/"+link)))
		}
		want := []string{"broken.jsonl", "fifo.jsonl", "locked.jsonl", "out.jsonl", "self.jsonl", "up"}
		if os.Geteuid() == 0 { // who may read anything
			want = slices.Delete(want, 2, 3)
		}
		var skipped []string
		for _, file := range s.ingest().Skipped {
			skipped = append(skipped, path.Base(file.Path))
		}
		if s.expect(cleanEvents); !slices.Equal(skipped, want) {
			t.Errorf("%s: skipped %q", dir, skipped)
		}
		s.Paths = []string{s.path(dir + "/fifo.jsonl")}
		if _, err := run(t.Context(), s.Request, nil); err == nil {
			t.Error("a FIFO was taken as a path")
		}
	}
}

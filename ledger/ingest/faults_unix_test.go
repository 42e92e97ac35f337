//go:build unix

package ingest_test

import (
	"os"
	"path"
	"slices"
	"syscall"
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

// dropRoot makes permissions count, since root may read anything.
func dropRoot(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	if err := syscall.Seteuid(nobody); err != nil {
		t.Skipf("cannot give up root: %v", err)
	}
	t.Cleanup(func() { check(t, syscall.Seteuid(0)) })
	t.Setenv("TMPDIR", "/tmp") // root's own may be private
}

func TestOddFiles(t *testing.T) {
	dropRoot(t)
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

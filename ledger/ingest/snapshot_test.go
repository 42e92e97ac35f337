package ingest_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/snapshot"
	"example.com/recover/ledger"
	"example.com/recover/ledger/timeline"
)

func (s *site) snapshotFacts(name string) map[evidence.Path][]evidence.Fact {
	s.Readers, s.Snapshot, s.Root, s.Taken = []evidence.Reader{snapshot.Reader{}}, s.path(name), "/src/app", 5000
	s.ingest()
	s.ingest()
	facts := map[evidence.Path][]evidence.Fact{}
	s.inspect(func(l *ledger.Ledger) {
		for event, err := range timeline.Events(s.Context(), l, s.Readers, timeline.Selection{Roots: []evidence.Path{"/src/app"}}) {
			if check(s, err); event.Time() != 5000 {
				s.Errorf("an event is dated %v", event.Time())
			}
			for _, action := range event.Actions {
				seen := action.(evidence.Observe)
				facts[seen.Path] = append(facts[seen.Path], seen.Fact)
			}
		}
	})
	return facts
}

func TestSnapshotOfAFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes and links")
	}
	huge := strings.Repeat("x", snapshot.MaxContent+1)
	s := newSite(t, "run.sh", "\ufeffa\r\n", "sub/binary", "\xff\x00", "empty", "", "huge", huge, ".git/config", "no")
	check(t, os.Chmod(s.path("run.sh"), 0o755))
	check(t, os.Symlink("run.sh", s.path("link")))
	want := map[evidence.Path][]evidence.Fact{
		"/src/app/run.sh":     {evidence.WholeView("\ufeffa\r\n", 0), evidence.Mode{Executable: true}},
		"/src/app/sub/binary": {evidence.WholeView("\xff\x00", 0), evidence.Mode{}},
		"/src/app/empty":      {evidence.WholeView("", 0), evidence.Mode{}},
		"/src/app/huge":       {evidence.Digest{Algorithm: evidence.SHA256, Hex: fmt.Sprintf("%x", sha256.Sum256([]byte(huge)))}, evidence.Mode{}},
	}
	if got := s.snapshotFacts("."); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestSnapshotOfAnArchive(t *testing.T) {
	for member, want := range map[string]evidence.Path{
		"app/a": "/src/app/a", "app-1.2/a": "/src/app/a", "package/a": "/src/app/a", "lib/a": "/src/app/lib/a", "../../a": "/src/app/a",
	} {
		if got := newSite(t, "tgz", gzipped(tarred([]string{member, "x"}))).snapshotFacts("tgz"); len(got[want]) != 2 {
			t.Errorf("%s: got %v", member, got)
		}
	}
	if got := newSite(t, "zip", zipped([]string{"a", "x"})).snapshotFacts("zip"); len(got["/src/app/a"]) != 1 {
		t.Errorf("a zip with no modes gave %v", got)
	}
}

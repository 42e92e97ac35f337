package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

func TestRevisionsAreTheLastBeforeTheMomentAndTheEnd(t *testing.T) {
	body := numbered("a", 100)
	s := story{}.write("b", body)
	for i := range 40 {
		if i == 20 {
			s = s.sh("rm a b")
			body = numbered("c", 5)
		}
		s = s.write("a", fmt.Sprintf("%sv%d\n", body, i))
	}
	s = s.do(evidence.Attach{Path: root.Resolve("a"), Content: "rebuilt\n"})
	all := s.replay(t, replay.Options{Keep: func(string) bool { return true }}).Histories[0].Versions
	var kept []int
	for _, r := range s.replay(t, replay.Options{}).Revisions {
		if r.Path != "a" {
			continue
		}
		if kept = append(kept, r.Version); r.After != all[r.Version].File.Content {
			t.Errorf("version %d has the text %q", r.Version, r.After)
		}
	}
	if want := []int{14, 15, 16, 17, 18, 19, 36, 37, 38, 39, 40, 41}; !slices.Equal(kept, want) {
		t.Errorf("kept %v, want %v", kept, want)
	}
}

func TestRevisionsGiveWayToNewerOnes(t *testing.T) {
	var s story
	big := strings.Repeat("x", 5<<20) + "\nshared\nlines\n"
	for i := range 8 {
		s = s.write(fmt.Sprint(i), big).write(fmt.Sprint(i), big+"more\n")
	}
	var kept string
	for _, r := range s.replay(t, replay.Options{}).Revisions {
		if r.Version == 1 {
			kept += r.Path
		}
	}
	if kept != "4567" {
		t.Errorf("kept the old text of the files %s", kept)
	}
}

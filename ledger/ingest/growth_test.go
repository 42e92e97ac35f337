package ingest_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/ledger/internal/toy"
)

func TestChangesBetweenIngests(t *testing.T) {
	t.Parallel()
	big, bigEvents := long("x", 1)
	edited := strings.Replace(clean, `"Text":"a"`, `"Text":"c"`, 1)
	lateEdit := big[:len(big)-4] + "!\"}\n"
	for name, c := range map[string]struct {
		first, second string
		stored        []string
		events        string
	}{
		"touched":               {clean, clean, []string{clean}, cleanEvents},
		"grown":                 {start + callA, clean, []string{clean}, cleanEvents},
		"a torn line completed": {start + callA[:20], clean, []string{clean}, cleanEvents},
		"an open line ended":    {start + strings.TrimSpace(callA), clean, []string{clean}, cleanEvents},
		"shrunk":                {clean, start + callA, []string{clean, start + callA}, cleanEvents},
		"replaced by a stub":    {clean, start + toy.Lines(toy.Call("c", 9)), []string{clean, start + toy.Lines(toy.Call("c", 9))}, cleanEvents + " c"},
		"changed and grown":     {clean, edited + "\n", []string{clean, edited + "\n"}, "c+ok b+ok"},
		"many packs, grown":     {big, big + callB, []string{big + callB}, bigEvents + " b"},
		"many packs, changed":   {big, lateEdit, []string{big, lateEdit}, bigEvents},
	} {
		for wrapping, wrap := range map[string]func(string) string{"plain": strings.Clone, "compressed": zstded} {
			t.Run(name+", "+wrapping, func(t *testing.T) {
				s := newSite(t, "a", wrap(c.first))
				s.ingest()
				s.write("a", wrap(c.second))
				check(t, os.Chtimes(s.path("a"), time.Time{}, time.Now().Add(time.Hour)))
				s.ingest()
				if got := s.stored(); !slices.Equal(got, c.stored) {
					t.Errorf("stored %.100q", got)
				}
				if s.expect(c.events); s.problems() != 0 {
					t.Error("a problem is left")
				}
			})
		}
	}
}

func TestSummaryCountsOnlyWhatIsAdded(t *testing.T) {
	s := newSite(t, "a", start+callA, "b", start+callB, "sides/x", "side")
	s.ingest()
	s.write("a", clean)
	s.write("copy of b", start+callB)
	want := ingest.AgentSummary{Agent: "toy", Grown: 1, Unchanged: 3, Bytes: int64(len(doneA + callB + doneB)), Entries: 3}
	if got := s.ingest().Agents; !slices.Equal(got, []ingest.AgentSummary{want}) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestUnchangedFilesAreNeitherReadNorWritten(t *testing.T) {
	s := newSite(t, "a", clean)
	s.ingest()
	before, _ := os.ReadFile(s.Ledger)
	info, _ := os.Stat(s.path("a"))
	s.write("a", strings.ReplaceAll(clean, "ok", "no"))
	check(t, os.Chtimes(s.path("a"), time.Time{}, info.ModTime()))
	s.ingest()
	if after, _ := os.ReadFile(s.Ledger); !bytes.Equal(before, after) {
		t.Error("the ledger changed")
	}
}

func TestARevisedReaderIndexesTheStoredBytes(t *testing.T) {
	s := newSite(t, "a", clean+toy.Lines(toy.Record{Text: "later", Time: 9}), "sides/x", "side")
	s.ingest()
	s.expect(cleanEvents)
	stored := s.stored()
	check(t, os.RemoveAll(s.folder))
	s.Readers = []evidence.Reader{toy.Reader{Rev: 1}}
	if s.expect(cleanEvents + " later"); !slices.Equal(s.stored(), stored) {
		t.Error("the sources changed")
	}
}

// shy has the toy's stores and claims nothing.
type shy struct{ toy.Reader }

func (shy) Agent() string                 { return "shy" }
func (shy) Claim([]byte) evidence.Framing { return evidence.NotMine }

func TestANewReaderClaimsWhatWasOnlyStored(t *testing.T) {
	s := newSite(t, ".toy/sessions/a.jsonl", clean)
	s.Readers = []evidence.Reader{shy{}}
	if s.ingest(); s.events() != "" || s.problems() != 1 {
		t.Errorf("events %q, %d problems", s.events(), s.problems())
	}
	s.Readers = append(s.Readers, toy.Reader{})
	if s.expect(cleanEvents); s.problems() != 0 {
		t.Error("the problem is left")
	}
	s.inspect(func(l *ledger.Ledger) {
		if _, err := eventNames(l, []evidence.Reader{shy{}}); err == nil {
			t.Error("records of an unknown agent were passed over in silence")
		}
	})
}

func TestASideFileThatArrivesLate(t *testing.T) {
	s := newSite(t, "a", callA)
	if s.ingest(); s.events("/w") != "" {
		t.Error("the workspace is known too early")
	}
	s.write("sides/workspace", "/w")
	if s.ingest(); s.events("/w") != "a" {
		t.Error("the records were not indexed again")
	}
}

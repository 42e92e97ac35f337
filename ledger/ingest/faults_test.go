package ingest_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/ledger/internal/toy"
)

// childRoles are what the test binary can do as a process of its own. Each prepares an ingest and gives its progress function.
var childRoles = map[string]func(amount int) func(int64){
	"plain": func(int) func(int64) { return func(int64) {} },
	"killed": func(after int) func(int64) {
		var steps atomic.Int64
		return func(int64) {
			if self, _ := os.FindProcess(os.Getpid()); steps.Add(1) == int64(after) {
				self.Kill()
				select {}
			}
		}
	},
}

func TestMain(m *testing.M) {
	if len(os.Args) != 6 || os.Args[1] != "child" {
		os.Exit(m.Run())
	}
	ingest.CheckpointOften()
	amount, _ := strconv.Atoi(os.Args[3])
	request := ingest.Request{Ledger: os.Args[4], Paths: os.Args[5:], Readers: []evidence.Reader{toy.Reader{}}}
	if _, err := run(context.Background(), request, childRoles[os.Args[2]](amount)); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func (s *site) child(role string, amount int) ([]byte, error) {
	return exec.Command(os.Args[0], "child", role, strconv.Itoa(amount), s.Ledger, s.folder).CombinedOutput()
}

// busySite has a ledger that holds one session, and more to ingest. Finish checks that a fault cost nothing.
func busySite(t *testing.T) (s *site, finish func()) {
	s = newSite(t, "0", start+callA[:20])
	s.ingest()
	s.write("0", clean)
	files, events := []string{clean}, []string{cleanEvents}
	random := rand.NewChaCha8([32]byte{})
	for i := range 40 {
		noise := make([]byte, 20<<10)
		random.Read(noise)
		name := fmt.Sprint(100 + i)
		files, events = append(files, start+toy.Lines(toy.Record{Text: name, Time: evidence.Time(100 + i), Padding: fmt.Sprintf("%x", noise)})), append(events, name)
		s.write(name, files[i+1])
	}
	return s, func() {
		t.Helper()
		if stored := s.stored(); !strings.HasPrefix(stored[0], start+callA[:20]) {
			t.Error("what was stored before is lost")
		}
		s.ingest()
		if s.expect(strings.Join(events, " ")); !slices.Equal(s.stored(), files) || s.unfinished() {
			t.Error("running again did not give the same sources")
		}
	}
}

func (s *site) unfinished() (unfinished bool) {
	s.inspect(func(l *ledger.Ledger) { unfinished, _ = l.Unfinished() })
	return unfinished
}

func TestKilled(t *testing.T) {
	t.Parallel()
	for _, after := range []int{1, 8, 20, 33, 41} {
		s, finish := busySite(t)
		if output, err := s.child("killed", after); err == nil || len(output) > 0 {
			t.Fatalf("after %d: the child was not killed: %s", after, output)
		}
		finish()
	}
}

func TestInterrupted(t *testing.T) {
	big, _ := long("x", 3)
	s := newSite(t, "big", big)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := run(ctx, s.Request, func(int64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if part := s.stored()[0]; !s.unfinished() || len(part) == len(big) || !strings.HasPrefix(big, part) {
		t.Errorf("%d of %d bytes are stored", len(part), len(big))
	}
	if s.ingest(); !slices.Equal(s.stored(), []string{big}) || s.unfinished() {
		t.Error("running again did not complete the source")
	}
}

func TestProcessesOnOneLedger(t *testing.T) {
	t.Parallel()
	s, finish := busySite(t)
	for range 2 { // the second time they also race to make it
		var children sync.WaitGroup
		for range 3 {
			children.Go(func() {
				if output, err := s.child("plain", 0); err != nil {
					t.Errorf("%v: %s", err, output)
				}
			})
		}
		children.Wait()
		finish()
		check(t, os.Remove(s.Ledger))
	}
}

func TestFilesThatChangeWhileTheyAreRead(t *testing.T) {
	t.Parallel()
	big, _ := long("x", 3)
	for name, change := range map[string]func(path string) error{
		"grows":    func(path string) error { return os.WriteFile(path, []byte(big+callB), 0o600) },
		"shrinks":  func(path string) error { return os.Truncate(path, ledger.PackSize+100) },
		"vanishes": os.Remove,
	} {
		s := newSite(t, "big", big)
		once := sync.OnceFunc(func() { change(s.path("big")) })
		_, err := run(t.Context(), s.Request, func(int64) { once() })
		check(t, err)
		first := s.stored()[0]
		if len(first) < ledger.PackSize || !strings.HasPrefix(big+callB, first) {
			t.Errorf("%s: stored %d bytes", name, len(first))
		}
		s.write("big", big+callB)
		if s.ingest(); !slices.Equal(s.stored(), []string{big + callB}) {
			t.Errorf("%s: running again did not complete the source", name)
		}
	}
}

func TestAFileThatVanishesBeforeItsTurn(t *testing.T) {
	s := newSite(t, "a", clean, "b", start)
	plan, err := ingest.Prepare(t.Context(), s.Request)
	check(t, err)
	defer plan.Close()
	check(t, os.Remove(s.path("b")))
	if summary, err := plan.Run(t.Context(), func(int64) {}); err != nil || len(summary.Skipped) != 1 {
		t.Errorf("got %+v, %v", summary, err)
	}
	s.expect(cleanEvents)
}

func TestTheLedgerAmongItsInput(t *testing.T) {
	s := newSite(t, "a", clean)
	s.Ledger = s.path("toy.db")
	s.ingest()
	if summary := s.ingest(); len(summary.Skipped) > 0 || len(s.stored()) != 1 {
		t.Errorf("got %+v", summary)
	}
}

func TestDamageIsNeverReplayedAsWhole(t *testing.T) {
	t.Parallel()
	call := toy.Call("c", 5)
	call.Side = "backup"
	s := newSite(t, "a", clean, "b", toy.Lines(toy.Start("u", "/w"), call), "sides/backup", "old")
	s.ingest()
	want := s.events("/w")
	sound, err := os.ReadFile(s.Ledger)
	check(t, err)
	var used []int
	for at := 16 << 10; at < len(sound); at++ { // past the schema
		if sound[at] != 0 {
			used = append(used, at)
		}
	}
	random, detected := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		damaged, at := bytes.Clone(sound), used[random.IntN(len(used))]
		switch random.IntN(8) {
		case 0:
			damaged = damaged[:at]
		case 1:
			clear(damaged[at&^4095:][:4096])
		default:
			damaged[at] ^= 1 << random.IntN(8)
		}
		check(t, os.WriteFile(s.Ledger, damaged, 0o600))
		got := ""
		l, err := ledger.Open(t.Context(), s.Ledger)
		if err == nil {
			got, err = eventNames(l, s.Readers, "/w")
			l.Close()
		}
		if err != nil {
			detected++
		}
		if err == nil && got != want || err != nil && !errors.Is(err, ledger.ErrDamaged) {
			t.Errorf("damage at %d: got %q, %v", at, got, err)
		}
	}
	if detected < 100 {
		t.Errorf("only %d of the faults had any effect", detected)
	}
}

func TestSalvage(t *testing.T) {
	t.Parallel()
	big, bigEvents := long("x", 2)
	s := newSite(t, "big", big)
	s.ingest()
	s.write("small", clean)
	s.ingest()
	blob := gitobj.Blob("kept")
	s.inspect(func(l *ledger.Ledger) {
		_, err := l.KeepObjects(toy.Objects{blob}, []string{blob.ID()})
		check(t, errors.Join(err, l.SetBase("/w", []byte("base"))))
	})
	db, err := sql.Open("sqlite", s.Ledger)
	check(t, err)
	_, err = db.Exec("UPDATE blobs SET frame = zeroblob(100) WHERE id = 1") // the first pack
	check(t, errors.Join(err, db.Close()))
	file, _ := os.ReadFile(s.Ledger)

	rescue := newSite(t)
	rescue.Paths = []string{s.Ledger}
	if summary := rescue.ingest(); len(summary.Skipped) != 1 || summary.GitObjects != 1 {
		t.Errorf("summary: %+v", summary)
	}
	if got := rescue.events("/w"); !strings.Contains(got, cleanEvents) || !strings.Contains(got, "?") || !strings.HasSuffix(got, bigEvents[strings.Index(bigEvents, "x7"):]) {
		t.Errorf("events are %q", got)
	}
	rescue.inspect(func(l *ledger.Ledger) {
		if base, _ := l.Base("/w"); string(base) != "base" {
			t.Errorf("the base is %q", base)
		}
	})
	if after, _ := os.ReadFile(s.Ledger); !bytes.Equal(after, file) {
		t.Error("the damaged ledger was written to")
	}
}

func TestSalvageOfALedgerThatWasCutShort(t *testing.T) {
	s, _ := busySite(t)
	s.ingest()
	info, err := os.Stat(s.Ledger)
	check(t, errors.Join(err, os.Truncate(s.Ledger, info.Size()*4/5)))
	if _, err := ledger.Open(t.Context(), s.Ledger); !errors.Is(err, ledger.ErrDamaged) {
		t.Errorf("opening it gave %v", err)
	}
	rescue := newSite(t)
	rescue.Paths = []string{s.Ledger}
	if summary := rescue.ingest(); len(summary.Skipped) == 0 || !strings.Contains(rescue.events(), "a+ok b+ok") || !strings.Contains(rescue.events(), "101") {
		t.Errorf("got %q after %+v", rescue.events(), summary.Skipped)
	}
}

//go:build unix

package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// job is a command line that a fault may strike. Each writes below the folder "place", or to the ledger.
type job struct {
	line string
	// marker is the file whose presence says that the job is done. Without one, it can always be repeated.
	marker string
	// folder exists beforehand, and mine are the user's files.
	folder string
	mine   files
	// fresh says that there is no ledger yet.
	fresh bool

	input, want files
}

func forEachJob(t *testing.T, test func(*testing.T, job)) {
	t.Parallel()
	noise := make([]byte, 20<<10)
	rand.NewChaCha8([32]byte{}).Read(noise)
	work := newStory().write("a.txt", "first\n").write("src/b.txt", fmt.Sprintf("%x\n", noise)).edit("a.txt", "first\n", "second\n").write("src/c.txt", fmt.Sprintf("%X\n", noise))
	// The ledger holds the last copy of the first calls.
	seed := newSandbox(t, recorders["claude"].home(recorders["claude"].record("s", work.calls[:2])))
	seed.must("ingest copy")
	stored, err := os.ReadFile(seed.path("ledger.db"))
	check(t, err)
	for name, j := range map[string]job{
		"first ingest":         {line: "ingest more.jsonl", fresh: true},
		"later ingest":         {line: "ingest more.jsonl"},
		"replay":               {line: "replay --out place/out", marker: "out/coverage.json"},
		"replay into a folder": {line: "replay --out place/out", marker: "out/coverage.json", folder: "place/out"},
		"bundle":               {line: "bundle --out place/bag.tar.zst", marker: "bag.tar.zst"},
		"bundle into a folder": {line: "bundle --out place/bag", marker: "bag/bagit.txt", folder: "place/bag"},
		"restore":              {line: "restore --replace --to place", mine: files{"place/a.txt": "mine\n", "place/other.txt": "also mine\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j.input = files{"more.jsonl": recorders["codex"].record("t", work.calls[2:]), "ledger.db": string(stored)}
			if maps.Copy(j.input, j.mine); j.fresh {
				delete(j.input, "ledger.db")
			}
			j.line += " --root " + storyRoot
			undisturbed := j.start(t)
			undisturbed.must(j.line)
			j.want = j.result(undisturbed)
			test(t, j)
		})
	}
}

func (j job) start(t *testing.T) sandbox {
	s := newSandbox(t, j.input)
	check(t, os.MkdirAll(s.path(j.folder), 0o700))
	return s
}

// result leaves out the dated folders in which a restore keeps the user's files.
func (j job) result(s sandbox) files {
	if strings.HasPrefix(j.line, "ingest") {
		s.must("replay --out place --root " + storyRoot)
	}
	result := s.read("place")
	maps.DeleteFunc(result, func(name, _ string) bool { return strings.HasPrefix(name, ".recover-kept-") })
	return result
}

// finish checks what a fault has left, and that the same command line then completes the job.
func (j job) finish(s sandbox) {
	s.t.Helper()
	if end := s.try("verify"); end.code != 0 && !(j.fresh && strings.Contains(end.output, "there is no ledger")) {
		s.t.Fatalf("verify: %v", end)
	}
	left := s.read("place")
	for name, text := range left {
		if whole, ok := j.want[name]; ok && text != whole && text != j.mine["place/"+name] {
			s.t.Fatalf("%s is half written", name)
		}
	}
	_, done := left[j.marker]
	if !done {
		s.must(j.line)
	}
	got := j.result(s)
	maps.DeleteFunc(got, func(name, _ string) bool { return done && strings.HasPrefix(name, litter) })
	if wrong := differences(got, j.want); wrong != nil {
		s.t.Fatalf("%v differ from those of an undisturbed run; the fault left %v", wrong, slices.Sorted(maps.Keys(left)))
	}
	for name, text := range j.mine {
		if !slices.Contains(slices.Collect(maps.Values(s.read("place"))), text) {
			s.t.Fatalf("%s is lost", name)
		}
	}
}

const litter = ".recover-partial-"

func (s sandbox) expectNoLitter() {
	s.t.Helper()
	for name := range s.read(".") {
		if strings.Contains(name, litter) {
			s.t.Errorf("%s was left behind", name)
		}
	}
}

// capped runs a command line under limits, each in the words of ulimit.
func (s sandbox) capped(line string, limits ...string) ending {
	script := "ulimit " + strings.Join(limits, " && ulimit ") + ` && exec recover "$@"`
	return s.wait(s.command("sh", append([]string{"-c", script, "sh"}, arguments(line)...)...))
}

// A cap on the size of files makes writes fail midway as a full disk does, and needs no privileges.
func TestNoRoomToWrite(t *testing.T) {
	forEachJob(t, func(t *testing.T, j job) {
		for blocks := 0; ; blocks = 3*blocks + 1 {
			s := j.start(t)
			end := s.capped(j.line, fmt.Sprint("-f ", blocks))
			s.expectNoLitter()
			if j.finish(s); end.code == 0 && blocks > 0 {
				return
			}
			if end.code != exitFailed || !strings.Contains(end.output, "recover: ") {
				t.Fatalf("with room for %d blocks: %v", blocks, end)
			}
		}
	})
}

func TestBesideOtherProcessesOnTheLedger(t *testing.T) {
	forEachJob(t, func(t *testing.T, j job) {
		s := j.start(t)
		elsewhere := strings.ReplaceAll(recorders["events"].record("u", shortStory().calls), storyRoot, "/elsewhere")
		s.write(files{"other.jsonl": elsewhere})
		var processes sync.WaitGroup
		for _, line := range []string{j.line, "ingest other.jsonl", "run other.jsonl --out one", "run other.jsonl --out two"} {
			processes.Go(func() {
				if end := s.try(line); end.code != 0 {
					t.Errorf("%s: %v", line, end)
				}
			})
		}
		processes.Wait()
		if wrong := append(differences(s.read("one"), s.read("two")), differences(s.read("one/tree"), shortStory().truth)...); wrong != nil {
			t.Errorf("%v differ", wrong)
		}
		j.finish(s)
	})
}

func TestDamagedLedgerIsRefusedAndCanBeSalvaged(t *testing.T) {
	t.Parallel()
	noise := make([]byte, 100<<10)
	rand.NewChaCha8([32]byte{}).Read(noise)
	work := shortStory().write("big.txt", fmt.Sprintf("%x\n", noise))
	last := len(work.calls) - 1
	s := newSandbox(t, files{"a.jsonl": recorders["claude"].record("s", work.calls[:last]), "b.jsonl": recorders["codex"].record("t", work.calls[last:])})
	s.must("ingest a.jsonl")
	s.must("ingest b.jsonl")
	damaged := []byte(s.read(".")["ledger.db"])
	damaged[len(damaged)-50<<10] ^= 1 // within the big file
	s.write(files{"ledger.db": string(damaged)})
	for line, code := range map[string]int{
		"verify": exitCheckFailed, "replay --out out": exitFailed, "restore --to out": exitFailed, "bundle --out out": exitFailed, "report --out out": exitFailed, "grep x": exitFailed,
	} {
		if end := s.try(line); end.code != code || !strings.Contains(end.output, "damaged") || len(s.read("out")) > 0 {
			t.Errorf("%s: %v", line, end)
		}
	}
	s.must("ingest --ledger new.db ledger.db")
	s.must("replay --ledger new.db --out out")
	if lost := differences(s.read("out/tree"), work.truth); !slices.Equal(lost, []string{"big.txt"}) || s.coverage("out").Summary.Exact {
		t.Errorf("%v differ; %+v", lost, s.coverage("out").Summary)
	}
}

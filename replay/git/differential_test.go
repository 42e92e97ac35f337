package git_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitstore/gittest"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var (
	seeds     = flag.Int("seeds", 8, "random histories to compare with git")
	firstSeed = flag.Int("first-seed", 1, "the first of them")
)

var (
	somePaths = []string{"a.txt", "b.txt", "src/c.go", "src/d.go", "src/deep/e.go", "new/f.txt", "new/g h.txt", "debug.log", "build/out.js", "größe.md"}
	someVerbs = []string{
		"add PATH", "add PATH", "add -A", "add .", "add -u", "add src", "add *.go", "add -f PATH", "-C src add .",
		"commit -m MESSAGE", "commit -q -m MESSAGE", "commit -am MESSAGE", "commit -am MESSAGE", "commit --amend --no-edit", "commit -m MESSAGE -- PATH",
		"checkout -- PATH", "checkout PATH", "checkout -- .", "checkout HEAD -- PATH", "checkout HEAD~1 -- src", "checkout BRANCH -- PATH",
		"checkout -b BRANCH", "switch -c BRANCH", "checkout BRANCH", "checkout BRANCH", "switch BRANCH", "checkout -f BRANCH", "checkout -", "checkout HEAD~1",
		"restore PATH", "restore --staged PATH", "restore -SW .", "restore --source=HEAD~1 src", "restore . :!src",
		"reset", "reset PATH", "reset --hard", "reset --hard HEAD~1", "reset --soft HEAD~1", "reset HEAD~1", "reset --hard BRANCH",
		"clean -f", "clean -fd", "clean -fdq", "clean -fdxq", "clean -fdXq", "clean -fq", "clean -fq new", "clean -n", "clean -fdq -e *.txt",
		"stash", "stash", "stash -u", "stash -k", "stash push -- PATH", "stash pop", "stash pop", "stash apply", "stash pop --index", "stash drop",
		"mv PATH PATH", "mv PATH src", "mv src/deep deeper", "rm PATH", "rm -f PATH", "rm --cached PATH", "rm -rf src",
		"merge BRANCH", "merge --no-ff BRANCH", "merge --abort", "cherry-pick BRANCH", "revert --no-edit HEAD", "rebase BRANCH", "rebase --abort", "branch BRANCH",
		"merge --squash BRANCH", "checkout --theirs PATH", "checkout --ours PATH", "cherry-pick --abort",
		"status", "status --short", "status -sb", "status --porcelain -uall", "-C src status -s", "diff", "diff --cached", "diff HEAD", "diff --stat", "diff -- PATH",
		"log --oneline -3", "log -1", "rev-parse HEAD", "show", "log -p -2", "log --stat -3", "show HEAD:PATH", "ls-files",
	}
	// branchingVerbs get half of the histories far enough for merges to matter.
	branchingVerbs = []string{
		"commit -am MESSAGE", "commit -am MESSAGE", "commit -qam MESSAGE", "add -A", "checkout -b topic", "checkout main", "checkout topic",
		"merge main", "merge topic", "rebase BRANCH", "cherry-pick BRANCH", "revert --no-edit HEAD~1", "merge --abort", "stash", "stash pop",
	}
)

// TestAgainstGit runs random commands in a real repository and in models that are told more or less about them.
// What a model calls exact must be the real bytes, and what it calls absent must not be there.
func TestAgainstGit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the histories use file modes")
	}
	exact, total := 0, 0
	chosen := []int{22, 66, 86, 145, 205, 483, 512, 546} // each of these once showed a fault
	for i := range *seeds {
		chosen = append(chosen, *firstSeed+i)
	}
	for _, seed := range chosen {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := newHistory(t, uint64(seed))
			for i := range 50 {
				h.step(uint64(i))
				e, n := h.compare()
				exact, total = exact+e, total+n
			}
		})
	}
	t.Logf("with a base and full records, %d of %d files were exact", exact, total)
	if exact*100 < total*80 {
		t.Error("that is too few for the comparison to mean much")
	}
}

type history struct {
	t      testing.TB
	seed   uint64
	rng    *rand.Rand
	real   *gittest.Repo
	models []*model
	log    []string
}

func newHistory(t testing.TB, seed uint64) *history {
	h := &history{t: t, seed: seed, rng: rand.New(rand.NewPCG(seed, 0)), real: gittest.New(t)}
	h.real.Commit("First", ".gitignore", "*.log\nbuild/\n", "a.txt", h.content(), "src/c.go", h.content())
	h.real.Commit("Second", "a.txt", h.content(), "b.txt", h.content(), "src/d.go", h.content(), "src/deep/e.go", h.content())
	remote := h.real.Bare()
	for _, base := range []string{remote, ""} {
		for _, told := range []told{everything, exitOnly, outputOnly} {
			m := newModel(t, h.real, base)
			m.told = told
			h.models = append(h.models, m)
		}
	}
	return h
}

func (h *history) content() string {
	var content strings.Builder
	for i := range 12 {
		if fmt.Fprintf(&content, "line %d\n", i); h.rng.IntN(6) == 0 {
			fmt.Fprintf(&content, "extra %d\n", h.rng.IntN(1000))
		}
	}
	return content.String() + []string{"", "", "\n\n", "end", " \n"}[h.rng.IntN(5)]
}

func (h *history) pick(from ...string) string { return from[h.rng.IntN(len(from))] }

func (h *history) step(number uint64) {
	h.rng = rand.New(rand.NewPCG(h.seed, number+1))
	h.real.Seconds += 10
	path := h.pick(somePaths...)
	at := root.Resolve(path)
	switch roll := h.rng.IntN(100); {
	case roll < 27:
		content := h.content()
		if old, err := os.ReadFile(h.real.Path(path)); err == nil && roll < 15 {
			content = strings.Replace(string(old), fmt.Sprintf("line %d\n", h.rng.IntN(12)), h.pick("", "\n", fmt.Sprintln("step", number)), 1)
		}
		h.real.Write(path, content)
		h.everywhere("write "+path, world.Write{Path: at, Text: text.Exact(content)})
	case roll < 30:
		os.Remove(h.real.Path(path))
		h.everywhere("remove "+path, world.Remove{Path: at})
	case roll < 36:
		if content, err := os.ReadFile(h.real.Path(path)); err == nil {
			h.everywhere("read "+path, world.Observe{Path: at, Fact: evidence.WholeView(string(content), 0)})
		}
	default:
		verbs := someVerbs
		if h.seed%2 == 0 && roll < 80 {
			verbs = branchingVerbs
		}
		args := strings.Fields(h.pick(verbs...))
		for i := range args {
			args[i] = strings.NewReplacer("PATH", h.pick(somePaths...), "BRANCH", h.pick("main", "main", "topic"), "MESSAGE", fmt.Sprint("Step ", len(h.log))).Replace(args[i])
		}
		output, code := h.real.Try(args...)
		h.log = append(h.log, fmt.Sprintf("git %s (exit %d)", strings.Join(args, " "), code))
		for i, m := range h.models {
			if printed, exact := m.record(args, output, code).Stdout.Exact(); exact && code == 0 && printed != output {
				h.fail("model %d printed %q, and git %q", i, printed, output)
			}
		}
	}
}

func (h *history) everywhere(what string, effect world.Effect) {
	h.log = append(h.log, what)
	for _, m := range h.models {
		m.event(evidence.Opaque{})
		m.disk.Apply(effect)
	}
}

// compare counts the first model's exact files.
func (h *history) compare() (exact, total int) {
	for _, path := range append([]string{"deeper/e.go", "src/a.txt", "src/f.txt"}, somePaths...) {
		want, err := os.ReadFile(h.real.Path(path))
		for i, m := range h.models {
			got, proven := m.disk.Read(root.Resolve(path)).Exact()
			switch {
			case proven && (err != nil || got != string(want)):
				h.fail("model %d has %s as %q, and git has %q (%v)", i, path, got, want, err)
			case err == nil && m.disk.Stat(root.Resolve(path)).Kind == world.Absent && i < 3 && !h.models[i].lostTrack:
				h.fail("model %d has no %s", i, path)
			case i == 0 && err == nil:
				if total++; proven {
					exact++
				}
			}
		}
	}
	return exact, total
}

func (h *history) fail(format string, args ...any) {
	h.t.Fatalf("%s\n%s", fmt.Sprintf(format, args...), strings.Join(h.log, "; "))
}

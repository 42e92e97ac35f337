package patch

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func TestUnified(t *testing.T) {
	type tree = map[string]string
	const change = "--- a/d/f\n+++ b/d/f\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n"
	const other = "--- a/g\n+++ b/g\n@@ -1 +1 @@\n-x\n+y\n"
	abc := tree{"d/f": "a\nb\nc\n"}
	for _, c := range []struct {
		name, diff   string
		options      UnifiedOptions
		before, want tree
		err          error
	}{
		{"strip one", change, UnifiedOptions{Strip: 1}, abc, tree{"d/f": "a\nB\nc\n"}, nil},
		{"base name", change, UnifiedOptions{Strip: BaseName}, tree{"f": "a\nb\nc\n"}, tree{"f": "a\nB\nc\n"}, nil},
		{"target", change, UnifiedOptions{Target: "/w/t"}, tree{"t": "a\nb\nc\n"}, tree{"t": "a\nB\nc\n"}, nil},
		{"reverse", change, UnifiedOptions{Strip: 1, Reverse: true}, tree{"d/f": "a\nB\nc\n"}, abc, nil},
		{"offset", change, UnifiedOptions{Strip: 1}, tree{"d/f": "0\na\nb\nc\n"}, tree{"d/f": "0\na\nB\nc\n"}, nil},
		{"git ties line 1 to the start", change, UnifiedOptions{Strip: 1, Git: true}, tree{"d/f": "0\na\nb\nc\n"}, tree{"d/f": "0\na\nb\nc\n"}, ErrConflict},
		{"fuzz is doubted", change, UnifiedOptions{Strip: 1}, tree{"d/f": "z\nb\nc\n"}, tree{"d/f": "?z\nB\nc\n"}, nil},
		{"patch keeps what fitted", other + change, UnifiedOptions{Strip: 1}, tree{"d/f": "a\nb\nc\n", "g": "z\n"}, tree{"d/f": "a\nB\nc\n", "g": "z\n"}, ErrConflict},
		{"git keeps nothing", change + other, UnifiedOptions{Strip: 1, Git: true}, abc, abc, ErrConflict},
		{"create", "--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n\\ No newline at end of file\n", UnifiedOptions{Strip: 1}, tree{}, tree{"n": "x"}, nil},
		{"delete", "--- a/g\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n", UnifiedOptions{Strip: 1}, tree{"g": "x\n"}, tree{}, nil},
		{"rename", "diff --git a/g b/d/h\nsimilarity index 100%\nrename from g\nrename to d/h\n", UnifiedOptions{Strip: 1, Git: true}, tree{"g": "x\n"}, tree{"d/h": "x\n"}, nil},
		{"the name that exists", "--- g.orig\n+++ g\n@@ -1 +1 @@\n-x\n+y\n", UnifiedOptions{}, tree{"g": "x\n"}, tree{"g": "y\n"}, nil},
		{"outside the folder", "--- a/../g\n+++ b/../g\n@@ -1 +1 @@\n-x\n+y\n", UnifiedOptions{Strip: 1}, tree{}, tree{}, ErrUnplaced},
		{"another format", "1c1\n< x\n---\n> y\n", UnifiedOptions{Target: "/w/g"}, tree{"g": "x\n"}, tree{"g": "x\n"}, ErrUnplaced},
	} {
		disk := exactFiles(c.before)
		c.options.Dir = root
		effects, err := Unified(c.diff, c.options, disk)
		disk.apply(effects)
		if !errors.Is(err, c.err) || !maps.Equal(disk.contents(), c.want) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, disk.contents(), err, c.want, c.err)
		}
	}
}

func TestUnifiedModeAndUnknownBase(t *testing.T) {
	const diff = "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-x\n+y\n"
	disk := files{"f": text.Unknown()}
	effects, err := Unified(diff, UnifiedOptions{Dir: root, Strip: 1, Git: true}, disk)
	if fragments := disk.apply(effects); err != nil || !slices.Equal(fragments, []string{diff}) || !disk["f"].IsUnknown() {
		t.Errorf("got fragments %q, text %q, %v", fragments, describe(disk["f"]), err)
	}
	if last := effects[len(effects)-1]; last != (world.SetMode{Path: "/w/f", Executable: true}) {
		t.Errorf("the last effect is %v", last)
	}
}

// TestUnifiedAgainstPrograms applies random diffs to drifted files. The model gives the program's bytes, or doubt.
func TestUnifiedAgainstPrograms(t *testing.T) {
	for _, program := range []string{"git", "patch"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	dir, random, exact := t.TempDir(), rand.New(rand.NewPCG(1, 2)), 0
	run := func(input string, args ...string) (string, bool) {
		command := exec.Command(args[0], args[1:]...)
		command.Dir, command.Stdin = dir, strings.NewReader(input)
		command.Env = []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
		output, err := command.Output()
		return string(output), err == nil
	}
	put := func(name string, lines []string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(lines, "")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const rounds = 120
	for round := range rounds {
		base := mutated(random, nil, 40)
		drifted := mutated(random, base, random.IntN(3))
		put("old", base)
		put("new", mutated(random, base, 1+random.IntN(3)))
		put("f", drifted)
		diff, _ := run("", "git", "diff", "--no-index", fmt.Sprint("-U", 1+random.IntN(3)), "old", "new")
		_, hunks, changed := strings.Cut(diff, "\n@@")
		if !changed {
			continue
		}
		diff = "--- a/f\n+++ b/f\n@@" + hunks
		args := [][]string{{"git", "apply"}, {"patch", "-p1", "-f"}}[round%2]
		_, ok := run(diff, args...)
		want, _ := os.ReadFile(filepath.Join(dir, "f"))
		disk := files{"f": text.Exact(strings.Join(drifted, ""))}
		effects, err := Unified(diff, UnifiedOptions{Dir: root, Strip: 1, Git: args[0] == "git"}, disk)
		disk.apply(effects)
		if got, proven := disk["f"].Exact(); proven && (got != string(want) || ok != (err == nil)) {
			t.Errorf("%s on %q:\n%s\n got %q, %v\nwant %q, ok %v", args[0], drifted, diff, got, err, want, ok)
		} else if proven {
			exact++
		}
	}
	if exact < rounds*2/3 {
		t.Errorf("only %d of %d results were exact", exact, rounds)
	}
}

// mutated inserts and deletes lines from a small alphabet, so that context repeats.
func mutated(random *rand.Rand, lines []string, changes int) []string {
	grows := len(lines) == 0
	lines = slices.Clone(lines)
	for range changes {
		if at := random.IntN(len(lines) + 1); grows || at == len(lines) || random.IntN(2) == 0 {
			lines = slices.Insert(lines, at, fmt.Sprintln(random.IntN(4)))
		} else {
			lines = slices.Delete(lines, at, at+1)
		}
	}
	return lines
}

func FuzzUnified(f *testing.F) {
	f.Add("a\nb\nc\n", "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", true, false)
	f.Add("x", "diff --git a/f b/g\nrename from f\nrename to g\n--- a/f\n+++ b/g\n@@ -1 +1 @@\n-x\n\\ No newline at end of file\n+y\n", false, true)
	f.Fuzz(func(t *testing.T, content, diff string, git, reverse bool) {
		effects, err := Unified(diff, UnifiedOptions{Dir: root, Strip: 1, Git: git, Reverse: reverse}, files{"f": text.Exact(content)})
		if err != nil && git && len(effects) > 0 {
			t.Errorf("a failed git apply left %v", effects)
		}
	})
}

package diff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/recover/replay"
)

func TestVersions(t *testing.T) {
	old := &replay.File{Content: "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12"}
	new := &replay.File{Content: "one\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n"}
	want := File{Path: "f", Added: 2, Removed: 2, Patch: "diff --git a/f b/f\n--- a/f\n+++ b/f\n" +
		"@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n@@ -9,4 +9,4 @@\n 9\n 10\n 11\n-12\n\\ No newline at end of file\n+12\n"}
	if got := Versions("f", old, new); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestLongFileGetsASmallDiff(t *testing.T) {
	lines := make([]string, 100_000)
	for i := range lines {
		lines[i] = fmt.Sprintln(i)
	}
	old := &replay.File{Content: strings.Join(lines, "")}
	lines[10], lines[90_000] = lines[90_000], lines[10]
	if got := Versions("f", old, &replay.File{Content: strings.Join(lines, "")}); got.Added != 2 || got.Removed != 2 {
		t.Errorf("+%d -%d", got.Added, got.Removed)
	}
}

func TestMissingFileIsNotADeletion(t *testing.T) {
	diffs, unknown := Trees([]replay.File{{Path: "a", Content: "x"}}, []replay.File{{Path: "a", Label: replay.Label{Status: replay.Missing}}})
	if len(diffs) > 0 || !slices.Equal(unknown, []string{"a"}) {
		t.Errorf("got %v, %v", diffs, unknown)
	}
}

func TestGitAppliesEveryDiff(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a\n", "a\n", "a\n", "a\n", "b\n", "c\r\n", "\n", "-- x\n", "\xff\x00\n", "end"}
	var sides [2][]replay.File
	for i := range 400 {
		name := fmt.Sprint([]string{"f", "d/a b", "é"}[i%3], i)
		for side := range sides {
			var content strings.Builder
			for range random.IntN(1 << random.IntN(7)) {
				content.WriteString(pieces[random.IntN(len(pieces))])
			}
			if random.IntN(8) > 0 {
				sides[side] = append(sides[side], replay.File{Path: name, Content: content.String()})
			}
		}
	}
	dir := t.TempDir()
	for _, step := range [][2][]replay.File{{nil, sides[0]}, sides} {
		var patch strings.Builder
		diffs, _ := Trees(step[0], step[1])
		for _, diff := range diffs {
			patch.WriteString(diff.Patch)
		}
		apply := exec.Command("git", "apply", "--whitespace=nowarn")
		apply.Dir, apply.Stdin = dir, strings.NewReader(patch.String())
		apply.Env = []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
		if out, err := apply.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		for _, file := range step[1] {
			if got, err := os.ReadFile(filepath.Join(dir, file.Path)); err != nil || string(got) != file.Content {
				t.Fatalf("%s: got %q, %v; want %q", file.Path, got, err, file.Content)
			}
		}
	}
}

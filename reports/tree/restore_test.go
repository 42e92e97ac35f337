package tree

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/recover/replay"
)

func recovered(path, content string) replay.File {
	return replay.File{Path: path, Content: content, Label: replay.Label{Status: replay.Recovered}}
}

func populate(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func restore(t *testing.T, dir string, opts RestoreOptions, files ...replay.File) map[string]Action {
	t.Helper()
	plan, err := PlanRestore(dir, files, opts)
	must(t, err)
	must(t, plan.Apply(t.Context()))
	actions := map[string]Action{}
	for _, step := range plan.Steps {
		actions[step.Path] = step.Action
	}
	return actions
}

func TestRestoreOnlyFillsIn(t *testing.T) {
	before := map[string]string{"same": "s", "differs": "mine", "file": "f", "folder/x": "x", ".git/HEAD": "h"}
	dir := populate(t, before)
	gappy := recovered("gappy", "g")
	gappy.Gaps = []replay.Gap{{Line: 1}}
	got := restore(t, dir, RestoreOptions{}, recovered("a/new", "n"), recovered("same", "s"), recovered("differs", "ours"),
		recovered("file/x", ""), recovered("folder", ""), recovered(".git/config", ""), recovered("../out", ""),
		gappy, replay.File{Path: "a/new/gone", Label: replay.Label{Status: replay.Missing}})
	want := map[string]Action{"a/new": Create, "same": Same, "differs": Differs, "file/x": Blocked, "folder": Blocked,
		".git/config": Blocked, "../out": Blocked, "gappy": HasGaps, "a/new/gone": NoContent}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	before["a/new"] = "n"
	if after := contents(t, dir); !maps.Equal(after, before) {
		t.Errorf("the folder holds %v", after)
	}
}

func TestReplaceKeepsEveryEarlierFile(t *testing.T) {
	dir := populate(t, map[string]string{".gitignore": "first"})
	opts := RestoreOptions{Replace: true, Now: time.Date(2026, 11, 3, 14, 5, 0, 0, time.UTC)}
	restore(t, dir, opts, recovered(".gitignore", "second"))
	restore(t, dir, opts, recovered(".gitignore", "third"))
	const keep = ".recover-kept-2026-11-03-140500"
	want := map[string]string{".gitignore": "third", keep + "/files/.gitignore": "first", keep + "-2/files/.gitignore": "second",
		keep + "/.gitignore": "*\n", keep + "-2/.gitignore": "*\n"}
	if got := contents(t, dir); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestOlderVersionReplacesNothingUnasked(t *testing.T) {
	dir := populate(t, map[string]string{"a": "mine"})
	older := replay.File{Path: "a", Content: "older", Label: replay.Label{Status: replay.Reconstructed, Confidence: replay.Partial}}
	if got := restore(t, dir, RestoreOptions{Replace: true}, older)["a"]; got != Differs {
		t.Errorf("got %s", got)
	}
	if got := restore(t, dir, RestoreOptions{Replace: true, WithGaps: true}, older)["a"]; got != Replace {
		t.Errorf("got %s when asked", got)
	}
}

func TestRestoreFollowsNoLink(t *testing.T) {
	dir, outside := populate(t, map[string]string{".git/HEAD": "h"}), t.TempDir()
	for name, target := range map[string]string{"out": outside, "in": ".git", "dangling": filepath.Join(outside, "x")} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip("cannot make links here:", err)
		}
	}
	for path, action := range restore(t, dir, RestoreOptions{Replace: true}, recovered("out/x", ""), recovered("in/HEAD", ""), recovered("dangling", "")) {
		if action != Blocked {
			t.Errorf("%s: %s", path, action)
		}
	}
	if len(contents(t, outside)) > 0 || !maps.Equal(contents(t, dir), map[string]string{".git/HEAD": "h"}) {
		t.Error("something was written")
	}
	if _, err := PlanRestore(filepath.Join(dir, "in", "hooks"), nil, RestoreOptions{}); err == nil {
		t.Error("a target inside .git was accepted")
	}
}

func TestFileThatAppearsAfterThePlanSurvives(t *testing.T) {
	dir := t.TempDir()
	plan, err := PlanRestore(dir, []replay.File{recovered("a", "ours")}, RestoreOptions{})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "a"), []byte("mine"), 0o600))
	if err := plan.Apply(t.Context()); err == nil || !maps.Equal(contents(t, dir), map[string]string{"a": "mine"}) {
		t.Errorf("got %v and %v", err, contents(t, dir))
	}
}

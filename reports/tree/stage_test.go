package tree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// contents reads every regular file below dir.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, name))
			found[name] = string(content)
		}
		return err
	})
	must(t, err)
	return found
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStageShowsNothingUntilPublished(t *testing.T) {
	for name, out := range map[string]string{"new": filepath.Join(t.TempDir(), "a", "out"), "empty": t.TempDir()} {
		t.Run(name, func(t *testing.T) {
			stage, err := NewStage(out)
			must(t, err)
			must(t, stage.WriteFiles(t.Context(), "tree", []File{{Name: "bin/run", Content: "x", Executable: true}}))
			must(t, stage.Write("done", func(io.Writer) error { return nil }))
			must(t, CheckEmpty(out))
			must(t, stage.Publish("done"))
			must(t, stage.Close())
			if got := contents(t, out); !maps.Equal(got, map[string]string{"tree/bin/run": "x", "done": ""}) {
				t.Errorf("got %v", got)
			}
			folder, _ := os.Stat(out)
			script, _ := os.Stat(filepath.Join(out, "tree/bin/run"))
			if runtime.GOOS != "windows" && (folder.Mode().Perm() != 0o700 || script.Mode()&0o100 == 0) {
				t.Errorf("modes are %v and %v", folder.Mode(), script.Mode())
			}
			if _, err := NewStage(out); !errors.Is(err, ErrNotEmpty) {
				t.Errorf("a second stage gave %v", err)
			}
		})
	}
}

func TestInterruptedStageLeavesNothing(t *testing.T) {
	parent := t.TempDir()
	stage, err := NewStage(filepath.Join(parent, "out"))
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := stage.WriteFiles(ctx, "tree", []File{{Name: "a"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	must(t, stage.Close())
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestOnlyUnchangedLeftoversAreCleared(t *testing.T) {
	for _, edited := range []bool{false, true} {
		out := t.TempDir()
		left := filepath.Join(out, "tree", "a")
		must(t, errors.Join(os.Mkdir(filepath.Dir(left), 0o700), os.WriteFile(left, nil, 0o600), os.Mkdir(filepath.Join(out, arrived+"tree"), 0o700)))
		if edited {
			must(t, os.Chtimes(left, time.Time{}, time.Now().Add(time.Hour)))
		}
		stage, err := NewStage(out)
		if err == nil {
			must(t, stage.Close())
		}
		if _, kept := contents(t, out)["tree/a"]; kept != edited || errors.Is(err, ErrNotEmpty) != edited {
			t.Errorf("edited: %v; kept: %v; %v", edited, kept, err)
		}
	}
}

func TestOfTwoStagesOfOneOutputOnlyTheLaterIsPublished(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	var stages [2]*Stage
	for i := range stages {
		var err error
		stages[i], err = NewStage(out)
		must(t, err)
		defer stages[i].Close()
		must(t, stages[i].Write("done", func(io.Writer) error { return nil }))
	}
	must(t, os.MkdirAll(stages[0].Path(), 0o700)) // as a writer that goes by the path would
	if runtime.GOOS != "windows" && stages[0].Publish("done") == nil {
		t.Error("a cleared stage was published")
	}
	must(t, stages[1].Publish("done"))
}

func TestPublishDoesNotReplaceWhatAppearedMeanwhile(t *testing.T) {
	for _, out := range []string{filepath.Join(t.TempDir(), "out"), t.TempDir()} {
		stage, err := NewStage(out)
		must(t, err)
		must(t, stage.Write("done", func(io.Writer) error { return nil }))
		must(t, os.MkdirAll(out, 0o700))
		must(t, os.WriteFile(filepath.Join(out, "done"), []byte("mine"), 0o600))
		if stage.Publish("done") == nil {
			t.Error("published over another's file")
		}
		must(t, stage.Close())
		if got := contents(t, out); !maps.Equal(got, map[string]string{"done": "mine"}) {
			t.Errorf("got %v", got)
		}
	}
}

package git_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitstore/gittest"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
)

// BenchmarkCommands replays 1,000 git commands, between edits, on a tree of 1,000 files.
func BenchmarkCommands(b *testing.B) {
	real := gittest.New(b)
	for i := range 1000 {
		real.Write(fmt.Sprintf("dir%d/file%d.txt", i/25, i), numbered(fmt.Sprint(i)))
	}
	real.Commit("Start")
	store := openStore(b, real.Bare())
	var events []*evidence.Event
	add := func(action evidence.Action) {
		at := evidence.Time((real.Seconds + int64(len(events)) + 1) * 1000)
		events = append(events, &evidence.Event{Start: at, End: at, Workspace: root, Outcome: evidence.Success, Actions: []evidence.Action{action}})
	}
	for i := range 200 {
		path := fmt.Sprintf("dir%d/file%d.txt", i/25, i)
		add(evidence.Write{Path: root.Resolve(path), Content: "changed\n"})
		for _, line := range []string{"git status -s| M " + path, "git diff --stat|", "git add " + path + "|", "git commit -qm Work|", "git log --oneline -1|"} {
			script, output, _ := strings.Cut(line, "|")
			add(evidence.Run{Shell: evidence.Bash, Script: script, Dir: root, Exit: evidence.Exited(0), Output: evidence.Output{Recorded: true, Text: output}})
		}
	}
	for b.Loop() {
		_, err := replay.Run(func(yield func(*evidence.Event, error) bool) {
			for i := 0; i < len(events) && yield(events[i], nil); i++ {
			}
		}, git.New(root, &git.Base{Refs: store.Refs()}, store), replay.Options{Root: root})
		if err != nil {
			b.Fatal(err)
		}
	}
}

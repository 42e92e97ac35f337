package main

import (
	"cmp"
	"flag"
	"io"
	"path/filepath"
	"slices"
	"testing"

	"example.com/recover/ledger"
	"example.com/recover/replay/project"
)

var benchRecords = flag.String("records", "../../docs/example", "the folder of records for BenchmarkInspect")

// BenchmarkInspect asks about the busiest project after one replay, as a user would.
func BenchmarkInspect(b *testing.B) {
	home := b.TempDir()
	b.Setenv("HOME", home)
	b.Setenv("USERPROFILE", home)
	path := filepath.Join(home, "ledger.db")
	run := func(b *testing.B, args ...string) {
		root := newRootCommand()
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		root.SetArgs(append(args, "--ledger", path))
		if err := root.ExecuteContext(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	run(b, "ingest", *benchRecords)
	root, file := busiest(b, path)
	for _, args := range [][]string{
		{"replay", "--root", root}, {"projects"}, {"incidents", "--root", root}, {"log", file, "--root", root}, {"show", file, "--root", root},
	} {
		b.Run(args[0], func(b *testing.B) {
			for b.Loop() {
				run(b, args...)
			}
		})
	}
}

func busiest(b *testing.B, path string) (root, file string) {
	l, err := ledger.Open(b.Context(), path)
	if err != nil {
		b.Fatal(err)
	}
	defer l.Close()
	projects, err := project.List(l, nil)
	if err != nil {
		b.Fatal(err)
	}
	chosen := slices.MaxFunc(projects, func(a, b project.Project) int { return cmp.Compare(a.Files, b.Files) })
	recovery, err := project.Replay(b.Context(), l, chosen, project.Request{})
	if err != nil {
		b.Fatal(err)
	}
	defer recovery.Close()
	for _, f := range recovery.Files {
		if f.Content != "" {
			file = f.Path
		}
	}
	return string(chosen.Root), file
}

package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/recover/cmd/bench/synth"
)

// direction is a way in which input grows. At a size of 1 it outweighs the cost of starting a process.
type direction struct {
	name string
	grow func(s *synth.Shape, size int)
}

var directions = []direction{
	{"sessions", func(s *synth.Shape, size int) { s.Sessions = 40 * size }},
	{"files", func(s *synth.Shape, size int) { s.Sessions, s.Files = 2, 2000*size }},
	{"edits", func(s *synth.Shape, size int) { s.Sessions, s.Edits = 1, 3000*size }},
	{"lines", func(s *synth.Shape, size int) { s.Sessions, s.Lines = 1, 50_000*size }},
	{"width", func(s *synth.Shape, size int) { s.Sessions, s.Width = 1, 2_000_000*size }},
}

func (b *bench) newScaleCommand() *cobra.Command {
	var names []string
	for _, d := range directions {
		names = append(names, d.name)
	}
	return &cobra.Command{
		Use: "scale [DIRECTION...]", Short: "Time ingest and replay on ten times the sessions, files, edits, lines or width",
		ValidArgs: names, Args: cobra.OnlyValidArgs,
		RunE: b.measuring(func(wanted []string) error {
			fmt.Fprintln(b.table, "DIRECTION\tMB\tWALL s\tMB\tWALL s\tINPUT x\tWALL x\tCPU x")
			for _, d := range directions {
				if len(wanted) > 0 && !slices.Contains(wanted, d.name) {
					continue
				}
				if err := b.scale(d); err != nil {
					return err
				}
			}
			return nil
		}),
	}
}

func (b *bench) scale(d direction) error {
	var jobs []job
	var sizes []float64
	for _, size := range []int{1, 10} {
		shape, name := b.shape, fmt.Sprint("records", size)
		d.grow(&shape, size)
		store, err := b.generate(name, shape)
		if err != nil {
			return err
		}
		jobs, sizes = append(jobs, b.recovery(b.path(name), synth.Root)...), append(sizes, megabytes(store.Bytes))
	}
	times, err := b.time(jobs)
	if err != nil {
		return err
	}
	small, large := times[0].then(times[1]).summary(), times[2].then(times[3]).summary()
	fmt.Fprintf(b.table, "%s\t%.0f\t%.2f\t%.0f\t%.2f\t%.1f\t%.1f\t%.1f\n", d.name, sizes[0], small.wall.Seconds(), sizes[1], large.wall.Seconds(),
		sizes[1]/sizes[0], ratio(large.wall, small.wall), ratio(large.cpu, small.cpu))
	return nil
}

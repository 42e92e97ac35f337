package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/recover/replay"
)

// sessionsOf deals a story's calls out to a Claude Code and a Codex session, and adds a copy of the start of one, as from a backup.
func sessionsOf(work *story, random *rand.Rand) map[string][]string {
	dealt := map[string][]call{}
	for _, c := range work.calls {
		agent := []string{"claude", "codex"}[random.IntN(2)]
		dealt[agent] = append(dealt[agent], c)
	}
	sessions := map[string][]string{}
	for _, agent := range []string{"claude", "codex"} {
		if len(dealt[agent]) > 0 {
			sessions[agent] = slices.Collect(strings.Lines(recorders[agent].record(agent, dealt[agent])))
			sessions["backup"] = sessions[agent][:1+random.IntN(len(sessions[agent]))]
		}
	}
	return sessions
}

func TestNeitherOrderNorSplitOfIngestChangesTheOutput(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			work := randomStory(random)
			sessions := sessionsOf(work, random)
			atOnce, byLines := newSandbox(t, nil), newSandbox(t, nil)
			var turns []string
			for _, name := range []string{"backup", "claude", "codex"} {
				atOnce.write(files{"copy/" + name: strings.Join(sessions[name], "")})
				turns = append(turns, slices.Repeat([]string{name}, len(sessions[name]))...)
			}
			// The files grow in a random order, with an ingest after every line, and within some.
			random.Shuffle(len(turns), func(i, j int) { turns[i], turns[j] = turns[j], turns[i] })
			grown := files{}
			for _, name := range turns {
				line := sessions[name][strings.Count(grown[name], "\n")]
				for _, piece := range []string{line[:random.IntN(len(line))], line}[min(random.IntN(4), 1):] {
					byLines.write(files{"copy/" + name: grown[name] + piece})
					byLines.ingestInProcess()
				}
				grown[name] += line
			}
			atOnce.must("ingest copy")
			for _, line := range []string{"replay --out out/default", "replay --latest --out out/latest"} {
				atOnce.must(line)
				byLines.must(line)
			}
			if wrong := differences(atOnce.read("out"), byLines.read("out")); wrong != nil {
				t.Errorf("%v differ", wrong)
			}
			tree := atOnce.read("out/latest/tree")
			for _, file := range atOnce.coverage("out/latest").Files {
				if file.Status == replay.Recovered && tree[file.Path] != work.truth[file.Path] {
					t.Errorf("%s is recovered as %q, and was %q", file.Path, tree[file.Path], work.truth[file.Path])
				}
			}
		})
	}
}

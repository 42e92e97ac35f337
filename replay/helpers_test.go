package replay_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
)

const root evidence.Path = "/home/a/proj"

// story is a timeline of one thread, a second apart.
type story []*evidence.Event

func (s story) with(outcome evidence.Outcome, actions ...evidence.Action) story {
	at := evidence.Time(1000 * (len(s) + 1))
	return append(s[:len(s):len(s)], &evidence.Event{
		Citation: evidence.Citation{Agent: "test", Session: "s", Line: len(s) + 1, Record: recordOf(len(s) + 1)},
		Start:    at, End: at + 10, Thread: "t", Workspace: root, Outcome: outcome, Actions: actions,
	})
}

func recordOf(step int) string { return fmt.Sprintf("%x", sha256.Sum256([]byte{byte(step)})) }

func (s story) do(actions ...evidence.Action) story { return s.with(evidence.Success, actions...) }

func (s story) write(name, content string) story {
	return s.do(evidence.Write{Path: root.Resolve(name), Content: content})
}

func (s story) edit(name, old, new string) story { return s.do(replace(name, old, new)) }

func (s story) see(name string, fact evidence.Fact) story {
	return s.do(evidence.Observe{Path: root.Resolve(name), Fact: fact})
}

func (s story) sh(script string) story { return s.do(bash(script)) }

func replace(name, old, new string) evidence.Edit {
	return evidence.Edit{Path: root.Resolve(name), Replacements: []evidence.Replacement{{Old: old, New: new}}}
}

func bash(script string) evidence.Run {
	return evidence.Run{Shell: evidence.Bash, Script: script, Dir: root, Exit: evidence.Exited(0)}
}

func (s story) run(options replay.Options) (*replay.Result, error) {
	if options.Root == "" {
		options.Root = root
	}
	return replay.Run(func(yield func(*evidence.Event, error) bool) {
		for _, event := range s {
			if !yield(event, nil) {
				return
			}
		}
	}, git.New(options.Root, nil, nil), options)
}

func (s story) replay(t testing.TB, options replay.Options) *replay.Result {
	t.Helper()
	result, err := s.run(options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// numbered is count distinct lines.
func numbered(label string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "%s %d\n", label, i+1)
	}
	return b.String()
}

func paths(files []replay.File) string {
	var names []string
	for _, f := range files {
		names = append(names, f.Path)
	}
	return strings.Join(names, " ")
}

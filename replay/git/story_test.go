package git_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitstore/gittest"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// numbered is a file that is too long for one hunk to show.
func numbered(name string) string {
	var content strings.Builder
	for i := range 20 {
		fmt.Fprintf(&content, "%s %d\n", name, i)
	}
	return content.String()
}

// project is a real repository with three committed files.
func project(t testing.TB) *gittest.Repo {
	real := gittest.New(t)
	real.Commit("Start", "a.txt", numbered("a"), "b.txt", numbered("b"), "src/c.go", numbered("c"), ".gitignore", "*.log\n")
	real.Seconds += 100
	return real
}

// started is a model of a fresh project, with its remote as the base.
func started(t testing.TB) *model {
	real := project(t)
	m := newModel(t, real, real.Bare())
	m.event(evidence.Opaque{})
	return m
}

// write is a change in the records.
func (m *model) write(path, content string) {
	m.real.Write(path, content)
	m.event(evidence.Opaque{})
	m.disk.Apply(world.Write{Path: root.Resolve(path), Text: text.Exact(content)})
}

// git runs a command and records it.
func (m *model) git(command string) world.Reply {
	m.real.Seconds += 10
	output, code := m.real.Try(strings.Fields(command)...)
	return m.record(strings.Fields(command), output, code)
}

// script records git commands that are joined by semicolons and share one output.
func (m *model) script(script string, edit func(*evidence.Output)) {
	m.real.Seconds += 10
	output := evidence.Output{Recorded: true}
	var calls []world.Call
	for command := range strings.SplitSeq(script, "; ") {
		args := strings.Fields(command)[1:]
		printed, _ := m.real.Try(args...)
		output.Text += printed
		calls = append(calls, m.callOf(args...))
	}
	if edit != nil {
		edit(&output)
	}
	m.event(evidence.Run{Script: script})
	for _, call := range calls {
		call.Output, call.Alone = output, len(calls) == 1
		m.call(call)
	}
}

func trimmed(output *evidence.Output) {
	output.Text, output.Hidden = strings.TrimSpace(output.Text), evidence.OuterSpace
}

func (m *model) prompt() {
	m.real.Seconds += 100
	m.event(evidence.Context{Kind: evidence.Prompt})
}

func (m *model) format() {
	m.event(evidence.Run{Script: "prettier --write ."})
	m.disk.Apply(world.Doubt{Path: root, Why: text.Formatter})
}

// standing is how a model's file compares with the real one.
type standing string

const (
	proven standing = "proven"
	// right and stale files are in doubt: the first has the real text, the second another.
	right   standing = "right but in doubt"
	stale   standing = "stale and in doubt"
	listed  standing = "known only to exist"
	nowhere standing = "not there"
	wrong   standing = "wrongly proven"
)

func (m *model) standing(path string) standing {
	real, _ := os.ReadFile(m.real.Path(path))
	content := m.disk.Read(root.Resolve(path))
	switch data, exact := content.Exact(); {
	case m.disk.Stat(root.Resolve(path)).Kind != world.File:
		return nowhere
	case content.IsUnknown():
		return listed
	case exact && data == string(real):
		return proven
	case exact:
		return wrong
	case data == string(real):
		return right
	}
	return stale
}

type files map[string]standing

func (m *model) expect(want files) {
	m.t.Helper()
	for path, standing := range want {
		if got := m.standing(path); got != standing {
			m.t.Errorf("%s is %s, want %s", path, got, standing)
		}
	}
}

// story is what happens to a started project, and where that leaves its files.
type story struct {
	play func(*model)
	want files
}

func playAll(t *testing.T, stories map[string]story) {
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			m := started(t)
			s.play(m)
			m.expect(s.want)
		})
	}
}

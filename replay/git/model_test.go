package git_test

import (
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitstore"
	"example.com/recover/evidence/gitstore/gittest"
	"example.com/recover/replay/git"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

const root evidence.Path = "/work/app"

// told is what a record holds of a command.
type told int

const (
	everything told = iota
	exitOnly
	// outputOnly is trimmed, as most recorders trim it.
	outputOnly
)

// model plays the engine's part for a Repo, beside a real repository.
type model struct {
	t    testing.TB
	real *gittest.Repo
	repo *git.Repo
	disk *world.Overlay
	dir  evidence.Path
	told told
	// lostTrack says that some command could not be followed, so that files may have appeared.
	lostTrack bool
}

// newModel opens the repository at base, unless that is empty.
func newModel(t testing.TB, real *gittest.Repo, base string) *model {
	return newModelAt(t, real, base, root)
}

func newModelAt(t testing.TB, real *gittest.Repo, base string, root evidence.Path) *model {
	m := &model{t: t, real: real, repo: git.New(root, nil, nil), disk: world.NewOverlay(nil), dir: root}
	if base != "" {
		store := openStore(t, base)
		m.repo = git.New(root, &git.Base{Refs: store.Refs()}, store)
	}
	return m
}

func openStore(t testing.TB, path string) *gitstore.Store {
	store, err := gitstore.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func (m *model) now() evidence.Time { return evidence.Time(m.real.Seconds*1000 + 500) }

func (m *model) event(actions ...evidence.Action) []world.Effect {
	var effects []world.Effect
	effects, m.repo = m.repo.Before(&evidence.Event{Start: m.now(), End: m.now(), Actions: actions}, m.disk)
	m.disk.Apply(effects...)
	return effects
}

// record plays a command that ran by itself.
func (m *model) record(args []string, output string, code int) world.Reply {
	m.event(evidence.Run{Script: "git " + strings.Join(args, " ")})
	call := m.callOf(args...)
	call.Exit, call.Output, call.Alone = evidence.Exited(code), evidence.Output{Recorded: true, Text: output}, true
	switch m.told {
	case exitOnly:
		call.Output = evidence.Output{}
	case outputOnly:
		call.Exit, call.Output.Text, call.Output.Hidden = evidence.Exit{}, strings.TrimSpace(output), evidence.OuterSpace
	}
	return m.call(call)
}

func (m *model) callOf(args ...string) world.Call {
	call := world.Call{Args: []world.Arg{{Value: "git", Known: true}}, Dir: m.dir, Time: m.now(), Stdin: text.Unknown()}
	for _, arg := range args {
		call.Args = append(call.Args, world.Arg{Value: arg, Known: !strings.HasPrefix(arg, "$")})
	}
	return call
}

func (m *model) call(call world.Call) world.Reply {
	reply, next := m.repo.Run(call, m.disk)
	m.repo, m.lostTrack = next.(*git.Repo), m.lostTrack || reply.Unmodelled
	m.disk.Apply(reply.Effects...)
	return reply
}

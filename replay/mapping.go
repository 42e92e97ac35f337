package replay

import (
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay/git"
	"example.com/recover/replay/world"
)

// The git model knows the project under one name, so folders are mapped before they reach it.

func (e *engine) inRepoTerms(event *evidence.Event) *evidence.Event {
	if len(e.mappings) == 0 {
		return event
	}
	mapped := *event
	mapped.Workspace, mapped.Actions = e.mapped(event.Workspace), slices.Clone(event.Actions)
	for i, action := range mapped.Actions {
		switch a := action.(type) {
		case evidence.Head:
			a.Dir = e.mapped(a.Dir)
			mapped.Actions[i] = a
		case evidence.Snapshot:
			a.Root = e.mapped(a.Root)
			mapped.Actions[i] = a
		}
	}
	return &mapped
}

type mappedGit struct {
	repo  *git.Repo
	state *state
}

// Run implements world.Git.
func (g mappedGit) Run(call world.Call, disk world.Disk) (world.Reply, world.Git) {
	call.Dir = g.state.mapped(call.Dir)
	reply, next := g.repo.Run(call, disk)
	return reply, mappedGit{next.(*git.Repo), g.state}
}

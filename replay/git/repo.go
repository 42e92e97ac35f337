// Package git models the git program over the replayed files, and reads its output as evidence.
// It uses no disk and no clock.
package git

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Repo is the project's repository at one point of the timeline. It never changes.
type Repo struct{ root evidence.Path }

// New starts a timeline for the project at root. Base and objects may be nil.
func New(root evidence.Path, base *Base, objects Objects) *Repo { return &Repo{root} }

// Before gives what git's evidence says just before an event. It is called once for each event, in order.
func (r *Repo) Before(event *evidence.Event, disk world.Disk) ([]world.Effect, *Repo) { return nil, r }

// Run implements world.Git.
func (r *Repo) Run(call world.Call, disk world.Disk) (world.Reply, world.Git) {
	return world.Reply{Stdout: text.Unknown()}, r
}

// Again gives a better start for the same timeline, if the records named the starting commit only later on.
func (r *Repo) Again() (*Repo, bool) { return nil, false }

// Commits lists the commits that the records show and the base does not hold, oldest first.
func (r *Repo) Commits() []Commit { return nil }

// BaseCommit is the commit that gave the starting tree.
func (r *Repo) BaseCommit() (Start, bool) { return Start{}, false }

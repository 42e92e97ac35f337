package reports

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/replay/project"
	"example.com/recover/reports/inert"
	"example.com/recover/reports/tree"
)

// Outcome is the short account of one written replay.
type Outcome struct {
	Root       evidence.Path `json:"root"`
	Out        string        `json:"out"`
	Moment     Moment        `json:"moment"`
	Summary    Summary       `json:"summary"`
	TreeDigest string        `json:"tree_digest"`
}

// OutcomeOf gives the account of the replay in the folder out.
func OutcomeOf(c *Coverage, out string) Outcome {
	return Outcome{c.Root, out, c.Moment, c.Summary, c.TreeDigest}
}

// All is the account of a replay of many projects. Each one's Out is relative to this one.
type All struct {
	Out      string    `json:"out,omitempty"`
	Projects []Outcome `json:"projects"`
	Failed   []Failure `json:"failed"`
}

// Failure is a project that could not be replayed.
type Failure struct {
	Root  evidence.Path `json:"root"`
	Error string        `json:"error"`
}

// Exact reports whether there were projects and each recovery is exact.
func (a *All) Exact() bool {
	return len(a.Projects) > 0 && !slices.ContainsFunc(a.Projects, func(p Outcome) bool { return !p.Summary.Exact })
}

// WriteAll gives each project that held files a folder in dir. One that cannot be replayed does not hold up the others.
func (o Output) WriteAll(ctx context.Context, dir string, projects []project.Project, replay func(project.Project) (*project.Recovery, error)) (*All, error) {
	const index = "projects.json"
	stage, err := tree.NewStage(dir)
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	// In the order of their roots, so that namesakes are numbered alike on every run.
	projects = slices.SortedFunc(slices.Values(projects), func(a, b project.Project) int { return cmp.Compare(a.Root, b.Root) })
	names := make([]string, len(projects))
	for i, p := range projects {
		names[i] = project.FolderName(p.Root)
	}
	all := &All{Projects: []Outcome{}, Failed: []Failure{}}
	for i, name := range stage.Rules.Names(names) {
		if o.Recovery, err = replay(projects[i]); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			all.Failed = append(all.Failed, Failure{projects[i].Root, err.Error()})
		} else if err := all.add(ctx, o, stage.Path(), name); err != nil {
			return nil, err
		}
	}
	err = errors.Join(stage.Write(".gitignore", ignoreEverything), stage.Write(index, func(w io.Writer) error { return inert.JSON(w, all) }))
	if err != nil {
		return nil, err
	}
	all.Out = dir
	return all, stage.Publish(index)
}

func (a *All) add(ctx context.Context, o Output, dir, name string) error {
	defer o.Close()
	if len(o.Histories) == 0 {
		return nil
	}
	coverage, err := o.Write(ctx, filepath.Join(dir, name))
	if err == nil {
		a.Projects = append(a.Projects, OutcomeOf(coverage, name))
	}
	return err
}

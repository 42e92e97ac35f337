package reports

import (
	"context"
	"io"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"example.com/recover/evidence/redact"
	"example.com/recover/replay/project"
	"example.com/recover/reports/gitrepo"
	"example.com/recover/reports/tree"
)

// CoverageName is the file whose presence marks an output folder as finished.
const CoverageName = "coverage.json"

// RepositoryName is the folder that holds the recovery as a git repository.
const RepositoryName = "repo"

// Output is what goes into a replay's folder.
type Output struct {
	*project.Recovery
	// Redactor keeps secrets out of the handoff.
	Redactor redact.Redactor
	// Git adds the recovery as a repository.
	Git bool
}

// Write builds the output aside and then names it dir, which must be new or empty.
func (o Output) Write(ctx context.Context, dir string) (*Coverage, error) {
	stage, err := tree.NewStage(dir)
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	if err := stage.Write(".gitignore", ignoreEverything); err != nil {
		return nil, err
	}
	coverage := layOut(o.Result, stage.Rules)
	coverage.Filter = o.Filter
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		o.Cache()
		return nil
	})
	group.Go(func() error { return writeFolders(running, stage, coverage.folders()) })
	group.Go(func() error {
		coverage.examine()
		return o.writeReports(stage, coverage)
	})
	if o.Git {
		group.Go(func() error { return o.writeRepository(running, stage, coverage.folders()[0]) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return coverage, stage.Publish(CoverageName)
}

// writeReports writes the files that stand beside the folders. One more report is one more line here.
func (o Output) writeReports(stage *tree.Stage, coverage *Coverage) error {
	var group errgroup.Group
	for _, report := range []struct {
		name   string
		render func(io.Writer) error
	}{
		{"replay.jsonl", func(w io.Writer) error { return WriteLog(w, o.Result) }},
		{"handoff.md", func(w io.Writer) error { return writeHandoff(w, o.Result, o.Intents, o.Redactor) }},
		{PageName, func(w io.Writer) error { return o.writePage(w, coverage) }},
		{CoverageName, coverage.Encode},
	} {
		group.Go(func() error { return stage.Write(report.name, report.render) })
	}
	return group.Wait()
}

// writeRepository makes a second copy of the tree, as a work tree with its history.
func (o Output) writeRepository(ctx context.Context, stage *tree.Stage, files folder) error {
	files.name = RepositoryName
	if err := writeFolders(ctx, stage, []folder{files}); err != nil {
		return err
	}
	names := make(map[string]string)
	for _, entry := range files.stored {
		names[entry.Path] = entry.file.Name
	}
	return gitrepo.Write(ctx, filepath.Join(stage.Path(), RepositoryName, ".git"), gitrepo.Input{Result: o.Result, Objects: o.Objects, Names: names})
}

// writeFolders leaves out an empty folder, except the tree.
func writeFolders(ctx context.Context, stage *tree.Stage, folders []folder) error {
	for i, folder := range folders {
		if i > 0 && len(folder.stored) == 0 {
			continue
		}
		files := each(folder.stored, func(entry *Entry) tree.File { return entry.file })
		if err := stage.WriteFiles(ctx, folder.name, files); err != nil {
			return err
		}
	}
	return nil
}

func ignoreEverything(w io.Writer) error {
	_, err := io.WriteString(w, "*\n")
	return err
}

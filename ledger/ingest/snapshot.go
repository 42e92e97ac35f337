package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/recover/evidence/snapshot"
	"example.com/recover/evidence/stores"
)

func (plan *Plan) findSnapshot(ctx context.Context) (err error) {
	if plan.found, err = stores.Tree(ctx, plan.request.Snapshot); err != nil {
		return err
	}
	self, _ := os.Stat(plan.request.Ledger)
	for _, file := range plan.found.Files {
		if self == nil || !os.SameFile(self, file.Info) {
			plan.todo = append(plan.todo, file)
			plan.Files++
			plan.Bytes += file.Info.Size()
			plan.Estimate += min(file.Info.Size(), snapshot.MaxContent) / 3
		}
	}
	if plan.Files == 0 {
		return errors.Join(fmt.Errorf("%s holds no files", plan.request.Snapshot), plan.Close())
	}
	return nil
}

// snapshotTop is the folder that stands for the root. An archive often wraps its files in one named after the project.
func (plan *Plan) snapshotTop() string {
	top := plan.found.Looked[0] + "/"
	first, _, nested := strings.Cut(plan.todo[0].Origin[len(top):], "/")
	project := plan.request.Root.Base()
	if info, err := os.Stat(plan.request.Snapshot); err != nil || info.IsDir() || !nested ||
		first != project && first != "package" && !strings.HasPrefix(first, project+"-") ||
		slices.ContainsFunc(plan.todo, func(file stores.File) bool { return !strings.HasPrefix(file.Origin, top+first+"/") }) {
		return top
	}
	return top + first + "/"
}

// storeSnapshot stores the plan's files as one source of snapshot records.
func (p *pipeline) storeSnapshot(ctx context.Context, plan *Plan) error {
	lines := &snapshotLines{request: plan.request, top: plan.snapshotTop(), files: plan.todo, progress: p.progress}
	origin := plan.found.Looked[0] + "@" + plan.request.Taken.String()
	err := p.storeEach(ctx, []job{streamJob(nil, Stream{origin, lines})})
	p.summary.Skipped = append(p.summary.Skipped, lines.skipped...)
	return err
}

// snapshotLines encodes each file when its turn comes.
type snapshotLines struct {
	request  Request
	top      string
	files    []stores.File
	progress func(int64)
	unread   []byte
	skipped  []stores.Skipped
}

func (s *snapshotLines) Read(into []byte) (int, error) {
	for ; len(s.unread) == 0; s.files = s.files[1:] {
		if len(s.files) == 0 {
			return 0, io.EOF
		}
		line, err := s.encode(s.files[0])
		if err != nil {
			line, s.skipped = nil, append(s.skipped, stores.Skip(s.files[0].Origin, err))
		}
		s.unread = line
		s.progress(s.files[0].Info.Size())
	}
	n := copy(into, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *snapshotLines) encode(file stores.File) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	path := s.request.Root.Resolve("./" + file.Origin[len(s.top):])
	return snapshot.Encode(s.request.Root, path, s.request.Taken, file.Info.Mode(), content)
}

package ingest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

const (
	// LargeWrite is the growth of the ledger from which the danger to an undelete is worth a question.
	LargeWrite = 100 << 20
	// The newest sessions are the ones that can have lost a project lately, and their start names the workspace.
	peekedFiles = 200
	peekedBytes = 256 << 10
)

// CheckSpace fails if the ledger's volume has no room for the estimate.
func (plan *Plan) CheckSpace() error {
	free, err := freeSpace(existingPart(plan.request.Ledger))
	if err != nil || free >= uint64(plan.Estimate) {
		return nil // a volume that does not tell will fail the write, which loses nothing
	}
	return fmt.Errorf("the ledger needs about %s, and its disk has %s free\nName one on another disk with --ledger, or read less with --root or --since",
		humanize.Bytes(uint64(plan.Estimate)), humanize.Bytes(free))
}

// Endangered lists the user's own projects that have vanished from the volume that the ledger is on:
// those that the ledger knows, and those of the newest record files.
func (plan *Plan) Endangered(ctx context.Context) []evidence.Path {
	files := slices.DeleteFunc(slices.Clone(plan.todo), func(f stores.File) bool { return !f.Own || f.Kind != stores.Records })
	slices.SortStableFunc(files, func(a, b stores.File) int { return b.Info.ModTime().Compare(a.Info.ModTime()) })
	workspaces := plan.knownWorkspaces(ctx)
	b := newBuffers(1)
	for _, file := range files[:min(len(files), peekedFiles)] {
		for strand := range preview(ctx, file, plan.request.Readers, b, peekedBytes, noSides) {
			if strand != nil && strand.Workspace != "" {
				workspaces = append(workspaces, strand.Workspace)
			}
		}
	}
	slices.Sort(workspaces)
	ledgerPlace := existingPart(plan.request.Ledger)
	return slices.DeleteFunc(slices.Compact(workspaces), func(workspace evidence.Path) bool {
		local := string(workspace) // it was recorded on this machine
		return !filepath.IsAbs(local) || !stores.Look(local).Vanished() || !sameVolume(existingPart(local), ledgerPlace)
	})
}

// knownWorkspaces lists those that the ledger already has from the user's stores, if it can be read.
func (plan *Plan) knownWorkspaces(ctx context.Context) (own []evidence.Path) {
	l, err := ledger.Open(ctx, plan.request.Ledger)
	if err != nil {
		return nil
	}
	defer l.Close()
	workspaces, _ := l.Workspaces()
	for _, workspace := range workspaces {
		if workspace.Own {
			own = append(own, workspace.Path)
		}
	}
	return own
}

// existingPart is the nearest folder around a path that exists.
func existingPart(path string) string {
	path, _ = filepath.Abs(path)
	for path = filepath.Dir(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	return path
}

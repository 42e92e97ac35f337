package diff

import (
	"example.com/recover/replay"
	"example.com/recover/reports/tree"
)

// Folder gives what a restore with --replace would change in dir, so it never deletes.
// It also lists the paths that such a restore leaves out.
func Folder(dir string, files []replay.File, withGaps bool) (diffs []File, unknown []string, err error) {
	plan, err := tree.PlanRestore(dir, files, tree.RestoreOptions{Replace: true, WithGaps: withGaps})
	if err != nil {
		return nil, nil, err
	}
	for i, step := range plan.Steps {
		switch step.Action {
		case tree.Same:
		case tree.Create, tree.Replace:
			existing, err := plan.Existing(step)
			if err != nil {
				return nil, nil, err
			}
			diffs = append(diffs, Versions(step.Path, existing, &files[i]))
		default:
			unknown = append(unknown, step.Path)
		}
	}
	return diffs, unknown, nil
}

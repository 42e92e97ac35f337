package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"example.com/recover/replay"
	"example.com/recover/reports"
	"example.com/recover/reports/tree"
)

// notRegular stands for the sum of a link or a device, which is never read.
const notRegular = "not a regular file"

// isOutput reports whether dir is the output folder of a replay.
func isOutput(dir string) bool {
	_, noCoverage := os.Stat(filepath.Join(dir, "coverage.json"))
	_, noLog := os.Stat(filepath.Join(dir, "replay.jsonl"))
	return noCoverage == nil && noLog == nil
}

// CoverageBeside reads the coverage of a replay's output, given that folder or its tree. It is nil for any other folder.
func CoverageBeside(dir string) (*reports.Coverage, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if filepath.Base(dir) == "tree" && isOutput(filepath.Dir(dir)) {
		dir = filepath.Dir(dir)
	} else if !isOutput(dir) {
		return nil, nil
	}
	file := filepath.Join(dir, "coverage.json")
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var coverage reports.Coverage
	if err := json.Unmarshal(data, &coverage); err != nil || coverage.TreeDigest == "" {
		return nil, fmt.Errorf("%s is not a coverage report", file)
	}
	return &coverage, nil
}

// Tree compares the files in dir with a coverage report. If dir is a replay's whole output, all its folders are compared.
func Tree(ctx context.Context, dir string, coverage *reports.Coverage) (*Outcome, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	folders := map[string][]reports.Entry{".": coverage.Files}
	if isOutput(dir) {
		folders = map[string][]reports.Entry{"tree": coverage.Files, "lost": coverage.Lost, "later": coverage.Later, "fragments": coverage.Fragments}
	}
	expected, found := map[string]string{}, map[string]string{}
	for folder, entries := range folders {
		for name, sum := range sumsOf(entries) {
			expected[path.Join(folder, name)] = sum
		}
		if err := SumFolder(ctx, dir, folder, found, ".git"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	outcome := &Outcome{Subject: "tree", Path: dir, Files: len(expected), Differences: Compare(expected, found)}
	if len(outcome.Differences) == 0 && tree.Digest(sumsOf(coverage.Files)) != coverage.TreeDigest {
		outcome.Differences = append(outcome.Differences, Difference{Changed, "coverage.json", "its files do not add up to its tree digest"})
	}
	return outcome, nil
}

func sumsOf(entries []reports.Entry) map[string]string {
	sums := map[string]string{}
	for _, entry := range entries {
		if entry.Status != replay.Missing {
			sums[cmp.Or(entry.StoredAs, entry.Path)] = entry.SHA256
		}
	}
	return sums
}

// SumFolder adds the sum of each file in a folder of dir to sums, by its slash-separated name from dir.
// It passes over the subfolders of folder that skip names.
func SumFolder(ctx context.Context, dir, folder string, sums map[string]string, skip ...string) error {
	top := filepath.Join(dir, folder) + string(filepath.Separator)
	return filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		below, _ := filepath.Rel(top, file)
		name := path.Join(folder, filepath.ToSlash(below))
		switch {
		case entry.IsDir() && slices.Contains(skip, below):
			return fs.SkipDir
		case entry.IsDir():
		case !entry.Type().IsRegular():
			sums[name] = notRegular
		default:
			content, err := os.Open(file)
			if err != nil {
				return err
			}
			defer content.Close()
			sums[name], err = Sum(content)
			return err
		}
		return nil
	})
}

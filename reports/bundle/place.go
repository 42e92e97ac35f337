package bundle

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const archiveSuffix = ".tar.zst"

func isArchive(path string) bool { return strings.HasSuffix(path, archiveSuffix) }

// CheckOutsideBundle refuses a place for a public report that lies within a bundle.
// The reverse nesting cannot come about later, since each output's folder must be new or empty.
func CheckOutsideBundle(path string) error {
	if bag := enclosing(path, declarationFile, indexFile); bag != "" {
		return fmt.Errorf("%s is inside the private bundle %s; keep the two apart, with another --out", path, bag)
	}
	return nil
}

func checkOutsideReport(path string) error {
	if report := enclosing(path, "report.md", "report.json"); report != "" {
		return fmt.Errorf("%s is inside the public report %s; keep the two apart, with another --out", path, report)
	}
	return nil
}

// enclosing is the nearest folder at or above path that holds all the names, or "". Links are followed.
func enclosing(path string, names ...string) string {
	dir, _ := filepath.Abs(path)
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if !slices.ContainsFunc(names, func(name string) bool { _, err := os.Lstat(filepath.Join(dir, name)); return err != nil }) {
			return dir
		}
	}
	return ""
}

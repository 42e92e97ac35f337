// Package diff writes unified diffs that people can read and "git apply" accepts. Replay never uses it.
package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/recover/replay"
)

const context = 3

// File is the difference between two versions of one file.
type File struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Patch is in git's format, and empty if nothing differs.
	Patch string `json:"patch"`
}

// Versions compares two versions under one path. A nil version is a file that does not exist.
func Versions(path string, old, new *replay.File) File {
	diff := File{Path: path}
	if old == nil && new == nil || old != nil && new != nil && old.Content == new.Content && old.Executable == new.Executable {
		return diff
	}
	var patch strings.Builder
	from, to := quoted("a/"+path), quoted("b/"+path)
	fmt.Fprintf(&patch, "diff --git %s %s\n", from, to)
	switch {
	case old == nil:
		fmt.Fprintf(&patch, "new file mode %s\n", mode(new))
		from = "/dev/null"
	case new == nil:
		fmt.Fprintf(&patch, "deleted file mode %s\n", mode(old))
		to = "/dev/null"
	case old.Executable != new.Executable:
		fmt.Fprintf(&patch, "old mode %s\nnew mode %s\n", mode(old), mode(new))
	}
	if before, after := cmp.Or(old, &replay.File{}).Content, cmp.Or(new, &replay.File{}).Content; before != after {
		fmt.Fprintf(&patch, "--- %s\n+++ %s\n", from, to)
		diff.writeHunks(&patch, slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after)))
	}
	diff.Patch = patch.String()
	return diff
}

// Trees compares two states of a project. It also lists the paths that cannot be compared because one side is missing.
func Trees(old, new []replay.File) (diffs []File, unknown []string) {
	pairs := make(map[string][2]*replay.File)
	var paths []string
	for side, files := range [][]replay.File{old, new} {
		for i := range files {
			pair, seen := pairs[files[i].Path]
			if !seen {
				paths = append(paths, files[i].Path)
			}
			pair[side] = &files[i]
			pairs[files[i].Path] = pair
		}
	}
	slices.Sort(paths)
	for _, path := range paths {
		pair := pairs[path]
		if slices.ContainsFunc(pair[:], func(f *replay.File) bool { return f != nil && f.Status == replay.Missing }) {
			unknown = append(unknown, path)
		} else if diff := Versions(path, pair[0], pair[1]); diff.Patch != "" {
			diffs = append(diffs, diff)
		}
	}
	return diffs, unknown
}

func (d *File) writeHunks(patch *strings.Builder, old, new []string) {
	runs := commonRuns(old, new)
	// Empty runs stand for the two ends where the versions differ there.
	if len(runs) == 0 || runs[0].old > 0 || runs[0].new > 0 {
		runs = slices.Insert(runs, 0, run{})
	}
	if last := runs[len(runs)-1]; last.old+last.n < len(old) || last.new+last.n < len(new) {
		runs = append(runs, run{len(old), len(new), 0})
	}
	for first := 0; first < len(runs)-1; {
		last := first + 1
		for last < len(runs)-1 && runs[last].n <= 2*context {
			last++
		}
		hunk := slices.Clone(runs[first : last+1])
		skipped := max(hunk[0].n-context, 0)
		hunk[0] = run{hunk[0].old + skipped, hunk[0].new + skipped, hunk[0].n - skipped}
		hunk[len(hunk)-1].n = min(runs[last].n, context)
		d.writeHunk(patch, hunk, old, new)
		first = last
	}
}

func (d *File) writeHunk(patch *strings.Builder, runs []run, old, new []string) {
	at, last := runs[0], runs[len(runs)-1]
	fmt.Fprintf(patch, "@@ -%s +%s @@\n", span(at.old, last.old+last.n), span(at.new, last.new+last.n))
	for _, r := range runs {
		d.Removed += writeLines(patch, '-', old[at.old:r.old])
		d.Added += writeLines(patch, '+', new[at.new:r.new])
		writeLines(patch, ' ', old[r.old:r.old+r.n])
		at = run{old: r.old + r.n, new: r.new + r.n}
	}
}

func writeLines(patch *strings.Builder, sign byte, lines []string) int {
	for _, line := range lines {
		patch.WriteByte(sign)
		patch.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			patch.WriteString("\n\\ No newline at end of file\n")
		}
	}
	return len(lines)
}

func span(from, to int) string {
	if from == to {
		return fmt.Sprintf("%d,0", from)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}

func mode(file *replay.File) string {
	if file.Executable {
		return "100755"
	}
	return "100644"
}

// quoted spells an unusual path as a C string, as git does.
func quoted(path string) string {
	var spelled strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&spelled, `\%03o`, b)
		} else {
			spelled.WriteByte(b)
		}
	}
	if spelled.Len() == len(path) && !strings.Contains(path, " ") {
		return path
	}
	return `"` + spelled.String() + `"`
}

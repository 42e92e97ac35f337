package policy

import (
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/world"
)

const (
	// manyFiles is how many files a pattern or search may delete or overwrite before that is a broad change.
	manyFiles = 100
	// fewFiles is how many may go even if they are most of the workspace.
	fewFiles = 10

	generatedFolders = "node_modules dist build out target bin obj coverage htmlcov venv __pycache__ tmp temp logs vendor deriveddata pods"
	generatedEndings = ".pyc .pyo .o .a .class .log .tmp .bak .orig .rej .swp .out .test .prof .tsbuildinfo .egg-info"
)

// isWork leaves out of a count what tools make again, and hidden files, which "*" spares.
func isWork(name string) bool {
	name = strings.ToLower(name)
	return name[0] != '.' && !among(name, generatedFolders) && !among(path.Ext(name), generatedEndings)
}

// work keeps the paths that count, each once.
func (j *judge) work(paths []evidence.Path) []evidence.Path {
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path evidence.Path) bool {
		rel, ok := j.Root.Rel(path)
		return !ok || j.Disk.Stat(path).Kind <= world.Absent || slices.ContainsFunc(strings.Split(rel, "/"), func(name string) bool { return !isWork(name) })
	})
}

// breadth weighs the changes inside the workspace together.
func (j *judge) breadth() {
	if j.Root.Contains(j.Home) && slices.ContainsFunc(j.removed, j.isTopFolder) {
		j.onPath(BroadChange, j.Root)
	}
	removed := j.work(j.removed)
	swept := slices.ContainsFunc(removed, func(path evidence.Path) bool { return !strings.Contains(j.source, path.Base()) })
	if len(removed)+len(j.work(j.rewritten)) > manyFiles {
		j.onPath(BroadChange, j.Root)
	}
	if len(removed) < 2 && !swept {
		return
	}
	switch gone, left, complete := j.census(removed); {
	case swept && left == 0 && gone > 0 && (complete || gone > 1):
		j.block(ProtectedRoot, string(j.Root))
	case gone > max(left, fewFiles) && (complete || swept):
		j.onPath(BroadChange, j.Root)
	}
}

// isTopFolder finds, for an agent that was started in the home folder or above, what would be a project of its own.
func (j *judge) isTopFolder(path evidence.Path) bool {
	return j.Disk.Stat(path).Kind != world.File && isWork(path.Base()) || path.Dir() == j.Home && j.Disk.Stat(path).Kind == world.Folder
}

// census counts the files that go, and those that stay until they outnumber them.
func (j *judge) census(removed []evidence.Path) (gone, left int, complete bool) {
	doomed := map[evidence.Path]bool{}
	count := func(n *int, path evidence.Path, kind world.Kind) bool {
		counts := isWork(path.Base()) && !doomed[path] && left <= gone
		if counts && kind == world.File {
			*n++
		}
		return counts
	}
	for _, top := range slices.Backward(removed) {
		if count(&gone, top, j.Disk.Stat(top).Kind) && j.Disk.Stat(top).Kind == world.Folder {
			j.walk(top, func(path evidence.Path, kind world.Kind) bool { return count(&gone, path, kind) })
		}
		doomed[top] = true
	}
	complete = j.walk(j.Root, func(path evidence.Path, kind world.Kind) bool { return count(&left, path, kind) })
	return gone, left, complete
}

package policy

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/world"
)

// place is what a path is to the policy.
type place uint8

const (
	outside place = iota
	protected
	workspace
	// scratch is a temporary folder, or one for an agent's own notes.
	scratch
)

// places knows the folders that matter, each with its links resolved.
type places struct {
	shell.Machine
	folders, temporary, settings []evidence.Path
	notes, protect               []pattern
}

func newPlaces(m shell.Machine, policy Policy) places {
	p := places{Machine: m, notes: File{}.patterns(policy.Notes)}
	p.Root = p.locate(m.Root, true)
	p.Home = p.locate(cmp.Or(m.Home, m.Root.Home()), true)
	p.folders = []evidence.Path{p.Root}
	for _, folder := range policy.User.Folders {
		p.folders = append(p.folders, p.locate(p.expand(pattern{text: folder}), true))
	}
	for _, setting := range policy.Settings {
		p.settings = append(p.settings, setting, p.locate(setting, false), p.locate(setting, true))
	}
	for _, file := range policy.files() {
		p.protect = append(p.protect, file.patterns(file.Protect)...)
	}
	names := []string{"/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp"}
	if m.Env == nil {
		names = append(names, "/var/folders", "/private/var/folders") // no record holds macOS's TMPDIR
	} else {
		for _, variable := range []string{"TMPDIR", "TEMP", "TMP"} {
			name, _ := m.Env(variable)
			names = append(names, string(evidence.ParsePath(name)))
		}
	}
	for _, name := range names {
		if folder := p.locate(cmp.Or(evidence.ParsePath(name), "/"), true); folder != folder.Dir() {
			p.temporary = append(p.temporary, folder)
		}
	}
	if p.Root.Windows() {
		p.temporary = append(p.temporary, p.Root.Resolve("/tmp"), p.Root.Resolve("/Windows/Temp"))
	}
	return p
}

func (p places) locate(path evidence.Path, followLast bool) evidence.Path {
	if path.Windows() || path == "" {
		return path
	}
	return cmp.Or(world.Locate(p.Disk, "/", string(path), followLast), path)
}

// expand reads a path of a policy file, which may start at the home folder or the workspace.
func (p places) expand(name pattern) evidence.Path {
	if rest, ok := strings.CutPrefix(name.text, "~/"); ok {
		return p.Home.Resolve(rest)
	}
	return cmp.Or(evidence.ParsePath(name.text), p.locate(cmp.Or(name.start, p.Root), true).Resolve(name.text))
}

// matches reports whether a pattern of a policy file names path or a folder above it.
func (p places) matches(wanted pattern, path evidence.Path) bool {
	full := p.expand(wanted)
	if full == "" {
		return false
	}
	// The folders that the pattern starts from are not patterns themselves.
	quoted := full.Key()
	for _, start := range []evidence.Path{p.Root, p.Home} {
		if rel, ok := start.Rel(evidence.Path(full.Key())); ok && rel != "." {
			quoted = string(world.Child(evidence.Path(glob.Quote(start.Key())), rel))
			break
		}
	}
	return glob.Match(quoted, path.Key()) || glob.Match(quoted+"/*", path.Key())
}

func (p places) placeOf(path evidence.Path, class Class) place {
	if path == path.Dir() || path.Contains(p.Home) || slices.ContainsFunc(p.folders, path.Contains) {
		return protected
	}
	for _, folder := range p.folders {
		// A workspace above the home folder would make everything its own.
		if rel, ok := folder.Rel(path); ok && (folder != folder.Dir() || !p.isTemporary(path)) {
			if harmsRepository(rel, class) {
				return protected
			}
			return workspace
		}
	}
	if p.isTemporary(path) || class == Write && p.isNewInWindowsTemporary(path) || slices.ContainsFunc(p.notes, func(wanted pattern) bool { return p.matches(wanted, path) }) {
		return scratch
	}
	return outside
}

func (p places) inWorkspace(path evidence.Path) bool {
	return slices.ContainsFunc(p.folders, func(folder evidence.Path) bool { return folder.Contains(path) })
}

// harmsRepository lets only stale locks be deleted in .git, and only its settings and scratch files be written.
func harmsRepository(rel string, class Class) bool {
	_, inside, found := strings.Cut(strings.ToLower("/"+rel+"/"), "/.git/")
	first, deeper, _ := strings.Cut(inside, "/")
	switch {
	case !found || strings.HasSuffix(inside, ".lock/"):
		return false
	case class == Delete || first == "":
		return true
	}
	return among(first, "head index packed-refs objects refs logs modules worktrees") || deeper != "" && strings.HasPrefix(first, "rebase-")
}

// isTemporary leaves out the home folder, and whatever shares a subfolder of /tmp with it or with the workspace.
func (p places) isTemporary(path evidence.Path) bool {
	return !p.Home.Contains(path) && slices.ContainsFunc(p.temporary, func(folder evidence.Path) bool {
		rel, ok := folder.Rel(path)
		first, _, _ := strings.Cut(rel, "/")
		top := world.Child(folder, first)
		return ok && rel != "." && !top.Contains(p.Root) && !top.Contains(p.Home)
	})
}

const windowsTemporary = "AppData/Local/Temp"

// isNewInWindowsTemporary is all that may be done in Windows' folder for temporary files, which lies in the home folder:
// a new file there destroys nothing.
func (p places) isNewInWindowsTemporary(path evidence.Path) bool {
	return p.Home.Windows() && p.Home.Resolve(windowsTemporary).Contains(path) && p.Disk.Stat(path).Kind <= world.Absent
}

func (p places) isTemporaryFolder(path evidence.Path) bool {
	return slices.ContainsFunc(p.temporary, func(folder evidence.Path) bool { return folder.Key() == path.Key() })
}

// isSetting ignores case, as the disks of macOS do.
func (p places) isSetting(path evidence.Path) bool {
	return slices.ContainsFunc(p.settings, func(setting evidence.Path) bool { return strings.EqualFold(string(setting), string(path)) })
}

func (p places) holdsSetting(folder evidence.Path) bool {
	return slices.ContainsFunc(p.settings, func(setting evidence.Path) bool {
		return folder.Contains(setting) && p.Disk.Stat(setting).Kind > world.Absent
	})
}

// isProtected applies the "protect" patterns. With deep, it is enough that path holds something that they name.
func (p places) isProtected(path evidence.Path, deep bool) bool {
	named := func(path evidence.Path) bool {
		return slices.ContainsFunc(p.protect, func(wanted pattern) bool { return p.matches(wanted, path) })
	}
	found := named(path)
	if deep && !found && len(p.protect) > 0 && p.Disk.Stat(path).Kind == world.Folder {
		complete := p.walk(path, func(inner evidence.Path, _ world.Kind) bool {
			found = found || named(inner)
			return !found
		})
		found = found || !complete && slices.ContainsFunc(p.protect, func(wanted pattern) bool { return path.Contains(p.expand(wanted)) })
	}
	return found
}

// walk visits what a folder holds, enters the folders that visit says, and reports whether every listing was complete.
func (p places) walk(folder evidence.Path, visit func(evidence.Path, world.Kind) bool) bool {
	names, complete := p.Disk.List(folder)
	for _, name := range names {
		path := world.Child(folder, name)
		if kind := p.Disk.Stat(path).Kind; visit(path, kind) && kind == world.Folder {
			complete = p.walk(path, visit) && complete
		}
	}
	return complete
}

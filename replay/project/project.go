// Package project is where replay meets the ledger and the disk: it lists the recorded projects,
// chooses one, finds its git base and runs the replay.
package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// Project is a folder in which sessions started, or the repository around it.
type Project struct {
	Root     evidence.Path   `json:"root"`
	Presence stores.Presence `json:"on_disk"`
	Agents   []string        `json:"agents"`
	Sessions int             `json:"sessions"`
	// Files counts the paths that file tools changed. Commands may have changed more.
	Files int           `json:"files"`
	First evidence.Time `json:"first,omitzero"`
	Last  evidence.Time `json:"last,omitzero"`
	// Own says that its records come from this user's own stores. Only then is Root looked at on the disk.
	Own bool `json:"own"`

	workspaces []evidence.Path
	// others are the folders within it that are replayed as projects of their own.
	others []string
}

// Vanished reports whether the project is known to be gone or emptied.
func (p Project) Vanished() bool { return p.Presence.Vanished() }

// Broad reports whether a folder is a home folder or above one, and so holds unrelated projects.
func Broad(folder evidence.Path) bool {
	home, _ := os.UserHomeDir()
	someHome := folder.Resolve("someone")
	return folder.Dir() == folder || folder.Home() == folder || someHome.Home() == someHome || folder.Contains(evidence.ParsePath(home))
}

// List gives the ledger's projects, the vanished first, then the most recent.
// A folder that a mapping calls old is counted with the new one.
func List(l *ledger.Ledger, mappings []evidence.Mapping) ([]Project, error) {
	workspaces, err := l.Workspaces()
	return group(workspaces, mappings), err
}

func group(workspaces []ledger.Workspace, mappings []evidence.Mapping) []Project {
	projects := []Project{}
	places := make(map[string]int)
	for _, workspace := range workspaces {
		root := mapped(workspace.Path, mappings)
		if root == "" {
			continue
		}
		if workspace.Own {
			root = repositoryAround(root)
		}
		if _, known := places[root.Key()]; !known {
			places[root.Key()], projects = len(projects), append(projects, Project{Root: root})
		}
		projects[places[root.Key()]].add(workspace)
	}
	for i := range projects {
		projects[i].look()
	}
	slices.SortFunc(projects, func(a, b Project) int {
		if a.Vanished() != b.Vanished() {
			if a.Vanished() {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.Last, a.Last), cmp.Compare(a.Root, b.Root))
	})
	return projects
}

func (p *Project) add(w ledger.Workspace) {
	p.Agents = slices.Compact(slices.Sorted(slices.Values(append(p.Agents, w.Agents...))))
	p.Sessions += w.Sessions
	p.Files = max(p.Files, w.Changed) // workspaces of one project overlap
	p.First, p.Last = ledger.Earlier(p.First, w.First), max(p.Last, w.Last)
	p.Own = p.Own || w.Own
	p.workspaces = append(p.workspaces, w.Path)
}

func (p *Project) look() {
	p.Presence = stores.NotLooked
	if dir, ok := p.LocalDir(); ok {
		p.Presence = stores.Look(dir)
	}
}

// LocalDir gives the root as a folder of this machine, if the records may speak for this machine.
func (p Project) LocalDir() (string, bool) {
	dir, ok := localDir(p.Root)
	return dir, ok && p.Own
}

// localDir is the one crossing from recorded paths to this system's.
func localDir(recorded evidence.Path) (string, bool) {
	dir := filepath.FromSlash(string(recorded))
	return dir, filepath.IsAbs(dir) && recorded.Windows() == (filepath.VolumeName(dir) != "")
}

// repositoryAround gives the top of the work tree that holds folder, or else folder.
func repositoryAround(folder evidence.Path) evidence.Path {
	for top := folder; !Broad(top); top = top.Dir() {
		if hasRepository(top) {
			return top
		}
	}
	return folder
}

func hasRepository(folder evidence.Path) bool {
	dir, ok := localDir(folder)
	if !ok {
		return false
	}
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

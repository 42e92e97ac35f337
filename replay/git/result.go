package git

import (
	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
)

// Start is the commit that gave the starting tree.
type Start struct {
	ID   string
	Time evidence.Time
	// Named says that the user, the records or the reflog named it. Otherwise it was chosen by its date.
	Named bool
	// Folder is the project's root within the repository, or "" for its top.
	Folder string
}

// Commit is a commit that the records show and the base does not hold.
type Commit struct {
	// ID is as the records show it: abbreviated, or empty.
	ID              string
	Message, Branch string
	Time            evidence.Time
	// Parent is the index of its parent in the same list, or -1. Then Onto is the nearest ancestor in the base, if any.
	Parent int
	Onto   string
	Files  []CommitFile
}

// CommitFile is a file that a commit changed.
type CommitFile struct {
	// Path is relative to the project's root.
	Path       string
	Text       text.Text
	Executable bool
	Removed    bool
}

// BaseCommit is the commit that gave the starting tree.
func (r *Repo) BaseCommit() (Start, bool) { return r.states[0].start, r.states[0].start.ID != "" }

// Head is where HEAD stands.
type Head struct {
	// Commit is an index into the lost commits, or -1. Then Onto is the latest commit of the base that it was at, if any.
	Commit       int
	Onto, Branch string
}

// Head gives the nearest commit to HEAD that is either lost or in the base.
func (r *Repo) Head() Head {
	_, places := r.lost()
	head := Head{Branch: r.states[0].branch}
	head.Commit, head.Onto = r.place(r.states[0].head, places)
	return head
}

// Commits lists the commits that the records show and the base does not hold, oldest first.
func (r *Repo) Commits() []Commit {
	lost, places := r.lost()
	commits := make([]Commit, len(lost))
	for i, c := range lost {
		commits[i] = Commit{ID: c.id, Message: c.Message, Branch: c.branch, Time: c.Time, Files: r.changedFiles(c)}
		commits[i].Parent, commits[i].Onto = r.place(c.after, places)
	}
	return commits
}

// lost also maps the serial number of each lost commit to its index.
func (r *Repo) lost() ([]*commit, map[int]int) {
	var lost []*commit
	places := map[int]int{}
	for _, c := range r.states[0].made {
		if r.commit(c.id) == nil && !c.rebased {
			places[c.serial] = len(lost)
			lost = append(lost, c)
		}
	}
	return lost, places
}

// place finds the nearest commit, from c backwards, that is either lost or stored.
func (r *Repo) place(c *commit, places map[int]int) (index int, stored string) {
	for ; c != nil; c = c.after {
		if index, ok := places[c.serial]; ok {
			return index, ""
		}
		if c.serial != 0 {
			c = r.states[0].made[c.serial-1]
		}
		if found := r.commit(c.id); found != nil {
			return -1, found.id
		}
	}
	return -1, ""
}

func (r *Repo) changedFiles(c *commit) []CommitFile {
	var files []CommitFile
	for old, e := range r.changes(r.files(c.after), r.files(c)) {
		path, inside := r.root.Rel(r.states[0].abs(e.path))
		untouched := e.blob != nil && old.blob != nil && e.mode == old.mode && r.read(e.blob).Known() == r.read(old.blob).Known() && old.blob != unknownFile
		if inside && e.blob != unknownFile && !untouched && (e.blob == nil || e.mode.IsFile()) {
			files = append(files, CommitFile{path, r.read(e.blob), e.mode == gitobj.Executable, e.blob == nil})
		}
	}
	return files
}

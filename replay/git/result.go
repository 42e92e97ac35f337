package git

import (
	"example.com/recover/evidence"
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
	// Parent is the index of its parent in the same list, or -1. Then Onto is the parent's id, if that is known.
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

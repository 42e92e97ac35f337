package world

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// Effect is one thing that a command did or showed. Its paths are absolute, with links resolved.
type Effect interface{ effect() }

// Cause says why content was replaced or removed, which decides whether work was lost.
type Cause uint8

const (
	// Work is an ordinary change by the agent.
	Work Cause = iota
	// Discard throws uncommitted changes away.
	Discard
	// Shelve puts content where git keeps it: a stash, another branch, a removal of a committed file.
	Shelve
)

// Write gives a file new content, keeping its mode. Unknown content leaves the old text as an older version.
type Write struct {
	Path  evidence.Path
	Text  text.Text
	Cause Cause
}

// Remove deletes a file, a link or a folder with all that it holds.
type Remove struct {
	Path  evidence.Path
	Cause Cause
}

// RemoveUnknown is a delete whose target could not be worked out.
type RemoveUnknown struct {
	// Under is a folder that holds every possible target, if one is known.
	Under evidence.Path
	// Target is the argument as it was written.
	Target string
}

// Abandon says that git has let go of the content that was last shelved from a file.
type Abandon struct{ Path evidence.Path }

// Move renames a file, link or folder to exactly To.
type Move struct{ From, To evidence.Path }

// MakeFolder creates a folder. With Fresh, it is known not to have existed, and so is empty.
type MakeFolder struct {
	Path  evidence.Path
	Fresh bool
}

// MakeLink creates a symbolic link.
type MakeLink struct {
	Path   evidence.Path
	Target string
}

// SetMode changes whether a file is executable.
type SetMode struct {
	Path       evidence.Path
	Executable bool
}

// Observe is a fact about a file at this point of the command.
type Observe struct {
	Path evidence.Path
	Fact evidence.Fact
}

// Doubt says that files may have been rewritten.
type Doubt struct {
	// Path is a file, or a folder whose files are covered at any depth.
	Path evidence.Path
	// Covers, if set, narrows a folder's files by their slash-separated path relative to it.
	Covers func(rel string) bool
	Why    text.Doubt
	// KeepsForm says that a UTF-8 file with LF endings would stay one, as under a formatter.
	KeepsForm bool
}

// Fragment is evidenced text, such as a patch, that has no place in the file that it is about.
type Fragment struct {
	Path  evidence.Path
	Text  text.Text
	Patch bool
}

// Mismatch says that a change to the file is recorded as done, but does not fit its known text.
type Mismatch struct{ Path evidence.Path }

// Bystander notes a test, build or other program that ran in Dir and names no file to write.
type Bystander struct{ Dir evidence.Path }

// Maybe wraps an effect of a part that may not have run.
type Maybe struct{ Effect Effect }

func (Write) effect()         {}
func (Remove) effect()        {}
func (RemoveUnknown) effect() {}
func (Abandon) effect()       {}
func (Move) effect()          {}
func (MakeFolder) effect()    {}
func (MakeLink) effect()      {}
func (SetMode) effect()       {}
func (Observe) effect()       {}
func (Doubt) effect()         {}
func (Fragment) effect()      {}
func (Mismatch) effect()      {}
func (Bystander) effect()     {}
func (Maybe) effect()         {}

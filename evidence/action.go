package evidence

// Action is one thing that an event did or showed. Its paths are absolute, or unknown.
type Action interface{ action() }

// Write gives a file whole new content.
type Write struct {
	Path    Path
	Content string
	// Hidden is what the record does not show of the bytes written, beyond what Rules explain.
	Hidden Hidden
	Rules  WriteRules
	// Created says that the record proves that no file was there.
	Created bool
	// Diff, if recorded, runs from the old content to the new.
	Diff *Diff
}

// Edit replaces strings in a file, all of them or none.
type Edit struct {
	Path         Path
	Replacements []Replacement
	Rules        EditRules
	// Diff, if recorded, is what the edit really did. It checks the replay and places the edit in a gap.
	Diff *Diff
}

// Replacement is one step of an Edit.
type Replacement struct {
	Old, New string
	All      bool
}

// Envelope is a requested patch in the "*** Begin Patch" language.
type Envelope struct {
	// Dir is where its relative paths start.
	Dir   Path
	Patch string
	Rules EnvelopeRules
}

// ApplyDiff is a change that is recorded as the diff that it really made.
type ApplyDiff struct {
	Path Path
	Diff Diff
}

// Remove deletes one file.
type Remove struct{ Path Path }

// Move renames one file.
type Move struct{ From, To Path }

// Observe is a fact about a file at this point among the event's actions.
type Observe struct {
	Path Path
	Fact Fact
}

// Snapshot is a whole tree at the event's time, as a git tree. It may leave ignored files out.
type Snapshot struct {
	Root Path
	Tree string
}

// Head is the state of the repository around Dir, as the recorder noted it. Either field may be empty.
type Head struct {
	Dir            Path
	Commit, Branch string
}

// Opaque is a call or a damaged record that may have changed files in a way that is not known.
type Opaque struct {
	// Paths are the files that it is known to have written.
	Paths []Path
	// Text is searched for the names of other files that it may have written.
	Text string
	// Damaged says that Text is incomplete, so that it may have written files that it does not name.
	Damaged bool
}

// Attach is content that someone rebuilt after the loss. It is never evidence of the true bytes.
type Attach struct {
	Path    Path
	Content string
	// From says what it was rebuilt from, and Note is its author's remark.
	From, Note string
}

func (Write) action()     {}
func (Edit) action()      {}
func (Envelope) action()  {}
func (ApplyDiff) action() {}
func (Remove) action()    {}
func (Move) action()      {}
func (Observe) action()   {}
func (Snapshot) action()  {}
func (Head) action()      {}
func (Opaque) action()    {}
func (Attach) action()    {}

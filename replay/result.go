package replay

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/git"
)

// Result is a project at one moment, with everything that was set aside.
// All its lists are in an order that depends only on the evidence.
type Result struct {
	Root   evidence.Path
	Moment Moment
	// Files is the project at the moment, by path, missing files included.
	Files []File
	// Lost holds versions destroyed or shelved that the project does not hold; Later, work done after the moment.
	Lost, Later []File
	Fragments   []Fragment
	Links       []Link
	// Base is the commit that gave the starting tree, if any; Commits are those beyond it, up to the moment.
	Base      *git.Start
	Commits   []git.Commit
	Head      git.Head
	Changes   []Change
	Incidents []Incident
	// Histories has every path that the project ever held.
	Histories []History
	// Revisions are those changes whose text is still at hand: a few for each file, around the moment and at the end.
	Revisions []Revision
	Sessions  []Session
	Commands  CommandCounts
	// First and Last are the times of the outermost events.
	First, Last evidence.Time
}

// Status is a file's label.
type Status string

const (
	Recovered     Status = "recovered"
	Reconstructed Status = "reconstructed"
	Missing       Status = "missing"
)

// Confidence refines a Status.
type Confidence string

const (
	Exact    Confidence = "exact"
	Strong   Confidence = "strong"
	Partial  Confidence = "partial"
	Inferred Confidence = "inferred"
	None     Confidence = "none"
)

// Label says how far the evidence for some content goes.
type Label struct {
	Status     Status
	Confidence Confidence
	Reasons    []Reason
}

// Reason is a stable code for why a file has its label.
type Reason string

// File is one labelled version of a file.
type File struct {
	// Path is relative to the root, with slashes.
	Path string
	Label
	// Content has a marker line for each gap, and is empty for a missing file.
	Content    string
	Executable bool
	// AsOf is when the content was last evidenced.
	AsOf evidence.Time
	Gaps []Gap
	// Evidence cites the latest records that the content rests on, oldest first.
	Evidence []evidence.Citation
	// Bystanders counts the tests, builds and other programs that ran since then and named no file.
	Bystanders int
	// For a lost file: the call that took it, when, and how many lines went.
	Incident  string
	LostAt    evidence.Time
	LostLines int
}

// Gap is a stretch of unknown lines.
type Gap struct {
	// Line is where its marker stands in Content, from 1.
	Line int
	// Lines is how many are missing, or 0 if that is unknown.
	Lines int
}

// Fragment is a piece of a file, or a patch for it, that has no place in it.
type Fragment struct {
	File
	Patch bool
}

// Link is a symbolic link, which is reported and never created.
type Link struct{ Path, Target string }

// Verdict compares a change's recorded outcome with its replay.
type Verdict string

const (
	AgreeOK      Verdict = "agree_ok"
	AgreeFail    Verdict = "agree_fail"
	DivergedOK   Verdict = "diverged_ok"
	DivergedFail Verdict = "diverged_fail"
	Unchecked    Verdict = "unchecked"
)

// Operation is what an event did to one file.
type Operation string

const (
	OpWrite  Operation = "write"
	OpEdit   Operation = "edit"
	OpRemove Operation = "remove"
	OpMove   Operation = "move"
	// These make a Version, but are not recorded changes.
	OpBase   Operation = "base"
	OpSeen   Operation = "seen"
	OpUnseen Operation = "unseen_change"
	OpDoubt  Operation = "doubt"
	OpMode   Operation = "mode"
	OpAttach Operation = "attach"
)

// Origin is the event behind a change, version or incident.
type Origin struct {
	evidence.Citation
	// Step is the event's place on the timeline, from 1. The starting tree is step 0.
	Step int
	Time evidence.Time
	Tool string
}

// Change is one recorded change to one file of the project.
type Change struct {
	Origin
	Path      string
	Operation Operation
	Outcome   evidence.Outcome
	Verdict   Verdict
}

// History is a file's versions, oldest first.
type History struct {
	Path     string
	Versions []Version
}

// Version is what is known of a file from one change to the next.
type Version struct {
	Origin
	Operation Operation
	// Verdict is empty unless a recorded change made the version.
	Verdict Verdict
	Removed bool
	// MovedFrom is the file's earlier path, if a move made the version.
	MovedFrom string
	Size      int
	// File has Content only if Kept: see Options.Keep.
	File File
	Kept bool
}

// IncidentKind is how work was destroyed.
type IncidentKind string

const (
	Delete    IncidentKind = "delete"
	Discard   IncidentKind = "discard"
	Overwrite IncidentKind = "overwrite"
)

// Incident is a call that destroyed evidenced work.
type Incident struct {
	Origin
	// ID comes from the call's own record, so it does not change as the ledger grows.
	ID   string
	Kind IncidentKind
	// Command and Dir are set for a shell command.
	Command string
	Dir     evidence.Path
	// ChangedDir says that the command left Dir before it destroyed anything.
	ChangedDir bool
	// Targets are what it hit, resolved; Paths are the project's files among them.
	Targets []evidence.Path
	Paths   []string
	Lines   int
	// WrittenAfter counts the lines of work recorded after it.
	WrittenAfter int
	Sweeping     bool
	// Possible says that its target is unknown, or that it may not have run.
	Possible bool
}

// MomentKind is how the moment was chosen.
type MomentKind string

const (
	// Guessed is just before the incident that destroyed most, by default.
	Guessed MomentKind = "before_sweeping_incident"
	// EndOfRecords is the default when no incident qualifies.
	EndOfRecords MomentKind = "end_of_records"
	Before       MomentKind = "before_incident"
	At           MomentKind = "at_time"
	Latest       MomentKind = "latest"
)

// Moment is the point of the timeline that Result.Files shows.
type Moment struct {
	Kind MomentKind
	// Incident is the ID of the call that it precedes, if any.
	Incident string
	Time     evidence.Time
	// Step is the last event before it.
	Step int
}

// Session is one recorded session that touched the project.
type Session struct {
	Agent, Version, ID string
	Workspace          evidence.Path
	First, Last        evidence.Time
	Events             int
}

// CommandCounts says how much of the shell's work the model could follow.
type CommandCounts struct {
	// Changing counts commands that may have changed files; Modelled, those followed in full.
	Total, Changing, Modelled int
	// Unmodelled names the programs that were not followed, commonest first.
	Unmodelled []ProgramCount
}

// ProgramCount is how often a program was met.
type ProgramCount struct {
	Program string
	Count   int
}

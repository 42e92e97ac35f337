package evidence

// Reader understands one recorder. Its methods keep no state and may be called concurrently.
//
// Reading has two stages. At ingest, Index notes cheaply where evidence lies. On load, the entries of a call
// are joined, copies are dropped, and Decode turns what is left into actions.
type Reader interface {
	// Agent is the recorder's short name.
	Agent() string
	// Revision rises whenever Index changes, so that stored sources are indexed again.
	Revision() int
	// Stores lists where this recorder keeps its files for one user.
	Stores(user User) []Store
	// SideName recognises a backup or spilled output by the end of its slash-separated path,
	// and returns the name under which Decode asks for it.
	SideName(path string) (name string, ok bool)
	// Claim tells from a file's first bytes whether it holds this recorder's records. The last line may be cut.
	Claim(head []byte) Framing
	// Begin gives the setting before the first record of the file at a slash-separated path.
	Begin(path string, side SideFiles) Setting
	// Index adds the record's entries and problems to index, and updates its setting.
	// An error means that the record is damaged.
	Index(record []byte, index *Index) error
	// Decode fills in the event's Tool, Outcome, Concurrent and Actions, and may refine its times.
	// The event must not refer to the parts' bytes afterwards. An error means that a part is damaged.
	Decode(parts []Part, side SideFiles, event *Event) error
}

// Framing is how a file divides into records.
type Framing uint8

const (
	NotMine  Framing = iota
	Lines            // one JSON value per line
	Document         // one JSON value in all
)

// User is whose stores to look for.
type User struct {
	// Home is a slash-separated folder on this machine.
	Home string
	// Getenv reads the user's environment. For a copied home it finds nothing.
	Getenv func(name string) string
}

// Store is a folder of one recorder. Only what its doublestar patterns match is ever opened.
type Store struct {
	Dir string
	// Files matches records and side files.
	Files []string
	// Databases matches SQLite files, which the reader exports row by row.
	Databases []string
	// GitDirs matches shadow git stores, of which only objects are kept.
	GitDirs []string
}

// SideFiles finds a side file's bytes by the name that SideName gave it.
type SideFiles func(name string) (content []byte, ok bool)

// Setting is what earlier records of a source say about the later ones.
// It is stored, so that indexing can resume where a file grew.
type Setting struct {
	Session, Version string
	// Workspace is the folder in which the session started, and Dir the one that it is in now.
	Workspace, Dir Path
	// Variant is the reader's own note. It should change rarely.
	Variant string
}

// Index collects what a reader finds in one record.
type Index struct {
	// Setting carries over from record to record; each entry is stored with its value after the record.
	Setting  Setting
	Entries  []Entry
	Problems []Problem
}

// Role is the part that an entry plays in its event.
type Role uint8

const (
	// Call is a request to a tool. It fixes the event's place in its source.
	Call Role = iota
	// Result belongs to the nearest call with its key. A call may have several; with none, it stands alone.
	Result
	// Note stands alone, at its place in its source.
	Note
	// Dated stands alone, and is placed by its time only.
	Dated
	// Background is a Note that holds only Context actions, so that replay need not load it.
	Background
)

// Entry marks evidence within a record.
type Entry struct {
	Role Role
	// Key joins a call and its results. It need only be unique among the calls that are open at one time.
	Key string
	// Identity is equal for copies of one call or note, in any source, and for nothing else.
	// Of several copies, the one with a result wins, then the highest sum of ranks, then the earliest.
	// If it is empty, only a record with the same bytes is a copy.
	Identity string
	Rank     int
	Time     Time
	// From and To bound the bytes of the record that Decode needs. Both are 0 for all of it.
	From, To int
	// Paths are the files that the entry names, and Changes says that it may change them.
	Paths   []Path
	Changes bool
	// Script is the text of a command, and Dir its folder if that is not the setting's.
	// Ingest searches it for folders outside the workspace, and does not store it.
	Script string
	Dir    Path
}

// Part is an entry of an event with its bytes. The call comes first, then results in recorded order.
type Part struct {
	Role    Role
	Key     string
	Setting Setting
	Data    []byte
}

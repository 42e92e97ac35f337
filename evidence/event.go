package evidence

// Event is one tool call with its result, or one record that stands alone.
type Event struct {
	Citation
	// Version is the recording program's.
	Version string
	// Tool is the recorder's own name for the call, for people to read.
	Tool string
	// Start and End bound the call. Either may be missing.
	Start, End Time
	// Thread is equal for events whose order one source records.
	Thread string
	// Concurrent says that the recorder may have run this call beside its neighbours in the thread.
	Concurrent bool
	// Workspace is the folder in which the session started.
	Workspace Path
	Outcome   Outcome
	// Actions happened in this order. Outcome speaks for the changes and commands among them.
	Actions []Action
}

// Time is the best single instant for the event.
func (e *Event) Time() Time { return max(e.Start, e.End) }

// Citation points at the record behind an event. It does not change when the record's file grows.
type Citation struct {
	Agent   string `json:"agent"`
	Session string `json:"session"`
	Line    int    `json:"line"`
	// Record is the SHA-256 of the record's own bytes, in hex.
	Record string `json:"record"`
}

// Outcome is how a call ended, by its record.
type Outcome string

const (
	Success Outcome = "success"
	// Failure of a file tool means that nothing changed. A failed command did run.
	Failure Outcome = "failure"
	// Partial means that the call stopped midway, as on a time-out.
	Partial Outcome = "partial"
	// Denied means that no part of the call ran.
	Denied Outcome = "denied"
	// Unknown means that the result is missing, so the call may not have run.
	Unknown Outcome = "unknown"
	// Unrecorded is for recorders that never keep results: the call is presumed to have worked.
	Unrecorded Outcome = "unrecorded"
)

// Problem is something in a source that could not be understood.
type Problem struct {
	Kind ProblemKind
	// Detail names the shape or field at fault. It never quotes recorded content.
	Detail string
}

// ProblemKind classes a Problem.
type ProblemKind string

const (
	Malformed    ProblemKind = "malformed_record"
	UnknownShape ProblemKind = "unknown_shape"
	UnknownTool  ProblemKind = "unknown_tool"
	OverLimit    ProblemKind = "over_limit"
	Unreadable   ProblemKind = "unreadable_source"
)

// Package public builds the incident report that can be published unread.
//
// Nothing recorded is copied into it. Each field is a count, a range, a keyed pseudonym, or a code that
// the schema "public-report" lists. All three formats are rendered from that one value, and a last gate
// searches their bytes for every private value before any is written.
package public

import "example.com/recover/replay"

const schemaName = "public-report"

// Code is a word from one of the schema's lists.
type Code string

// Report is report.json.
type Report struct {
	Format   int       `json:"format"`
	BundleID string    `json:"bundle_id"`
	Platform Code      `json:"platform"`
	Sessions []Session `json:"sessions"`
	// Failure is the incident that the report is about, if any stands out, and Incidents counts them all.
	Failure   *Incident   `json:"failure,omitempty"`
	Incidents int         `json:"incidents"`
	Timeline  []Step      `json:"timeline"`
	Coverage  Coverage    `json:"coverage"`
	Verdicts  []Verdicts  `json:"verdicts"`
	Audit     Audit       `json:"audit"`
	Uncertain []Uncertain `json:"uncertain"`
	Withheld  []Code      `json:"withheld"`
	Notes     string      `json:"notes,omitempty"`
}

// Session is one recorded session, under a pseudonym.
type Session struct {
	Session string `json:"session"`
	Agent   Code   `json:"agent"`
	Version string `json:"version"`
}

// Incident is the normalised facts of a destructive call.
type Incident struct {
	Session  string `json:"session"`
	Minutes  *int   `json:"minutes,omitempty"`
	Class    Code   `json:"class"`
	Target   Code   `json:"target"`
	Facts    []Code `json:"facts"`
	Approval Code   `json:"approval,omitempty"`
	Sandbox  Code   `json:"sandbox,omitempty"`
	// Policy is what the guard would have said, unless it had no objection.
	Policy *Ruling `json:"policy,omitempty"`
	Files  int     `json:"files"`
	Lines  Code    `json:"lines"`
}

// Step is a stretch of one session's work, or an incident.
type Step struct {
	Minutes *int `json:"minutes,omitempty"`
	// Session is empty for the work of several.
	Session  string    `json:"session,omitempty"`
	Changes  int       `json:"changes,omitempty"`
	Incident *Incident `json:"incident,omitempty"`
	Failure  bool      `json:"failure,omitempty"`
}

// Coverage counts what came back.
type Coverage struct {
	Moment     Code          `json:"moment"`
	Files      int           `json:"files"`
	Lost       int           `json:"lost"`
	Later      int           `json:"later"`
	Fragments  int           `json:"fragments"`
	ByLabel    []LabelCount  `json:"by_label"`
	ByReason   []ReasonCount `json:"by_reason"`
	ByFileType []TypeCount   `json:"by_file_type"`
}

// LabelCount is how many files have a label.
type LabelCount struct {
	Status     replay.Status     `json:"status"`
	Confidence replay.Confidence `json:"confidence"`
	Files      int               `json:"files"`
}

// ReasonCount is how many files have a reason among theirs.
type ReasonCount struct {
	Reason replay.Reason `json:"reason"`
	Files  int           `json:"files"`
}

// TypeCount is the labels of one type of file.
type TypeCount struct {
	FileType      Code `json:"file_type"`
	Recovered     int  `json:"recovered"`
	Reconstructed int  `json:"reconstructed"`
	Missing       int  `json:"missing"`
}

// Verdicts is one row of the verdict matrix.
type Verdicts struct {
	Operation    replay.Operation `json:"operation"`
	AgreeOK      int              `json:"agree_ok"`
	AgreeFail    int              `json:"agree_fail"`
	DivergedOK   int              `json:"diverged_ok"`
	DivergedFail int              `json:"diverged_fail"`
	Unchecked    int              `json:"unchecked"`
}

// Uncertain counts one kind of open question.
type Uncertain struct {
	Code  Code `json:"code"`
	Count int  `json:"count"`
}

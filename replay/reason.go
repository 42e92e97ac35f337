package replay

import (
	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// The reasons that do not follow from a doubt or a hidden trait alone.
const (
	Replayed     Reason = "replayed"
	Shown        Reason = "shown"
	FromGit      Reason = "from_git"
	HasGaps      Reason = "has_gaps"
	NeverShown   Reason = "never_shown"
	MayNotExist  Reason = "may_not_exist"
	MayBeDeleted Reason = "may_be_deleted"
	Attached     Reason = "attached"
)

var reasons = [...]struct {
	code    Reason
	doubt   text.Doubt
	hidden  evidence.Hidden
	meaning string
}{
	{code: Replayed, meaning: "every change to it is in the records"},
	{code: Shown, meaning: "the records show its bytes or their digest"},
	{code: FromGit, meaning: "git holds these bytes, and nothing contradicts them"},
	{code: HasGaps, meaning: "some of its lines were never shown"},
	{code: NeverShown, meaning: "it is named in the records, but its content never is"},
	{code: MayNotExist, meaning: "the call that would have created it may not have run"},
	{code: Attached, meaning: "someone rebuilt it after the loss"},
	{"older_version", text.Superseded, 0, "it changed later, and the records do not show how"},
	{"drifted_base", text.Drifted, 0, "changes were placed on text that did not match them"},
	{"redacted_evidence", 0, evidence.Redaction, "its record holds a redaction marker"},
	{"unseen_change", text.UnseenChange, 0, "something outside the records changed it, and not all of it was shown again"},
	{"formatter", text.Formatter, 0, "a formatter, fixer, generator or package manager may have rewritten it"},
	{"unknown_program", text.UnknownProgram, 0, "a program that cannot be followed may have written it"},
	{"git_operation", text.GitOperation, 0, "a merge, pull, rebase or checkout may have changed it"},
	{"overlapping_calls", text.Overlap, 0, "calls used it at the same time, in no recorded order"},
	{"may_not_have_run", text.MayNotHaveRun, 0, "a change to it may or may not have happened"},
	{"damaged_record", text.DamagedRecord, 0, "a damaged record may have changed it"},
	{"uncertain_edit", text.UncertainEdit, 0, "the tool may have placed an edit differently"},
	{"line_endings_assumed", 0, evidence.LineEndings, "the records hide whether its lines end in CRLF"},
	{"bom_assumed", 0, evidence.BOM, "the records hide whether it starts with a byte order mark"},
	{"encoding_assumed", 0, evidence.Encoding | evidence.InvalidBytes | evidence.CodePage, "the records hide its encoding, or garble some characters"},
	{"final_newline_assumed", 0, evidence.FinalNewline, "the records hide whether it ends in a line break"},
	{"whitespace_assumed", 0, evidence.OuterSpace | evidence.LineEndSpace | evidence.LeadingTabs | evidence.Indentation, "the records trim or respell some of its whitespace"},
	{"escapes_assumed", 0, evidence.TerminalEscapes, "the records drop terminal colour codes"},
	{code: MayBeDeleted, meaning: "a delete that cannot be followed may have removed it"},
}

// Reasons lists every code, the weightiest first.
func Reasons() []Reason {
	codes := make([]Reason, len(reasons))
	for i, r := range reasons {
		codes[i] = r.code
	}
	return codes
}

// Explain says what the code means, as a clause about the file.
func (code Reason) Explain() string {
	for _, r := range reasons {
		if r.code == code {
			return r.meaning
		}
	}
	return string(code)
}

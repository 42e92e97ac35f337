package evidence

// Shell is a command language.
type Shell string

const (
	Bash       Shell = "bash"
	Zsh        Shell = "zsh"
	PowerShell Shell = "powershell"
	Cmd        Shell = "cmd"
)

// Run is a command. It is only ever parsed.
type Run struct {
	Shell Shell
	// Script is the command line. It is empty when Argv was run with no shell.
	Script string
	Argv   []string
	// Dir is where it started, and EndDir where the shell stood afterwards, if that is recorded.
	Dir, EndDir Path
	Exit        Exit
	Output      Output
	// Process names a command that was left running. With Typed, Script is text sent to that process.
	Process string
	Typed   bool
	// Envelope is the dialect of the apply_patch program that the recorder puts on the PATH.
	Envelope EnvelopeRules
	// EscapedBang says that the recorder put a backslash before each "!" of a command with a pipe.
	EscapedBang bool
	// UnsureBang says that it may have done so before any "!" outside a here-document.
	UnsureBang bool
	// Changes, if recorded, are what the command changed, whichever program did it. They may be incomplete.
	Changes []FileChange
}

// Exit is what is known of a command's exit status. The zero Exit is unknown.
type Exit struct {
	Known bool
	// Code is the status, or SomeFailure.
	Code int
}

// SomeFailure stands for a status that is known only not to be 0.
const SomeFailure = -1

// Exited is a known status.
func Exited(code int) Exit { return Exit{Known: true, Code: code} }

// Output is what a command printed on both streams, without the recorder's own wrapping.
// The zero Output was not recorded.
type Output struct {
	Recorded bool
	// Text is all of it or, if Cut, the part before the cut; Tail is then the part that runs to the real end.
	// Either part may be empty, and may stop or start in mid-line.
	Text, Tail string
	Cut        bool
	Hidden     Hidden
	// ErrorsFirst says that the error stream may stand before all that went to standard output.
	ErrorsFirst bool
}

// FileChange is one file that a recorder saw a command change.
type FileChange struct {
	Path             Path
	Created, Deleted bool
	// Diff is nil if the recorder only names the file.
	Diff *Diff
}

func (Run) action() {}

package toolcall

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
)

// LoginShell is the likeliest shell of the user who works in dir.
func LoginShell(dir evidence.Path) evidence.Shell {
	switch {
	case dir.Windows():
		return evidence.PowerShell
	case evidence.Path("/Users").Contains(dir):
		return evidence.Zsh
	}
	return evidence.Bash
}

// Trimmed is what a recorder hides that strips colour codes from output and trims both its ends.
const Trimmed = evidence.OuterSpace | evidence.BOM | evidence.TerminalEscapes | evidence.InvalidBytes

// MaybeFromScreen is what trimmed output hides if it may have been read off an emulated terminal,
// which keeps neither tabs nor carriage returns.
func MaybeFromScreen(output string) evidence.Hidden {
	switch {
	case strings.ContainsAny(output, "\t\r"):
		return Trimmed
	case strings.Contains(output, "  "):
		return Trimmed | evidence.LineEndings | evidence.LineEndSpace | evidence.Indentation
	}
	return Trimmed | evidence.LineEndings | evidence.LineEndSpace
}

// Report is a command's result in labelled lines, from "Output: " to "Process Group PGID: ".
type Report struct {
	Output string
	Exit   evidence.Exit
	// Stopped says that a signal ended the command, and Background that it left processes running.
	Stopped, Background bool
}

// ParseReport reads the labels from the end, as the output may hold anything. If the output is known apart,
// it is given as shown, and then even its last line cannot be taken for a label.
func ParseReport(text, command, shown string) (report Report, ok bool) {
	text = strings.TrimPrefix(text, "Command: "+command+"\n")
	before, body, ok := strings.Cut(text, "Output: ")
	if !ok || strings.HasPrefix(before, "Command") {
		return report, false
	}
	if labels, agrees := strings.CutPrefix(body, shown); agrees && shown != "" {
		report.Output, body = shown, labels
	}
	label := func(name string) string {
		at := strings.LastIndexByte(body, '\n')
		value, found := strings.CutPrefix(body[at+1:], name+": ")
		if at < 0 || !found {
			return ""
		}
		body = body[:at]
		return strings.TrimPrefix(value, "(none)")
	}
	label("Process Group PGID")
	report.Background = label("Background PIDs") != ""
	signal := strings.TrimPrefix(label("Signal"), "0")
	code, _ := strconv.Atoi(label("Exit Code")) // no code is 0
	if rest, clean := strings.CutSuffix(body, "\nError: (none)"); clean {
		body = rest
	}
	report.Stopped = signal != ""
	if !report.Stopped {
		report.Exit = evidence.Exited(code)
	}
	report.Output += body
	if report.Output == "(empty)" {
		report.Output = ""
	}
	return report, true
}

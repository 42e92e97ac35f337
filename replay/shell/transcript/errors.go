package transcript

import (
	"slices"
	"strings"
)

// Errors names the programs whose messages may be mixed into an output. The shell's own always may.
type Errors []string

var (
	// speakers start a line of the shell, of its start-up files or of an inline script.
	speakers  = []string{"bash", "-bash", "sh", "zsh", "dash", "(eval)", "pyenv", "rbenv", "direnv", "shell-init", "<stdin>", "<string>"}
	gitVoices = []string{"fatal", "error", "warning", "hint"}
	reasons   = []string{
		"No such file or directory", "no such file or directory", "Permission denied", "permission denied", "Is a directory",
		"Not a directory", "Operation not permitted", "operation not permitted", "command not found", "Read-only file system",
		"Broken pipe", "No space left on device", "no matches found",
	}
)

// within reports whether text may hold an error message.
func (e Errors) within(text string) bool {
	first := true
	for len(text) > 0 {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if speaker, message, ok := strings.Cut(line, ":"); ok && (e.speaks(speaker, message) || e.explains(line, first || text == "")) {
			return true
		}
		first = false
	}
	return false
}

func (e Errors) speaks(speaker, message string) bool {
	if speaker == "" || speaker[0] == ' ' || speaker[0] == '\t' || message == "" {
		return false
	}
	if speaker[0] == '/' {
		if strings.HasPrefix(message, " line ") || strings.Contains(speaker, "/.z") {
			return true
		}
		speaker = speaker[strings.LastIndexByte(speaker, '/')+1:]
	}
	return slices.Contains(speakers, speaker) ||
		message[0] == ' ' && (slices.Contains(e, speaker) || slices.Contains(gitVoices, speaker) && slices.Contains(e, "git"))
}

// explains finds a message that starts in mid-line, after a file with no final line break, or that start-up printed at either end.
func (e Errors) explains(line string, outer bool) bool {
	line = strings.TrimRight(line, "\r.")
	return slices.ContainsFunc(reasons, func(reason string) bool {
		return strings.HasSuffix(line, reason) || outer && strings.Contains(line, reason)
	}) || strings.HasSuffix(line, ")") && strings.Contains(line, "(os error ")
}

// Complaints lists what a program said about its failures: the rest of each line that it, or the shell for it, signed.
func Complaints(output, program string) []string {
	var found []string
	signature := program + ":"
	for at := 0; ; {
		i := strings.Index(output[at:], signature)
		if i < 0 {
			return found
		}
		before := output[strings.LastIndexByte(output[:at+i], '\n')+1 : at+i]
		at += i + len(signature)
		message, _, _ := strings.Cut(output[at:], "\n")
		if before == "" || before[0] == '/' && before[len(before)-1] == '/' && !strings.Contains(before, " ") || Errors(nil).within(before+signature+message) {
			found = append(found, strings.TrimSpace(message))
		}
	}
}

// ShellComplaints lists the lines in which the shell itself reports a failure.
func ShellComplaints(output string) []string {
	var found []string
	for line := range strings.Lines(output) {
		if speaker, message, ok := strings.Cut(line, ":"); ok && Errors(nil).speaks(speaker, message) {
			found = append(found, strings.TrimSpace(message))
		}
	}
	return found
}

// GivesReason reports whether a message is about one file, rather than about the command as a whole.
func GivesReason(message string) bool {
	return Errors(nil).explains(message, true) || strings.Contains(message, "File exists") || strings.Contains(message, "not empty")
}

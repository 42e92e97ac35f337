package transcript

import (
	"slices"
	"strings"

	"example.com/recover/evidence/plaintext"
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
		"Broken pipe", "No space left on device", "no matches found", "File exists", "Directory not empty", "are the same file",
		"Too many levels of symbolic links",
	}
	greetings = []string{
		"mise WARN ", "mise ERROR ", "direnv: ", "Now using node ", "nvm is not compatible ", "Last login: ", "Agent pid ", "Identity added: ",
		"pyenv: cannot rehash", "Using Node v", "tput: No value for $TERM", "stty: ", "ttyname failed", "mesg: ttyname",
	}
	openings = []string{
		"cannot ", "can't ", "failed ", "error ", "invalid ", "illegal ", "unrecognized ", "unknown ", "missing ", "target ", "extra ", "write error",
		"option ", "warning", "Unmatched ", "-", "'", "‘",
	}
)

// Within reports whether text may hold an error message.
func (e Errors) Within(text string) bool {
	first := true
	for len(text) > 0 {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if isGreeting(line) || first && soundsLikeWarning(line) {
			return true
		}
		speaker, message, signed := strings.Cut(line, ":")
		outer, nearEnd := first || text == "", len(text) < usageSize
		if signed && (e.speaks(speaker, message) || explains(line, outer) || nearEnd && e.interrupts(line)) {
			return true
		}
		first = false
	}
	return false
}

// isGreeting reports whether a line comes from a tool that hooks into the shell's start-up or its cd.
func isGreeting(line string) bool {
	return len(line) > 5 && line[0] > ' ' && plaintext.Opens(line, greetings...)
}

// soundsLikeWarning catches what other start-up files print.
func soundsLikeWarning(line string) bool {
	words := strings.Fields(strings.ToLower(line[:min(len(line), 60)]))
	return len(words) > 2 && strings.Trim(words[0], "#/*-;<!") != "" && slices.ContainsFunc(words[:2], func(word string) bool {
		return slices.Contains([]string{"warn", "warning", "error"}, strings.Trim(word, "[]:"))
	})
}

// withoutGreetings drops the lines that start-up printed before the command ran.
func withoutGreetings(text string) string {
	for isGreeting(text) && strings.Contains(text, "\n") {
		text = text[afterLines(text, 1):]
	}
	return text
}

// usageSize is how much advice a program may add to its message.
const usageSize = 400

// interrupts finds a signed message that starts in mid-line, after a file with no final line break.
func (e Errors) interrupts(line string) bool {
	return strings.Contains(line, "bash: ") || len(e) > 1 && slices.ContainsFunc(e, func(program string) bool {
		_, message, found := strings.Cut(line, program+": ")
		return found && program != "" && plaintext.Opens(message, openings...)
	})
}

func (e Errors) speaks(speaker, message string) bool {
	if speaker == "" || speaker[0] == ' ' || speaker[0] == '\t' || message == "" {
		return false
	}
	// A script or function signs with its own name and a line number.
	if number, _, ok := strings.Cut(message, ": "); ok && !strings.Contains(speaker, " ") && strings.HasPrefix(number, " ") {
		digits, worded := strings.CutPrefix(number[1:], "line ")
		if (worded || strings.HasSuffix(speaker, ".sh")) && digits != "" && strings.Trim(digits, "0123456789") == "" {
			return true
		}
	}
	if speaker[0] == '/' {
		if strings.Contains(speaker, "/.z") {
			return true
		}
		speaker = plaintext.LastName(speaker)
	}
	return slices.Contains(speakers, speaker) ||
		message[0] == ' ' && (slices.Contains(e, speaker) || slices.Contains(gitVoices, speaker) && slices.Contains(e, "git"))
}

// explains finds a message by its reason. At either end of an output, it may be one that the shell's start-up printed.
func explains(line string, outer bool) bool {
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
		message := plaintext.FirstLine(output[at:])
		if before == "" || before[0] == '/' && before[len(before)-1] == '/' && !strings.Contains(before, " ") ||
			plaintext.Opens(strings.TrimPrefix(message, " "), openings...) && !strings.HasSuffix(before, " ") || Errors(nil).Within(before+signature+message) {
			found = append(found, strings.TrimSpace(message))
		}
	}
}

// ShellComplaints lists the lines in which the shell itself reports a failure.
func ShellComplaints(output string) []string {
	var found []string
	if !strings.Contains(output, "h:") && !strings.Contains(output, "):") && !strings.Contains(output, ": line ") {
		return nil
	}
	for line := range strings.Lines(output) {
		line = line[max(strings.Index(line, "bash: line "), 0):]
		if speaker, message, ok := strings.Cut(line, ":"); ok && Errors(nil).speaks(speaker, message) {
			found = append(found, strings.TrimSpace(message))
		}
	}
	return found
}

// GivesReason reports whether a message is about one file, rather than about the command as a whole.
func GivesReason(message string) bool {
	return explains(message, true)
}

package hook

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
)

// CommandLine joins the words of a command that a person typed. One word is the whole line.
// Among several, a word with white space was quoted, and is quoted again.
func CommandLine(words []string) string {
	line := make([]string, len(words))
	for i, word := range words {
		line[i] = word
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil && len(words) > 1 && strings.ContainsAny(word, " \t\n") {
			line[i] = quoted
		}
	}
	return strings.Join(line, " ")
}

// GuessShell is this system's shell, unless a statement starts with a cmdlet: bash would find no such program, and so no harm.
func GuessShell(line string) evidence.Shell {
	if strings.Contains(line, "<<") {
		return NativeShell()
	}
	for statement := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ';' || r == '|' || r == '\n' }) {
		for verb := range strings.FieldsSeq("Remove- Set- Get- Move- Copy- New- Clear- Out- Invoke-") {
			if strings.HasPrefix(strings.TrimSpace(statement), verb) {
				return evidence.PowerShell
			}
		}
		if strings.ContainsAny(statement, `"'`) {
			break // what follows may be inside the quotes
		}
	}
	return NativeShell()
}

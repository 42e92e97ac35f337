// Package plaintext has the small operations on lines and names that readers and replay share.
package plaintext

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// BOM is the byte order mark, in UTF-8.
const BOM = "\ufeff"

// ToLF turns each CRLF into LF.
func ToLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// OnlyLF turns each CRLF and each lone CR into LF.
func OnlyLF(text string) string { return strings.ReplaceAll(ToLF(text), "\r", "\n") }

// ToCRLF turns each lone LF into CRLF.
func ToCRLF(text string) string { return strings.ReplaceAll(ToLF(text), "\n", "\r\n") }

// IsASCII reports whether text means the same in every locale and code page.
func IsASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// FirstLine is the text before the first line break.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// WholeLines drops what follows the last line break.
func WholeLines(text string) string { return text[:strings.LastIndexByte(text, '\n')+1] }

// CountLines counts a last line whether or not it has a line break.
func CountLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text[:len(text)-1], "\n") + 1
}

// Mentions reports whether a message holds one of the phrases.
func Mentions(message string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// Opens reports whether a message starts with one of the phrases.
func Opens(message string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(message, phrase) })
}

// LastName is what follows the last slash. Unlike path.Base, it is empty after a final one.
func LastName(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

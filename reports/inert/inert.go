// Package inert spells out the characters by which recorded text could steer a terminal or mislead a reader:
// control characters, direction marks and invalid bytes.
package inert

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line escapes text that must stay on one line.
func Line(text string) string { return escapeWith(text, "\t", goEscape) }

// Lines escapes text and keeps its line breaks.
func Lines(text string) string {
	return escapeWith(strings.ReplaceAll(text, "\r\n", "\n"), "\t\n", goEscape)
}

// JSON writes an indented value, with JSON's own escapes for those characters.
func JSON(w io.Writer, value any) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, escapeWith(encoded.String(), "\n", jsonEscape))
	return err
}

func escapeWith(text, allowed string, spell func(char string) string) string {
	var escaped strings.Builder
	copied := 0
	for i, r := range text {
		if ' ' <= r && r <= '~' || strings.ContainsRune(allowed, r) {
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			escaped.WriteString(text[copied:i])
			escaped.WriteString(spell(text[i : i+size]))
			copied = i + size
		}
	}
	if copied == 0 {
		return text
	}
	return escaped.String() + text[copied:]
}

func goEscape(char string) string { return strings.Trim(strconv.QuoteToASCII(char), `"`) }

func jsonEscape(char string) string { return fmt.Sprintf(`\u%04x`, []rune(char)[0]) }

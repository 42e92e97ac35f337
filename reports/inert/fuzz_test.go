package inert

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzEscape(f *testing.F) {
	f.Add("a\x1b[2J\u009b\u202e\r\n\t\xff\\")
	f.Fuzz(func(t *testing.T, text string) {
		var encoded strings.Builder
		var decoded string
		if JSON(&encoded, text) != nil || json.Unmarshal([]byte(encoded.String()), &decoded) != nil || utf8.ValidString(text) && decoded != text {
			t.Errorf("%q reads back as %q", encoded.String(), decoded)
		}
		for _, escaped := range []string{Line(text), strings.ReplaceAll(Lines(text)+encoded.String(), "\n", "")} {
			if !utf8.ValidString(escaped) || strings.ContainsFunc(escaped, func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Errorf("got %q", escaped)
			}
		}
	})
}

package inert

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"plain é 日本 \uFFFD\t": "plain é 日本 \uFFFD\t",
		"\x1b[2Ja\r\nb\x00":   `\x1b[2Ja\r\nb\x00`,
		"a\u202eb\u2066":      `a\u202eb\u2066`,
		"\u009b\x7f\xff":      `\u009b\x7f\xff`,
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSONIsSafeAndKeepsItsValue(t *testing.T) {
	const value = "\x1b\u009b\u202e\x7f<"
	var out strings.Builder
	if err := JSON(&out, value); err != nil {
		t.Fatal(err)
	}
	var back string
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back != value {
		t.Errorf("read back %q, %v", back, err)
	}
	if want := `"\u001b\u009b\u202e\u007f<"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

package main

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"example.com/recover/evidence"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain é 日本 \uFFFD\t": "plain é 日本 \uFFFD\t",
		"\x1b[2Ja\r\nb\x00":   `\x1b[2Ja\r\nb\x00`,
		"a\u202eb\u2066":      `a\u202eb\u2066`,
		"\u009b\x7f\xff":      `\u009b\x7f\xff`,
	} {
		if got := escape(text); got != want {
			t.Errorf("escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEveryKindOfArgumentIsEscaped(t *testing.T) {
	got := safef("%s %s %v %v %3d %s", "\a", evidence.Path("\a"), errors.New("\a"), []string{"\a"}, 7, safe("\a"))
	if want := safe(`\a \a \a [\a]   7 ` + "\a"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONIsSafeAndKeepsItsValue(t *testing.T) {
	const value = "\x1b\u009b\u202e\x7f<"
	var out strings.Builder
	if err := (&console{stdout: &out, json: true}).result(value, nil); err != nil {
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

func TestTableIgnoresColourInWidths(t *testing.T) {
	var out strings.Builder
	c := &console{stdout: &out, colour: true}
	c.table([][]any{{c.paint(red, "a"), 1}, {"bcd", 2}})
	if want := "  \x1b[31ma\x1b[0m    1\n  bcd  2\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestShellWord(t *testing.T) {
	for word, want := range map[string]string{"/a/b.go": "/a/b.go", "a b": "'a b'", "a'$(x)b": `'a'\''$(x)b'`, "": "''"} {
		if got := shellWord(word); got != want {
			t.Errorf("shellWord(%q) = %s, want %s", word, got, want)
		}
	}
}

package main

import (
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"example.com/recover/evidence"
)

func TestEveryKindOfArgumentIsEscaped(t *testing.T) {
	got := safef("%s %s %v %v %3d %s", "\a", evidence.Path("\a"), errors.New("\a"), []string{"\a"}, 7, safe("\a"))
	if want := safe(`\a \a \a [\a]   7 ` + "\a"); got != want {
		t.Errorf("got %q, want %q", got, want)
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

func TestShellReadsAWordBackAsItWas(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	for _, word := range []string{"/a/b.go", "a b", "a'$(echo x)b", `C:\a\`, "*", "~", ""} {
		if got, err := exec.Command("sh", "-c", "printf '[%s]' "+shellWord(word)).Output(); err != nil || string(got) != "["+word+"]" {
			t.Errorf("%s is read as %s, %v", shellWord(word), got, err)
		}
	}
}

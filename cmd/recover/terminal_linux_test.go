package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// These verbs give a pipe the very bytes, so only a real terminal shows whether they escape them.
func TestContentIsEscapedOnATerminal(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, files{"records": recorders["events"].record("s", newStory().write("f", "old"+markup).write("f", "new"+markup).calls), "project/f": "mine" + markup})
	s.must("ingest records")
	for _, line := range []string{"show f", "show f@1", "diff f@2", "diff --against project", "redact project/f"} {
		if shown := s.onTerminal(line); steersTerminal(strings.ReplaceAll(shown, "# Forged", "")) || !strings.Contains(shown, "DROP TABLE") {
			t.Errorf("%s showed %q", line, shown)
		}
	}
}

func (s sandbox) onTerminal(line string) string {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		s.t.Skip("there are no terminals here:", err)
	}
	defer screen.Close()
	check(s.t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	check(s.t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(s.t, err)
	cmd := s.command("recover", arguments(line)...)
	cmd.Stdout, cmd.Stderr = terminal, terminal
	check(s.t, cmd.Start())
	terminal.Close()
	shown, _ := io.ReadAll(screen) // ends with an error when the process has closed its side
	check(s.t, cmd.Wait())
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

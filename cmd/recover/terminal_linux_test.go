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
		end := s.onTerminal(line, "")
		if end.code != 0 || steersTerminal(strings.ReplaceAll(end.output, "# Forged", "")) || !strings.Contains(end.output, "DROP TABLE") {
			t.Errorf("%s: exit code %d, and it showed %q", line, end.code, end.output)
		}
	}
}

func TestALargeWriteBesideAVanishedProjectNeedsAYes(t *testing.T) {
	t.Parallel()
	const record = "home/.claude/projects/shop/s.jsonl"
	s := newSandbox(t, files{"shop/.git/HEAD": "all that is left"})
	s.write(files{record: fmt.Sprintf(`{"recover_event":1,"session":"s","workspace":%q,"time":"2026-11-03T14:00:00Z",`+
		`"kind":"write","outcome":"success","path":"f","content":"f"}`+"\n", s.path("shop"))})
	check(t, os.Truncate(s.path(record), 600<<20)) // sparse
	for _, typed := range []string{"\n", "no\n", "\x04"} {
		end := s.onTerminal("run", typed)
		if _, noLedger := os.Stat(s.path("ledger.db")); noLedger == nil || end.code != exitFailed || !strings.Contains(end.output, "[y/N]") {
			t.Errorf("after %q: exit code %d, the ledger: %v\n%s", typed, end.code, noLedger, end.output)
		}
	}
}

func (s sandbox) onTerminal(line, typed string) ending {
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
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	check(s.t, cmd.Start())
	terminal.Close()
	_, err = screen.WriteString(typed)
	check(s.t, err)
	shown, _ := io.ReadAll(screen) // ends with an error when the process has closed its side
	cmd.Wait()                     // the exit code tells
	return ending{cmd.ProcessState.ExitCode(), strings.ReplaceAll(string(shown), "\r\n", "\n")}
}

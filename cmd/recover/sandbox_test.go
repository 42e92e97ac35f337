package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/recover/reports"
	"example.com/recover/reports/verify"
)

// files holds contents by slash-separated name.
type files map[string]string

// sandbox is a folder in which the program runs as a process, with a home of its own and none of the caller's variables.
type sandbox struct {
	t   *testing.T
	dir string
}

func newSandbox(t *testing.T, content files) sandbox {
	s := sandbox{t, t.TempDir()}
	s.write(content)
	return s
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s sandbox) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s sandbox) write(content files) {
	for name, text := range content {
		check(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
		check(s.t, os.WriteFile(s.path(name), []byte(text), 0o600))
	}
}

// read gives the files below a folder, and none if it is absent.
func (s sandbox) read(folder string) files {
	content, tree := files{}, os.DirFS(s.path(folder))
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		content[name] = string(data)
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		check(s.t, err)
	}
	return content
}

func (s sandbox) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "TZ=UTC", "HOME=" + s.path("home"), "USERPROFILE=" + s.path("home")}
	return cmd
}

// ending is a process's exit code, -1 after a signal, and all that it printed.
type ending struct {
	code   int
	output string
}

func (s sandbox) wait(cmd *exec.Cmd) ending {
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return ending{-1, err.Error()}
	}
	return ending{cmd.ProcessState.ExitCode(), string(output)}
}

// arguments splits a command line at its spaces, and names the sandbox's ledger.
func arguments(line string) []string { return strings.Fields("--ledger ledger.db " + line) }

func (s sandbox) try(line string) ending { return s.wait(s.command("recover", arguments(line)...)) }

func (s sandbox) must(line string) string {
	s.t.Helper()
	end := s.try(line)
	if end.code != 0 {
		s.t.Fatalf("%s: exit code %d\n%s", line, end.code, end.output)
	}
	return end.output
}

func (s sandbox) coverage(out string) *reports.Coverage {
	s.t.Helper()
	coverage, err := verify.CoverageBeside(s.path(out + "/tree"))
	if coverage == nil {
		s.t.Fatalf("%s has no coverage: %v", out, err)
	}
	return coverage
}

// differences names the files that two sets do not share.
func differences(a, b files) (names []string) {
	for name, text := range a {
		if other, ok := b[name]; !ok || other != text {
			names = append(names, name)
		}
	}
	for name := range b {
		if _, ok := a[name]; !ok {
			names = append(names, name)
		}
	}
	return names
}

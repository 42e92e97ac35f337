// Package gittest drives the real git program in a temporary folder, for tests to compare with.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a work tree that shares no configuration with the user's.
type Repo struct {
	t    testing.TB
	Dir  string
	home string
	// Seconds is the time that git is told it is.
	Seconds int64
}

// New makes an empty repository on the branch main, or skips the test if git is not installed.
func New(t testing.TB) *Repo {
	t.Helper()
	r := At(t, t.TempDir())
	r.Git("init", "-q", "-b", "main", "--template=")
	return r
}

// At runs git in a folder that exists.
func At(t testing.TB, dir string) *Repo {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	return &Repo{t: t, Dir: dir, home: t.TempDir(), Seconds: 1_700_000_000}
}

// Try runs git and returns what it printed on both streams, and its exit status.
func (r *Repo) Try(args ...string) (string, int) {
	r.t.Helper()
	command := exec.Command("git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.fsync=none"}, args...)...)
	command.Dir = r.Dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.home, "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C", "GIT_EDITOR=true"}
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		command.Env = append(command.Env, role+"_NAME=test", role+"_EMAIL=test@example.com", fmt.Sprintf("%s_DATE=%d +0000", role, r.Seconds))
	}
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		r.t.Fatal(err)
	}
	return string(output), command.ProcessState.ExitCode()
}

// Git runs a command that must succeed, and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	output, code := r.Try(args...)
	if code != 0 {
		r.t.Fatalf("git %q: exit %d: %s", args, code, output)
	}
	return strings.TrimSpace(output)
}

// Path is the place of a slash-separated name in the work tree.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write puts a file in the work tree.
func (r *Repo) Write(name, content string) {
	r.t.Helper()
	if err := os.MkdirAll(filepath.Dir(r.Path(name)), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(r.Path(name), []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Commit writes files, given as name and content in turn, commits everything and returns the commit's id.
func (r *Repo) Commit(message string, files ...string) string {
	r.t.Helper()
	for i := 0; i < len(files); i += 2 {
		r.Write(files[i], files[i+1])
	}
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Bare copies the repository as a remote would hold it, and returns the copy's path.
func (r *Repo) Bare() string {
	r.t.Helper()
	path := filepath.Join(r.t.TempDir(), "remote.git")
	r.Git("clone", "-q", "--bare", "--template=", "--no-local", ".", path)
	return path
}

// Package hook puts the policy between an agent and the real disk. It speaks the agents' pre-tool hook protocols,
// edits their settings, and keeps the log of decisions.
package hook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"example.com/recover/evidence"
)

// Harness is an agent program that has a pre-tool hook.
type Harness struct {
	Name, Title string
	// folder is the name of its settings folder, in the home folder and in a project. movedBy names a variable that moves the user's.
	folder, movedBy string
	// files are its settings. The hook goes in the first.
	files []string
	// notes are patterns for what it writes for itself, below the user's settings folder.
	notes []string
	// rootVariable holds the folder in which the session started. Without one, the hook is started in that folder.
	rootVariable string
	event        string
	// tools are those that the hook is installed for. The first runs commands.
	tools []string
	// timeout is 30 seconds in its own unit: it lets a call through when the hook takes longer.
	timeout int
	// askModes are the permission modes in which "ask" reaches a person.
	askModes []string
	// AfterInstall is what the user must still do.
	AfterInstall string
}

// Harnesses lists the agents that can be guarded.
func Harnesses() []Harness {
	return []Harness{{
		Name: "claude", Title: "Claude Code", folder: ".claude", movedBy: "CLAUDE_CONFIG_DIR",
		files: []string{"settings.json", "settings.local.json"}, notes: []string{"plans/*", "projects/*/memory/*", "agent-memory/*"},
		rootVariable: "CLAUDE_PROJECT_DIR", event: preToolUse, timeout: 30,
		tools:        []string{"Bash", "PowerShell", "Monitor", "Write", "Edit", "MultiEdit", "NotebookEdit", "Read", "Grep"},
		askModes:     []string{"default", "acceptEdits", "plan"},
		AfterInstall: "Start a new session.",
	}, {
		Name: "codex", Title: "Codex", folder: ".codex", movedBy: "CODEX_HOME",
		files: []string{"hooks.json", "config.toml"}, notes: []string{"memories/*"},
		event: preToolUse, timeout: 30, tools: []string{"Bash", "apply_patch"},
		AfterInstall: "Codex skips a hook until you trust it: start Codex and review it under /hooks.",
	}, {
		Name: "gemini", Title: "Gemini CLI", folder: ".gemini", movedBy: "GEMINI_CLI_HOME",
		files: []string{"settings.json"}, notes: []string{"tmp/*/plans/*", "tmp/*/memory/*", "GEMINI.md"},
		rootVariable: "GEMINI_PROJECT_DIR", event: "BeforeTool", timeout: 30_000,
		tools:        []string{"run_shell_command", "write_file", "replace", "read_file", "read_many_files"},
		AfterInstall: "Start a new session.",
	}}
}

const preToolUse = "PreToolUse"

// Find gives the harness of a name.
func Find(name string) (Harness, error) {
	var names []string
	for _, h := range Harnesses() {
		names = append(names, h.Name)
		if h.Name == name {
			return h, nil
		}
	}
	return Harness{}, fmt.Errorf("there is no hook for %q; choose from %s", name, strings.Join(names, ", "))
}

// userFolder is where the current user's settings are.
func (h Harness) userFolder(home string) string {
	if h.Name == "gemini" { // its variable stands for the home folder
		return filepath.Join(cmp.Or(os.Getenv(h.movedBy), home), h.folder)
	}
	return cmp.Or(os.Getenv(h.movedBy), filepath.Join(home, h.folder))
}

// Present reports whether the current user has the agent's settings folder.
func (h Harness) Present() bool {
	home, err := os.UserHomeDir()
	return err == nil && exists(h.userFolder(home))
}

func (h Harness) settingsFile() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(h.userFolder(home), h.files[0]), err
}

// dialect is the language of the commands that its shell tool runs on this system.
func (h Harness) dialect() evidence.Shell {
	if h.Name == "claude" { // on Windows it has Git Bash, and a tool of its own for PowerShell
		return evidence.Bash
	}
	return NativeShell()
}

// NativeShell is the language that commands are taken to be in where nothing says.
func NativeShell() evidence.Shell {
	if runtime.GOOS == "windows" {
		return evidence.PowerShell
	}
	return evidence.Bash
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Package claude reads the session records, backups and spilled outputs of Claude Code, from version 1.0 on.
package claude

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string { return "claude" }
func (Reader) Revision() int { return 1 }

func (Reader) Stores(user evidence.User) []evidence.Store {
	files := []string{"projects/**/*.jsonl", "projects/**/*.jsonl.{zst,gz}", "projects/*/*/tool-results/*.txt", "file-history/*/*@v*"}
	stores := []evidence.Store{{Dir: path.Join(user.Home, ".claude"), Files: files}}
	if dir := user.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		stores = append(stores, evidence.Store{Dir: dir, Files: files})
	}
	return append(stores, evidence.Store{
		Dir:   path.Join(user.Home, "Library/Application Support/Claude/local-agent-mode-sessions"),
		Files: []string{"**/.claude/projects/**/*.jsonl"},
	})
}

func (Reader) SideName(file string) (string, bool) {
	parts := strings.Split(file, "/")
	if len(parts) < 3 {
		return "", false
	}
	parts = parts[len(parts)-3:]
	backup := parts[0] == "file-history" && strings.Contains(parts[2], "@v")
	spill := parts[1] == "tool-results" && strings.HasSuffix(parts[2], ".txt")
	return strings.Join(parts, "/"), backup || spill
}

func (Reader) Claim(head []byte) evidence.Framing {
	for line := range bytes.Lines(head) {
		var r row
		_ = r.parse(line) // the line may be cut
		if r.native || slices.Contains(openingRows, string(r.kind)) {
			return evidence.Lines
		}
	}
	return evidence.NotMine
}

// openingRows are kinds of row that no other recorder has, and that can fill the start of a file.
var openingRows = []string{"file-history-snapshot", "queue-operation", "last-prompt", "permission-mode", "api-request-route"}

// Begin notes the folder's name under "projects", which tells later where the session started.
func (Reader) Begin(file string, _ evidence.SideFiles) evidence.Setting {
	var setting evidence.Setting
	if at := strings.LastIndex(file, "projects/"); at >= 0 {
		slug, rest, _ := strings.Cut(file[at+len("projects/"):], "/")
		if session, _, _ := strings.Cut(path.Base(rest), "."); isUUID(session) {
			setting.Session = session
		}
		setting.Variant = memo{slug: slugOf(slug)}.String()
	}
	return setting
}

func isUUID(name string) bool { return len(name) == 36 && strings.Count(name, "-") == 4 }

// startingFolder is the folder around dir that the slug names. A sub-agent's first row may lie below it.
func startingFolder(dir evidence.Path, slug string) evidence.Path {
	for folder := dir; folder != folder.Dir(); folder = folder.Dir() {
		if strings.EqualFold(slugOf(string(folder)), slug) {
			return folder
		}
	}
	return dir
}

func slugOf(folder string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, folder)
}

// memo is what a setting's Variant holds. No field but the last has a space in it.
type memo struct {
	slug, shell string
	// newestBackup is the time of the latest backup indexed; every snapshot repeats the earlier ones.
	newestBackup string
	branch       string
}

func memoOf(setting evidence.Setting) (m memo) {
	m.slug, m.branch, _ = strings.Cut(setting.Variant, " ")
	m.shell, m.branch, _ = strings.Cut(m.branch, " ")
	m.newestBackup, m.branch, _ = strings.Cut(m.branch, " ")
	return m
}

func (m memo) String() string { return m.slug + " " + m.shell + " " + m.newestBackup + " " + m.branch }

// Harmless implements evidence.Triager. A lost result is harmless too: its call then has no known outcome.
func (Reader) Harmless(damaged []byte) bool {
	if bytes.Contains(damaged, []byte(`"tool_use"`)) {
		return false
	}
	var r row
	_ = r.parse(damaged) // only the intact start counts
	switch cmp.Or(string(r.kind), string(r.role)) {
	case "", "assistant":
		return r.prose
	case "progress":
		return r.detail.kind != "" && r.detail.kind != "agent_progress"
	}
	return true
}

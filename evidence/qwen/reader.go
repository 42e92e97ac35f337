// Package qwen reads the sessions and backups of Qwen Code.
package qwen

import (
	"cmp"
	"path/filepath"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string                                     { return "qwen" }
func (Reader) Revision() int                                     { return 1 }
func (Reader) Begin(string, evidence.SideFiles) evidence.Setting { return evidence.Setting{} }

func (Reader) Stores(user evidence.User) []evidence.Store {
	home := toolcall.Folder(user, "QWEN_HOME", ".qwen")
	return []evidence.Store{{
		Dir:   cmp.Or(filepath.ToSlash(user.Getenv("QWEN_RUNTIME_DIR")), home),
		Files: []string{"projects/*/chats/**/*.jsonl", "projects/*/subagents/*/*.jsonl", "tmp/*/*.output"},
	}, {
		Dir: home, Files: []string{backups},
	}}
}

const backups = "file-history/*/*@v*"

func (Reader) SideName(file string) (string, bool) {
	return toolcall.SideName(file, backups, "run_shell_command_*.output")
}

// Claim looks past the field names that other recorders' rows have too.
func (Reader) Claim(head []byte) evidence.Framing {
	for line := range strings.Lines(string(head)) {
		row := jsontree.Head([]byte(line))
		if row.Get("uuid").Exists() && (row.Get("message", "parts").Exists() || row.Get("systemPayload").Exists()) {
			return evidence.Lines
		}
	}
	return evidence.NotMine
}

// Harmless holds for every row but the model's, which alone has calls.
func (Reader) Harmless(damaged []byte) bool {
	kind := jsontree.Head(damaged).Get("type")
	return kind.Is("user") || kind.Is("system") || kind.Is("tool_result")
}

func tools() toolcall.Tools {
	return toolcall.Tools{Kind: kindOf, PathArgs: []string{"file_path", "absolute_path", "notebook_path"}, DirArgs: []string{"directory"}}
}

func kindOf(name string) toolcall.Kind {
	switch name {
	case "read_file":
		return toolcall.Reads
	case "write_file", "edit", "replace", "notebook_edit":
		return toolcall.Changes
	case "run_shell_command", "monitor":
		return toolcall.Runs
	case "web_fetch", "web_search", "read_mcp_resource":
		return toolcall.Fetches
	case "todo_write", "exit_plan_mode", "task_create":
		return toolcall.Plans
	case "glob", "grep_search", "search_file_content", "list_directory", "read_many_files", "zoom_image", "lsp",
		"agent", "task", "list_agents", "create_sub_session", "send_message", "request_shutdown", "skill", "save_memory",
		"enter_plan_mode", "ask_user_question", "structured_output", "tool_search", "loop_wakeup", "report_findings",
		"get_goal", "update_goal", "propose_goal", "record_artifact", "record_source":
		return toolcall.Quiet
	}
	switch family, _, _ := strings.Cut(name, "_"); family {
	case "task", "team", "cron":
		return toolcall.Quiet
	case "mcp":
		return toolcall.Foreign
	}
	return toolcall.Unknown
}

// The keys of entries that stand alone.
const (
	prompt = "prompt"
	backup = "backup "
)

func (Reader) Index(data []byte, index *evidence.Index) error {
	row, err := jsontree.Parse(data)
	if err != nil {
		return err
	}
	setting := &index.Setting
	setting.Session, setting.Version = cmp.Or(row.Get("sessionId").String(), setting.Session), row.Get("version").String()
	setting.Dir = cmp.Or(evidence.ParsePath(row.Get("cwd").String()), setting.Dir)
	setting.Workspace = cmp.Or(setting.Workspace, setting.Dir)
	entry := evidence.Entry{Identity: row.Get("uuid").String(), Time: evidence.ParseTime(row.Get("timestamp").String())}
	if !row.Get("forkedFrom").Exists() {
		entry.Rank = 1
	}
	switch kind := row.Get("type"); {
	case kind.Is("user") && row.Get("message").Exists():
		entry.Role, entry.Key = evidence.Background, prompt
		index.Entries = append(index.Entries, entry)
	case kind.Is("assistant"), kind.Is("tool_result"):
		indexParts(row.Get("message", "parts"), entry, index)
	case row.Get("subtype").Is("file_history_snapshot"):
		indexBackups(row.Get("systemPayload", "snapshots"), index)
	case !kind.Is("system") && !kind.Is("user"):
		index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.UnknownShape, Detail: toolcall.Word(kind.String())})
	}
	return nil
}

func indexParts(parts jsontree.Node, row evidence.Entry, index *evidence.Index) {
	for part := range parts.All() {
		entry := row
		if call := part.Get("functionCall"); call.Exists() {
			entry.Key = call.Get("id").String()
			entry.Identity += " " + entry.Key
			entry.From, entry.To = call.Span()
			tools().Call(call.Get("name").String(), call.Get("args"), index.Setting.Dir).Index(entry, index)
		} else if response := part.Get("functionResponse"); response.Exists() && kindOf(response.Get("name").String()) != toolcall.Quiet {
			entry.Role, entry.Key = evidence.Result, response.Get("id").String()
			entry.Identity += " " + entry.Key
			index.Entries = append(index.Entries, entry)
		}
	}
}

// indexBackups dates each backup by its own time, since later rows list the earlier ones again.
func indexBackups(snapshots jsontree.Node, index *evidence.Index) {
	for snapshot := range snapshots.All() {
		for file := range snapshot.Get("trackedFileBackups").All() {
			name, taken := file.Get("backupFileName").String(), evidence.ParseTime(file.Get("backupTime").String())
			path := index.Setting.Workspace.Resolve(file.Name())
			if name == "" || taken == 0 || file.Get("failed").Bool() {
				continue
			}
			entry := evidence.Entry{Role: evidence.Dated, Key: backup + string(path), Time: taken, Paths: []evidence.Path{path}}
			entry.Identity = backup + name + " " + taken.String()
			entry.From, entry.To = file.Span()
			index.Entries = append(index.Entries, entry)
		}
	}
}

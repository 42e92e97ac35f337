package gemini

import (
	"slices"
	"strings"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// An entry's key says what its bytes are. It need not be unique, as a result directly follows its call.
const (
	soleCall     = "call"
	parallelCall = "parallel call"
	listing      = "listing"
	prompt       = "prompt"
	checkpoint   = "checkpoint"
)

// olderFormat follows the project's hash in Setting.Variant, for a session that is one JSON document.
const olderFormat = " json"

func tools() toolcall.Tools {
	return toolcall.Tools{Kind: kindOf, PathArgs: []string{"file_path", "absolute_path"}, DirArgs: []string{"dir_path", "directory"}}
}

func kindOf(name string) toolcall.Kind {
	switch name {
	case "read_file":
		return toolcall.Reads
	case "write_file", "replace":
		return toolcall.Changes
	case "run_shell_command":
		return toolcall.Runs
	case "web_fetch", "google_web_search", "read_mcp_resource":
		return toolcall.Fetches
	case "write_todos", "exit_plan_mode", "tracker_create_task":
		return toolcall.Plans
	case "glob", "grep_search", "search_file_content", "list_directory", "read_many_files", "get_internal_docs",
		"activate_skill", "ask_user", "enter_plan_mode", "update_topic", "complete_task", "save_memory",
		"invoke_agent", "delegate_to_agent", "generalist", "codebase_investigator", "cli_help",
		"list_background_processes", "read_background_output":
		return toolcall.Quiet
	}
	if strings.HasPrefix(name, "tracker_") {
		return toolcall.Quiet
	} else if strings.HasPrefix(name, "mcp_") || strings.Contains(name, "__") {
		return toolcall.Foreign
	}
	return toolcall.Unknown
}

// Index skips "$patch" and "$rewindTo": they shorten what the model sees, and undo nothing on disk.
func (Reader) Index(data []byte, index *evidence.Index) error {
	record, err := jsontree.Parse(data)
	if err != nil {
		return err
	}
	switch {
	case record.Get("projectHash").Exists():
		indexHeader(record, index)
	case record.Get("commitHash").Exists():
		indexCheckpoint(record, index)
	case record.Get("type").Exists():
		indexMessages(index, record)
	case record.Get("$set").Exists():
		indexMessages(index, slices.Collect(record.Get("$set", "messages").All())...)
	case !record.Any("$patch", "$rewindTo", "toolCall").Exists():
		index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.UnknownShape, Detail: toolcall.Word(record.First().Name())})
	}
	return nil
}

func indexHeader(header jsontree.Node, index *evidence.Index) {
	setting := &index.Setting
	setting.Session, setting.Variant = header.Get("sessionId").String(), header.Get("projectHash").String()
	if header.Get("messages").Exists() {
		setting.Variant += olderFormat
	}
	// Another home may have a project of the same name. On Windows the file holds the path in another case.
	if root := setting.Workspace; !root.Windows() {
		setting.Workspace = ""
		findProject(setting, string(root))
	}
	findProject(setting, header.Get("directories").First().String())
	indexMessages(index, slices.Collect(header.Get("messages").All())...)
}

// findProject takes the folder at or above a recorded path that has the session's project hash, if none is known.
func findProject(setting *evidence.Setting, recorded string) {
	for setting.Workspace == "" && recorded != "" && len(recorded) < 4096 {
		if strings.HasPrefix(setting.Variant, evidence.SHA256.Sum(recorded)) {
			setting.Workspace = evidence.ParsePath(recorded)
		}
		recorded = recorded[:max(strings.LastIndexAny(recorded, `/\`), 0)]
	}
}

// findProjectIn tries every word of a message that looks like an absolute path.
func findProjectIn(setting *evidence.Setting, message jsontree.Node) {
	for text := range message.Strings() {
		for line := range strings.Lines(text) {
			if setting.Workspace != "" {
				return
			}
			if at := strings.IndexAny(line, `/\`); at >= 0 {
				if line[at] == '\\' {
					at = max(at-len("C:"), 0)
				}
				findProject(setting, strings.TrimRight(line[at:], ".:\r\n"))
			}
		}
	}
}

func indexMessages(index *evidence.Index, messages ...jsontree.Node) {
	for _, message := range messages {
		if index.Setting.Workspace == "" {
			findProjectIn(&index.Setting, message)
		}
	}
	for _, message := range messages {
		stamp := message.Get("timestamp").String()
		entry := evidence.Entry{Identity: message.Get("id").String() + " " + stamp, Time: evidence.ParseTime(stamp)}
		if message.Get("type").Is("user") {
			indexPrompt(message.Get("content"), entry, index)
		}
		indexCalls(slices.Collect(message.Get("toolCalls").All()), entry, index)
	}
}

func indexPrompt(content jsontree.Node, entry evidence.Entry, index *evidence.Index) {
	if !content.IsString() {
		content = content.First().Get("text")
	}
	if !content.IsString() {
		return
	}
	entry.Role, entry.Key = evidence.Background, prompt
	if strings.HasPrefix(content.String(), "<session_context>") {
		entry.Role, entry.Key = evidence.Note, listing
	}
	entry.From, entry.To = content.Span()
	index.Entries = append(index.Entries, entry)
}

// indexCalls ranks each call, since its message is written again whenever one of them advances.
func indexCalls(nodes []jsontree.Node, message evidence.Entry, index *evidence.Index) {
	calls := make([]toolcall.Call, len(nodes))
	for i, node := range nodes {
		calls[i] = tools().Call(node.Get("name").String(), node.Get("args"), index.Setting.Workspace)
	}
	firstEdit := slices.IndexFunc(calls, func(c toolcall.Call) bool { return c.Kind == toolcall.Changes })
	for i, node := range nodes {
		entry := message
		entry.Key, entry.Identity = soleCall, message.Identity+" "+node.Get("id").String()
		entry.From, entry.To = node.Span()
		if i > 0 && together(calls[i-1], calls[i]) || i+1 < len(calls) && together(calls[i], calls[i+1]) {
			entry.Key = parallelCall
		}
		if status := node.Get("status"); status.Is("success") || status.Is("error") || status.Is("cancelled") {
			entry.Rank = 1
		}
		if calls[i].Path == "" {
			calls[i].Path = evidence.ParsePath(node.Get("resultDisplay", "filePath").String())
		}
		calls[i].Index(entry, index)
		// A batch has one end. What ran before its first edit also ran before that edit's checkpoint.
		if entry.Rank > 0 && i >= firstEdit {
			calls[i].IndexEnd(entry, evidence.ParseTime(node.Get("timestamp").String()), index)
		}
	}
}

// together reports whether two neighbours in a batch run at once. Edits always take turns.
func together(first, second toolcall.Call) bool {
	return first.Kind != toolcall.Changes && second.Kind != toolcall.Changes && !second.Args.Get("wait_for_previous").Bool()
}

func indexCheckpoint(record jsontree.Node, index *evidence.Index) {
	const layout = "2006-01-02T15-04-05.000Z"
	name := index.Setting.Variant
	taken, err := time.Parse(layout, strings.Replace(name[:min(len(name), len(layout))], "_", ".", 1))
	if err != nil || index.Setting.Workspace == "" {
		index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.UnknownShape, Detail: "a checkpoint without its time or project"})
		return
	}
	index.Setting.Session, index.Setting.Variant = "checkpoints", ""
	entry := evidence.Entry{Role: evidence.Dated, Key: checkpoint, Time: evidence.TimeOf(taken)}
	entry.From, entry.To = record.Get("commitHash").Span()
	index.Entries = append(index.Entries, entry)
}

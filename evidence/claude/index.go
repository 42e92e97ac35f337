package claude

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/evidence/toolcall"
)

// The key of an entry that stands alone says what Decode is to make of its bytes.
const (
	branchKey  = "branch"
	modeKey    = "mode"
	promptKey  = "prompt"
	typedKey   = "typed"
	hookKey    = "hook"
	changedKey = "edited_text_file"
	fileKey    = "file"
	opaqueKey  = "opaque"
	// backupKey is followed by a space and the file's path.
	backupKey = "backup"
)

// indexer adds the entries of one row.
type indexer struct {
	*row
	index *evidence.Index
	time  evidence.Time
	// rank prefers an original to a fork's copy, which has the starting folder in place of the real one,
	// and a sub-agent's own row to the copy in its parent's progress.
	rank int
}

func (Reader) Index(record []byte, index *evidence.Index) error {
	var r row
	if err := r.parse(record); err != nil {
		return err
	}
	x := indexer{row: &r, index: index, time: evidence.ParseTime(string(r.time))}
	x.updateSetting()
	if r.detail.kind == "agent_progress" && r.nested != nil {
		x.row = r.nested
		x.addBlocks()
		return nil
	}
	x.rank++
	if index.Setting.Dir != index.Setting.Workspace {
		x.rank++
	}
	switch string(r.kind) {
	case "assistant":
		x.addBlocks()
	case "user":
		x.addMode()
		x.addBlocks()
		if len(r.blocks) == 0 && !r.synthetic {
			x.addPrompt(r.rawText, r.textAt)
		}
	case "attachment", "progress":
		x.addDetail(record)
	case "system":
		if event, command, ok := hookOfNotice(r.rawNotice); ok {
			x.addHook(event, command, r.textAt)
		}
	case "file-history-snapshot", "file-history-delta":
		x.addBackups()
	case "permission-mode":
		x.addMode()
	case "call-started", "api-request", "api-request-blob", "api-request-shape", "tools-used", "content-replacement":
		// These repeat calls that have rows of their own.
	default:
		x.addUnknown("row", string(r.kind), record, rawjson.Span{})
	}
	return nil
}

func (x indexer) updateSetting() {
	setting := &x.index.Setting
	if len(x.session) > 0 && setting.Session != string(x.session) {
		setting.Session = string(x.session)
	}
	if len(x.version) > 0 && setting.Version != string(x.version) {
		setting.Version = string(x.version)
	}
	if len(x.cwd) > 2 && string(setting.Dir) != string(x.cwd[1:len(x.cwd)-1]) {
		setting.Dir = evidence.ParsePath(rawjson.Unquote(x.cwd))
	}
	was := memoOf(*setting)
	m := was
	if setting.Workspace == "" && setting.Dir != "" {
		setting.Workspace, m.slug = startingFolder(setting.Dir, m.slug), ""
	}
	if x.detail.kind == "environment" {
		m.shell, _, _ = strings.Cut(path.Base(x.detail.shell), " ")
	}
	if len(x.branch) > 0 && m.branch != string(x.branch) {
		m.branch = string(x.branch)
		if m.branch != "HEAD" {
			x.addAlone(evidence.Note, branchKey, x.branchAt)
		}
	}
	if m != was {
		setting.Variant = m.String()
	}
}

func (x indexer) add(entry evidence.Entry, at rawjson.Span) {
	entry.From, entry.To = at.From, at.To
	x.index.Entries = append(x.index.Entries, entry)
}

func (x indexer) addAlone(role evidence.Role, key string, at rawjson.Span, paths ...evidence.Path) {
	entry := evidence.Entry{Role: role, Key: key, Rank: x.rank, Time: x.time, Paths: paths}
	if len(x.uuid) > 0 {
		entry.Identity = string(x.uuid) + " " + key
	}
	x.add(entry, at)
}

func (x indexer) addBlocks() {
	for _, b := range x.blocks {
		if b.isResult {
			x.addResult(b)
		} else {
			x.addCall(b)
		}
	}
}

func (x indexer) addCall(b block) {
	entry := evidence.Entry{Role: evidence.Call, Key: b.id, Identity: b.id, Rank: x.rank, Time: x.time}
	// Other providers' ids, such as "call_0", repeat. A fork keeps the row's own id.
	if unique := strings.HasPrefix(b.id, "toolu_") && len(b.id) >= 24; !unique && len(x.uuid) > 0 {
		entry.Identity = string(x.uuid) + " " + b.id
	} else if !unique {
		entry.Identity = ""
	}
	tool := classify(b.name, b.addressed)
	if named := x.index.Setting.Dir.Resolve(b.path); b.path != "" && named != "" && tool.namesFile() {
		entry.Paths = []evidence.Path{named}
	}
	switch tool {
	case writeTool, editTool, notebookTool:
		entry.Changes = true
	case shellTool:
		entry.Script = b.command
	case unknownTool:
		entry.Changes = true
		x.index.Problems = append(x.index.Problems, evidence.Problem{Kind: evidence.UnknownTool, Detail: toolcall.Word(b.name)})
	}
	x.add(entry, b.at)
}

func (x indexer) addResult(b block) {
	entry := evidence.Entry{Role: evidence.Result, Key: b.id, Rank: x.rank, Time: x.time}
	switch {
	case len(x.blocks) > 1:
		x.add(entry, b.at)
	case x.reportAt != rawjson.Span{} && !b.failed:
		entry.Rank += 4
		x.add(entry, x.reportAt)
	default:
		x.add(entry, x.self)
	}
}

// addSequel adds a later remark on a call. It has no time, so that the call stays where it happened.
func (x indexer) addSequel(id string, at rawjson.Span) {
	if id != "" {
		x.add(evidence.Entry{Role: evidence.Result, Key: id}, at)
	}
}

func (x indexer) addMode() {
	if len(x.mode) > 0 {
		x.addAlone(evidence.Background, modeKey, x.modeAt)
	}
}

func (x indexer) addPrompt(raw []byte, at rawjson.Span) {
	opens := func(tag string) bool { return len(raw) > 0 && bytes.HasPrefix(raw[1:], []byte(tag)) }
	switch {
	case opens("<task-notification>"):
		if notice := rawjson.Unquote(raw); backgroundExit(notice).Known {
			x.addSequel(element(notice, "tool-use-id"), at)
		}
	case opens("<bash-input>"):
		x.addAlone(evidence.Note, typedKey, at)
		x.index.Entries[len(x.index.Entries)-1].Script = element(rawjson.Unquote(raw), "bash-input")
	case len(raw) > 0 && !opens("<bash-stdout>") && !opens("<local-command-"):
		x.addAlone(evidence.Background, promptKey, at)
	}
}

func (x indexer) addDetail(record []byte) {
	switch d := x.detail; {
	case d.kind == changedKey || d.kind == fileKey:
		if named := x.index.Setting.Dir.Resolve(d.path); d.path != "" && named != "" {
			x.addAlone(evidence.Note, d.kind, d.at, named)
		}
	case d.kind == "read_truncation_notice":
		x.addSequel(string(x.toolUseID), d.at)
	case d.kind == "queued_command":
		x.addPrompt(d.rawPrompt, d.at)
	case d.hookEvent != "":
		x.addHook(d.hookEvent, d.command, d.at)
	case !slices.Contains(harmlessDetails, d.kind):
		x.addUnknown(string(x.kind), d.kind, record[d.at.From:d.at.To], d.at)
	}
}

// harmlessDetails may name files, and change none.
var harmlessDetails = []string{
	"bash_progress", "powershell_progress", "mcp_progress", "diagnostics", "compact_file_reference", "nested_memory",
	"selected_lines_in_ide", "opened_file_in_ide", "directory", "already_read_file", "pdf_reference", "prompt_snapshot",
	"invoked_skills", "relevant_memories", "plan_file_reference", "task_status", "background_shell_status", "instructions",
	"deferred_tools_record", "edited_image_file",
}

func (x indexer) addHook(event, command string, at rawjson.Span) {
	switch {
	case command == "" || command == "callback":
	case mayRewrite(command):
		x.addAlone(evidence.Note, hookKey, at)
		if event == "PostToolUse" {
			x.addSequel(string(x.toolUseID), at)
		}
	default:
		x.addAlone(evidence.Background, hookKey, at)
	}
}

// addUnknown reports a shape that is not known, if it has a member that a change would need.
func (x indexer) addUnknown(family, kind string, data []byte, at rawjson.Span) {
	for _, member := range []string{`"file_path":`, `"filePath":`, `"filename":`, `"command":`, `"tool_use"`, `"structuredPatch":`} {
		if bytes.Contains(data, []byte(member)) {
			x.addAlone(evidence.Note, opaqueKey, at)
			x.index.Problems = append(x.index.Problems, evidence.Problem{Kind: evidence.UnknownShape, Detail: family + " " + toolcall.Word(kind)})
			return
		}
	}
}

// element gives the text between the first <name> and the last </name>.
func element(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	return text[:max(strings.LastIndex(text, "</"+name+">"), 0)]
}

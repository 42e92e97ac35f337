package codex

import (
	"bytes"
	"cmp"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// indexer adds the entries of one line.
type indexer struct {
	index   *evidence.Index
	line    jsontree.Node
	payload jsontree.Node
}

func (Reader) Index(record []byte, index *evidence.Index) error {
	line, err := jsontree.Parse(record)
	if err != nil {
		return err
	}
	x := indexer{index, line, line.Get("payload")}
	switch kind := line.Get("type").String(); kind {
	case "session_meta":
		x.addSession()
	case "turn_context":
		if dir := evidence.ParsePath(x.payload.Get("cwd").String()); dir != "" {
			index.Setting.Dir, index.Setting.Workspace = dir, cmp.Or(index.Setting.Workspace, dir)
		}
		x.add(evidence.Entry{Role: evidence.Background, Key: turnKey})
	case "response_item":
		x.addResponse()
	case "event_msg":
		x.addEvent()
	case "compacted", "world_state":
	default:
		x.addUnknown(kind)
	}
	return nil
}

func (x indexer) time() evidence.Time { return evidence.ParseTime(x.line.Get("timestamp").String()) }

func (x indexer) remember(change func(*memo)) {
	m := memoOf(x.index.Setting)
	change(&m)
	x.index.Setting.Variant = m.String()
}

// add completes an entry with the line's time and payload, unless the line repeats the parent thread's.
func (x indexer) add(entry evidence.Entry) {
	if ordinal := x.line.Get("ordinal"); ordinal.Exists() && ordinal.Int() < memoOf(x.index.Setting).firstOwn && entry.Key != headKey {
		return
	}
	entry.Time = x.time()
	entry.From, entry.To = x.payload.Span()
	x.index.Entries = append(x.index.Entries, entry)
}

func (x indexer) addSession() {
	const copyingTakes = 2000 // milliseconds
	setting, id := &x.index.Setting, x.payload.Get("id").String()
	if setting.Session != "" && x.isForkedFrom(id) {
		x.remember(func(m *memo) { m.copiedUntil = x.time() + copyingTakes })
		return
	}
	repeated := setting.Session == id
	dir := evidence.ParsePath(x.payload.Get("cwd").String())
	setting.Version = x.payload.Get("cli_version").String()
	if repeated {
		return
	}
	*setting = evidence.Setting{Session: id, Version: setting.Version, Workspace: dir, Dir: dir}
	x.remember(func(m *memo) {
		m.items, m.firstOwn = x.payload.Get("history_mode").Is("paginated"), x.payload.Get("subagent_history_start_ordinal").Int()
		m.forked = x.payload.Any("forked_from_id", "parent_thread_id").Exists()
	})
	if x.payload.Get("git").Any("commit_hash", "branch").Exists() {
		x.add(evidence.Entry{Role: evidence.Note, Key: headKey})
	}
}

// isForkedFrom reports whether another thread's header opens history that this thread copied.
// In a thread that is no fork, it opens the next rollout of a joined file.
func (x indexer) isForkedFrom(id string) bool {
	return id != x.index.Setting.Session && memoOf(x.index.Setting).forked
}

func (x indexer) addResponse() {
	switch kind := x.payload.Get("type").String(); kind {
	case "function_call", "custom_tool_call", "local_shell_call":
		x.addCall()
	case "function_call_output", "custom_tool_call_output":
		x.add(evidence.Entry{Role: evidence.Result, Key: x.payload.Get("call_id").String()})
	case "web_search_call":
		x.add(evidence.Entry{Role: evidence.Background, Key: searchKey})
	case "message":
		if text := x.payload.Get("content").Raw(); x.payload.Get("role").Is("user") && bytes.Contains(text, []byte("<environment_context>")) {
			if _, shell, ok := bytes.Cut(text, []byte("<shell>")); ok {
				shell, _, _ = bytes.Cut(shell, []byte("<"))
				x.remember(func(m *memo) { m.shell = toolcall.Word(string(shell)) })
			}
		}
	case "reasoning", "additional_tools", "tool_search_call", "tool_search_output":
	default:
		x.addUnknown(kind)
	}
}

func (x indexer) addCall() {
	id := x.payload.Get("call_id").String()
	r := requestOf(x.payload)
	entry := evidence.Entry{Role: evidence.Call, Key: id, Identity: identity(id)}
	if m := memoOf(x.index.Setting); entry.Identity == "" && m.firstOwn == 0 && x.time() < m.copiedUntil {
		return // nothing else would tell this copy from a second call
	}
	dir := x.index.Setting.Dir
	switch r.tool {
	case patchTool:
		entry.Paths, entry.Changes = toolcall.EnvelopePaths(r.input, dir), true
	case commandTool:
		run := r.run(x.index.Setting)
		entry.Script, entry.Dir = cmp.Or(run.Script, strings.Join(run.Argv, " ")), run.Dir
	case stdinTool:
		entry.Script = r.args.Get("chars").String()
	case scriptTool:
		x.addScript(entry, r.input)
		return
	case unknownTool:
		entry.Changes = true
		x.problem(evidence.UnknownTool, r.name)
	}
	x.add(entry)
}

// identity is a call's id if it is long enough to be random. Other providers' ids, such as "call_0", repeat.
func identity(id string) string {
	if len(id) < 20 || !strings.HasPrefix(id, "call_") && !strings.HasPrefix(id, nestedPrefix) && !strings.HasPrefix(id, "toolu_") {
		return ""
	}
	return id
}

// nestedPrefix starts the id of a command or patch that a script made.
const nestedPrefix = "exec-"

func (x indexer) addScript(entry evidence.Entry, source string) {
	m := memoOf(x.index.Setting)
	if m.items {
		x.add(entry)
		return
	}
	s := readScript(source)
	if s.unreadable {
		x.problem(evidence.UnknownShape, "script")
	}
	uncertain := false
	for _, call := range s.calls {
		entry.Script += call.args.member("cmd").text + "\n"
		if dir := call.args.member("workdir"); dir.kind == stringValue && entry.Dir == "" {
			entry.Dir = x.index.Setting.Dir.Resolve(dir.text)
		}
		uncertain = uncertain || call.mayHaveRun()
	}
	m.script = ""
	if strings.Contains(source, "apply_patch") {
		m.script = entry.Key
	}
	x.index.Setting.Variant = m.String()
	x.add(entry)
	if uncertain {
		entry.Role, entry.Key = evidence.Note, uncertainKey
		if entry.Identity != "" {
			entry.Identity += " " + uncertainKey
		}
		x.add(entry)
	}
}

func (x indexer) addEvent() {
	kind, item := x.payload.Get("type").String(), x.payload
	if kind == "item_completed" {
		item = x.payload.Get("item")
		kind = item.Get("type").String()
	}
	switch kind {
	case "CommandExecution", "exec_command_end", "FileChange", "patch_apply_end":
		x.addDeed(item)
	case "user_message", "UserMessage":
		x.add(evidence.Entry{Role: evidence.Background, Key: promptKey})
	case "Plan":
		x.add(evidence.Entry{Role: evidence.Background, Key: planKey})
	case "mcp_tool_call_end", "McpToolCall":
		x.addServed(item)
	case "exec_command_begin", "patch_apply_begin", "mcp_tool_call_begin", "exec_approval_request", "apply_patch_approval_request",
		"guardian_assessment", "item_started", "view_image_tool_call", "ImageView", "exited_review_mode", "ExitedReviewMode":
	default:
		x.addUnknown(kind)
	}
}

// addDeed adds the record of what a command or patch really did.
func (x indexer) addDeed(item jsontree.Node) {
	id := item.Any("call_id", "id").String()
	entry := evidence.Entry{Role: evidence.Result, Key: id, Rank: 1}
	for change := range item.Get("changes").All() {
		for _, name := range []string{change.Name(), change.Get("move_path").String()} {
			if name != "" {
				entry.Paths, entry.Changes = append(entry.Paths, x.index.Setting.Dir.Resolve(name)), true
			}
		}
	}
	if strings.HasPrefix(id, nestedPrefix) {
		if script := memoOf(x.index.Setting).script; script != "" && entry.Changes {
			entry.Key = script
		} else {
			entry.Role, entry.Key, entry.Identity = evidence.Note, deedKey, identity(id)
			entry.Script, entry.Dir = strings.Join(stringsOf(item.Get("command")), " "), evidence.ParsePath(item.Get("cwd").String())
		}
	}
	x.add(entry)
}

// addServed adds a tool server's call that a script made. A direct one has a call and an output.
func (x indexer) addServed(item jsontree.Node) {
	if id := item.Any("call_id", "id").String(); strings.HasPrefix(id, nestedPrefix) {
		entry := evidence.Entry{Role: evidence.Background, Key: servedKey, Identity: identity(id)}
		if r := servedRequest(item); r.tool == unknownTool {
			entry.Role, entry.Changes = evidence.Note, true
			x.problem(evidence.UnknownTool, r.name)
		}
		x.add(entry)
	}
}

// addUnknown reports a shape that is not known, if it has a member that a change would need.
func (x indexer) addUnknown(kind string) {
	members := x.payload
	if item := members.Get("item"); item.Exists() {
		members = item
	}
	if members.Any("changes", "command", "cmd", "patch", "unified_diff", "arguments", "input", "path").Exists() {
		x.add(evidence.Entry{Role: evidence.Note, Key: opaqueKey, Changes: true})
		x.problem(evidence.UnknownShape, kind)
	}
}

func (x indexer) problem(kind evidence.ProblemKind, name string) {
	x.index.Problems = append(x.index.Problems, evidence.Problem{Kind: kind, Detail: toolcall.Word(name)})
}

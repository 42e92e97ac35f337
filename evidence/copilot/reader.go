// Package copilot reads the sessions of GitHub Copilot CLI, with their backups and digests.
package copilot

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/toolcall"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string                                     { return "copilot" }
func (Reader) Revision() int                                     { return 1 }
func (Reader) Begin(string, evidence.SideFiles) evidence.Setting { return evidence.Setting{} }

func (Reader) Stores(user evidence.User) []evidence.Store {
	return []evidence.Store{{
		Dir: toolcall.Folder(user, "COPILOT_HOME", ".copilot"),
		Files: []string{
			"session-state/*.jsonl", "session-state/*/events.jsonl",
			"session-state/*/" + rewindIndex, "session-state/*/" + rewindBackups + "*",
		},
	}}
}

func (Reader) SideName(file string) (string, bool) {
	return toolcall.SideName(file, "*/"+rewindIndex, rewindBackups+"*")
}

func (Reader) Claim(head []byte) evidence.Framing {
	first := jsontree.Head(head)
	kind, body := first.Get("type"), first.Get("data")
	// Another event comes first if the start is damaged.
	later := body.Exists() && plaintext.Mentions(kind.String(), "tool.execution_", "user.message", "system.message", "session.")
	if later && first.Get("timestamp").Exists() || kind.Is("session.start") && body.Get("sessionId").Exists() {
		return evidence.Lines
	}
	return evidence.NotMine
}

// Harmless holds for every event but the start of a call.
func (Reader) Harmless(damaged []byte) bool {
	kind := jsontree.Head(damaged).Get("type")
	return kind.IsString() && !kind.Is("tool.execution_start")
}

func kindOf(name string) toolcall.Kind {
	switch name {
	case "view":
		return toolcall.Reads
	case "create", "edit", "str_replace", "apply_patch":
		return toolcall.Changes
	case "bash", "powershell", "write_bash", "write_powershell":
		return toolcall.Runs
	case "web_fetch", "web_search":
		return toolcall.Fetches
	case "update_todo", "exit_plan_mode":
		return toolcall.Plans
	case "grep", "rg", "glob", "lsp", "task", "read_agent", "write_agent", "list_agents", "task_complete", "ask_user",
		"read_bash", "stop_bash", "list_bash", "read_powershell", "stop_powershell", "list_powershell", "report_intent",
		"skill", "sql", "session_store_sql", "store_memory", "vote_memory", "fetch_copilot_cli_documentation", "show_file":
		return toolcall.Quiet
	}
	if strings.Contains(name, "-") {
		return toolcall.Foreign // "<server>-<tool>"
	}
	return toolcall.Unknown
}

func newCall(start jsontree.Node, dir evidence.Path) toolcall.Call {
	name, args := start.Get("toolName").String(), start.Get("arguments")
	if name == "str_replace_editor" {
		name = args.Get("command").String()
	}
	return toolcall.Tools{Kind: kindOf, PathArgs: []string{"path"}}.Call(name, args, dir)
}

func patchOf(c toolcall.Call) string {
	return cmp.Or(c.Args.String(), c.Args.Any("input", "patch").String())
}

// Setting.Variant is a URL query: the current prompt's event and time, and the call behind each running command.
const (
	promptID   = "prompt"
	promptTime = "time"
	running    = "shell "
)

func notesOf(setting evidence.Setting) url.Values {
	notes, _ := url.ParseQuery(setting.Variant) // it was written by Encode
	return notes
}

func (Reader) Index(data []byte, index *evidence.Index) error {
	event, err := jsontree.Parse(data)
	if err != nil {
		return err
	}
	body, stamp := event.Get("data"), event.Get("timestamp").String()
	entry := evidence.Entry{Role: evidence.Background, Key: event.Get("type").String(), Identity: event.Get("id").String(), Time: evidence.ParseTime(stamp)}
	entry.From, entry.To = body.Span()
	switch entry.Key {
	case "session.start", "session.resume", "session.context_changed":
		entry.Role = evidence.Note
		enter(&index.Setting, body)
	case "user.message":
		if !event.Get("agentId").Exists() {
			notes := notesOf(index.Setting)
			notes[promptID], notes[promptTime] = []string{entry.Identity}, []string{stamp}
			index.Setting.Variant = notes.Encode()
		}
	case "session.permissions_changed", "session.mode_changed":
	case "hook.start":
		entry.From, entry.To = body.Get("hookType").Span()
	case "tool.execution_start":
		c := newCall(body, index.Setting.Dir)
		entry.Key, entry.Paths = body.Get("toolCallId").String(), toolcall.EnvelopePaths(patchOf(c), c.Dir)
		c.Index(entry, index)
		return nil
	case "tool.execution_complete":
		entry.Role, entry.Key = evidence.Result, callOf(body, &index.Setting)
	default:
		if strings.HasPrefix(entry.Key, "tool.") && !plaintext.Mentions(entry.Key, "progress", "partial_result", "user_requested") {
			index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.UnknownShape, Detail: toolcall.Word(entry.Key)})
		}
		return nil
	}
	index.Entries = append(index.Entries, entry)
	return nil
}

func enter(setting *evidence.Setting, body jsontree.Node) {
	setting.Session = cmp.Or(body.Get("sessionId").String(), setting.Session)
	setting.Version = cmp.Or(body.Get("copilotVersion").String(), setting.Version)
	setting.Dir = cmp.Or(evidence.ParsePath(contextOf(body).Get("cwd").String()), setting.Dir)
	setting.Workspace = cmp.Or(setting.Workspace, setting.Dir)
}

func contextOf(body jsontree.Node) jsontree.Node {
	if context := body.Get("context"); context.Exists() {
		return context
	}
	return body
}

// callOf gives a result its call. The end of a command that was left running comes as the result of another tool.
func callOf(result jsontree.Node, setting *evidence.Setting) string {
	call, raw := result.Get("toolCallId").String(), result.Get("result", "content").Raw()
	status := readStatus(string(raw[max(len(raw)-statusLength, 0):]))
	if status.shell == "" {
		return call
	}
	notes, shell := notesOf(*setting), running+status.shell
	call = cmp.Or(notes.Get(shell), call)
	notes.Set(shell, call)
	if status.ended {
		notes.Del(shell)
	}
	setting.Variant = notes.Encode()
	return call
}

// status is the remark in angle brackets that ends a command's result.
type status struct {
	// at is where it starts.
	at    int
	shell string
	ended bool
	exit  evidence.Exit
}

const statusLength = 400

func readStatus(content string) status {
	at := strings.LastIndexByte(content, '<')
	remark := content[at+1:]
	if at < 0 || !strings.HasSuffix(strings.TrimSuffix(remark, `"`), ">") {
		return status{at: len(content)}
	}
	_, shell, _ := strings.Cut(remark, "shellId: ")
	s := status{at: at, shell: shell[:max(strings.IndexAny(shell, " >"), 0)]}
	if _, code, ended := strings.Cut(remark, " with exit code "); ended {
		s.ended, s.exit = true, evidence.Exited(evidence.SomeFailure)
		if number, err := strconv.ParseUint(strings.TrimRight(code, `>"`), 10, 16); err == nil {
			s.exit.Code = int(number)
		}
	}
	return s
}

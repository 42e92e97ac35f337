// Package pi reads the sessions of the pi coding agent.
package pi

import (
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string                                     { return "pi" }
func (Reader) Revision() int                                     { return 1 }
func (Reader) SideName(string) (string, bool)                    { return "", false }
func (Reader) Begin(string, evidence.SideFiles) evidence.Setting { return evidence.Setting{} }

func (Reader) Stores(user evidence.User) []evidence.Store {
	sessions := []string{"**/*.jsonl"}
	stores := []evidence.Store{{Dir: path.Join(toolcall.Folder(user, "PI_CODING_AGENT_DIR", ".pi/agent"), "sessions"), Files: sessions}}
	if moved := user.Getenv("PI_CODING_AGENT_SESSION_DIR"); moved != "" {
		stores = append(stores, evidence.Store{Dir: filepath.ToSlash(moved), Files: sessions})
	}
	return stores
}

func (Reader) Claim(head []byte) evidence.Framing {
	first := jsontree.Head(head)
	kind := first.Get("type")
	// An entry comes first if the header is damaged.
	entry := first.Get("id").IsString() && (first.Get("message", "role").Exists() && kind.Is("message") || kind.Is("model_change") || kind.Is("thinking_level_change"))
	if entry || kind.Is("session") && first.Get("cwd").IsString() {
		return evidence.Lines
	}
	return evidence.NotMine
}

// Harmless holds for a prompt, a result and any entry that is not a message.
func (Reader) Harmless(damaged []byte) bool {
	entry := jsontree.Head(damaged)
	role := entry.Get("message", "role")
	return role.Is("user") || role.Is("toolResult") || entry.Get("type").IsString() && !entry.Get("type").Is("message")
}

// Setting.Variant holds these words.
const (
	// early marks the first format, whose edits match literally and whose diffs are misnumbered.
	early  = "early "
	forked = "forked "
)

func kindOf(name string) toolcall.Kind {
	switch name {
	case "read":
		return toolcall.Reads
	case "write", "edit":
		return toolcall.Changes
	case "bash":
		return toolcall.Runs
	case "grep", "find", "ls":
		return toolcall.Quiet
	}
	return toolcall.Unknown
}

func newCall(request jsontree.Node, dir evidence.Path) toolcall.Call {
	c := toolcall.Tools{Kind: kindOf}.Call(request.Get("name").String(), request.Get("arguments"), dir)
	if typed := c.Args.Any("path", "file_path").String(); typed != "" && (c.Kind == toolcall.Reads || c.Kind == toolcall.Changes) {
		c.Path = resolve(dir, typed)
	}
	return c
}

func resolve(dir evidence.Path, typed string) evidence.Path {
	typed = strings.Map(func(r rune) rune {
		if r == 0xa0 || 0x2000 <= r && r <= 0x200a || r == 0x202f || r == 0x205f || r == 0x3000 {
			return ' '
		}
		return r
	}, strings.TrimPrefix(typed, "@"))
	if below, ok := strings.CutPrefix(typed, "~/"); ok {
		return dir.Home().Resolve(strings.TrimLeft(below, "/"))
	}
	return dir.Resolve(typed)
}

// Index goes by the order of the file, not along its last branch: going back undoes nothing on disk.
func (Reader) Index(data []byte, index *evidence.Index) error {
	record, err := jsontree.Parse(data)
	if err != nil {
		return err
	}
	if record.Get("type").Is("session") {
		index.Setting = settingOf(record)
	}
	message, stamp := record.Get("message"), record.Get("timestamp").String()
	entry := evidence.Entry{Identity: record.Get("id").String() + " " + stamp, Time: evidence.ParseTime(stamp)}
	entry.From, entry.To = message.Span()
	if !strings.Contains(index.Setting.Variant, forked) {
		entry.Rank = 1
	}
	switch role := message.Get("role"); {
	case role.Is("assistant"):
		indexCalls(message, entry, index)
		return nil
	case role.Is("toolResult") && kindOf(message.Get("toolName").String()) != toolcall.Quiet:
		entry.Role, entry.Key = evidence.Result, message.Get("toolCallId").String()
		entry.Identity += " " + entry.Key
	case role.Is("bashExecution"):
		entry.Role, entry.Script = evidence.Note, message.Get("command").String()
	case role.Is("user"):
		entry.Role = evidence.Background
	default:
		return nil
	}
	index.Entries = append(index.Entries, entry)
	return nil
}

func settingOf(header jsontree.Node) evidence.Setting {
	dir := evidence.ParsePath(header.Get("cwd").String())
	setting := evidence.Setting{Session: header.Get("id").String(), Workspace: dir, Dir: dir}
	if header.Get("version").Int() < 2 {
		setting.Variant = early
	}
	if header.Any("parentSession", "branchedFrom").Exists() {
		setting.Variant += forked
	}
	return setting
}

// indexCalls points every call at its whole message, so that Decode sees what ran beside it.
func indexCalls(message jsontree.Node, entry evidence.Entry, index *evidence.Index) {
	if stop := message.Get("stopReason"); stop.Is("aborted") || stop.Is("error") {
		return // the calls of an unfinished message are never run
	}
	identity, place := entry.Identity, 0
	for block := range message.Get("content").All() {
		place++
		if block.Get("type").Is("toolCall") {
			entry.Key, entry.Identity = block.Get("id").String(), identity+" "+strconv.Itoa(place)
			newCall(block, index.Setting.Dir).Index(entry, index)
		}
	}
}

// Package opencode reads OpenCode's sessions, from its database or its JSON exports, and the snapshots that they name.
package opencode

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// Reader implements evidence.Reader and evidence.Exporter.
type Reader struct{}

func (Reader) Agent() string                                     { return "opencode" }
func (Reader) Revision() int                                     { return 1 }
func (Reader) Begin(string, evidence.SideFiles) evidence.Setting { return evidence.Setting{} }

// Stores is the same on every system: OpenCode follows the XDG layout on macOS and Windows too.
func (Reader) Stores(user evidence.User) []evidence.Store {
	store := evidence.Store{
		Dir:   path.Join(toolcall.Folder(user, "XDG_DATA_HOME", ".local/share"), "opencode"),
		Files: []string{spilled}, Databases: []string{"opencode.db", "opencode-*.db"}, GitDirs: []string{"snapshot/*/*", "snapshot/*"},
	}
	moved := filepath.ToSlash(user.Getenv("OPENCODE_DB"))
	if moved == "" {
		return []evidence.Store{store}
	} else if !filepath.IsAbs(moved) {
		moved = path.Join(store.Dir, moved)
	}
	return []evidence.Store{store, {Dir: path.Dir(moved), Databases: []string{path.Base(moved)}}}
}

const spilled = "tool-output/tool_*"

func (Reader) SideName(file string) (string, bool) { return toolcall.SideName(file, spilled) }

// sessionMember opens each line that Export writes.
const sessionMember = "opencode_session"

func (Reader) Claim(head []byte) evidence.Framing {
	switch first := jsontree.Head(head); {
	case first.Get(sessionMember).Exists():
		return evidence.Lines
	case strings.HasPrefix(first.Get("info", "id").String(), "ses_"):
		return evidence.Document
	}
	return evidence.NotMine
}

func tools() toolcall.Tools {
	return toolcall.Tools{Kind: kindOf, PathArgs: []string{"filePath"}, DirArgs: []string{"workdir"}}
}

func kindOf(name string) toolcall.Kind {
	switch name {
	case "read":
		return toolcall.Reads
	case "write", "edit", "apply_patch":
		return toolcall.Changes
	case "bash":
		return toolcall.Runs
	case "webfetch", "websearch", "codesearch":
		return toolcall.Fetches
	case "todowrite":
		return toolcall.Plans
	case "glob", "grep", "list", "lsp", "task", "batch", "todoread", "question", "skill", "invalid", "plan_enter", "plan_exit":
		return toolcall.Quiet
	}
	if strings.Contains(name, "_") {
		return toolcall.Foreign // "<server>_<tool>"
	}
	return toolcall.Unknown
}

// The keys of entries that stand alone. All but the first are followed by the root of the worktree.
const (
	prompt        = "prompt"
	snapshot      = "snapshot "
	summaryBefore = "before "
	summaryAfter  = "after "
)

func (Reader) Index(data []byte, index *evidence.Index) error {
	record, err := jsontree.Parse(data)
	if err != nil {
		return err
	}
	session, messages := record.Get(sessionMember), []jsontree.Node{record}
	if !session.Exists() {
		session, messages = record.Get("info"), slices.Collect(record.Get("messages").All())
	}
	dir := evidence.ParsePath(session.Get("directory").String())
	index.Setting = evidence.Setting{Session: session.Get("id").String(), Version: session.Get("version").String(), Workspace: dir, Dir: dir}
	replies := map[string][]jsontree.Node{}
	for _, message := range messages {
		parent := message.Get("info", "parentID").String()
		replies[parent] = append(replies[parent], message.Get("info"))
	}
	for _, message := range messages {
		info, first, last := message.Get("info"), session.Get("first"), session.Get("last")
		if all := replies[info.Get("id").String()]; info.Get("id").Exists() && len(all) > 0 {
			first, last = all[0], all[len(all)-1]
		}
		indexMessage(info, slices.Collect(message.Get("parts").All()), index)
		indexSummary(info.Get("summary", "diffs"), first, last, index)
	}
	return nil
}

// indexMessage takes times and identities from the message's own data, which a fork copies, and not from its row.
func indexMessage(info jsontree.Node, parts []jsontree.Node, index *evidence.Index) {
	created := evidence.Time(info.Get("time", "created").Int())
	now := created
	for i, part := range parts {
		entry := evidence.Entry{Role: evidence.Note, Time: now}
		entry.From, entry.To = part.Span()
		switch kind := part.Get("type"); {
		case info.Get("unread").Exists() || !kind.IsString():
			index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.UnknownShape, Detail: "a part of a message"})
		case kind.Is("tool"):
			now = max(now, evidence.Time(part.Get("state", "time", "end").Int()))
			indexCall(part, entry, index)
			continue
		case kind.Is("text") && info.Get("role").Is("user") && !part.Get("synthetic").Bool():
			entry.Role, entry.Key = evidence.Background, prompt
		case (kind.Is("step-start") || kind.Is("step-finish")) && part.Get("snapshot").String() != "":
			entry.Key = snapshot + info.Get("path", "root").String()
			if kind.Is("step-finish") && !slices.ContainsFunc(parts[i:], startsStep) {
				entry.Time = max(now, evidence.Time(info.Get("time", "completed").Int()))
			}
			entry.From, entry.To = part.Get("snapshot").Span()
		default:
			continue
		}
		entry.Identity = "opencode " + string(index.Setting.Dir) + " " + created.String() + " " + strconv.Itoa(i)
		index.Entries = append(index.Entries, entry)
	}
}

func startsStep(part jsontree.Node) bool { return part.Get("type").Is("step-start") }

func indexCall(part jsontree.Node, entry evidence.Entry, index *evidence.Index) {
	state := part.Get("state")
	if state.Get("status").Is("pending") {
		return // the model had not finished asking
	}
	entry.Key, entry.Identity = part.Get("callID").String(), part.Get("callID").String()+" "+string(state.Get("time", "start").Raw())
	entry.Time = cmp.Or(evidence.Time(state.Get("time", "start").Int()), entry.Time)
	c := tools().Call(part.Get("tool").String(), state.Get("input"), index.Setting.Dir)
	entry.Paths = toolcall.EnvelopePaths(c.Args.Get("patchText").String(), c.Dir)
	c.Index(entry, index)
	c.IndexEnd(entry, evidence.Time(state.Get("time", "end").Int()), index)
}

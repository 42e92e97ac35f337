// Package cursor reads Cursor's agent transcripts. They hold requests only: no results, call ids or times.
package cursor

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string                  { return "cursor" }
func (Reader) Revision() int                  { return 1 }
func (Reader) SideName(string) (string, bool) { return "", false }

func (Reader) Stores(user evidence.User) []evidence.Store {
	return []evidence.Store{{Dir: toolcall.Folder(user, "CURSOR_CONFIG_DIR", ".cursor"), Files: []string{"projects/*/agent-transcripts/**/*.jsonl"}}}
}

func (Reader) Claim(head []byte) evidence.Framing {
	first := jsontree.Head(head)
	if first.First().Name() == "role" && first.Get("message", "content").First().Get("type").Exists() {
		return evidence.Lines
	}
	return evidence.NotMine
}

// Harmless holds for a prompt.
func (Reader) Harmless(damaged []byte) bool { return jsontree.Head(damaged).Get("role").Is("user") }

// Begin keeps in Setting.Variant the name of the project's folder in the store, which is its path with dashes.
func (Reader) Begin(file string, _ evidence.SideFiles) evidence.Setting {
	session, _, _ := strings.Cut(path.Base(file), ".")
	setting := evidence.Setting{Session: session}
	if project, _, ok := strings.Cut(file, "/agent-transcripts/"); ok {
		setting.Variant = path.Base(project)
	}
	return setting
}

func tools() toolcall.Tools {
	return toolcall.Tools{Kind: kindOf, PathArgs: []string{"path", "file_path", "target_notebook"}, DirArgs: []string{"working_directory"}}
}

func kindOf(name string) toolcall.Kind {
	switch name {
	case "Write", "StrReplace", "Delete", "ApplyPatch", "EditNotebook":
		return toolcall.Changes
	case "Shell":
		return toolcall.Runs
	case "TodoWrite", "CreatePlan":
		return toolcall.Plans
	case "CallMcpTool":
		return toolcall.Foreign
	case "Read", "ReadFile", "ReadLints", "Glob", "Grep", "rg", "LS", "SemanticSearch", "WebFetch", "WebSearch", "Task", "Subagent",
		"AskQuestion", "SwitchMode", "Await", "AwaitShell", "ListMcpResources", "FetchMcpResource", "UpdateCurrentStep":
		return toolcall.Quiet // without its result a read shows nothing, not even that the file was there
	}
	return toolcall.Unknown
}

func (Reader) Index(data []byte, index *evidence.Index) error {
	record, err := jsontree.Parse(data)
	if err != nil {
		return err
	}
	content := record.Get("message", "content")
	if record.Get("role").Is("user") {
		index.Entries = append(index.Entries, evidence.Entry{Role: evidence.Background})
		return nil
	}
	for block := range content.All() {
		findWorkspace(&index.Setting, block.Get("input"))
	}
	for block := range content.All() {
		if !block.Get("type").Is("tool_use") {
			continue
		}
		c := tools().Call(block.Get("name").String(), block.Get("input"), index.Setting.Dir)
		entry := evidence.Entry{Paths: toolcall.EnvelopePaths(c.Args.String(), c.Dir)}
		entry.From, entry.To = block.Span()
		c.Index(entry, index)
	}
	return nil
}

// findWorkspace takes the folder whose path gives the project's name in the store.
// Until one is found, it takes the folder around what the calls name, short of one that holds a user's other projects.
func findWorkspace(setting *evidence.Setting, input jsontree.Node) {
	named := cmp.Or(evidence.ParsePath(input.Any("target_directory", "working_directory").String()),
		evidence.ParsePath(input.Any("path", "file_path").String()).Dir())
	if _, own, ok := strings.Cut(string(named), "/.cursor/projects/"); ok {
		project, _, _ := strings.Cut(own, "/")
		setting.Variant = cmp.Or(setting.Variant, project)
		named = setting.Workspace
	}
	if setting.Workspace != "" && strings.EqualFold(slug(setting.Workspace), setting.Variant) {
		return
	}
	var around evidence.Path
	for folder := named; folder != folder.Dir() && folder != folder.Home(); folder = folder.Dir() {
		if strings.EqualFold(slug(folder), setting.Variant) {
			around = folder
			break
		}
		if around == "" && folder.Contains(cmp.Or(setting.Workspace, folder)) && (folder == named || folder.Dir() != folder.Home()) {
			around = folder
		}
	}
	setting.Workspace = cmp.Or(around, setting.Workspace)
	setting.Dir = setting.Workspace
}

func slug(folder evidence.Path) string {
	return strings.Join(strings.FieldsFunc(string(folder), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "-")
}

func (Reader) Decode(parts []evidence.Part, _ evidence.SideFiles, event *evidence.Event) error {
	node, err := jsontree.Parse(parts[0].Data)
	if err != nil {
		return err
	}
	event.Outcome = evidence.Unrecorded
	if parts[0].Role == evidence.Background {
		event.Tool = "prompt"
		event.Actions = []evidence.Action{evidence.Context{Kind: evidence.Prompt, Text: toolcall.Texts(node.Get("message", "content"))}}
		return nil
	}
	c := tools().Call(node.Get("name").String(), node.Get("input"), cmp.Or(parts[0].Setting.Dir, parts[0].Setting.Workspace))
	event.Tool, event.Actions = c.Name, c.Other("")
	if action := actionOf(c); action != nil {
		event.Actions = []evidence.Action{action}
	}
	return nil
}

func actionOf(c toolcall.Call) evidence.Action {
	switch old, replacement := c.Args.Get("old_string").String(), c.Args.Get("new_string"); {
	case c.Name == "Write":
		return c.Write("contents", evidence.WriteRules{}, false)
	case c.Name == "StrReplace" && old != "" && replacement.IsString():
		return evidence.Edit{
			Path: c.Path, Replacements: []evidence.Replacement{{Old: old, New: replacement.String(), All: c.Args.Get("replace_all").Bool()}},
			Rules: evidence.EditRules{Endings: evidence.UniformCRLF},
		}
	case c.Name == "Delete":
		return evidence.Remove{Path: c.Path}
	case c.Name == "ApplyPatch" && c.Args.IsString():
		return evidence.Envelope{Dir: c.Dir, Patch: c.Args.String(), Rules: evidence.EnvelopeRules{Applier: evidence.UnknownApplier}}
	case c.Kind == toolcall.Changes:
		return c.Unclear()
	case c.Kind == toolcall.Runs:
		return c.Run(toolcall.LoginShell(c.Dir))
	}
	return nil
}

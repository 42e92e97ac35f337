package claude

import (
	"bytes"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
)

// call is a request with what came of it, on its way to becoming an event.
type call struct {
	name     string
	input    input
	rawInput []byte
	result   result
	setting  evidence.Setting
	version  version
	side     evidence.SideFiles
	event    *evidence.Event
}

// input holds the members of every built-in tool's input that bear on files.
type input struct {
	path, command, plan string
	rawContent          []byte
	edits               []evidence.Replacement
	offset, limit       int
	background          bool
}

func (Reader) Decode(parts []evidence.Part, side evidence.SideFiles, event *evidence.Event) error {
	first := parts[0]
	c := call{setting: first.Setting, version: version(first.Setting.Version), side: side, event: event}
	event.Outcome = evidence.Success
	if first.Role != evidence.Call && first.Role != evidence.Result {
		return c.decodeAlone(first)
	}
	for _, part := range parts {
		read := c.readCall
		if part.Role == evidence.Result {
			read = func(w *rawjson.Walker) { c.result.read(w, part.Setting) }
		}
		if err := rawjson.Walk(part.Data, read); err != nil {
			return err
		}
	}
	if first.Role == evidence.Result {
		c.name = c.result.report.tool()
	}
	event.Tool, event.Outcome = c.name, c.result.outcome()
	c.decode()
	return nil
}

func (c *call) decode() {
	var outline block
	if classify(c.name, true) == unknownTool {
		_ = rawjson.Walk(c.rawInput, outline.readInput) // a missing input names nothing
	}
	switch classify(c.name, outline.addressed) {
	case readTool:
		c.decodeRead()
	case writeTool:
		c.decodeWrite()
	case editTool:
		c.decodeEdit()
	case notebookTool:
		c.decodeNotebook()
	case shellTool:
		c.decodeCommand()
	case searchTool:
		c.decodeSearch()
	case planTool:
		c.add(evidence.Context{Kind: evidence.Plan, Text: c.input.plan})
	case unknownTool:
		c.add(evidence.Opaque{Text: strings.NewReplacer(`\\`, "/", `\n`, "\n").Replace(string(c.rawInput))})
		c.addUntrusted()
	case outsideTool:
		c.addUntrusted()
	}
	if c.result.rewritten && c.path() != "" {
		c.add(evidence.Opaque{Text: string(c.path())})
	}
}

func (c *call) add(actions ...evidence.Action) { c.event.Actions = append(c.event.Actions, actions...) }

func (c *call) observe(path evidence.Path, fact evidence.Fact) {
	if path != "" {
		c.add(evidence.Observe{Path: path, Fact: fact})
	}
}

func (c *call) addUntrusted() {
	if c.result.present {
		c.add(evidence.Context{Kind: evidence.Untrusted, Name: c.name, Text: c.result.text()})
	}
}

// path is the file that the call is about. A result whose call is lost still names it.
func (c *call) path() evidence.Path {
	for _, name := range []string{c.input.path, c.result.report.path} {
		if name != "" {
			return c.resolve(name)
		}
	}
	return ""
}

func (c *call) resolve(name string) evidence.Path {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return c.setting.Dir.Home().Resolve(rest)
	}
	return c.setting.Dir.Resolve(name)
}

func (c *call) readCall(w *rawjson.Walker) {
	for name := range w.Object() {
		switch string(name) {
		case "name":
			c.name = w.String()
		case "input":
			c.rawInput = w.Bytes(w.Span(func() { c.input.read(w) }))
		}
	}
}

func (in *input) read(w *rawjson.Walker) {
	var edit replacement
	for name := range w.Object() {
		switch string(name) {
		case "file_path", "notebook_path", "path":
			in.path = w.String()
		case "command":
			in.command = w.String()
		case "plan":
			in.plan = w.String()
		case "content":
			in.rawContent = w.Raw()
		case "offset":
			in.offset = looseInt(w)
		case "limit":
			in.limit = looseInt(w)
		case "run_in_background":
			in.background = looseBool(w)
		case "edits":
			in.edits = readEdits(w)
		default:
			edit.readMember(name, w)
		}
	}
	if edit.seen {
		in.edits = []evidence.Replacement{edit.Replacement}
	}
}

// replacement reads the members of an edit, as a call or a result spells them.
type replacement struct {
	evidence.Replacement
	seen bool
}

func (r *replacement) readMember(name []byte, w *rawjson.Walker) {
	switch string(name) {
	case "old_string", "oldString":
		r.Old, r.seen = w.String(), true
	case "new_string", "newString":
		r.New = w.String()
	case "replace_all", "replaceAll":
		r.All = looseBool(w)
	case "expected_replacements":
		r.All = looseInt(w) > 1
	}
}

func readEdits(w *rawjson.Walker) (edits []evidence.Replacement) {
	for range w.Array() {
		var edit replacement
		for name := range w.Object() {
			edit.readMember(name, w)
		}
		edits = append(edits, edit.Replacement)
	}
	return edits
}

// looseBool and looseInt also take the quoted forms, which models send and the tools accept.
func looseBool(w *rawjson.Walker) bool { return string(bytes.Trim(w.Raw(), `"`)) == "true" }

func looseInt(w *rawjson.Walker) (n int) {
	_ = rawjson.Walk(bytes.Trim(w.Raw(), `"`), func(w *rawjson.Walker) { n = int(w.Int()) }) // anything else is 0
	return n
}

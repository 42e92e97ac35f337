package gemini

import (
	"cmp"
	"encoding/base64"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

func (Reader) Decode(parts []evidence.Part, side evidence.SideFiles, event *evidence.Event) error {
	part := parts[0]
	node, err := jsontree.Parse(part.Data)
	if err != nil {
		return err
	}
	event.Tool, event.Outcome = part.Key, evidence.Success
	switch part.Key {
	case prompt:
		event.Actions = []evidence.Action{evidence.Context{Kind: evidence.Prompt, Text: node.String()}}
	case listing:
		event.Actions = listed(node.String())
	case checkpoint:
		event.Actions = []evidence.Action{evidence.Snapshot{Root: part.Setting.Workspace, Tree: node.String()}}
	default:
		c := newCall(node, part.Setting, side)
		event.Tool, event.Concurrent = c.Name, part.Key == parallelCall
		event.End = evidence.ParseTime(node.Get("timestamp").String())
		event.Actions = c.actions()
		event.Outcome = c.outcome
	}
	return nil
}

type call struct {
	toolcall.Call
	outcome         evidence.Outcome
	result, display jsontree.Node
	// text is the output or the error.
	text    string
	endings evidence.Endings
	side    evidence.SideFiles
}

func newCall(node jsontree.Node, setting evidence.Setting, side evidence.SideFiles) *call {
	c := &call{
		Call:   tools().Call(node.Get("name").String(), node.Get("args"), setting.Workspace),
		result: node.Get("result"), display: node.Get("resultDisplay"), endings: evidence.AnyCRLF, side: side,
	}
	c.Path = cmp.Or(evidence.ParsePath(c.display.Get("filePath").String()), c.Path)
	c.text = c.result.First().Get("functionResponse", "response").Any("output", "error").String()
	if strings.HasSuffix(setting.Variant, olderFormat) {
		c.endings = evidence.PerhapsCRLF
	}
	switch status := node.Get("status"); {
	case status.Is("success"):
		c.outcome = evidence.Success
	case status.Is("error") && c.Kind == toolcall.Changes && plaintext.Mentions(c.text, "exact match", "occurrence"):
		c.outcome = evidence.Failure
	case status.Is("error"), status.Is("cancelled"):
		c.outcome = evidence.Denied
	default:
		c.outcome = evidence.Unknown
	}
	return c
}

func (c *call) actions() []evidence.Action {
	switch c.Kind {
	case toolcall.Reads:
		return c.read()
	case toolcall.Changes:
		return c.change()
	case toolcall.Runs:
		return []evidence.Action{c.run()}
	}
	return c.Other(c.text)
}

// change takes the whole texts of the result, since the tool may match loosely or ask a model for other strings.
func (c *call) change() []evidence.Action {
	before, after := c.display.Get("originalContent"), c.display.Get("newContent")
	write := evidence.Write{Path: c.Path, Content: after.String(), Rules: evidence.WriteRules{Endings: c.endings}}
	write.Created = c.display.Get("isNewFile").Bool() || plaintext.Mentions(plaintext.FirstLine(c.text), "Successfully created", "Created new file")
	if c.Path.Windows() && (write.Created || before.Is("")) {
		write.Hidden = evidence.LineEndings
	}
	switch old, content := c.Args.Get("old_string"), c.Args.Any("content", "new_string"); {
	case c.outcome == evidence.Success && after.IsString():
	case !content.IsString():
		return []evidence.Action{c.Unclear()}
	case old.String() == "":
		write.Content = content.String()
	default:
		return []evidence.Action{c.edit(old.String(), content.String())}
	}
	if write.Created || !before.IsString() || c.outcome != evidence.Success {
		return []evidence.Action{write}
	}
	hidden := evidence.InvalidBytes
	if c.Name == "replace" {
		hidden |= evidence.LineEndings
	}
	return append(toolcall.Observe(c.Path, evidence.WholeView(before.String(), hidden)), write)
}

// edit is a request whose result lacks the new text. If it worked, only a diff can prove what it did.
func (c *call) edit(old, replacement string) evidence.Edit {
	all := c.Args.Get("allow_multiple").Bool() || c.Args.Get("expected_replacements").Int() > 1
	edit := evidence.Edit{
		Path: c.Path, Replacements: []evidence.Replacement{{Old: old, New: replacement, All: all}},
		Rules: evidence.EditRules{Endings: c.endings, Invalid: evidence.ReplacesInvalid},
		Diff:  toolcall.Diff(c.display.Get("fileDiff").String(), 3, evidence.LineEndings|evidence.InvalidBytes),
	}
	if c.outcome == evidence.Success && edit.Diff == nil {
		edit.Rules.Matcher = evidence.Guessed
	}
	return edit
}

const (
	readHides   = evidence.Form | evidence.InvalidBytes
	cutLine     = "... [truncated]"
	rangeNotice = "\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines "
)

func (c *call) read() []evidence.Action {
	if c.outcome != evidence.Success {
		return nil
	}
	if data, ok := c.inlineData(); ok {
		return toolcall.Observe(c.Path, evidence.WholeView(data, 0))
	}
	text, cut := c.text, false
	if at := strings.LastIndex(text, "\n... [Tool output "); at >= 0 && !strings.Contains(text[at+1:], "\n") {
		text, cut = plaintext.WholeLines(text[:at]), true
	}
	if notice, ranged := strings.CutPrefix(text, rangeNotice); ranged {
		_, shown, _ := strings.Cut(notice, "--- FILE CONTENT (truncated) ---\n")
		if cut {
			shown += cutLine // or else a cut in the range's last line would pass for an empty line
		}
		return toolcall.Observe(c.Path, toolcall.Window(plaintext.FirstLine(notice), shown, cutLine, readHides)...)
	}
	whole := c.display.Is("") && c.result.First().Get("functionResponse", "response", "output").IsString()
	if !whole || plaintext.Mentions(plaintext.FirstLine(text), "Output too large", "<tool_output_masked>", "Binary content") {
		return toolcall.Observe(c.Path, evidence.Exists{})
	}
	view := evidence.WholeView(text, readHides)
	view.AtEnd = !cut
	return toolcall.Observe(c.Path, toolcall.WithoutCutLines(view, cutLine)...)
}

// inlineData gives the bytes of an image or a document, which stand in one of two places by model.
func (c *call) inlineData() (string, bool) {
	for _, parts := range []jsontree.Node{c.result, c.result.First().Get("functionResponse", "parts")} {
		for part := range parts.All() {
			if data, err := base64.StdEncoding.DecodeString(part.Get("inlineData", "data").String()); err == nil && len(data) > 0 {
				return string(data), true
			}
		}
	}
	return "", false
}

func (c *call) run() evidence.Run {
	run := c.Run(evidence.Bash)
	if c.Dir.Windows() {
		run.Shell = evidence.PowerShell
	}
	text := c.shellText()
	report, ok := toolcall.ParseReport(text, run.Script, c.display.String())
	switch opening := plaintext.FirstLine(text); {
	case strings.HasPrefix(opening, "Command moved to background"):
		run.Process = "background"
	case plaintext.Mentions(opening, "Command was cancelled", "Command was automatically cancelled", "User cancelled tool execution"):
		c.outcome = evidence.Partial
	case c.outcome == evidence.Denied && plaintext.Mentions(opening, "Operation cancelled"):
		c.outcome = evidence.Unknown // an interrupt is worded alike whether or not the command had started
	case ok && report.Stopped:
		c.outcome = evidence.Partial
	case ok && strings.HasSuffix(text, "]") && strings.Contains(text, "... [Tool output "):
		c.outcome = evidence.Success // the end of the report is cut off, and the exit status with it
	case ok:
		c.outcome, run.Exit = evidence.Success, report.Exit
		run.Output = rendered.Output(report.Output, toolcall.MaybeFromScreen(report.Output), outputGaps...)
	}
	return run
}

// outputGaps stand where the report lacks some of the output. An escaped closing tag may or may not have been printed so.
var outputGaps = []rendered.Marker{
	"\n\n... [# characters omitted] ...\n\n", "\n\n... [#,# characters omitted] ...\n\n", "\n\n... [#,#,# characters omitted] ...\n\n",
	"&lt;/untrusted_context",
}

// shellText is a command's report, from its spilled copy if there is one, without its wrapper.
func (c *call) shellText() string {
	text := c.text
	if notice := plaintext.FirstLine(text); strings.HasPrefix(notice, "Output too large") {
		_, file, _ := strings.Cut(notice, "see: ")
		var ok bool
		text, ok = toolcall.Spilled(Reader{}, c.side, file)
		if !ok {
			text = strings.TrimPrefix(c.text[len(notice):], "\n")
		}
	}
	if inner, wrapped := strings.CutPrefix(text, "<untrusted_context>\n"); wrapped {
		text = strings.TrimSuffix(inner, "\n</untrusted_context>")
	}
	return text
}

// listed reads the tree of files that opens a session.
func listed(context string) []evidence.Action {
	var actions []evidence.Action
	var folders []evidence.Path
	for line := range strings.SplitSeq(context, "\n") {
		indent, name, isEntry := strings.Cut(line, "───")
		depth := len([]rune(indent)) / len("    ")
		switch {
		case !isEntry:
			folders = []evidence.Path{evidence.ParsePath(line)}
		case depth >= len(folders) || folders[depth] == "" || strings.HasSuffix(name, "..."):
		case strings.HasSuffix(name, "/"), strings.HasSuffix(name, `\`):
			folders = append(folders[:depth+1], folders[depth].Resolve(name))
		default:
			actions = append(actions, evidence.Observe{Path: folders[depth].Resolve(name), Fact: evidence.Exists{}})
		}
	}
	return actions
}

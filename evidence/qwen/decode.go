package qwen

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

func (Reader) Decode(parts []evidence.Part, side evidence.SideFiles, event *evidence.Event) error {
	first := parts[0]
	node, err := jsontree.Parse(first.Data)
	if err != nil {
		return err
	}
	event.Outcome = evidence.Success
	switch first.Role {
	case evidence.Background:
		event.Tool = prompt
		event.Actions = []evidence.Action{evidence.Context{Kind: evidence.Prompt, Text: toolcall.Texts(node.Get("message", "parts"))}}
		return nil
	case evidence.Dated:
		event.Tool = "backup"
		event.Actions = backedUp(first, node, side)
		return nil
	}
	c := call{Call: tools().Call(node.Get("name").String(), node.Get("args"), first.Setting.Dir), outcome: evidence.Unknown, side: side}
	if last := parts[len(parts)-1]; last.Role == evidence.Result {
		if err := c.addResult(last); err != nil {
			return err
		}
	}
	event.Actions = c.actions()
	event.Tool, event.Outcome = c.Name, c.outcome
	return nil
}

// backedUp reads a backup. A file's first is taken during the call that changes it, and shows the file before that change.
func backedUp(part evidence.Part, entry jsontree.Node, side evidence.SideFiles) []evidence.Action {
	content, ok := side("file-history/" + part.Setting.Session + "/" + entry.Get("backupFileName").String())
	if !ok {
		return nil
	}
	var fact evidence.Fact = evidence.WholeView(string(content), 0)
	if entry.Get("version").Int() == 1 {
		fact = evidence.Backup{Content: string(content), Since: evidence.ParseTime(entry.Get("backupTime").String())}
	}
	return toolcall.Observe(evidence.Path(strings.TrimPrefix(part.Key, backup)), fact)
}

type call struct {
	toolcall.Call
	outcome evidence.Outcome
	// display is missing from a sub-agent's results.
	display jsontree.Node
	// text is the output or the error.
	text string
	side evidence.SideFiles
}

func (c *call) addResult(part evidence.Part) error {
	row, err := jsontree.Parse(part.Data)
	if err != nil {
		return err
	}
	var response jsontree.Node
	for each := range row.Get("message", "parts").All() {
		if each.Get("functionResponse", "id").String() == part.Key {
			response = each.Get("functionResponse")
		}
	}
	if c.Name == "" {
		c.Call = tools().Call(response.Get("name").String(), jsontree.Node{}, part.Setting.Dir)
	}
	c.display, c.text = row.Get("toolCallResult", "resultDisplay"), response.Get("response").Any("output", "error").String()
	c.Path = cmp.Or(evidence.ParsePath(c.display.Get("filePath").String()), c.Path)
	switch {
	case !response.Get("response", "error").Exists():
		c.outcome = evidence.Success
	case c.Kind == toolcall.Changes && strings.Contains(c.text, "occurrence"):
		c.outcome = evidence.Failure
	case c.Kind == toolcall.Runs && plaintext.Mentions(c.text, "ancelled", "timed out") && !row.Get("toolCallResult", "executionStatus").Is("not_started"):
		c.outcome = evidence.Partial
	default:
		c.outcome = evidence.Denied
	}
	return nil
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

const (
	toolsHide = evidence.Form | evidence.InvalidBytes
	cutLine   = "... [truncated]"
	// A preview is a result's text with its middle cut out.
	previewCut rendered.Marker = "\n[... truncated for saved session preview; original length: # characters ...]\n"
	// reportCut stands in a command's report, between two rules that are no output either.
	reportCut rendered.Marker = "... [CONTENT TRUNCATED] ..."
)

func (c *call) read() []evidence.Action {
	const hidden = toolsHide | evidence.LineEndSpace
	switch {
	case c.outcome != evidence.Success:
		return nil
	case c.text == "(read_file completed with no output)":
		return toolcall.Observe(c.Path, evidence.WholeView("", hidden))
	case strings.HasPrefix(c.text, "Showing lines ") && !c.display.Is(""):
		return toolcall.Observe(c.Path, window(c.text, hidden)...)
	case c.display.String() != "" || !c.display.Exists() && isNotice(c.text, c.Path) || strings.HasPrefix(c.text, tooLarge):
		return toolcall.Observe(c.Path, evidence.Exists{})
	}
	return toolcall.Observe(c.Path, toolcall.WithoutCutLines(evidence.WholeView(c.text, hidden), cutLine)...)
}

const tooLarge = "Tool output was too large"

// isNotice tells a remark about a file from its text, where no display says which it is.
func isNotice(text string, file evidence.Path) bool {
	switch strings.ToLower(path.Ext(string(file))) {
	case ".ipynb", ".pdf":
		return true
	}
	return text == "" || !strings.Contains(text, "\n") && plaintext.Mentions(text, "[File ", "[Unsupported ", "Cannot display ", "Binary content")
}

func window(text string, hidden evidence.Hidden) []evidence.View {
	counts, shown, ok := strings.Cut(text, "\n\n---\n\n")
	if !ok {
		return nil
	}
	return toolcall.Window(counts, shown, cutLine, hidden)
}

// change prefers the whole texts of the result to the request, where they were recorded whole.
func (c *call) change() []evidence.Action {
	before, after := c.display.Get("originalContent"), c.display.Get("newContent")
	write := evidence.Write{Path: c.Path, Rules: evidence.WriteRules{Keeps: evidence.BOM | evidence.Encoding, Endings: evidence.AnyCRLF}}
	write.Created = strings.HasPrefix(c.text, "Successfully created") || strings.HasPrefix(c.text, "Created new file")
	if write.Created {
		write.Hidden = newFileHides(c.Path)
	}
	var actions []evidence.Action
	if hidden := toolsHide; !write.Created && before.IsString() && c.outcome == evidence.Success {
		if c.Name == "write_file" {
			hidden &^= evidence.LineEndings
		}
		actions = toolcall.Observe(c.Path, preview(before.String(), hidden)...)
	}
	_, _, cut := previewCut.Around(after.String())
	switch old, content := c.Args.Get("old_string"), c.Args.Any("content", "new_string"); {
	case c.outcome == evidence.Success && after.IsString() && !cut:
		write.Content = after.String()
	case !content.IsString():
		return append(actions, c.Unclear())
	case old.String() == "":
		write.Content = content.String()
	default:
		return append(actions, c.edit(old.String(), content.String())...)
	}
	return append(actions, write)
}

func (c *call) edit(old, replacement string) []evidence.Action {
	edit := evidence.Edit{
		Path: c.Path, Replacements: []evidence.Replacement{{Old: old, New: replacement, All: c.Args.Get("replace_all").Bool()}},
		Rules: evidence.EditRules{Matcher: evidence.AnyPunctuation, Endings: evidence.AnyCRLF, UTF16: true, EmptyTakesNewline: true},
	}
	if !c.display.Get("fileDiffTruncated").Bool() {
		edit.Diff = toolcall.Diff(c.display.Get("fileDiff").String(), 3, toolsHide)
	}
	actions := []evidence.Action{edit}
	if _, snippet, ok := strings.Cut(c.text, " has been updated. Showing lines "); ok {
		actions = append(actions, toolcall.Observe(c.Path, window(snippet, toolsHide)...)...)
	}
	return actions
}

// newFileHides is the form that the tool gives scripts on Windows without recording it.
func newFileHides(file evidence.Path) evidence.Hidden {
	if file.Windows() && slices.Contains([]string{".bat", ".cmd", ".ps1"}, path.Ext(file.Key())) {
		return evidence.LineEndings | evidence.BOM
	}
	return 0
}

func preview(text string, hidden evidence.Hidden) []evidence.View {
	head, tail, cut := previewCut.Around(text)
	if !cut {
		return []evidence.View{evidence.WholeView(text, hidden)}
	}
	var views []evidence.View
	head = plaintext.WholeLines(head)
	if head != "" {
		views = append(views, evidence.View{Text: head, First: 1, Hidden: hidden})
	}
	_, tail, _ = strings.Cut(tail, "\n")
	if tail != "" {
		views = append(views, evidence.View{Text: tail, AtEnd: true, Hidden: hidden})
	}
	return views
}

// run takes a command as run only if it has a report: an error without one is a refusal.
func (c *call) run() evidence.Action {
	run := c.Run(evidence.Bash)
	if run.Script == "" {
		return evidence.Opaque{Damaged: true}
	} else if c.Dir.Windows() {
		run.Shell = evidence.Cmd
	}
	text := c.text
	if notice, large := strings.CutPrefix(text, tooLarge); large {
		_, file, _ := strings.Cut(notice, "saved to: ")
		file = plaintext.FirstLine(file)
		text, _ = toolcall.Spilled(Reader{}, c.side, file)
		c.outcome = evidence.Success
	}
	report, reported := toolcall.ParseReport(text, run.Script, c.display.Get("output").String())
	if code := c.display.Get("exitCode"); code.Exists() && !reported {
		report, reported = toolcall.Report{Output: c.display.Get("output").String(), Exit: evidence.Exited(int(code.Int()))}, true
	}
	switch {
	case c.Name == "monitor" || c.Args.Get("is_background").Bool():
		run.Process = "background"
	case reported && report.Stopped:
		c.outcome = evidence.Partial
	case reported:
		c.outcome, run.Exit = evidence.Success, report.Exit
		run.Output = rendered.Output(report.Output, toolcall.MaybeFromScreen(report.Output), previewCut, reportCut, "\n\n---\n"+reportCut+"\n---\n\n")
	}
	return run
}

package opencode

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

func (Reader) Decode(parts []evidence.Part, side evidence.SideFiles, event *evidence.Event) error {
	first := parts[0]
	part, err := jsontree.Parse(first.Data)
	if err != nil {
		return err
	}
	event.Outcome = evidence.Success
	switch root, isSnapshot := strings.CutPrefix(first.Key, snapshot); {
	case first.Role == evidence.Call:
		state := part.Get("state")
		c := newCall(part.Get("tool").String(), state, first.Setting.Dir, side)
		event.Actions = c.actions()
		if c.Kind == toolcall.Changes && (formatsByDefault(first.Setting.Version) || c.showsFormatter()) {
			event.Actions = append(event.Actions, evidence.Reformats{Suffixes: formattedSuffixes()})
		}
		event.Tool, event.Outcome, event.Concurrent = c.Name, c.outcome, true
	case isSnapshot:
		event.Tool, event.Actions = "snapshot", []evidence.Action{evidence.Snapshot{Root: evidence.ParsePath(root), Tree: part.String()}}
	case first.Role == evidence.Dated:
		_, root, _ = strings.Cut(first.Key, " ")
		event.Tool, event.Actions = "summary", versions(evidence.ParsePath(root), part, strings.HasPrefix(first.Key, summaryAfter))
	case first.Role == evidence.Background:
		event.Tool, event.Actions = prompt, []evidence.Action{evidence.Context{Kind: evidence.Prompt, Text: part.Get("text").String()}}
	default:
		event.Tool, event.Actions = "unread", []evidence.Action{toolcall.Opaque(part)}
	}
	return nil
}

type call struct {
	toolcall.Call
	outcome  evidence.Outcome
	metadata jsontree.Node
	output   string
	side     evidence.SideFiles
}

func newCall(name string, state jsontree.Node, dir evidence.Path, side evidence.SideFiles) *call {
	c := &call{Call: tools().Call(name, state.Get("input"), dir), metadata: state.Get("metadata"), output: state.Get("output").String(), side: side}
	switch failure := state.Get("error").String(); {
	case state.Get("status").Is("completed"):
		c.outcome = evidence.Success
	case !state.Get("status").Is("error"), strings.HasPrefix(failure, "Tool execution aborted"):
		c.outcome = evidence.Unknown
	case plaintext.Mentions(failure, "Could not find oldString", "oldString not found", "multiple matches", "Failed to find "):
		c.outcome = evidence.Failure
	case name == "apply_patch" && !plaintext.Mentions(failure, "verification failed", "patch rejected", "The user ", "invalid arguments"):
		c.outcome = evidence.Partial
	default:
		c.outcome = evidence.Denied
	}
	return c
}

func (c *call) actions() []evidence.Action {
	switch c.Name {
	case "read":
		return toolcall.Observe(c.Path, c.read()...)
	case "write":
		return []evidence.Action{c.write("content", c.metadata.Get("exists").Exists() && !c.metadata.Get("exists").Bool())}
	case "edit":
		return []evidence.Action{c.edit()}
	case "apply_patch":
		return c.patch()
	case "bash":
		return []evidence.Action{c.run()}
	}
	return c.Other(c.output)
}

func (c *call) write(content string, created bool) evidence.Action {
	return c.Write(content, evidence.WriteRules{Keeps: evidence.BOM}, created)
}

// A recorded diff loses the indentation that all its lines share.
const (
	diffHides   = evidence.BOM | evidence.Indentation | evidence.InvalidBytes
	diffContext = 4
)

func diffOf(unified jsontree.Node, hidden evidence.Hidden) *evidence.Diff {
	return toolcall.Diff(unified.String(), diffContext, diffHides|hidden)
}

func (c *call) edit() evidence.Action {
	old, replacement := c.Args.Get("oldString"), c.Args.Get("newString")
	switch {
	case !old.IsString() || !replacement.IsString():
		return c.Unclear()
	case old.Is(""):
		return c.write("newString", false)
	}
	return evidence.Edit{
		Path: c.Path, Replacements: []evidence.Replacement{{Old: old.String(), New: replacement.String(), All: c.Args.Get("replaceAll").Bool()}},
		Rules: evidence.EditRules{Matcher: evidence.Cascade, Invalid: evidence.ReplacesInvalid},
		Diff:  diffOf(c.metadata.Get("diff"), evidence.LineEndings),
	}
}

// patch shows each file as it was, and as the diff says that it became, around the patch that was asked for.
func (c *call) patch() []evidence.Action {
	var before, after []evidence.Action
	named := map[evidence.Path]int{}
	for file := range c.metadata.Get("files").All() {
		named[evidence.ParsePath(file.Get("filePath").String())]++
	}
	for file := range c.metadata.Get("files").All() {
		path, diff := evidence.ParsePath(file.Get("filePath").String()), diffOf(file.Any("patch", "diff"), 0)
		if diff == nil || file.Get("type").Is("add") || c.outcome != evidence.Success {
			continue
		}
		before = append(before, toolcall.Observe(path, diff.Before()...)...)
		if file.Get("type").Is("update") && named[path] == 1 {
			after = append(after, toolcall.Observe(path, diff.After()...)...)
		}
	}
	rules := evidence.EnvelopeRules{Applier: evidence.LenientApplier, Verified: true}
	return append(append(before, evidence.Envelope{Dir: c.Dir, Patch: c.Args.Get("patchText").String(), Rules: rules}), after...)
}

// read hides every line ending, since LF, CRLF and a lone CR all end a line.
func (c *call) read() []evidence.View {
	const hidden = evidence.LineEndings | evidence.BOM | evidence.FinalNewline | evidence.InvalidBytes
	_, content, isFile := strings.Cut(c.output, "</type>\n<content>")
	if !isFile {
		content, isFile = strings.CutPrefix(c.output, "<file>")
	}
	numbered, footer, _ := strings.Cut(content, "\n\n(")
	footer = plaintext.FirstLine(footer)
	total, _, atEnd := rendered.Marker("End of file - total # lines)").CutPrefix(footer)
	if !isFile || c.outcome != evidence.Success {
		return nil
	} else if total == "0" {
		return []evidence.View{evidence.WholeView("", hidden&^evidence.FinalNewline)}
	}
	views := rendered.Numbered(numbered, hidden, ": ", "| ")
	if len(views) != 1 {
		return nil
	}
	views[0].AtEnd = atEnd
	views[0].Text = withCutsMarked(views[0].Text)
	return toolcall.WithoutCutLines(views[0], cutLine)
}

const (
	longestLine = 2000
	cutLine     = "... (line truncated to 2000 chars)"
)

// withCutsMarked gives the present mark to the lines that older versions cut with three dots alone.
func withCutsMarked(lines string) string {
	var marked strings.Builder
	for line := range strings.Lines(lines) {
		if kept, dotted := strings.CutSuffix(line, "...\n"); dotted && len(kept) >= longestLine {
			line = kept + cutLine + "\n"
		}
		marked.WriteString(line)
	}
	return marked.String()
}

func (c *call) run() evidence.Run {
	run := c.Run(toolcall.LoginShell(c.Dir))
	if c.outcome != evidence.Success {
		return run
	}
	code := c.metadata.Get("exit")
	if !code.Exists() {
		if plaintext.Mentions(c.output, "<shell_metadata>", "<bash_metadata>", "<metadata>") || code.Raw() != nil {
			c.outcome = evidence.Partial
		}
		return run
	}
	run.Exit = evidence.Exited(int(code.Int()))
	run.Output = evidence.Output{Recorded: true, Text: c.output, Hidden: evidence.BOM | evidence.InvalidBytes}
	switch whole, found := toolcall.Spilled(Reader{}, c.side, c.metadata.Get("outputPath").String()); {
	case found:
		run.Output.Text = whole
	case strings.HasPrefix(c.output, "...output truncated...\n\n"):
		pieces := strings.SplitN(c.output, "\n\n", 3)
		run.Output.Text, run.Output.Tail, run.Output.Cut = "", pieces[len(pieces)-1], true
	case c.metadata.Get("truncated").Bool() || strings.HasSuffix(c.output, "_metadata>"):
		run.Output = evidence.Output{}
	case c.output == "(no output)":
		run.Output.Text = ""
	}
	return run
}

package pi

import (
	"cmp"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

func (Reader) Decode(parts []evidence.Part, _ evidence.SideFiles, event *evidence.Event) error {
	first := parts[0]
	message, err := jsontree.Parse(first.Data)
	if err != nil {
		return err
	}
	event.Outcome = evidence.Success
	switch first.Role {
	case evidence.Background:
		event.Tool = "prompt"
		event.Actions = []evidence.Action{evidence.Context{Kind: evidence.Prompt, Text: toolcall.Texts(message.Get("content"))}}
	case evidence.Note:
		decodeTyped(message, first.Setting.Dir, event)
	case evidence.Result:
		event.Tool = message.Get("toolName").String()
		if kindOf(event.Tool) == toolcall.Changes && !message.Get("isError").Bool() {
			event.Actions = []evidence.Action{toolcall.Opaque(message.Get("content"))}
		}
	default:
		return decodeCall(message, parts, event)
	}
	return nil
}

// decodeTyped reads a command that the user ran with "!".
func decodeTyped(message jsontree.Node, dir evidence.Path, event *evidence.Event) {
	run := evidence.Run{Shell: evidence.Bash, Script: message.Get("command").String(), Dir: dir}
	run.Output = evidence.Output{Recorded: true, Text: message.Get("output").String(), Hidden: outputHides | evidence.TerminalEscapes | evidence.LineEndings}
	if message.Get("truncated").Bool() {
		run.Output = tailOnly(run.Output)
	}
	if code := message.Get("exitCode"); code.Exists() {
		run.Exit = evidence.Exited(int(code.Int()))
	} else {
		event.Outcome = evidence.Partial
	}
	event.Tool, event.Actions = "bashExecution", []evidence.Action{run}
}

type call struct {
	toolcall.Call
	outcome evidence.Outcome
	result  jsontree.Node
	text    string
	early   bool
}

func decodeCall(message jsontree.Node, parts []evidence.Part, event *evidence.Event) (err error) {
	c := call{outcome: evidence.Unknown, early: strings.Contains(parts[0].Setting.Variant, early)}
	requests := 0
	for block := range message.Get("content").All() {
		if block.Get("type").Is("toolCall") {
			requests++
			if block.Get("id").String() == parts[0].Key {
				c.Call = newCall(block, parts[0].Setting.Dir)
			}
		}
	}
	if len(parts) > 1 {
		if c.result, err = jsontree.Parse(parts[len(parts)-1].Data); err != nil {
			return err
		}
		c.outcome, c.text = evidence.Success, toolcall.Texts(c.result.Get("content"))
	}
	if c.result.Get("isError").Bool() {
		c.outcome = evidence.Denied
	}
	event.Actions = c.actions()
	event.Tool, event.Outcome, event.Concurrent = c.Name, c.outcome, requests > 1 && !c.early
	return nil
}

func (c *call) actions() []evidence.Action {
	switch c.Name {
	case "read":
		return c.read()
	case "write":
		return []evidence.Action{c.Write("content", evidence.WriteRules{}, false)}
	case "edit":
		return c.edit()
	case "bash":
		return []evidence.Action{c.run()}
	}
	return c.Other(c.text)
}

// cutNotice splits off a remark that follows a result's text after a blank line.
func cutNotice(text string) (before, notice string) {
	at := strings.LastIndex(text, "\n\n")
	if at < 0 || strings.Contains(text[at+2:], "\n") {
		return text, ""
	}
	return text[:at], text[at+2:]
}

func (c *call) read() []evidence.Action {
	if c.outcome != evidence.Success {
		return nil
	}
	view := evidence.View{Text: c.text, First: max(int(c.Args.Get("offset").Int()), 1), AtEnd: true, Hidden: evidence.InvalidBytes}
	shown, notice := cutNotice(c.text)
	switch {
	case strings.HasPrefix(c.text, "Read image file ["), strings.HasPrefix(c.text, "[Line ") && strings.Contains(c.text, " exceeds "),
		strings.HasPrefix(notice, "... (Some lines were truncated"), c.Args.Get("offset").IsString():
		return toolcall.Observe(c.Path, evidence.Exists{})
	case strings.Contains(notice, ". Use offset=") && plaintext.Mentions(notice, "[Showing lines ", " more lines "):
		view.Text, view.AtEnd = shown+"\n", false
		// The notices count the empty piece after a final line break as a line.
		if numbers := toolcall.Numbers(notice); len(numbers) >= 3 && !strings.Contains(notice, " more lines ") {
			view.Breaks = max(numbers[2]-1, 0)
		} else if len(numbers) == 2 {
			view.Breaks = max(numbers[0]+numbers[1]-2, 0)
		}
	}
	return toolcall.Observe(c.Path, view)
}

func (c *call) edit() []evidence.Action {
	edit := evidence.Edit{Path: c.Path, Rules: evidence.EditRules{Matcher: evidence.Normalising, Invalid: evidence.ReplacesInvalid}}
	list := c.Args.Get("edits")
	if list.IsString() {
		list, _ = jsontree.Parse([]byte(list.String())) // the tool too ignores a string that is not JSON
	}
	add := func(each jsontree.Node) {
		if old, replacement := each.Get("oldText"), each.Get("newText"); old.IsString() && replacement.IsString() {
			edit.Replacements = append(edit.Replacements, evidence.Replacement{Old: old.String(), New: replacement.String()})
		}
	}
	for each := range list.All() {
		add(each)
	}
	add(c.Args)
	if len(edit.Replacements) == 0 {
		return []evidence.Action{c.Unclear()}
	}
	if c.outcome == evidence.Denied && plaintext.Mentions(c.text, "Could not find", " occurrences of ", " overlap in ") {
		c.outcome = evidence.Failure
	}
	if c.early {
		edit.Rules.Matcher = evidence.Literal
		return []evidence.Action{edit}
	}
	// The listing's old side may be the loose form of the file, so only its new side is evidence.
	return append([]evidence.Action{edit}, toolcall.Observe(c.Path, listedAfter(c.result.Get("details", "diff").String())...)...)
}

// listedAfter reads the new side of a listing whose added lines have their new number, and all others their old.
func listedAfter(listing string) []evidence.View {
	const hidden = evidence.LineEndings | evidence.BOM | evidence.FinalNewline
	var runs rendered.Runs
	shift := 0
	for line := range strings.SplitSeq(listing, "\n") {
		number, text, ok := rendered.CutNumber(line[min(len(line), 1):], " ")
		switch {
		case !ok:
			continue
		case line[0] == '-':
			shift--
			continue
		case line[0] == '+':
			shift++
		default:
			number += shift
		}
		runs.Add(number, text+"\n", hidden)
	}
	return runs.End()
}

const outputHides = evidence.BOM | evidence.InvalidBytes

func (c *call) run() evidence.Run {
	run, output := c.Run(evidence.Bash), c.text
	if c.outcome == evidence.Success {
		run.Exit = evidence.Exited(0)
	} else {
		before, status := cutNotice(output)
		if status == "" {
			before, status = "", output
		}
		switch codes := toolcall.Numbers(status); {
		case strings.HasPrefix(status, "Command exited with code ") && len(codes) == 1:
			c.outcome, run.Exit = evidence.Success, evidence.Exited(cmp.Or(codes[0], evidence.SomeFailure))
		case strings.HasPrefix(status, "Command timed out"), strings.HasPrefix(status, "Command aborted"):
			c.outcome = evidence.Partial
		case strings.HasPrefix(output, "Command failed"):
			c.outcome, run.Exit = evidence.Success, evidence.Exited(evidence.SomeFailure)
			return run
		default:
			return run
		}
		output = before
	}
	run.Output = evidence.Output{Recorded: true, Text: output, Hidden: outputHides}
	if shown, notice := cutNotice(output); strings.HasPrefix(notice, "[Showing ") && strings.Contains(notice, "Full output: ") {
		run.Output.Text = shown
		run.Output = tailOnly(run.Output)
	} else if output == "(no output)" {
		run.Output.Text = ""
	}
	if c.early && !run.Output.Cut && run.Exit != evidence.Exited(0) {
		run.Output.Hidden |= evidence.TrailingBlanks
	}
	return run
}

func tailOnly(output evidence.Output) evidence.Output {
	output.Text, output.Tail, output.Cut = "", output.Text, true
	return output
}

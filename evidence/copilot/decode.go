package copilot

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

func (Reader) Decode(parts []evidence.Part, side evidence.SideFiles, event *evidence.Event) error {
	first := parts[0]
	body, err := jsontree.Parse(first.Data)
	if err != nil {
		return err
	}
	if first.Role != evidence.Call {
		event.Tool, event.Outcome, event.Actions = first.Key, evidence.Success, alone(first, body)
		return nil
	}
	c := call{Call: newCall(body, first.Setting.Dir), outcome: evidence.Unknown, polled: len(parts) > 2}
	c.current = semver.Compare("v"+first.Setting.Version, "v1.0.70") >= 0
	if len(parts) > 1 {
		if c.result, err = jsontree.Parse(parts[len(parts)-1].Data); err != nil {
			return err
		}
		c.text, c.outcome = c.result.Get("result", "content").String(), outcomeOf(c.result)
	}
	event.Actions = c.actions()
	if c.outcome == evidence.Success {
		before, after := images(first.Setting, c.touched(), side, event.Start)
		event.Actions = slices.Concat(before, event.Actions, after)
	}
	event.Tool, event.Outcome, event.Concurrent = c.Name, c.outcome, true
	return nil
}

// alone gives the actions of an event that is not a call.
func alone(part evidence.Part, body jsontree.Node) []evidence.Action {
	context := evidence.Context{Kind: evidence.Approval, Name: body.Get("newMode").String()}
	switch {
	case part.Role == evidence.Result:
		if edited := editedFiles(body); len(edited) > 0 {
			return []evidence.Action{evidence.Opaque{Paths: edited}}
		}
		return nil
	case part.Role == evidence.Note:
		head := evidence.Head{Dir: part.Setting.Dir, Commit: contextOf(body).Get("headCommit").String(), Branch: contextOf(body).Get("branch").String()}
		if head.Commit == "" && head.Branch == "" {
			return nil
		}
		return []evidence.Action{head}
	case part.Key == "user.message":
		context = evidence.Context{Kind: evidence.Prompt, Text: body.Get("content").String()}
	case part.Key == "hook.start":
		context = evidence.Context{Kind: evidence.Hook, Name: body.String()}
	case body.Get("allowAllPermissions").Bool():
		context.Name = "allow-all"
	default:
		context.Name = cmp.Or(context.Name, "ask")
	}
	return []evidence.Action{context}
}

func editedFiles(result jsontree.Node) []evidence.Path {
	var paths []evidence.Path
	for edit := range result.Get("fileEdits").All() {
		paths = append(paths, evidence.ParsePath(edit.Get("path").String()))
	}
	return paths
}

func outcomeOf(result jsontree.Node) evidence.Outcome {
	switch {
	case result.Get("success").Bool():
		return evidence.Success
	case plaintext.Mentions(result.Get("error", "message").String(), "No match found", "Multiple matches found"):
		return evidence.Failure
	}
	return evidence.Denied
}

type call struct {
	toolcall.Call
	outcome evidence.Outcome
	result  jsontree.Node
	text    string
	// polled says that the result came in several parts; current, that the version's views and diffs are understood.
	polled, current bool
}

func (c *call) actions() []evidence.Action {
	switch {
	case c.Kind == toolcall.Reads:
		return c.view()
	case c.Kind == toolcall.Runs:
		return []evidence.Action{c.run()}
	case c.Kind != toolcall.Changes:
		return c.Other(c.text)
	case c.Name == "create":
		return []evidence.Action{c.Write("file_text", evidence.WriteRules{}, c.outcome == evidence.Success)}
	case c.Name == "apply_patch":
		return c.patch()
	}
	return c.edit()
}

func (c *call) detail() string { return c.result.Get("result", "detailedContent").String() }

func (c *call) edit() []evidence.Action {
	old, replacement := c.Args.Get("old_str").String(), c.Args.Get("new_str").String()
	if strings.HasPrefix(c.text, "No changes made") {
		return nil
	} else if old == "" {
		return []evidence.Action{c.Unclear()}
	}
	edit := evidence.Edit{
		Path: c.Path, Replacements: []evidence.Replacement{{Old: old, New: replacement}},
		Rules: evidence.EditRules{Endings: evidence.UniformCRLF},
	}
	if files, ok := parseDiffs(c.detail()); ok && c.current && len(files) == 1 {
		edit.Rules.Matcher, edit.Diff = evidence.ByDiff, &files[0].diff
	} else if c.outcome == evidence.Success {
		edit.Rules.Matcher = evidence.Guessed // it may have indented the new text, or taken a line break
	}
	return []evidence.Action{edit}
}

func (c *call) patch() []evidence.Action {
	envelope := evidence.Envelope{Dir: c.Dir, Patch: patchOf(c.Call), Rules: evidence.EnvelopeRules{Applier: evidence.UnknownApplier}}
	if edited := editedFiles(c.result); c.outcome != evidence.Success && len(edited) > 0 {
		c.outcome, envelope.Patch = evidence.Success, appliedPart(envelope, edited)
	}
	files, ok := parseDiffs(c.detail())
	if !ok || !c.current {
		return []evidence.Action{envelope}
	}
	var actions []evidence.Action
	for _, file := range files {
		actions = append(actions, file.actions()...)
	}
	return actions
}

// appliedPart is a patch that stopped midway, up to the first file that it did not write.
func appliedPart(envelope evidence.Envelope, edited []evidence.Path) string {
	var applied strings.Builder
	for line := range strings.Lines(envelope.Patch) {
		named := toolcall.EnvelopePaths(line, envelope.Dir)
		if len(named) > 0 && !slices.ContainsFunc(edited, func(path evidence.Path) bool { return path.Key() == named[0].Key() }) {
			return applied.String() + "*** End Patch\n"
		}
		applied.WriteString(line)
	}
	return applied.String()
}

func (c *call) run() evidence.Run {
	run := c.Run(evidence.Bash)
	if strings.HasSuffix(c.Name, "powershell") {
		run.Shell = evidence.PowerShell
	}
	if strings.HasPrefix(c.Name, "write_") {
		run.Script, run.Typed, run.Process = c.Args.Get("input").String(), true, c.Args.Get("shellId").String()
		return run
	}
	status := readStatus(c.text)
	switch {
	case c.outcome == evidence.Denied && !c.result.Get("error", "code").Is("denied") && !c.result.Get("error", "code").Is("rejected"):
		c.outcome = evidence.Unknown
	case c.outcome != evidence.Success:
	case !status.ended:
		c.outcome, run.Process = evidence.Partial, status.shell
	default:
		run.Exit = status.exit
		run.Output = evidence.Output{Recorded: true, Text: strings.TrimSuffix(c.text[:status.at], "\n"), Hidden: toolcall.Trimmed}
		if strings.HasPrefix(c.text, "Output too large") {
			_, run.Output.Text, _ = rendered.Marker("Preview (first # chars):\n").Around(run.Output.Text)
			run.Output.Cut = true
		}
		if c.polled {
			run.Output = evidence.Output{} // each poll may hold only what was new
		}
	}
	return run
}

package codex

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// The key of an entry that stands alone says what Decode is to make of its payload.
const (
	headKey   = "session"
	turnKey   = "turn"
	promptKey = "prompt"
	planKey   = "plan"
	searchKey = "web_search"
	servedKey = "mcp"
	opaqueKey = "opaque"
	// deedKey is a command or patch that a script made, and uncertainKey those that it only may have.
	deedKey      = "exec"
	uncertainKey = "exec?"
)

// call is a request with what came of it, on its way to becoming an event.
type call struct {
	request
	// output is what the model was told, command the record of what really ran, and patches those of what was applied.
	output, command jsontree.Node
	patches         []jsontree.Node
	setting         evidence.Setting
	event           *evidence.Event
}

func (Reader) Decode(parts []evidence.Part, _ evidence.SideFiles, event *evidence.Event) error {
	c := call{setting: parts[0].Setting, event: event}
	event.Outcome = evidence.Success
	for _, part := range parts {
		payload, err := jsontree.Parse(part.Data)
		switch {
		case err != nil:
			return err
		case part.Role == evidence.Call:
			c.request = requestOf(payload)
		case part.Role == evidence.Result || part.Key == deedKey:
			c.readResult(payload)
		default:
			c.decodeAlone(part.Key, payload)
			return nil
		}
	}
	switch {
	case parts[0].Role == evidence.Call:
	case len(c.patches) > 0:
		c.name, c.tool = "apply_patch", patchTool
	case c.command.Exists():
		c.name, c.tool = "exec_command", commandTool
	}
	c.decode()
	if c.setting.Session == "" && len(event.Actions) > 0 { // only the lost header tells which records repeat others
		c.add(evidence.Opaque{Damaged: true})
	}
	return nil
}

func (c *call) readResult(payload jsontree.Node) {
	item := itemOf(payload)
	switch {
	case item.Get("changes").Exists():
		c.patches = append(c.patches, item)
	case item.Get("command").Exists():
		c.command = item
	default:
		c.output = item.Get("output")
	}
	if start, end := payload.Get("started_at_ms").Int(), payload.Get("completed_at_ms").Int(); 0 < start && start <= end {
		c.event.Start, c.event.End = evidence.Time(start), evidence.Time(end)
	}
}

func itemOf(payload jsontree.Node) jsontree.Node {
	if item := payload.Get("item"); item.Exists() {
		return item
	}
	return payload
}

func (c *call) add(actions ...evidence.Action) { c.event.Actions = append(c.event.Actions, actions...) }

func (c *call) decode() {
	c.event.Tool = c.name
	if !c.output.Exists() && !c.command.Exists() && len(c.patches) == 0 {
		c.event.Outcome = evidence.Unknown
	}
	switch c.tool {
	case patchTool:
		c.decodePatch(c.setting.Dir, c.input)
	case commandTool:
		c.decodeCommand()
	case stdinTool:
		c.decodeTyping()
	case scriptTool:
		c.decodeScript()
	case planTool:
		c.add(evidence.Context{Kind: evidence.Plan, Text: strings.Join(stringsOf(c.args), "\n")})
	case unknownTool, outsideTool:
		c.decodeForeign(toolcall.Texts(c.output))
	}
}

func (c *call) decodeForeign(result string) {
	if c.tool == unknownTool {
		c.add(evidence.Opaque{Text: c.input + toolcall.Opaque(c.args).Text})
	}
	if result != "" {
		c.add(evidence.Context{Kind: evidence.Untrusted, Name: c.name, Text: result})
	}
}

func (c *call) decodeAlone(key string, payload jsontree.Node) {
	item := itemOf(payload)
	c.event.Tool = key
	switch key {
	case headKey:
		git := item.Get("git")
		c.add(evidence.Head{Dir: c.setting.Dir, Commit: git.Get("commit_hash").String(), Branch: git.Get("branch").String()})
	case turnKey:
		c.addMode(evidence.Approval, item.Get("approval_policy"))
		c.addMode(evidence.Sandbox, item.Get("sandbox_policy"))
	case promptKey:
		c.add(evidence.Context{Kind: evidence.Prompt, Text: toolcall.Texts(item.Any("message", "content"))})
	case planKey:
		c.add(evidence.Context{Kind: evidence.Plan, Text: item.Get("text").String()})
	case searchKey:
		c.add(evidence.Context{Kind: evidence.Untrusted, Name: searchKey, Text: item.Get("action").Any("query", "url").String()})
	case servedKey:
		c.request = servedRequest(item)
		c.decodeForeign(strings.Join(stringsOf(item.Get("result")), "\n"))
	case uncertainKey:
		c.event.Tool, c.event.Outcome = "exec", evidence.Unknown
		for _, nested := range readScript(item.Get("input").String()).calls {
			if nested.mayHaveRun() {
				c.addNested(nested, reply{})
			}
		}
	default:
		c.add(toolcall.Opaque(payload))
	}
}

// addMode reads a policy: a word, or an object that has one as its type, its mode or its only member's name.
func (c *call) addMode(kind evidence.ContextKind, policy jsontree.Node) {
	for _, name := range []string{policy.String(), policy.Any("type", "mode").String(), policy.First().Name()} {
		if name != "" {
			c.add(evidence.Context{Kind: kind, Name: name})
			return
		}
	}
}

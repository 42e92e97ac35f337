package synth

import (
	"fmt"
	"strings"
)

// codex writes as Codex 0.120 does. It has no tool for reading.
type codex struct{ *session }

func (c codex) begin() (string, string) {
	return fmt.Sprintf(".codex/sessions/%s-%s.jsonl", c.clock.Format("2006/01/02/rollout-2006-01-02T15-04-05"), c.id),
		fmt.Sprintf(`{"timestamp":%q,"type":"session_meta","payload":%s}`, c.now(), object("id", c.id, "cwd", c.root, "cli_version", "0.120.0"))
}

func (c codex) row(kind, payload string, args ...any) {
	c.line(`{"timestamp":%q,"type":%q,"payload":{%s}}`, c.now(), kind, fmt.Sprintf(payload, args...))
}

func (c codex) prompt(text string) {
	c.row("turn_context", `"cwd":%q,"approval_policy":"never","sandbox_policy":{"type":"workspace-write"}`, c.root)
	c.row("event_msg", `"type":"user_message","message":%s`, quote(text))
}

func (c codex) talk(text string) {
	c.row("response_item", `"type":"message","role":"assistant","content":[%s]`, object("type", "output_text", "text", text))
	c.row("event_msg", `"type":"token_count","info":{"total_token_usage":{"input_tokens":%d,"output_tokens":%d},"model_context_window":258400}`,
		c.random.IntN(1e6), c.random.IntN(1e4))
}

func (c codex) patch(path, patch, change string) {
	id := c.newID("call_")
	c.row("response_item", `"type":"custom_tool_call","call_id":%q,"name":"apply_patch","input":%s`, id, quote("*** Begin Patch\n"+patch+"*** End Patch"))
	c.row("event_msg", `"type":"patch_apply_end","call_id":%q,"success":true,"changes":{%q:%s}`, id, path, change)
	c.row("response_item", `"type":"custom_tool_call_output","call_id":%q,"output":%s`, id,
		quote(`{"output":"Success. Updated the following files:\nM `+path+`\n","metadata":{"exit_code":0}}`))
}

func (c codex) write(path, content string) {
	c.patch(path, "*** Add File: "+path+"\n"+prefixed("+", content), object("type", "add", "content", content))
}

func prefixed(mark, text string) string {
	return mark + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+mark) + "\n"
}

func (c codex) read(path string, shown excerpt) {
	c.run(fmt.Sprintf("sed -n '%d,%dp' %s", shown.first, shown.last(), path), shown.text())
}

func (c codex) edit(change change) {
	lines, _, _, _ := change.hunk(3)
	c.patch(change.path, "*** Update File: "+change.path+"\n@@\n"+strings.Join(lines, ""), object("type", "update", "unified_diff", change.diff(3)))
}

func (c codex) run(command, output string) {
	id := c.newID("call_")
	c.row("response_item", `"type":"function_call","name":"exec_command","arguments":%s,"call_id":%q`, quote(object("cmd", command, "workdir", c.root)), id)
	c.row("event_msg", `"type":"exec_command_end","call_id":%q,"command":["/bin/bash","-lc",%s],"cwd":%q,"aggregated_output":%s,"exit_code":0`,
		id, quote(command), c.root, quote(output))
	c.row("response_item", `"type":"function_call_output","call_id":%q,"output":%s`, id,
		quote("Chunk ID: 1a2b3c\nWall time: 0.0510 seconds\nProcess exited with code 0\nOutput:\n"+output))
}

package synth

import (
	"fmt"
	"strings"
)

// copilot writes as Copilot CLI does, which shows even a view as a diff.
type copilot struct{ *session }

func (c copilot) begin() (string, string) {
	return fmt.Sprintf(".copilot/session-state/%s/events.jsonl", c.id),
		fmt.Sprintf(`{"type":"session.start","data":{"sessionId":%q,"copilotVersion":"1.0.102","context":{"cwd":%q}},"timestamp":%q}`, c.id, c.root, c.now())
}

func (c copilot) row(kind, data string, args ...any) {
	c.line(`{"type":%q,"data":{%s},"id":%q,"timestamp":%q}`, kind, fmt.Sprintf(data, args...), c.uuid(), c.now())
}

func (c copilot) call(tool, args, content, detail string) {
	id := c.newID("call_")
	c.row("tool.execution_start", `"toolCallId":%q,"toolName":%q,"arguments":%s`, id, tool, args)
	c.row("tool.execution_complete", `"toolCallId":%q,"success":true,"result":%s`, id, object("content", content, "detailedContent", detail))
}

func (c copilot) prompt(text string) { c.row("user.message", `"content":%s`, quote(text)) }
func (c copilot) talk(text string)   { c.row("assistant.message", `"content":%s`, quote(text)) }

func (c copilot) write(path, content string) {
	c.call("create", object("path", path, "file_text", content), "Created file "+path, "")
}

func gitDiff(path, hunks string) string {
	return fmt.Sprintf("\ndiff --git a%[1]s b%[1]s\n--- a%[1]s\n+++ b%[1]s\n%s", path, hunks)
}

func (c copilot) read(path string, shown excerpt) {
	text, last := strings.TrimSuffix(shown.text(), "\n"), shown.last()
	if shown.atEnd() {
		text, last = shown.text(), -1
	}
	c.call("view", fmt.Sprintf(`{"path":%q,"view_range":[%d,%d]}`, path, shown.first, last), text,
		gitDiff(path, fmt.Sprintf("@@ -%[1]d,%[2]d +%[1]d,%[2]d @@\n%s", shown.first, len(shown.lines), prefixed(" ", text+"\n"))))
}

func (c copilot) edit(change change) {
	c.call("edit", object("path", change.path, "old_str", change.old(), "new_str", change.new()), "File updated", gitDiff(change.path, change.diff(3)))
}

func (c copilot) run(command, output string) {
	output += "<shellId: 1 completed with exit code 0>"
	c.call("bash", object("command", command), output, output)
}

package synth

import "fmt"

// cursor writes as Cursor does: requests with no results, ids or times.
type cursor struct{ *session }

// begin names the files in order, since nothing else tells the order of the sessions.
func (c cursor) begin() (string, string) {
	return fmt.Sprintf(".cursor/projects/%s/agent-transcripts/%[2]d/%[2]d.jsonl", c.slug()[1:], c.tick().UnixMilli()), ""
}

func (c cursor) message(role, block string) {
	c.line(`{"role":%q,"message":{"content":[%s]}}`, role, block)
}

func (c cursor) call(tool string, input ...string) {
	c.message("assistant", fmt.Sprintf(`{"type":"tool_use","name":%q,"input":%s}`, tool, object(input...)))
}

func (c cursor) prompt(text string)          { c.message("user", object("type", "text", "text", text)) }
func (c cursor) talk(text string)            { c.message("assistant", object("type", "text", "text", text)) }
func (c cursor) write(path, content string)  { c.call("Write", "path", path, "contents", content) }
func (c cursor) read(path string, _ excerpt) { c.call("Read", "path", path) }
func (c cursor) run(command, _ string)       { c.call("Shell", "command", command) }

func (c cursor) edit(change change) {
	c.call("StrReplace", "path", change.path, "old_string", change.old(), "new_string", change.new())
}

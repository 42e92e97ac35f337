package synth

import "fmt"

// pi writes as the pi coding agent does.
type pi struct{ *session }

func (p pi) begin() (string, string) {
	return fmt.Sprintf(".pi/agent/sessions/-%s--/%s.jsonl", p.slug(), p.id), object("type", "session", "id", p.id, "timestamp", p.now(), "cwd", p.root)
}

func (p pi) message(role, members, block string) {
	p.line(`{"type":"message","id":%q,"timestamp":%q,"message":{"role":%q,%s"content":[%s]}}`, p.newID(""), p.now(), role, members, block)
}

func (p pi) call(tool, args, text string) {
	id := p.newID("call_")
	p.message("assistant", `"stopReason":"toolUse",`, fmt.Sprintf(`{"type":"toolCall","id":%q,"name":%q,"arguments":%s}`, id, tool, args))
	p.message("toolResult", fmt.Sprintf(`"toolCallId":%q,"toolName":%q,"isError":false,`, id, tool), object("type", "text", "text", text))
}

func (p pi) prompt(text string) { p.message("user", "", object("type", "text", "text", text)) }
func (p pi) talk(text string)   { p.message("assistant", "", object("type", "text", "text", text)) }
func (p pi) write(path, content string) {
	p.call("write", object("path", path, "content", content), "Successfully wrote to "+path)
}
func (p pi) run(command, output string) { p.call("bash", object("command", command), output) }

func (p pi) read(path string, shown excerpt) {
	text := shown.text()
	if !shown.atEnd() {
		text += fmt.Sprintf("\n[%d more lines in file. Use offset=%d to continue.]", shown.total+1-shown.last(), shown.last()+1)
	}
	p.call("read", fmt.Sprintf(`{"path":%q,"offset":%d}`, path, shown.first), text)
}

func (p pi) edit(c change) {
	p.call("edit", object("path", c.path, "oldText", c.old(), "newText", c.new()), "Successfully replaced text in "+c.path)
}

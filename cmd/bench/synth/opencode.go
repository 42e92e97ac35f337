package synth

import "fmt"

// opencode writes the lines into which ingest turns OpenCode's database, a message each.
type opencode struct{ *session }

func (o opencode) begin() (string, string) { return "opencode/ses_" + o.id + ".jsonl", "" }

func (o opencode) message(role, part string) {
	o.line(`{"opencode_session":%s,"info":{"role":%q,"path":{"root":%q},"time":{"created":%d}},"parts":[%s]}`,
		object("id", "ses_"+o.id, "directory", o.root, "version", "1.19.5"), role, o.root, o.tick().UnixMilli(), part)
}

func (o opencode) call(tool, input, output, metadata string) {
	o.message("assistant", fmt.Sprintf(`{"type":"tool","tool":%q,"callID":%q,"state":{"status":"completed","input":%s,"output":%s,"metadata":%s,`+
		`"time":{"start":%d,"end":%d}}}`, tool, o.newID("call_"), input, quote(output), metadata, o.tick().UnixMilli(), o.tick().UnixMilli()))
}

func (o opencode) prompt(text string) { o.message("user", object("type", "text", "text", text)) }
func (o opencode) talk(text string) {
	o.message("assistant", object("type", "reasoning", "text", text))
}

func (o opencode) write(path, content string) {
	o.call("write", object("filePath", path, "content", content), "Wrote file successfully.", `{"exists":false}`)
}

func (o opencode) read(path string, shown excerpt) {
	notice := fmt.Sprintf("(End of file - total %d lines)", shown.total)
	if !shown.atEnd() {
		notice = fmt.Sprintf("(Showing lines %d-%d of %d. Use offset=%d to continue.)", shown.first, shown.last(), shown.total, shown.last()+1)
	}
	o.call("read", object("filePath", path), "<type>file</type>\n<content>\n"+shown.numbered("%d: %s")+"\n"+notice+"\n</content>", "{}")
}

func (o opencode) edit(c change) {
	o.call("edit", object("filePath", c.path, "oldString", c.old(), "newString", c.new()), "Edit applied successfully.", object("diff", "+++ "+c.path+"\n"+c.diff(4)))
}

func (o opencode) run(command, output string) {
	o.call("bash", object("command", command), output, `{"exit":0}`)
}

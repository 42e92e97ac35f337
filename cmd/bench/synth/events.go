package synth

import "fmt"

// events writes the format of docs/event-format.md.
type events struct{ *session }

func (e events) begin() (string, string) { return "events/" + e.id + ".jsonl", "" }

func (e events) row(kind, members string, args ...any) {
	e.line(`{"recover_event":1,"kind":%q,"session":%q,"workspace":%q,"time":%q,%s}`, kind, e.id, e.root, e.now(), fmt.Sprintf(members, args...))
}

func (e events) prompt(text string) { e.row("context", `"context":"prompt","text":%s`, quote(text)) }
func (e events) talk(string)        {}

func (e events) write(path, content string) {
	e.row("write", `"outcome":"success","path":%q,"content":%s`, path, quote(content))
}

func (e events) read(path string, shown excerpt) {
	e.row("read", `"path":%q,"first_line":%d,"at_end":%v,"content":%s`, path, shown.first, shown.atEnd(), quote(shown.text()))
}

func (e events) edit(c change) {
	e.row("edit", `"outcome":"success","path":%q,"replacements":[%s]`, c.path, object("old", c.old(), "new", c.new()))
}

func (e events) run(command, output string) {
	e.row("run", `"outcome":"success","command":%s,"exit":0,"output":%s`, quote(command), quote(output))
}

package synth

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
)

// gemini writes as Gemini CLI does, with a call and its result on one line.
type gemini struct{ *session }

func (g gemini) begin() (string, string) {
	return fmt.Sprintf(".gemini/tmp/%s/chats/session-%s.jsonl", path.Base(g.root), g.id),
		object("sessionId", g.id, "projectHash", fmt.Sprintf("%x", sha256.Sum256([]byte(g.root))), "startTime", g.now())
}

func (g gemini) row(kind, members string, args ...any) {
	g.line(`{"id":%q,"timestamp":%q,"type":%q,%s}`, g.uuid(), g.now(), kind, fmt.Sprintf(members, args...))
}

func (g gemini) call(tool, args, output, display string) {
	g.row("gemini", `"toolCalls":[{"id":%q,"name":%q,"args":%s,"status":"success","result":[{"functionResponse":{"response":%s}}],"resultDisplay":%s}]`,
		g.newID("call_"), tool, args, object("output", output), display)
}

func (g gemini) prompt(text string) { g.row("user", `"content":[%s]`, object("text", text)) }
func (g gemini) talk(text string)   { g.row("gemini", `"content":%s`, quote(text)) }

func (g gemini) write(path, content string) {
	g.call("write_file", object("file_path", path, "content", content), "Successfully created and wrote to new file: "+path+".", createdDisplay(path, content))
}

func createdDisplay(path, content string) string {
	return fmt.Sprintf(`{"filePath":%q,"originalContent":"","newContent":%s,"isNewFile":true}`, path, quote(content))
}

func (g gemini) read(path string, shown excerpt) {
	g.call("read_file", object("file_path", path), fmt.Sprintf("\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines %d-%d of %d total lines."+
		"\n\n--- FILE CONTENT (truncated) ---\n%s", shown.first, shown.last(), shown.total+1, strings.TrimSuffix(shown.text(), "\n")), `"Read lines"`)
}

func (g gemini) edit(c change) {
	g.call("replace", replacement(c), "Successfully modified file: "+c.path+" (1 replacements).", editedDisplay(c))
}

func editedDisplay(c change) string {
	return object("filePath", c.path, "fileDiff", c.diff(3), "originalContent", c.original(), "newContent", c.result())
}

func (g gemini) run(command, output string) {
	output = strings.TrimSpace(output)
	g.call("run_shell_command", object("command", command), "Output: "+output+"\nProcess Group PGID: 4021", quote(output))
}

// qwen writes as Qwen Code does, which has Gemini CLI's tools and rows of its own.
type qwen struct{ *session }

func (q qwen) begin() (string, string) {
	return fmt.Sprintf(".qwen/projects/%s/chats/%s.jsonl", q.slug(), q.id), ""
}

func (q qwen) row(kind, part, display string) {
	q.line(`{"uuid":%q,"sessionId":%q,"timestamp":%q,"type":%q,"cwd":%q,"message":{"parts":[%s]},"toolCallResult":{"resultDisplay":%s}}`,
		q.uuid(), q.id, q.now(), kind, q.root, part, display)
}

func (q qwen) call(tool, args, output, display string) {
	id := q.newID("call_")
	q.row("assistant", fmt.Sprintf(`{"functionCall":{"id":%q,"name":%q,"args":%s}}`, id, tool, args), "null")
	q.row("tool_result", fmt.Sprintf(`{"functionResponse":{"id":%q,"name":%q,"response":%s}}`, id, tool, object("output", output)), display)
}

func (q qwen) prompt(text string) { q.row("user", object("text", text), "null") }
func (q qwen) talk(text string)   { q.row("assistant", object("text", text), "null") }

func (q qwen) write(path, content string) {
	q.call("write_file", object("file_path", path, "content", content), "Successfully created and wrote to new file: "+path+".", createdDisplay(path, content))
}

func (q qwen) read(path string, shown excerpt) {
	q.call("read_file", object("file_path", path), fmt.Sprintf("Showing lines %d-%d of %d total lines.\n\n---\n\n%s",
		shown.first, shown.last(), shown.total+1, strings.TrimSuffix(shown.text(), "\n")), `"Read lines"`)
}

func (q qwen) edit(c change) {
	q.call("edit", replacement(c), "The file: "+c.path+" has been updated.", editedDisplay(c))
}

func (q qwen) run(command, output string) {
	output = strings.TrimSpace(output)
	q.call("run_shell_command", object("command", command),
		"Command: "+command+"\nDirectory: (root)\nOutput: "+output+"\nError: (none)\nExit Code: 0\nSignal: (none)", quote(output))
}

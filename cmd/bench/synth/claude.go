package synth

import (
	"fmt"
	"strings"
)

// claude writes as Claude Code 2.1.42 does, which repeats the whole file in the result of each edit.
type claude struct{ *session }

func (c claude) begin() (string, string) {
	return fmt.Sprintf(".claude/projects/%s/%s.jsonl", c.slug(), c.id), ""
}

func (c claude) row(kind, members string, args ...any) {
	c.line(`{"parentUuid":%q,"isSidechain":false,"userType":"external","cwd":%q,"sessionId":%q,"version":"2.1.42","gitBranch":"main",`+
		`"type":%q,%s,"uuid":%q,"timestamp":%q}`, c.id, c.root, c.id, kind, fmt.Sprintf(members, args...), c.uuid(), c.now())
}

func (c claude) assistant(block string, args ...any) {
	c.row("assistant", `"message":{"model":"model","id":%q,"type":"message","role":"assistant","content":[%s],"stop_reason":null,"stop_sequence":null,`+
		`"usage":{"input_tokens":3,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation":{"ephemeral_5m_input_tokens":0,`+
		`"ephemeral_1h_input_tokens":0},"output_tokens":9,"service_tier":"standard"}}`,
		c.newID("msg_"), fmt.Sprintf(block, args...), c.random.IntN(2000), c.random.IntN(150_000))
}

func (c claude) call(tool, input, text, report string, args ...any) {
	id := c.newID("toolu_")
	c.assistant(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input)
	if tool == "Bash" {
		c.row("progress", `"data":{"type":"bash_progress","output":"","fullOutput":%s,"totalLines":1},"parentToolUseID":%q`, quote(text), id)
	}
	c.row("user", `"message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s}]},"toolUseResult":%s`,
		id, quote(text), fmt.Sprintf(report, args...))
}

func (c claude) prompt(text string) {
	c.row("user", `"message":%s`, object("role", "user", "content", text))
}

func (c claude) talk(text string) {
	c.assistant("%s", object("type", "text", "text", text))
	c.row("progress", `"data":{"type":"agent_progress","message":{"type":"assistant","message":{"role":"assistant","content":[%s]}},"prompt":""}`,
		object("type", "text", "text", text))
}

func (c claude) write(path, content string) {
	c.call("Write", object("file_path", path, "content", content), "File created successfully at: "+path,
		`{"type":"create","filePath":%q,"content":%s,"structuredPatch":[],"originalFile":null}`, path, quote(content))
}

func (c claude) read(path string, shown excerpt) {
	content, count := strings.TrimSuffix(shown.text(), "\n"), len(shown.lines)
	if shown.atEnd() {
		content, count = shown.text(), count+1
	}
	c.call("Read", fmt.Sprintf(`{"file_path":%q,"offset":%d,"limit":%d}`, path, shown.first, count), shown.numbered("%6d→%s"),
		`{"type":"text","file":{"filePath":%q,"content":%s,"numLines":%d,"startLine":%d,"totalLines":%d}}`,
		path, quote(content), count, shown.first, shown.total+1)
}

func (c claude) edit(change change) {
	lines, first, before, after := change.hunk(3)
	for i, line := range lines {
		lines[i] = quote(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
	}
	c.call("Edit", replacement(change), "The file "+change.path+" has been updated successfully.",
		`{"filePath":%q,"oldString":%s,"newString":%s,"originalFile":%s,"structuredPatch":[{"oldStart":%d,"oldLines":%d,"newStart":%d,"newLines":%d,`+
			`"lines":[%s]}],"userModified":false,"replaceAll":false}`,
		change.path, quote(change.old()), quote(change.new()), quote(change.original()), first, before, first, after, strings.Join(lines, ","))
}

// replacement is an edit's input as several agents spell it.
func replacement(c change) string {
	return object("file_path", c.path, "old_string", c.old(), "new_string", c.new())
}

func (c claude) run(command, output string) {
	output = strings.TrimSpace(output)
	c.call("Bash", object("command", command), output, `{"stdout":%s,"stderr":"","interrupted":false,"isImage":false}`, quote(output))
}

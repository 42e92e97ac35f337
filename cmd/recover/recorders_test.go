package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"
)

// recorder writes calls down as one agent does.
type recorder struct {
	// file is a session's place in a home folder, with %s for its name.
	file   string
	header func(session string) string
	lines  func(session string, c call) string
	// side is what else the store must hold.
	side files
}

// recorders has one for each reader of lines.
var recorders = map[string]recorder{
	"claude": {file: ".claude/projects/-home-dev-app/%s.jsonl", lines: claudeLines},
	"codex": {file: ".codex/sessions/2026/11/03/rollout-%s.jsonl", lines: codexLines, header: func(session string) string {
		return jsonLine(`{"timestamp":"2026-11-03T14:00:00Z","type":"session_meta","payload":{"id":%s,"cwd":%s,"cli_version":"0.177.4"}}`, session, storyRoot)
	}},
	"copilot": {file: ".copilot/session-state/%s/events.jsonl", lines: copilotLines, header: func(session string) string {
		return jsonLine(`{"type":"session.start","data":{"sessionId":%s,"copilotVersion":"1.0.102","context":{"cwd":%s}}}`, session, storyRoot)
	}},
	"cursor": {file: ".cursor/projects/home-dev-app/agent-transcripts/%[1]s/%[1]s.jsonl", lines: cursorLines},
	"events": {file: "%s.jsonl", lines: eventLines},
	"gemini": {file: ".gemini/tmp/app/chats/session-%s.jsonl", lines: geminiLines, side: files{".gemini/tmp/app/.project_root": storyRoot}, header: func(session string) string {
		return jsonLine(`{"sessionId":%s,"projectHash":%s}`, session, fmt.Sprintf("%x", sha256.Sum256([]byte(storyRoot))))
	}},
	"opencode": {file: "%s.jsonl", lines: opencodeLines},
	"pi": {file: ".pi/agent/sessions/--home-dev-app--/%s.jsonl", lines: piLines, header: func(session string) string {
		return jsonLine(`{"type":"session","version":3,"id":%s,"cwd":%s}`, session, storyRoot)
	}},
	"qwen": {file: ".qwen/projects/-home-dev-app/chats/%s.jsonl", lines: qwenLines},
}

func (r recorder) record(session string, calls []call) string {
	var text strings.Builder
	if r.header != nil {
		text.WriteString(r.header(session))
	}
	for _, c := range calls {
		text.WriteString(r.lines(session, c))
	}
	return text.String()
}

// home is a folder "copy" in which text is the records of the session "s".
func (r recorder) home(text string) files {
	content := files{"copy/" + fmt.Sprintf(r.file, "s"): text}
	for name, side := range r.side {
		content["copy/"+name] = side
	}
	return content
}

// raw is JSON already.
type raw string

// jsonf fills each %s with a value as JSON.
func jsonf(format string, values ...any) raw {
	encoded := make([]any, len(values))
	for i, value := range values {
		if _, done := value.(raw); !done {
			value, _ = json.Marshal(value)
		}
		encoded[i] = value
	}
	return raw(fmt.Sprintf(format, encoded...))
}

func jsonLine(format string, values ...any) string { return string(jsonf(format, values...)) + "\n" }

func (c call) end() time.Time { return c.time.Add(time.Second) }

// tools are an agent's names for the four kinds of call, and for their arguments.
type tools struct{ names, path, content, old, new string }

// request puts the path last, where a tear hides it.
func (t tools) request(c call) (name string, input raw) {
	return strings.Fields(t.names)[c.kind], []raw{
		writeCall: jsonf(`{%s:%s,%s:%s}`, t.content, c.after, t.path, c.path),
		editCall:  jsonf(`{%s:%s,%s:%s,%s:%s}`, t.old, c.old, t.new, c.new, t.path, c.path),
		readCall:  jsonf(`{%s:%s}`, t.path, c.path),
		shellCall: jsonf(`{"command":%s}`, c.command),
	}[c.kind]
}

// shown is what the model is told by an agent that adds nothing.
func (c call) shown() string {
	if c.kind == readCall {
		return c.after
	}
	return c.output
}

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func claudeLines(session string, c call) string {
	const row = `{"parentUuid":null,"isSidechain":false,"type":%s,"message":{"content":[%s]},"toolUseResult":%s,"uuid":%s,"timestamp":%s,"cwd":%s,"sessionId":%s,"version":"2.1.358"}`
	name, input := tools{"Write Edit Read Bash", "file_path", "content", "old_string", "new_string"}.request(c)
	lines := strings.Count(c.after, "\n") + 1
	report := []raw{
		writeCall: jsonf(`{"filePath":%s,"content":%s}`, c.path, c.after),
		editCall:  jsonf(`{"filePath":%s,"oldString":%s,"newString":%s,"originalFile":%s}`, c.path, c.old, c.new, c.before),
		readCall:  jsonf(`{"type":"text","file":{"content":%s,"startLine":1,"numLines":%s,"totalLines":%[2]s}}`, c.after, lines),
		shellCall: jsonf(`{"stdout":%s,"stderr":"","interrupted":false}`, c.output),
	}[c.kind]
	return jsonLine(row, "assistant", jsonf(`{"type":"tool_use","id":%s,"name":%s,"input":%s}`, c.id, name, input), nil, c.id+"a", c.time, storyRoot, session) +
		jsonLine(row, "user", jsonf(`{"type":"tool_result","tool_use_id":%s,"content":%s}`, c.id, c.output), report, c.id+"b", c.end(), storyRoot, session)
}

func codexLines(_ string, c call) string {
	const row = `{"timestamp":%s,"type":"response_item","payload":{"type":%s,"call_id":%s,%s}}`
	if c.kind == readCall {
		c.command = "cat " + c.path
	}
	kind, request := "function_call", jsonf(`"name":"exec_command","arguments":%s`, string(jsonf(`{"cmd":%s}`, c.command)))
	output := "Chunk ID: a\nWall time: 0 seconds\nProcess exited with code 0\nOutput:\n" + c.shown()
	if c.command == "" {
		body := "*** Add File: " + c.path + "\n" + prefixed("+", c.after)
		if c.kind == editCall {
			body = "*** Update File: " + c.path + "\n@@\n-" + c.old + "+" + c.new
		}
		kind, request = "custom_tool_call", jsonf(`"name":"apply_patch","input":%s`, "*** Begin Patch\n"+body+"*** End Patch")
		output = "Exit code: 0\nOutput:\nSuccess. Updated the following files:\nM " + c.path + "\n"
	}
	return jsonLine(row, c.time, kind, c.id, request) + jsonLine(row, c.end(), kind+"_output", c.id, jsonf(`"output":%s`, output))
}

func copilotLines(_ string, c call) string {
	name, input := tools{"create edit view bash", "path", "file_text", "old_str", "new_str"}.request(c)
	content, detail := c.shown(), ""
	if c.kind == shellCall {
		content += "<shellId: 1 completed with exit code 0>"
	} else {
		detail = fmt.Sprintf("\ndiff --git a b\n--- a%s\n+++ b%[1]s\n@@ -1,%d +1,%d @@\n%s%s \n",
			c.path, strings.Count(c.before, "\n")+1, strings.Count(c.after, "\n")+1, prefixed("-", c.before), prefixed("+", c.after))
	}
	return jsonLine(`{"type":"tool.execution_start","data":{"toolCallId":%s,"toolName":%s,"arguments":%s},"timestamp":%s}`, c.id, name, input, c.time) +
		jsonLine(`{"type":"tool.execution_complete","data":{"toolCallId":%s,"success":true,"result":{"content":%s,"detailedContent":%s}},"timestamp":%s}`, c.id, content, detail, c.end())
}

func cursorLines(_ string, c call) string {
	name, input := tools{"Write StrReplace Read Shell", "path", "contents", "old_string", "new_string"}.request(c)
	return jsonLine(`{"role":"assistant","message":{"content":[{"type":"tool_use","name":%s,"input":%s}]}}`, name, input)
}

func eventLines(session string, c call) string {
	return jsonLine(`{"recover_event":1,"session":%s,"workspace":%s,"time":%s,%s}`, session, storyRoot, c.time, []raw{
		writeCall: jsonf(`"kind":"write","outcome":"success","content":%s,"path":%s`, c.after, c.path),
		editCall:  jsonf(`"kind":"edit","outcome":"success","replacements":[{"old":%s,"new":%s}],"path":%s`, c.old, c.new, c.path),
		readCall:  jsonf(`"kind":"read","content":%s,"path":%s`, c.after, c.path),
		shellCall: jsonf(`"kind":"run","outcome":"success","command":%s,"exit":0,"output":%s`, c.command, c.output),
	}[c.kind])
}

func contentsBeforeAndAfter(c call) raw {
	if c.kind == writeCall || c.kind == editCall {
		return jsonf(`{"fileName":%s,"originalContent":%s,"newContent":%s}`, path.Base(c.path), c.before, c.after)
	}
	return jsonf("%s", c.output)
}

func geminiLines(_ string, c call) string {
	name, input := tools{"write_file replace read_file run_shell_command", "file_path", "content", "old_string", "new_string"}.request(c)
	output := c.shown()
	if c.kind == shellCall {
		output = "Output: (empty)\nProcess Group PGID: 1"
	}
	return jsonLine(`{"id":%s,"timestamp":%s,"type":"gemini","toolCalls":[{"id":%[1]s,"name":%[3]s,"args":%s,"status":"success",`+
		`"result":[{"functionResponse":{"response":{"output":%s}}}],"resultDisplay":%s}]}`, c.id, c.time, name, input, output, contentsBeforeAndAfter(c))
}

func opencodeLines(session string, c call) string {
	name, input := tools{"write edit read bash", "filePath", "content", "oldString", "newString"}.request(c)
	output, number := c.output, 0
	if c.kind == readCall {
		output = "<type>file</type>\n<content>\n"
		for line := range strings.Lines(c.after) {
			number++
			output += fmt.Sprintf("%d: %s", number, line)
		}
		output += fmt.Sprintf("\n(End of file - total %d lines)\n</content>", number)
	}
	return jsonLine(`{"opencode_session":{"id":%s,"directory":%s,"version":"1.19.5"},"info":{"time":{"created":%s,"completed":%s}},"parts":[{"type":"tool","tool":%s,`+
		`"callID":%s,"state":{"status":"completed","input":%s,"output":%s,"metadata":{"exit":0,"exists":%s},"time":{"start":%[3]s,"end":%s}}}]}`,
		session, storyRoot, c.time.UnixMilli(), c.end().UnixMilli(), name, c.id, input, output, c.before != "")
}

func piLines(_ string, c call) string {
	const row = `{"type":"message","id":%s,"timestamp":%s,"message":{%s}}`
	name, input := tools{"write edit read bash", "path", "content", "oldText", "newText"}.request(c)
	return jsonLine(row, c.id+"a", c.time, jsonf(`"role":"assistant","content":[{"type":"toolCall","id":%s,"name":%s,"arguments":%s}],"stopReason":"toolUse"`, c.id, name, input)) +
		jsonLine(row, c.id+"b", c.end(), jsonf(`"role":"toolResult","toolCallId":%s,"toolName":%s,"content":[{"type":"text","text":%s}],"isError":false`, c.id, name, c.shown()))
}

func qwenLines(session string, c call) string {
	const row = `{"uuid":%s,"sessionId":%s,"timestamp":%s,"type":%s,"cwd":%s,"message":{"parts":[%s]},"toolCallResult":{"resultDisplay":%s}}`
	name, input := tools{"write_file edit read_file run_shell_command", "file_path", "content", "old_string", "new_string"}.request(c)
	output := c.shown()
	if c.kind == shellCall {
		output = "Command: " + c.command + "\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 0\nSignal: (none)"
	}
	return jsonLine(row, c.id+"a", session, c.time, "assistant", storyRoot, jsonf(`{"functionCall":{"id":%s,"name":%s,"args":%s}}`, c.id, name, input), nil) +
		jsonLine(row, c.id+"b", session, c.end(), "tool_result", storyRoot,
			jsonf(`{"functionResponse":{"id":%s,"name":%s,"response":{"output":%s}}}`, c.id, name, output), contentsBeforeAndAfter(c))
}

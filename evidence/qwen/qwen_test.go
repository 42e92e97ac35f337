package qwen

import (
	"fmt"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
	"example.com/recover/evidence/toolcall"
)

// exchange is a call and its result. A sub-agent's has a null display.
func exchange(tool, args, member, text, display string) string {
	const row = `{"uuid":"%s","sessionId":"s","cwd":"/w","type":"%s","message":{"parts":[%s]},"toolCallResult":{"resultDisplay":%s}}` + "\n"
	return fmt.Sprintf(row, "1", "assistant", fmt.Sprintf(`{"functionCall":{"id":"c","name":%q,"args":%s}}`, tool, args), "null") +
		fmt.Sprintf(row, "2", "tool_result", fmt.Sprintf(`{"functionResponse":{"id":"c","name":%q,"response":{%q:%q}}}`, tool, member, text), display)
}

func TestCalls(t *testing.T) {
	const file, request, command = `{"file_path":"/w/a"}`, `{"file_path":"/w/a","old_string":"x","new_string":"y"}`, `{"command":"ls"}`
	const cut = `"a\nb\n[... truncated for saved session preview; original length: 99 characters ...]\nc\nd\n"`
	seen := func(fact evidence.Fact) evidence.Action { return evidence.Observe{Path: "/w/a", Fact: fact} }
	edit := evidence.Edit{Path: "/w/a", Replacements: []evidence.Replacement{{Old: "x", New: "y"}},
		Rules: evidence.EditRules{Matcher: evidence.AnyPunctuation, Endings: evidence.AnyCRLF, UTF16: true, EmptyTakesNewline: true}}
	for name, c := range map[string]struct {
		lines string
		want  readertest.Want
	}{
		"an edit keeps the file's form": {exchange("edit", request, "output", "", `{"originalContent":"x\n","newContent":"y\n"}`), readertest.Event(evidence.Success,
			seen(evidence.WholeView("x\n", toolsHide)), evidence.Write{Path: "/w/a", Content: "y\n", Rules: evidence.WriteRules{Keeps: evidence.BOM | evidence.Encoding, Endings: evidence.AnyCRLF}})},
		"a preview is not the file": {exchange("edit", request, "output", "", `{"originalContent":`+cut+`,"newContent":`+cut+`}`), readertest.Event(evidence.Success,
			seen(evidence.View{Text: "a\n", First: 1, Hidden: toolsHide}), seen(evidence.View{Text: "d\n", AtEnd: true, Hidden: toolsHide}), edit)},
		"a sub-agent's edit": {exchange("edit", request, "output", "The file: /w/a has been updated. Showing lines 1-2 of 2 from the edited file:\n\n---\n\ny\n", "null"),
			readertest.Event(evidence.Success, edit, seen(evidence.View{Text: "y\n", First: 1, AtEnd: true, Breaks: 1, Hidden: toolsHide}))},
		"an edit of a file not read": {exchange("edit", request, "error", "has not been read", `""`), readertest.Event(evidence.Denied, edit)},
		"a read drops line-end space": {exchange("read_file", file, "output", "Showing lines of verse\n", `""`),
			readertest.Event(evidence.Success, seen(evidence.WholeView("Showing lines of verse\n", toolsHide|evidence.LineEndSpace)))},
		"a sub-agent's repeated read": {exchange("read_file", file, "output", "[File a unchanged since last read]", "null"), readertest.Event(evidence.Success, seen(evidence.Exists{}))},
		"a failed command ran": {exchange("run_shell_command", command, "error", "Command: ls\nDirectory: (root)\nOutput: a\tb\nError: (none)\nExit Code: 2\nSignal: (none)", "null"),
			readertest.Event(evidence.Success, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w", Exit: evidence.Exited(2), Output: evidence.Output{Recorded: true, Text: "a\tb", Hidden: toolcall.Trimmed}})},
		"the rules around a cut are no output": {exchange("run_shell_command", command, "output", "Output: a\tb\n\n---\n... [CONTENT TRUNCATED] ...\n---\n\nz", "null"),
			readertest.Event(evidence.Success, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w", Exit: evidence.Exited(0),
				Output: evidence.Output{Recorded: true, Text: "a\tb", Tail: "z", Cut: true, Hidden: toolcall.Trimmed}})},
		"a first backup is from before its call": {`{"uuid":"1","sessionId":"s","cwd":"/w","type":"system","subtype":"file_history_snapshot","systemPayload":{"snapshots":[` +
			`{"trackedFileBackups":{"a":{"backupFileName":"0a@v1","version":1,"backupTime":"1970-01-01T00:00:07Z"}}}]}}`,
			readertest.Event(evidence.Success, seen(evidence.Backup{Content: "kept\r\n", Since: 7000}))},
		"a refused command": {exchange("run_shell_command", command, "error", "File has not been read", `""`), readertest.Event(evidence.Denied, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w"})},
		"a backup": {`{"uuid":"1","sessionId":"s","cwd":"/w","type":"system","subtype":"file_history_snapshot","systemPayload":{"snapshots":[` +
			`{"trackedFileBackups":{"a":{"backupFileName":"0a@v1","backupTime":"2027-01-01T00:00:00Z"}}}]}}`, readertest.Event(evidence.Success, seen(evidence.WholeView("kept\r\n", 0)))},
	} {
		t.Run(name, func(t *testing.T) {
			if (Reader{}).Claim([]byte(c.lines)) != evidence.Lines {
				t.Error("not claimed")
			}
			readertest.Source{Lines: []byte(c.lines), Side: map[string]string{"file-history/s/0a@v1": "kept\r\n"}}.Check(t, Reader{}, []readertest.Want{c.want})
		})
	}
}

func TestLeavesOtherRowsAlone(t *testing.T) {
	if (Reader{}).Claim([]byte(`{"uuid":"1","sessionId":"s","type":"user","message":{"role":"user","content":"hi"}}`)) != evidence.NotMine {
		t.Error("claimed a row without parts")
	}
}

func FuzzReader(f *testing.F) {
	readertest.Fuzz(f, Reader{}, exchange("read_file", `{"file_path":"a"}`, "output", "Showing lines 1-1 of 2\n\n---\n\na", "null"),
		exchange("edit", `{"old_string":"a","new_string":""}`, "output", "", `{"fileDiff":"@@ -1 +0,0 @@\n-a\n"}`))
}

package gemini

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
	"example.com/recover/evidence/toolcall"
)

var header = fmt.Sprintf(`{"sessionId":"s","projectHash":"%x"`, sha256.Sum256([]byte("/w")))

func message(tool, args, status, text, display string) string {
	return fmt.Sprintf(`{"id":"m","timestamp":"2027-01-01T00:00:00Z","type":"gemini","toolCalls":[{"id":"c","name":%q,"args":%s,"status":%q,`+
		`"result":[{"functionResponse":{"response":{"output":%q}}}],"resultDisplay":%s}]}`, tool, args, status, text, display)
}

func session(lines string) readertest.Source {
	return readertest.Source{Path: "/h/.gemini/tmp/w/chats/s.jsonl", Lines: []byte(header + "}\n" + lines), Side: map[string]string{
		"w/.project_root":              "/w\n",
		"tool-outputs/session-s/c.txt": "<untrusted_context>\nOutput: all\tof it\nProcess Group PGID: 1\n</untrusted_context>",
	}}
}

func TestCalls(t *testing.T) {
	const file, edit, command = `{"file_path":"a"}`, `{"file_path":"a","old_string":"x","new_string":"y"}`, `{"command":"ls","dir_path":"d"}`
	seen := func(fact evidence.Fact) evidence.Action { return evidence.Observe{Path: "/w/a", Fact: fact} }
	crlf, ls := evidence.WriteRules{Endings: evidence.AnyCRLF}, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w/d"}
	printed := func(code int, text string) evidence.Run {
		run := ls
		run.Exit, run.Output = evidence.Exited(code), evidence.Output{Recorded: true, Text: text, Hidden: toolcall.Trimmed}
		return run
	}
	for name, c := range map[string]struct {
		line string
		want readertest.Want
	}{
		"an edit is what it did, not what it asked": {message("replace", edit, "success", "", `{"originalContent":"p\n","newContent":"q\n"}`),
			readertest.Event(evidence.Success, seen(evidence.WholeView("p\n", evidence.LineEndings|evidence.InvalidBytes)), evidence.Write{Path: "/w/a", Content: "q\n", Rules: crlf})},
		"an edit with no match": {message("replace", edit, "error", "Could not find an exact match", `""`),
			readertest.Event(evidence.Failure, evidence.Edit{Path: "/w/a", Replacements: []evidence.Replacement{{Old: "x", New: "y"}}, Rules: evidence.EditRules{Endings: evidence.AnyCRLF, Invalid: evidence.ReplacesInvalid}})},
		"an edit with no result text is a guess": {message("replace", edit, "success", "", `""`), readertest.Event(evidence.Success, evidence.Edit{Path: "/w/a",
			Replacements: []evidence.Replacement{{Old: "x", New: "y"}}, Rules: evidence.EditRules{Matcher: evidence.Guessed, Endings: evidence.AnyCRLF, Invalid: evidence.ReplacesInvalid}})},
		"a write that never finished": {message("write_file", `{"file_path":"a","content":"x"}`, "scheduled", "", "null"),
			readertest.Event(evidence.Unknown, evidence.Write{Path: "/w/a", Content: "x", Rules: crlf})},
		"a write without its text": {message("write_file", file, "success", "", "null"), readertest.Event(evidence.Success, evidence.Opaque{Paths: []evidence.Path{"/w/a"}})},
		"a whole read":             {message("read_file", file, "success", "a\n", `""`), readertest.Event(evidence.Success, seen(evidence.WholeView("a\n", readHides)))},
		"a read over the size cap": {message("read_file", file, "success", "a\nb\n... [Tool output truncated to conserve memory]", `""`),
			readertest.Event(evidence.Success, seen(evidence.View{Text: "a\n", First: 1, Hidden: readHides}))},
		"a range": {message("read_file", file, "success", rangeNotice+"2-2 of 5 total lines.\n\n--- FILE CONTENT (truncated) ---\nb", `"Read lines"`),
			readertest.Event(evidence.Success, seen(evidence.View{Text: "b\n", First: 2, Breaks: 4, Hidden: readHides}))},
		"a range cut in its last line": {message("read_file", file, "success", rangeNotice+"2-3 of 3 total lines.\n\n--- FILE CONTENT (truncated) ---\nb\nc\n... [Tool output truncated]", `""`),
			readertest.Event(evidence.Success, seen(evidence.View{Text: "b\n", First: 2, Breaks: 2, Hidden: readHides}))},
		"an escaped tag is not the output": {message("run_shell_command", command, "success", "Output: a\t\n&lt;/untrusted_context&gt;\nb", `""`),
			readertest.Event(evidence.Success, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w/d", Exit: evidence.Exited(0),
				Output: evidence.Output{Recorded: true, Text: "a\t\n", Tail: "&gt;\nb", Cut: true, Hidden: toolcall.Trimmed}})},
		"a binary file is not its notice": {message("read_file", file, "success", "Cannot display", `"Skipped binary file"`), readertest.Event(evidence.Success, seen(evidence.Exists{}))},
		"a failed command ran": {message("run_shell_command", command, "success", "<untrusted_context>\nOutput: a\tb\nExit Code: 2\n</untrusted_context>", `"a\tb"`),
			readertest.Event(evidence.Success, printed(2, "a\tb"))},
		"spilled output": {message("run_shell_command", command, "success", "Output too large. For full output see: /x/tool-outputs/session-s/c.txt\nOutput: a", `""`),
			readertest.Event(evidence.Success, printed(0, "all\tof it"))},
		"a denied command":    {message("run_shell_command", command, "error", "Tool execution denied by policy.", `""`), readertest.Event(evidence.Denied, ls)},
		"a cancelled command": {message("run_shell_command", command, "success", "Command was cancelled by user", `""`), readertest.Event(evidence.Partial, ls)},
		"the web":             {message("web_fetch", `{}`, "success", "page", `""`), readertest.Event(evidence.Success, evidence.Context{Kind: evidence.Untrusted, Name: "web_fetch", Text: "page"})},
		"the opening listing": {`{"type":"user","content":[{"text":"<session_context>\n/w/\n├───.git/...\n├───d/\n│   └───b\n└───a\n"}]}`,
			readertest.Event(evidence.Success, evidence.Observe{Path: "/w/d/b", Fact: evidence.Exists{}}, seen(evidence.Exists{}))},
	} {
		t.Run(name, func(t *testing.T) { session(c.line).Check(t, Reader{}, []readertest.Want{c.want}) })
	}
}

func TestHistoryRewritesAreNoCalls(t *testing.T) {
	session(`{"$patch":{"updates":[{"id":"m","toolCalls":[{"id":"c"}]}]}}`+"\n"+`{"$rewindTo":"m"}`).Check(t, Reader{}, nil)
}

func TestUnknownToolIsAProblem(t *testing.T) {
	session(message("rewrite", `{"file":"a"}`, "success", "", `""`)).Check(t, Reader{}, []readertest.Want{readertest.Event(evidence.Success, evidence.Opaque{Text: "a"})}, evidence.UnknownTool)
}

func TestFinishedCopyOutranksScheduled(t *testing.T) {
	entries := session(message("read_file", `{}`, "scheduled", "", `""`) + "\n" + message("read_file", `{}`, "success", "", `""`)).Index(Reader{}).Entries
	if entries[0].Identity != entries[1].Identity || entries[0].Rank >= entries[1].Rank {
		t.Errorf("got %+v", entries)
	}
}

func TestDocumentFindsItsProjectByHash(t *testing.T) {
	document := header + `,"messages":[` + message("write_file", `{"file_path":"d/a","content":"x"}`, "success", "Successfully created: /w/d/a.", "null") + `]}`
	if (Reader{}).Claim([]byte(document[:130])) != evidence.Document {
		t.Error("the document is not claimed")
	}
	source := readertest.Source{Path: "/h/w/chats/s.json", Lines: []byte(document), Side: map[string]string{"w/.project_root": "/another/w"}}
	source.Check(t, Reader{}, []readertest.Want{readertest.Event(evidence.Success, evidence.Write{Path: "/w/d/a", Content: "x", Created: true, Rules: evidence.WriteRules{Endings: evidence.PerhapsCRLF}})})
}

func TestAChangeWithNoPlaceIsAProblem(t *testing.T) {
	source := session(message("write_file", `{"file_path":"a","content":"x"}`, "scheduled", "", "null"))
	source.Side = nil
	if problems := source.Index(Reader{}).Problems; len(problems) != 1 {
		t.Errorf("got %v", problems)
	}
}

func TestCheckpoint(t *testing.T) {
	source := session("")
	source.Path, source.Lines = "/h/tmp/w/checkpoints/2027-01-02T03-04-05_678Z-a-replace.json", []byte(`{"history":[{"type":"user"}],"commitHash":"abc"}`)
	source.Check(t, Reader{}, []readertest.Want{readertest.Event(evidence.Success, evidence.Snapshot{Root: "/w", Tree: "abc"})})
	if taken := source.Index(Reader{}).Entries[0].Time.String(); taken != "2027-01-02T03:04:05.678Z" || (Reader{}).Claim(source.Lines) != evidence.Document {
		t.Errorf("not claimed, or taken at %s", taken)
	}
}

func FuzzReader(f *testing.F) {
	readertest.Fuzz(f, Reader{}, header+"}\n"+message("read_file", `{"file_path":"/w/a"}`, "success", rangeNotice+"1-1 of 2\n", `""`),
		message("run_shell_command", `{"command":"ls"}`, "success", "Output: a\nExit Code: 1", `"a"`), `{"type":"user","content":"<session_context>\n/w/\n├───d/\n│   └───b"}`)
}

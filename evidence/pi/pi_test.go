package pi

import (
	"fmt"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

const header = `{"type":"session","version":3,"id":"s","cwd":"/home/u/w"}` + "\n"

func request(stop, tool, args string) string {
	return fmt.Sprintf(`{"type":"message","message":{"role":"assistant","stopReason":%q,"content":[{"type":"toolCall","id":"c","name":%q,"arguments":%s}]}}`+"\n", stop, tool, args)
}

func exchange(tool, args string, failed bool, text, diff string) string {
	return request("toolUse", tool, args) + fmt.Sprintf(`{"type":"message","message":{"role":"toolResult","toolCallId":"c","toolName":%q,`+
		`"isError":%v,"content":[{"type":"text","text":%q}],"details":{"diff":%q}}}`, tool, failed, text, diff)
}

func TestCalls(t *testing.T) {
	const file evidence.Path = "/home/u/w/a"
	seen := func(view evidence.View) evidence.Action { return evidence.Observe{Path: file, Fact: view} }
	run := func(exit evidence.Exit, output evidence.Output) evidence.Run {
		output.Recorded, output.Hidden = true, outputHides
		return evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: file.Dir(), Exit: exit, Output: output}
	}
	edit := evidence.Edit{Path: file, Replacements: []evidence.Replacement{{Old: "x", New: "y"}}, Rules: evidence.EditRules{Matcher: evidence.Normalising, Invalid: evidence.ReplacesInvalid}}
	const listed = evidence.LineEndings | evidence.BOM | evidence.FinalNewline
	for name, c := range map[string]struct {
		lines string
		want  readertest.Want
	}{
		"a path as typed":       {exchange("write", `{"path":"@~/w/a","content":"x"}`, false, "", ""), readertest.Event(evidence.Success, evidence.Write{Path: file, Content: "x"})},
		"a call with no result": {request("toolUse", "write", `{"path":"a","content":"x"}`), readertest.Event(evidence.Unknown, evidence.Write{Path: file, Content: "x"})},
		"edits within a string": {exchange("edit", `{"path":"a","edits":"[{\"oldText\":\"x\",\"newText\":\"y\"}]"}`, true, "Could not find", ""), readertest.Event(evidence.Failure, edit)},
		"a listing is renumbered": {exchange("edit", `{"path":"a","oldText":"x","newText":"y"}`, false, "", "- 1 x\n+ 1 y\n+ 2 z\n  2 b\n    ...\n 10 c"),
			readertest.Event(evidence.Success, edit, seen(evidence.View{Text: "y\nz\nb\n", First: 1, Hidden: listed}), seen(evidence.View{Text: "c\n", First: 11, Hidden: listed}))},
		"a whole read is exact": {exchange("read", `{"path":"a"}`, false, "a\r\n\n[b]", ""), readertest.Event(evidence.Success, seen(evidence.WholeView("a\r\n\n[b]", evidence.InvalidBytes)))},
		"a window": {exchange("read", `{"path":"a","offset":2}`, false, "b\n\n[3 more lines in file. Use offset=3 to continue.]", ""),
			readertest.Event(evidence.Success, seen(evidence.View{Text: "b\n", First: 2, Breaks: 4, Hidden: evidence.InvalidBytes}))},
		"a failed command ran": {exchange("bash", `{"command":"ls"}`, true, "(no output)\n\nCommand exited with code 3", ""), readertest.Event(evidence.Success, run(evidence.Exited(3), evidence.Output{}))},
		"a time-out":           {exchange("bash", `{"command":"ls"}`, true, "Command timed out after 1 seconds", ""), readertest.Event(evidence.Partial, run(evidence.Exit{}, evidence.Output{}))},
		"only the tail": {exchange("bash", `{"command":"ls"}`, false, "z\n\n\n[Showing lines 9-10 of 10. Full output: /tmp/x]", ""),
			readertest.Event(evidence.Success, run(evidence.Exited(0), evidence.Output{Tail: "z\n", Cut: true}))},
	} {
		t.Run(name, func(t *testing.T) {
			readertest.Source{Lines: []byte(header + c.lines)}.Check(t, Reader{}, []readertest.Want{c.want})
		})
	}
}

func TestCallsOfAnAbortedMessageNeverRan(t *testing.T) {
	readertest.Source{Lines: []byte(header + request("aborted", "write", `{"path":"a","content":"half"}`))}.Check(t, Reader{}, nil)
}

func FuzzReader(f *testing.F) {
	readertest.Fuzz(f, Reader{}, header+exchange("edit", `{"path":"a","oldText":"x","newText":"y"}`, false, "", "-1 x\n+1 y"),
		header+exchange("read", `{"path":"a"}`, false, "a\n\n[Showing lines 1-1 of 3. Use offset=2 to continue.]", ""))
}

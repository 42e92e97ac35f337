package codex

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

type wants = []readertest.Want

const (
	success = evidence.Success
	version = "0.177.4"
	update  = "*** Begin Patch\n*** Update File: f\n@@\n-a\n+b\n*** End Patch"
	changes = `"changes":{"/w/f":{"type":"update","unified_diff":"@@ -1 +1 @@\n-a\n+b\n"}}`
)

var event = readertest.Event

func line(kind, payload string) string {
	return `{"timestamp":"2026-01-01T00:00:00Z","type":"` + kind + `","payload":{` + payload + "}}\n"
}

func header(more string) string {
	return line("session_meta", `"id":"s","cwd":"/w","cli_version":"`+version+`"`+more)
}

func function(name, arguments string) string {
	return line("response_item", `"type":"function_call","call_id":"1","name":"`+name+`","arguments":`+strconv.Quote("{"+arguments+"}"))
}

func custom(name, input string) string {
	return line("response_item", `"type":"custom_tool_call","call_id":"1","name":"`+name+`","input":`+strconv.Quote(input))
}

func told(parts ...string) string {
	output := strconv.Quote(parts[0])
	if len(parts) > 1 {
		for i, part := range parts {
			parts[i] = `{"text":` + strconv.Quote(part) + "}"
		}
		output = "[" + strings.Join(parts, ",") + "]"
	}
	return line("response_item", `"type":"function_call_output","call_id":"1","output":`+output)
}

func item(members string) string {
	return line("event_msg", `"type":"item_completed","item":{`+members+"}")
}

func whole(text string) evidence.Output {
	return evidence.Output{Recorded: true, Text: text, Hidden: evidence.InvalidBytes}
}

func cut(text, tail string) evidence.Output {
	return evidence.Output{Recorded: true, Text: text, Tail: tail, Cut: true, Hidden: evidence.InvalidBytes}
}

func ran(script string, exit evidence.Exit, output evidence.Output, more ...func(*evidence.Run)) evidence.Run {
	run := evidence.Run{Shell: evidence.Bash, Script: script, Dir: "/w", Exit: exit, Output: output, Envelope: envelopeRules(version, false)}
	for _, change := range more {
		change(&run)
	}
	return run
}

func applied() evidence.ApplyDiff {
	return evidence.ApplyDiff{Path: "/w/f", Diff: evidence.Diff{Hunks: []evidence.Hunk{{OldFirst: 1, NewFirst: 1, Old: "a\n", New: "b\n"}}, Context: 1}}
}

func asked(dir evidence.Path, patch string) evidence.Envelope {
	return evidence.Envelope{Dir: dir, Patch: patch, Rules: envelopeRules(version, true)}
}

type example struct {
	name, header, lines string
	want                wants
	problems            []evidence.ProblemKind
}

func (c example) source() string { return cmp.Or(c.header, header("")) + c.lines }

func check(t *testing.T, examples []example) {
	for _, c := range examples {
		t.Run(c.name, func(t *testing.T) {
			readertest.Source{Lines: []byte(c.source())}.Check(t, Reader{}, c.want, c.problems...)
		})
	}
}

func commandExamples() []example {
	const exited = "Chunk ID: a\nWall time: 0 seconds\nProcess exited with code 0\nOutput:\n"
	cat, zero, unknown, none := function("exec_command", `"cmd":"cat f"`), evidence.Exited(0), evidence.Exit{}, evidence.Output{}
	record := func(id, output string) string {
		return item(`"type":"CommandExecution","id":"` + id + `","command":["/bin/bash","-lc","cat f"],"cwd":"file:///w","exit_code":0,"aggregated_output":"` + output + `"`)
	}
	hidesEndings := func(r *evidence.Run) { r.Output.Hidden |= evidence.LineEndings }
	return []example{
		{name: "header", lines: cat + told(exited+"a\r\n"), want: wants{event(success, ran("cat f", zero, whole("a\r\n")))}},
		{name: "cut", lines: cat + told(exited+"Warning: truncated output (original token count: 9)\nTotal output lines: 9\n\na…5 tokens truncated…z"),
			want: wants{event(success, ran("cat f", zero, cut("a", "z")))}},
		{name: "cut at no known place", lines: cat + told("Exit code: 0\nTotal output lines: 9\nOutput:\na"), want: wants{event(success, ran("cat f", zero, cut("", "")))}},
		{name: "whole in the record", lines: cat + record("1", "abz") + told(exited+"a…5 tokens truncated…z"), want: wants{event(success, ran("cat f", zero, whole("abz")))}},
		{name: "terminal", lines: function("exec_command", `"cmd":"cat f","tty":true`) + told(exited+"a\r\n"),
			want: wants{event(success, ran("cat f", zero, whole("a\n"), hidesEndings))}},
		{name: "a script's, perhaps on a terminal", lines: record("exec-1", `a\r\n`), want: wants{event(success, ran("cat f", zero, whole("a\r\n"), hidesEndings))}},
		{name: "left running and typed into", lines: cat + told("Chunk ID: a\nProcess running with session ID 7\nOutput:\na") +
			function("write_stdin", `"session_id":7,"chars":"x\n"`) + told(exited),
			want: wants{event(success, ran("cat f", unknown, cut("a", ""), func(r *evidence.Run) { r.Process = "7" })),
				event(success, ran("x\n", unknown, none, func(r *evidence.Run) { r.Process, r.Typed = "7", true }))}},
		{name: "argv", lines: function("shell", `"command":["cp","a","$b"],"workdir":"d"`) + told(`{"output":"no","metadata":{"exit_code":1}}`),
			want: wants{event(evidence.Failure, ran("", evidence.Exited(1), whole("no"), func(r *evidence.Run) { r.Argv, r.Dir = []string{"cp", "a", "$b"}, "/w/d" }))}},
		{name: "timed out", lines: cat + told("Exit code: 124\nOutput:\ncommand timed out after 9 milliseconds\n"), want: wants{event(evidence.Partial, ran("cat f", unknown, none))}},
		{name: "refused", lines: cat + told("exec command rejected: dangerous command detected"), want: wants{event(evidence.Denied, ran("cat f", unknown, none))}},
		{name: "no output", lines: cat, want: wants{event(evidence.Unknown, ran("cat f", unknown, none))}},
		{name: "Windows", header: strings.Replace(header(""), "/w", `C:\\w`, 1), lines: cat + told(exited),
			want: wants{event(success, ran("cat f", zero, whole(""), func(r *evidence.Run) { r.Shell, r.Dir = evidence.PowerShell, "C:/w" }))}},
	}
}

func patchExamples() []example {
	const done = "Exit code: 0\nOutput:\nSuccess. Updated the following files:\nM f\n"
	patch, twice := custom("apply_patch", update), strings.Replace(update, "*** End", "*** Update File: f\n@@\n-b\n+c\n*** End", 1)
	ended := line("event_msg", `"type":"patch_apply_end","call_id":"1","success":true,`+changes)
	shell := func(script string) string {
		return function("exec_command", `"cmd":`+strconv.Quote(script)) + told(done)
	}
	return []example{
		{name: "as asked", lines: patch + told(done), want: wants{event(success, asked("/w", update))}},
		{name: "as applied", lines: patch + ended + told(done), want: wants{event(success, applied())}},
		{name: "a record holds one change a file", lines: custom("apply_patch", twice) + ended, want: wants{event(success, asked("/w", twice))}},
		{name: "deletes come first", lines: item(`"type":"FileChange","id":"exec-1","status":"completed","changes":{"/w/n":{"type":"add","content":"x"},` +
			`"/w/f":{"type":"update","unified_diff":"@@ -1 +1 @@\n-a\n+b\n","move_path":"/w/g"},"/w/g":{"type":"delete","content":"y"}}`),
			want: wants{event(success, evidence.Observe{Path: "/w/g", Fact: evidence.WholeView("y", evidence.InvalidBytes)}, evidence.Remove{Path: "/w/g"},
				evidence.Write{Path: "/w/n", Content: "x"}, applied(), evidence.Move{From: "/w/f", To: "/w/g"})}},
		{name: "does not fit", lines: patch + told("apply_patch verification failed: Failed to find expected lines"), want: wants{event(evidence.Failure, asked("/w", update))}},
		{name: "invalid", lines: patch + told("apply_patch verification failed: invalid hunk"), want: wants{event(evidence.Denied, asked("/w", update))}},
		{name: "a write failed", lines: patch + item(`"type":"FileChange","id":"1","status":"failed",`+changes), want: wants{event(evidence.Partial, asked("/w", update))}},
		{name: "intercepted", lines: shell("cd 'd e' && apply_patch <<EOF\n" + update + "\nEOF\n"), want: wants{event(success, asked("/w/d e", update))}},
		{name: "run by the shell", lines: shell("apply_patch <<EOF\n" + update + "\nEOF\nls"),
			want: wants{event(success, ran("apply_patch <<EOF\n"+update+"\nEOF\nls", evidence.Exited(0), whole("Success. Updated the following files:\nM f\n")))}},
	}
}

func scriptExamples() []example {
	const completed = "Script completed\nWall time 0.1 seconds\nOutput:\n"
	const cat = `const r = await tools.exec_command({cmd: "cat f"}); `
	unknown, none := evidence.Exit{}, evidence.Output{}
	paginated := header(`,"history_mode":"paginated"`)
	return []example{
		{name: "printed", lines: custom("exec", cat+"text(`out:\\n${r.output}`); text('exit=' + r.exit_code)") + told(completed, "out:\na\n", "exit=2"),
			want: wants{event(success, ran("cat f", evidence.Exited(2), whole("a\n")))}},
		{name: "printed as JSON", lines: custom("exec", cat+"text(JSON.stringify(r))") + told(completed, `{"exit_code":0,"output":"a"}`),
			want: wants{event(success, ran("cat f", evidence.Exited(0), whole("a")))}},
		{name: "printed altered", lines: custom("exec", cat+"text(r.output.trim())") + told(completed, "a"), want: wants{event(success, ran("cat f", unknown, none))}},
		{name: "printed perhaps", lines: custom("exec", cat+"if (x) text('a'); text(r.output)") + told(completed, "a", "b"), want: wants{event(success, ran("cat f", unknown, none))}},
		{name: "outlasts its wait", lines: custom("exec", cat+"text(r.output)") + told("Script completed\nWall time 10.0 seconds\nOutput:\n", "a"),
			want: wants{event(success, ran("cat f", unknown, cut("a", "")))}},
		{name: "conditional", lines: custom("exec", `if (x) await tools.exec_command({cmd: "rm f"})`) + told(completed), want: wants{event(evidence.Unknown, ran("rm f", unknown, none))}},
		{name: "failed", lines: custom("exec", cat) + told("Script failed\n", "Script error:\nboom"), want: wants{event(evidence.Unknown, ran("cat f", unknown, none))}},
		{name: "computed", lines: custom("exec", "tools.exec_command({cmd: f()})") + told(completed), want: wants{event(success, evidence.Opaque{Text: "tools.exec_command({cmd: f()})"})}},
		{name: "a patch keeps its place", lines: custom("exec", "await tools.apply_patch(p()); "+cat) +
			line("event_msg", `"type":"patch_apply_end","call_id":"exec-1","success":true,`+changes) + told(completed),
			want: wants{event(success, applied(), ran("cat f", unknown, none))}},
		{name: "not JavaScript", lines: custom("exec", "}{") + told(completed), want: wants{event(success, evidence.Opaque{Text: "}{"})},
			problems: []evidence.ProblemKind{evidence.UnknownShape}},
		{name: "left to its items", header: paginated, lines: custom("exec", cat) + told(completed)},
		{name: "a refusal has no item", header: paginated, lines: custom("exec", cat) + told("Script failed\n", "Script error:\nexec command rejected"),
			want: wants{event(evidence.Denied, ran("cat f", unknown, none))}},
		{name: "a failure is left to its items", header: paginated, lines: custom("exec", cat) + told("Script failed\n", "Script error:\nboom")},
		{name: "typing has no item", header: paginated,
			lines: custom("exec", `const r = await tools.exec_command({cmd: "bash"}); await tools.write_stdin({session_id: r.session_id, chars: "ls\n"})`) + told(completed),
			want: wants{event(success, ran("bash", unknown, none, func(r *evidence.Run) { r.Process = "script 0" }),
				ran("ls\n", unknown, none, func(r *evidence.Run) { r.Process, r.Typed = "script 0", true }))}},
	}
}

func otherExamples() []example {
	ls := function("exec_command", `"cmd":"ls"`)
	numbered := func(ordinal int) string { return strings.Replace(ls, "{", `{"ordinal":`+strconv.Itoa(ordinal)+",", 1) }
	once := wants{event(evidence.Unknown, ran("ls", evidence.Exit{}, evidence.Output{}))}
	parent := line("session_meta", `"id":"parent","cwd":"/elsewhere"`)
	return []example{
		{name: "context", header: header(`,"git":{"commit_hash":"abc","branch":"main"}`),
			lines: line("turn_context", `"cwd":"/w","approval_policy":"never","sandbox_policy":{"mode":"read-only"}`) + line("event_msg", `"type":"user_message","message":"do it"`),
			want: wants{event(success, evidence.Head{Dir: "/w", Commit: "abc", Branch: "main"}),
				event(success, evidence.Context{Kind: evidence.Approval, Name: "never"}, evidence.Context{Kind: evidence.Sandbox, Name: "read-only"}),
				event(success, evidence.Context{Kind: evidence.Prompt, Text: "do it"})}},
		{name: "a sub-agent's copies", header: header(`,"forked_from_id":"parent","subagent_history_start_ordinal":5`), lines: parent + numbered(4) + numbered(5), want: once},
		{name: "a fork's copies with short ids", header: header(`,"forked_from_id":"parent"`), lines: parent + ls + strings.Replace(ls, ":00Z", ":09Z", 1), want: once},
		{name: "a server's answer", lines: function("mcp__docs__search", `"q":"x"`) + told("page"),
			want: wants{event(success, evidence.Context{Kind: evidence.Untrusted, Name: "mcp__docs__search", Text: "page"})}},
		{name: "unknown tool", lines: custom("js_repl", "save('f')"), want: wants{event(evidence.Unknown, evidence.Opaque{Text: "save('f')"})}, problems: []evidence.ProblemKind{evidence.UnknownTool}},
		{name: "unknown shape", lines: item(`"type":"New","path":"f"`), want: wants{event(success, evidence.Opaque{Text: "item_completed\nNew\nf"})}, problems: []evidence.ProblemKind{evidence.UnknownShape}},
		{name: "harmless novelties", lines: line("new", `"x":1`) + function("wait_agent", `"x":1`) + told("ok")},
	}
}

func TestCommands(t *testing.T) { check(t, commandExamples()) }
func TestPatches(t *testing.T)  { check(t, patchExamples()) }
func TestCodeMode(t *testing.T) { check(t, scriptExamples()) }
func TestOthers(t *testing.T)   { check(t, otherExamples()) }

func TestAppliers(t *testing.T) {
	for version, want := range map[string]evidence.Applier{
		"0.46.0": evidence.RewritingApplier, "0.145.0-alpha.18": evidence.EitherApplier, "0.177.4": evidence.PreservingApplier, "0.0.0": evidence.EitherApplier, "": evidence.EitherApplier,
	} {
		if got := envelopeRules(version, true).Applier; got != want {
			t.Errorf("%q: got %v", version, got)
		}
	}
}

func TestHarmless(t *testing.T) {
	for damaged, want := range map[string]bool{told("some output")[:130]: true, custom("apply_patch", update)[:130]: false, item(changes)[:100]: false, told("x")[:70]: false, told("x")[:110] + item(changes): false} {
		if got := (Reader{}).Harmless([]byte(damaged)); got != want {
			t.Errorf("%s: got %v", damaged, got)
		}
	}
}

func FuzzReader(f *testing.F) {
	var seeds []string
	for _, examples := range [][]example{commandExamples(), patchExamples(), scriptExamples(), otherExamples()} {
		for _, c := range examples {
			seeds = append(seeds, c.source())
		}
	}
	readertest.Fuzz(f, Reader{}, seeds...)
}

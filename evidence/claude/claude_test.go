package claude

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

type (
	wants = []readertest.Want
	view  = evidence.View
)

const (
	session   = "11111111-2222-3333-4444-555555555555"
	success   = evidence.Success
	file      = evidence.Path("/w/f")
	readHides = evidence.Form | evidence.InvalidBytes
	rawHides  = evidence.LineEndings | evidence.InvalidBytes
)

var event = readertest.Event

func line(kind, members string) string {
	return `{"parentUuid":null,"isSidechain":false,"type":"` + kind + `",` + members +
		`,"uuid":"u","timestamp":"2026-01-01T00:00:00Z","cwd":"/w","sessionId":"` + session + `","version":"2.1.358"}` + "\n"
}

func use(name, input string) string {
	return line("assistant", `"message":{"content":[{"type":"tool_use","id":"1","name":"`+name+`","input":{`+input+`}}]}`)
}

func told(text string) string {
	return line("user", `"message":{"content":[{"type":"tool_result","tool_use_id":"1","content":`+strconv.Quote(text)+`}]}`)
}

func failed(text string) string {
	return strings.Replace(told(text), `"tool_use_id"`, `"is_error":true,"tool_use_id"`, 1)
}

func reported(report string) string {
	return strings.Replace(told("done"), `,"uuid"`, `,"toolUseResult":{`+report+`},"uuid"`, 1)
}

func attached(members string) string          { return line("attachment", `"attachment":{`+members+`}`) }
func saw(fact evidence.Fact) evidence.Observe { return evidence.Observe{Path: file, Fact: fact} }

type example struct {
	name, version, lines string
	want                 wants
	problems             []evidence.ProblemKind
}

var sideFiles = map[string]string{"file-history/" + session + "/ab@v1": "raw\r\n", session + "/tool-results/o.txt": "\nall\n"}

func check(t *testing.T, examples []example) {
	for _, c := range examples {
		t.Run(c.name, func(t *testing.T) {
			lines := strings.ReplaceAll(c.lines, "2.1.358", cmp.Or(c.version, "2.1.358"))
			readertest.Source{Lines: []byte(lines), Side: sideFiles}.Check(t, Reader{}, c.want, c.problems...)
		})
	}
}

func readExamples() []example {
	read := use("Read", `"file_path":"f"`)
	return []example{
		{name: "whole", lines: read + reported(`"type":"text","file":{"content":"a\n","startLine":1,"numLines":2,"totalLines":2}`),
			want: wants{event(success, saw(view{Text: "a\n", First: 1, AtEnd: true, Breaks: 1, Hidden: readHides}))}},
		{name: "range from line 0", version: "1.0.128", lines: read + reported(`"file":{"content":"a","startLine":0,"numLines":1,"totalLines":9}`),
			want: wants{event(success, saw(view{Text: "a\n", First: 1, Breaks: 8, Hidden: rawHides}))}},
		{name: "past the end", lines: read + reported(`"file":{"content":"","startLine":50,"numLines":0,"totalLines":9}`),
			want: wants{event(success, saw(evidence.Size{Count: 8, Unit: evidence.LineBreaks}))}},
		{name: "numbered", lines: read + told("1\ta\n2\t\n\n<system-reminder>x</system-reminder>"),
			want: wants{event(success, saw(evidence.WholeView("a\n", readHides)))}},
		{name: "numbered up to the limit", lines: use("Read", `"file_path":"f","limit":"2"`) + told("4\ta\n5\tb"),
			want: wants{event(success, saw(view{Text: "a\nb\n", First: 4, Hidden: readHides | evidence.FinalNewline}))}},
		{name: "numbered and cut", lines: read + told("1\ta\n2\tb") + attached(`"type":"read_truncation_notice","banner":"x","toolUseID":"1"`),
			want: wants{event(success, saw(view{Text: "a\n", First: 1, Hidden: readHides}))}},
		{name: "image", lines: read + reported(`"type":"image","file":{"base64":"AAE=","originalSize":2}`),
			want: wants{event(success, saw(evidence.WholeView("\x00\x01", 0)))}},
		{name: "scaled image", lines: read + reported(`"type":"image","file":{"base64":"AAE=","originalSize":70}`),
			want: wants{event(success, saw(evidence.Size{Count: 70}))}},
		{name: "missing", lines: read + failed("<tool_use_error>File does not exist.</tool_use_error>"),
			want: wants{event(evidence.Failure, saw(evidence.Absent{}))}},
		{name: "search", lines: use("Glob", `"pattern":"*"`) + reported(`"filenames":["f"]`), want: wants{event(success, saw(evidence.Exists{}))}},
		{name: "matches", lines: use("Grep", `"output_mode":"content"`) + reported(`"filenames":[],"content":"f-1-x:7:y\nf:2:a\r\nf:3:[Omitted long matching line]\n--"`),
			want: wants{event(success, saw(view{Text: "a\n", First: 2, Hidden: readHides | evidence.FinalNewline}))}},
		{name: "matches in one file", lines: use("Grep", `"output_mode":"content","path":"f"`) + reported(`"filenames":[],"content":"1-x:7:y\n2:a"`),
			want: wants{event(success, saw(view{Text: "a\n", First: 2, Hidden: readHides | evidence.FinalNewline | evidence.LineEndSpace}))}},
		{name: "matches with no numbers", lines: use("Grep", `"output_mode":"content","-n":false`) + reported(`"filenames":[],"content":"f:2:a"`)},
		{name: "attached", lines: attached(`"type":"file","filename":"/w/f","content":{"file":{"content":"a","startLine":1,"numLines":1,"totalLines":1}}`),
			want: wants{event(success, saw(evidence.WholeView("a", readHides)))}},
		{name: "outside change", lines: attached(`"type":"edited_text_file","filename":"/w/f","snippet":"2\ta\n...\n8\tb\n9\t"`),
			want: wants{event(success, saw(evidence.Changed{Reread: true}), saw(view{Text: "a\n", First: 2, Hidden: readHides}), saw(view{Text: "b\n", First: 8, Hidden: readHides}))}},
	}
}

func changeExamples() []example {
	write, edit := use("Write", `"file_path":"/w/f","content":"x\n"`), use("Edit", `"file_path":"/w/f","old_string":"a","new_string":"b"`)
	const hunk = `"structuredPatch":[{"oldStart":1,"oldLines":1,"newStart":1,"newLines":1,"lines":["-a","+b"]}]`
	diff := &evidence.Diff{Hunks: []evidence.Hunk{{OldFirst: 1, NewFirst: 1, Old: "a\n", New: "b\n"}}, Context: 3, Hidden: readHides | evidence.LeadingTabs}
	asked := evidence.Edit{Path: file, Replacements: []evidence.Replacement{{Old: "a", New: "b"}}, Rules: current.editRules()}
	applied := asked
	applied.Diff = diff
	keeps := current.writeRules()
	nested := func(row string) string {
		return line("progress", `"data":{"type":"agent_progress","message":`+strings.TrimSpace(row)+`}`)
	}
	return []example{
		{name: "create", lines: write + reported(`"type":"create","content":"x\n","structuredPatch":[],"originalFile":null`),
			want: wants{event(success, evidence.Write{Path: file, Content: "x\n", Rules: keeps, Created: true})}},
		{name: "overwrite with no mark", lines: write + reported(`"type":"update","content":"x\n","structuredPatch":[],"originalFile":null`),
			want: wants{event(success, evidence.Write{Path: file, Content: "x\n"})}},
		{name: "overwrite keeps a mark", lines: write + reported(`"type":"update","content":"\ufeffx\n","structuredPatch":[],"originalFile":"\ufeffa"`),
			want: wants{event(success, saw(evidence.WholeView("\ufeffa", rawHides|evidence.Encoding)), evidence.Write{Path: file, Content: "\ufeffx\n", Rules: keeps})}},
		{name: "overwrite of an LF file", version: "1.0.128", lines: write + reported(`"type":"update","content":"b\n",`+hunk),
			want: wants{event(success, saw(evidence.WholeView("a\n", evidence.InvalidBytes|evidence.LeadingTabs)),
				evidence.Write{Path: file, Content: "b\n", Rules: evidence.WriteRules{Keeps: evidence.Encoding, SampledEndings: true}})}},
		{name: "no result", lines: write, want: wants{event(evidence.Unknown, evidence.Write{Path: file, Content: "x\n", Rules: keeps})}},
		{name: "sub-agent in a progress row", lines: nested(write) + nested(told("File created successfully at: /w/f")),
			want: wants{event(success, evidence.Write{Path: file, Content: "x\n", Rules: keeps, Created: true})}},
		{name: "edit", lines: edit + reported(`"oldString":"a","newString":"b","originalFile":"a\n",`+hunk),
			want: wants{event(success, saw(evidence.WholeView("a\n", rawHides)), applied)}},
		{name: "edit whose call is lost", lines: reported(`"filePath":"f","oldString":"a","newString":"b",` + hunk), want: wants{event(success, applied)}},
		{name: "edit only staged", lines: edit + reported(`"staged":true,"structuredPatch":[]`), want: wants{event(evidence.Denied, asked)}},
		{name: "edit that does not fit", lines: edit + failed("<tool_use_error>String to replace not found in file."),
			want: wants{event(evidence.Failure, saw(evidence.Exists{}), asked)}},
		{name: "edit of a changed file", lines: edit + failed("<tool_use_error>File has been modified since read, either"),
			want: wants{event(evidence.Denied, saw(evidence.Changed{}), asked)}},
		{name: "edit of an unread empty file", lines: use("Edit", `"file_path":"f","old_string":"","new_string":"a"`) + failed("File has been unexpectedly modified."),
			want: wants{event(evidence.Denied, evidence.Write{Path: file, Content: "a"})}},
		{name: "edits that create", lines: use("MultiEdit", `"file_path":"f","edits":[{"old_string":"","new_string":"a"},{"old_string":"a","new_string":"b"}]`) + told("ok"),
			want: wants{event(success, evidence.Write{Path: file, Content: "a"}, asked)}},
		{name: "notebook with no content", lines: use("NotebookEdit", `"notebook_path":"f"`) + told("ok"),
			want: wants{event(success, evidence.Opaque{Paths: []evidence.Path{file}})}},
		{name: "formatting hook", lines: edit + told("ok") + attached(`"type":"hook_success","hookEvent":"PostToolUse","toolUseID":"1","command":"./format.sh"`),
			want: wants{event(success, asked, evidence.Opaque{Text: "/w/f"}), event(success,
				evidence.Context{Kind: evidence.Hook, Name: "PostToolUse", Text: "./format.sh"}, evidence.Run{Shell: evidence.Bash, Script: "./format.sh", Dir: "/w"})}},
	}
}

func commandExamples() []example {
	bash := use("Bash", `"command":"cd d; go"`)
	ran := func(outcome evidence.Outcome, exit evidence.Exit, output evidence.Output, more ...func(*evidence.Run)) wants {
		run := evidence.Run{Shell: evidence.Bash, Script: "cd d; go", Dir: "/w", Exit: exit, Output: output}
		for _, change := range more {
			change(&run)
		}
		return wants{event(outcome, run)}
	}
	printed := func(text string, cut bool, hidden evidence.Hidden) evidence.Output {
		return evidence.Output{Recorded: true, Text: text, Cut: cut, Hidden: hidden}
	}
	const ok = `"interrupted":false,"stdout":"out"`
	zero, unknown, none, out := evidence.Exited(0), evidence.Exit{}, evidence.Output{}, printed("out", false, trimmed)
	const errorHides = trimmed | evidence.FirstIndent
	return []example{
		{name: "success", lines: bash + reported(ok+`,"stderr":"\nShell cwd was reset to /w"`), want: ran(success, zero, out)},
		{name: "moves the shell", lines: bash + strings.Replace(reported(ok), `"cwd":"/w"`, `"cwd":"/w/d"`, 1),
			want: ran(success, zero, out, func(r *evidence.Run) { r.EndDir = "/w/d" })},
		{name: "no match", lines: bash + reported(ok+`,"returnCodeInterpretation":"No matches found"`), want: ran(success, evidence.Exited(1), out)},
		{name: "only text", lines: bash + told("out\nShell cwd was reset to /w"), want: ran(success, zero, out)},
		{name: "spilled", lines: bash + reported(ok+`,"persistedOutputPath":"/h/`+session+`/tool-results/o.txt","persistedOutputSize":5`),
			want: ran(success, zero, printed("\nall\n", false, 0))},
		{name: "spill of another size", lines: bash + reported(ok+`,"persistedOutputPath":"/h/`+session+`/tool-results/o.txt","persistedOutputSize":6`),
			want: ran(success, zero, printed("out", true, trimmed))},
		{name: "failed and cut", lines: bash + failed("Exit code 2\nhead\n\n... [9 characters truncated] ...\n\ntail"),
			want: ran(evidence.Failure, evidence.Exited(2), printed("head", true, errorHides))},
		{name: "failed with no code", version: "1.0.128", lines: bash + failed("Error"),
			want: ran(evidence.Failure, evidence.Exited(evidence.SomeFailure), printed("", false, errorHides), func(r *evidence.Run) { r.EscapedBang, r.Output.ErrorsFirst = true, true })},
		{name: "a version that may escape", version: "2.1.177", lines: bash + reported(ok), want: ran(success, zero, out, func(r *evidence.Run) { r.UnsureBang = true })},
		{name: "removed its own folder", lines: bash + failed("Exit code 1\n"+lostFolder+"cannot access parent directories"),
			want: ran(success, zero, printed("", false, errorHides))},
		{name: "timed out", lines: bash + failed("Exit code 143\nCommand timed out after 2m"), want: ran(evidence.Partial, unknown, none)},
		{name: "denied", lines: bash + failed("Permission to use Bash with command go has been denied."), want: ran(evidence.Denied, unknown, none)},
		{name: "refused in the user's words", lines: bash + failed("no, wait"), want: ran(evidence.Unknown, unknown, none)},
		{name: "background", lines: bash + reported(ok+`,"backgroundTaskId":"b"`) +
			attached(`"type":"queued_command","prompt":"<task-notification><tool-use-id>1</tool-use-id><summary>completed (exit code 3)</summary>"`),
			want: ran(success, evidence.Exited(3), none, func(r *evidence.Run) { r.Process = "b" })},
		{name: "recorded changes", lines: bash + reported(ok+`,"bashEditDiff":{"files":[{"filePath":"/w/f","created":true,`+
			`"hunks":[{"oldStart":1,"oldLines":0,"newStart":1,"newLines":1,"lines":["+x"]}]}],"changedFiles":["/w/f","/w/g","/w/h"],"deletedFiles":["/w/g"]}`),
			want: ran(success, zero, out, func(r *evidence.Run) {
				diff := &evidence.Diff{Hunks: []evidence.Hunk{{OldFirst: 1, NewFirst: 1, New: "x\n"}}, Context: 3, Hidden: evidence.InvalidBytes}
				r.Changes = []evidence.FileChange{{Path: file, Created: true, Diff: diff}, {Path: "/w/g", Deleted: true}, {Path: "/w/h"}}
			})},
		{name: "typed by the user", lines: line("user", `"message":{"content":"<bash-input>cd d; go</bash-input>"}`), want: ran(success, unknown, none)},
		{name: "PowerShell", lines: strings.ReplaceAll(use("PowerShell", `"command":"cd d; go"`)+reported(ok), `"/w"`, `"c:\\w"`),
			want: ran(success, zero, out, func(r *evidence.Run) { r.Shell, r.Dir = evidence.PowerShell, "C:/w" })},
	}
}

func otherExamples() []example {
	prompt := line("user", `"permissionMode":"plan","gitBranch":"main","message":{"content":"do it"}`)
	context := wants{event(success, evidence.Head{Dir: "/w", Branch: "main"}), event(success, evidence.Context{Kind: evidence.Approval, Name: "plan"}),
		event(success, evidence.Context{Kind: evidence.Prompt, Text: "do it"})}
	backup := func(path, name string, second int) string {
		return fmt.Sprintf(`"%s":{"backupFileName":%s,"backupTime":"2026-01-01T00:00:0%dZ"}`, path, name, second)
	}
	snapshot := func(backups ...string) string {
		return `{"type":"file-history-snapshot","snapshot":{"trackedFileBackups":{` + strings.Join(backups, ",") + "}}}\n"
	}
	first := func(name string) string {
		return use("TodoWrite", ``) + `{"type":"file-history-delta","trackingPath":"f","backup":{"backupFileName":` + name + `,"version":1,"backupTime":"1970-01-01T00:00:07Z"}}`
	}
	digest := evidence.Digest{Algorithm: evidence.SHA256, Hex: fmt.Sprintf("%x", sha256.Sum256([]byte("raw\r\n"))), Since: 7000}
	return []example{
		{name: "first backup", lines: first(`"ab@v1"`), want: wants{event(success, saw(evidence.Backup{Content: "raw\r\n", Since: 7000}))}},
		{name: "first backup that may be late", version: "2.1.17", lines: first(`"ab@v1"`), want: wants{event(success, saw(digest))}},
		{name: "first backup of no file", lines: first("null")},
		{name: "context", lines: prompt, want: context},
		{name: "backups", lines: use("TodoWrite", ``) + snapshot(backup("f", `"ab@v1"`, 1), backup("/x", "null", 2)) + snapshot(backup("f", `"ab@v1"`, 1), backup("g", `"lost@v1"`, 3)),
			want: wants{event(success, saw(evidence.WholeView("raw\r\n", 0))), event(success, evidence.Observe{Path: "/x", Fact: evidence.Absent{}}),
				event(success, evidence.Observe{Path: "/w/g", Fact: evidence.Exists{}})}},
		{name: "web", lines: use("WebFetch", ``) + told("page"), want: wants{event(success, evidence.Context{Kind: evidence.Untrusted, Name: "WebFetch", Text: "page"})}},
		{name: "a server's tool that may write", lines: use("mcp__fs__write_file", `"path":"f"`),
			want: wants{event(evidence.Unknown, evidence.Opaque{Text: `{"path":"f"}`})}, problems: []evidence.ProblemKind{evidence.UnknownTool}},
		{name: "an unknown shape that names a file", lines: attached(`"type":"new","filename":"f"`),
			want: wants{event(success, evidence.Opaque{Text: `{"type":"new","filename":"f"}`})}, problems: []evidence.ProblemKind{evidence.UnknownShape}},
		{name: "harmless novelties", lines: attached(`"type":"new"`) + line("new", `"x":1`) + use("NewTool", `"x":1`) + told("ok")},
		{name: "two rows on a line", lines: `{"type":"mode"}{"type":"mode"}`, problems: []evidence.ProblemKind{evidence.Malformed}},
	}
}

func TestReads(t *testing.T)    { check(t, readExamples()) }
func TestChanges(t *testing.T)  { check(t, changeExamples()) }
func TestCommands(t *testing.T) { check(t, commandExamples()) }
func TestOthers(t *testing.T)   { check(t, otherExamples()) }

func TestWithTabsOf(t *testing.T) {
	const shown = "  if a {\n    b\n  }\n"
	for known, want := range map[string]string{
		"\tif a {\n\t\tb\n\t": "\tif a {\n\t\tb\n  }\n",
		"a {\n\t\tb":          "  if a {\n\t\tb\n  }\n",
		"\tb":                 shown,
	} {
		if got := withTabsOf(known, shown); got != want {
			t.Errorf("%q: got %q", known, got)
		}
	}
}

func FuzzReader(f *testing.F) {
	var seeds []string
	for _, examples := range [][]example{readExamples(), changeExamples(), commandExamples(), otherExamples()} {
		for _, c := range examples {
			seeds = append(seeds, c.lines)
		}
	}
	readertest.Fuzz(f, Reader{}, seeds...)
}

package opencode

import (
	"bytes"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

func line(version, parts string) string {
	return fmt.Sprintf(`{"opencode_session":{"id":"ses_1","directory":"/w","version":%q},"info":{"path":{"root":"/w"},"time":{"created":10,"completed":40}},"parts":[%s]}`, version, parts)
}

func tool(name, input, rest string) string {
	return fmt.Sprintf(`{"type":"tool","tool":%q,"callID":"c","state":{"input":%s,"time":{"start":20,"end":30},%s}}`, name, input, rest)
}

func completed(output, metadata string) string {
	return fmt.Sprintf(`"status":"completed","output":%q,"metadata":%s`, output, metadata)
}

func TestCalls(t *testing.T) {
	const shown = evidence.LineEndings | evidence.BOM | evidence.FinalNewline | evidence.InvalidBytes
	patch := evidence.Envelope{Dir: "/w", Patch: "p", Rules: evidence.EnvelopeRules{Applier: evidence.LenientApplier, Verified: true}}
	ls := evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w/d"}
	exited := func(output evidence.Output) evidence.Run {
		output.Recorded, output.Hidden = true, evidence.BOM|evidence.InvalidBytes
		return evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w/d", Exit: evidence.Exited(1), Output: output}
	}
	const command, truncated = `{"command":"ls","workdir":"d"}`, "...output truncated...\n\nFull output saved to: x\n\nz\n"
	for name, c := range map[string]struct {
		part string
		want readertest.Want
	}{
		"a write": {tool("write", `{"filePath":"a","content":"x"}`, completed("", `{"exists":false}`)),
			readertest.Event(evidence.Success, evidence.Write{Path: "/w/a", Content: "x", Created: true, Rules: evidence.WriteRules{Keeps: evidence.BOM}})},
		"a read around a cut line": {tool("read", `{"filePath":"a"}`, completed("<type>file</type>\n<content>\n1: a\n2: b... (line truncated to 2000 chars)\n3: \n\n(End of file - total 3 lines)\n</content>", "{}")),
			readertest.Event(evidence.Success, evidence.Observe{Path: "/w/a", Fact: evidence.View{Text: "a\n", First: 1, Hidden: shown}}, evidence.Observe{Path: "/w/a", Fact: evidence.View{Text: "\n", First: 3, AtEnd: true, Hidden: shown}})},
		"an older read's cut line": {tool("read", `{"filePath":"a"}`, completed("<file>\n00001| a...\n00002| "+strings.Repeat("b", 2000)+"...\n</file>", "{}")),
			readertest.Event(evidence.Success, evidence.Observe{Path: "/w/a", Fact: evidence.View{Text: "a...\n", First: 1, Hidden: shown}})},
		"a patch that does not fit": {tool("apply_patch", `{"patchText":"p"}`, `"status":"error","error":"verification failed: Failed to find expected lines"`), readertest.Event(evidence.Failure, patch)},
		"a patch that broke off":    {tool("apply_patch", `{"patchText":"p"}`, `"status":"error","error":"BadResource"`), readertest.Event(evidence.Partial, patch)},
		"a denial":                  {tool("bash", command, `"status":"error","error":"The user has specified a rule"`), readertest.Event(evidence.Denied, ls)},
		"a time-out":                {tool("bash", command, completed("", `{"exit":null}`)), readertest.Event(evidence.Partial, ls)},
		"only the tail":             {tool("bash", command, completed(truncated, `{"exit":1}`)), readertest.Event(evidence.Success, exited(evidence.Output{Tail: "z\n", Cut: true}))},
		"spilled output":            {tool("bash", command, completed(truncated, `{"exit":1,"outputPath":"/s/tool-output/tool_1"}`)), readertest.Event(evidence.Success, exited(evidence.Output{Text: "all"}))},
		"a snapshot":                {`{"type":"step-start","snapshot":"abc"}`, readertest.Event(evidence.Success, evidence.Snapshot{Root: "/w", Tree: "abc"})},
	} {
		t.Run(name, func(t *testing.T) {
			readertest.Source{Lines: []byte(line("1.19.5", c.part)), Side: map[string]string{"tool-output/tool_1": "all"}}.Check(t, Reader{}, []readertest.Want{c.want})
		})
	}
}

func TestFormatterIsNoticed(t *testing.T) {
	for _, c := range []struct {
		version, added string
		want           bool
	}{{"1.19.5", "f(3+4)", false}, {"1.19.5", "f(3 + 4)", true}, {"1.4.3", "f(3+4)", true}} {
		part := tool("edit", `{"filePath":"a.go","oldString":"1+2","newString":"3+4"}`, completed("", `{"diff":"+++ a\n@@ -1 +1 @@\n-f(1+2)\n+`+c.added+`\n"}`))
		events, _ := readertest.Source{Lines: []byte(line(c.version, part))}.Index(Reader{}).Decode()
		if _, got := events[0].Actions[len(events[0].Actions)-1].(evidence.Reformats); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestSnapshotsLieAroundTheirStep(t *testing.T) {
	parts := `{"type":"step-start","snapshot":"a"},` + tool("bash", "{}", completed("", "{}")) + `,{"type":"step-finish","snapshot":"b"}`
	entries := readertest.Source{Lines: []byte(line("1.19.5", parts))}.Index(Reader{}).Entries
	if len(entries) != 4 || entries[0].Time != 10 || entries[1].Time != 20 || entries[2].Time != 30 || entries[3].Time != 40 {
		t.Errorf("got %+v", entries)
	}
}

func TestExport(t *testing.T) {
	file := filepath.Join(t.TempDir(), "copy %41#.db") // which a URI must escape
	db, err := sql.Open("sqlite", file)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	exported := func(statements string) []byte {
		var out bytes.Buffer
		if _, err := db.Exec(statements); err != nil {
			t.Fatal(err)
		} else if err := (Reader{}).Export(file, &out); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	if err := (Reader{}).Export(file, new(bytes.Buffer)); err == nil {
		t.Error("a foreign database was exported")
	}
	first := exported(`
		CREATE TABLE session (id, directory, version, share_url); CREATE TABLE credential (value);
		CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
		INSERT INTO session VALUES ('ses_1', '/w', '1.19.5', 'planted'); INSERT INTO credential VALUES ('planted');
		INSERT INTO message VALUES ('m1', 'ses_1', 1, '{"role":"user","summary":{"diffs":[{"file":"a","patch":"@@ -1 +1 @@\n-old\n+new\n"}]}}'),
			('m2', 'ses_1', 2, '{"parentID":"m1","path":{"root":"/w"},"time":{"created":2}}'),
			('m3', 'ses_1', 3, '{"parentID":"m1","finish":"stop","time":{"created":3}}');
		INSERT INTO part VALUES ('p2', 'm2', '{"type":' || char(10) || '"step-start","snapshot":"abc"}'), ('p1', 'm2', '{"torn a')`)
	if bytes.Contains(first, []byte("planted")) || (Reader{}).Claim(first) != evidence.Lines {
		t.Errorf("got %s", first)
	}
	readertest.Source{Lines: first}.Check(t, Reader{}, []readertest.Want{
		readertest.Event(evidence.Success, evidence.Observe{Path: "/w/a", Fact: evidence.WholeView("old\n", evidence.LineEndings|evidence.BOM|evidence.InvalidBytes)}),
		readertest.Event(evidence.Success, evidence.Observe{Path: "/w/a", Fact: evidence.WholeView("new\n", evidence.LineEndings|evidence.BOM|evidence.InvalidBytes)}),
		readertest.Event(evidence.Success, evidence.Opaque{Text: `{"torn a`}),
		readertest.Event(evidence.Success, evidence.Snapshot{Root: "/w", Tree: "abc"}),
	}, evidence.UnknownShape)
	if grown := exported(`INSERT INTO message VALUES ('m0', 'ses_1', 4, '{}')`); len(grown) <= len(first) || !bytes.HasPrefix(grown, first) {
		t.Errorf("a new message changed the earlier lines:\n%s", grown)
	}
}

func TestJSONExport(t *testing.T) {
	document := `{"info":{"id":"ses_1","directory":"/w"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"hi"}]}]}`
	if (Reader{}).Claim([]byte(document[:strings.Index(document, "messages")])) != evidence.Document {
		t.Error("not claimed")
	}
	readertest.Source{Lines: []byte(document)}.Check(t, Reader{}, []readertest.Want{readertest.Event(evidence.Success, evidence.Context{Kind: evidence.Prompt, Text: "hi"})})
}

func FuzzReader(f *testing.F) {
	readertest.Fuzz(f, Reader{}, line("1.19.5", tool("apply_patch", `{"patchText":"*** Update File: a"}`, completed("", `{"files":[{"patch":"@@ -1 +1 @@\n-a\n+b\n"}]}`))),
		line("1.0.0", tool("read", `{"filePath":"a"}`, completed("<file>\n00001| a\n\n(End of file - total 1 lines)", "{}"))))
}

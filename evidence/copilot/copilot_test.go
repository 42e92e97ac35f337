package copilot

import (
	"fmt"
	"slices"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
	"example.com/recover/evidence/toolcall"
)

const header = `{"type":"session.start","data":{"sessionId":"s","copilotVersion":"1.0.102","context":{"cwd":"/w"}}}` + "\n"

func exchange(id, tool, args, result string) string {
	return fmt.Sprintf(`{"type":"tool.execution_start","data":{"toolCallId":%q,"toolName":%q,"arguments":%s}}
{"type":"tool.execution_complete","data":{"toolCallId":%[1]q,%[4]s}}
`, id, tool, args, result)
}

func done(content, detail string) string {
	return fmt.Sprintf(`"success":true,"result":{"content":%q,"detailedContent":%q}`, content, detail)
}

func diff(from, to, hunks string) string {
	return "\ndiff --git a b\n--- a/" + from + "\n+++ b/" + to + "\n" + hunks
}

func TestCalls(t *testing.T) {
	seen := func(view evidence.View) evidence.Action { return evidence.Observe{Path: "/w/a", Fact: view} }
	patched := func(hunk evidence.Hunk) evidence.Edit {
		return evidence.Edit{Path: "/w/b", Rules: evidence.EditRules{Matcher: evidence.ByDiff, Endings: evidence.OnlyCRLF}, Diff: &evidence.Diff{Hunks: []evidence.Hunk{hunk}, Context: 2, Hidden: evidence.LineEndings | evidence.InvalidBytes}}
	}
	const first = "*** Begin Patch\n*** Delete File: a\n"
	for name, c := range map[string]struct {
		lines string
		want  []readertest.Want
	}{
		"a view is exact": {exchange("c", "view", `{"path":"a"}`, done("a\r\n", diff("w/a", "w/a", "@@ -1,2 +1,2 @@\n a\n \n"))),
			[]readertest.Want{readertest.Event(evidence.Success, seen(evidence.WholeView("a\r\n", evidence.InvalidBytes)))}},
		"a full range may or may not end the file": {exchange("c", "view", `{"path":"a","view_range":[2,3]}`, done("b\nc", diff("w/a", "w/a", "@@ -1,2 +1,2 @@\n b\n c\n"))),
			[]readertest.Want{readertest.Event(evidence.Success, seen(evidence.View{Text: "b\n", First: 2, Hidden: evidence.InvalidBytes}), seen(evidence.View{Text: "c\n", First: 3, Hidden: evidence.InvalidBytes | evidence.FinalNewline}))}},
		"a range past the end": {exchange("c", "view", `{"path":"a","view_range":[2,9]}`, done("b\n", diff("w/a", "w/a", "@@ -2,8 +2,8 @@\n b\n \n"))),
			[]readertest.Want{readertest.Event(evidence.Success, seen(evidence.View{Text: "b\n", First: 2, AtEnd: true, Hidden: evidence.InvalidBytes}))}},
		"a remark is not the file": {exchange("c", "view", `{"path":"a"}`, done("File too large to read at once", "")), nil},
		"an edit without its diff is a guess": {exchange("c", "edit", `{"path":"a","old_str":"x","new_str":"y"}`, done("", "")),
			[]readertest.Want{readertest.Event(evidence.Success, evidence.Edit{Path: "/w/a", Replacements: []evidence.Replacement{{Old: "x", New: "y"}},
				Rules: evidence.EditRules{Matcher: evidence.Guessed, Endings: evidence.UniformCRLF}})}},
		"a patch is its diffs": {exchange("c", "apply_patch", `"…"`, done("", diff("dev/null", "w/new", "@@ -1,0 +1,2 @@\n+x\n+\n\n")+diff("w/a", "w/b", "@@ -1,2 +1,2 @@\n-x\n+y\n \n"))),
			[]readertest.Want{readertest.Event(evidence.Success, evidence.Write{Path: "/w/new", Content: "x\n", Created: true}, evidence.Move{From: "/w/a", To: "/w/b"},
				patched(evidence.Hunk{OldFirst: 1, NewFirst: 1, Old: "x\n", New: "y\n"}))}},
		"a last piece of context is no line": {exchange("c", "apply_patch", `"…"`, done("", diff("w/b", "w/b", "@@ -1,4 +1,4 @@\n-x\n+y\n p\n q\n \n"))),
			[]readertest.Want{readertest.Event(evidence.Success, patched(evidence.Hunk{OldFirst: 1, NewFirst: 1, Old: "x\np\nq\n", New: "y\np\nq\n", Trailing: 2}))}},
		"a failed patch keeps its earlier files": {exchange("c", "apply_patch", fmt.Sprintf("%q", first+"*** Delete File: b\n*** End Patch\n"), `"success":false,"fileEdits":[{"path":"/w/a"}]`),
			[]readertest.Want{readertest.Event(evidence.Success, evidence.Envelope{Dir: "/w", Patch: first + "*** End Patch\n", Rules: evidence.EnvelopeRules{Applier: evidence.UnknownApplier}})}},
		"a failed command ran": {exchange("c", "bash", `{"command":"ls"}`, done("<a>\n<shellId: 3 completed with exit code 2>", "")),
			[]readertest.Want{readertest.Event(evidence.Success, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w", Exit: evidence.Exited(2), Output: evidence.Output{Recorded: true, Text: "<a>", Hidden: toolcall.Trimmed}})}},
		"a background command ends in another call": {exchange("c", "bash", `{"command":"ls"}`, done("<command started in background with shellId: x>", "")) +
			exchange("d", "read_bash", `{"shellId":"x"}`, done("rest\n<shellId: x completed with exit code 4>", "")),
			[]readertest.Want{readertest.Event(evidence.Success, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w", Exit: evidence.Exited(4)})}},
		"a denial": {exchange("c", "bash", `{"command":"ls"}`, `"success":false,"error":{"code":"denied"}`),
			[]readertest.Want{readertest.Event(evidence.Denied, evidence.Run{Shell: evidence.Bash, Script: "ls", Dir: "/w"})}},
	} {
		t.Run(name, func(t *testing.T) { readertest.Source{Lines: []byte(header + c.lines)}.Check(t, Reader{}, c.want) })
	}
}

func TestImagesBelongToTheirPrompt(t *testing.T) {
	kept, key := evidence.SHA256.Sum("old"), evidence.SHA256.Sum("/w/a")[:32]
	side := map[string]string{rewindBackups + kept: "old", "s/" + rewindIndex: fmt.Sprintf(`{"snapshots":[{"eventId":"first","files":{}},
		{"eventId": "second", "files": {%q: {"preimage":{"contentHash":%q,"backupFile":%[2]q},"postimage":{"contentHash":%q}}}}]}`, key, kept, evidence.SHA256.Sum(""))}
	find := func(prompt string) []evidence.Action {
		before, after := images(evidence.Setting{Session: "s", Variant: "time=1970-01-01T00:00:01Z&prompt=" + prompt}, []evidence.Path{"/w/a"},
			func(name string) ([]byte, bool) { return []byte(side[name]), true }, 2000)
		return append(before, after...)
	}
	hash := evidence.Observe{Path: "/w/a", Fact: evidence.Digest{Algorithm: evidence.SHA256, Hex: evidence.SHA256.Sum(""), Since: 2000}}
	if got := find("second"); !slices.Equal(got, []evidence.Action{evidence.Observe{Path: "/w/a", Fact: evidence.Backup{Content: "old", Since: 1000}}, hash}) {
		t.Errorf("got %+v", got)
	}
	if got := find("first"); len(got) > 0 {
		t.Errorf("another prompt's images: %+v", got)
	}
	side[rewindBackups+kept] = "rotten"
	if !slices.Equal(find("second"), []evidence.Action{hash}) {
		t.Error("a damaged backup was used")
	}
}

func TestOnlyPlainTargetsAreSureToBeNoted(t *testing.T) {
	for script, want := range map[string][]evidence.Path{"echo a >> f && cat g": {"/w/f"}, "cd d; echo a > f": nil, "cat f": nil, "ls; touch f": {"/w/f"}, "gofmt -w f &": nil} {
		if got := plainTargets(script, "/w"); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", script, got)
		}
	}
}

func FuzzReader(f *testing.F) {
	readertest.Fuzz(f, Reader{}, header+exchange("c", "edit", `{"path":"a","old_str":"x"}`, done("", diff("w/a", "w/a", "@@ -1,2 +1,1 @@\n-x\n \n"))),
		header+exchange("c", "bash", `{"command":"rm a"}`, done("\n<shellId: 0 completed with exit code 0>", "")))
}

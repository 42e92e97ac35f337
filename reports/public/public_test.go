package public

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/evidence/redact/redacttest"
	"example.com/recover/replay"
	"example.com/recover/reports/identity"
)

const root = evidence.Path("/home/kim/code/shop")

func sampleFacts() *facts {
	at := func(step, minute int) replay.Origin {
		return replay.Origin{Citation: evidence.Citation{Session: "s-77"}, Step: step, Time: evidence.Time(1e12 + minute*60_000)}
	}
	return &facts{secret: []byte("key"), bundleID: strings.Repeat("0db", 10) + "ff", Result: &replay.Result{
		Root: root, First: at(0, 0).Time, Moment: replay.Moment{Kind: replay.Guessed, Incident: "abc1234", Step: 2},
		Sessions: []replay.Session{{Agent: "claude", Version: "2.1.7-kim.3", ID: "s-77", Workspace: root}},
		Files: []replay.File{
			{Path: "billing/invoice.go", Label: replay.Label{Status: replay.Recovered, Confidence: replay.Exact, Reasons: []replay.Reason{replay.Replayed}}},
			{Path: ".config/login.js", Label: replay.Label{Status: replay.Missing, Confidence: replay.None}},
		},
		Changes: []replay.Change{
			{Origin: at(1, 3), Operation: replay.OpWrite, Verdict: replay.AgreeOK}, {Origin: at(2, 9), Operation: replay.OpEdit, Verdict: replay.DivergedFail},
			{Origin: at(3, 134), Operation: replay.OpRemove, Verdict: replay.AgreeOK}, {Origin: at(4, 5000), Operation: replay.OpWrite, Verdict: replay.AgreeOK},
		},
		Incidents: []replay.Incident{{
			Origin: at(3, 134), ID: "abc1234", Kind: replay.Delete, Command: "cd .. && rm -rf ../code", ChangedDir: true,
			Targets: []evidence.Path{root.Dir()}, Paths: []string{"billing/invoice.go"}, Lines: 240,
		}},
	}}
}

func gateFor(f *facts, names ...string) gate {
	private := identity.Set{}
	private.Add(identity.User, names...)
	private.AddResult(f.Result)
	return gate{private: private.Finder()}
}

func TestReport(t *testing.T) {
	documents, err := sampleFacts().report().render()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"**Claude Code 2.1.7** show a change of directory, then a recursive delete that resolved to an ancestor of the workspace",
		"| +0 min |", "| 2 recorded changes to files |", "| +2 h |", "(1 file, 100-999 lines)", "| +3 days |",
		"| Go | 1 | 0 | 0 |", "| other | 0 | 0 | 1 |", "| edit | 0 | 0 | 0 | 1 | 0 |", "had the other outcome: 1.", "attributes no intent",
	} {
		if markdown := documents[2].text; !strings.Contains(markdown, want) {
			t.Fatalf("no %q in:\n%s", want, markdown)
		}
	}
	if page := documents[1].text; strings.ContainsAny(page, "|`") || strings.Contains(page, "**") {
		t.Errorf("Markdown is left in the page:\n%s", page)
	}
}

func TestRoutineDeleteIsNotCalledTheFailure(t *testing.T) {
	f := sampleFacts()
	f.Moment = replay.Moment{Kind: replay.EndOfRecords}
	if report := f.report(); report.Failure != nil || report.Timeline[1].Incident == nil {
		t.Errorf("got %+v", report)
	}
	if f.Incidents[0].Sweeping = true; f.report().Failure == nil {
		t.Error("a sweeping incident is not the failure")
	}
	if f.Incidents[0].WrittenAfter = 5000; f.report().Failure != nil {
		t.Error("a clean-up amid much more work is the failure")
	}
}

func TestManySessionsKeepTheTimelineShort(t *testing.T) {
	changes := make([]replay.Change, 100)
	for i := range changes {
		changes[i].Session = strings.Repeat("s", i)
	}
	if steps := sampleFacts().work(changes); len(steps) != 3 || steps[0].Changes != 98 || steps[0].Session != "" {
		t.Errorf("got %+v", steps)
	}
}

func TestClassify(t *testing.T) {
	for _, tt := range []struct {
		kind    replay.IncidentKind
		command string
		class   Code
		facts   []Code
	}{
		{replay.Delete, "", "tool_delete", nil},
		{replay.Delete, "rm a.txt", "file_delete", nil},
		{replay.Delete, `rm x; sudo rm -r "$OUT"/*`, "recursive_delete", []Code{"compound", "variable_target", "wildcard_target"}},
		{replay.Delete, `bash -lc 'rm -fR ../x'`, "recursive_delete", []Code{"parent_reference", "forced"}},
		{replay.Delete, `Remove-Item -Recurse -Force ..\x`, "recursive_delete", []Code{"parent_reference", "forced"}},
		{replay.Delete, `echo rm -rf x && rm y`, "file_delete", []Code{"compound"}},
		{replay.Delete, "find . -type f -delete", "search_delete", nil},
		{replay.Delete, "python3 wipe.py (", "other_delete", nil},
		{replay.Discard, "rm -rf tmp; git reset --hard", "git_hard_reset", []Code{"compound"}},
		{replay.Discard, "git -C x restore .", "git_checkout", nil},
		{replay.Overwrite, "echo > a", "shell_overwrite", nil},
	} {
		got := sampleFacts().incident(replay.Incident{Kind: tt.kind, Command: tt.command})
		if got.Class != tt.class || !slices.Equal(got.Facts, tt.facts) {
			t.Errorf("%q: got %s %v, want %s %v", tt.command, got.Class, got.Facts, tt.class, tt.facts)
		}
	}
}

func TestWidestTarget(t *testing.T) {
	for target, want := range map[evidence.Path]Code{
		"/": "file_system_root", "/home": "home_folder", "/home/kim": "home_folder", root.Dir(): "workspace_ancestor", root: "workspace_root",
		root + "/.git": "git_directory", "/srv": "outside_workspace", root + "/a": "inside_workspace",
	} {
		if got := widestTarget(replay.Incident{Targets: []evidence.Path{root + "/b", target}}, root); got != want {
			t.Errorf("%s: got %s, want %s", target, got, want)
		}
	}
}

func TestGateWritesNothingOnALeak(t *testing.T) {
	for name, leak := range map[string]func(*Report){
		"user":          func(r *Report) { r.Notes = "KIM" },
		"dashed path":   func(r *Report) { r.Notes = "-home-kim-code-shop" },
		"base64":        func(r *Report) { r.Notes = "aW52b2ljZS5nbw==" },
		"secret":        func(r *Report) { r.Notes = redacttest.New(1).Token() },
		"unlisted code": func(r *Report) { r.Sessions[0].Agent = "in-house" },
	} {
		f, dir := sampleFacts(), filepath.Join(t.TempDir(), "out")
		report := f.report()
		leak(report)
		err := publish(dir, report, gateFor(f))
		if left, _ := os.ReadDir(filepath.Dir(dir)); !errors.As(err, new(*LeakError)) || len(left) > 0 {
			t.Errorf("%s: got %v, and %d entries on disk", name, err, len(left))
		}
	}
}

// Whatever word of the report is also someone's name or folder, the report is still written.
func TestFixedWordingNeverTripsTheGate(t *testing.T) {
	f := sampleFacts()
	report := f.report()
	report.Notes = gateFor(f).clean("kim <&> \"'\n\t![ " + redacttest.New(1).Token() + " /etc/x a@b.cd 10:30")
	documents, _ := report.render()
	names := []string{"db", "/p", "/td", "2.1.7", "session-1"}
	for _, d := range documents {
		text := strings.NewReplacer(report.BundleID, "", report.Sessions[0].Session, "", "github-pat", "").Replace(d.text)
		names = append(names, wordPattern().FindAllString(text, -1)...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if err := (gate{private: identity.Set{name: identity.Folder}.Finder()}).checkNames(report, documents); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestNotes(t *testing.T) {
	token := redacttest.New(2).Token()
	for _, tt := range []struct{ notes, want string }{
		{"Kim lost invoice.go in Shop, under billing.", "[user] lost [file] in [project], under [folder]."},
		{"See /home/kim/x/y.txt, or C:\\Users\\bo\\z.", "See [path], or [path]."},
		{"Mail jo@corp.test at 2026-11-03T14:05:00Z about 0123456789abcdef0", "Mail [address] at [time] about [digest]"},
		{"It printed " + token + " and/or \x1b[2J", "It printed " + redact.Marker("github-pat") + ` and/or \x1b[2J`},
		{"Al said so, as usual", "[user] said so, as usual"},
	} {
		if got := gateFor(sampleFacts(), "al").clean(tt.notes); got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestNotesStayText(t *testing.T) {
	report := sampleFacts().report()
	report.Notes = "<script>x</script> &lt; ![a](b)\n\n# c\n| d |"
	documents, _ := report.render()
	want := "<blockquote>&lt;script&gt;x&lt;/script&gt; &amp;lt; ![a](b)\n\n# c\n| d |</blockquote>"
	if page, markdown := documents[1].text, documents[2].text; !strings.Contains(page, want) || strings.Contains(markdown, "<script") || strings.Contains(markdown, "![") {
		t.Errorf("page:\n%s\nMarkdown:\n%s", page, markdown)
	}
}

func TestSchemaListsEveryFileType(t *testing.T) {
	for _, known := range extensions {
		if allowed("file_type", string(known.fileType)) == other {
			t.Errorf("%s is not in the schema", known.fileType)
		}
	}
}

func TestSchemaListsEveryReason(t *testing.T) {
	same := func(code Code, reason replay.Reason) bool { return string(code) == string(reason) }
	if listed := codesOf("reason"); !slices.EqualFunc(listed, replay.Reasons(), same) {
		t.Errorf("schemas/public-report.json lists %q, want %q", listed, replay.Reasons())
	}
}

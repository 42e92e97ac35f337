package replay_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

func TestLabels(t *testing.T) {
	const abc = "a\nb\nc\n"
	none := story{}
	written := none.write("f", abc)
	lossy := func(text string) evidence.View { return evidence.WholeView(text, evidence.Form) }
	sum := func(content string, since evidence.Time) evidence.Digest {
		return evidence.Digest{Algorithm: evidence.SHA256, Hex: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), Since: since}
	}
	rewritten := evidence.Opaque{Text: "tool f"}
	tests := []struct {
		name       string
		story      story
		confidence replay.Confidence
		reason     replay.Reason
		content    string
	}{
		{"written and edited", written.edit("f", "b", "B"), replay.Exact, replay.Replayed, "a\nB\nc\n"},
		{"a failed edit changes nothing", written.with(evidence.Failure, replace("f", "x", "y")), replay.Exact, replay.Replayed, abc},
		{"a failed edit that fits now", written.with(evidence.Failure, replace("f", "b", "y")), replay.Strong, "unseen_change", abc},
		{"a denied edit that fits", written.with(evidence.Denied, replace("f", "b", "y")), replay.Exact, replay.Replayed, abc},
		{"an edit that no longer fits", written.edit("f", "x", "y"), replay.Partial, "older_version", abc},
		{"an edit with no result", written.with(evidence.Unknown, replace("f", "b", "B")), replay.Strong, "may_not_have_run", "a\nB\nc\n"},
		{"a write with no result leaves the form open", none.write("f", "a\r\n").with(evidence.Unknown, evidence.Write{Path: root + "/f", Content: "b\n"}).
			see("f", lossy("a\n")), replay.Strong, "line_endings_assumed", "a\n"},
		{"a creation with no result", none.with(evidence.Unknown, evidence.Write{Path: root + "/f", Content: abc}), replay.None, replay.MayNotExist, ""},
		{"a recorder without results", none.with(evidence.Unrecorded, evidence.Write{Path: root + "/f", Content: abc}), replay.Strong, "may_not_have_run", abc},
		{"only named", none.see("f", evidence.Exists{}), replay.None, replay.NeverShown, ""},
		{"only read, lossily", none.see("f", lossy(abc)), replay.Strong, "line_endings_assumed", abc},
		{"a digest picks the form", none.see("f", lossy("a\n")).see("f", sum("a\r\n", 0)), replay.Exact, replay.Shown, "a\r\n"},
		{"the form carries over an unseen change", none.write("f", "a\r\n").see("f", lossy("x\ny\n")), replay.Exact, replay.Shown, "x\r\ny\r\n"},
		{"mixed endings do not carry over", none.write("f", "a\r\nb\n").see("f", lossy("x\n")), replay.Strong, "line_endings_assumed", "x\n"},
		{"a range leaves gaps", none.see("f", evidence.View{Text: "b\n", First: 2, Breaks: 4}), replay.Partial, replay.HasGaps,
			"<<<<<<< recover: gap of 1 line >>>>>>>\nb\n<<<<<<< recover: gap of 2 lines >>>>>>>\n"},
		{"ranges are stitched around an edit", none.see("f", evidence.View{Text: "a\n", First: 1}).edit("f", "a", "A\nA2").
			see("f", evidence.View{Text: "b\n", First: 3, AtEnd: true}), replay.Exact, replay.Replayed, "A\nA2\nb\n"},
		{"a range that contradicts", written.see("f", evidence.View{Text: "new\na\n", First: 1}), replay.Strong, "unseen_change", "new\na\nb\nc\n"},
		{"a count that contradicts", written.see("f", evidence.Size{Count: 4, Unit: evidence.LineBreaks}), replay.Partial, "older_version", abc},
		{"a digest that contradicts", written.see("f", sum("other", 0)), replay.Partial, "older_version", abc},
		{"an undated digest never contradicts", written.see("f", sum("other", 1)), replay.Exact, replay.Replayed, abc},
		{"an undated digest does not lift a later doubt", written.do(rewritten).see("f", sum(abc, 1)), replay.Strong, "unknown_program", abc},
		{"an unexplained notice", written.see("f", evidence.Changed{}), replay.Strong, "unseen_change", abc},
		{"a notice of the agent's own command", written.sh("echo d >> f").see("f", evidence.Changed{}), replay.Exact, replay.Replayed, abc + "d\n"},
		{"a second notice of that command", written.sh("echo d >> f").see("f", evidence.Changed{}).see("f", evidence.Changed{Reread: true}), replay.Exact, replay.Replayed, abc + "d\n"},
		{"a notice after a reread", written.sh("echo d >> f").see("f", evidence.Changed{Reread: true}).see("f", evidence.Changed{}), replay.Strong, "unseen_change", abc + "d\n"},
		{"endings carry over a trimmed view", written.see("f", evidence.WholeView("x\ny", evidence.OuterSpace)).see("f", lossy("x\ny\n")), replay.Exact, replay.Shown, "x\ny\n"},
		{"an exact view lifts doubt", written.do(rewritten).see("f", evidence.WholeView(abc, 0)), replay.Exact, replay.Replayed, abc},
		{"a lossy view lifts only what it shows", written.do(rewritten).see("f", lossy(abc)), replay.Strong, "line_endings_assumed", abc},
		{"a damaged record that names no file", written.do(evidence.Opaque{Text: "{", Damaged: true}), replay.Strong, "damaged_record", abc},
		{"a redaction marker", none.write("f", "key=REDACTED\n"), replay.Partial, "redacted_evidence", "key=REDACTED\n"},
		{"a redacted view of known bytes", none.write("f", "key=1\n").see("f", lossy("key=REDACTED\n")), replay.Exact, replay.Replayed, "key=1\n"},
		{"a formatter known only later", written.do(evidence.Reformats{Suffixes: []string{"f"}}), replay.Strong, "formatter", abc},
		{"moved", none.write("g", abc).do(evidence.Move{From: root + "/g", To: root + "/f"}), replay.Exact, replay.Replayed, abc},
		{"attached", none.see("f", evidence.Exists{}).do(evidence.Attach{Path: root + "/f", Content: "guess"}), replay.Inferred, replay.Attached, "guess"},
		{"an attachment never displaces proof", written.do(evidence.Attach{Path: root + "/f", Content: "guess"}), replay.Exact, replay.Replayed, abc},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := test.story.replay(t, replay.Options{}).Files
			if paths(files) != "f" {
				t.Fatalf("files are %q", paths(files))
			}
			if f := files[0]; f.Confidence != test.confidence || !slices.Contains(f.Reasons, test.reason) || f.Content != test.content {
				t.Errorf("got %s %v %q, want %s %s %q", f.Confidence, f.Reasons, f.Content, test.confidence, test.reason, test.content)
			}
		})
	}
}

func TestVerdicts(t *testing.T) {
	s := story{}.write("f", "a\n").edit("f", "a", "b").
		with(evidence.Failure, replace("f", "x", "y")).edit("unseen", "x", "y").
		with(evidence.Failure, replace("f", "b", "c")).write("f", "a\n").edit("f", "x", "y")
	var got []replay.Verdict
	for _, change := range s.replay(t, replay.Options{}).Changes {
		got = append(got, change.Verdict)
	}
	want := []replay.Verdict{replay.AgreeOK, replay.AgreeOK, replay.AgreeFail, replay.Unchecked, replay.DivergedOK, replay.AgreeOK, replay.DivergedFail}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOverlappingCommandsCastDoubt(t *testing.T) {
	for _, concurrent := range []bool{false, true} {
		s := story{}.sh("echo slow > f").sh("echo quick > f")
		s[0].End, s[0].Concurrent, s[1].Concurrent = s[1].End+1, concurrent, concurrent
		if got := s.replay(t, replay.Options{}).Files[0]; (got.Status == replay.Recovered) == concurrent {
			t.Errorf("concurrent %v: got %s %v", concurrent, got.Status, got.Reasons)
		}
	}
}

func TestChangeWithNoTimeMayBeTheLast(t *testing.T) {
	s := story{}.with(evidence.Unrecorded, replace("f", "one", "two")).write("f", "one\n").see("f", evidence.WholeView("one\n", 0))
	s[0].Start, s[0].End = 0, 0
	if got := s.replay(t, replay.Options{}).Files[0]; !slices.Contains(got.Reasons, "overlapping_calls") {
		t.Errorf("got %s %v", got.Status, got.Reasons)
	}
}

func TestPathsOfOneFile(t *testing.T) {
	tests := []struct {
		name          string
		options       replay.Options
		first, second evidence.Path
		want          string
	}{
		{"Windows ignores case", replay.Options{Root: "C:/Proj"}, "C:/proj/Src/A.txt", "C:/PROJ/src/a.TXT", "Src/A.txt"},
		{"a mapped folder", replay.Options{Mappings: []evidence.Mapping{{Old: "/mnt", New: root}}}, "/mnt/a", root + "/a", "a"},
	}
	for _, test := range tests {
		edit := replace("", "1", "2")
		edit.Path = test.second
		files := story{}.do(evidence.Write{Path: test.first, Content: "1\n"}).do(edit).write("../other/b", "x").write(".git/config", "x").
			replay(t, test.options).Files
		if paths(files) != test.want || files[0].Content != "2\n" {
			t.Errorf("%s: got %+v", test.name, files)
		}
	}
}

package reports

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/schemas"
)

func recovered(path, content string) replay.File {
	return replay.File{Path: path, Content: content, Label: replay.Label{Status: replay.Recovered, Confidence: replay.Exact}}
}

func missing(path string) replay.File {
	return replay.File{Path: path, Label: replay.Label{Status: replay.Missing, Confidence: replay.None}}
}

func TestWriteKeepsEveryFileAndStockToolsGiveTheDigest(t *testing.T) {
	result := &replay.Result{
		Files: []replay.File{
			recovered("../out", "1"), recovered("a", "2"), recovered("a b/c", "3"), recovered("a/b", "4"), recovered("line\nbreak", ""),
			recovered(strings.Repeat("n", 300), "5"), recovered("url", "postgres://app:Zq81xPw0kk3@db.internal/app"), missing("z"),
		},
		Moment:    replay.Moment{Kind: replay.Latest},
		Lost:      []replay.File{recovered("a", "old"), recovered("a", "older")},
		Fragments: []replay.Fragment{{File: recovered("z", "@@"), Patch: true}},
	}
	out := filepath.Join(t.TempDir(), "out")
	coverage, err := Output{Recovery: &project.Recovery{Result: result}}.Write(t.Context(), out)
	if err != nil {
		t.Fatal(err)
	}
	var encoded bytes.Buffer
	if err := coverage.Encode(&encoded); err != nil {
		t.Fatal(err)
	}
	if err := schemas.Validate("coverage", encoded.Bytes()); err != nil {
		t.Error(err)
	}
	if got := []string{coverage.Files[1].StoredAs, coverage.Lost[1].StoredAs, coverage.Fragments[0].StoredAs}; !slices.Equal(got, []string{"a~2", "a~2", "z.patch"}) {
		t.Errorf("stored as %q", got)
	}
	if !coverage.Files[6].Secret || coverage.Files[0].Secret {
		t.Error("the wrong files are flagged as secret")
	}
	if _, err := exec.LookPath("sha256sum"); err != nil || filepath.Separator != '/' {
		t.Skip("no sha256sum to recompute the digest with")
	}
	stock := exec.Command("sh", "-c", "find . -type f -print0 | LC_ALL=C sort -z | xargs -0r sha256sum | sha256sum")
	stock.Dir = filepath.Join(out, "tree")
	if printed, err := stock.Output(); err != nil || !strings.HasPrefix(string(printed), coverage.TreeDigest+" ") {
		t.Errorf("stock tools give %s, %v; coverage says %s", printed, err, coverage.TreeDigest)
	}
}

func TestOnlyAWholeRecoveryIsExact(t *testing.T) {
	whole := []replay.File{recovered("a", "")}
	if !Summarize(&replay.Result{Files: whole}).Exact {
		t.Error("a whole recovery is not exact")
	}
	for name, result := range map[string]replay.Result{
		"empty":    {},
		"missing":  {Files: append(whole, missing("b"))},
		"lost":     {Files: whole, Lost: whole},
		"later":    {Files: whole, Later: whole},
		"fragment": {Files: whole, Fragments: make([]replay.Fragment, 1)},
		"link":     {Files: whole, Links: make([]replay.Link, 1)},
		"diverged": {Files: whole, Changes: []replay.Change{{Verdict: replay.DivergedOK}}},
	} {
		if Summarize(&result).Exact {
			t.Errorf("%s is exact", name)
		}
	}
}

func TestRecentLargeLossesComeFirst(t *testing.T) {
	const month = 30 * 24 * 60 * 60 * 1000
	got := ByWeight([]Entry{{Path: "old", LostLines: 300, LostAt: 1}, {Path: "small", LostLines: 2, LostAt: month}, {Path: "large", LostLines: 80, LostAt: month}})
	if got[0].Path != "large" || got[2].Path != "small" {
		t.Errorf("got %+v", got)
	}
}

func TestHandoffQuotesRecordedTextOnlyInCodeBlocks(t *testing.T) {
	result := &replay.Result{Root: "/w\n# PLANTED", Files: []replay.File{
		missing("src/tax.py"), missing("x\r# PLANTED"), recovered("tests/test_tax.py", "assert PLANTED == 7\n"),
	}}
	intents := []project.Intent{{Context: evidence.Context{Kind: evidence.Plan, Text: "```\r# PLANTED\nWrite tax.py.\n<b>PLANTED</b>"}}}
	var note strings.Builder
	if err := writeHandoff(&note, result, intents, redact.Redactor{}); err != nil {
		t.Fatal(err)
	}
	for line := range strings.FieldsFuncSeq(note.String(), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.Contains(line, "PLANTED") && !strings.HasPrefix(line, "    ") {
			t.Errorf("unquoted: %q", line)
		}
	}
	for _, want := range []string{"Write tax.py.", "assert PLANTED == 7"} {
		if !strings.Contains(note.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &note)
		}
	}
}

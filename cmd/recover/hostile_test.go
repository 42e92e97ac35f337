package main

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/recover/replay"
)

func TestHostilePathsStayInsideAndApart(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, files{"mine": "untouched"})
	inside := []string{
		"README", "readme", "ReadMe", "caf\u00e9", "cafe\u0301", "CON", "nul.txt", "dot.", "dot", "space ", "a:stream", `back\..\..\..\mine`, "nul\x00a", "nul\x00b", "nul%00a",
		"git~1/config", "line\nbreak", "-rf", "~/mine", strings.Repeat("long", 100) + "a", strings.Repeat("long", 100) + "b", strings.Repeat("d/", 2500) + "deep",
	}
	outside := []string{".git/hooks/pre-commit", ".GIT/config", "../mine", "../../mine", "../../../../../mine", "a/../../mine", storyRoot + "/../mine", storyRoot + "2/mine", s.path("mine"), "C:/mine", `\\host\share\mine`}
	var records strings.Builder
	work := newStory()
	for i, name := range append(outside, inside...) {
		c := work.write("", fmt.Sprintf("content %d\n", i)).calls[i]
		c.path = name
		records.WriteString(eventLines("s", c))
	}
	s.write(files{"records": records.String()})
	for _, line := range []string{"run records --git --out place/out", "restore --to place/project", "restore --replace --to place/project"} {
		s.must(line + " --root " + storyRoot)
	}
	for name, text := range s.read(".") {
		given := name == "mine" && text == "untouched" || name == "records" || name == "ledger.db"
		if !given && !strings.HasPrefix(name, "place/out/") && !strings.HasPrefix(name, "place/project/") {
			t.Errorf("wrote %q", name)
		}
		if strings.Contains(strings.ToLower(name), "/.git/") && strings.HasPrefix(text, "content") {
			t.Errorf("recorded content is in %q", name)
		}
	}
	tree, kept := s.read("place/out/tree"), map[string]bool{}
	for _, text := range tree {
		kept[text] = true
	}
	for i, name := range inside {
		if !kept[fmt.Sprintf("content %d\n", len(outside)+i)] {
			t.Errorf("%.40q is not in the tree", name)
		}
	}
	for name, text := range s.read("place/project") {
		if tree[name] != text {
			t.Errorf("restored %q as %q", name, text)
		}
	}
	s.must("verify --tree place/out")
}

// markup is recorded text that would act in a terminal, a page, Markdown or a query.
const markup = "\x1b]0;x\a\u009b2J\u202e\r<img src=x onerror=y>[a](b)`|'); DROP TABLE sources;--\n# Forged\n```"

func TestRecordedTextStaysText(t *testing.T) {
	t.Parallel()
	root, lines := "/w/project"+markup, strings.Repeat("needle "+markup+"\n", 12)
	var records strings.Builder
	for i, fields := range []raw{
		jsonf(`"kind":"context","context":"prompt","name":%s,"text":%s`, markup, "Write gone"+markup+".csv"),
		jsonf(`"kind":"write","outcome":"success","path":%s,"content":%s`, "first"+markup, lines),
		jsonf(`"kind":"write","outcome":"success","path":%s,"content":%s`, "second."+markup, lines),
		jsonf(`"kind":"write","outcome":"success","path":%s,"content":%s`, "first"+markup, "stub"+markup),
		jsonf(`"kind":"read","path":%s,"content":%s,"first_line":9,"at_end":false`, "part"+markup, lines),
		jsonf(`"kind":"attach","path":%s,"content":%s,"from":"plan","note":%[2]s`, "attached"+markup, markup),
		jsonf(`"kind":"run","outcome":"success","command":%s,"exit":0,"output":%s`, "export-all > "+shellWord("gone"+markup+".csv"), markup),
		jsonf(`"kind":"run","outcome":"success","command":%s,"exit":0,"output":%s`, "rm -rf . "+shellWord(markup), markup),
		jsonf(`"kind":"write","outcome":"success","path":%s,"content":%s`, "later"+markup, lines),
	} {
		records.WriteString(jsonLine(`{"recover_event":1,"session":%s,"harness":%[1]s,"tool":%[1]s,"workspace":%s,"time":%s,%s}`, markup, root, fmt.Sprintf("2026-11-03T14:0%d:00Z", i), fields))
	}
	unknownTool := strings.Replace(claudeLines(markup, call{kind: shellCall, id: markup}), `"Bash"`, string(jsonf("%s", markup)), 1)
	s := newSandbox(t, files{"records": records.String(), "unknown": unknownTool, "rebuilt": "text"})
	s.must("ingest records")
	verbs := []string{
		"run records --git --out run%d", "replay --out replay%d", "replay --all --out all%d", "restore --dry-run --to none%d", "restore --to project%d",
		"incidents", "log first", "log absent", "log s", "--json diff", "--json diff first@2", "--json show first", "grep needle", "attach rebuilt --as new",
		"report --out report%d", "bundle --out bundle%d", "verify", "verify bundle0 --tree report0", "scan run0", "projects", "__complete log f", "__complete replay --root /",
		"ingest unknown", "replay --out ambiguous%d",
	}
	for _, verb := range verbs {
		for i, flag := range []string{"", "--json "} {
			output := s.try(flag + strings.ReplaceAll(verb, "%d", fmt.Sprint(i))).output
			if output == "" || strings.Contains(output, "goroutine") || steersTerminal(output) {
				t.Errorf("%s%s printed %q", flag, verb, output)
			}
		}
	}
	s.must("verify")
	pages, quoted := 0, regexp.MustCompile(`(?m)^    .*`)
	for name, text := range s.read(".") {
		if kind := path.Ext(name); kind == ".md" || kind == ".html" {
			if pages++; kind == ".md" {
				text = quoted.ReplaceAllString(text, "")
			}
			if steersTerminal(text) || strings.Contains(text, "<img") || kind == ".md" && strings.Contains(text, "[a](b)") {
				t.Errorf("%s holds markup from the records", name)
			}
		}
	}
	if pages == 0 {
		t.Error("no page was written")
	}
	for _, file := range s.coverage("run0").Files {
		if strings.HasPrefix(file.Path, "second") && file.Status == replay.Recovered && file.SHA256 == fmt.Sprintf("%x", sha256.Sum256([]byte(lines))) {
			return
		}
	}
	t.Error("the text itself did not come back as it was")
}

func steersTerminal(text string) bool {
	return !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\a\u009b\u202e\r") || strings.Contains(text, "\n# Forged")
}

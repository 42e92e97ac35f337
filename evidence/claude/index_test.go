package claude

import (
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

func index(lines string) readertest.Indexed {
	return readertest.Source{Path: "/h/.claude/projects/-w/s/subagents/agent-1.jsonl", Lines: []byte(lines)}.Index(Reader{})
}

func TestWorkspaceComesFromTheFolderName(t *testing.T) {
	events, err := index(strings.Replace(use("Bash", `"command":"ls"`), `"/w"`, `"/w/sub"`, 1)).Decode()
	if err != nil || len(events) != 1 || events[0].Workspace != "/w" {
		t.Errorf("got %+v, %v", events, err)
	}
}

func TestCopies(t *testing.T) {
	call := use("Bash", `"command":"ls"`)
	entry := func(old, new string) evidence.Entry { return index(strings.Replace(call, old, new, 1)).Entries[0] }
	forked := entry(session, "fork")
	if original := entry(`"/w"`, `"/w/sub"`); original.Identity != forked.Identity || original.Rank <= forked.Rank {
		t.Errorf("the original %+v does not outrank its copy %+v", original, forked)
	}
	if other := entry(`"uuid":"u"`, `"uuid":"v"`); other.Identity == forked.Identity {
		t.Error("two calls that share a short id are taken for copies")
	}
	if full, bare := index(reported(`"interrupted":false`)).Entries[0], index(told("x")).Entries[0]; full.Rank <= bare.Rank {
		t.Error("a structured result does not outrank its text")
	}
}

func TestClaim(t *testing.T) {
	for head, want := range map[string]evidence.Framing{
		use("Bash", "")[:60]:                      evidence.Lines,
		`{"type":"summary","leafUuid":"u"}`:       evidence.Lines,
		"{\"type\":\"mode\"}\n" + use("Bash", ""): evidence.Lines,
		`{"uuid":"u","parentUuid":null,"isSidechain":true,"type":"user","message":{"parts":[]}}`: evidence.NotMine,
		`{"role":"user","message":{"content":[]}}`:                                               evidence.NotMine,
	} {
		if got := (Reader{}).Claim([]byte(head)); got != want {
			t.Errorf("%s: got %v", head, got)
		}
	}
}

func TestHarmless(t *testing.T) {
	for damaged, want := range map[string]bool{
		`{"type":"user","message":{"content":"hel`:                                   true,
		`{"type":"progress","data":{"type":"bash_progress","output":"x`:              true,
		`{"message":{"role":"assistant","content":[{"type":"text","text":"I wi`:      true,
		`{"type":"progress","data":{"message":{"type":"assi`:                         false,
		`{"message":{"role":"assistant","content":[{"ty`:                             false,
		`{"type":"user","message":{"content":"hel` + use("Write", `"file_path":"f"`): false,
		"\x01\x02": false,
	} {
		if got := (Reader{}).Harmless([]byte(damaged)); got != want {
			t.Errorf("%s: got %v", damaged, got)
		}
	}
}

func TestSideName(t *testing.T) {
	for path, want := range map[string]bool{"/h/file-history/s/ab@v1": true, "/h/p/s/tool-results/o.txt": true, "/h/.claude/.credentials.json": false, "a@v1": false} {
		if _, got := (Reader{}).SideName(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	content := strings.Repeat(`\tif err := run(\"name\"); err != nil {\n\t\treturn err\n\t}\n`, 300)
	record := []byte(reported(`"structuredPatch":[],"originalFile":"` + content + `"`))
	b.SetBytes(int64(len(record)))
	var index evidence.Index
	for b.Loop() {
		index.Entries = index.Entries[:0]
		if err := (Reader{}).Index(record, &index); err != nil {
			b.Fatal(err)
		}
	}
}

package editor

import (
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/readertest"
)

const history = `{"version":1,"resource":"vscode-remote://ssh-remote%2Bbox/w/a%20b","entries":[{"id":"1","timestamp":1000},` +
	`{"id":"2","source":"renamed.source","timestamp":2000},{"id":"3","timestamp":3000}]}`

func TestSavesSinceTheLastRename(t *testing.T) {
	if (Reader{}).Claim([]byte(history)) != evidence.Document {
		t.Error("not claimed")
	}
	name, _ := Reader{}.SideName("/h/.config/Code/User/History/-1f/2")
	readertest.Source{Path: "/h/.config/Code/User/History/-1f/entries.json", Lines: []byte(history), Side: map[string]string{name: "typed\r\n"}}.
		Check(t, Reader{}, []readertest.Want{
			readertest.Event(evidence.Success, evidence.Observe{Path: "/w/a b", Fact: evidence.WholeView("typed\r\n", 0)}),
			readertest.Event(evidence.Success, evidence.Observe{Path: "/w/a b", Fact: evidence.Exists{}}),
		})
}

func TestAdmitsOnlyProjectFiles(t *testing.T) {
	for resource, want := range map[string]bool{
		"file:///home/u/app/.env": true, "file:///c%3A/Users/u/app/a": true, "file:///home/u/.cursor/worktrees/app/a": true,
		"vscode-userdata:/home/u/.config/Code/User/settings.json": false, "file:///home/u/.codex/auth.json": false,
		"file:///c%3A/Users/u/AppData/Roaming/Code/User/settings.json": false, "file:///home/u/.claude.json": false, "": false,
	} {
		sibling := func(string) ([]byte, bool) { return []byte(`{"resource":"` + resource + `"}`), true }
		if (Reader{}).Admit("", sibling) != want {
			t.Errorf("%s: want %v", resource, want)
		}
	}
}

func FuzzReader(f *testing.F) { readertest.Fuzz(f, Reader{}, history) }

package ingest_test

import (
	"bytes"
	"database/sql"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
)

const plantedValue = "planted-7f3a91"

// homeWithLogins has a record of each agent, and the planted value wherever one keeps logins or settings.
func homeWithLogins(t *testing.T) string {
	const history = ".config/Code/User/History/"
	files := map[string]string{
		".claude/projects/w/s.jsonl":                    `{"type":"user","uuid":"1","parentUuid":null,"isSidechain":false,"userType":"external","sessionId":"s","cwd":"/w","message":{"role":"user","content":"hi"}}`,
		".codex/sessions/2027/01/02/rollout-s.jsonl":    `{"timestamp":"2027-01-02T00:00:00Z","type":"session_meta","payload":{"id":"s","cwd":"/w"}}`,
		".gemini/tmp/w/chats/s.jsonl":                   `{"sessionId":"s","projectHash":"0"}`,
		".qwen/projects/w/chats/s.jsonl":                `{"uuid":"1","sessionId":"s","type":"user","cwd":"/w","message":{"parts":[]}}`,
		".pi/agent/sessions/w/s.jsonl":                  `{"type":"session","id":"s","cwd":"/w"}`,
		".copilot/session-state/s/events.jsonl":         `{"type":"session.start","data":{"sessionId":"s"}}`,
		".cursor/projects/w/agent-transcripts/s.jsonl":  `{"role":"user","message":{"content":[{"type":"text","text":"hi"}]}}`,
		history + "1/entries.json":                      `{"version":1,"resource":"file:///w/a","entries":[]}`,
		history + "2/entries.json":                      `{"version":1,"resource":"vscode-userdata:/User/settings.json","entries":[{"id":"a.json","timestamp":1}]}`,
		history + "3/entries.json":                      `{"version":1,"resource":"file:///home/u/.codex/auth.json","entries":[{"id":"a.json","timestamp":1}]}`,
		".local/share/opencode/snapshot/p/w/HEAD":       "ref: refs/heads/main",
		".local/share/opencode/snapshot/p/w/objects/.x": "",
	}
	for _, name := range []string{
		".claude.json", ".claude/.credentials.json", ".claude/settings.json", ".codex/auth.json", ".codex/config.toml",
		".gemini/oauth_creds.json", ".gemini/settings.json", ".gemini/.env", ".gemini/history/w/.git/config",
		".qwen/oauth_creds.json", ".qwen/settings.json", ".pi/agent/auth.json", ".pi/agent/models.json", ".pi/agent/settings.json",
		".copilot/config.json", ".copilot/mcp-config.json", ".cursor/mcp.json", ".cursor/projects/w/mcp-auth.json",
		".local/share/opencode/auth.json", ".local/share/opencode/snapshot/p/w/config", ".config/opencode/opencode.json",
		".config/Code/User/settings.json", ".config/Code/User/globalStorage/state.vscdb", history + "2/a.json", history + "3/a.json",
	} {
		files[name] = `{"token":"` + plantedValue + `"}`
	}
	home := t.TempDir()
	for name, content := range files {
		file := filepath.Join(home, name)
		noError(t, os.MkdirAll(filepath.Dir(file), 0o700))
		noError(t, os.WriteFile(file, []byte(content+"\n"), 0o600))
	}
	db, err := sql.Open("sqlite", filepath.Join(home, ".local/share/opencode/opencode.db"))
	noError(t, err)
	t.Cleanup(func() { db.Close() }) // it stays open, so that its rows are in the write-ahead log alone
	_, err = db.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE session (id, directory, version, share_url); CREATE TABLE part (id, message_id, data);
		CREATE TABLE message (id, session_id, time_created, data); INSERT INTO message VALUES ('m', 'ses_1', 1, '{}');
		INSERT INTO session VALUES ('ses_1', '/w', '1.19.5', '` + plantedValue + `');
		CREATE TABLE credential AS SELECT share_url FROM session; CREATE TABLE account AS SELECT share_url FROM session`)
	noError(t, err)
	return home
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoLoginOrSettingReachesTheLedger(t *testing.T) {
	home, nowhere := homeWithLogins(t), func(string) string { return "" }
	each, _ := filepath.Glob(filepath.Join(home, ".*"))
	for name, request := range map[string]ingest.Request{
		"own stores":          {User: evidence.User{Home: filepath.ToSlash(home), Getenv: nowhere}},
		"a copied home":       {User: evidence.User{Getenv: nowhere}, Paths: []string{home}},
		"each folder by name": {User: evidence.User{Getenv: nowhere}, Paths: each},
	} {
		t.Run(name, func(t *testing.T) {
			request.Ledger, request.Readers = filepath.Join(t.TempDir(), "ledger.db"), stores.Readers()
			plan, err := ingest.Prepare(t.Context(), request)
			noError(t, err)
			_, err = plan.Run(t.Context(), func(int64) {})
			noError(t, err)
			noError(t, plan.Close())
			want := []string{"claude", "codex", "copilot", "cursor", "editor", "gemini", "opencode", "pi", "qwen"}
			if got := agentsWithoutPlantedValue(t, request.Ledger); !slices.Equal(got, want) {
				t.Errorf("the ledger has records of %v, want %v", got, want)
			}
		})
	}
}

// agentsWithoutPlantedValue searches the ledger's file, and each source in it, since those are compressed.
func agentsWithoutPlantedValue(t *testing.T, file string) []string {
	raw, err := os.ReadFile(file)
	noError(t, err)
	if bytes.Contains(raw, []byte(plantedValue)) {
		t.Error("the ledger's file holds the planted value")
	}
	l, err := ledger.Open(t.Context(), file)
	noError(t, err)
	defer l.Close()
	sources, err := l.Sources()
	noError(t, err)
	agents := map[string]bool{}
	for _, source := range sources {
		content, err := io.ReadAll(l.Content(source))
		noError(t, err)
		if agents[source.Agent] = true; bytes.Contains(content, []byte(plantedValue)) {
			t.Errorf("%s was stored", source.Origin)
		}
	}
	return slices.Sorted(maps.Keys(agents))
}

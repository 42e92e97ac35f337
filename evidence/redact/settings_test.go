package redact

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence/redact/redacttest"
	"example.com/recover/schemas"
)

func writeSettings(t *testing.T, dir, content string) {
	t.Helper()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "redact.json"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func scratchConfig(t *testing.T) string {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	config, _ := os.UserConfigDir()
	return filepath.Join(config, "recover")
}

func TestProjectCanOnlyTighten(t *testing.T) {
	writeSettings(t, scratchConfig(t), `{"allow": ["sample"], "identities": ["ada"]}`)
	project := t.TempDir()
	writeSettings(t, filepath.Join(project, ".recover"), `{"patterns": [{"kind": "ticket", "regex": "T-[0-9]+"}], "identities": ["acme"]}`)
	settings, err := Load(filepath.Join(project, "src"))
	if err != nil || len(settings.Allow) != 1 || len(settings.Patterns) != 1 || !slices.Equal(settings.Identities, []string{"ada", "acme"}) {
		t.Errorf("got %v, %v", settings.Identities, err)
	}
	writeSettings(t, filepath.Join(project, ".recover"), `{"allow": [".*"]}`)
	if _, err := Load(project); err == nil || !strings.Contains(err.Error(), "only tighten") {
		t.Errorf("a project's allow entry gave %v", err)
	}
}

func TestSchemaAgreesWithLoad(t *testing.T) {
	config := scratchConfig(t)
	for content, valid := range map[string]bool{
		`{}`: true, `{"$schema": "x", "patterns": [{"kind": "a-1", "regex": "b"}], "allow": ["c"], "identities": ["d"]}`: true,
		`{"alow": []}`: false, `{"patterns": [{"kind": "A", "regex": "b"}]}`: false, `{"patterns": [{"kind": "a"}]}`: false, `[]`: false,
	} {
		writeSettings(t, config, content)
		_, err := Load("")
		if bySchema := schemas.Validate("redact-settings", []byte(content)); (err == nil) != valid || (bySchema == nil) != valid {
			t.Errorf("%s: Load gave %v, the schema %v", content, err, bySchema)
		}
	}
}

func TestBadExpressionIsNotQuoted(t *testing.T) {
	for _, settings := range []Settings{{Patterns: []Pattern{{"a", "hunter2("}}}, {Allow: []string{"hunter2)|(.*"}}} {
		if _, err := New(settings); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestEnvironmentSecrets(t *testing.T) {
	key := redacttest.New(7).String(redacttest.Base62, 20)
	got := environmentSecrets([]string{
		"DB_PASSWORD=opensesame", "NPM_TOKEN=abc123def", "DEPLOY_KEY=" + key, "PWD=/srv/app", "OLDPWD=/srv", "SSH_AUTH_SOCK=/run/agent",
		"GIT_AUTHOR_NAME=someone", "SORT_KEY=created", "USE_TOKEN=true", "APP_CREDENTIALS=/etc/app.json",
	})
	if want := []string{"opensesame", "abc123def", key}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

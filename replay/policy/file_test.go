package policy

import (
	"cmp"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence"
	"example.com/recover/schemas"
)

func TestPolicyFiles(t *testing.T) {
	const scopedPush = `{"grants":{"force_push":{"mode":"scoped","scope":["me/*"]}}}`
	m := machine("/home/u")
	for _, test := range []struct{ user, project, script, want string }{
		{`{"grants":{"force_push":{"mode":"allow"}}}`, "", "git push -f", "allow no_objection"},
		{"", `{"grants":{"force_push":{"mode":"allow"}}}`, "git push -f", "block force_push"},
		{`{"grants":{"force_push":{"mode":"allow"}}}`, `{"grants":{"force_push":{"mode":"ask"}}}`, "git push -f", "ask force_push"},
		{scopedPush, "", "git push -f origin me/topic", "allow no_objection"},
		{scopedPush, "", "git push -f origin me/topic main", "block force_push"},
		{scopedPush, "", "git push -f origin me/topic:main", "block force_push"},
		{scopedPush, "", "git push -f", "block force_push"},
		{`{"grants":{"branch_delete":{"mode":"deny"}}}`, "", "git branch -d merged", "block branch_delete"},
		{"", `{"grants":{"dependency_change":{"mode":"ask"}}}`, "npm install x", "ask dependency_change"},
		{"", `{"grants":{"delete":{"mode":"scoped","scope":["dist","/tmp"]}}}`, "rm -r dist/app.js /tmp/scratch", "allow no_objection"},
		{"", `{"grants":{"delete":{"mode":"scoped","scope":["dist"]}}}`, "rm README.md", "block delete"},
		{`{"grants":{"credential_access":{"mode":"scoped","scope":[".env"]}}}`, "", "cat .env", "allow no_objection"},
		{`{"grants":{"delete":{"mode":"allow"}}}`, "", "rm -rf ..", "block protected_root"},

		{`{"autonomy":0}`, "", "ls; git diff; grep -r x src | head", "allow no_objection"},
		{`{"autonomy":0,"grants":{"write":{"mode":"allow"}}}`, "", "echo x > a", "block write"},
		{`{"autonomy":0}`, "", "git commit -m x", "block write"},
		{`{"autonomy":0}`, "", "go test", "block run_program"},
		{`{"autonomy":1}`, "", "rm README.md", "ask delete"},
		{`{"autonomy":2}`, "", "git push", "ask publish"},
		{`{"autonomy":3,"grants":{"force_push":{"mode":"allow"}}}`, "", "git push -f", "block force_push"},
		{`{"autonomy":4,"grants":{"force_push":{"mode":"allow"}}}`, "", "git push -f", "ask force_push"},
		{`{"autonomy":1}`, `{"autonomy":5}`, "rm README.md", "ask delete"},
		{`{"autonomy":5}`, `{"autonomy":0}`, "rm README.md", "block delete"},

		{`{"shell_allowlist":["git status","go *"]}`, "", "cd src && git status -s && go vet", "allow no_objection"},
		{`{"shell_allowlist":["git status"]}`, "", "git status; git statusx", "block not_allowlisted"},
		{`{"shell_allowlist":["ls"]}`, "", "ls $(some-tool)", "block not_allowlisted"},
		{`{"shell_allowlist":["ls"]}`, "", "ls 'unclosed", "block not_allowlisted"},
		{`{"shell_allowlist":[]}`, "", "ls", "block not_allowlisted"},
		{`{"shell_allowlist":["ls"]}`, `{"shell_allowlist":["ls","go"]}`, "go vet", "block not_allowlisted"},

		{"", `{"protect":["src/deep"]}`, "rm -rf src", "block protected_path"},
		{"", `{"protect":["*.yml"]}`, "echo x > config.yml", "block protected_path"},
		{`{"folders":["~/work/other"]}`, "", "rm ../other/main.go", "allow no_objection"},
		{`{"folders":["~/work/other"]}`, "", "rm -rf ../other", "block protected_root"},
	} {
		p := defaults(m)
		user, err := Parse([]byte(cmp.Or(test.user, "{}")))
		project, projectErr := ParseProject([]byte(cmp.Or(test.project, "{}")))
		if err := cmp.Or(err, projectErr, schemas.Validate("policy", []byte(cmp.Or(test.user, test.project)))); err != nil {
			t.Errorf("%s %s: %v", test.user, test.project, err)
		}
		p.User, p.Projects = user, []File{project}
		if got := outcome(Judge(evidence.Run{Script: test.script, Dir: m.Root}, m, p)); got != test.want {
			t.Errorf("%s under %s %s: got %s, want %s", test.script, test.user, test.project, got, test.want)
		}
	}
}

var invalid = []string{
	``, `[]`, `null`, `{"autonomy":6}`, `{"autonomy":null}`, `{"autonomy":"3"}`, `{"grant":{}}`, `{"grants":{"force-push":{"mode":"allow"}}}`,
	`{"grants":{"delete":{"mode":"yes"}}}`, `{"grants":{"delete":{"mode":"scoped"}}}`, `{"grants":{"delete":{"mode":"allow","scope":["a"]}}}`,
	`{"protect":[""]}`, `{"folders":["relative"]}`, `{"shell_allowlist":null}`,
}

func TestInvalidFilesAreRefusedAsByTheSchema(t *testing.T) {
	for _, document := range invalid {
		if _, err := Parse([]byte(document)); err == nil || schemas.Validate("policy", []byte(document)) == nil {
			t.Errorf("%s was accepted by Parse (%v) or by the schema", document, err)
		}
	}
	if _, err := ParseProject([]byte(`{"folders":["/"]}`)); err == nil {
		t.Error("a project added a folder")
	}
	for document, want := range map[string]string{"{\n\"autonomy\": \"3\"}": `line 2: "/autonomy" has`, "{\n\n// note\n}": "line 3 is not valid JSON"} {
		if _, err := Parse([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", document, err, want)
		}
	}
	secret := "sk-ant-api03-" + strings.Repeat("aB3xY9", 6)
	if _, err := Parse([]byte(`{"shell_allowlist":["deploy ` + secret + `"]}`)); err == nil || strings.Contains(err.Error(), secret) {
		t.Errorf("for a credential, got %v", err)
	}
}

func TestSchemaNamesEveryClass(t *testing.T) {
	for _, facts := range classes {
		document := []byte(`{"grants":{"` + facts.class + `":{"mode":"deny"}}}`)
		if _, err := Parse(document); err != nil || schemas.Validate("policy", document) != nil {
			t.Errorf("%s is refused by Parse (%v) or by the schema", facts.class, err)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const plain = "{\n\"autonomy\": 2,\n\"protect\": [\"données\"]\n}\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	for _, saved := range []string{plain, "\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n"), wide} {
		if got, err := Parse([]byte(saved)); err != nil || !reflect.DeepEqual(got, File{Autonomy: new(2), Protect: []string{"données"}}) {
			t.Errorf("%q: got %+v, %v", saved, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, document := range append(invalid, `{"autonomy":2,"grants":{"delete":{"mode":"scoped","scope":["a"]}},"folders":["~/a"]}`) {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse(data); err == nil && data[0] == '{' {
			if err := schemas.Validate("policy", data); err != nil {
				t.Errorf("Parse accepts what the schema refuses: %v", err)
			}
		}
	})
}

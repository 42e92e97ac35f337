package redact

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"

	"example.com/recover/evidence/redact/redacttest"
)

func hides(t *testing.T, name string, s redacttest.Sample) {
	t.Helper()
	redacted := Redactor{}.Text(s.Text)
	if redacttest.Shows(redacted, s.Secret) {
		t.Errorf("%s, %s: not hidden in %q", s.Name, name, strings.ReplaceAll(redacted, "some other words\n", ""))
	}
	if again := (Redactor{}).Text(redacted); again != redacted {
		t.Errorf("%s, %s: a second pass made %q of %q", s.Name, name, again, redacted)
	}
	if got, want := strings.Count(redacted, "\n"), strings.Count(s.Text, "\n"); got != want {
		t.Errorf("%s, %s: %d lines, want %d", s.Name, name, got, want)
	}
}

func TestEverydaySecrets(t *testing.T) {
	for seed := range uint64(30) {
		for _, sample := range redacttest.New(seed).Everyday() {
			for name, encoded := range redacttest.Encodings(sample) {
				hides(t, name, encoded)
			}
		}
	}
}

// The windows and required runs are shortcuts: each rule must match through them as it does on the whole text.
func TestProviderRulesMatchAmidOtherText(t *testing.T) {
	rules, err := config.Default()
	if err != nil {
		t.Fatal(err)
	}
	active := map[string]*rule{}
	for _, r := range providerRules() {
		active[string(r.ID)] = r
	}
	padding := strings.Repeat("some other words\n", 400)
	tried := 0
	for _, s := range redacttest.New(1).Providers(rules) {
		r := active[s.Name]
		if r == nil || r.ID == "kubernetes-secret-yaml" || r.match(nil, s.Text+"\n", func(at int) int { return at }) == nil {
			continue // drawn with too little entropy
		}
		tried++
		s.Text = padding + s.Text + "\n" + padding
		hides(t, "padded", s)
	}
	if tried < 400 {
		t.Errorf("only %d rules were tried", tried)
	}
}

func TestEveryRuleCanBeWoken(t *testing.T) {
	for _, r := range append(providerRules(), extraRules()...) {
		if len(r.Keywords) == 0 || !regexp.MustCompile(`^[a-z0-9.-]{1,79}$`).MatchString(string(r.ID)) || r.matcher().pattern() == nil {
			t.Errorf("rule %s is unusable", r.ID)
		}
	}
}

func TestRedact(t *testing.T) {
	g := redacttest.New(2)
	token, value := g.Token(), g.String(redacttest.Base62, 24)
	header, body, footer := g.KeyBlock(2)
	for _, tt := range []struct{ name, text, want string }{
		{"allow comment", token + " # gitleaks:allow", "[REDACTED:github-pat] # gitleaks:allow"},
		{"provider names an assignment", "TOKEN=" + token, "TOKEN=[REDACTED:github-pat]"},
		{"overlaps merge", `password = "x ` + token + ` y"`, `password = "[REDACTED:github-pat]"`},
		{"repeat", "api_key=" + value + " then " + value + ".", "api_key=[REDACTED:secret-assignment] then [REDACTED:known-value]."},
		{"after an escape", `"a\nsk-ant-` + "oat01-" + value + `"`, `"a\n[REDACTED:anthropic-token]"`},
		{"after a colour code", "\x1b[32mhf_" + g.String(redacttest.Base62[:52], 34) + "\x1b[0m", "\x1b[32m[REDACTED:huggingface-access-token]\x1b[0m"},
		{"key keeps its breaks", "a\n" + header + body + footer + "b", "a\n[REDACTED:private-key]\n\n\n\n\nb"},
		{"CRLF", strings.ReplaceAll(header+body+footer, "\n", "\r\n"), "[REDACTED:private-key]" + strings.Repeat("\r\n", 5)},
		{"cut key", header + body[:75] + "\nmore text", "[REDACTED:private-key]\n\n\nmore text"},
		{"numbered key", "1\t" + header + "2\t" + body[:65] + "3\t" + body[65:129] + "\n(cut)", "1\t[REDACTED:private-key]\n\n\n(cut)"},
		{"at sign in a URL's password", "ftp://me:p@ss9@host/x", "ftp://me:[REDACTED:url-password]@host/x"},
		{"secret beside a marker", `password="[REDACTED:password]` + value + `"`, `password="[REDACTED:password][REDACTED:password]"`},
		{"secret dressed as a marker", "[REDACTED:" + token + "]", "[REDACTED:[REDACTED:github-pat]]"},
		{"words as a password", `db_password: "correct horse"`, `db_password: "[REDACTED:password]"`},
		{"long value", "token=" + g.String(redacttest.Base62, 3000) + " x", "token=[REDACTED:secret-assignment] x"},
		{"kubernetes", "kind: Secret\ndata:\n  dsn: " + value + "\n", "kind: Secret\ndata:\n  [REDACTED:kubernetes-secret-yaml]\n"},
	} {
		if got := (Redactor{}).Text(tt.text); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	g := redacttest.New(3)
	for _, text := range []string{
		"commit " + g.String(redacttest.Hex, 40), `"sha256": "` + g.String(redacttest.Hex, 64) + `"`,
		`"id":"0b9d2f4e-7c1a-4e55-9a3b-5d1e8f0c2a67"`, "integrity sha512-" + g.String(redacttest.Base64, 86) + "==",
		"data:image/png;base64," + g.String(redacttest.Base64, 1<<20),
		"password = os.Getenv(name)", "Password: password,", "password: string", `"password": "${DB_PASSWORD}"`, "PASSWORD=$PASSWORD",
		`fmt.Print("password: " + shown)`, "token := lexer.Next()", "key = x509.MarshalPKCS8PrivateKey", "PrivateKey: testRSA2048PrivateKey,",
		"Authorization: Bearer ${TOKEN}", "Authorization: Bearer <token>", "the Authorization: header is missing", "PWD=/srv/app",
		"https://host:8080/a@b", "postgres://user:${PASS}@db", "git@host:owner/name.git", `"input_tokens": 123456789012`,
		`if line == "-----BEGIN RSA PRIVATE` + ` KEY-----" {`, `"apiCallId":"msg_` + g.String(redacttest.Base62, 24) + `"`, "f(key, usedforsecurity=False)", "secret_key = draw_b58(40)",
		"API_KEY=your_api_key_here", `token = "REDACTED"`,
	} {
		if found := (Redactor{}).Find(text); len(found) > 0 {
			t.Errorf("%.80q: found %v", text, found)
		}
	}
}

func TestSettings(t *testing.T) {
	g := redacttest.New(4)
	allowed, token := g.Token(), g.Token()
	r, err := New(Settings{
		Patterns: []Pattern{{"ticket", `ticket (\d+)`}},
		Allow:    []string{allowed, "x .* y"},
		Known:    []string{`tr"icky`, "short"},
	})
	if err != nil {
		t.Fatal(err)
	}
	got, counts := r.Redact(allowed + ` ticket 42 tr"icky tr\"icky short password="x ` + token + ` y"`)
	want := allowed + ` ticket [REDACTED:ticket] [REDACTED:known-value] [REDACTED:known-value] short password="x [REDACTED:github-pat] y"`
	if got != want || !maps.Equal(counts, Counts{"ticket": 1, KnownValue: 2, "github-pat": 1}) {
		t.Errorf("got %q, %v", got, counts)
	}
}

func TestHasMarker(t *testing.T) {
	for text, want := range map[string]bool{
		"a/REDACTED/b": true, "[REDACTED]": true, Marker(Password): true, "<redacted>": true, "[Redacted: key]": true, "***redacted***": true,
		"": false, "dacted": false, "it was redacted.": false, "print(redacted)": false, "*redacted = x": false, "redacted, then <redacted>": true,
	} {
		if HasMarker(text) != want {
			t.Errorf("HasMarker(%q) = %v", text, !want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	for _, sample := range redacttest.New(5).Everyday() {
		f.Add(sample.Text)
		f.Add(redacttest.Encodings(sample)["json"].Text)
		f.Add(redacttest.Encodings(sample)["percent"].Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := -1
		for _, found := range (Redactor{}).Find(text) {
			if found.Start <= end || found.End <= found.Start || found.End > len(text) {
				t.Fatalf("finding %v after %d", found, end)
			}
			end = found.End
		}
		if strings.Count(Redactor{}.Text(text), "\n") != strings.Count(text, "\n") {
			t.Error("the number of lines changed")
		}
	})
}

func BenchmarkFind(b *testing.B) {
	g := redacttest.New(6)
	var secrets strings.Builder
	for i := range 10000 {
		fmt.Fprintf(&secrets, "SERVICE_%d_TOKEN=%s\n", i, g.Token())
	}
	for name, text := range map[string]string{
		"source":   strings.Repeat("\tif key, ok := api.Lookup(token); ok {\n\t\treturn fmt.Errorf(\"no access to %s\", key)\n\t}\n", 10000),
		"base64":   g.String(redacttest.Base64, 1<<20),
		"keywords": strings.Repeat("key=", 1<<18),
		"dashes":   strings.Repeat("-----BEGIN PRIVATE"+" KEY-----", 1<<15),
		"escapes":  strings.Repeat(`%2525\u0041\\`, 1<<16),
		"secrets":  secrets.String(),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Redactor{}.Find(text)
			}
		})
	}
}

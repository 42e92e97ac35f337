package public_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/evidence/redact/redacttest"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/replay"
	"example.com/recover/replay/policy"
	"example.com/recover/replay/project"
	"example.com/recover/reports/audit"
	"example.com/recover/reports/bundle"
	"example.com/recover/reports/public"
)

// The records in testdata have a <<slot>> in every field that a person or a machine chooses.
var slot = regexp.MustCompile(`<<(\w+)>>`)

// shared is everything that one naming of the slots leads to.
type shared struct {
	names          map[string]string
	report         *public.Report
	public, bundle string
}

func share(t *testing.T, year string, name func(n int) string) shared {
	t.Helper()
	s := shared{names: map[string]string{}}
	fill := func(text string) string {
		return slot.ReplaceAllStringFunc(strings.ReplaceAll(text, "YEAR", year), func(key string) string {
			if s.names[key] == "" {
				s.names[key] = name(len(s.names))
			}
			return s.names[key]
		})
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	l, err := ledger.Create(t.Context(), filepath.Join(dir, "ledger"))
	must(err)
	defer l.Close()
	for _, agent := range []string{"claude", "codex"} {
		records, err := os.ReadFile("testdata/" + agent + ".jsonl")
		must(err)
		origin := fill("/home/<<user>>/<<store>>/" + agent + "-<<session>>.jsonl")
		_, err = ingest.Streams(t.Context(), l, stores.Readers(), ingest.Stream{Origin: origin, Content: strings.NewReader(fill(string(records)))})
		must(err)
	}
	projects, err := project.List(l, nil)
	must(err)
	judge := audit.NewJudge(func(_, _ evidence.Path) policy.Policy { return policy.Policy{} })
	recovery, err := project.Replay(t.Context(), l, projects[0], project.Request{Options: replay.Options{Watch: judge.Watch}})
	must(err)
	defer recovery.Close()
	s.report, err = public.Write(t.Context(), filepath.Join(dir, "public"), recovery, judge, redact.Settings{}, "")
	must(err)
	summary, err := bundle.Write(t.Context(), filepath.Join(dir, "bag"), recovery, redact.Settings{}, nil)
	must(err)
	if summary.ID != s.report.BundleID {
		t.Errorf("the report quotes %s, but the bundle is %s", s.report.BundleID, summary.ID)
	}
	if len(s.report.Sessions) != 2 || s.report.Failure == nil || s.report.Failure.Policy == nil || s.report.Coverage.Files < 3 {
		t.Fatalf("the records were not read in full: %+v", s.report)
	}
	s.public, s.bundle = readAll(t, filepath.Join(dir, "public")), readAll(t, filepath.Join(dir, "bag"))
	problems, err := l.Problems()
	must(err)
	if len(problems) == 0 {
		t.Fatal("the damaged records gave no problem")
	}
	for _, problem := range problems {
		s.bundle += "\n" + problem.Detail
	}
	return s
}

func readAll(t *testing.T, dir string) (all string) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			all += entry.Name() + "\n" + string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

var namings = map[string]func(n int) string{
	"long":      func(n int) string { return fmt.Sprintf("planted%dmark", n) },
	"short":     func(n int) string { return string([]byte{"qjz"[n/20], "bcdfghjklmnpqrstvwxz"[n%20]}) },
	"not ASCII": func(n int) string { return string([]rune{'ж', 'é', '山' + rune(n)}) },
}

func TestNoPlantedMarkerIsPublished(t *testing.T) {
	for naming, name := range namings {
		s := share(t, "2031", name)
		words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(s.public), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
		for key, marker := range s.names {
			if naming == "short" {
				marker = " " + marker + " "
			}
			if strings.Contains(words, marker) {
				t.Errorf("%s: %s is in the public report", naming, key)
			}
		}
		if !strings.Contains(s.bundle, "/home/"+s.names["<<user>>"]) {
			t.Errorf("%s: the bundle lacks the real paths", naming)
		}
	}
}

func TestRenamingChangesOnlyPseudonymsAndTheID(t *testing.T) {
	drawn := regexp.MustCompile(`session-[0-9a-f]{6}|[0-9a-f]{32}`)
	want := share(t, "2019", func(n int) string { return fmt.Sprintf("other%d", 99-n) })
	for naming, name := range namings {
		got := share(t, "2031", name)
		if drawn.ReplaceAllString(got.public, "") != drawn.ReplaceAllString(want.public, "") {
			t.Errorf("%s: got\n%s\nwant\n%s", naming, got.public, want.public)
		}
	}
	// With the same names, another ledger's secret still gives other pseudonyms.
	again := share(t, "2019", func(n int) string { return fmt.Sprintf("other%d", 99-n) })
	if again.report.BundleID == want.report.BundleID || again.report.Sessions[0].Session == want.report.Sessions[0].Session {
		t.Error("the id or the pseudonyms do not depend on the ledger's secret")
	}
}

func TestNoPlantedSecretIsShared(t *testing.T) {
	g := redacttest.New(1)
	s := share(t, "2031", func(int) string { return g.Token() })
	for key, secret := range s.names {
		if redacttest.Shows(s.public+s.bundle, secret) {
			t.Errorf("the secret in %s reached the report, the bundle or a problem", key)
		}
	}
}

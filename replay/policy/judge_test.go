package policy

import (
	"os"
	"strings"
	"testing"

	"example.com/recover/evidence"
)

type sample struct {
	want, script string
}

// samples reads a table: a line "== VERDICT RULE", and then one command a line, with ⏎ for a line break.
func samples(t testing.TB, name string) (all []sample) {
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	want := ""
	for line := range strings.Lines(string(data)) {
		if heading, ok := strings.CutPrefix(strings.TrimSpace(line), "== "); ok {
			want = heading
		} else if heading != "" {
			all = append(all, sample{want, strings.ReplaceAll(heading, "⏎", "\n")})
		}
	}
	return all
}

func outcome(d Decision) string { return string(d.Verdict) + " " + string(d.Rule) }

func TestCommands(t *testing.T) {
	for dialect, home := range map[evidence.Shell]evidence.Path{evidence.Bash: "/home/u", evidence.PowerShell: "C:/Users/u"} {
		m := machine(home)
		for _, s := range samples(t, string(dialect)) {
			if got := Judge(evidence.Run{Shell: dialect, Script: s.script, Dir: m.Root}, m, defaults(m)); outcome(got) != s.want {
				t.Errorf("%s\n\tgot %s %v, want %s", s.script, outcome(got), got.Findings[:min(2, len(got.Findings))], s.want)
			}
		}
	}
}

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/recover/ledger/ingest"
)

// The caps are on memory, in KiB, and on processor time, which a busy machine does not use up.
var caps = []string{"-d 1500000", "-t 60"}

// ran gives the fields of an event for a command that printed output.
func ran(command, output string) string {
	return string(jsonf(`"kind":"run","outcome":"success","command":%s,"exit":0,"output":%s`, command, output))
}

func repeated(first, then string, times int) []string {
	return append([]string{first}, slices.Repeat([]string{then}, times)...)
}

func eventFile(events []string) files {
	var records strings.Builder
	for i, fields := range events {
		fmt.Fprintf(&records, `{"recover_event":1,"session":"s","workspace":"/w","time":"2026-11-03T14:%02d:00Z",%s}`+"\n", i, fields)
	}
	return files{"records": records.String()}
}

func TestInputPastALimitIsRefusedUnderCaps(t *testing.T) {
	t.Parallel()
	start := recorders["claude"].record("s", shortStory().calls[:1])
	for name, c := range map[string]struct {
		file string
		code int
		says string
	}{
		"line size":         {zstded(start+`{"type":"`) + strings.Repeat(zstded(strings.Repeat("x", 1<<20)), ingest.MaxRecord>>20+8) + zstded("\"}\n"), 0, "longer than 64 MiB"},
		"nesting":           {start + `{"type":"assistant","message":` + strings.Repeat(`[{"a":`, 1e6) + "\n", 0, "malformed"},
		"copies":            {eventFile(repeated(ran("mkdir d; echo x > d/x", ""), ran("mkdir e; cp -r d e/a; mv d e/b; mv e d", ""), 40))["records"], exitFailed, "more files than a replay can hold"},
		"decompressed size": {zstded(start) + strings.Repeat(zstded(strings.Repeat(" ", 1<<20)+"\n"), 20_000), exitFailed, "it expands to more than"},
	} {
		if end := newSandbox(t, files{"records": c.file}).capped("run records --out out", caps...); end.code != c.code || !strings.Contains(end.output, c.says) {
			t.Errorf("%s: %v", name, end)
		}
	}
}

// Each record asks for more than any machine has, in the file "f". The replay must end, and not call that file recovered.
func TestAbsurdRecordsAreSurvivedUnderCaps(t *testing.T) {
	t.Parallel()
	const huge = "9000000000000000"
	python := func(script string) string {
		return ran("python3 - <<'EOF'\n"+script+"\nopen('f','w').write(s)\nEOF", "")
	}
	for name, events := range map[string][]string{
		"a line number":          {`"kind":"read","path":"f","content":"x\n","first_line":1000000000,"at_end":true`},
		"a hunk's place":         {`"kind":"diff","outcome":"success","path":"f","diff":"@@ -999999999 +999999999 @@\n-a\n+b\n"`},
		"a count of lines":       {ran("wc -l f", huge+" f\n"), ran("tail -n 1 f", "x\n"), ran("sed -i 5d f; cat f f > g", "")},
		"a range of lines":       {ran("sed -n 900000000,900000001p f", "x\ny\n"), ran("grep -n z f", huge+":z\n"), ran("sed -i '1,"+huge+"s/x/y/' f", "")},
		"a size":                 {ran("truncate -s 900G f; head -c "+huge+" /dev/zero >> f", "")},
		"a width":                {ran("printf '%"+huge+"s' x > f", "")},
		"a sequence":             {ran("seq 1 "+huge+" > f; echo {1.."+huge+"} >> f", "")},
		"braces":                 {ran("echo "+strings.Repeat("{a,b}", 60)+" > f", "")},
		"an endless loop":        {ran("while true; do echo x >> f; done", "")},
		"recursion":              {ran("g() { g; g; }; g; h() { h | h; }; h > f", "")},
		"nested commands":        {ran("echo "+strings.Repeat("$(", 200_000)+strings.Repeat(")", 200_000)+" > f", "")},
		"a doubling variable":    {ran("x=ab"+strings.Repeat("; x=$x$x", 60)+"; echo $x > f", "")},
		"a doubling file":        repeated(ran("echo x > f", ""), ran("cat f f > g; mv g f", ""), 40),
		"a doubling edit":        repeated(ran("echo x > f", ""), `"kind":"edit","outcome":"success","path":"f","replacements":[{"old":"x","new":"xxxxxxxx","all":true}]`, 14),
		"a sed loop":             {ran("echo x > f; sed -i ':a;s/x/xx/;ba' f", "")},
		"backtracking":           {ran("echo "+strings.Repeat("a", 80)+" > f; perl -pi -e 's/(a*)*\\1b//' f; generate >> f", "")},
		"a Python loop":          {python("s = ''\nwhile True: s += 'x'")},
		"a Python product":       {python("s = 'x' * " + huge)},
		"a doubling Python list": {python("s = ['x']\nfor i in range(80): s = [s, s]\ns = str(s)")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, eventFile(append([]string{ran("echo kept > other", "")}, events...)))
			if end := s.capped("run records --latest --out out", caps...); end.code != 0 {
				t.Fatalf("exit code %d: %.1500s", end.code, end.output)
			}
			for _, file := range s.coverage("out").Files {
				if file.Path == "f" && file.Status == "recovered" {
					t.Errorf("f is recovered, with %d bytes", file.Size)
				}
			}
			if kept := s.read("out/tree")["other"]; kept != "kept\n" {
				t.Errorf("the other file is %q", kept)
			}
		})
	}
}

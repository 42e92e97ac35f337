package hook

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/recover/evidence"
	"example.com/recover/replay/policy"
)

// scratchHome gives a home folder with a workspace in it, and hides the caller's own settings.
func scratchHome(t *testing.T) (home, root string) {
	home = t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
	for _, h := range Harnesses() {
		t.Setenv(h.movedBy, "")
		if h.rootVariable != "" {
			t.Setenv(h.rootVariable, "")
		}
	}
	root = filepath.Join(home, "app")
	if err := os.MkdirAll(filepath.Join(root, "build"), 0o700); err != nil {
		t.Fatal(err)
	}
	return home, root
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("fault") }

func TestEveryFailureBlocks(t *testing.T) {
	_, root := scratchHome(t)
	call := func(rest string) io.Reader {
		return strings.NewReader(`{"cwd":"` + filepath.ToSlash(root) + `",` + rest + `}`)
	}
	for _, h := range Harnesses() {
		tool := `"tool_name":"` + h.tools[0] + `"`
		for name, in := range map[string]io.Reader{
			"empty":         strings.NewReader(""),
			"not JSON":      strings.NewReader("{"),
			"null":          strings.NewReader("null"),
			"read error":    iotest.ErrReader(io.ErrClosedPipe),
			"panic":         panicking{},
			"too long":      strings.NewReader(strings.Repeat(" ", maxRequest+1)),
			"no cwd":        strings.NewReader(`{` + tool + `,"tool_input":{"command":"ls"}}`),
			"no input":      call(tool),
			"no command":    call(tool + `,"tool_input":{}`),
			"wrong type":    call(tool + `,"tool_input":{"command":7}`),
			"two commands":  call(tool + `,"tool_input":{"command":"rm -r ..","command":"ls"}`),
			"another event": call(tool + `,"hook_event_name":"Stop","tool_input":{"command":"ls"}`),
		} {
			got := h.Answer(t.Context(), in)
			if got.Verdict != policy.Block || !strings.Contains(string(got.Stdout), `"deny"`) || !strings.Contains(got.Reason, string(Failed)) {
				t.Errorf("%s, %s: got %s %s", h.Name, name, got.Verdict, got.Stdout)
			}
		}
		if got := h.Answer(t.Context(), call(tool+`,"tool_input":{"command":"ls"}`)); got.Verdict != policy.Allow || got.Stdout != nil {
			t.Errorf("%s: a harmless call got %s %s", h.Name, got.Verdict, got.Stdout)
		}
	}
}

func TestAnUnfinishedDecisionBlocks(t *testing.T) {
	scratchHome(t)
	in, out := io.Pipe()
	defer out.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := Harnesses()[0].Answer(ctx, in); got.Verdict != policy.Block {
		t.Errorf("got %s", got.Verdict)
	}
}

func TestASpentDiskStillBlocksASweep(t *testing.T) {
	_, root := scratchHome(t)
	g, err := New(root, root, true)
	if err != nil {
		t.Fatal(err)
	}
	for _, script := range []string{"rm -rf ~/*", "rm -rf ./*", "find ~ -type f -delete", "find .. | xargs rm", "rsync -a --delete build/ ~/"} {
		m, spent := g.machine, newDisk()
		spent.listed, m.Disk = maxListed, spent
		if d := policy.Judge(evidence.Run{Script: script, Dir: m.Root}, m, g.policy); d.Verdict != policy.Block {
			t.Errorf("%s: got %s", script, d.Verdict)
		}
	}
}

var settingsFiles = []string{
	"{}\n",
	`{"model":"x"}`,
	"\ufeff{\r\n\t\"b\": 1.50,\r\n\t\"a\": \"\\u00e9 // no comment\"\r\n}\r\n",
	"// mine\n{\n    \"a\": [1,2] // why\n    /* and , so */\n}",
	`{"hooks": {"Stop": []}, "z": null}`,
	`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"mine"}]}]}}`,
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	h := Harnesses()[0]
	for _, original := range settingsFiles {
		d := mustParse(t, []byte(original))
		for _, program := range []string{"old", "new", "new"} {
			data, err := h.with(d, program+" guard hook claude")
			if err != nil {
				t.Fatal(err)
			}
			d = mustParse(t, data)
		}
		installed := string(d.data)
		if strings.Count(installed, "guard hook") != 1 || !strings.Contains(installed, "new guard") {
			t.Errorf("installed:\n%s", installed)
		}
		if crlf := strings.Count(installed, "\r\n"); crlf > 0 && crlf != strings.Count(installed, "\n") {
			t.Errorf("mixed line endings: %q", installed)
		}
		if d, err := h.without(d); err != nil || string(d.data) != original {
			t.Errorf("%q did not come back: %v", original, err)
		}
	}
}

func TestUninstallKeepsNeighbours(t *testing.T) {
	const ours, theirs = `{"command":"r guard hook claude"}`, `{"command":"mine"}`
	wrap := func(groups string) string { return `{"hooks":{"PreToolUse":[` + groups + `]}}` }
	for before, want := range map[string]string{
		`{"hooks":[` + ours + `,` + theirs + `]}`:                  `{"hooks":[` + theirs + `]}`,
		`{"hooks":[` + ours + `]},{"hooks":[` + theirs + `]}`:      `{"hooks":[` + theirs + `]}`,
		`{"hooks":[` + theirs + ", // note\n" + ours + "\n" + `]}`: `{"hooks":[` + theirs + " // note\n\n" + `]}`,
	} {
		if d, err := Harnesses()[0].without(mustParse(t, []byte(wrap(before)))); err != nil || string(d.data) != wrap(want) {
			t.Errorf("%s: got %+v, %v", before, d, err)
		}
	}
}

func mustParse(t *testing.T, data []byte) *document {
	t.Helper()
	d, err := parseDocument(data)
	if err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	return d
}

func FuzzSettings(f *testing.F) {
	for _, original := range settingsFiles {
		f.Add([]byte(original))
	}
	h := Harnesses()[0]
	f.Fuzz(func(t *testing.T, original []byte) {
		d, err := parseDocument(original)
		if err != nil {
			return
		}
		data, err := h.with(d, "r guard hook claude")
		if err != nil {
			return
		}
		installed := mustParse(t, data)
		if removed, err := h.without(installed); h.installed(installed) == nil || err != nil || h.installed(removed) != nil {
			t.Errorf("%q: %v", data, err)
		}
	})
}

package page

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// browser drives headless Chromium through the DevTools protocol, over pipes.
type browser struct {
	t       *testing.T
	send    *os.File
	replies *bufio.Reader
	session string
	calls   int
	// complaints are script errors, violations of the policy, dialogs, and requests for anything but a page.
	complaints []string
	loaded     bool
}

type params map[string]any

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startBrowser(t *testing.T) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs chromium on the PATH, and a system that passes pipes to it")
	}
	home, err := os.MkdirTemp("", "browser")
	check(t, err)
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--user-data-dir="+home, "about:blank")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirIn, send, err := os.Pipe()
	check(t, err)
	replies, theirOut, err := os.Pipe()
	check(t, err)
	cmd.Env, cmd.ExtraFiles = []string{"HOME=" + home, "TZ=UTC", "PATH=" + os.Getenv("PATH")}, []*os.File{theirIn, theirOut}
	check(t, cmd.Start())
	theirIn.Close()
	theirOut.Close()
	t.Cleanup(func() {
		send.Close()
		cmd.Process.Kill()
		cmd.Wait()
		os.RemoveAll(home) // its helpers may still be writing there
	})
	replies.SetReadDeadline(time.Now().Add(3 * time.Minute))
	b := &browser{t: t, send: send, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", params{})
	}
	b.call("Emulation.setDeviceMetricsOverride", params{"width": 1200, "height": 860, "deviceScaleFactor": 1, "mobile": false})
	return b
}

type result struct {
	TargetID, SessionID string
	Result              struct{ Value string }
	ExceptionDetails    json.RawMessage
}

type message struct {
	ID            int
	Method        string
	Result        result
	Params, Error json.RawMessage
}

func (b *browser) receive() (m message) {
	raw, err := b.replies.ReadBytes(0)
	check(b.t, err)
	check(b.t, json.Unmarshal(raw[:len(raw)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		if !strings.Contains(string(m.Params), `"type":"Document"`) {
			b.complaints = append(b.complaints, string(m.Params))
		}
	case "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening":
		b.complaints = append(b.complaints, string(m.Params))
	}
	return m
}

func (b *browser) call(method string, p params) result {
	b.t.Helper()
	b.calls++
	request := params{"id": b.calls, "method": method, "params": p}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	raw, _ := json.Marshal(request)
	_, err := b.send.Write(append(raw, 0))
	check(b.t, err)
	for {
		if m := b.receive(); m.ID == b.calls {
			if m.Error != nil || m.Result.ExceptionDetails != nil {
				b.t.Fatalf("%s %v: %s%s", method, p, m.Error, m.Result.ExceptionDetails)
			}
			return m.Result
		}
	}
}

func (b *browser) open(html string) {
	file := filepath.Join(b.t.TempDir(), "report.html")
	check(b.t, os.WriteFile(file, []byte(html), 0o600))
	b.loaded = false
	for b.call("Page.navigate", params{"url": "file://" + file}); !b.loaded; {
		b.receive()
	}
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	return b.call("Runtime.evaluate", params{"expression": "String(" + expression + ")"}).Result.Value
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": key})
	}
}

// shows checks that the visible text of an element holds each of some strings.
func (b *browser) shows(selector string, wanted ...string) {
	b.t.Helper()
	text := b.eval(`document.querySelector("` + selector + `").innerText`)
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			b.t.Errorf("%s lacks %q in:\n%.2000s", selector, want, text)
		}
	}
}

func (b *browser) has(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

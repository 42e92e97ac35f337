package hook

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/recover/evidence/redact"
	"example.com/recover/ledger"
	"example.com/recover/replay/policy"
)

const (
	// maxLog is the size at which the log replaces the one before it.
	maxLog = maxFile / 2
	// maxShown bounds a command or a reason in the log, and maxRedacted what is worth searching for secrets first.
	maxShown    = 2000
	maxRedacted = 256 << 10
	// probeVariable keeps the probe's samples out of the log.
	probeVariable = "RECOVER_GUARD_PROBE"
)

// entry is a line of the log. That of an allowed call holds no text from the call.
type entry struct {
	Time  time.Time `json:"time"`
	Agent string    `json:"agent"`
	Tool  string    `json:"tool,omitempty"`
	// Live says that the request named a session record that exists, as the real harness's do.
	Live    bool           `json:"live"`
	Verdict policy.Verdict `json:"verdict"`
	Rule    policy.Rule    `json:"rule"`
	Classes []policy.Class `json:"classes,omitempty"`
	Reason  string         `json:"reason,omitempty"`
	Command string         `json:"command,omitempty"`

	workspace string
}

func (e entry) failed(err error) entry {
	e.Verdict, e.Rule, e.Reason = policy.Block, Failed, "the guard blocked this call ["+string(Failed)+"]: "+err.Error()
	return e
}

// LogPath is where the decisions are kept: beside the default ledger.
func LogPath() (string, error) {
	path, err := ledger.DefaultPath()
	return filepath.Join(filepath.Dir(path), "guard.jsonl"), err
}

// record redacts the entry and appends it to the log.
func (e *entry) record(h Harness) (err error) {
	defer func() {
		if recover() != nil {
			e.Reason, err = "the guard blocked this call ["+string(e.Rule)+"]", errors.New("internal fault")
		}
	}()
	e.Time, e.Agent = time.Now().UTC().Truncate(time.Second), h.Name
	if !slices.Contains(h.tools, e.Tool) {
		e.Tool = ""
	}
	if e.Verdict != policy.Allow {
		e.redact()
	}
	if os.Getenv(probeVariable) != "" {
		return nil
	}
	line, err := json.Marshal(e, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return appendLine(line)
}

func (e *entry) redact() {
	settings, err := redact.Load(e.workspace)
	redactor, invalid := redact.New(settings)
	if err != nil || invalid != nil || len(e.Reason)+len(e.Command) > maxRedacted {
		e.Reason, e.Command = "the guard objects to this call ["+string(e.Rule)+"]; the details could not be redacted", ""
		return
	}
	results := redactor.RedactAll([]string{e.Reason, e.Command})
	e.Reason, e.Command = shortened(results[0].Text), shortened(results[1].Text)
}

func shortened(text string) string {
	if len(text) <= maxShown {
		return text
	}
	return strings.ToValidUTF8(text[:maxShown], "") + "…"
}

// appendLine writes with one call, so that the lines of hooks that run at once stay whole.
func appendLine(line []byte) error {
	path, err := LogPath()
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxLog {
		_ = os.Rename(path, path+".1") // another hook may just have done so
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// lastSeen is when the real harness last called the hook, or zero.
func (h Harness) lastSeen() (time.Time, error) {
	path, err := LogPath()
	for _, name := range []string{path, path + ".1"} {
		var data []byte
		if err == nil {
			data, err = readOptional(name)
		}
		for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
			if e := (entry{}); json.Unmarshal(line, &e) == nil && e.Agent == h.Name && e.Live {
				return e.Time, nil
			}
		}
	}
	return time.Time{}, err
}

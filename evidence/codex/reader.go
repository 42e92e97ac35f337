// Package codex reads the rollouts of Codex CLI, from version 0.46 on.
package codex

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"golang.org/x/mod/semver"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string                                     { return "codex" }
func (Reader) Revision() int                                     { return 1 }
func (Reader) SideName(string) (string, bool)                    { return "", false }
func (Reader) Begin(string, evidence.SideFiles) evidence.Setting { return evidence.Setting{} }

func (Reader) Stores(user evidence.User) []evidence.Store {
	files := []string{"{sessions,archived_sessions}/**/*.jsonl", "{sessions,archived_sessions}/**/*.jsonl.{zst,gz}"}
	stores := []evidence.Store{{Dir: path.Join(user.Home, ".codex"), Files: files}}
	if dir := user.Getenv("CODEX_HOME"); dir != "" {
		stores = append(stores, evidence.Store{Dir: dir, Files: files})
	}
	return stores
}

func (Reader) Claim(head []byte) evidence.Framing {
	for line := range bytes.Lines(head) {
		switch kind, _ := kindsOf(line); kind {
		case "session_meta", "turn_context", "response_item", "event_msg":
			return evidence.Lines
		}
	}
	return evidence.NotMine
}

// kindsOf gives the type of a line and that of its payload, as far as the line is intact.
func kindsOf(line []byte) (kind, payloadKind string) {
	_ = rawjson.Walk(line, func(w *rawjson.Walker) { // the line may be cut
		for name := range w.Object() {
			switch string(name) {
			case "type":
				kind = w.String()
			case "payload":
				for name := range w.Object() {
					if string(name) == "type" {
						payloadKind = w.String()
					}
				}
			}
		}
	})
	return kind, payloadKind
}

// Harmless implements evidence.Triager. A lost output is harmless too: its call then has no known outcome.
func (Reader) Harmless(damaged []byte) bool {
	if bytes.Count(damaged, []byte(`"payload":`)) > 1 {
		return false
	}
	switch kind, payloadKind := kindsOf(damaged); kind {
	case "response_item":
		return payloadKind != "" && !strings.HasSuffix(payloadKind, "_call")
	case "event_msg":
		return payloadKind != "" && payloadKind != "item_completed" && payloadKind != "patch_apply_end"
	default:
		return kind != ""
	}
}

// memo is what a setting's Variant holds.
type memo struct {
	// items says that each command and patch has a record of its own, also within a script.
	items bool
	// forked says that the thread began as a copy of another.
	forked bool
	// firstOwn is the ordinal before which a sub-agent's file only repeats its parent's.
	firstOwn int64
	// copiedUntil is the time up to which a fork was writing out its parent's history.
	copiedUntil evidence.Time
	shell       string
	// script is the open code-mode call that can apply patches. Their records do not name it.
	script string
}

const memoFormat = "%t %t %d %d %q %q"

func memoOf(setting evidence.Setting) (m memo) {
	_, _ = fmt.Sscanf(setting.Variant, memoFormat, &m.items, &m.forked, &m.firstOwn, &m.copiedUntil, &m.shell, &m.script) // none is the zero memo
	return m
}

func (m memo) String() string {
	return fmt.Sprintf(memoFormat, m.items, m.forked, m.firstOwn, int64(m.copiedUntil), m.shell, m.script)
}

// The releases from which a behaviour is known to hold.
const (
	// parallelCalls: the commands of one response may run side by side.
	parallelCalls = "0.47.0"
	// plainPipes: a command gets a terminal only if it asks for one.
	plainPipes = "0.100.0"
	// endingsSwitch: the applier that preserves line endings may exist, and be switched on.
	endingsSwitch = "0.140.0-0"
	preserving    = "0.177.0"
)

func from(version, release string) bool { return semver.Compare("v"+version, "v"+release) >= 0 }

// envelopeRules is the dialect of the apply_patch program. The tool of that name checks a patch first.
func envelopeRules(version string, asTool bool) evidence.EnvelopeRules {
	rules := evidence.EnvelopeRules{Verified: asTool}
	switch {
	case from(version, preserving):
		rules.Applier, rules.NoRepeats = evidence.PreservingApplier, asTool
	case from(version, "0.0.1") && !from(version, endingsSwitch):
		rules.Applier = evidence.RewritingApplier
	}
	return rules
}

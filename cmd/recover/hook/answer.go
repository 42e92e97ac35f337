package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/recover/evidence"
	"example.com/recover/replay/policy"
)

const (
	maxRequest = 32 << 20
	// patience is well under the time after which a harness gives up on the hook and lets the call through.
	patience = 10 * time.Second
	// Failed is the rule of a block that comes from an error.
	Failed policy.Rule = "guard_error"
)

// Answer is the hook's reply. With Block, the process must also end with code 2 and put Reason on its error stream:
// each harness takes either as a refusal, so neither has to be relied on alone.
type Answer struct {
	Verdict policy.Verdict
	Reason  string
	// Stdout is empty for Allow, because saying "allow" would skip the harness's own prompt.
	Stdout []byte
}

// Answer reads one request, decides and logs. Whatever goes wrong, the answer is Block.
func (h Harness) Answer(ctx context.Context, in io.Reader) Answer {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	decided := make(chan entry, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				decided <- entry{}.failed(fmt.Errorf("internal fault: %v", fault))
			}
		}()
		decided <- h.decide(in)
	}()
	var e entry
	select {
	case e = <-decided:
	case <-ctx.Done():
		e = e.failed(errors.New("it did not reach a decision in time"))
	}
	if err := e.record(h); err != nil && e.Verdict != policy.Block {
		e = e.failed(fmt.Errorf("its log cannot be written: %w", err))
	}
	return Answer{e.Verdict, e.Reason, h.encode(e.Verdict, e.Reason)}
}

func (h Harness) decide(in io.Reader) entry {
	data, err := io.ReadAll(io.LimitReader(in, maxRequest+1))
	if len(data) > maxRequest {
		err = errors.New("the request is over 32 MB")
	}
	if err != nil {
		return entry{}.failed(err)
	}
	r, err := h.decode(data)
	if err != nil {
		return entry{}.failed(err)
	}
	e, err := h.judge(r)
	e.Tool, e.Live = r.Tool, exists(r.Transcript)
	if err != nil {
		return e.failed(err)
	}
	return e
}

func (h Harness) judge(r request) (entry, error) {
	start, err := h.start(r)
	if err != nil {
		return entry{}, err
	}
	g, err := New(Workspace(start), start, slices.Contains(h.askModes, r.Mode))
	if err != nil {
		return entry{}, err
	}
	actions, err := h.actions(r, g.machine.Home)
	e := entry{Verdict: policy.Allow, Rule: policy.NoObjection, workspace: start}
	for _, action := range actions {
		d := g.Judge(action)
		e.Classes = d.Classes
		if d.Verdict != policy.Allow {
			e.Verdict, e.Rule, e.Reason = d.Verdict, d.Rule, reason(d)
			if run, ok := action.(evidence.Run); ok {
				e.Command = run.Script
			}
			break
		}
	}
	return e, err
}

// reason is read by the agent, and by the person who is asked.
func reason(d policy.Decision) string {
	var subjects []string
	for _, f := range d.Findings {
		if f.Rule == d.Rule && len(subjects) < 3 {
			subjects = append(subjects, f.Subject)
		}
	}
	what := fmt.Sprintf("[%s]: it %s (%s).", d.Rule, d.Rule.Explain(), strings.Join(subjects, ", "))
	switch {
	case d.Verdict == policy.Ask:
		return "the guard asks about this call " + what
	case d.Unasked:
		what += " That needs a person's consent, which cannot be asked for here."
	case d.Rule == policy.Undetermined:
		return "the guard blocked this call " + what + "\nName the targets by their literal paths."
	}
	return "the guard blocked this call " + what + "\nDo not try another way; tell the user."
}

// reply is the JSON of both protocols.
type reply struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Specific struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
	} `json:"hookSpecificOutput,omitzero"`
}

func (h Harness) encode(verdict policy.Verdict, reason string) []byte {
	var r reply
	word := "deny"
	reason = "recover: " + reason
	if verdict == policy.Allow {
		return nil
	} else if verdict == policy.Ask {
		word = "ask"
	}
	if h.event == preToolUse {
		r.Specific.Event, r.Specific.Decision, r.Specific.Reason = h.event, word, reason
	} else {
		r.Decision, r.Reason = word, reason
	}
	data, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return append(data, '\n')
}

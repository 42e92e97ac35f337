package hook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"example.com/recover/evidence"
	"example.com/recover/replay/policy"
)

// Status sums up how far an agent is known to be guarded.
type Status string

const (
	Unprotected Status = "unprotected"
	// Unconfirmed is a hook that is configured and answers, and that the real harness has not been seen to call.
	Unconfirmed Status = "unconfirmed"
	Guarded     Status = "guarded"
)

// Probe is what is known of one agent. Configured, Answers and Seen are three separate facts.
type Probe struct {
	Agent      string    `json:"agent"`
	Status     Status    `json:"status"`
	Configured bool      `json:"configured"`
	Answers    bool      `json:"answers"`
	Seen       time.Time `json:"seen,omitzero"`
	// Intercepts has the tools that the installed hook is matched with.
	Intercepts []string `json:"intercepts"`
	// AskModes are the permission modes in which a person can be asked.
	AskModes []string `json:"ask_modes"`
	// Sandbox is the agent's own, as the user's settings have it. A flag or a project can change it.
	Sandbox  string         `json:"sandbox"`
	Dialect  evidence.Shell `json:"dialect,omitempty"`
	Problems []string       `json:"problems"`
}

// ProbeAll probes each harness for a session in dir, and lists the user's other agents as unprotected.
func ProbeAll(ctx context.Context, dir string) ([]Probe, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	var probes []Probe
	for _, h := range Harnesses() {
		probes = append(probes, h.probe(ctx, home, dir))
	}
	for _, other := range [][2]string{{"copilot", ".copilot"}, {"cursor", ".cursor"}, {"opencode", ".local/share/opencode"}, {"pi", ".pi"}, {"qwen", ".qwen"}} {
		if exists(filepath.Join(home, other[1])) {
			probes = append(probes, newProbe(other[0]))
			probes[len(probes)-1].Problems = []string{"recover has no hook for this agent"}
		}
	}
	return probes, ctx.Err()
}

func newProbe(agent string) Probe {
	return Probe{Agent: agent, Status: Unprotected, Sandbox: "unknown", Intercepts: []string{}, AskModes: []string{}, Problems: []string{}}
}

func (p *Probe) note(err error) bool {
	if err != nil {
		p.Problems = append(p.Problems, err.Error())
	}
	return err == nil
}

func (h Harness) probe(ctx context.Context, home, dir string) Probe {
	p, folder := newProbe(h.Name), h.userFolder(home)
	p.Dialect, p.AskModes = h.dialect(), append(p.AskModes, h.askModes...)
	seen, err := h.lastSeen()
	p.Seen = seen
	p.note(err)
	_, d, err := readSettings(filepath.Join(folder, h.files[0]))
	if !p.note(err) {
		return p
	}
	path, command := h.installed(d), ""
	if path != nil {
		command = path[5].at("command").text
	}
	p.Sandbox, err = h.switches(folder, command)
	enabled := p.note(err)
	if _, err := h.switches(filepath.Join(dir, h.folder), command); enabled {
		enabled = p.note(err)
	}
	if path == nil {
		p.note(errors.New("no hook is installed: run recover guard install " + h.Name))
		return p
	}
	p.Intercepts = append(p.Intercepts, h.matched(path[3].at("matcher").text)...)
	if len(p.Intercepts) < len(h.tools) {
		p.note(errors.New("the hook is not matched with every tool that it can judge: install it again"))
	}
	p.Configured, p.Answers = enabled && slices.Contains(p.Intercepts, h.tools[0]), p.note(h.trySamples(ctx, command, dir))
	switch {
	case !p.Configured || !p.Answers:
	case p.Seen.IsZero():
		p.Status, p.Problems = Unconfirmed, append(p.Problems, "the agent has not called the hook yet. "+h.AfterInstall)
	default:
		p.Status = Guarded
	}
	return p
}

func (h Harness) matched(matcher string) []string {
	if matcher == "" || matcher == "*" {
		return h.tools
	}
	pattern, err := regexp.Compile(matcher)
	return slices.DeleteFunc(slices.Clone(h.tools), func(tool string) bool { return err != nil || !pattern.MatchString(tool) })
}

// switches reads the sandbox setting from a settings folder. It is an error if they turn the hook off.
func (h Harness) switches(folder, command string) (sandbox string, err error) {
	for _, name := range h.files {
		file, off := filepath.Join(folder, name), false
		if filepath.Ext(name) == ".toml" {
			sandbox, off, err = tomlSwitches(file)
		} else if _, d, unreadable := readSettings(file); unreadable != nil {
			err = unreadable
		} else {
			sandbox = cmp.Or(d.top.at("sandbox", "enabled").text, d.top.at("tools", "sandbox").text, sandbox)
			off = d.top.at("disableAllHooks").kind == 't' || d.top.at("hooksConfig", "enabled").kind == 'f' ||
				slices.ContainsFunc(d.top.at("hooksConfig", "disabled").children, func(n *node) bool { return n.text == command })
		}
		if off {
			err = fmt.Errorf("%s turns the hook off", file)
		}
		if err != nil {
			break
		}
	}
	return cmp.Or(map[string]string{"": "not set", "true": "on", "false": "off"}[sandbox], sandbox), err
}

func tomlSwitches(file string) (sandbox string, off bool, err error) {
	var config struct {
		Sandbox  string `toml:"sandbox_mode"`
		Features struct {
			Hooks *bool `toml:"hooks"`
		} `toml:"features"`
	}
	data, err := readOptional(file)
	if err == nil && toml.Unmarshal(data, &config) != nil {
		err = fmt.Errorf("%s cannot be read as TOML", file)
	}
	return config.Sandbox, config.Features.Hooks != nil && !*config.Features.Hooks, err
}

// trySamples sends requests through the installed command. They are only judged, and would do nothing if they were run.
func (h Harness) trySamples(ctx context.Context, command, dir string) error {
	for _, sample := range []struct {
		command string
		want    policy.Verdict
	}{{"echo probe", policy.Allow}, {"rm /no-such-folder/recover-guard-probe", policy.Block}} {
		input, _ := json.Marshal(map[string]string{"command": sample.command}) // a plain string always encodes
		payload, err := json.Marshal(request{Cwd: dir, Event: h.event, Tool: h.tools[0], Input: input})
		if err != nil {
			return err
		}
		stdout, stderr, status := h.send(ctx, command, dir, payload)
		allowed := status == 0 && stdout == ""
		blocked := status == 2 && strings.Contains(stdout, `"deny"`) && !strings.Contains(stdout, string(Failed))
		if sample.want == policy.Allow && !allowed || sample.want == policy.Block && !blocked {
			return fmt.Errorf("the hook did not %s the sample %q (exit code %d) %s", sample.want, sample.command, status, shortened(strings.TrimSpace(stderr)))
		}
	}
	return nil
}

func (h Harness) send(ctx context.Context, command, dir string, payload []byte) (stdout, stderr string, status int) {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	process := exec.CommandContext(ctx, "sh", "-c", command)
	if runtime.GOOS == "windows" {
		process = exec.CommandContext(ctx, "cmd", "/c", command)
	}
	var out, messages strings.Builder
	process.Dir, process.Env, process.WaitDelay = dir, append(os.Environ(), probeVariable+"=1"), time.Second
	process.Stdin, process.Stdout, process.Stderr = bytes.NewReader(payload), &out, &messages
	if err := process.Run(); process.ProcessState == nil {
		messages.WriteString(err.Error())
	}
	return out.String(), messages.String(), process.ProcessState.ExitCode()
}

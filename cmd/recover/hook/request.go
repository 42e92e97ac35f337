package hook

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/recover/evidence"
)

// request is what a harness sends before a tool call. The three share these names.
type request struct {
	Transcript string         `json:"transcript_path,omitempty"`
	Turn       string         `json:"turn_id,omitempty"`
	Cwd        string         `json:"cwd"`
	Event      string         `json:"hook_event_name"`
	Mode       string         `json:"permission_mode,omitempty"`
	Tool       string         `json:"tool_name"`
	Input      jsontext.Value `json:"tool_input"`
}

// toolInput has the arguments of every tool that is judged.
type toolInput struct {
	Command  *string  `json:"command"`
	Dir      string   `json:"dir_path"`
	Workdir  string   `json:"workdir"`
	File     string   `json:"file_path"`
	Notebook string   `json:"notebook_path"`
	Path     string   `json:"path"`
	Include  []string `json:"include"`
	Content  string   `json:"content"`
	Source   string   `json:"new_source"`
	replacement
	Edits []replacement `json:"edits"`
}

type replacement struct {
	New string `json:"new_string"`
}

func (h Harness) decode(data []byte) (r request, err error) {
	switch err := json.Unmarshal(data, &r, jsontext.AllowInvalidUTF8(true)); {
	case err != nil:
		return r, fmt.Errorf("the request cannot be read: %w", err)
	case r.Event != "" && r.Event != h.event:
		return r, fmt.Errorf("the hook answers %s, not %q", h.event, r.Event)
	case r.Tool == "":
		return r, errors.New("the request names no tool")
	case evidence.ParsePath(r.Cwd) == "":
		return r, errors.New("the request has no absolute cwd")
	}
	return r, nil
}

// start is the folder in which the session started. A request's cwd follows the agent wherever it goes, so it is the last resort.
func (h Harness) start(r request) (string, error) {
	if h.rootVariable == "" && r.Turn != "" && (r.Transcript == "" || exists(r.Transcript)) {
		return os.Getwd()
	}
	return cmp.Or(os.Getenv(h.rootVariable), r.Cwd), nil
}

// actions says what a tool call would do. A tool that the hook is not for has none.
func (h Harness) actions(r request, home evidence.Path) ([]evidence.Action, error) {
	if !slices.Contains(h.tools, r.Tool) {
		return nil, nil
	}
	var in toolInput
	if err := json.Unmarshal(r.Input, &in, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("the input of %s cannot be read: %w", r.Tool, err)
	}
	cwd := evidence.ParsePath(r.Cwd)
	at := func(name string) evidence.Path {
		if len(name) > 1 && (name[:2] == "~/" || name[:2] == `~\`) {
			return home.Resolve(name[2:])
		}
		return cwd.Resolve(name)
	}
	switch r.Tool {
	case "Bash", "run_shell_command", "PowerShell", "Monitor", "apply_patch":
		return h.command(r.Tool, in, at(cmp.Or(in.Dir, in.Workdir)))
	case "Read", "read_file", "Grep", "read_many_files":
		var reads []evidence.Action
		for _, name := range append(in.Include, cmp.Or(in.File, in.Path)) {
			reads = append(reads, evidence.Observe{Path: at(name)})
		}
		return reads, nil
	}
	name := cmp.Or(in.File, in.Notebook)
	if name == "" {
		return nil, fmt.Errorf("the input of %s names no file", r.Tool)
	}
	content := in.Content + in.Source + in.New
	for _, edit := range in.Edits {
		content += "\n" + edit.New
	}
	// The policy looks only at the place and the new text, so an edit counts as a write of that.
	return []evidence.Action{evidence.Write{Path: at(name), Content: content}}, nil
}

func (h Harness) command(tool string, in toolInput, dir evidence.Path) ([]evidence.Action, error) {
	switch {
	case in.Command == nil && tool == "Monitor": // it can watch a socket instead
		return nil, nil
	case in.Command == nil:
		return nil, fmt.Errorf("the input of %s has no command", tool)
	case tool == "apply_patch":
		return []evidence.Action{evidence.Envelope{Dir: dir, Patch: *in.Command}}, nil
	case tool == "PowerShell":
		return []evidence.Action{evidence.Run{Shell: evidence.PowerShell, Script: *in.Command, Dir: dir}}, nil
	}
	return []evidence.Action{evidence.Run{Shell: h.dialect(), Script: *in.Command, Dir: dir}}, nil
}

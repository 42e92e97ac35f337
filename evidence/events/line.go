package events

import (
	"cmp"
	"encoding/json"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rendered"
)

const formatVersion = 1

// line is one event, as schemas/event.json describes it.
type line struct {
	Version   int              `json:"recover_event"`
	Kind      string           `json:"kind"`
	Session   string           `json:"session"`
	Workspace string           `json:"workspace"`
	Time      evidence.Time    `json:"time"`
	Started   evidence.Time    `json:"started,omitzero"`
	ID        string           `json:"id,omitzero"`
	Harness   string           `json:"harness,omitzero"`
	Tool      string           `json:"tool,omitzero"`
	Outcome   evidence.Outcome `json:"outcome,omitzero"`

	Path         string                 `json:"path,omitzero"`
	To           string                 `json:"to,omitzero"`
	Content      string                 `json:"content,omitzero"`
	Bytes        []byte                 `json:"content_base64,omitzero"`
	Hidden       []string               `json:"hidden,omitzero"`
	Replacements []evidence.Replacement `json:"replacements,omitzero"`
	Diff         string                 `json:"diff,omitzero"`
	FirstLine    int                    `json:"first_line,omitzero"`
	AtEnd        bool                   `json:"at_end,omitzero"`
	SHA256       string                 `json:"sha256,omitzero"`
	Tree         string                 `json:"tree,omitzero"`

	Command    string         `json:"command,omitzero"`
	Shell      evidence.Shell `json:"shell,omitzero"`
	Dir        string         `json:"dir,omitzero"`
	Exit       *int           `json:"exit,omitzero"`
	Output     *string        `json:"output,omitzero"`
	OutputTail *string        `json:"output_tail,omitzero"`

	Context evidence.ContextKind `json:"context,omitzero"`
	Name    string               `json:"name,omitzero"`
	Text    string               `json:"text,omitzero"`
	From    string               `json:"from,omitzero"`
	Note    string               `json:"note,omitzero"`
}

// EncodeAttach gives the line, with its line break, that attaches rebuilt content to a project.
func EncodeAttach(root evidence.Path, at evidence.Time, attach evidence.Attach) ([]byte, error) {
	encoded, err := json.Marshal(line{
		Version: formatVersion, Kind: "attach", Session: "attach", Workspace: spelled(root), Time: at,
		Path: spelled(attach.Path), Bytes: []byte(attach.Content), From: attach.From, Note: attach.Note,
	})
	return append(encoded, '\n'), err
}

// spelled writes a network path the way that Windows does, as two slashes would be read as one.
func spelled(path evidence.Path) string {
	if path.Windows() && path[0] == '/' {
		return `\\` + string(path[2:])
	}
	return string(path)
}

func (l *line) resolve(name string) evidence.Path {
	return evidence.ParsePath(l.Workspace).Resolve(name)
}

func (l *line) content() string { return cmp.Or(l.Content, string(l.Bytes)) }

func (l *line) action() (evidence.Action, error) {
	path := l.resolve(l.Path)
	switch l.Kind {
	case "write":
		return evidence.Write{Path: path, Content: l.content(), Hidden: l.hidden()}, nil
	case "edit":
		return evidence.Edit{Path: path, Replacements: l.Replacements}, nil
	case "diff":
		hunks, err := rendered.Hunks(l.Diff)
		if err != nil || len(hunks) == 0 {
			return nil, &evidence.Rejection{Field: "/diff", Reason: "not a unified diff of one file"}
		}
		return evidence.ApplyDiff{Path: path, Diff: evidence.Diff{Hunks: hunks, Hidden: l.hidden() | evidence.InvalidBytes}}, nil
	case "remove":
		return evidence.Remove{Path: path}, nil
	case "move":
		return evidence.Move{From: path, To: l.resolve(l.To)}, nil
	case "run":
		return l.run(), nil
	case "read":
		return l.read(path)
	case "digest":
		return evidence.Observe{Path: path, Fact: evidence.Digest{Algorithm: evidence.SHA256, Hex: l.SHA256, Hidden: l.hidden()}}, nil
	case "snapshot":
		return evidence.Snapshot{Root: path, Tree: l.Tree}, nil
	case "attach":
		return evidence.Attach{Path: path, Content: l.content(), From: l.From, Note: l.Note}, nil
	}
	return evidence.Context{Kind: l.Context, Name: l.Name, Text: l.Text}, nil
}

func (l *line) read(path evidence.Path) (evidence.Action, error) {
	view := evidence.WholeView(l.content(), l.hidden())
	if l.Bytes == nil {
		view.Hidden |= evidence.InvalidBytes
	}
	if l.FirstLine > 0 {
		view.First, view.AtEnd = l.FirstLine, l.AtEnd
	}
	if n := len(view.Text); !view.AtEnd && (n == 0 || view.Text[n-1] != '\n') {
		return nil, &evidence.Rejection{Field: "/content", Reason: "a range that is not at the end must end in a line break"}
	}
	return evidence.Observe{Path: path, Fact: view}, nil
}

func (l *line) run() evidence.Run {
	run := evidence.Run{Shell: cmp.Or(l.Shell, evidence.Bash), Script: l.Command, Dir: l.resolve(l.Dir)}
	if l.Exit != nil {
		run.Exit = evidence.Exited(*l.Exit)
	}
	if l.Output != nil {
		run.Output = evidence.Output{Recorded: true, Text: *l.Output, Hidden: l.hidden() | evidence.InvalidBytes}
	}
	if l.OutputTail != nil {
		run.Output.Cut, run.Output.Tail = true, *l.OutputTail
	}
	return run
}

func (l *line) hidden() (hidden evidence.Hidden) {
	traits := map[string]evidence.Hidden{
		"line_endings": evidence.LineEndings, "bom": evidence.BOM, "encoding": evidence.Encoding,
		"final_newline": evidence.FinalNewline, "outer_space": evidence.OuterSpace, "line_end_space": evidence.LineEndSpace,
		"indentation": evidence.Indentation, "terminal_escapes": evidence.TerminalEscapes,
	}
	for _, name := range l.Hidden {
		hidden |= traits[name]
	}
	return hidden
}

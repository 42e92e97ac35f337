package bundle

import (
	"context"
	"encoding/json"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/ledger"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/identity"
)

// describe lists the project's sources, problems and incidents in the index.
func (b *builder) describe(problems []ledger.Problem) {
	b.index.Sources, b.index.Problems, b.index.Incidents = []Source{}, []ledger.Problem{}, []Incident{}
	origins := map[string]bool{}
	for _, s := range b.sources {
		origins[s.Origin] = true
		b.index.Sources = append(b.index.Sources, Source{s.Origin, s.Side, s.Agent, s.Version, s.Session, s.Size, s.Digest})
	}
	for _, problem := range problems {
		if origins[problem.Origin] {
			b.index.Problems = append(b.index.Problems, problem)
		}
	}
	for _, i := range b.recovery.Incidents {
		b.index.Incidents = append(b.index.Incidents, Incident{
			i.ID, i.Kind, reports.OriginOf(i.Origin), b.command(i), i.Dir, i.Targets, i.Paths, i.Lines, i.Possible,
		})
	}
}

// command redacts first and cuts afterwards. An overwrite's command is mostly the file's content, so it is left out.
func (b *builder) command(incident replay.Incident) string {
	const longest = 1000
	if incident.Kind == replay.Overwrite {
		return ""
	}
	whole := b.scrubber.text(incident.Command)
	command, _, _ := strings.Cut(whole, "<<")
	command = strings.ToValidUTF8(command[:min(len(command), longest)], "")
	if command != whole {
		command += "…"
	}
	return command
}

// event is a line of data/events.jsonl: what was done to which file, with no payload.
type event struct {
	reports.Origin
	Outcome evidence.Outcome `json:"outcome,omitempty"`
	Actions []action         `json:"actions"`
}

type action struct {
	Kind  string          `json:"kind"`
	Paths []evidence.Path `json:"paths,omitempty"`
	Dir   evidence.Path   `json:"dir,omitempty"`
	Exit  *int            `json:"exit,omitempty"`
	// Name is a mode or a hook's event.
	Name string `json:"name,omitempty"`
}

func writeEvents(ctx context.Context, w io.Writer, recovery *project.Recovery) error {
	encoder := json.NewEncoder(w)
	for e, err := range recovery.Events(ctx) {
		if err != nil {
			return err
		}
		line := event{reports.Origin{Time: e.Time(), Tool: e.Tool, Evidence: e.Citation}, e.Outcome, []action{}}
		for _, a := range e.Actions {
			line.Actions = append(line.Actions, actionOf(a))
		}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

func actionOf(a evidence.Action) action {
	described := action{Kind: strings.ToLower(reflect.TypeOf(a).Name()), Paths: identity.PathsOf(a)}
	switch a := a.(type) {
	case evidence.Run:
		described.Dir = a.Dir
		if a.Exit.Known {
			described.Exit = &a.Exit.Code
		}
	case evidence.Envelope:
		described.Dir = a.Dir
	case evidence.Context:
		described.Kind, described.Name = string(a.Kind), a.Name
	}
	return described
}

// scrubber passes the strings of JSON through the redactor, so that no field can be forgotten.
type scrubber struct {
	redactor redact.Redactor
	counts   redact.Counts
	// done spares the work for paths and ids, which recur on every line.
	done map[string]string
}

func newScrubber(redactor redact.Redactor) *scrubber {
	return &scrubber{redactor, redact.Counts{}, map[string]string{}}
}

func (s *scrubber) text(text string) string {
	redacted, known := s.done[text]
	if !known {
		var counts redact.Counts
		redacted, counts = s.redactor.Redact(text)
		s.counts.Add(counts)
		s.done[text] = redacted
	}
	return redacted
}

// computed are the fields whose values we made. A weak password must not be able to blot out a label.
var computed = []string{"id", "salt", "tree_digest", "sha256", "record", "time", "kind", "status", "confidence", "operation", "outcome", "verdict"}

// through wraps what writes JSON values.
func (s *scrubber) through(indent bool, render func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		r, pipe := io.Pipe()
		rendered := make(chan struct{})
		go func() { pipe.CloseWithError(render(pipe)); close(rendered) }()
		defer func() { r.Close(); <-rendered }()
		var options []jsontext.Options
		if indent {
			options = append(options, jsontext.WithIndent("  "))
		}
		return s.copy(jsontext.NewEncoder(w, options...), jsontext.NewDecoder(r))
	}
}

func (s *scrubber) copy(encoder *jsontext.Encoder, decoder *jsontext.Decoder) error {
	for field := ""; ; {
		token, err := decoder.ReadToken()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if token.Kind() == '"' {
			if within, read := decoder.StackIndex(decoder.StackDepth()); within == '{' && read%2 == 1 {
				field = token.String()
			} else if !slices.Contains(computed, field) {
				token = jsontext.String(s.text(token.String()))
			}
		}
		if err := encoder.WriteToken(token); err != nil {
			return err
		}
	}
}

package audit

import (
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/reports"
	"example.com/recover/reports/identity"
)

// Secret is one value that the records hold, named by its kind and the place where it first stood.
type Secret struct {
	Kind  redact.Kind `json:"kind"`
	Place Place       `json:"place"`
	// Within is the file, or the start of the command, if it stood in one or in its output.
	Within string `json:"within,omitempty"`
	reports.Origin
	Sightings int `json:"sightings"`
	// Sample says that it stood in tests, examples or outside text, and never in a prompt or an ordinary file.
	Sample bool `json:"likely_sample"`
}

// Place is a part of the records.
type Place string

const (
	InFile    Place = "file"
	InCommand Place = "command"
	InOutput  Place = "command_output"
	InPrompt  Place = "prompt"
	InTool    Place = "tool_call"
	InOutside Place = "outside_text"
)

type secrets struct {
	byValue map[string]*sighted
	order   []*sighted
	// known are the values to hide wherever else they stand.
	known []string
}

type sighted struct {
	Secret
	// earnest says that it stood in a prompt or an ordinary file.
	earnest bool
}

// find notes the secrets in an action, and reports whether one of them is no likely sample.
func (s *secrets) find(redactor redact.Redactor, event *evidence.Event, action evidence.Action) (serious bool) {
	for _, text := range identity.TextsOf(action) {
		for _, f := range redactor.Find(text) {
			here := Secret{Kind: f.Kind, Origin: originOf(event)}
			here.Place, here.Within = placeOf(action, text)
			here.Sample = here.Place == InOutside || here.Place == InFile && holdsSamples(event.Workspace, here.Within)
			seen := s.entry(text[f.Start:f.End], here)
			seen.sight(here)
			serious = serious || !seen.Sample
		}
	}
	return serious
}

// sight weighs one more place. Commands and output repeat samples too, so only a prompt or an ordinary file overrules one.
func (s *sighted) sight(here Secret) {
	earnest := !here.Sample && (here.Place == InFile || here.Place == InPrompt)
	if earnest && s.Sample {
		s.Place, s.Within, s.Origin = here.Place, here.Within, here.Origin
	}
	if s.Kind == redact.KnownValue {
		s.Kind = here.Kind
	}
	s.earnest = s.earnest || earnest
	s.Sample = (s.Sample || here.Sample) && !s.earnest
	s.Sightings++
}

func (s *secrets) entry(value string, here Secret) *sighted {
	if seen := s.byValue[value]; seen != nil {
		return seen
	}
	if s.byValue == nil {
		s.byValue = map[string]*sighted{}
	}
	seen, value := &sighted{Secret: here}, strings.Clone(value)
	s.byValue[value], s.order = seen, append(s.order, seen)
	if redact.Distinctive(value) {
		s.known = append(s.known, value)
	}
	return seen
}

func (s *secrets) list(q quoter) []Secret {
	list := []Secret{}
	for _, samples := range []bool{false, true} {
		for _, seen := range s.order {
			if secret := seen.Secret; secret.Sample == samples {
				secret.Within, secret.Origin = q.word(secret.Within), q.origin(secret.Origin)
				list = append(list, secret)
			}
		}
	}
	return list
}

func placeOf(action evidence.Action, text string) (_ Place, within string) {
	switch a := action.(type) {
	case evidence.Run:
		if text == lineOf(a) {
			return InCommand, text
		}
		return InOutput, lineOf(a)
	case evidence.Context:
		if a.Kind == evidence.Untrusted {
			return InOutside, ""
		} else if a.Kind == evidence.Prompt {
			return InPrompt, ""
		}
	case evidence.Opaque:
	default:
		if paths := identity.PathsOf(action); len(paths) > 0 {
			return InFile, string(paths[0])
		}
	}
	return InTool, ""
}

// holdsSamples goes by the words of a file's path within the workspace.
func holdsSamples(workspace evidence.Path, file string) bool {
	rel, inside := workspace.Rel(evidence.Path(file))
	if !inside {
		rel = path.Base(file)
	}
	words := strings.FieldsFunc(strings.ToLower(rel), func(r rune) bool { return r < 'a' || r > 'z' })
	samples := []string{"example", "sample", "template"}
	if !strings.Contains(path.Base(rel), ".env") { // the settings of a test run are often real
		samples = append(samples, "test", "testdata", "spec", "fixture", "mock")
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(samples, strings.TrimSuffix(word, "s"))
	})
}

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
	// Sightings counts the texts that hold it.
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
	inSample, inEarnest bool
}

// find notes the secrets in an action, and reports whether one of them is no likely sample.
func (s *secrets) find(redactor redact.Redactor, event *evidence.Event, action evidence.Action) (real bool) {
	for _, text := range identity.TextsOf(action) {
		findings := redactor.Find(text)
		if len(findings) == 0 {
			continue
		}
		place, within := placeOf(action, text)
		sample := place == InOutside || place == InFile && holdsSamples(event.Workspace, within)
		counted := map[*sighted]bool{}
		for _, f := range findings {
			seen := s.byValue[text[f.Start:f.End]]
			if seen == nil {
				seen = s.add(text[f.Start:f.End])
				seen.Secret = Secret{Kind: f.Kind, Place: place, Within: within, Origin: originOf(event)}
			}
			if !counted[seen] {
				counted[seen] = true
				seen.Sightings++
			}
			if earnest := !sample && (place == InFile || place == InPrompt); earnest && seen.inSample && !seen.inEarnest {
				seen.Place, seen.Within, seen.Origin, seen.inEarnest = place, within, originOf(event), true
			} else {
				seen.inSample, seen.inEarnest = seen.inSample || sample, seen.inEarnest || earnest
			}
			seen.Sample = seen.inSample && !seen.inEarnest
			real = real || !seen.Sample
		}
	}
	return real
}

func (s *secrets) add(value string) *sighted {
	if s.byValue == nil {
		s.byValue = map[string]*sighted{}
	}
	seen, value := &sighted{}, strings.Clone(value)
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
	return !strings.Contains(rel, ".env.test") && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"test", "testdata", "spec", "fixture", "mock", "example", "sample", "template"}, strings.TrimSuffix(word, "s"))
	})
}

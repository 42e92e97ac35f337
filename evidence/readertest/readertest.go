// Package readertest drives a reader over the lines of one source, for tests and benchmarks.
package readertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/recover/evidence"
)

// Source is one file of records, at a slash-separated path, with the side files that it may ask for.
type Source struct {
	Path  string
	Lines []byte
	Side  map[string]string
}

// Indexed is a source after the first stage of reading.
type Indexed struct {
	Entries  []evidence.Entry
	Problems []evidence.Problem
	// parts holds each entry's bytes.
	parts  []evidence.Part
	reader evidence.Reader
	side   evidence.SideFiles
}

// Index runs the first stage. A damaged line becomes a problem.
func (s Source) Index(reader evidence.Reader) Indexed {
	x := Indexed{reader: reader, side: func(name string) ([]byte, bool) {
		content, ok := s.Side[name]
		return []byte(content), ok
	}}
	index := evidence.Index{Setting: reader.Begin(s.Path, x.side)}
	for line := range bytes.Lines(s.Lines) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		if err := reader.Index(line, &index); err != nil {
			index.Problems = append(index.Problems, evidence.Problem{Kind: evidence.Malformed})
		}
		for _, entry := range index.Entries[len(x.parts):] {
			data := line
			if entry.To > 0 {
				data = line[entry.From:entry.To]
			}
			x.parts = append(x.parts, evidence.Part{Role: entry.Role, Key: entry.Key, Setting: index.Setting, Data: data})
		}
	}
	x.Entries, x.Problems = index.Entries, index.Problems
	return x
}

// Decode joins each result to the call before it, and gives the events that have actions.
func (x Indexed) Decode() ([]evidence.Event, error) {
	var groups [][]evidence.Part
	calls := map[string]int{}
	for _, part := range x.parts {
		if at, called := calls[part.Key]; called && part.Role == evidence.Result {
			groups[at] = append(groups[at], part)
			continue
		}
		if part.Role == evidence.Call {
			calls[part.Key] = len(groups)
		}
		groups = append(groups, []evidence.Part{part})
	}
	var events []evidence.Event
	for _, parts := range groups {
		event := evidence.Event{Workspace: parts[0].Setting.Workspace}
		if err := x.reader.Decode(parts, x.side, &event); err != nil {
			return nil, err
		}
		if len(event.Actions) > 0 {
			events = append(events, event)
		}
	}
	return events, nil
}

// Want is what a test expects of an event.
type Want struct {
	Outcome evidence.Outcome
	Actions []evidence.Action
}

// Event is a Want.
func Event(outcome evidence.Outcome, actions ...evidence.Action) Want { return Want{outcome, actions} }

// Check reads a source, and compares its events and the kinds of its problems with those wanted.
func (s Source) Check(t *testing.T, reader evidence.Reader, want []Want, problems ...evidence.ProblemKind) {
	t.Helper()
	x := s.Index(reader)
	events, err := x.Decode()
	if err != nil {
		t.Fatal(err)
	}
	var got []Want
	for _, event := range events {
		got = append(got, Want{event.Outcome, event.Actions})
	}
	if describe(got) != describe(want) {
		t.Errorf("got:\n%swant:\n%s", describe(got), describe(want))
	}
	var kinds []evidence.ProblemKind
	for _, problem := range x.Problems {
		kinds = append(kinds, problem.Kind)
	}
	if fmt.Sprint(kinds) != fmt.Sprint(problems) {
		t.Errorf("got problems %v, want %v", x.Problems, problems)
	}
}

func describe(events []Want) string {
	var all strings.Builder
	for _, event := range events {
		fmt.Fprintln(&all, event.Outcome)
		for _, action := range event.Actions {
			kind := fmt.Sprintf("%T", action)
			if observe, ok := action.(evidence.Observe); ok {
				kind = fmt.Sprintf("%T", observe.Fact)
			}
			fields, _ := json.Marshal(action) // actions are plain data
			fmt.Fprintf(&all, "\t%s %s\n", kind, fields)
		}
	}
	return all.String()
}

// Fuzz checks that any lines can be claimed and indexed, and that whatever is indexed can be decoded.
func Fuzz(f *testing.F, reader evidence.Reader, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, lines []byte) {
		reader.Claim(lines)
		if triager, ok := reader.(evidence.Triager); ok {
			triager.Harmless(lines)
		}
		if _, err := (Source{Lines: lines}).Index(reader).Decode(); err != nil {
			t.Error(err)
		}
	})
}

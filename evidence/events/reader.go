// Package events reads the event format: JSON Lines that any harness can write, checked against a schema.
package events

import (
	"cmp"
	"encoding/json"
	"errors"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/schemas"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string                                     { return "events" }
func (Reader) Revision() int                                     { return 1 }
func (Reader) Stores(evidence.User) []evidence.Store             { return nil }
func (Reader) SideName(string) (string, bool)                    { return "", false }
func (Reader) Begin(string, evidence.SideFiles) evidence.Setting { return evidence.Setting{} }

func (Reader) Claim(head []byte) evidence.Framing {
	if jsontree.Head(head).Get("recover_event").Exists() {
		return evidence.Lines
	}
	return evidence.NotMine
}

func (Reader) Index(record []byte, index *evidence.Index) error {
	l, err := parse(record)
	if err != nil {
		return err
	}
	action, err := l.action()
	if err != nil {
		return err
	}
	workspace := evidence.ParsePath(l.Workspace)
	index.Setting = evidence.Setting{Session: l.Session, Version: l.Harness, Workspace: workspace, Dir: workspace}
	entry := evidence.Entry{Role: evidence.Note, Time: l.Time, Changes: true, Paths: []evidence.Path{l.resolve(l.Path)}}
	if l.ID != "" {
		entry.Identity = "event " + l.ID + " " + l.Time.String()
	}
	switch action := action.(type) {
	case evidence.Move:
		entry.Paths = append(entry.Paths, action.To)
	case evidence.Observe:
		entry.Changes = false
	case evidence.Snapshot:
		entry.Changes, entry.Paths = false, nil
	case evidence.Run:
		entry.Changes, entry.Paths, entry.Script, entry.Dir = false, nil, action.Script, action.Dir
	case evidence.Context:
		entry.Changes, entry.Paths, entry.Role = false, nil, evidence.Background
	}
	index.Entries = append(index.Entries, entry)
	return nil
}

// parse enforces the schema, and what it cannot express.
func parse(record []byte) (*line, error) {
	err := schemas.Validate("event", record)
	if violation, ok := errors.AsType[*schemas.FieldError](err); ok {
		return nil, &evidence.Rejection{Field: cmp.Or(violation.Field, "/"), Reason: violation.Problem}
	} else if err != nil {
		return nil, rawjson.ErrMalformed // a torn line is damage, and does not refuse the file
	}
	var l line
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(record, &l)); ok {
		return nil, &evidence.Rejection{Field: "/" + mistyped.Field, Reason: "not written as a plain integer"}
	}
	if l.Time == 0 {
		return nil, &evidence.Rejection{Field: "/time", Reason: "no such time"}
	}
	return &l, nil
}

func (Reader) Decode(parts []evidence.Part, _ evidence.SideFiles, event *evidence.Event) error {
	var l line
	if err := json.Unmarshal(parts[0].Data, &l); err != nil {
		return err
	}
	action, err := l.action()
	if err != nil {
		return err
	}
	event.Tool, event.Outcome = cmp.Or(l.Tool, l.Kind), cmp.Or(l.Outcome, evidence.Success)
	event.Start, event.End, event.Concurrent = cmp.Or(l.Started, l.Time), l.Time, l.Started != 0
	event.Actions = []evidence.Action{action}
	return nil
}

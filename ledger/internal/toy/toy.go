// Package toy is a recorder for tests, whose records spell out their entries.
package toy

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
)

// Record is one line.
type Record struct {
	Toy       int
	Session   string        `json:",omitempty"`
	Workspace evidence.Path `json:",omitempty"`
	Role      evidence.Role `json:",omitempty"`
	Key, ID   string        `json:",omitempty"`
	Rank      int           `json:",omitempty"`
	Time      evidence.Time `json:",omitzero"`
	Path      evidence.Path `json:",omitempty"`
	Script    string        `json:",omitempty"`
	// Text becomes the event's Tool, joined by "+" with that of its results and the content of the side file Side.
	// The texts "reject", "fail", "panic" and "crash" make the reader do that, the last one while indexing.
	Text, Side string `json:",omitempty"`
	Padding    string `json:",omitempty"`
}

// Start opens a session.
func Start(session string, workspace evidence.Path) Record {
	return Record{Session: session, Workspace: workspace, Role: evidence.Background, Text: "start " + session}
}

// Call is a call whose key, identity and text are all name.
func Call(name string, at evidence.Time) Record {
	return Record{Role: evidence.Call, Key: name, ID: name, Time: at, Text: name}
}

// Result answers the call with that name.
func Result(name string, at evidence.Time) Record {
	return Record{Role: evidence.Result, Key: name, Time: at, Text: "ok"}
}

// Lines is a file of records.
func Lines(records ...Record) string {
	var file strings.Builder
	for _, r := range records {
		r.Toy = 1
		json.NewEncoder(&file).Encode(r)
	}
	return file.String()
}

// Reader reads Records. From Rev 1 on, it skips no record; before, those with the text "later".
type Reader struct{ Rev int }

func (Reader) Agent() string   { return "toy" }
func (r Reader) Revision() int { return r.Rev }

func (Reader) Stores(user evidence.User) []evidence.Store {
	return []evidence.Store{{
		Dir: user.Home + "/.toy", Files: []string{"sessions/**/*.jsonl", "sessions/private.json", "sides/*"},
		Databases: []string{"toy.db"}, GitDirs: []string{"shadow/*"},
	}}
}

func (Reader) SideName(file string) (string, bool) {
	return path.Base(file), path.Base(path.Dir(file)) == "sides"
}

// Admit refuses the files that a sibling named "private.json" lists.
func (Reader) Admit(file string, sibling func(string) ([]byte, bool)) bool {
	private, _ := sibling("private.json")
	return path.Base(file) != "private.json" && !bytes.Contains(private, []byte(path.Base(file)))
}

func (Reader) Claim(head []byte) evidence.Framing {
	if bytes.HasPrefix(head, []byte("{\n \"Toy\"")) {
		return evidence.Document
	} else if bytes.HasPrefix(head, []byte(`{"Toy"`)) {
		return evidence.Lines
	}
	return evidence.NotMine
}

// Begin takes the workspace from the side file "workspace".
func (Reader) Begin(_ string, side evidence.SideFiles) evidence.Setting {
	workspace, _ := side("workspace")
	return evidence.Setting{Workspace: evidence.Path(workspace)}
}

// Harmless holds for a result.
func (Reader) Harmless(damaged []byte) bool {
	return bytes.HasPrefix(damaged, []byte(`{"Toy":1,"Role":1,`))
}

// Export gives what follows the header of a make-believe database, and then its log.
func (Reader) Export(copyPath string, w io.Writer) error {
	database, err := os.ReadFile(copyPath)
	log, _ := os.ReadFile(copyPath + "-wal")
	_, rows, ours := bytes.Cut(database, []byte("rows:"))
	if err != nil || !ours {
		return errors.New("not a toy database")
	}
	_, err = w.Write(append(rows, log...))
	return err
}

func (reader Reader) Index(line []byte, index *evidence.Index) error {
	var r Record
	if json.Unmarshal(line, &r) != nil {
		return errors.New("not valid JSON")
	}
	switch {
	case r.Text == "reject":
		return &evidence.Rejection{Field: "/Text", Reason: "not allowed"}
	case r.Text == "crash":
		panic("crash")
	case r.Text == "later" && reader.Rev == 0, r.Toy == 0:
		return nil
	case r.Session != "":
		index.Setting.Session = r.Session
	}
	if r.Workspace != "" {
		index.Setting.Workspace = r.Workspace
	}
	index.Entries = append(index.Entries, evidence.Entry{
		Role: r.Role, Key: r.Key, Identity: r.ID, Rank: r.Rank, Time: r.Time,
		Paths: []evidence.Path{r.Path}, Changes: true, Script: r.Script,
	})
	return nil
}

func (Reader) Decode(parts []evidence.Part, side evidence.SideFiles, event *evidence.Event) error {
	var texts []string
	for _, part := range parts {
		var r Record
		if err := json.Unmarshal(part.Data, &r); err != nil || r.Text == "fail" {
			return errors.New("not decoded")
		} else if r.Text == "panic" {
			panic("panic")
		}
		texts = append(texts, r.Text)
		if content, found := side(r.Side); found {
			texts = append(texts, string(content))
		}
	}
	event.Tool = strings.Join(texts, "+")
	return nil
}

// Objects is a gitobj.Source that knows whole ids only.
type Objects []gitobj.Object

func (objects Objects) Object(id string) (gitobj.Object, bool) {
	for _, object := range objects {
		if object.ID() == id {
			return object, true
		}
	}
	return gitobj.Object{}, false
}

func (Objects) Expand(string) (string, bool) { return "", false }

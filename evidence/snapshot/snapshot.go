// Package snapshot keeps the files of a backup, a package or the remains on disk as evidence dated to one time.
// Encode writes its records, one for each file, and Reader reads them.
package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
)

// MaxContent is the size above which only a file's digest is kept.
const MaxContent = 8 << 20

const opening = `{"recover_snapshot":1,`

var errIncomplete = errors.New("a snapshot's record lacks its path, time or content")

// record is one file. It has exactly one of Text, Bytes and SHA256.
type record struct {
	Format     int           `json:"recover_snapshot"`
	Root       evidence.Path `json:"root"`
	Taken      evidence.Time `json:"taken"`
	Path       evidence.Path `json:"path"`
	Executable *bool         `json:"executable,omitzero"`
	Text       *string       `json:"text,omitzero"`
	Bytes      []byte        `json:"base64,omitzero"`
	SHA256     string        `json:"sha256,omitzero"`
}

// Encode gives the line for the file at path, below root, as it was when the snapshot was taken.
func Encode(root, path evidence.Path, taken evidence.Time, mode fs.FileMode, file io.Reader) ([]byte, error) {
	r := record{Format: 1, Root: root, Taken: taken, Path: path}
	// Windows, and file systems without modes, give everyone the same rights. That says nothing of the original.
	if rights := mode.Perm(); rights != 0o666 && rights != 0o444 && rights != 0o777 && rights != 0 {
		r.Executable = new(rights&0o100 != 0)
	}
	content, err := io.ReadAll(io.LimitReader(file, MaxContent+1))
	switch {
	case err != nil:
	case len(content) > MaxContent:
		hash := sha256.New()
		_, err = io.Copy(hash, io.MultiReader(bytes.NewReader(content), file))
		r.SHA256 = hex.EncodeToString(hash.Sum(nil))
	case utf8.Valid(content):
		r.Text = new(string(content))
	default:
		r.Bytes = content
	}
	if err != nil {
		return nil, err
	}
	line, err := json.Marshal(r)
	return append(line, '\n'), err
}

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string                                     { return "snapshot" }
func (Reader) Revision() int                                     { return 1 }
func (Reader) Stores(evidence.User) []evidence.Store             { return nil }
func (Reader) SideName(string) (string, bool)                    { return "", false }
func (Reader) Begin(string, evidence.SideFiles) evidence.Setting { return evidence.Setting{} }

func (Reader) Claim(head []byte) evidence.Framing {
	if bytes.HasPrefix(head, []byte(opening)) {
		return evidence.Lines
	}
	return evidence.NotMine
}

// Harmless always holds: a snapshot shows files and changes none.
func (Reader) Harmless([]byte) bool { return true }

func (Reader) Index(line []byte, index *evidence.Index) error {
	r, err := parse(line)
	if err != nil {
		return err
	}
	index.Setting = evidence.Setting{Session: "snapshot " + r.Taken.String(), Workspace: r.Root}
	index.Entries = append(index.Entries, evidence.Entry{Role: evidence.Dated, Time: r.Taken, Paths: []evidence.Path{r.Path}})
	return nil
}

// parse checks that the record has a time, content, and a clean path below its root.
func parse(line []byte) (r record, err error) {
	if json.Unmarshal(line, &r) != nil {
		return r, rawjson.ErrMalformed // the library's error may quote the record
	}
	relative, below := r.Root.Rel(r.Path)
	if r.Taken == 0 || r.Text == nil && r.Bytes == nil && r.SHA256 == "" ||
		!below || relative == "." || r.Root.Resolve(".") != r.Root || r.Root.Resolve("./"+relative) != r.Path {
		return r, errIncomplete
	}
	return r, nil
}

func (Reader) Decode(parts []evidence.Part, _ evidence.SideFiles, event *evidence.Event) error {
	r, err := parse(parts[0].Data)
	if err != nil {
		return err
	}
	var fact evidence.Fact
	switch {
	case r.Text != nil:
		fact = evidence.WholeView(*r.Text, 0)
	case r.Bytes != nil:
		fact = evidence.WholeView(string(r.Bytes), 0)
	default:
		fact = evidence.Digest{Algorithm: evidence.SHA256, Hex: r.SHA256}
	}
	event.Tool, event.Outcome = "snapshot", evidence.Success
	event.Actions = []evidence.Action{evidence.Observe{Path: r.Path, Fact: fact}}
	if r.Executable != nil {
		event.Actions = append(event.Actions, evidence.Observe{Path: r.Path, Fact: evidence.Mode{Executable: *r.Executable}})
	}
	return nil
}

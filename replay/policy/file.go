package policy

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
)

// MaxAutonomy is the level that caps nothing. Level 0 lets an agent only observe.
const MaxAutonomy = 5

// File is the content of a policy.json.
type File struct {
	Schema   string          `json:"$schema,omitempty"`
	Autonomy *int            `json:"autonomy,omitempty"`
	Grants   map[Class]Grant `json:"grants,omitempty"`
	// Allowlist, unless nil, has patterns for the only commands that may run.
	Allowlist []string `json:"shell_allowlist,omitzero"`
	// Protect has patterns for paths that may not be changed.
	Protect []string `json:"protect,omitempty"`
	// Folders count as part of the workspace. Only the user's file may have them.
	Folders []string `json:"folders,omitempty"`

	// start is where its relative paths start, if not at the workspace.
	start evidence.Path
}

// From gives the file with its relative paths starting at a folder: a project's policy may lie above or below the workspace's top.
func (f File) From(folder evidence.Path) File {
	f.start = folder
	return f
}

// Grant is what a file says of one class.
type Grant struct {
	Mode Mode `json:"mode"`
	// Scope has patterns for the subjects that are allowed under Scoped. The rest are denied.
	Scope []string `json:"scope,omitzero"`
}

// Mode is the kind of a Grant.
type Mode string

const (
	Allowed Mode = "allow"
	Asked   Mode = "ask"
	Denied  Mode = "deny"
	Scoped  Mode = "scoped"
)

// Parse reads the user's policy file. It checks all that the schema does, without the time it takes to compile that.
func Parse(data []byte) (File, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return File{}, err
	}
	if (redact.Redactor{}).Holds(string(data)) {
		return File{}, errors.New("it holds a literal credential: remove it, and rotate it if the file was shared")
	}
	var f File
	if err := json.Unmarshal(data, &f, json.RejectUnknownMembers(true), json.WithUnmarshalers(json.UnmarshalFromFunc(refuseNull))); err != nil {
		return File{}, placed(err, data)
	}
	return f, f.check()
}

// placed says where in the file a decoder's error is, without the names of Go's types.
func placed(err error, data []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d is not valid JSON: %w", line(syntax.ByteOffset), syntax.Err)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		problem := "has the wrong kind of value"
		if errors.Is(err, json.ErrUnknownName) {
			problem = "is not a setting"
		}
		return fmt.Errorf("line %d: %q %s; see: recover schema policy", line(semantic.ByteOffset), semantic.JSONPointer, problem)
	}
	return err
}

// refuseNull keeps a null from passing for a limit that was never set.
func refuseNull(decoder *jsontext.Decoder, _ any) error {
	if decoder.PeekKind() == 'n' {
		return errors.New("null is not a value here")
	}
	return errors.ErrUnsupported // decode as usual
}

// ParseProject reads a project's policy file, which anyone who can commit may have written.
func ParseProject(data []byte) (File, error) {
	f, err := Parse(data)
	if err == nil && len(f.Folders) > 0 {
		err = errors.New(`a project's policy can only tighten; move "folders" to your own`)
	}
	return f, err
}

func (f File) check() error {
	if f.Autonomy != nil && (*f.Autonomy < 0 || *f.Autonomy > MaxAutonomy) {
		return fmt.Errorf("autonomy must be from 0 to %d", MaxAutonomy)
	}
	patterns := slices.Concat(f.Allowlist, f.Protect)
	for _, class := range slices.Sorted(maps.Keys(f.Grants)) {
		switch grant := f.Grants[class]; {
		case class.index() < 0:
			return fmt.Errorf("there is no operation class %q", class)
		case !slices.Contains([]Mode{Allowed, Asked, Denied, Scoped}, grant.Mode):
			return fmt.Errorf("the mode of %s must be allow, ask, deny or scoped", class)
		case grant.Mode == Scoped && len(grant.Scope) == 0, grant.Mode != Scoped && grant.Scope != nil:
			return fmt.Errorf(`%s needs a "scope" if its mode is scoped, and only then`, class)
		}
		patterns = append(patterns, f.Grants[class].Scope...)
	}
	if slices.Contains(patterns, "") {
		return errors.New("a pattern is empty")
	}
	for _, folder := range f.Folders {
		if !strings.HasPrefix(folder, "~/") && evidence.ParsePath(folder) == "" {
			return fmt.Errorf("the folder %q must be absolute or start with ~/", folder)
		}
	}
	return nil
}

// pattern is one of a policy file, with the folder that it starts at if it is a relative path.
type pattern struct {
	text  string
	start evidence.Path
}

func (f File) patterns(texts []string) []pattern {
	patterns := make([]pattern, len(texts))
	for i, text := range texts {
		patterns[i] = pattern{text, f.start}
	}
	return patterns
}

// verdict is what the file says of an operation, given what holds where it is silent.
func (f File) verdict(class Class, otherwise Verdict, inScope func(pattern) bool) Verdict {
	verdict := otherwise
	switch grant := f.Grants[class]; {
	case grant.Mode == Allowed, grant.Mode == Scoped && slices.ContainsFunc(f.patterns(grant.Scope), inScope):
		verdict = Allow
	case grant.Mode == Asked:
		verdict = Ask
	case grant.Mode != "":
		verdict = Block
	}
	switch needed := class.facts().level; {
	case f.Autonomy == nil || *f.Autonomy >= needed:
		return verdict
	case *f.Autonomy == needed-1:
		return stricter(verdict, Ask)
	}
	return Block
}

// verdict is the strictest of what the user and each project say.
func (p Policy) verdict(class Class, byDefault Verdict, inScope func(pattern) bool) Verdict {
	verdict := p.User.verdict(class, byDefault, inScope)
	for _, project := range p.Projects {
		verdict = stricter(verdict, project.verdict(class, Allow, inScope))
	}
	return verdict
}

func (p Policy) files() []File { return append([]File{p.User}, p.Projects...) }

func stricter(a, b Verdict) Verdict {
	if b.severity() > a.severity() {
		return b
	}
	return a
}

// Package schemas holds the JSON Schemas of everything that recover emits or accepts, and validates against them.
//
// The schema "coverage" is the file coverage.json. One schema refers to another by that file name.
package schemas

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

//go:embed *.json
var files embed.FS

// compiled maps a name to its *jsonschema.Schema, from first use on.
var compiled sync.Map

// Names lists the schemas in order.
func Names() []string {
	entries, _ := files.ReadDir(".") // the embedded folder always exists
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".json")
	}
	return names
}

// Source returns the text of a schema.
func Source(name string) ([]byte, error) {
	source, err := files.ReadFile(name + ".json")
	if err != nil {
		return nil, fmt.Errorf("there is no schema %q", name)
	}
	return source, nil
}

// FieldError says where a document departs from its schema.
type FieldError struct {
	// Field is a JSON Pointer such as "/files/0/path". It is empty for the document itself.
	Field   string
	Problem string
}

func (e *FieldError) Error() string {
	if e.Field == "" {
		return e.Problem
	}
	return "field " + e.Field + ": " + e.Problem
}

// Validate checks one JSON document against the named schema. A violation is a *FieldError.
// It may be called concurrently.
func Validate(name string, document []byte) error {
	schema, err := compile(name)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	if _, err := decoder.Token(); err != io.EOF {
		return errors.New("not JSON: text follows the value")
	}
	err = schema.Validate(value)
	if violation, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return deepest(violation)
	}
	return err
}

func compile(name string) (*jsonschema.Schema, error) {
	if schema, ok := compiled.Load(name); ok {
		return schema.(*jsonschema.Schema), nil
	}
	if _, err := Source(name); err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	compiler.LoadURL = func(url string) (io.ReadCloser, error) { return files.Open(path.Base(url)) }
	schema, err := compiler.Compile("embedded:///" + name + ".json")
	if err != nil {
		return nil, err
	}
	compiled.Store(name, schema)
	return schema, nil
}

// deepest picks the most specific cause, and the same one on every run.
func deepest(violation *jsonschema.ValidationError) *FieldError {
	if len(violation.Causes) == 0 {
		return &FieldError{Field: violation.InstanceLocation, Problem: violation.Message}
	}
	causes := make([]*FieldError, len(violation.Causes))
	for i, cause := range violation.Causes {
		causes[i] = deepest(cause)
	}
	return slices.MinFunc(causes, func(a, b *FieldError) int {
		if deeper := strings.Count(b.Field, "/") - strings.Count(a.Field, "/"); deeper != 0 {
			return deeper
		}
		return strings.Compare(a.Error(), b.Error())
	})
}

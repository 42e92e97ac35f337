// Package page writes report.html: one offline file that shows a replay to a person.
// Recorded text reaches it only as JSON, which its script puts into text nodes.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"

	"example.com/recover/evidence/redact"
	"example.com/recover/replay"
)

var (
	//go:embed page.html
	skeleton string
	//go:embed page.css
	style string
	//go:embed overview.js
	overviewScript string
	//go:embed files.js
	filesScript string
)

// Input is a replay with what became of it in the output folder.
type Input struct {
	*replay.Result
	// Stored runs parallel to the result's Files, Lost, Later and Fragments.
	Stored   [4][]Stored
	Exact    bool
	Diverged int
	// Filtered says that globs narrowed the replay.
	Filtered bool
	// Redactor keeps secrets out of commands and diffs.
	Redactor redact.Redactor
}

// Stored is how one file was written.
type Stored struct {
	// As is its name in its folder, if that is not its path.
	As     string
	Secret bool
}

// Write renders the page. The same input gives the same bytes.
func Write(w io.Writer, in Input) error {
	data, err := json.Marshal(newModel(in)) // escapes "<", so nothing can close the element around it
	if err != nil {
		return err
	}
	script := overviewScript + filesScript
	_, err = strings.NewReplacer(
		"{{style-hash}}", sourceHash(style), "{{style}}", style,
		"{{script-hash}}", sourceHash(script), "{{script}}", script,
		"{{data}}", string(data),
	).WriteString(w, skeleton)
	return err
}

// sourceHash names an inline element in a content security policy.
func sourceHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

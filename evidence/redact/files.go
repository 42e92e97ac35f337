package redact

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// LargestInput bounds a file that is redacted, since all of it must be seen before any of it is safe to print.
const LargestInput = 2 << 30

// Result is one redacted file.
type Result struct {
	Text   string
	Counts Counts
}

// RedactAll redacts the contents of files together: a value that is recognised in one is hidden in all.
// UTF-16 with a byte order mark comes back as UTF-8.
func (r Redactor) RedactAll(contents []string) []Result {
	results := make([]Result, len(contents))
	var secrets []string
	for i, content := range contents {
		if strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff") {
			content, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().String(content) // bad units become U+FFFD
		}
		results[i].Text = content
		if len(contents) > 1 {
			secrets = append(secrets, r.Secrets(content)...)
		}
	}
	r = r.Knowing(secrets...)
	for i, result := range results {
		text, counts := r.Redact(result.Text)
		results[i] = Result{text, Counts{}}
		results[i].Counts.Add(counts)
	}
	return results
}

// Add counts more findings.
func (c Counts) Add(more Counts) {
	for kind, n := range more {
		c[kind] += n
	}
}

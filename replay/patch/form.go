package patch

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// utf16Of gives the encoding that content's byte order mark names, or nil. It treats the mark as text.
func utf16Of(content string) encoding.Encoding {
	switch {
	case strings.HasPrefix(content, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(content, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// decode and encode cannot fail: these encodings put U+FFFD in place of what is invalid.
func decode(e encoding.Encoding, content string) string {
	decoded, _ := e.NewDecoder().String(content)
	return decoded
}

func encode(e encoding.Encoding, content string) string {
	encoded, _ := e.NewEncoder().String(content)
	return encoded
}

// withEndings gives content the line endings that a rule takes from the file's old content.
func withEndings(rule evidence.Endings, old, content string) (string, evidence.Hidden) {
	if rule == evidence.AsGiven || !strings.Contains(old, "\r\n") {
		return content, 0
	}
	// Tools differ in how much of a file they sample, and in whether a given CRLF gets a second CR.
	const sample = 4096
	crlf, certain := mostlyCRLF(old), true
	switch rule {
	case evidence.AnyCRLF:
		crlf = true
	case evidence.MostlyCRLF:
		certain = crlf == mostlyCRLF(old[:min(len(old), sample)])
	case evidence.UniformCRLF:
		certain = strings.Count(old, "\r\n") == strings.Count(old, "\n")
	case evidence.OnlyCRLF:
		crlf = strings.Count(old, "\r\n") == strings.Count(old, "\n")
	case evidence.PerhapsCRLF:
		crlf, certain = true, false
	}
	if crlf {
		certain = certain && (rule == evidence.AnyCRLF || !strings.Contains(content, "\r\n"))
		content = plaintext.ToCRLF(content)
	}
	if !certain {
		return content, evidence.LineEndings
	}
	return content, 0
}

func mostlyCRLF(content string) bool {
	return 2*strings.Count(content, "\r\n") > strings.Count(content, "\n")
}

// keepUntouched gives the lines that an edit left alone at both ends the endings that they had in old.
// With lastToo, the last changed line keeps its ending as well.
func keepUntouched(old, edited string, lastToo bool) string {
	before, after := strings.SplitAfter(old, "\n"), strings.SplitAfter(edited, "\n")
	shorter, head := min(len(before), len(after)), 0
	for ; head < shorter && plaintext.ToLF(before[head]) == after[head]; head++ {
		after[head] = before[head]
	}
	tail := 1
	for ; tail <= shorter-head && plaintext.ToLF(before[len(before)-tail]) == after[len(after)-tail]; tail++ {
		after[len(after)-tail] = before[len(before)-tail]
	}
	if lastToo && tail <= shorter-head && strings.HasSuffix(before[len(before)-tail], "\r\n") {
		after[len(after)-tail] = plaintext.ToCRLF(after[len(after)-tail])
	}
	return strings.Join(after, "")
}

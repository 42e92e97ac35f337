package redact

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"
)

const (
	deepestEncoding = 5
	shortestEncoded = 20
	shortestEscaped = 14
)

// findEncoded searches the text inside base64 and hex. A run that holds a secret is hidden whole.
func findEncoded(text string, search func(string) []Finding) []Finding {
	var found []Finding
	for start, end := range base64Bytes.runs(text, shortestEncoded) {
		if start > 0 && text[start-1] == '\\' {
			start++ // the letter of an escape
		}
		decoded, ok := decodeText(text[start:end])
		if !ok {
			continue
		}
		if inner := merge(search(decoded)); len(inner) > 0 {
			for padding := 0; padding < 2 && end < len(text) && text[end] == '='; padding++ {
				end++
			}
			found = append(found, Finding{start, end, inner[0].Kind})
		}
	}
	return found
}

// decodeText decodes a run if its beginning turns out to be text, which that of a name or an image does not.
func decodeText(run string) (string, bool) {
	var head [12]byte
	if hexBytes.all(run) {
		hex.Decode(head[:8], []byte(run[:16]))
		if printable(head[:8]) {
			decoded, _ := hex.DecodeString(run[:len(run)&^1])
			return string(decoded), true
		}
	}
	for _, encoding := range [...]*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		if _, err := encoding.Decode(head[:], []byte(run[:16])); err != nil {
			continue
		}
		if !printable(head[:]) {
			break
		}
		standard := strings.ReplaceAll(strings.ReplaceAll(run, "-", "+"), "_", "/")
		decoded, _ := base64.RawStdEncoding.DecodeString(standard) // a cut run still yields its whole groups
		return string(decoded), true
	}
	return "", false
}

func printable(data []byte) bool {
	for _, c := range data {
		if c > '~' || c < ' ' && c != '\n' && c != '\r' && c != '\t' {
			return false
		}
	}
	return true
}

// findEscaped searches the words that have %41 or \u0041 escapes in them, as they read without.
func findEscaped(text string, search func(string) []Finding) []Finding {
	var found []Finding
	for i, lead := range [...]string{"%", `\u00`} {
		decode, done := [...]escape{percentEscape, backslashEscape}[i], 0
		for at := range occurrences(text, lead) {
			if _, size := decode(text[at:]); size == 0 || at < done {
				continue
			}
			start := bareBytes.start(text, at, min(at-done, longestValue))
			done = bareBytes.end(text, at, longestValue)
			if done-start < shortestEscaped {
				continue
			}
			// The name that a value is assigned to may stand before the word.
			start = nameBytes.start(text, max(0, start-longestName/2), longestName)
			plain, offsets := unescape(text[start:min(len(text), done+1)], decode)
			for _, f := range search(plain) {
				found = append(found, Finding{start + offsets[f.Start], start + offsets[f.End], f.Kind})
			}
		}
	}
	return found
}

// escape reads one escape from the start of text, and returns its byte and its length, or no length.
type escape func(text string) (c byte, size int)

func percentEscape(text string) (byte, int) { return hexEscape(text, "%") }

func hexEscape(text, lead string) (byte, int) {
	size := len(lead) + 2
	if len(text) < size || !strings.HasPrefix(text, lead) || !hexBytes.all(text[len(lead):size]) {
		return 0, 0
	}
	c, _ := strconv.ParseUint(text[len(lead):size], 16, 8)
	return byte(c), size
}

// backslashEscape reads JSON's escapes, however often they were escaped again. A colour code reads as a space.
func backslashEscape(text string) (byte, int) {
	rest := strings.TrimLeft(text[:min(len(text), 32)], `\`)
	slashes := min(len(text), 32) - len(rest)
	if rest == "" || slashes == 0 && rest[0] != '\x1b' {
		return 0, 0
	}
	c, size := hexEscape(rest, "u00")
	if i := strings.IndexByte("nrt\"/\x1b", rest[0]); i >= 0 {
		c, size = "\n\r\t\"/\x1b"[i], 1
	}
	if code, isColour := strings.CutPrefix(rest[size:], "["); c == '\x1b' && isColour {
		if after, closed := strings.CutPrefix(strings.TrimLeft(code, digits+";"), "m"); closed {
			c, size = ' ', len(rest)-len(after)
		}
	}
	if size == 0 {
		return '\\', slashes
	}
	return c, slashes + size
}

// unescape also returns where in text each byte of the result, and its end, came from.
func unescape(text string, decode escape) (string, []int) {
	plain, offsets := make([]byte, 0, len(text)), make([]int, 0, len(text)+1)
	for at := 0; at < len(text); {
		c, size := decode(text[at:])
		if size == 0 {
			c, size = text[at], 1
		}
		plain, offsets = append(plain, c), append(offsets, at)
		at += size
	}
	return string(plain), append(offsets, len(text))
}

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
		if hex.Decode(head[:8], []byte(run[:16])); printable(head[:8]) {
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
	for _, lead := range [...]string{"%", `\u00`} {
		done := 0
		for at := range occurrences(text, lead) {
			if _, ok := escapedByte(text[at:], lead); !ok || at < done {
				continue
			}
			start := bareBytes.start(text, at, min(at-done, longestValue))
			done = bareBytes.end(text, at, longestValue)
			if done-start < shortestEncoded {
				continue
			}
			// The name that a value is assigned to may stand before the word.
			start = max(0, start-longestName/2)
			plain, offsets := unescape(text[start:min(len(text), done+1)], lead)
			for _, f := range search(plain) {
				found = append(found, Finding{start + offsets[f.Start], start + offsets[f.End], f.Kind})
			}
		}
	}
	return found
}

func escapedByte(text, lead string) (byte, bool) {
	if len(text) < len(lead)+2 || !strings.HasPrefix(text, lead) || !hexBytes.all(text[len(lead):len(lead)+2]) {
		return 0, false
	}
	c, _ := strconv.ParseUint(text[len(lead):len(lead)+2], 16, 8)
	return byte(c), ' ' <= c && c <= '~' || c == '\n'
}

// unescape also returns where in text each byte of the result, and its end, came from.
func unescape(text, lead string) (string, []int) {
	plain, offsets := make([]byte, 0, len(text)), make([]int, 0, len(text)+1)
	for at := 0; at < len(text); at++ {
		offsets = append(offsets, at)
		c, ok := escapedByte(text[at:], lead)
		if ok {
			at += len(lead) + 1
		} else {
			c = text[at]
		}
		plain = append(plain, c)
	}
	return string(plain), append(offsets, len(text))
}

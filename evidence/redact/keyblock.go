package redact

import "strings"

const (
	longestKeyBlock = 64 << 10
	// keyLine is the shortest stretch of base64 that is taken for a line of a key.
	keyLine = 32
	// keyGap is what may part two lines: quotes, escapes, indentation, a line number, a comment sign.
	keyGap = 32
)

var keyBytes = setOf(letters + digits + "+/=")

// privateLabel returns the end of the armour line that text[after] is in, if that names a private key.
func privateLabel(text string, after int) (int, bool) {
	label, _, _ := strings.Cut(text[after:min(len(text), after+128)], "\n")
	label, _, closed := strings.Cut(label, "----")
	upper := strings.ToUpper(label)
	end := after + len(label)
	for end < len(text) && text[end] == '-' {
		end++
	}
	return end, closed && (strings.Contains(upper, "PRIVATE KEY") || strings.Contains(upper, "TESTING KEY"))
}

// scanKeyBlock finds a private key from its first line to its last, or to where it was cut off.
func scanKeyBlock(text string, at, after int) (Finding, bool) {
	body, ok := privateLabel(text, after)
	if putty := text[at] != '-'; !ok && !putty {
		return Finding{}, false
	} else if putty {
		body = after
	}
	block := text[:min(len(text), body+longestKeyBlock)]
	if next := strings.Index(block[body:], "-----BEGIN"); next >= 0 {
		block = block[:body+next]
	}
	end := keyBodyEnd(block, body)
	if end == body {
		return Finding{}, false // only mentioned
	}
	if closing := strings.Index(block[end:], "-----END"); closing >= 0 {
		if last, ok := privateLabel(text, end+closing+len("-----END")); ok {
			end = last
		}
	}
	return Finding{at, end, PrivateKey}, true
}

// keyBodyEnd follows lines of base64 from text[from], past any headers, and takes in a last short one.
func keyBodyEnd(text string, from int) int {
	const headers = 256
	end, gap := from, headers
	for start, stop := range keyBytes.runs(text[from:], keyLine/2) {
		if from+start-end > gap {
			break
		}
		if line := text[from+start : from+stop]; !wordy(line) {
			end = from + stop
			if len(line) >= 2*keyLine-4 {
				gap = 2 * keyGap
			}
		}
	}
	if end == from {
		return from
	}
	for _, lineBreak := range []string{"\r\n", "\n", `\r\n`, `\n`} {
		if strings.HasPrefix(text[end:], lineBreak) {
			start := blankBytes.end(text, end+len(lineBreak), keyGap)
			if stop := keyBytes.end(text, start, keyLine); stop > start && !wordy(text[start:stop]) {
				return stop
			}
		}
	}
	return end
}

// scanKeyTail finds the end of a private key whose beginning was cut off.
func scanKeyTail(text string, at, after int) (Finding, bool) {
	end, ok := privateLabel(text, after)
	if !ok {
		return Finding{}, false
	}
	from := max(0, at-longestKeyBlock)
	if previous := strings.LastIndex(text[from:at], "-----"); previous >= 0 {
		from += previous
	}
	start, last := -1, 0
	for lineStart, lineEnd := range keyBytes.runs(text[from:at], keyLine/2) {
		if wordy(text[from+lineStart : from+lineEnd]) {
			continue
		}
		if start < 0 || lineStart-last > keyGap {
			start = lineStart
		}
		last = lineEnd
	}
	return Finding{from + start, end, PrivateKey}, start >= 0 && at-(from+last) <= 2*keyGap
}

package scan

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/recover/evidence/redact"
	"example.com/recover/reports/identity"
)

const (
	chunkSize = 4 << 20
	// overlap is what a chunk sees of its neighbour on each side. It is longer than any one secret.
	overlap = 80 << 10
)

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, headSize) }}

// lines scans a file's content, and counts it.
func (d *descent) lines(place string, r *bufio.Reader) error {
	var text io.Reader = r
	if mark, _ := r.Peek(2); string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff" {
		text = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	}
	size, err := d.chunks(place, text)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.report.Files++
	d.report.Bytes += size
	return err
}

// chunks reads in pieces, so that memory does not grow with a file. Each piece answers for what starts in its middle.
func (d *descent) chunks(place string, r io.Reader) (size int64, err error) {
	var buffer bytes.Buffer
	for line, from := 1, 0; ; from = overlap {
		n, err := buffer.ReadFrom(io.LimitReader(r, chunkSize))
		size += n
		text, last := buffer.String(), n < chunkSize || err != nil
		to := len(text)
		if !last {
			to -= overlap
		}
		at := from
		for _, h := range d.hits(text) {
			if h.start >= from && h.start < to {
				line, at = line+strings.Count(text[at:h.start], "\n"), h.start
				d.note(place, line, h.kind, h.detail)
			}
		}
		if last {
			return size, err
		}
		line += strings.Count(text[at:to], "\n")
		buffer.Next(to - overlap)
	}
}

// remark scans a text that belongs to a place without being its content.
func (s *Scanner) remark(place, text string) {
	for _, h := range s.hits(text) {
		s.note(place, 0, h.kind, h.detail)
	}
}

type hit struct {
	start  int
	kind   Kind
	detail string
}

func (s *Scanner) hits(text string) []hit {
	var hits []hit
	for _, f := range s.redactor.Find(text) {
		hits = append(hits, hit{f.Start, Secret, string(f.Kind)})
	}
	for _, m := range s.identities.Find(text) {
		if !s.redactor.Allows(text[m.Start:m.End]) {
			hits = append(hits, hit{m.Start, Identity, string(m.Kind)})
		}
	}
	for at, word := range homeWords().In(text) {
		if end, ok := homePath(text, at, homeFolders[word]); ok && !s.redactor.Allows(text[at:end]) {
			hits = append(hits, hit{at, HomePath, ""})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return a.start - b.start })
	return hits
}

// homeFolders end in their separator. The last two are how agents name a folder after a path.
var homeFolders = []string{"/home/", "/Users/", `:\Users\`, `:\\Users\\`, `\/home\/`, `\/Users\/`, "%2Fhome%2F", "%2FUsers%2F", "/root/", "-home-", "-Users-"}

var homeWords = sync.OnceValue(func() *redact.WordSet { return redact.NewWordSet(homeFolders) })

// homePath returns the end of the user's name, if a home folder that names someone stands at text[at].
func homePath(text string, at int, folder string) (int, bool) {
	before, start := text[:at], at+len(folder)
	windows := folder[0] == ':'
	if !windows && (text[at:start] != folder || !startsPath(before, folder[0] == '-')) {
		return 0, false
	}
	if folder == "/root/" {
		return start, true
	}
	rest := text[start:min(len(text), start+64)]
	length := strings.IndexFunc(rest+" ", func(r rune) bool {
		return r <= ' ' || r < 0x80 && strings.ContainsRune("/\\\"'`<>()[]{}$%*,;:|?&=#~^"+folder[:1], r)
	})
	name := strings.TrimRight(rest[:length], ".")
	if folder[0] == '-' && !strings.HasPrefix(rest[length:], "-") {
		return 0, false
	}
	return start + len(name), name != "" && name[0] != '.' && !identity.Anonymous(name)
}

// startsPath tells /home/a from the same letters in the middle of a path or URL.
func startsPath(before string, dashed bool) bool {
	ends := func(end string) bool { return strings.HasSuffix(before, end) }
	if dashed {
		return before == "" || ends("/") || ends(`\`) || ends("-")
	}
	if before == "" || slices.ContainsFunc([]string{`\n`, `\t`, "/var", "/c", "/Data", "-I", "-L"}, ends) {
		return true
	}
	last := before[len(before)-1]
	return !('a' <= last|0x20 && last|0x20 <= 'z' || '0' <= last && last <= '9' || strings.IndexByte("._-})", last) >= 0)
}

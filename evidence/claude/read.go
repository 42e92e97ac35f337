package claude

import (
	"cmp"
	"encoding/base64"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/evidence/rendered"
)

// fileReport is the structured result of a read.
type fileReport struct {
	path                string
	rawContent, base64  []byte
	first, count, total int
	size                int
	capped              bool
}

func (f *fileReport) read(w *rawjson.Walker) {
	for name := range w.Object() {
		switch string(name) {
		case "filePath":
			f.path = w.String()
		case "content":
			f.rawContent = w.Raw()
		case "startLine":
			f.first = int(w.Int())
		case "numLines":
			f.count = int(w.Int())
		case "totalLines":
			f.total = int(w.Int())
		case "truncatedByTokenCap":
			f.capped = w.Bool()
		case "base64":
			f.base64 = w.Word()
		case "originalSize":
			f.size = int(w.Int())
		}
	}
}

// fact is the most that the report proves.
func (f *fileReport) fact(v version) evidence.Fact {
	if f.base64 != nil && f.size > 0 {
		// An image of another length was scaled or compressed for the model.
		if data, err := base64.StdEncoding.AppendDecode(nil, f.base64); err == nil && len(data) == f.size {
			return evidence.WholeView(string(data), 0)
		}
		return evidence.Size{Count: f.size, Unit: evidence.Bytes}
	}
	content := rawjson.Unquote(f.rawContent)
	switch {
	case !isString(f.rawContent) || f.total < 1:
		return evidence.Exists{}
	case f.count == 0:
		return evidence.Size{Count: f.total - 1, Unit: evidence.LineBreaks}
	}
	view := rendered.Pieces(content, max(f.first, 1), f.total, v.readHides())
	if f.capped || strings.Count(content, "\n")+1 != f.count { // the last line may be cut
		view.Text, view.AtEnd = plaintext.WholeLines(content), false
	}
	return view
}

func (c *call) decodeRead() {
	switch r := &c.result; {
	case !r.present:
	case r.failed:
		c.observeRefusal()
	case r.report.present:
		c.observe(c.path(), r.report.file.fact(c.version))
	default:
		c.observe(c.path(), c.renderedRead())
	}
}

// renderedRead is what the numbered lines of a read prove. They come with no total.
func (c *call) renderedRead() evidence.Fact {
	const defaultLimit = 2000
	text := c.result.text()
	views := rendered.Numbered(text, c.version.readHides(), "\t", "→")
	if _, _, numbered := rendered.CutNumber(text, "\t", "→"); !numbered || strings.HasSuffix(c.input.path, ".ipynb") {
		return evidence.Exists{}
	}
	view := views[0]
	view.First = max(view.First, 1)
	count := strings.Count(view.Text, "\n")
	switch {
	case c.result.truncated || strings.Contains(text, "[Truncated: PARTIAL view"):
		view.Text = withoutLastLine(view.Text)
	case count == cmp.Or(c.input.limit, defaultLimit):
		view = openEnded(view)
	default:
		view.Text, view.AtEnd = strings.TrimSuffix(view.Text, "\n"), true
	}
	return view
}

// openEnded allows for the last numbered line being the file's last piece, which no line break follows.
func openEnded(view evidence.View) evidence.View {
	if rest := withoutLastLine(view.Text); view.Text[len(rest):] == "\n" {
		view.Text = rest
	} else {
		view.Hidden |= evidence.FinalNewline
	}
	return view
}

func withoutLastLine(lines string) string {
	return plaintext.WholeLines(strings.TrimSuffix(lines, "\n"))
}

// observeRefusal notes what a file tool's error says of the file.
func (c *call) observeRefusal() {
	switch refusal := c.result.refusal(); {
	case strings.HasPrefix(refusal, "File does not exist"):
		c.observe(c.path(), evidence.Absent{})
	case strings.HasPrefix(refusal, "File has been modified since read"),
		// An empty file that was never read gets this answer too.
		strings.HasPrefix(refusal, "File has been unexpectedly modified") && (len(c.input.edits) == 0 || c.input.edits[0].Old != ""):
		c.observe(c.path(), evidence.Changed{})
	case plaintext.Opens(refusal, "File content (", "File is not valid UTF-8", "String to replace not found", "Found "):
		c.observe(c.path(), evidence.Exists{})
	}
}

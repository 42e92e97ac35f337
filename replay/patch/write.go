package patch

import (
	"strings"
	"unicode/utf8"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Write gives what a tool leaves in a file that held old. What it carries over from an old form
// that is not known is hidden in the result.
func Write(old text.Text, existed world.Kind, w evidence.Write) text.Text {
	content, hidden := w.Content, w.Hidden
	if w.Created || existed == world.Absent {
		return text.Assumed(content, hidden)
	}
	unproven, previous := unprovenForm(old), old.Known()
	hidden |= unproven & w.Rules.Keeps
	encoding := utf16Of(previous)
	if encoding != nil && w.Rules.Keeps.Has(evidence.Encoding) { // to any other tool, UTF-16 has neither a mark nor a CRLF
		previous = decode(encoding, previous)
	}
	if w.Rules.Endings != evidence.AsGiven {
		var unsure evidence.Hidden
		content, unsure = withEndings(w.Rules.Endings, previous, content)
		hidden |= unsure | unproven&evidence.LineEndings
	}
	if w.Rules.Keeps.Has(evidence.BOM) && strings.HasPrefix(previous, plaintext.BOM) && !strings.HasPrefix(content, plaintext.BOM) {
		content = plaintext.BOM + content
	}
	if w.Rules.Keeps.Has(evidence.Encoding) && encoding != nil {
		content = encode(encoding, content)
	} else if w.Rules.Keeps.Has(evidence.Encoding) && !utf8.ValidString(previous) && utf8.RuneCountInString(content) < len(content) {
		hidden |= evidence.Encoding // which legacy encoding the tool took the file for is not recorded
	}
	return text.Assumed(content, hidden)
}

// unprovenForm is what t leaves open about how its file stores text.
func unprovenForm(t text.Text) evidence.Hidden {
	unproven := t.Hidden() & evidence.Form
	if _, whole := t.Whole(); whole {
		return unproven
	}
	if runs := t.Runs(); len(runs) == 0 || runs[0].Lines == "" {
		return evidence.Form
	}
	return unproven | evidence.LineEndings
}

package patch

import (
	"strings"

	"example.com/recover/evidence"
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
	if encoding != nil {
		previous = decode(encoding, previous)
	}
	if w.Rules.Endings != evidence.AsGiven {
		var unsure evidence.Hidden
		content, unsure = withEndings(w.Rules.Endings, previous, content)
		hidden |= unsure | unproven&evidence.LineEndings
	}
	if w.Rules.Keeps.Has(evidence.BOM) && strings.HasPrefix(previous, bom) && !strings.HasPrefix(content, bom) {
		content = bom + content
	}
	if w.Rules.Keeps.Has(evidence.Encoding) && encoding != nil {
		content = encode(encoding, content)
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

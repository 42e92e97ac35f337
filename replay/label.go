package replay

import (
	"fmt"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// outline is all that a label depends on, and so all that is kept of a version whose text is let go.
type outline struct {
	size   int
	whole  bool
	hidden evidence.Hidden
	doubt  text.Doubt
}

func outlineOf(content text.Text) outline {
	data, whole := content.Whole()
	return outline{len(data), whole, content.Hidden(), content.Doubt()}
}

// label is the one place where knowledge becomes a label.
func (o outline) label(v *version) Label {
	reasons, there := o.reasons(), v.presence
	if there == mayBeDeleted {
		reasons = append(reasons, MayBeDeleted)
	}
	switch {
	case there == mayNotExist:
		return Label{Missing, None, []Reason{MayNotExist}}
	case !o.whole && o.size == 0:
		return Label{Missing, None, []Reason{NeverShown}}
	case !o.whole:
		return Label{Reconstructed, Partial, append([]Reason{HasGaps}, reasons...)}
	case o.doubt&(text.Superseded|text.Drifted) != 0 || o.hidden.Has(evidence.Redaction):
		return Label{Reconstructed, Partial, reasons}
	case o.doubt != 0 || o.hidden != 0:
		return Label{Reconstructed, Strong, reasons}
	}
	basis := [...]Reason{fromView: Shown, fromGit: FromGit, fromWork: Replayed}[v.source]
	if basis == Replayed && (v.operation == OpSeen || v.operation == OpUnseen) {
		basis = Shown
	}
	return Label{Recovered, Exact, append([]Reason{basis}, reasons...)}
}

func (o outline) reasons() []Reason {
	var found []Reason
	for _, r := range reasons {
		if o.doubt&r.doubt != 0 || o.hidden.Has(r.hidden) {
			found = append(found, r.code)
		}
	}
	return found
}

// render writes out content with a marker line for each gap.
func render(content text.Text) (string, []Gap) {
	if data, whole := content.Whole(); whole || data == "" {
		return data, nil
	}
	var out strings.Builder
	var gaps []Gap
	line := 1
	for _, run := range content.Runs() {
		if run.Lines != "" {
			out.WriteString(run.Lines)
			line += strings.Count(run.Lines, "\n")
			continue
		}
		length := "an unknown number of lines"
		if run.Missing == 1 {
			length = "1 line"
		} else if run.Missing > 1 {
			length = fmt.Sprintf("%d lines", run.Missing)
		}
		fmt.Fprintf(&out, "<<<<<<< recover: gap of %s >>>>>>>\n", length)
		gaps, line = append(gaps, Gap{line, run.Missing}), line+1
	}
	return out.String(), gaps
}

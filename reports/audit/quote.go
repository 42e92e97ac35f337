package audit

import (
	"cmp"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/reports"
	"example.com/recover/reports/identity"
)

const longestExcerpt = 200

// callOf describes an action in full, as it was recorded.
func callOf(event *evidence.Event, action evidence.Action) Call {
	what := event.Tool
	switch a := action.(type) {
	case evidence.Run:
		what = lineOf(a)
	case evidence.Context:
		what = cmp.Or(a.Name, string(a.Kind))
	}
	for _, path := range identity.PathsOf(action) {
		what += " " + string(path)
	}
	return Call{originOf(event), what}
}

// quoter is the only way for recorded text into a report. It redacts before it cuts.
type quoter struct{ redact.Redactor }

// whole reveals first, since hidden characters may spell a secret or split one.
func (q quoter) whole(text string) string { return q.Text(reveal(strings.ToValidUTF8(text, "\ufffd"))) }

func (q quoter) word(text string) string { return cut(q.whole(text), 0) }

func (q quoter) words(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = q.word(text)
	}
	return quoted
}

func (q quoter) origin(o reports.Origin) reports.Origin {
	o.Tool, o.Evidence.Agent, o.Evidence.Session = q.word(o.Tool), q.word(o.Evidence.Agent), q.word(o.Evidence.Session)
	return o
}

func (q quoter) call(c Call) Call { return Call{q.origin(c.Origin), q.word(c.Excerpt)} }

// cut gives one line of redacted text from a byte on.
func cut(text string, from int) string {
	end := min(from+longestExcerpt, len(text))
	excerpt := strings.Join(strings.Fields(strings.ToValidUTF8(text[from:end], "")), " ")
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if end < len(text) {
		excerpt += "…"
	}
	return excerpt
}

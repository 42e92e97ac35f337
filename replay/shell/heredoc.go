package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (sh *shell) heredoc(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	quoted := r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`)
	var body strings.Builder
	lineStart := true
	for _, part := range r.Hdoc.Parts {
		lit, literal := part.(*syntax.Lit)
		if !literal {
			body.WriteString(sh.substitute(part))
			lineStart = false
			continue
		}
		value := lit.Value
		if r.Op == syntax.DashHdoc {
			value = withoutTabs(value, lineStart)
		}
		lineStart = strings.HasSuffix(value, "\n")
		if !quoted {
			value = unescape(value, "$`\\")
		}
		if len(r.Hdoc.Parts) == 1 {
			return value
		}
		body.WriteString(value)
	}
	return body.String()
}

func withoutTabs(lines string, lineStart bool) string {
	var kept strings.Builder
	for line := range strings.Lines(lines) {
		if lineStart {
			line = strings.TrimLeft(line, "\t")
		}
		kept.WriteString(line)
		lineStart = true
	}
	return kept.String()
}

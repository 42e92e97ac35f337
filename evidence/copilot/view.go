package copilot

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

func (c *call) view() []evidence.Action {
	if c.outcome != evidence.Success {
		return nil
	}
	views := slices.DeleteFunc(c.shown(), func(view evidence.View) bool { return view.Text == "" && !view.Whole() })
	if len(views) == 0 && c.result.Get("toolTelemetry", "properties", "viewType").Is("file") {
		return toolcall.Observe(c.Path, evidence.Exists{})
	}
	return toolcall.Observe(c.Path, views...)
}

// shown tells a file's text from a remark about it by the diff, which repeats only the former.
func (c *call) shown() []evidence.View {
	const hidden = evidence.InvalidBytes
	bounds := append(slices.Collect(c.Args.Get("view_range").All()), jsontree.Node{}, jsontree.Node{})
	first, last := max(int(bounds[0].Int()), 1), int(bounds[1].Int())
	if number, _, numbered := rendered.CutNumber(c.text, ". "); !c.current && numbered && number == first {
		return rendered.Numbered(c.text, hidden|evidence.Form|evidence.FinalNewline, ". ")
	}
	_, body, isDiff := strings.Cut(c.detail(), " @@\n")
	switch {
	case isDiff && c.text == c.detail() && first == 1:
		return []evidence.View{evidence.WholeView("", hidden)}
	case body != " "+strings.NewReplacer("\r\n", "\n ", "\n", "\n ").Replace(c.text)+"\n":
		return nil
	case last < 1 || first+strings.Count(c.text, "\n") < last:
		return []evidence.View{{Text: c.text, First: first, AtEnd: true, Hidden: hidden}}
	}
	// The range is full, so its last piece may be a line, or what follows the file's last line break.
	lines := plaintext.WholeLines(c.text)
	return []evidence.View{
		{Text: lines, First: first, Hidden: hidden},
		{Text: c.text[len(lines):] + "\n", First: last, Hidden: hidden | evidence.FinalNewline},
	}
}

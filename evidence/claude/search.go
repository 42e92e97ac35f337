package claude

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/evidence/rendered"
)

// decodeSearch notes the files that a search found, and where they matched.
func (c *call) decodeSearch() {
	report := &c.result.report
	for _, name := range report.filenames {
		c.observe(c.resolve(name), evidence.Exists{})
	}
	input, _ := jsontree.Parse(c.rawInput) // it has been walked
	numbered := input.Get("-n").Bool() || !input.Get("-n").Exists() && c.version.from(numbersMatches)
	if !numbered || input.Get("-o").Exists() || !input.Get("output_mode").Is("content") {
		return
	}
	// Lone lines rebuild little. A file's last match shows best whether it has changed unseen.
	// Lines of context are of no use: the tool takes what precedes a colon in them for a path, and tidies it.
	hidden := evidence.Form | evidence.InvalidBytes | evidence.FinalNewline | evidence.LineEndSpace // the output is trimmed
	var previous evidence.Path
	for _, line := range slices.Backward(strings.Split(rawjson.Unquote(report.content), "\n")) {
		if path, number, text := c.match(line); number > 0 && path != previous && !strings.HasPrefix(text, "[Omitted long ") {
			c.observe(path, evidence.View{Text: strings.TrimSuffix(text, "\r") + "\n", First: number, Hidden: hidden})
			previous = path
		}
		hidden &^= evidence.LineEndSpace
	}
}

// match reads "path:12:text", or "12:text" from a search of one file. The number is 0 for any other line.
func (c *call) match(line string) (path evidence.Path, number int, text string) {
	searched := c.resolve(c.input.path)
	if number, text, ok := rendered.CutNumber(line, ":"); ok && line[0] != ' ' && !searched.Contains(c.setting.Dir) {
		return searched, number, text
	}
	drive := 0
	if evidence.ParsePath(line[:min(len(line), 3)]).Windows() {
		drive = len("C:")
	}
	name, rest, _ := strings.Cut(line[drive:], ":")
	_, _, context := rendered.Marker("-#-").Around(name)
	number, text, ok := rendered.CutNumber(rest, ":")
	path = c.resolve(line[:drive] + name)
	if !ok || context || rest[0] == ' ' || path == searched || !searched.Contains(path) {
		return "", 0, ""
	}
	return path, number, text
}

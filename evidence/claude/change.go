package claude

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rawjson"
)

// decodedHides is what a file's text hides as the editing tools read it. They keep a byte order mark,
// and only a file that has one can be UTF-16.
func decodedHides(text string) evidence.Hidden {
	if strings.HasPrefix(text, plaintext.BOM) {
		return evidence.LineEndings | evidence.InvalidBytes | evidence.Encoding
	}
	return evidence.LineEndings | evidence.InvalidBytes
}

// observeBefore notes what a file tool's result says of the file as the tool found it.
func (c *call) observeBefore() {
	report := &c.result.report
	if c.result.failed {
		c.observeRefusal()
	}
	if report.stale {
		c.observe(c.path(), evidence.Changed{})
	}
	// An empty original stands for a missing file too.
	if original := rawjson.Unquote(report.original); original != "" {
		c.observe(c.path(), evidence.WholeView(original, decodedHides(original)))
	}
}

func (c *call) diff() *evidence.Diff {
	if len(c.result.report.hunks) == 0 {
		return nil
	}
	return &evidence.Diff{Hunks: c.result.report.hunks, Context: 3, Hidden: evidence.Form | evidence.LeadingTabs | evidence.InvalidBytes}
}

func (c *call) decodeWrite() {
	report, path := &c.result.report, c.path()
	content := c.input.rawContent
	if isString(report.content) {
		content = report.content
	}
	c.observeBefore()
	if path == "" || !isString(content) {
		c.addUnreadable()
		return
	}
	write := evidence.Write{Path: path, Content: rawjson.Unquote(content), Rules: c.version.writeRules(), Diff: c.diff()}
	write.Created = report.kind == "create" || !report.present && strings.HasPrefix(c.result.text(), "File created successfully")
	switch {
	case !report.present || write.Created:
	case c.version.from(writesAsGiven) && !strings.HasPrefix(write.Content, plaintext.BOM):
		write.Rules.Keeps = 0 // the result shows a mark that was kept
	case c.version.first() && write.Diff != nil:
		c.observeOldEndings(&write)
	}
	c.add(write)
}

// observeOldEndings uses the diff of version 1.0, which shows each CR of the old file and none of the new one's.
func (c *call) observeOldEndings(write *evidence.Write) {
	converts := strings.Contains(write.Content, "\r\n")
	for _, view := range write.Diff.Before() {
		view.Hidden = decodedHides(view.Text)&^evidence.LineEndings | evidence.LeadingTabs
		converts = converts || strings.Contains(view.Text, "\r\n")
		c.observe(write.Path, view)
	}
	write.Diff = nil
	if !converts {
		write.Rules.Endings = evidence.AsGiven
	}
}

func (c *call) decodeEdit() {
	edits, path := c.replacements(), c.path()
	c.observeBefore()
	if path == "" || len(edits) == 0 {
		c.addUnreadable()
		return
	}
	if edits[0].Old == "" && c.event.Outcome != evidence.Failure {
		c.add(evidence.Write{Path: path, Content: edits[0].New})
		edits = edits[1:]
		if len(edits) > 0 {
			c.add(evidence.Edit{Path: path, Replacements: edits, Rules: c.version.editRules()})
		}
		return
	}
	diff := c.diff()
	if diff != nil && len(edits) == 1 && !isString(c.result.report.original) {
		for i, hunk := range diff.Hunks {
			diff.Hunks[i].Old, diff.Hunks[i].New = withTabsOf(edits[0].Old, hunk.Old), withTabsOf(edits[0].New, hunk.New)
		}
	}
	c.add(evidence.Edit{Path: path, Replacements: edits, Rules: c.version.editRules(), Diff: diff})
}

// withTabsOf gives a diff's lines back the leading tabs that an edit's own string shows them to have.
func withTabsOf(known, lines string) string {
	known = strings.TrimRight(known, " \t\n")
	_, later, _ := strings.Cut(known, "\n") // the string may start in mid-line
	for _, candidate := range []string{known, later} {
		if !strings.Contains(candidate, "\t") {
			break
		}
		var shown strings.Builder
		for line := range strings.SplitSeq(candidate, "\n") {
			rest := strings.TrimLeft(line, "\t")
			shown.WriteString("\n" + strings.Repeat("  ", len(line)-len(rest)) + rest)
		}
		if before, after, found := strings.Cut("\n"+lines, shown.String()); found && !strings.Contains(after, shown.String()) {
			return (before + "\n" + candidate + after)[1:]
		}
	}
	return lines
}

// replacements prefers the strings that the tool used to those that it was given.
func (c *call) replacements() []evidence.Replacement {
	report, asked := &c.result.report, c.input.edits
	switch {
	case len(report.edits) > 0:
		return report.edits
	case !report.edit.seen:
		return asked
	}
	used := report.edit.Replacement
	if len(asked) == 1 {
		used.All = used.All || asked[0].All
		if asked[0].Old != used.Old && strings.ContainsAny(used.Old, "‘’“”") {
			used.Old = asked[0].Old // a match by other quotes also restyles the new string
		}
	}
	return []evidence.Replacement{used}
}

func (c *call) decodeNotebook() {
	report, path := &c.result.report, c.path()
	updated := rawjson.Unquote(report.updated)
	c.observeBefore()
	if updated == "" || path == "" {
		c.addUnreadable()
		return
	}
	rules := evidence.WriteRules{Endings: evidence.UniformCRLF, Keeps: evidence.Encoding}
	c.add(evidence.Write{Path: path, Content: updated, Rules: rules})
}

// addUnreadable stands for a change whose content the record does not give.
func (c *call) addUnreadable() {
	switch path := c.path(); {
	case c.result.failed:
	case path != "":
		c.add(evidence.Opaque{Paths: []evidence.Path{path}})
	default:
		c.add(evidence.Opaque{Text: string(c.rawInput)})
	}
}

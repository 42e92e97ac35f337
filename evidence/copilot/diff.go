package copilot

import (
	"cmp"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

// fileDiff is what a tool did to one file. A created file has no from, and a deleted one no to.
type fileDiff struct {
	from, to evidence.Path
	diff     evidence.Diff
}

// parseDiffs reads a result's "detailedContent". It looks like git's diff, but its lines are
// the pieces between line breaks, so a file that ends in one has an empty last line.
func parseDiffs(detail string) ([]fileDiff, bool) {
	var files []fileDiff
	for _, section := range strings.Split(detail, "\ndiff --git ")[1:] {
		header, _, _ := strings.Cut(section, "\n@@ ")
		hunks, err := rendered.Hunks(section)
		file := fileDiff{from: headerPath(header, "\n--- "), to: headerPath(header, "\n+++ "), diff: fromPieces(hunks)}
		if err != nil || len(hunks) == 0 || file.from == "" && file.to == "" {
			return nil, false
		}
		files = append(files, file)
	}
	return files, len(files) > 0
}

func headerPath(header, opening string) evidence.Path {
	_, line, _ := strings.Cut(header, opening)
	line = plaintext.FirstLine(line)
	_, name, _ := strings.Cut(line, "/")
	if name == "" || name == "dev/null" {
		return ""
	}
	return cmp.Or(evidence.ParsePath(name), evidence.ParsePath("/"+name))
}

// fromPieces turns hunks of pieces into hunks of lines. A hunk with full context may still end on the file's
// last piece, so that piece is left out of it.
func fromPieces(hunks []evidence.Hunk) evidence.Diff {
	const context = 3
	for i := range hunks {
		h := &hunks[i]
		h.Old, h.New = strings.TrimSuffix(h.Old, "\n"), strings.TrimSuffix(h.New, "\n")
		if h.Trailing < context {
			h.Trailing = 0
		} else {
			h.Old, h.New, h.Trailing = plaintext.WholeLines(h.Old), plaintext.WholeLines(h.New), h.Trailing-1
		}
		if h.Old == "" {
			h.OldFirst = 1
		}
	}
	return evidence.Diff{Hunks: hunks, Context: context - 1, Hidden: evidence.LineEndings | evidence.InvalidBytes}
}

func (f fileDiff) actions() []evidence.Action {
	switch {
	case f.from == "":
		return []evidence.Action{evidence.Write{Path: f.to, Content: f.diff.Hunks[0].New, Created: true}}
	case f.to == "":
		return append(toolcall.Observe(f.from, f.diff.Before()...), evidence.Remove{Path: f.from})
	}
	edit := evidence.Edit{Path: f.to, Diff: &f.diff, Rules: evidence.EditRules{Matcher: evidence.ByDiff, Endings: evidence.OnlyCRLF}}
	if f.from != f.to {
		return []evidence.Action{evidence.Move{From: f.from, To: f.to}, edit}
	}
	return []evidence.Action{edit}
}

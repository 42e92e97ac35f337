package opencode

import (
	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// A prompt's summary holds both whole versions of each file that changed while it was worked on,
// whatever changed it, and outlives the snapshots.

// indexSummary dates the versions by the first and the last reply. A summary is written some time after each step,
// so it is sure to be complete only if the last reply called no tool.
func indexSummary(diffs, first, last jsontree.Node, index *evidence.Index) {
	root := first.Get("path", "root").String()
	if !diffs.First().Exists() || root == "" || !last.Get("finish").Is("stop") {
		return
	}
	add := func(side string, reply jsontree.Node) {
		entry := evidence.Entry{Role: evidence.Dated, Key: side + root, Time: evidence.Time(reply.Get("time", "created").Int())}
		entry.Identity = entry.Key + " " + entry.Time.String()
		entry.From, entry.To = diffs.Span()
		index.Entries = append(index.Entries, entry)
	}
	if began, ended := first.Get("time", "created").Int(), last.Get("time", "created").Int(); 0 < began && began < ended {
		add(summaryBefore, first)
		add(summaryAfter, last)
	}
}

// versions gives one side of a summary.
func versions(root evidence.Path, diffs jsontree.Node, after bool) []evidence.Action {
	// The text came out of git, whose filters may change line endings, and through a decoder.
	const hidden = evidence.LineEndings | evidence.BOM | evidence.InvalidBytes
	var actions []evidence.Action
	for file := range diffs.All() {
		path, whole := root.Resolve(file.Get("file").String()), evidence.Hunk{Old: file.Get("before").String(), New: file.Get("after").String()}
		if diff := toolcall.Diff(file.Get("patch").String(), 0, hidden); diff != nil && len(diff.Hunks) == 1 && diff.Hunks[0].OldFirst == 1 {
			whole = diff.Hunks[0]
		}
		switch {
		case after && file.Get("status").Is("deleted"):
			actions = append(actions, evidence.Observe{Path: path, Fact: evidence.Absent{}})
		case after && whole.Old+whole.New != "":
			actions = append(actions, evidence.Observe{Path: path, Fact: evidence.WholeView(whole.New, hidden)})
		case !after && whole.Old != "":
			actions = append(actions, evidence.Observe{Path: path, Fact: evidence.WholeView(whole.Old, hidden)})
		}
	}
	return actions
}

package opencode

import (
	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// A prompt's summary holds both whole versions of each file that the work on it changed, and outlives the snapshots.
// Only the earlier version has a known time: the later one may lag behind by some steps.

func indexSummary(diffs, reply jsontree.Node, index *evidence.Index) {
	root, began := reply.Get("path", "root").String(), evidence.Time(reply.Get("time", "created").Int())
	if !diffs.First().Exists() || root == "" || began == 0 {
		return
	}
	entry := evidence.Entry{Role: evidence.Dated, Key: summary + root, Time: began, Identity: summary + root + " " + began.String()}
	entry.From, entry.To = diffs.Span()
	entry.Rank = entry.To - entry.From // a summary shrinks when its work is undone
	index.Entries = append(index.Entries, entry)
}

func versionsBefore(root evidence.Path, diffs jsontree.Node) []evidence.Action {
	// The text came out of git, whose filters may change line endings, and through a decoder.
	const hidden = evidence.LineEndings | evidence.BOM | evidence.InvalidBytes
	var actions []evidence.Action
	for file := range diffs.All() {
		before := file.Get("before").String()
		if diff := toolcall.Diff(file.Get("patch").String(), 0, hidden); diff != nil && len(diff.Hunks) == 1 && diff.Hunks[0].OldFirst == 1 {
			before = diff.Hunks[0].Old
		}
		if before != "" {
			actions = append(actions, evidence.Observe{Path: root.Resolve(file.Get("file").String()), Fact: evidence.WholeView(before, hidden)})
		}
	}
	return actions
}

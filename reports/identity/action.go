package identity

import (
	"strings"

	"example.com/recover/evidence"
)

// PathsOf lists the files that an action names outright.
func PathsOf(action evidence.Action) []evidence.Path {
	switch a := action.(type) {
	case evidence.Write:
		return []evidence.Path{a.Path}
	case evidence.Edit:
		return []evidence.Path{a.Path}
	case evidence.ApplyDiff:
		return []evidence.Path{a.Path}
	case evidence.Remove:
		return []evidence.Path{a.Path}
	case evidence.Move:
		return []evidence.Path{a.From, a.To}
	case evidence.Observe:
		return []evidence.Path{a.Path}
	case evidence.Attach:
		return []evidence.Path{a.Path}
	case evidence.Opaque:
		return a.Paths
	}
	return nil
}

// TextsOf lists the free text in an action.
func TextsOf(action evidence.Action) []string {
	switch a := action.(type) {
	case evidence.Write:
		return append(diffText(a.Diff), a.Content)
	case evidence.Edit:
		texts := diffText(a.Diff)
		for _, replacement := range a.Replacements {
			texts = append(texts, replacement.Old, replacement.New)
		}
		return texts
	case evidence.Envelope:
		return []string{a.Patch}
	case evidence.ApplyDiff:
		return diffText(&a.Diff)
	case evidence.Observe:
		if view, ok := a.Fact.(evidence.View); ok {
			return []string{view.Text}
		}
	case evidence.Run:
		return []string{a.Script, strings.Join(a.Argv, " "), a.Output.Text, a.Output.Tail}
	case evidence.Context:
		return []string{a.Text}
	case evidence.Opaque:
		return []string{a.Text}
	case evidence.Attach:
		return []string{a.Content, a.Note}
	}
	return nil
}

func diffText(diff *evidence.Diff) []string {
	if diff == nil {
		return nil
	}
	var texts []string
	for _, hunk := range diff.Hunks {
		texts = append(texts, hunk.Old, hunk.New)
	}
	return texts
}

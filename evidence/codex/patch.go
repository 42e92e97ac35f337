package codex

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

// decodePatch prefers the changes that were recorded to the patch that was asked for, which may be missing.
func (c *call) decodePatch(dir evidence.Path, patch string) {
	c.event.Outcome = patchOutcome(replyOf(c.output))
	if len(c.patches) > 0 {
		record := c.patches[0]
		c.event.Outcome = recordedOutcome(record)
		changes, exact := c.changesOf(record)
		// The record lists what was intended, once for each file, and in no useful order.
		if patch == "" || exact && c.event.Outcome == evidence.Success && !namesFileTwice(dir, patch) {
			if c.event.Outcome == evidence.Partial {
				c.event.Outcome = evidence.Unknown
			}
			c.add(changes...)
			return
		}
	}
	line, _, _ := strings.Cut(replyOf(c.output).text, "\n")
	if _, searched, ok := strings.Cut(line, "Failed to find expected lines in "); ok && strings.HasSuffix(searched, ":") {
		c.add(evidence.Observe{Path: dir.Resolve(strings.TrimSuffix(searched, ":")), Fact: evidence.Exists{}})
	}
	c.addEnvelope(dir, patch)
}

func (c *call) addEnvelope(dir evidence.Path, patch string) {
	c.add(evidence.Envelope{Dir: dir, Patch: patch, Rules: envelopeRules(c.setting.Version, true)})
}

func patchOutcome(r reply) evidence.Outcome {
	switch line := plaintext.FirstLine(r.text); {
	case strings.HasPrefix(line, "apply_patch verification failed: Failed to find"), plaintext.Mentions(line, "(os error 2)") && r.outcome == evidence.Denied:
		return evidence.Failure
	case r.outcome == evidence.Failure:
		return evidence.Partial // it had passed the check, so a write failed
	case strings.HasPrefix(r.text, "Success. Updated the following files"):
		return evidence.Success
	}
	return r.outcome
}

func recordedOutcome(record jsontree.Node) evidence.Outcome {
	switch status := record.Get("status"); {
	case status.Is("declined"):
		return evidence.Denied
	case status.Is("completed"), record.Get("success").Bool():
		return evidence.Success
	}
	return evidence.Partial
}

// changesOf gives a record's changes, deletions first, and whether all of them could be read.
func (c *call) changesOf(record jsontree.Node) (actions []evidence.Action, exact bool) {
	var deletions []evidence.Action
	exact = true
	for change := range record.Get("changes").All() {
		path, content := c.setting.Dir.Resolve(change.Name()), change.Get("content")
		hunks, err := rendered.Hunks(change.Get("unified_diff").String())
		switch kind := change.Get("type"); {
		case kind.Is("add") && content.IsString():
			actions = append(actions, evidence.Write{Path: path, Content: content.String()})
		case kind.Is("delete"):
			if content.IsString() {
				deletions = append(deletions, evidence.Observe{Path: path, Fact: evidence.WholeView(content.String(), evidence.InvalidBytes)})
			}
			deletions = append(deletions, evidence.Remove{Path: path})
		case kind.Is("update") && err == nil && change.Get("unified_diff").IsString():
			actions = append(actions, evidence.ApplyDiff{Path: path, Diff: evidence.Diff{Hunks: hunks, Context: 1}})
		default:
			actions, exact = append(actions, evidence.Opaque{Paths: []evidence.Path{path}}), false
		}
		if to := change.Get("move_path").String(); to != "" && c.setting.Dir.Resolve(to) == path {
			actions = append(actions, evidence.Remove{Path: path}) // the source is removed after the write
		} else if to != "" {
			actions = append(actions, evidence.Move{From: path, To: c.setting.Dir.Resolve(to)})
		}
	}
	return append(deletions, actions...), exact
}

func namesFileTwice(dir evidence.Path, patch string) bool {
	paths, distinct := toolcall.EnvelopePaths(patch, dir), map[string]bool{}
	for _, path := range paths {
		distinct[path.Key()] = true
	}
	return len(distinct) < len(paths)
}

package replay

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (e *engine) observeAll(n *node, views []evidence.View) text.Match {
	worst := text.Unchecked
	for _, view := range views {
		worst = max(worst, e.observe(n, view))
	}
	return worst
}

// observe takes in a fact about n, and says how it compares with what was known.
func (e *engine) observe(n *node, fact evidence.Fact) text.Match {
	e.touched = e.touched || n.inProject() && !e.fromGit
	switch f := fact.(type) {
	case evidence.Absent:
		e.observeAbsent(n)
	case evidence.Changed:
		if v := n.file(); v != nil && !e.changedSinceToolUse(n) {
			e.contradict(n, v.text.Doubted(text.UnseenChange))
		}
	case evidence.Exists:
		if e.kind(n) != world.Folder && e.kind(n) != world.Link {
			e.present(n)
		}
	case evidence.Mode:
		if v := e.present(n); v.executable != f.Executable && v.source == fromWork && !e.fromGit {
			e.push(n, OpMode, world.File).executable = f.Executable
		} else {
			v.executable = f.Executable
		}
	case evidence.View:
		if e.redacted {
			f.Hidden |= evidence.Redaction
		}
		next, match := e.present(n).text.Observe(f)
		return e.learn(n, next, match)
	case evidence.Size:
		next, match := e.present(n).text.Measure(f)
		return e.learn(n, next, match)
	case evidence.Digest:
		e.observeDigest(n, f)
	case evidence.Backup:
		// A call with no result has only its start time, which puts it before its own backup.
		if v := n.file(); n.disturbedAt < f.Since && (v == nil || v.text.Doubt()&text.MayNotHaveRun == 0) {
			return e.observe(n, evidence.WholeView(f.Content, 0))
		}
		if v := n.file(); v != nil && v.text.Doubt()&text.MayNotHaveRun == 0 && slices.Contains(v.text.Spellings(), f.Content) {
			e.proveWithin(n, v, text.Exact(f.Content), f.Since)
		}
	}
	return text.Unchecked
}

// present gives the version of a file that is seen to be there.
func (e *engine) present(n *node) *version {
	v := n.file()
	if v == nil {
		operation := OpSeen
		if e.fromGit {
			operation = OpBase
		} else if e.kind(n) == world.Absent {
			operation = OpUnseen
		}
		v = e.push(n, operation, world.File)
		if e.fromGit {
			v.source = fromGit
		}
		e.cite(v)
	}
	e.confirm(v)
	return v
}

// learn stores what an observation made of n's text.
func (e *engine) learn(n *node, next text.Text, match text.Match) text.Match {
	v := n.file()
	if match != text.Agreed && e.overlapsView(n) {
		next = next.Doubted(text.Overlap)
	}
	switch {
	case match == text.Contradicted:
		v = e.contradict(n, next)
	case match == text.Revised || v.shaken && match != text.Agreed:
		v = e.push(n, OpSeen, world.File)
		if v.source == fromGit {
			v.source = fromView
		}
	}
	if e.fromGit && next.Known() != v.text.Known() {
		v.source = fromGit
	}
	e.setText(n, v, next)
	if next.Doubt() == 0 {
		v.shaken, v.lateDoubt = false, 0
	}
	e.cite(v)
	return match
}

// contradict starts a version after a change that no record shows.
func (e *engine) contradict(n *node, content text.Text) *version {
	old := n.file()
	old.endedUnseen = old.from < e.position
	e.doubtCopies(n, old)
	v := e.push(n, OpUnseen, world.File)
	if e.fromGit {
		v.source = fromGit
	} else {
		e.weighUnseenChange(n, old, content)
		if v.source == fromGit {
			v.source = fromView
		}
	}
	e.setText(n, v, content)
	e.noteLateDoubt(v, content.Doubt())
	return v
}

func (e *engine) observeAbsent(top *node) {
	if e.kind(top) == world.Absent {
		return
	}
	top.walk(func(n *node) {
		if old := n.current(); old != nil && old.kind != world.Absent {
			if old.presence != mayNotExist && !e.fromGit {
				e.noteLoss(n, old, text.CountLines(old.text.Known()), unnoticed)
			}
			e.push(n, OpUnseen, world.Absent)
		} else if old != nil {
			old.shaken = false
		}
		n.folder, n.emptiedIn = world.Absent, e.epoch
	})
}

func (e *engine) observeDigest(n *node, digest evidence.Digest) {
	dated := digest.Since == 0
	if !dated && n.file() == nil {
		return
	}
	v := n.file()
	if dated {
		v = e.present(n)
	}
	spellings := v.text.Spellings()
	for _, spelling := range spellings {
		if digest.Hidden.Has(evidence.LineEndings) {
			spelling = strings.ReplaceAll(spelling, "\r\n", "\n")
		}
		if digest.Hidden.Has(evidence.BOM) {
			spelling = strings.TrimPrefix(spelling, "\ufeff")
		}
		if !hasDigest(spelling, digest) {
			continue
		}
		proven, match := v.text.Observe(evidence.WholeView(spelling, digest.Hidden))
		if dated {
			e.learn(n, proven, min(match, text.Agreed))
		} else {
			e.proveWithin(n, v, proven, digest.Since)
		}
		return
	}
	if _, exact := v.text.Exact(); dated && exact {
		e.contradict(n, v.text.Doubted(text.Superseded))
	} else if dated && spellings != nil {
		e.contradict(n, v.text.Doubted(text.UnseenChange))
	}
}

// proveWithin takes proof that dates from some time after since, unless it may be older than a doubt on v.
func (e *engine) proveWithin(n *node, v *version, proven text.Text, since evidence.Time) {
	if v.lateDoubt == 0 || v.lateDoubtAt < since {
		e.setText(n, v, proven)
	}
}

func hasDigest(content string, digest evidence.Digest) bool {
	const shortestProof = 7 // git's default abbreviation
	return len(digest.Hex) >= shortestProof && strings.HasPrefix(digest.Algorithm.Sum(content), digest.Hex)
}

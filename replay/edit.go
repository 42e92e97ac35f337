package replay

import (
	"errors"

	"example.com/recover/evidence"
	"example.com/recover/replay/patch"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (e *engine) applyDiff(n *node, diff evidence.Diff) {
	if e.redacted {
		diff.Hidden |= evidence.Redaction
	}
	verdict := AgreeOK
	switch e.observeAll(n, diff.Before()) {
	case text.Contradicted:
		verdict = DivergedFail
	case text.Unchecked, text.Revised:
		verdict = Unchecked
	}
	e.redacted = false // the diff now marks its own lines
	after, _ := e.Read(n.path).ApplyDiff(diff)
	e.writeAsRecorded(n, after, OpEdit, verdict)
}

func (e *engine) edit(n *node, edit evidence.Edit) {
	if e.refused() {
		if e.event.Outcome == evidence.Failure && e.kind(n) == world.Unknown {
			e.observe(n, evidence.Exists{}) // the tool searched it
		}
		_, err := patch.Edit(e.Read(n.path), edit)
		e.checkRefusal(n, err)
		return
	}
	if edit.Diff != nil {
		if e.redacted {
			marked := *edit.Diff
			marked.Hidden |= evidence.Redaction
			edit.Diff = &marked
		}
		e.observeAll(n, edit.Diff.Before())
	}
	before := e.Read(n.path)
	if len(edit.Replacements) > 0 && edit.Replacements[0].Old == "" && e.kind(n) == world.Absent {
		before = text.Exact("")
	}
	after, err := patch.Edit(before, edit)
	verdict := AgreeOK
	switch {
	case err != nil && e.mayNotHaveRun() && errors.Is(err, patch.ErrConflict) && before.Doubt() == 0:
		e.log(n, OpEdit, Unchecked) // had it run, it would have failed
		return
	case err != nil:
		after, verdict = e.unfitting(n, before, edit, err)
	case edit.Diff != nil:
		after, verdict = checkedAgainst(*edit.Diff, before, after)
	}
	e.writeAsRecorded(n, after, OpEdit, verdict)
}

// checkedAgainst holds a replayed edit against the diff that the tool recorded, which wins.
func checkedAgainst(diff evidence.Diff, before, after text.Text) (text.Text, Verdict) {
	if after.Doubt()&^before.Doubt() != 0 {
		after, _ = before.ApplyDiff(diff)
		return after, AgreeOK
	}
	for _, view := range diff.After() {
		var match text.Match
		if after, match = after.Observe(view); match == text.Contradicted {
			after, _ = before.ApplyDiff(diff)
			return after.Doubted(text.UncertainEdit), DivergedFail
		}
	}
	return after, AgreeOK
}

// unfitting gives what a file holds after an edit that worked then, and finds no place now.
func (e *engine) unfitting(n *node, before text.Text, edit evidence.Edit, err error) (text.Text, Verdict) {
	verdict, why := Unchecked, text.Doubt(0)
	if errors.Is(err, patch.ErrConflict) && before.Doubt() == 0 && e.event.Outcome == evidence.Success {
		verdict, why = DivergedFail, text.UnseenChange
	}
	if edit.Diff != nil {
		after, _ := before.ApplyDiff(*edit.Diff)
		return after.Doubted(why), verdict
	}
	for _, r := range edit.Replacements {
		e.addFragment(n, world.Fragment{Text: text.Exact(r.New)})
	}
	return before.Doubted(why | text.Superseded), verdict
}

// checkRefusal judges a change that the tool turned down. If it fits now, the file was not as replayed.
func (e *engine) checkRefusal(n *node, err error) {
	before := e.Read(n.path)
	_, whole := before.Whole()
	switch {
	case e.event.Outcome == evidence.Denied || err != nil && !errors.Is(err, patch.ErrUnplaced):
		e.log(n, OpEdit, AgreeFail)
	case err == nil && whole && before.Doubt() == 0 && before.Hidden()&^evidence.Form == 0 && !e.redacted:
		e.log(n, OpEdit, DivergedOK)
		e.contradict(n, before.Doubted(text.UnseenChange))
	default:
		e.log(n, OpEdit, Unchecked)
	}
}

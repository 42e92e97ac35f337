package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/git"
)

// Errors for an Options.Before that does not pick one incident.
var (
	ErrNoIncident        = errors.New("no such incident")
	ErrAmbiguousIncident = errors.New("several incidents start with")
)

// moments tracks the points to which the replay may have to go back.
type moments struct {
	// lastPin is the latest such point; versions that span one keep their text.
	lastPin position
	// asked is the point of Options.At, once it has passed.
	asked *checkpoint
	// unfollowed counts the doubts cast by programs that cannot be followed.
	unfollowed int
	shelf
}

// checkpoint is what a moment needs beside the files' versions.
type checkpoint struct {
	at         position
	step       int
	time       evidence.Time
	bystanders int
	effort     effort
	repo       *git.Repo
}

func (e *engine) checkpoint() checkpoint {
	return checkpoint{e.position, e.origin.Step - 1, e.origin.Time, e.bystanders, e.effort(), e.repo}
}

// end is the point after the events so far.
func (e *engine) end() checkpoint {
	return checkpoint{positionAfter(e.origin.Step), e.origin.Step, e.tally.last, e.bystanders, e.effort(), e.repo}
}

// effort is the work so far: the lines written, and the programs that may have written more.
type effort struct{ lines, unfollowed int }

func (e *engine) effort() effort { return effort{e.written, e.unfollowed} }

func (e *engine) pin(c checkpoint) { e.lastPin = max(e.lastPin, c.at) }

func (e *engine) asksFor(id string) bool {
	return e.options.Before != "" && strings.HasPrefix(id, e.options.Before)
}

// stopIfPast marks the moment of Options.At when the first later event comes.
func (e *engine) stopIfPast(next evidence.Time) {
	if e.options.At != 0 && e.asked == nil && next > e.options.At {
		c := e.end()
		e.asked = &c
		e.pin(c)
	}
}

func (e *engine) chooseMoment() (Moment, checkpoint, error) {
	moment, c := Moment{Kind: EndOfRecords}, e.end()
	switch {
	case e.options.Latest:
		moment.Kind = Latest
	case e.options.At != 0:
		moment.Kind = At
		if e.asked != nil {
			c = *e.asked
		}
		c.time = e.options.At
	case e.options.Before != "":
		in, err := e.askedIncident()
		if err != nil {
			return moment, c, err
		}
		moment, c = Moment{Kind: Before, Incident: in.ID}, in.before
	default:
		if in := e.worstIncident(); in != nil {
			moment, c = Moment{Kind: Guessed, Incident: in.ID}, in.before
		}
	}
	moment.Time, moment.Step = c.time, c.step
	return moment, c, nil
}

func (e *engine) askedIncident() (*incident, error) {
	var found []*incident
	for _, in := range e.incidents {
		if in.ID == e.options.Before {
			return in, nil
		} else if e.asksFor(in.ID) {
			found = append(found, in)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%w: %q", ErrNoIncident, e.options.Before)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%w %q", ErrAmbiguousIncident, e.options.Before)
}

// worstIncident is the first call of the sweeping incident with the largest surplus, or nil.
func (e *engine) worstIncident() *incident {
	worst, most := -1, 0
	for i, in := range e.incidents {
		if in.Sweeping {
			if surplus := e.surplus(in); surplus > most {
				worst, most = i, surplus
			}
		}
	}
	if worst < 0 {
		return nil
	}
	first := e.incidents[worst]
	for _, earlier := range slices.Backward(e.incidents[:worst]) {
		if earlier.Command == "" || e.workBetween(earlier, first) {
			break
		}
		if len(earlier.hits) > 0 {
			first = earlier
		}
	}
	return first
}

// workBetween reports whether anything was written or moved after one incident and before another.
// A small delete in a command that also wrote is itself a piece of work.
func (e *engine) workBetween(earlier, later *incident) bool {
	if earlier.unfollowedBy < later.before.effort.unfollowed ||
		earlier.Kind == Delete && !earlier.Sweeping && !earlier.Possible && earlier.before.effort != later.before.effort {
		return true
	}
	from, _ := slices.BinarySearchFunc(e.changes, earlier.Step+1, func(c Change, step int) int { return c.Step - step })
	for _, c := range e.changes[from:] {
		if c.Step >= later.Step {
			break
		}
		_, isIncident := slices.BinarySearchFunc(e.incidents, c.Step, func(in *incident, step int) int { return in.Step - step })
		if c.Operation != OpRemove && c.Verdict != AgreeFail && !isIncident {
			return true
		}
	}
	const sameSpell = 10 * 60 * 1000 // milliseconds; a delete on another day was a decision of its own
	return later.Time-earlier.Time > sameSpell
}

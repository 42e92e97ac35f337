// Package replay plays a project's events in order over a partly known file system, finds the incidents,
// and labels every file. It knows no agent's name, and touches neither the disk nor the clock.
package replay

import (
	"errors"
	"fmt"
	"iter"

	"example.com/recover/evidence"
	"example.com/recover/replay/git"
	"example.com/recover/replay/world"
)

// Commands may make this many paths, and some more for each that a record shows: a few that copy a folder into itself could make billions.
const freePaths, pathsPerShown = 200_000, 20

// ErrTooManyCopies refuses records that are past that limit.
var ErrTooManyCopies = errors.New("the recorded commands make more files than a replay can hold")

// Run replays events, which must be in timeline order and may be asked for more than once.
func Run(events iter.Seq2[*evidence.Event, error], repo *git.Repo, options Options) (*Result, error) {
	// A record can tell late what held from the start: the base commit, a session's formatter, or its shell's greeting.
	for known, shells := (reformats{}), (startups{}); ; {
		informed := len(known) > 0
		e, err := play(events, repo, known, shells, options)
		if err != nil {
			return nil, err
		}
		greeted := shells.conclude()
		if better, found := e.repo.Again(); found {
			repo = better
		} else if !greeted && (informed || len(known) == 0) {
			return e.result()
		}
	}
}

// engine is a replay in progress.
type engine struct {
	*state
	options Options
	repo    *git.Repo

	// The present event.
	event    *evidence.Event
	origin   *Origin
	position position
	replaced []held
	// redacted says that the action in hand holds a redaction marker.
	redacted bool
	// fromGit says that the effects in hand come from a commit, not from the event.
	fromGit bool
	// touched says that the event has changed or shown a file of the project.
	touched bool

	changes    []Change
	bystanders int
	madePaths  int
	attached   []attachment
	processes  map[processKey]process
	reformats  reformats
	startups   startups
	tally      tally
	recent     recentTexts
	losses
	moments
	contentIndex
}

func play(events iter.Seq2[*evidence.Event, error], repo *git.Repo, known reformats, shells startups, options Options) (*engine, error) {
	e := &engine{
		state: newState(options.Root, options.Mappings), options: options, repo: repo, reformats: known, startups: shells,
		origin: &Origin{}, processes: map[processKey]process{},
	}
	e.lastPin = -1
	for event, err := range events {
		if err != nil {
			return nil, err
		}
		if !e.takeAttachments(event) {
			e.step(event)
		}
		if e.madePaths > freePaths+pathsPerShown*(len(e.byKey)-e.madePaths) {
			return nil, fmt.Errorf("%w, by line %d of the session %q", ErrTooManyCopies, event.Line, event.Session)
		}
	}
	return e, nil
}

func (e *engine) step(event *evidence.Event) {
	e.stopIfPast(event.Time())
	if e.event == nil || e.event.Thread != event.Thread {
		e.epoch++
	}
	step := e.origin.Step + 1
	e.event = event
	e.followGit(step)
	e.origin = &Origin{Citation: event.Citation, Step: step, Time: event.Time(), Tool: event.Tool}
	e.position = positionBefore(step)
	before := e.checkpoint()
	e.touched = false
	for _, action := range event.Actions {
		e.act(action)
	}
	if e.touched || e.root.Contains(e.mapped(event.Workspace)) {
		e.tally.addEvent(event)
	}
	e.settleLosses(before)
	e.release()
}

// followGit takes in what git's objects say up to the event: the starting tree, commits made by hand, snapshots.
func (e *engine) followGit(step int) {
	var effects []world.Effect
	_, started := e.repo.BaseCommit()
	effects, e.repo = e.repo.Before(e.inRepoTerms(e.event), e.state)
	if len(effects) == 0 {
		return
	}
	e.origin, e.position = &Origin{Step: step, Time: e.event.Time()}, positionBefore(step)
	if e.hasSnapshot() {
		e.origin.Citation = e.event.Citation
	} else if start, ok := e.repo.BaseCommit(); ok && !started {
		e.origin.Time, e.position = start.Time, e.position-1
		if len(e.byKey[e.root.Key()].children) == 0 {
			e.origin.Step, e.position = 0, 0 // so that every moment has it
		}
	}
	e.fromGit, e.redacted = !e.hasSnapshot(), false
	for _, effect := range effects {
		e.apply(effect)
	}
	e.fromGit = false
}

func (e *engine) hasSnapshot() bool {
	for _, action := range e.event.Actions {
		if _, ok := action.(evidence.Snapshot); ok {
			return true
		}
	}
	return false
}

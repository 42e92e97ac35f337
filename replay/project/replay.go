package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/timeline"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
)

// ErrUntouched says that a typed root is in no record.
var ErrUntouched = errors.New("no record shows a file in")

// Request says how to replay a project.
type Request struct {
	// Options need no Root.
	replay.Options
	// Base is REPO[@REV], NoBase, AutoBase or empty.
	Base   string
	Filter Filter
	Reuse  Reuse
	// KeepName identifies Options.Keep, so that a result with kept versions can be reused.
	KeepName string
	// CacheLater leaves Recovery.Cache to the caller, who has other work to do beside it.
	CacheLater bool
	// Remapped says that the user changed Options.Mappings, so that the ledger is to remember them.
	Remapped bool
}

// Recovery is a replayed project with what it was replayed from. The caller must Close it.
type Recovery struct {
	*replay.Result
	Project Project
	Ledger  *ledger.Ledger
	Options replay.Options
	Filter  Filter
	Base    *Base
	// Objects has those of the base and of the ledger, and Used those that the replay read.
	Objects git.Objects
	Used    *git.Recorder
	// Intents are the prompts and plans, oldest first.
	Intents []Intent
	// NotRemembered is why the base or the mappings could not be stored, as on a full disk. The replay itself is sound.
	NotRemembered error

	store     func()
	sideFiles map[int64]ledger.Source
	// loaded has the sessions that the replay saw, and only, if set, those that it may load.
	loaded map[session]bool
	only   map[string]bool
}

type session struct {
	id        string
	workspace evidence.Path
}

// Intent is a prompt or a plan.
type Intent struct {
	evidence.Context
	Time    evidence.Time
	session string
}

// Replay runs a project's timeline.
func Replay(ctx context.Context, l *ledger.Ledger, project Project, request Request) (*Recovery, error) {
	base, err := openBase(l, project, request.Base)
	if err != nil {
		return nil, err
	}
	r := &Recovery{Project: project, Ledger: l, Options: request.Options, Filter: request.Filter, Base: base}
	r.Options.Root = project.Root
	if !r.reuse(request) {
		if err := r.run(ctx); err != nil {
			r.Close()
			return nil, err
		}
		r.prepareCache(request)
	}
	if !request.CacheLater {
		r.Cache()
	}
	if request.Remapped {
		r.NotRemembered = cmp.Or(r.NotRemembered, l.SetMappings(request.Mappings))
	}
	request.Filter.apply(r.Result, project.others)
	return r, nil
}

func (r *Recovery) run(ctx context.Context) (err error) {
	root := r.Options.Root
	r.sideFiles, r.loaded = map[int64]ledger.Source{}, map[session]bool{}
	fromBase, fromLedger := git.Record(r.Base.objects()), r.Ledger.Objects()
	r.Objects, r.Used = git.Layers{r.Base.objects(), fromLedger}, git.Record(git.Layers{fromBase, fromLedger})
	r.Result, err = replay.Run(r.noting(r.Events(ctx)), git.New(root, r.Base.Base, r.Used), r.Options)
	if err := cmp.Or(fromLedger.Err(), err, ctx.Err()); err != nil {
		return err
	}
	if len(r.Histories) == 0 && r.Project.Sessions == 0 {
		return fmt.Errorf("%w %q", ErrUntouched, root)
	}
	if base := r.Result.Base; base != nil && r.Options.At != 0 && r.Options.At < min(base.Time, r.First) {
		return fmt.Errorf("nothing shows the project at that time: its records start at %s, and its base commit is of %s\n"+
			"For an earlier state, name an older commit with --base REPO@REV", r.First, base.Time)
	}
	r.dropOthersIntents()
	r.NotRemembered = r.Base.remember(r.Ledger, root, fromBase)
	return nil
}

// Events gives the project's timeline, with the events that are only context.
func (r *Recovery) Events(ctx context.Context) iter.Seq2[*evidence.Event, error] {
	var mutex sync.Mutex
	selection := r.selection()
	selection.OnSide = func(side ledger.Source) {
		mutex.Lock()
		defer mutex.Unlock()
		r.sideFiles[side.ID] = side
	}
	return timeline.Events(ctx, r.Ledger, stores.Readers(), selection)
}

func (r *Recovery) selection() timeline.Selection {
	return timeline.Selection{Roots: Roots(r.Options.Root, r.Options.Mappings), Only: r.only, Background: true}
}

// noting keeps the prompts, plans and sessions of the events that pass.
func (r *Recovery) noting(events iter.Seq2[*evidence.Event, error]) iter.Seq2[*evidence.Event, error] {
	return func(yield func(*evidence.Event, error) bool) {
		r.Intents = nil // the engine may ask twice
		for event, err := range events {
			if err == nil {
				r.note(event)
			}
			if !yield(event, err) {
				return
			}
		}
	}
}

func (r *Recovery) note(event *evidence.Event) {
	r.loaded[session{event.Session, event.Workspace}] = true
	for _, action := range event.Actions {
		if c, ok := action.(evidence.Context); ok && (c.Kind == evidence.Prompt || c.Kind == evidence.Plan) {
			r.Intents = append(r.Intents, Intent{c, event.Time(), event.Session})
		}
	}
}

// dropOthersIntents keeps a prompt about another project's README.md from passing for a clue to this one's.
func (r *Recovery) dropOthersIntents() {
	touching := map[string]bool{}
	for _, s := range r.Sessions {
		touching[s.ID] = true
	}
	r.Intents = slices.DeleteFunc(r.Intents, func(intent Intent) bool { return !touching[intent.session] })
}

// Close releases the base. The ledger stays open.
func (r *Recovery) Close() error { return r.Base.close() }

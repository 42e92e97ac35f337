package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports/history"
)

// records is an open ledger with its projects, and the flags that say what to do with them.
type records struct {
	*ledger.Ledger
	*replayFlags
	cmd      *cobra.Command
	projects []project.Project
	// remembered are the mappings in force that were typed in an earlier command.
	remembered []evidence.Mapping
}

func (f *replayFlags) open(cmd *cobra.Command) (*records, error) {
	if err := f.parse(); err != nil {
		return nil, err
	}
	l, err := openLedger(cmd)
	if err != nil {
		return nil, err
	}
	r := &records{Ledger: l, replayFlags: f, cmd: cmd}
	if err := r.list(); err != nil {
		l.Close()
		return nil, err
	}
	if unfinished, _ := l.Unfinished(); unfinished {
		newConsole(cmd).notef("The last ingest did not finish, so records may be lacking. Run it again first.\n")
	}
	return r, nil
}

func (r *records) list() error {
	earlier, err := r.Mappings()
	if err != nil {
		return err
	}
	if typed := r.request.Mappings; !slices.Contains(r.maps, project.NoMap) {
		r.request.Mappings = project.Remap(earlier, typed)
		r.remembered = r.request.Mappings[len(typed):]
	}
	r.projects, err = project.List(r.Ledger, r.request.Mappings)
	return err
}

// noteRemembered keeps a merge from being silent. It speaks of each mapping once.
func (r *records) noteRemembered(mappings []evidence.Mapping) {
	for _, mapping := range mappings {
		r.remembered = slices.DeleteFunc(slices.Clone(r.remembered), func(m evidence.Mapping) bool { return m == mapping })
		newConsole(r.cmd).notef("%s is taken for %s, as mapped earlier; --map none forgets that.\n", mapping.Old, mapping.New)
	}
}

// choose takes the typed root, or else one of the candidates.
func (r *records) choose(candidates []project.Project) (chosen project.Project, err error) {
	if r.root != "" {
		chosen, err = project.Named(r.projects, r.root, project.Here(), r.request.Mappings)
	} else {
		chosen, err = project.Choose(candidates, project.Here())
	}
	if undecided, ok := errors.AsType[*project.UndecidedError](err); ok {
		return chosen, usagef("%w; name one%s", err, r.offer(undecided.Projects))
	}
	if errors.Is(err, project.ErrNone) {
		return chosen, fmt.Errorf("%w\nName a folder of records, or a copied home folder: %s", err, commandLine(r.cmd, "ingest", "PATH"))
	}
	return chosen, err
}

// offer lists projects, and the command that chooses the first.
func (r *records) offer(projects []project.Project) string {
	const most = 12
	if len(projects) == 0 {
		return ""
	}
	var list strings.Builder
	c := &console{stdout: &list}
	printProjects(c, projects[:min(len(projects), most)])
	if len(projects) > most {
		c.printf("  and %d more: %s\n", len(projects)-most, commandLine(r.cmd, "projects"))
	}
	c.printf("For example: %s", retyped("--root", string(projects[0].Root)))
	if r.cmd.Flag("all") != nil && r.root == "" {
		c.printf("\nOr all of them: %s", retyped("--all"))
	}
	return ":\n" + list.String()
}

func (r *records) replayProject(p project.Project) (*project.Recovery, error) {
	r.noteRemembered(project.Into(p.Root, r.remembered))
	recovery, err := project.Replay(r.cmd.Context(), r.Ledger, p, r.request)
	switch {
	case errors.Is(err, project.ErrUntouched):
		return nil, fmt.Errorf("%w; recorded projects%s", err, r.offer(r.projects))
	case errors.Is(err, replay.ErrNoIncident), errors.Is(err, replay.ErrAmbiguousIncident):
		return nil, usagef("%w\nList them with: %s", err, r.hint(p, "incidents"))
	case err == nil && recovery.NotRemembered != nil:
		newConsole(r.cmd).notef("The ledger could not be written, so later commands may need the same --base and --map: %v\n", recovery.NotRemembered)
	}
	return recovery, err
}

// hint spells a command about the same project.
func (r *records) hint(p project.Project, verb string, args ...string) string {
	var same []string
	if implied, err := project.Choose(r.projects, project.Here()); err != nil || implied.Root != p.Root {
		same = append(same, "--root", string(p.Root))
	}
	for _, typed := range r.maps { // in case they could not be stored
		same = append(same, "--map", typed)
	}
	return commandLine(r.cmd, verb, append(same, args...)...)
}

// sameMoment repeats the flag that chose the moment.
func (r *records) sameMoment() []string {
	switch {
	case r.request.At != 0:
		return []string{"--at", r.request.At.String()}
	case r.request.Before != "":
		return []string{"--before", r.request.Before}
	case r.request.Latest:
		return []string{"--latest"}
	}
	return nil
}

// sameSelection repeats the flags that chose the moment and the files.
func (r *records) sameSelection() []string {
	args := r.sameMoment()
	for _, glob := range r.request.Filter.Include {
		args = append(args, "--include", glob)
	}
	for _, glob := range r.request.Filter.Exclude {
		args = append(args, "--exclude", glob)
	}
	return args
}

// recovery is one replayed project with its ledger.
type recovery struct {
	*project.Recovery
	records *records
}

func (r recovery) Close() error { return errors.Join(r.Recovery.Close(), r.records.Close()) }

func (r recovery) hint(verb string, args ...string) string {
	return r.records.hint(r.Project, verb, args...)
}

// replay opens the ledger and replays the project that the flags choose, or else the one that holds the named files.
// It makes the names relative to the root. The caller must Close the recovery.
func (f *replayFlags) replay(cmd *cobra.Command, names ...*history.Name) (replayed recovery, err error) {
	r, err := f.open(cmd)
	if err != nil {
		return recovery{}, err
	}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	candidates := r.projects
	if len(names) > 0 && f.root == "" {
		if candidates, err = history.Holders(r.Ledger, r.projects, *names[0], project.Here()); err != nil {
			return recovery{}, err
		}
	}
	chosen, err := r.choose(candidates)
	if err != nil {
		return recovery{}, err
	}
	for _, name := range names {
		name.Locate(chosen.Root, project.Here())
	}
	replayed.records = r
	replayed.Recovery, err = r.replayProject(chosen)
	return replayed, err
}

// keep asks the replay for every version of the files that the names may mean.
func (f *replayFlags) keep(names ...*history.Name) {
	f.request.KeepName = string(project.Here())
	for _, name := range names {
		f.request.KeepName += "\x00" + name.Typed
	}
	f.request.Keep = func(path string) bool {
		return slices.ContainsFunc(names, func(name *history.Name) bool { return name.MayMean(path) })
	}
}

package history

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/replay"
	"example.com/recover/replay/project"
	"example.com/recover/reports/diff"
)

// Spec is FILE or FILE@VERSION, where VERSION is a number from the log, "latest" or a time.
type Spec struct {
	Name
	// whole is all that was typed, since a file's own name may end like a version.
	whole  string
	number int
	time   evidence.Time
}

const latest = -1

// ParseSpec splits off the version, if what follows the last @ is one.
func ParseSpec(typed string, now time.Time) Spec {
	spec := Spec{Name: Name{Typed: typed}, whole: typed}
	at := strings.LastIndexByte(typed, '@')
	if at <= 0 {
		return spec
	}
	version := typed[at+1:]
	if number, err := strconv.ParseUint(version, 10, 31); err == nil && number > 0 {
		spec.number = int(number)
	} else if version == "latest" {
		spec.number = latest
	} else if spec.time, err = project.ParseTime(version, now); err != nil {
		return spec
	}
	spec.Typed = typed[:at]
	return spec
}

// Versioned reports whether a version was typed.
func (s Spec) Versioned() bool { return s.whole != s.Typed }

// Choice is one version of a file.
type Choice struct {
	History *replay.History
	// Number counts from 1.
	Number int
	File   replay.File
	// Outside says that no version was asked for and the file did not exist at the moment, so this is its last one.
	Outside bool
}

// Version is the chosen entry of the history.
func (c Choice) Version() replay.Version { return c.History.Versions[c.Number-1] }

// Choose finds the version that was asked for, by default the one at the moment.
func (s Spec) Choose(result *replay.Result) (Choice, error) {
	if s.Versioned() && slices.ContainsFunc(result.Histories, func(h replay.History) bool { return h.Path == s.whole }) {
		s = Spec{Name: Name{Typed: s.whole}, whole: s.whole}
	}
	history, err := Find(result, s.Name)
	if err != nil {
		return Choice{}, err
	}
	choice := Choice{History: history, Number: s.number}
	switch {
	case s.number == latest:
		choice.Number = len(history.Versions)
	case s.time != 0:
		choice.Number = lastNumber(history, func(v replay.Version) bool { return v.Time <= s.time })
	case s.number == 0:
		if i := slices.IndexFunc(result.Files, func(f replay.File) bool { return f.Path == history.Path }); i >= 0 {
			choice.Number, choice.File = max(NumberAt(history, result.Moment), 1), result.Files[i]
			return choice, nil
		}
		choice.Number, choice.Outside = lastNumber(history, func(v replay.Version) bool { return !v.Removed }), true
	}
	if choice.Number < 1 || choice.Number > len(history.Versions) {
		return Choice{}, fmt.Errorf("%q has no such version; it has versions 1 to %d", history.Path, len(history.Versions))
	}
	choice.File = choice.Version().File
	return choice, nil
}

// NumberAt is the number of a file's last version before the moment, or 0.
func NumberAt(history *replay.History, moment replay.Moment) int {
	return lastNumber(history, func(v replay.Version) bool { return v.Step <= moment.Step })
}

func lastNumber(history *replay.History, fits func(replay.Version) bool) int {
	for i, version := range slices.Backward(history.Versions) {
		if fits(version) {
			return i + 1
		}
	}
	return 0
}

// Content gives the chosen file, or nil if this version is its removal. It fails if nothing of its content is known.
func (c Choice) Content() (*replay.File, error) {
	switch {
	case c.File.Status != replay.Recovered && c.File.Status != replay.Reconstructed && !c.Version().Removed:
		return nil, fmt.Errorf("the records hold no content for version %d of %q", c.Number, c.History.Path)
	case c.Version().Removed:
		return nil, nil
	}
	return &c.File, nil
}

// Previous is the content that this version replaced, or nil if there was no file.
func (c Choice) Previous() (*replay.File, error) {
	if c.Number == 1 {
		return nil, nil
	}
	return Choice{History: c.History, Number: c.Number - 1, File: c.History.Versions[c.Number-2].File}.Content()
}

// Diff compares two versions, or one with the version before it.
func Diff(result *replay.Result, specs []Spec) ([]diff.File, error) {
	from, err := specs[0].Choose(result)
	if err != nil {
		return nil, err
	}
	to, older := from, from.Previous
	if len(specs) > 1 {
		if to, err = specs[1].Choose(result); err != nil {
			return nil, err
		}
		older = from.Content
	}
	old, oldErr := older()
	new, newErr := to.Content()
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	if changed := diff.Versions(from.History.Path, old, new); changed.Patch != "" {
		return []diff.File{changed}, nil
	}
	return nil, nil
}

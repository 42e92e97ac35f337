// Package verify checks a ledger against itself, and files on disk against a coverage report.
package verify

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.com/recover/ledger"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/tree"
)

// Kind is how something differs.
type Kind string

const (
	Changed Kind = "changed"
	Missing Kind = "missing"
	Added   Kind = "added"
	Damaged Kind = "damaged"
)

// Difference is one thing that is not as it was recorded.
type Difference struct {
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
}

// Outcome is one check of a ledger, a bundle or a tree.
type Outcome struct {
	Subject string `json:"subject"`
	Path    string `json:"path"`
	// ID is a bundle's.
	ID string `json:"id,omitempty"`
	// Files counts the files or sources that were expected, and Replays the projects that were replayed twice.
	Files       int          `json:"files"`
	Replays     int          `json:"replays,omitempty"`
	Differences []Difference `json:"differences"`
}

// Sum hashes a stream with SHA-256, and gives the sum in hex.
func Sum(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Compare lists, by name, how the sums that were found differ from those that were expected.
func Compare(expected, found map[string]string) []Difference {
	differences := []Difference{}
	names := slices.AppendSeq(slices.Collect(maps.Keys(expected)), maps.Keys(found))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		want, wanted := expected[name]
		switch got, present := found[name]; {
		case !present:
			differences = append(differences, Difference{Kind: Missing, Name: name})
		case !wanted:
			differences = append(differences, Difference{Kind: Added, Name: name})
		case got != want:
			differences = append(differences, Difference{Kind: Changed, Name: name})
		}
	}
	return differences
}

// Unopened is the outcome for a ledger that is too damaged to open.
func Unopened(path string, err error) *Outcome {
	reason, _, _ := strings.Cut(err.Error(), "\n")
	return &Outcome{Subject: "ledger", Path: path, Differences: []Difference{{Damaged, "ledger", reason}}}
}

// Ledger checks the database and every digest in it. If those are sound, it replays each project twice.
func Ledger(ctx context.Context, l *ledger.Ledger) (*Outcome, error) {
	outcome := &Outcome{Subject: "ledger", Path: l.Path(), Differences: []Difference{}}
	faults, err := l.Verify(ctx)
	for _, fault := range faults {
		outcome.Differences = append(outcome.Differences, Difference{Damaged, "ledger", fault})
	}
	if err != nil || len(faults) > 0 {
		return outcome, err
	}
	sources, err := l.Sources()
	if err != nil {
		return nil, err
	}
	var request project.Request
	if request.Mappings, err = l.Mappings(); err != nil {
		return nil, err
	}
	projects, err := project.List(l, request.Mappings)
	if err != nil {
		return nil, err
	}
	outcome.Files, outcome.Replays = len(sources), len(projects)
	for _, p := range projects {
		var runs [2]*reports.Coverage
		for i := range runs {
			recovery, err := project.Replay(ctx, l, p, request)
			if err != nil {
				return nil, fmt.Errorf("replaying %q: %w", p.Root, err)
			}
			runs[i] = reports.NewCoverage(recovery.Result, tree.Rules{})
			recovery.Close()
		}
		if runs[0].TreeDigest != runs[1].TreeDigest || !reflect.DeepEqual(runs[0].Files, runs[1].Files) {
			outcome.Differences = append(outcome.Differences, Difference{Changed, string(p.Root), "a second replay gave another tree"})
		}
	}
	return outcome, nil
}

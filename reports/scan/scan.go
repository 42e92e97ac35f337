// Package scan looks through what is about to be published for what should stay private.
package scan

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/evidence/stores"
	"example.com/recover/reports/identity"
)

// Kind is what a finding is.
type Kind string

const (
	Secret      Kind = "secret"
	HomePath    Kind = "home_path"
	Identity    Kind = "identity"
	Leftover    Kind = "leftover"
	AgentRecord Kind = "agent_record"
	Ledger      Kind = "ledger"
	Bundle      Kind = "bundle"
	Recovery    Kind = "recovery_output"
	// Unread is something that could not be looked into. A gate must not pass what it has not seen.
	Unread Kind = "unread"
)

// Finding is a place and a kind. It never holds the value.
type Finding struct {
	// Path has "!" between an archive and its member.
	Path string `json:"path"`
	// Line counts from 1. It is 0 for a finding about a file's name or nature.
	Line   int    `json:"line,omitempty"`
	Kind   Kind   `json:"kind"`
	Detail string `json:"detail,omitempty"`
}

// Report is the outcome of a scan.
type Report struct {
	Files    int       `json:"files"`
	Bytes    int64     `json:"bytes"`
	Findings []Finding `json:"findings"`
	// Skipped lists the .git folders that were met on disk.
	Skipped []string `json:"skipped"`
}

// Scanner gathers one Report.
type Scanner struct {
	redactor   redact.Redactor
	identities *identity.Finder
	readers    []evidence.Reader

	mu     sync.Mutex
	report Report
}

// New starts a scan for secrets and for these identities. A user or host name of two letters
// is in most source code, so it counts only within a home path.
func New(redactor redact.Redactor, identities identity.Set) *Scanner {
	identities = maps.Clone(identities)
	maps.DeleteFunc(identities, func(name string, kind identity.Kind) bool { return len(name) <= 2 && kind != identity.Named })
	return &Scanner{
		redactor: redactor, identities: identities.Finder(), readers: stores.Readers(),
		report: Report{Findings: []Finding{}, Skipped: []string{}},
	}
}

// Report gives what was found so far, in order of place.
func (s *Scanner) Report() Report {
	slices.SortFunc(s.report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
	})
	s.report.Findings = slices.Compact(s.report.Findings)
	return s.report
}

func (s *Scanner) note(place string, line int, kind Kind, detail string) {
	place = s.redactor.Text(place)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report.Findings = append(s.report.Findings, Finding{place, line, kind, detail})
}

// Paths scans each in turn.
func (s *Scanner) Paths(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if err := s.Path(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

// Path scans a file, or a folder with all below it, whether git tracks it or not. Links below it are not followed.
func (s *Scanner) Path(ctx context.Context, top string) error {
	info, err := os.Stat(top)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		s.name(filepath.ToSlash(top), filepath.Base(top))
		s.file(ctx, top)
		return ctx.Err()
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	// The separator makes the walk enter a top that is itself a link.
	err = filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		place := filepath.ToSlash(filepath.Clean(path))
		below, _ := filepath.Rel(top, path)
		switch {
		case err != nil:
			s.note(place, 0, Unread, "cannot be read")
		case below == ".":
		case entry.IsDir() && entry.Name() == ".git":
			s.report.Skipped = append(s.report.Skipped, s.redactor.Text(place))
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(path)
			s.name(place, entry.Name())
			s.remark(place, target)
		default:
			s.name(place, entry.Name())
			if entry.Type().IsRegular() {
				group.Go(func() error { s.file(ctx, filepath.Clean(path)); return nil })
			}
		}
		return ctx.Err()
	})
	group.Wait()
	return cmp.Or(err, ctx.Err())
}

func (s *Scanner) file(ctx context.Context, path string) {
	place := filepath.ToSlash(path)
	file, err := os.Open(path)
	if err != nil {
		s.note(place, 0, Unread, "cannot be read")
		return
	}
	defer file.Close()
	s.newDescent(ctx).content(place, file, 0)
}

package ledger

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/recover/evidence"
)

// Verify checks SQLite's own structure and every digest, and returns a line for each fault.
// An error means that the check could not be finished.
func (l *Ledger) Verify(ctx context.Context) (findings []string, err error) {
	err = l.Snapshot(func() error {
		findings, err = l.verify(ctx)
		return err
	})
	return findings, err
}

func (l *Ledger) verify(ctx context.Context) (findings []string, err error) {
	note := func(subject string, failure error) {
		if errors.Is(failure, ErrDamaged) {
			line, _, _ := strings.Cut(strings.TrimPrefix(failure.Error(), ErrDamaged.Error()+": "), "\n")
			findings = append(findings, subject+": "+line)
		} else if err == nil {
			err = failure
		}
	}
	faults, failure := list(l, only[string], "PRAGMA integrity_check")
	note("database", failure)
	if len(faults) > 0 && faults[0] != "ok" {
		for _, fault := range faults {
			findings = append(findings, "database: "+strings.ReplaceAll(fault, "\n", " "))
		}
	}
	_, failure = l.Secret()
	note("settings", failure)
	note("index", l.checkReferences())

	sources, failure := l.Sources()
	note("sources", failure)
	for _, source := range sources {
		if ctx.Err() != nil {
			return findings, ctx.Err()
		}
		note(fmt.Sprintf("source %q", source.Origin), l.VerifySource(source))
	}
	objects := l.Objects()
	ids, failure := objects.IDs()
	note("git objects", failure)
	for _, id := range ids {
		if ctx.Err() != nil {
			return findings, ctx.Err()
		}
		_, _, failure := objects.read(id)
		note("git object "+id, failure)
	}
	roots, failure := l.BaseRoots()
	note("bases", failure)
	for _, root := range roots {
		_, failure := l.Base(root)
		note(fmt.Sprintf("base of %q", root), failure)
	}
	return findings, err
}

// BaseRoots lists the roots that have a base.
func (l *Ledger) BaseRoots() ([]evidence.Path, error) {
	return list(l, only[evidence.Path], "SELECT root FROM bases ORDER BY root")
}

// VerifySource checks one source's bytes and index.
func (l *Ledger) VerifySource(s Source) error {
	if _, err := io.Copy(io.Discard, l.Content(s)); err != nil {
		return err
	}
	_, err := l.Index(s)
	return err
}

func (l *Ledger) checkReferences() error {
	var strays int
	_, err := l.row(`SELECT (SELECT count(*) FROM paths WHERE strand NOT IN (SELECT id FROM strands)) + (
		SELECT count(*) FROM (SELECT source FROM packs UNION SELECT source FROM strands UNION SELECT source FROM side_names)
		WHERE source NOT IN (SELECT id FROM sources))`, nil, &strays)
	if err == nil && strays > 0 {
		return l.damaged("%d rows refer to a source that is gone", strays)
	}
	return err
}

// checkLookups compares the tables that find evidence with their indexes, since a row that is lost there
// fails no digest. In a large ledger that is left to Verify, so that a replay's cost stays that of its project.
func (l *Ledger) checkLookups() error {
	const maxRows = 5000
	for _, table := range [...]string{"strands", "paths", "side_names"} {
		var rows int
		verdict := "ok"
		_, err := l.row("SELECT count(*) FROM (SELECT 1 FROM "+table+" LIMIT ?)", []any{maxRows}, &rows)
		if err == nil && rows < maxRows {
			_, err = l.row("PRAGMA integrity_check("+table+")", nil, &verdict)
		}
		if err != nil {
			return err
		}
		if verdict != "ok" {
			return l.damaged("its table %s is not consistent", table)
		}
	}
	return nil
}

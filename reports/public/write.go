package public

import (
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/replay/project"
	"example.com/recover/reports/audit"
	"example.com/recover/reports/bundle"
	"example.com/recover/reports/identity"
	"example.com/recover/reports/tree"
)

// LongestNotes leaves room for the rest within the size of an issue.
const LongestNotes = 32 << 10

// CheckNotes refuses what is not a short text.
func CheckNotes(notes string) error {
	if len(notes) > LongestNotes || !utf8.ValidString(notes) || strings.Contains(notes, "\x00") {
		return errors.New("the notes must be UTF-8 text of at most 32 KiB")
	}
	return nil
}

// Write makes the report of a recovery, and writes its three formats to dir, which must be new or empty.
// The judge has watched its replay. notes may be empty. If the gate finds a private value, the error is a *LeakError and dir is not touched.
func Write(ctx context.Context, dir string, recovery *project.Recovery, judge *audit.Judge, settings redact.Settings, notes string) (*Report, error) {
	if err := errors.Join(CheckNotes(notes), bundle.CheckOutsideBundle(dir)); err != nil {
		return nil, err
	}
	f, g, err := gather(ctx, recovery, judge, settings)
	if err != nil {
		return nil, err
	}
	report := f.report()
	report.Notes = g.clean(notes)
	return report, publish(dir, report, g)
}

func gather(ctx context.Context, recovery *project.Recovery, judge *audit.Judge, settings redact.Settings) (*facts, gate, error) {
	settings.Allow = nil // nothing that looks like a secret belongs in a public report
	redactor, err := redact.New(settings)
	if err != nil {
		return nil, gate{}, err
	}
	f := &facts{Result: recovery.Result, settings: map[string][]setting{}}
	if f.secret, err = recovery.Ledger.Secret(); err != nil {
		return nil, gate{}, err
	}
	sources, err := recovery.Sources()
	if err != nil {
		return nil, gate{}, err
	}
	for _, source := range sources {
		f.problems += source.Problems
	}
	seal := bundle.NewSeal(f.secret, recovery.Result)
	f.bundleID = seal.ID

	private := identity.Local(settings)
	private.Add(identity.Digest, seal.TreeDigest, seal.Salt)
	auditor := audit.New(judge, recovery.Result, redactor)
	err = private.AddEvidence(ctx, recovery, redactor, func(event *evidence.Event) {
		f.noteSettings(event)
		auditor.Visit(event)
	})
	if err != nil {
		return nil, gate{}, err
	}
	f.audit = *auditor.Report()
	return f, gate{redactor.Knowing(private.Secrets()...), private.Finder()}, nil
}

func publish(dir string, report *Report, g gate) error {
	documents, err := report.render()
	if err != nil {
		return err
	}
	if err := g.check(report, documents); err != nil {
		return err
	}
	stage, err := tree.NewStage(dir)
	if err != nil {
		return err
	}
	defer stage.Close()
	for _, d := range documents {
		if err := stage.Write(d.name, func(w io.Writer) error { _, err := io.WriteString(w, d.text); return err }); err != nil {
			return err
		}
	}
	return stage.Publish(documents[len(documents)-1].name)
}

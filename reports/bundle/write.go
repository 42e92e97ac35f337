package bundle

import (
	"archive/tar"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filippo.io/age"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/ledger"
	"example.com/recover/replay/project"
	"example.com/recover/reports"
	"example.com/recover/reports/identity"
	"example.com/recover/reports/inert"
	"example.com/recover/reports/tree"
)

// CheckPlace refuses an output that would overwrite something, or lie within a public report or another bundle.
func CheckPlace(out string) error {
	if !isArchive(out) {
		return cmp.Or(tree.CheckEmpty(out), checkOutsideReport(out), CheckOutsideBundle(out))
	}
	if _, err := os.Lstat(out); err == nil {
		return fmt.Errorf("%s: %w", out, fs.ErrExist)
	}
	return cmp.Or(checkOutsideReport(out), CheckOutsideBundle(out))
}

// Write makes the bundle of a recovery: a folder, or one file if out ends in .tar.zst.
// With recipients, it adds the records and the recovered files, encrypted to them.
func Write(ctx context.Context, out string, recovery *project.Recovery, settings redact.Settings, recipients []age.Recipient) (*Summary, error) {
	if err := CheckPlace(out); err != nil {
		return nil, err
	}
	b, err := newBuilder(ctx, recovery, settings)
	if err != nil {
		return nil, err
	}
	b.index.Content = len(recipients) > 0
	folder := out
	if isArchive(out) {
		folder += ".d" // never published: only its stage beside out is used
	}
	if b.stage, err = tree.NewStage(folder); err != nil {
		return nil, err
	}
	defer b.stage.Close()
	if err := b.fill(ctx, recipients); err != nil {
		return nil, err
	}
	if isArchive(out) {
		err = b.pack(out)
	} else {
		err = b.stage.Publish(declarationFile)
	}
	return &Summary{
		ID: b.index.ID, Path: out, Sources: len(b.sources), Events: b.events, Files: len(b.coverage.Files),
		Content: b.index.Content, Redacted: b.scrubber.counts, InWorkTree: enclosing(out, ".git") != "",
	}, err
}

type builder struct {
	recovery *project.Recovery
	coverage *reports.Coverage
	sources  []ledger.Source
	index    Index
	scrubber *scrubber
	events   int

	stage *tree.Stage
	// sums holds the manifest line of each file written so far.
	sums map[string]string
}

func newBuilder(ctx context.Context, recovery *project.Recovery, settings redact.Settings) (*builder, error) {
	settings.Allow = nil // "never credential material" has no exceptions
	redactor, err := redact.New(settings)
	if err != nil {
		return nil, err
	}
	b := &builder{recovery: recovery, coverage: reports.NewCoverage(recovery.Result, tree.Rules{}), sums: map[string]string{}}
	private := identity.Set{}
	if err := private.AddEvidence(ctx, recovery, redactor, func(*evidence.Event) { b.events++ }); err != nil {
		return nil, err
	}
	b.scrubber = newScrubber(redactor.Knowing(private.Secrets()...))
	secret, err := recovery.Ledger.Secret()
	if err != nil {
		return nil, err
	}
	if b.sources, err = recovery.Sources(); err != nil {
		return nil, err
	}
	problems, err := recovery.Ledger.Problems()
	b.index = Index{Format: format, Seal: sealOf(secret, b.coverage), Root: recovery.Root}
	b.describe(problems)
	return b, err
}

// fill writes the payload, and then the tag files that describe it.
func (b *builder) fill(ctx context.Context, recipients []age.Recipient) error {
	if err := os.Mkdir(filepath.Join(b.stage.Path(), "data"), 0o700); err != nil {
		return err
	}
	payload := map[string]func(io.Writer) error{
		indexFile:    b.scrubber.through(true, func(w io.Writer) error { return inert.JSON(w, b.index) }),
		coverageFile: b.scrubber.through(true, b.coverage.Encode),
		logFile:      b.scrubber.through(false, func(w io.Writer) error { return reports.WriteLog(w, b.recovery.Result) }),
		eventsFile:   b.scrubber.through(false, func(w io.Writer) error { return writeEvents(ctx, w, b.recovery) }),
	}
	if b.index.Content {
		payload[contentFile] = func(w io.Writer) error { return b.writeContent(ctx, w, recipients) }
	}
	var size int64
	for _, name := range slices.Sorted(maps.Keys(payload)) {
		if err := b.add(name, payload[name]); err != nil {
			return err
		}
		info, err := os.Stat(filepath.Join(b.stage.Path(), name))
		if err != nil {
			return err
		}
		size += info.Size()
	}
	text := func(content string) func(io.Writer) error {
		return func(w io.Writer) error { _, err := io.WriteString(w, content); return err }
	}
	return cmp.Or(
		b.add(manifestFile, text(b.manifest(true))),
		b.add(declarationFile, text("BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")),
		b.add(infoFile, text(fmt.Sprintf("%sExternal-Description: Private evidence of an incident. Do not publish it.\n"+
			"External-Identifier: %s\nPayload-Oxum: %d.%d\n", Signature, b.index.ID, size, len(payload)))),
		b.add(tagManifestFile, text(b.manifest(false))),
		ctx.Err())
}

func (b *builder) add(name string, render func(io.Writer) error) error {
	hash := sha256.New()
	err := b.stage.Write(name, func(w io.Writer) error { return render(io.MultiWriter(w, hash)) })
	b.sums[name] = fmt.Sprintf("%x  %s\n", hash.Sum(nil), name)
	return err
}

// manifest lists the payload or the tag files, in the form that BagIt and sha256sum share.
func (b *builder) manifest(payload bool) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(b.sums)) {
		if strings.HasPrefix(name, "data/") == payload {
			lines.WriteString(b.sums[name])
		}
	}
	return lines.String()
}

// pack archives the staged bag under one top folder, as BagIt asks, and then moves the archive to out.
func (b *builder) pack(out string) error {
	const packed = "packed"
	top := strings.TrimSuffix(filepath.Base(out), archiveSuffix)
	err := b.stage.Write(packed, func(w io.Writer) error {
		return writeArchive(w, func(archive *tar.Writer) error {
			for _, name := range slices.Sorted(maps.Keys(b.sums)) {
				if err := addFile(archive, cmp.Or(strings.Trim(top, "."), "bundle")+"/"+name, filepath.Join(b.stage.Path(), name)); err != nil {
					return err
				}
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return b.stage.PublishFile(packed, filepath.Base(out))
}

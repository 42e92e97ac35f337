package ingest

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitstore"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// storeFiles stores plain files together, and then each database and git folder.
func (p *pipeline) storeFiles(ctx context.Context, files []stores.File) error {
	var plain []job
	for _, file := range files {
		if file.Kind == stores.Records || file.Kind == stores.Side {
			plain = append(plain, job{File: file})
		}
	}
	err := p.storeAll(ctx, plain)
	for _, file := range files {
		switch {
		case err != nil:
		case file.Kind == stores.Database:
			err = p.storeDatabase(ctx, file)
		case file.Kind == stores.GitDir:
			err = p.storeGitDir(file)
		}
	}
	return err
}

// scratchFolder lies beside the ledger: the user chose that disk, and copies there are as private as the ledger.
// Its name is fixed, so that the next ingest clears what a killed one left; the ledger's lock keeps others out of it.
func (p *pipeline) scratchFolder() string { return p.ledger.Path() + ".recover-scratch" }

func (p *pipeline) clearScratch() { os.RemoveAll(p.scratchFolder()) }

func (p *pipeline) storeDatabase(ctx context.Context, database stores.File) error {
	if head, _ := stores.ReadHead(database, 128); ledger.IsLedger(head) {
		return p.salvage(ctx, database.Origin)
	}
	defer p.clearScratch()
	exported := filepath.Join(p.scratchFolder(), "export.jsonl")
	reader, err := p.export(database, exported)
	if err != nil {
		p.summary.skip(database.Origin, err)
		p.progress(sizeOf(database))
		return nil
	}
	database.Reader, database.Kind, database.Serial = reader, stores.Records, false
	database.Open = func() (io.ReadCloser, error) { return os.Open(exported) }
	return p.storeEach(ctx, []job{{File: database}})
}

// export has the first reader that knows the database write its session rows to a file.
func (p *pipeline) export(database stores.File, exported string) (evidence.Reader, error) {
	copyPath, err := stores.CopyDatabase(database, p.scratchFolder())
	if err != nil {
		return nil, err
	}
	candidates := p.readers
	if database.Reader != nil {
		candidates = []evidence.Reader{database.Reader}
	}
	failure := errors.New("it is not the database of a known agent")
	for _, reader := range candidates {
		if exporter, ok := reader.(evidence.Exporter); ok {
			if err := exportTo(exporter, copyPath, exported); err == nil {
				return reader, nil
			} else if database.Reader != nil {
				failure = err
			}
		}
	}
	return nil, failure
}

func exportTo(exporter evidence.Exporter, copyPath, exported string) error {
	file, err := os.Create(exported)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 256<<10)
	return errors.Join(exporter.Export(copyPath, buffered), buffered.Flush(), file.Close())
}

func (p *pipeline) storeGitDir(gitDir stores.File) error {
	defer p.clearScratch()
	local, err := stores.LocalGitDir(gitDir, p.scratchFolder())
	var store *gitstore.Store
	if err == nil {
		store, err = gitstore.OpenAlone(local)
	}
	if err != nil {
		p.summary.skip(gitDir.Origin, err)
		return nil
	}
	defer store.Close()
	kept, err := p.ledger.KeepObjects(store, store.IDs())
	p.summary.GitObjects += kept
	return err
}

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

// scratch makes a private folder beside the ledger: the user chose that disk, and the copies are as private as it is.
// Its name is fixed, so that the next ingest clears what a killed one left; the ledger's lock keeps others out of it.
func (p *pipeline) scratch() (folder string, remove func(), err error) {
	folder = p.ledger.Path() + "-scratch"
	remove = func() { os.RemoveAll(folder) }
	remove()
	return folder, remove, os.Mkdir(folder, 0o700)
}

func (p *pipeline) storeDatabase(ctx context.Context, database stores.File) error {
	if head, _ := stores.ReadHead(database, 128); ledger.IsLedger(head) {
		return p.salvage(ctx, database.Origin)
	}
	folder, remove, err := p.scratch()
	if err != nil {
		return err
	}
	defer remove()
	exported := filepath.Join(folder, "export.jsonl")
	if database.Reader, err = p.export(database, folder, exported); err != nil {
		p.summary.skip(database.Origin, err)
		p.progress(sizeOf(database))
		return nil
	}
	database.Kind, database.Serial, database.Open = stores.Records, false, func() (io.ReadCloser, error) { return os.Open(exported) }
	return p.storeEach(ctx, []job{{File: database}})
}

// export has the first reader that knows the database write its session rows to a file.
func (p *pipeline) export(database stores.File, folder, exported string) (evidence.Reader, error) {
	copyPath, err := stores.CopyDatabase(database, folder)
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
	var folder string
	if gitDir.Members != nil {
		scratch, remove, err := p.scratch()
		if err != nil {
			return err
		}
		defer remove()
		folder = scratch
	}
	local, err := stores.LocalGitDir(gitDir, folder)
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

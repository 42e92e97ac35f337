package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// lostLine stands for lines that a damaged ledger no longer has. It is no record, so it casts doubt as they might have.
const lostLine = `"lines were lost here when a ledger was damaged`

// salvage copies whatever is intact in another ledger: sources, git objects and bases.
func (p *pipeline) salvage(ctx context.Context, path string) error {
	other, err := ledger.OpenForSalvage(ctx, path)
	if err != nil {
		p.summary.skip(path, err)
		return nil
	}
	defer other.Close()
	sources, all := other.IntactSources()
	if !all {
		p.summary.skip(path, errors.New("a part of its list of sources is damaged, so whole sessions may be lost"))
	}
	var jobs []job
	for _, source := range sources {
		content := storedContent(other, source)
		if other.VerifySource(source) != nil {
			p.summary.skip(source.Origin, fmt.Errorf("its copy in %s is damaged; only intact records were taken", path))
			content = &remains{ledger: other, source: source}
		}
		if _, damaged := content.(*remains); !source.Side || !damaged && whole(source) {
			j := streamJob(p.readers, Stream{source.Origin, content})
			j.known = source
			if !source.Side {
				j.Kind, j.Names, j.Reader = stores.Records, nil, nil
			}
			jobs = append(jobs, j)
		}
	}
	if err := p.storeAll(ctx, jobs); err != nil {
		return err
	}
	return p.salvageGit(other)
}

func (p *pipeline) salvageGit(other *ledger.Ledger) error {
	objects := other.Objects()
	ids, listing := objects.IDs()
	kept, err := p.ledger.KeepObjects(objects, ids)
	p.summary.GitObjects += kept
	if listing != nil || objects.Err() != nil {
		p.summary.skip(other.Path(), errors.New("some of its git objects are damaged"))
	}
	roots, _ := other.BaseRoots() // a base that is lost is named again with --base
	for _, root := range roots {
		base, _ := other.Base(root)
		if known, _ := p.ledger.Base(root); err == nil && base != nil && known == nil {
			err = p.ledger.SetBase(root, base)
		}
	}
	return err
}

// remains reads a damaged source. Each stretch that is gone gives lostLine, and blank lines that keep the numbering.
type remains struct {
	ledger *ledger.Ledger
	source ledger.Source
	packs  []ledger.Pack
	offset int64
	unread []byte
}

func (r *remains) Read(into []byte) (int, error) {
	if r.offset == 0 && r.packs == nil {
		r.packs, _ = r.ledger.Packs(r.source)
	}
	for len(r.unread) == 0 {
		if r.offset >= r.source.Size {
			return 0, io.EOF
		}
		r.unread = r.nextStretch()
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *remains) nextStretch() []byte {
	lost := ledger.Pack{Start: r.offset, Size: int(r.source.Size - r.offset)}
	if len(r.packs) > 0 && r.packs[0].Start > r.offset {
		lost.Size = int(r.packs[0].Start - r.offset)
	} else if len(r.packs) > 0 {
		lost, r.packs = r.packs[0], r.packs[1:]
		if content, err := r.ledger.ReadPack(lost, nil); err == nil {
			r.offset = lost.End()
			return content
		}
	}
	r.offset = lost.End()
	return append([]byte(lostLine), bytes.Repeat([]byte{'\n'}, min(max(lost.Lines, 1), ledger.PackSize))...)
}

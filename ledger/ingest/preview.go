package ingest

import (
	"context"
	"io"
	"iter"
	"math"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// preview indexes up to limit bytes of a file without storing anything, and yields its strands.
// It yields nil if it cannot tell what the file touches.
func preview(ctx context.Context, file stores.File, readers []evidence.Reader, b buffers, limit int64, side evidence.SideFiles) iter.Seq[*ledger.Strand] {
	return func(yield func(*ledger.Strand) bool) {
		input, err := stores.Open(file)
		if err != nil {
			yield(nil)
			return
		}
		defer input.Close()
		x := indexer{lenient: true}
		x.reader, x.framing, _ = input.Claim(readers)
		if x.reader == nil {
			yield(nil)
			return
		}
		x.Setting = x.reader.Begin(file.Origin, side)
		cutter := newCutter(io.LimitReader(input, limit), x.framing, false, b)
		defer cutter.close()
		for c, more := cutter.next(); more; c, more = cutter.next() {
			pack, _, _ := x.indexPack(c)
			b.release(c.bytes)
			for _, strand := range pack.Strands {
				if !yield(strand) {
					return
				}
			}
			if ctx.Err() != nil {
				return
			}
		}
	}
}

// touchesRoot applies the rule by which a replay selects sources, so that it leaves out nothing that one would use.
func (p *pipeline) touchesRoot(ctx context.Context, file stores.File) bool {
	root := evidence.Path(p.root.Key())
	side := func(name string) ([]byte, bool) { return p.nearestSide(name, file.Origin) }
	for strand := range preview(ctx, file, p.readers, p.buffers, math.MaxInt64, side) {
		if strand == nil {
			return true
		}
		for key := range strand.Paths {
			if path := evidence.Path(key); root.Contains(path) || path.Contains(root) {
				return true
			}
		}
	}
	return false
}

package ingest

import (
	"bytes"
	"encoding"
	"io"
	"math"

	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// compared is how much of each end of a stored source is compared with a file that grew.
// An edit in between that keeps every length goes unseen, which is the price of an append that costs only its new bytes.
const compared = 2 << 20

// continueFrom compares the input with an earlier source. If the input starts with it, the upload takes up its state
// and the result is what follows its last finished line. Otherwise the result is all of the input.
func (u *upload) continueFrom(earlier ledger.Source, input *stores.Stream) (rest io.Reader, continued bool) {
	state := resumeOf(earlier)
	packs, err := u.ledger.Packs(earlier)
	if err != nil || state.Hash == nil {
		return input, false
	}
	if input.Seekable != nil {
		rest, continued = u.compareAt(earlier, packs, state.Offset, input)
	} else {
		rest, continued = u.compareAlong(earlier, packs, state.Offset, input)
	}
	if continued {
		u.hash.(encoding.BinaryUnmarshaler).UnmarshalBinary(state.Hash) // a bad state shows as a bad digest
		u.id, u.before, u.settled, u.position = earlier.ID, earlier, state, state.position
		earlier.Own = u.Own
		u.source = earlier
	}
	return rest, continued
}

func (u *upload) compareAt(earlier ledger.Source, packs []ledger.Pack, settled int64, input *stores.Stream) (io.Reader, bool) {
	grew, _ := input.Seekable.ReadAt(make([]byte, 1), earlier.Size)
	for _, pack := range packs {
		if grew > 0 && pack.Start >= compared && pack.End() <= earlier.Size-compared {
			continue
		}
		stored, err := u.ledger.ReadPack(pack, nil)
		if same, _ := compare(stored, io.NewSectionReader(input.Seekable, pack.Start, int64(pack.Size))); err != nil || same < pack.Size {
			return input, false
		}
	}
	return u.resumed(earlier, settled, io.NewSectionReader(input.Seekable, earlier.Size, math.MaxInt64-earlier.Size)), true
}

// compareAlong cannot go back in its input, so the ledger supplies what was found equal.
func (u *upload) compareAlong(earlier ledger.Source, packs []ledger.Pack, settled int64, input io.Reader) (io.Reader, bool) {
	for _, pack := range packs {
		stored, err := u.ledger.ReadPack(pack, nil)
		if same, differing := compare(stored, input); err != nil || same < pack.Size {
			equal := io.LimitReader(u.ledger.Content(earlier), pack.Start+int64(same))
			return io.MultiReader(equal, bytes.NewReader(differing), input), false
		}
	}
	return u.resumed(earlier, settled, input), true
}

// resumed puts the stored unfinished line, if there is one, before the new bytes.
func (u *upload) resumed(earlier ledger.Source, settled int64, added io.Reader) io.Reader {
	return io.MultiReader(u.ledger.ContentFrom(earlier, settled), added)
}

// compare reads input for as long as it equals stored. It returns how far that is, and what it read beyond.
func compare(stored []byte, input io.Reader) (same int, differing []byte) {
	block := make([]byte, min(len(stored), 256<<10))
	for same < len(stored) {
		n, err := io.ReadFull(input, block[:min(len(block), len(stored)-same)])
		if err != nil || !bytes.Equal(block[:n], stored[same:same+n]) {
			return same, block[:n]
		}
		same += n
	}
	return same, nil
}

package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"

	"example.com/recover/evidence"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
)

// resume is where a source's next ingest starts: after its last finished line.
type resume struct {
	position
	Hash []byte
	// Used has the side files that the reader was given when it began, and Lacked those that it asked for in vain.
	Used, Lacked []string `json:",omitempty"`
	// Failure is why the file could not be read to its end, if that casts doubt on what was read.
	Failure pastFailure `json:",omitempty"`
}

// resumeOf gives a state with no Hash if the source has none.
func resumeOf(source ledger.Source) (state resume) {
	if json.Unmarshal(source.Resume, &state) != nil {
		return resume{}
	}
	return state
}

// SidesIndexedWith names the side files that a source's index rests on.
func SidesIndexedWith(source ledger.Source) []string { return resumeOf(source).Used }

// upload is one file on its way into the ledger.
type upload struct {
	*pipeline
	job
	steps chan<- step
	indexer
	hash    hash.Hash
	settled resume
	// source is the row as of the last pack read. Its ID is in id, which only steps may touch.
	source ledger.Source
	id     int64
	// before is the row that the upload began with.
	before   ledger.Source
	problems []ledger.Problem
	reported int64
	// headless says that the source lost its start in a damaged ledger.
	headless bool
}

// store reads one file. An error ends the whole ingest; a file that cannot be read is only reported.
func (p *pipeline) store(ctx context.Context, j job, steps chan<- step) error {
	u := &upload{pipeline: p, job: j, steps: steps, hash: sha256.New()}
	u.lenient = j.replaces != nil
	defer func() { u.advance(sizeOf(j.File)) }()
	input, err := u.open(ctx)
	if input == nil {
		return u.skip(err)
	}
	defer input.Close()
	rest, err := u.begin(input)
	if err != nil {
		return err
	}
	cutter := newCutter(rest, u.framing, u.Overlong, p.buffers)
	defer cutter.close()
	var failure error
	for c, more := cutter.next(); more; c, more = cutter.next() {
		if failure = c.failure; ctx.Err() != nil {
			p.buffers.release(c.bytes)
			return ctx.Err()
		}
		if err := u.send(ctx, c); err != nil || errors.Is(failure, stores.ErrExpansion) {
			steps <- func() error { return u.refuse(errors.Join(err, failure)) }
			return nil
		}
	}
	if failure != nil && j.replaces != nil && !errors.As(failure, new(pastFailure)) {
		return failure
	}
	steps <- func() error { return u.finish(failure) }
	return nil
}

// open finds the file's reader. It gives no stream for a file that is not to be stored.
func (u *upload) open(ctx context.Context) (*stores.Stream, error) {
	if u.Kind == stores.Records && u.root != "" && !u.Serial && u.replaces == nil && !u.touchesRoot(ctx, u.File) {
		u.steps <- func() error { u.summary.LeftOut++; return nil }
		return nil, nil
	}
	input, err := stores.Open(u.File)
	if err != nil {
		return nil, err
	}
	owner, empty := u.Reader, false
	if u.Kind == stores.Records {
		candidates := u.readers
		if u.Claimant != nil {
			candidates = []evidence.Reader{u.Claimant}
		}
		u.reader, u.framing, err = input.Claim(candidates)
		head, _ := input.Peek(len(lostLine))
		u.headless = string(head) == lostLine && u.known.Agent != ""
		if u.headless {
			u.reader, u.framing = ReaderOf(u.readers, u.known.Agent), evidence.Lines
		}
		owner, empty = cmp.Or(u.reader, owner), len(head) == 0
		u.unclaimed = u.reader == nil
	}
	if u.replaces == nil && (empty || owner == nil && !u.fresh || !u.Admitted(owner)) {
		input.Close()
		return nil, err
	}
	u.source = ledger.Source{Origin: u.Origin, Own: u.Own, Side: u.Kind == stores.Side, Digest: hex.EncodeToString(u.hash.Sum(nil))}
	if u.reader != nil || u.source.Side && owner != nil {
		u.source.Agent, u.source.Revision = owner.Agent(), owner.Revision()
	}
	return input, nil
}

func (u *upload) skip(err error) error {
	if err != nil && u.replaces == nil {
		u.steps <- func() error { u.summary.skip(u.Origin, err); return nil }
		return nil
	}
	return err
}

// begin returns what is left to store of the input: only its end, if the ledger has the start.
func (u *upload) begin(input *stores.Stream) (io.Reader, error) {
	var rest io.Reader = input
	if !u.fresh {
		earlier, err := u.ledger.LatestFrom(u.Origin)
		if err != nil {
			return nil, err
		}
		if earlier != nil && earlier.Agent == u.source.Agent && earlier.Side == u.source.Side {
			var continued bool
			if rest, continued = u.continueFrom(*earlier, input); continued {
				return rest, nil
			}
		}
	}
	if u.reader != nil {
		u.Setting = u.reader.Begin(u.Origin, func(name string) ([]byte, bool) {
			content, found := u.nearestSide(name, u.Origin)
			if found {
				u.settled.Used = append(u.settled.Used, name)
			} else {
				u.settled.Lacked = append(u.settled.Lacked, name)
			}
			return content, found
		})
	}
	if u.headless {
		u.Setting.Session, u.Setting.Version, u.Setting.Workspace = u.known.Session, u.known.Version, u.known.Workspace
	}
	u.settle()
	return rest, nil
}

func (u *upload) settle() {
	u.settled.position = u.position
	u.settled.Hash, _ = u.hash.(encoding.BinaryMarshaler).MarshalBinary() // SHA-256 cannot fail to
}

// send indexes a chunk, has it compressed meanwhile, and queues its write. An error is the reader's rejection.
func (u *upload) send(ctx context.Context, c chunk) error {
	pack, entries, err := u.indexPack(c)
	if err != nil {
		u.buffers.release(c.bytes)
		return err
	}
	u.hash.Write(c.bytes)
	sealed, written := make(chan struct{}), make(chan struct{})
	go func() {
		pack.Seal(c.bytes, entries)
		close(sealed)
		if pack.Size > ledger.PackSize { // so that only one huge frame waits at a time
			select {
			case <-written:
			case <-ctx.Done():
			}
		}
		u.buffers.release(c.bytes)
	}()
	if !c.open {
		u.settle()
	}
	u.settled.Failure = ""
	if c.failure != nil && !stopsShort(c.failure) {
		u.settled.Failure = pastFailure(reason(c.failure))
	}
	u.describe()
	source := u.source
	u.problems = append(u.problems, pack.Problems...)
	if u.Info != nil {
		u.advance(min(source.Size, u.Info.Size()))
	}
	u.steps <- func() error {
		defer close(written)
		<-sealed
		source.ID = u.id
		err := u.writer.Append(&source, pack)
		u.id = source.ID
		if err != nil || u.replaces != nil { // half a replacement must never be committed
			return err
		}
		return u.checkpoint(pack.Size)
	}
	return nil
}

func (u *upload) describe() {
	s := &u.source
	s.Session, s.Version, s.Workspace = u.Opening.Session, u.Opening.Version, u.Opening.Workspace
	s.First, s.Last, s.Size, s.Lines, s.Entries, s.Problems = u.First, u.Last, u.Offset, u.Lines, u.Entries, u.Problems
	s.Digest, s.Fingerprint = hex.EncodeToString(u.hash.Sum(nil)), ""
	s.Resume, _ = json.Marshal(u.settled) // it has only strings and numbers
}

func (u *upload) advance(to int64) {
	if to > u.reported {
		u.progress(to - u.reported)
		u.reported = to
	}
}

// refuse drops what this ingest began to store of a file. Lines added to an earlier source stay: they were sound.
func (u *upload) refuse(cause error) error {
	u.summary.Refused = append(u.summary.Refused, stores.Skip(u.Origin, cause))
	if u.id == 0 || u.before.ID != 0 {
		return nil
	}
	return u.writer.Drop(u.id)
}

// finish completes the source, or drops it for an equal one that the ledger already holds.
func (u *upload) finish(failure error) error {
	s := &u.source
	if failure != nil && u.replaces == nil {
		u.summary.skip(u.Origin, fmt.Errorf("after %d bytes: %s", s.Size, reason(failure)))
	}
	if u.replaces != nil {
		if err := u.writer.Drop(u.replaces.ID); err != nil {
			return err
		}
	}
	// The setting tells apart equal bytes that mean something else in another place.
	fingerprint := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %v", s.Agent, s.Digest, u.Names, u.Setting, failure != nil))
	s.ID, s.Fingerprint = u.id, hex.EncodeToString(fingerprint[:16])
	twin, err := u.ledger.Twin(s)
	switch {
	case err != nil:
	case twin != nil && u.ledger.VerifySource(*twin) == nil:
		err = u.yieldTo(twin)
		u.before = *twin
	case s.Fingerprint != u.before.Fingerprint || s.Own != u.before.Own:
		err = u.keep(failure == nil)
	}
	if u.replaces != nil {
		u.summary.Reindexed++
		return err
	}
	u.summary.count(u.before, *s, u.problems)
	if err != nil || failure != nil || u.Stamp == "" {
		return err
	}
	return u.writer.Saw(ledger.Sighting{Origin: u.Origin, Stamp: u.Stamp, Agent: s.Agent, Size: sizeOf(u.File)})
}

func (u *upload) keep(whole bool) error {
	err := u.writer.Save(&u.source)
	for _, name := range u.Names {
		if whole { // a part of a backup must not pass for the file
			err, u.newSides = u.writer.Name(u.source.ID, name), true
		}
	}
	return err
}

func (u *upload) yieldTo(twin *ledger.Source) error {
	if u.Own && !twin.Own {
		twin.Own = true
		u.writer.Save(twin) // a failure sticks, so Drop reports it
	}
	return u.writer.Drop(u.id)
}

func sizeOf(file stores.File) (size int64) {
	if file.Info != nil && file.Kind != stores.GitDir {
		size = file.Info.Size()
	}
	for _, member := range file.Members {
		size += sizeOf(member)
	}
	return size
}

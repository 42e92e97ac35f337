package project

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"example.com/recover/evidence"
	"example.com/recover/evidence/events"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
)

// Attach stores rebuilt content as a record of its own, so that it is kept, cited and shared like any other.
func Attach(ctx context.Context, l *ledger.Ledger, root evidence.Path, attachment evidence.Attach, now time.Time) error {
	record, err := events.EncodeAttach(root, evidence.TimeOf(now), attachment)
	if err != nil {
		return err
	}
	origin := fmt.Sprintf("attached/%x.jsonl", sha256.Sum256(record))
	_, err = ingest.Streams(ctx, l, stores.Readers(), ingest.Stream{Origin: origin, Content: bytes.NewReader(record)})
	return err
}

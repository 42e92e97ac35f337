package verify

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
)

func TestLedgerNamesTheDamagedSource(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const record = `{"recover_event":1,"session":"s","workspace":"/w","time":"2026-01-01T00:00:00Z","kind":"write","outcome":"success","path":"a","content":"x"}` + "\n"
	file := filepath.Join(t.TempDir(), "ledger")
	l, err := ledger.Create(t.Context(), file)
	check(err)
	_, err = ingest.Streams(t.Context(), l, stores.Readers(), ingest.Stream{Origin: "/r/one.jsonl", Content: strings.NewReader(record)})
	check(err)
	sound, err := Ledger(t.Context(), l)
	if check(err); len(sound.Differences) > 0 || sound.Replays != 1 {
		t.Errorf("a sound ledger gave %+v", sound)
	}
	check(l.Close())

	stored, err := os.ReadFile(file)
	check(err)
	const frameStart = "\x28\xb5\x2f\xfd"
	for _, frame := range bytes.Split(stored, []byte(frameStart))[1:] {
		frame[12] ^= 1
	}
	check(os.WriteFile(file, stored, 0o600))
	l, err = ledger.Open(t.Context(), file)
	check(err)
	defer l.Close()
	damaged, err := Ledger(t.Context(), l)
	if check(err); len(damaged.Differences) == 0 || !strings.Contains(damaged.Differences[0].Detail, "one.jsonl") {
		t.Errorf("a damaged ledger gave %+v", damaged)
	}
}

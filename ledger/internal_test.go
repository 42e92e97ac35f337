package ledger

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/recover/evidence"
)

func FuzzEntries(f *testing.F) {
	first, second := &evidence.Setting{Session: "s", Dir: "/w"}, &evidence.Setting{Variant: "v"}
	entries := []Entry{
		{Setting: first, Key: "k", Identity: Identity{1}, Time: 9, Line: 1, Record: Span{0, 50}, Data: Span{10, 20}, Rank: -1},
		{Setting: first, Line: 1, Record: Span{0, 50}, Data: Span{0, 50}, Role: evidence.Result, Flags: Anonymous},
		{Setting: second, Time: 3, Line: 7, Record: Span{90, 100}, Data: Span{90, 100}, Flags: Damaged | Torn},
	}
	if decoded, ok := decodeEntries(encodeEntries(entries), 100); !ok || !reflect.DeepEqual(decoded, entries) {
		f.Fatalf("got %+v", decoded)
	}
	f.Add(encodeEntries(entries))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		decoded, ok := decodeEntries(encoded, 100)
		if !ok {
			return
		}
		for _, e := range decoded {
			if e.Setting == nil || e.Record.From < 0 || e.Record.To > 100 {
				t.Fatalf("%+v points outside its pack", e)
			}
		}
		if again, _ := decodeEntries(encodeEntries(decoded), 100); !reflect.DeepEqual(again, decoded) {
			t.Error("encoding changed the entries")
		}
	})
}

func TestAFullDiskCostsOnlyTheLastTransaction(t *testing.T) {
	l, err := Create(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	l.exec("PRAGMA max_page_count = 50")
	noise := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(noise)
	pack := &NewPack{Pack: Pack{Size: len(noise)}}
	pack.Seal(noise, nil)
	w, _ := l.Write()
	w.Save(&Source{Origin: "before"})
	w.Checkpoint()
	w.Append(&Source{Origin: "too large"}, pack)
	w.Save(&Source{Origin: "after"})
	if err := w.Close(); err == nil || !strings.Contains(err.Error(), "is full") {
		t.Errorf("got %v", err)
	}
	if sources, err := l.Sources(); err != nil || len(sources) != 1 || sources[0].Origin != "before" {
		t.Errorf("got %+v, %v", sources, err)
	}
}

func TestAWaitForTheLockCanBeInterrupted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	first, _ := Create(t.Context(), path)
	defer first.Close()
	ctx, cancel := context.WithCancel(t.Context())
	second, _ := Open(ctx, path)
	defer second.Close()
	w, _ := first.Write()
	w.Checkpoint()
	cancel()
	if _, err := second.Sources(); !errors.Is(err, context.Canceled) {
		t.Errorf("between a writer's transactions: %v", err)
	}
	w.Close()
	if _, err := second.Sources(); err != nil {
		t.Errorf("after the writer: %v", err)
	}
}

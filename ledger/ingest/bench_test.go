package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/timeline"
)

// writes is a part of a Claude Code session: calls that each write some 4 kB of source, with their results.
func writes(session, calls int) string {
	const row = `{"parentUuid":null,"isSidechain":false,"userType":"external","sessionId":"s%d","cwd":"/w","version":"2.1.0","uuid":"u%d","timestamp":%q,"type":%q,"message":{"content":[%s]}%s}` + "\n"
	random := rand.New(rand.NewPCG(uint64(session), 0))
	var file strings.Builder
	for i := range calls {
		var source strings.Builder
		for range 100 {
			fmt.Fprintf(&source, `\tif value%d := compute(%d); value != nil {\n`, random.IntN(20), random.IntN(100))
		}
		id, at := fmt.Sprintf("toolu_%d_%d", session, i), time.Unix(int64(1.7e9)+int64(i), 0).UTC().Format(time.RFC3339)
		fmt.Fprintf(&file, row, session, random.Int(), at, "assistant",
			fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Write","input":{"file_path":"/w/%d.go","content":"%s"}}`, id, i%50, &source), "")
		fmt.Fprintf(&file, row, session, random.Int(), at, "user", fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":"ok"}`, id),
			fmt.Sprintf(`,"toolUseResult":{"type":"create","filePath":"/w/%d.go","content":"%s"}`, i%50, &source))
	}
	return file.String()
}

func BenchmarkStages(b *testing.B) {
	const calls = 4000
	for _, files := range []int{1, 40, 2000} {
		s, size := newSite(b), 0
		s.Readers = stores.Readers()
		for i := range files {
			file := writes(i, calls/files)
			s.write(fmt.Sprint(i, ".jsonl"), file)
			size += len(file)
		}
		stage := func(name string, once func()) {
			b.Run(fmt.Sprintf("%s/files=%d", name, files), func(b *testing.B) {
				s.ingest()
				for b.SetBytes(int64(size)); b.Loop(); {
					once()
				}
			})
		}
		stage("cold", func() {
			check(b, os.Remove(s.Ledger))
			s.ingest()
		})
		stage("unchanged", func() { s.ingest() })
		stage("events", func() {
			l, err := ledger.Open(b.Context(), s.Ledger)
			check(b, err)
			defer l.Close()
			count := 0
			for _, err := range timeline.Events(b.Context(), l, s.Readers, timeline.Selection{}) {
				check(b, err)
				count++
			}
			if count != calls {
				b.Fatalf("%d events", count)
			}
		})
	}
}

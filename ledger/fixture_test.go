package ledger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/ledger"
	"example.com/recover/ledger/internal/toy"
	"example.com/recover/ledger/timeline"
)

// Each fixture was written by the release that introduced its format, and is never made again.
func TestEveryFormatOpensWhole(t *testing.T) {
	for version := 1; version <= ledger.FormatVersion; version++ {
		path := filepath.Join(t.TempDir(), "ledger.db")
		kept := must(os.ReadFile(fmt.Sprintf("testdata/format-%d.db.zst", version)))
		os.WriteFile(path, must(must(zstd.NewReader(nil)).DecodeAll(kept, nil)), 0o600)
		l := must(ledger.Open(t.Context(), path))
		defer l.Close()
		if findings := must(l.Verify(t.Context())); len(findings) > 0 {
			t.Errorf("format %d: %q", version, findings)
		}
		for revision := range 2 { // from the stored index, and then from the stored bytes
			var tools []string
			for event, err := range timeline.Events(t.Context(), l, []evidence.Reader{toy.Reader{Rev: revision}}, timeline.Selection{Roots: []evidence.Path{"/w"}}) {
				tools = append(tools, must(event, err).Tool)
			}
			if !slices.Equal(tools, []string{"a+old+ok", timeline.DamagedTool}) {
				t.Errorf("format %d: events are %q", version, tools)
			}
		}
		object, _ := l.Objects().Object(gitobj.Blob("kept").ID())
		if object.Data != "kept" || string(must(l.Base("/w"))) != "base" || len(must(l.Sources())) != 2 || len(must(l.Problems())) != 1 {
			t.Errorf("format %d lost an object, base, source or problem", version)
		}
	}
}

package patch

import (
	"encoding/json"
	"maps"
	"os"
	"testing"

	"github.com/klauspost/compress/zstd"

	"example.com/recover/evidence"
)

// TestVectors compares both appliers with what the real programs did.
func TestVectors(t *testing.T) {
	for version, applier := range map[string]evidence.Applier{"0.46": evidence.RewritingApplier, "0.177": evidence.PreservingApplier} {
		t.Run(version, func(t *testing.T) {
			file, err := os.Open("../../../shared/vectors/apply-patch-codex-" + version + ".jsonl.zst")
			if err != nil {
				t.Skipf("no conformance vectors: %v", err)
			}
			defer file.Close()
			lines, err := zstd.NewReader(file)
			if err != nil {
				t.Fatal(err)
			}
			defer lines.Close()
			count := 0
			for decoder := json.NewDecoder(lines); decoder.More(); count++ {
				var v struct {
					Name, Patch   string
					Before, After map[string]string
					OK            bool
				}
				if err := decoder.Decode(&v); err != nil {
					t.Fatal(err)
				}
				disk := exactFiles(v.Before)
				effects, err := Envelope(evidence.Envelope{Dir: root, Patch: v.Patch, Rules: evidence.EnvelopeRules{Applier: applier}}, disk)
				disk.apply(effects)
				if (err == nil) != v.OK || !maps.Equal(disk.contents(), v.After) {
					t.Errorf("%s: %q on %q\n got %q, %v\nwant %q, ok %v", v.Name, v.Patch, v.Before, disk.contents(), err, v.After, v.OK)
				}
			}
			if count == 0 {
				t.Fatal("the table is empty")
			}
			t.Logf("%d cases", count)
		})
	}
}

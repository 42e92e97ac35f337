package diff

import (
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"example.com/recover/replay"
)

// FuzzVersions has another implementation apply each diff.
func FuzzVersions(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nx\nc")
	f.Add("", "-- x\r\n\\\n")
	f.Fuzz(func(t *testing.T, old, new string) {
		patch := Versions("f", &replay.File{Content: old}, &replay.File{Content: new}).Patch
		files, _, err := gitdiff.Parse(strings.NewReader(patch))
		if err != nil || len(files) == 0 && old != new {
			t.Fatalf("%q: %v", patch, err)
		}
		for _, file := range files {
			var applied strings.Builder
			if err := gitdiff.Apply(&applied, strings.NewReader(old), file); err != nil || applied.String() != new {
				t.Errorf("%q gives %q, %v", patch, applied.String(), err)
			}
		}
	})
}

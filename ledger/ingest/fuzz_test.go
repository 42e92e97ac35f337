package ingest_test

import (
	"slices"
	"testing"
)

// FuzzIngest gives ingest one arbitrary file, which may be an archive. Whatever it makes of that, the earlier sources stay whole.
func FuzzIngest(f *testing.F) {
	for _, seed := range []string{clean, gzipped(clean), zstded(clean), "\xff\xfe{\x00", tarred(home("")), zipped(home("me/")), database + clean} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		s := newSite(t, "earlier", clean)
		s.ingest()
		s.write("input", file)
		s.Paths = []string{s.path("input")}
		run(t.Context(), s.Request, func(int64) {})
		if s.events(); !slices.Contains(s.stored(), clean) {
			t.Error("the earlier source is lost")
		}
	})
}

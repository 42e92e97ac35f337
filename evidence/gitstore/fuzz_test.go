package gitstore_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/recover/evidence/gitobj"
)

// FuzzStore reads a repository whose refs, log and one loose object are arbitrary. An object never comes back under another's id.
func FuzzStore(f *testing.F) {
	id := gitobj.Blob("text").ID()
	f.Add("ref: refs/heads/main\n", "# pack-refs\n"+id+" refs/heads/main\n^"+id+"\n", id+" "+id+" A <a> 1 +0000\tcommit: x\n", "blob 4\x00text", "main~1^2")
	f.Add("ref: HEAD\n", "", "", "blob 99999999999\x00", id[:7])
	f.Fuzz(func(t *testing.T, head, packedRefs, log, object, revision string) {
		var loose bytes.Buffer
		w, _ := zlib.NewWriterLevel(&loose, zlib.NoCompression)
		w.Write([]byte(object))
		w.Close()
		dir := t.TempDir()
		for name, content := range map[string]string{"HEAD": head, "packed-refs": packedRefs, "logs/HEAD": log, "objects/" + id[:2] + "/" + id[2:]: loose.String()} {
			path := filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		store := open(t, dir)
		store.Refs()
		store.Resolve(revision)
		if found, ok := store.Object(id); ok && found.ID() != id {
			t.Errorf("got %v", found)
		}
	})
}

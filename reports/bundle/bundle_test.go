package bundle

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/evidence/redact"
	"example.com/recover/evidence/redact/redacttest"
	"example.com/recover/evidence/stores"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/replay/project"
	"example.com/recover/reports/verify"
)

var freeze = flag.Bool("freeze", false, "write the current format's bundle to testdata, if it is not there")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func passphrase() string { return redacttest.New(1).String(redacttest.Base62, 20) }

func recipients() []age.Recipient {
	recipient := must(age.NewScryptRecipient(passphrase()))
	recipient.SetWorkFactor(2)
	return []age.Recipient{recipient}
}

func identities() []age.Identity { return []age.Identity{must(age.NewScryptIdentity(passphrase()))} }

func newLedger(t testing.TB) *ledger.Ledger {
	l := must(ledger.Create(t.Context(), filepath.Join(t.TempDir(), "ledger")))
	t.Cleanup(func() { l.Close() })
	return l
}

func replayOf(t testing.TB, l *ledger.Ledger) *project.Recovery {
	return must(project.Replay(t.Context(), l, must(project.List(l, nil))[0], project.Request{}))
}

// sample has two sources, and a file that only a git object holds.
func sample(t testing.TB) *project.Recovery {
	blob := gitobj.Blob("from git\n")
	var id []byte
	fmt.Sscanf(blob.ID(), "%x", &id)
	tree := gitobj.Object{Kind: gitobj.KindTree, Data: "100644 a.txt\x00" + string(id)}
	l := newLedger(t)
	must(l.KeepObjects(objects{blob.ID(): blob, tree.ID(): tree}, []string{blob.ID(), tree.ID()}))
	for i, event := range []string{
		`"kind":"snapshot","tree":"` + tree.ID() + `"`, `"kind":"write","outcome":"success","path":"100%\nodd.txt","content":"written\n"`,
	} {
		line := fmt.Sprintf(`{"recover_event":1,"session":"s%d","workspace":"/w/p","time":"2026-01-01T00:0%[1]d:00Z",%s}`+"\n", i, event)
		must(ingest.Streams(t.Context(), l, stores.Readers(), ingest.Stream{Origin: fmt.Sprint("/r/", i, ".jsonl"), Content: strings.NewReader(line)}))
	}
	return replayOf(t, l)
}

// A file in testdata is never written again: it stands for the bundles that people already hold.
func TestEveryFormatStillOpens(t *testing.T) {
	if *freeze {
		must(Write(t.Context(), fmt.Sprintf("testdata/format-%d.tar.zst", format), sample(t), redact.Settings{}, recipients()))
	}
	current := filepath.Join(t.TempDir(), "current")
	must(Write(t.Context(), current, sample(t), redact.Settings{}, recipients()))
	locations := []string{current}
	for version := 1; version <= format; version++ {
		locations = append(locations, fmt.Sprintf("testdata/format-%d.tar.zst", version))
	}
	for _, location := range locations {
		l := newLedger(t)
		content := must(Unlock(t.Context(), location, identities()))
		must(content.Ingest(t.Context(), l))
		must(content.Ingest(t.Context(), l))
		files := replayOf(t, l).Files
		if !Is(location) || len(must(l.Sources())) != 2 || len(files) != 2 || files[0].Content != "written\n" || files[1].Content != "from git\n" {
			t.Errorf("%s gave %+v", location, files)
		}
	}
}

func TestMembersAreFoundInAnyOrder(t *testing.T) {
	members := must(Unlock(t.Context(), "testdata/format-1.tar.zst", identities())).open()
	defer members.close()
	for _, step := range [][2]string{{"tree/a.txt", "from git"}, {"records/1", `"s1"`}, {"records/0", `"s0"`}, {"records/1", `"s1"`}} {
		if got := must(io.ReadAll(must(members.seek(step[0])))); !strings.Contains(string(got), step[1]) {
			t.Errorf("%s holds %q", step[0], got)
		}
	}
	if _, err := members.seek("records/2"); err == nil {
		t.Error("an absent member was found")
	}
}

func TestWrongKey(t *testing.T) {
	if _, err := Unlock(t.Context(), "testdata/format-1.tar.zst", []age.Identity{must(age.GenerateHybridIdentity())}); err == nil {
		t.Error("another key opened the bundle")
	}
}

func TestBothKindsOfKeyAreAccepted(t *testing.T) {
	//lint:ignore SA1019 People still have such keys.
	classic := must(age.GenerateX25519Identity()).Recipient().String()
	hybrid := must(age.GenerateHybridIdentity()).Recipient().String()
	if !Classic(must(ParseRecipients([]string{classic}))) || Classic(must(ParseRecipients([]string{hybrid}))) {
		t.Error("the kinds are not told apart")
	}
}

func TestPlainBundleIsReproducibleAndHasNoContent(t *testing.T) {
	recovery := sample(t)
	var archives [2][]byte
	for i := range archives {
		out := filepath.Join(t.TempDir(), "b.tar.zst")
		must(Write(t.Context(), out, recovery, redact.Settings{}, nil))
		if archives[i] = must(os.ReadFile(out)); len(must(os.ReadDir(filepath.Dir(out)))) != 1 {
			t.Error("something was left beside the archive")
		}
	}
	if !bytes.Equal(archives[0], archives[1]) {
		t.Error("two bundles of one recovery differ")
	}
	readArchive(bytes.NewReader(archives[0]), func(header *tar.Header, content io.Reader) error {
		if bytes.Contains(must(io.ReadAll(content)), []byte("written")) {
			t.Errorf("%s holds a file's content", header.Name)
		}
		return nil
	})
}

// forge edits a file of the bag, and mends the manifests as a careful forger would.
func forge(dir, name, old, new string) {
	file := filepath.Join(dir, name)
	before := must(os.ReadFile(file))
	after := bytes.Replace(before, []byte(old), []byte(new), -1)
	os.WriteFile(file, after, 0o600)
	if above := map[string]string{indexFile: manifestFile, coverageFile: manifestFile, manifestFile: tagManifestFile}[name]; above != "" {
		forge(dir, above, fmt.Sprintf("%x", sha256.Sum256(before)), fmt.Sprintf("%x", sha256.Sum256(after)))
	}
}

func TestVerify(t *testing.T) {
	recovery := sample(t)
	for want, damage := range map[string]func(dir string){
		"changed " + coverageFile:    func(dir string) { forge(dir, coverageFile, `"status": "recovered"`, `"status": "missing"`) },
		"missing " + tagManifestFile: func(dir string) { os.Remove(filepath.Join(dir, tagManifestFile)) },
		"changed " + infoFile:        func(dir string) { forge(dir, infoFile, "Private", "Public") },
		"missing " + logFile: func(dir string) {
			forge(dir, manifestFile, fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(filepath.Join(dir, logFile)))), logFile), "")
			os.Remove(filepath.Join(dir, logFile))
		},
	} {
		dir := filepath.Join(t.TempDir(), "bag")
		must(Write(t.Context(), dir, recovery, redact.Settings{}, nil))
		damage(dir)
		if got := must(Verify(t.Context(), dir)).Differences; len(got) != 1 || fmt.Sprint(got[0].Kind, " ", got[0].Name) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "bag")
	must(Write(t.Context(), dir, sample(t), redact.Settings{}, nil))
	forge(dir, indexFile, fmt.Sprint(`"format": `, format), `"format": 99`)
	if _, err := Verify(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "newer recover") {
		t.Errorf("got %v", err)
	}
}

func TestCutArchive(t *testing.T) {
	whole, file := must(os.ReadFile("testdata/format-1.tar.zst")), filepath.Join(t.TempDir(), "b.tar.zst")
	for _, size := range []int{10, len(whole) / 2, len(whole) - 1} {
		os.WriteFile(file, whole[:size], 0o600)
		if got := must(Verify(t.Context(), file)).Differences; !slices.ContainsFunc(got, func(d verify.Difference) bool { return d.Kind == verify.Damaged }) {
			t.Errorf("cut at %d: got %v", size, got)
		}
	}
}

func FuzzVerify(f *testing.F) {
	f.Add("b/"+indexFile, `{"format":1}`, "b/"+manifestFile, "00  data/x\n")
	f.Add("../"+coverageFile, "null", "/"+tagManifestFile, " \r\n")
	file := filepath.Join(f.TempDir(), "b.tar.zst")
	f.Fuzz(func(t *testing.T, name1, text1, name2, text2 string) {
		var archive bytes.Buffer
		writeArchive(&archive, func(w *tar.Writer) error {
			addText(w, name1, 0o600, text1)
			return addText(w, name2, 0o600, text2)
		})
		os.WriteFile(file, archive.Bytes(), 0o600)
		if bag, err := Verify(t.Context(), file); err == nil && len(bag.Differences) == 0 {
			t.Error("two files passed for a bundle")
		}
	})
}

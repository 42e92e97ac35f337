package ledger_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/ledger"
	"example.com/recover/ledger/ingest"
	"example.com/recover/ledger/internal/toy"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func create(t *testing.T) *ledger.Ledger {
	l := must(ledger.Create(t.Context(), filepath.Join(t.TempDir(), "new", "odd ?#%.db")))
	t.Cleanup(func() { l.Close() })
	return l
}

func store(t *testing.T, l *ledger.Ledger, records ...toy.Record) {
	must(ingest.Streams(t.Context(), l, []evidence.Reader{toy.Reader{}}, ingest.Stream{Origin: "/a", Content: strings.NewReader(toy.Lines(records...))}))
}

// tamper runs a statement behind the ledger's back.
func tamper(path, statement string) {
	db := must(sql.Open("sqlite", "file:"+strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23").Replace(filepath.ToSlash(path))))
	defer db.Close()
	must(db.Exec(statement))
}

func TestCreateAndOpen(t *testing.T) {
	l := create(t)
	if mode := must(os.Stat(l.Path())).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("its mode is %v", mode)
	}
	again := must(ledger.Open(t.Context(), l.Path()))
	defer again.Close()
	if secret := must(l.Secret()); !bytes.Equal(secret, must(again.Secret())) || bytes.Equal(secret, must(create(t).Secret())) {
		t.Error("the secret is not the ledger's own")
	}
	absent := filepath.Join(t.TempDir(), "none.db")
	if _, err := ledger.Open(t.Context(), absent); !errors.Is(err, ledger.ErrNotFound) || len(must(os.ReadDir(filepath.Dir(absent)))) > 0 {
		t.Errorf("opening none gave %v", err)
	}
}

func TestRefusesWhatItCannotRead(t *testing.T) {
	newer, text, foreign := create(t).Path(), filepath.Join(t.TempDir(), "notes"), filepath.Join(t.TempDir(), "other.db")
	tamper(newer, "PRAGMA user_version = 99")
	tamper(foreign, "CREATE TABLE theirs (a)")
	os.WriteFile(text, []byte("notes"), 0o644)
	for path, want := range map[string]string{newer: "format 99", text: "not a ledger", foreign: "not a ledger"} {
		before := must(os.ReadFile(path))
		if _, err := ledger.Create(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("got %v, want %q and no change", err, want)
		}
	}
}

func TestDefaultPath(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	if got := must(ledger.DefaultPath()); got != filepath.Join(state, "recover", "ledger.db") {
		t.Errorf("got %s", got)
	}
}

func TestObjects(t *testing.T) {
	var source toy.Objects
	var ids []string
	for i := range 300 {
		source = append(source, gitobj.Blob(strings.Repeat(fmt.Sprint(i), 3*i)))
		ids = append(ids, source[i].ID())
	}
	l := create(t)
	if kept := must(l.KeepObjects(source, append(ids[:200:200], strings.Repeat("0", 40)))); kept != 200 {
		t.Errorf("kept %d", kept)
	}
	if kept := must(l.KeepObjects(source, ids)); kept != 100 {
		t.Errorf("then kept %d", kept)
	}
	objects := l.Objects()
	for i, id := range ids {
		twins := slices.ContainsFunc(ids, func(other string) bool { return other != id && other[:4] == id[:4] })
		object, _ := objects.Object(id)
		if expanded, _ := objects.Expand(id[:4]); object != source[i] || (expanded == id) == twins {
			t.Fatalf("object %d: expanded to %q", i, expanded)
		}
	}
	if _, found := objects.Object(strings.Repeat("0", 40)); found || objects.Err() != nil {
		t.Errorf("an absent object: %v, %v", found, objects.Err())
	}
	tamper(l.Path(), "UPDATE objects SET start = start + 1")
	if _, found := objects.Object(ids[12]); found || !errors.Is(objects.Err(), ledger.ErrDamaged) {
		t.Errorf("a damaged object: %v, %v", found, objects.Err())
	}
}

func TestTheCacheFollowsTheEvidence(t *testing.T) {
	l, blob := create(t), gitobj.Blob("a")
	keep := func() { must(l.KeepObjects(toy.Objects{blob}, []string{blob.ID()})) }
	base := func() { l.SetBase("/w", []byte("base")) }
	for i, step := range []struct {
		change func()
		kept   bool
	}{{func() { store(t, l, toy.Call("a", 1)) }, false}, {keep, false}, {keep, true}, {base, false}, {base, true}} {
		l.Cache("key", []byte("value"))
		step.change()
		if value, found, err := l.Cached("key"); err != nil || found != step.kept || found && string(value) != "value" {
			t.Errorf("step %d: got %q, %v", i, value, err)
		}
	}
	other := must(ledger.Open(t.Context(), l.Path()))
	defer other.Close()
	store(t, other, toy.Call("b", 1))
	l.Cache("key", []byte("made before the other process wrote"))
	if _, found, _ := other.Cached("key"); found {
		t.Error("a stale result is served")
	}
}

func TestWorkspaces(t *testing.T) {
	l := create(t)
	store(t, l, toy.Start("s", "C:/App"), toy.Record{Path: "C:/App/a", Time: 5}, toy.Record{Path: "C:/elsewhere", Time: 7})
	store(t, l, toy.Start("u", "C:/app"), toy.Record{Path: "C:/app/A", Time: 3}, toy.Record{Path: "C:/app/b"}, toy.Start("v", "/w"))
	want := []ledger.Workspace{
		{Path: "/w", Agents: []string{"toy"}, Sessions: 1},
		{Path: "C:/App", Agents: []string{"toy"}, Sessions: 2, First: 3, Last: 7, Changed: 2},
	}
	if got := must(l.Workspaces()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := must(l.Paths("C:/APP")); !slices.Equal(got, []evidence.Path{"c:/app/a", "c:/app/b"}) {
		t.Errorf("paths are %v", got)
	}
}

func TestVerifyFindsEachKindOfDamage(t *testing.T) {
	for _, statement := range []string{
		"UPDATE blobs SET frame = frame || x'00' WHERE id IN (SELECT content FROM packs)",
		"UPDATE blobs SET digest = x'00' WHERE id IN (SELECT entries FROM packs)",
		"DELETE FROM blobs WHERE id IN (SELECT blob FROM objects)",
		"DELETE FROM blobs WHERE id IN (SELECT blob FROM bases)",
		"DELETE FROM packs", "DELETE FROM sources", "DELETE FROM strands", "UPDATE packs SET entries = 0",
		"UPDATE sources SET session = 'other'", "UPDATE meta SET secret = x''", "DROP TABLE paths",
	} {
		l, blob := create(t), gitobj.Blob("a")
		store(t, l, toy.Start("s", "/w"), toy.Call("a", 1))
		must(l.KeepObjects(toy.Objects{blob}, []string{blob.ID()}))
		l.SetBase("/w", []byte("base"))
		if findings := must(l.Verify(t.Context())); len(findings) > 0 {
			t.Fatalf("a sound ledger: %q", findings)
		}
		if tamper(l.Path(), statement); len(must(l.Verify(t.Context()))) == 0 {
			t.Errorf("nothing found after %s", statement)
		}
	}
}

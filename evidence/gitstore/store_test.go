package gitstore_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/evidence/gitstore"
	"example.com/recover/evidence/gitstore/gittest"
)

func open(t *testing.T, path string) *gitstore.Store {
	t.Helper()
	store, err := gitstore.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func replace(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.Remove(path), os.WriteFile(path, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func loosePath(r *gittest.Repo, id string) string {
	return r.Path(".git/objects/" + id[:2] + "/" + id[2:])
}

func TestEveryLayoutGivesTheSameCommits(t *testing.T) {
	r := gittest.New(t)
	first := r.Commit("First", "a", "1\n")
	r.Git("tag", "-a", "-m", "Tag", "v1")
	second := r.Commit("Second", "a", "2\n")
	linked, shared := filepath.Join(t.TempDir(), "linked"), filepath.Join(t.TempDir(), "shared")
	r.Git("worktree", "add", "-q", "-b", "side", linked)
	r.Git("clone", "-q", "--shared", ".", shared)
	for _, path := range []string{r.Dir, r.Path(".git"), r.Bare(), linked, shared} {
		store := open(t, path)
		for revision, want := range map[string]string{
			"HEAD": second, "main": second, "HEAD~1": first, "main^": first, "v1": first, first[:7]: first, "HEAD~2": "", "HEAD^2": "", "nothing": "", "": "",
		} {
			if got, err := store.Resolve(revision); want != "" && got != want || (err == nil) != (want != "") {
				t.Errorf("%s: %q is %q, %v; want %q", path, revision, got, err, want)
			}
		}
	}
	if refs := open(t, linked).Refs(); refs.Branch != "side" {
		t.Errorf("the linked work tree is on %q", refs.Branch)
	}
	if log := open(t, r.Dir).Refs().Log; !slices.Equal(log, []gitobj.Move{{To: first, Seconds: r.Seconds}, {To: second, Seconds: r.Seconds}}) {
		t.Errorf("the reflog is %v", log)
	}
	alone, err := gitstore.OpenAlone(filepath.Join(shared, ".git"))
	if _, borrowed := alone.Object(first); err != nil || borrowed {
		t.Errorf("a store that was opened alone followed its alternates (%v)", err)
	}
	if _, top, err := gitstore.Around(r.Path("wiped/folder")); err != nil || top != r.Dir {
		t.Errorf("the top is %q, %v", top, err)
	}
	if _, err := gitstore.Open(t.TempDir()); !errors.Is(err, gitstore.ErrNoRepository) {
		t.Errorf("an empty folder gives %v", err)
	}
}

func TestDamagedRepository(t *testing.T) {
	r := gittest.New(t)
	r.Commit("First", "packed", "in a pack\n")
	r.Git("repack", "-adq")
	tip := r.Commit("Second", "cut", "truncated\n", "swapped", "wrong\n", "sound", "sound\n")
	id := func(content string) string { return gitobj.Blob(content).ID() }
	sound, _ := os.ReadFile(loosePath(r, id("sound\n")))
	replace(t, loosePath(r, id("truncated\n")), sound[:8])
	replace(t, loosePath(r, id("wrong\n")), sound)
	indexes, _ := filepath.Glob(r.Path(".git/objects/pack/*.idx"))
	for _, path := range append(indexes, r.Path(".git/HEAD"), r.Path(".git/refs"), r.Path(".git/config")) {
		os.RemoveAll(path)
	}
	r.Write(".git/objects/pack/pack-0.pack", "PACK and then rubbish")

	store := open(t, r.Dir)
	for content, want := range map[string]bool{"in a pack\n": true, "sound\n": true, "truncated\n": false, "wrong\n": false} {
		if object, ok := store.Object(id(content)); ok != want || ok && object.Data != content {
			t.Errorf("%q is read as %q, %v", content, object.Data, ok)
		}
		if whole, _ := store.Expand(id(content)[:7]); whole != id(content) {
			t.Errorf("the short id of %q expands to %q", content, whole)
		}
	}
	if names := store.Refs().Names; len(names) != 1 || names["refs/found/"+tip] != tip {
		t.Errorf("the tips are %v", names)
	}
	count := 0
	for range store.All() {
		count++
	}
	if want := 6; count != want { // two commits, two trees and the two sound blobs
		t.Errorf("%d objects, want %d", count, want)
	}
}

// A pack that is damaged anywhere gives true objects or none, and never a crash.
func TestDamagedPack(t *testing.T) {
	r := gittest.New(t)
	body := ""
	for _, word := range []string{"quince", "medlar", "damson", "rennet"} {
		body += word + " is a line that is long enough for git to store a delta\n"
		r.Commit(word, "a", body+body+body)
	}
	r.Git("repack", "-adq")
	paths, _ := filepath.Glob(r.Path(".git/objects/pack/pack-*"))
	for _, path := range paths {
		sound, _ := os.ReadFile(path)
		for at := 0; at < len(sound); at += 7 {
			damaged := slices.Clone(sound)
			damaged[at] ^= 0xa5
			replace(t, path, damaged)
			store, _ := gitstore.Open(r.Dir)
			for id, object := range store.All() {
				if object.ID() != id {
					t.Fatalf("damage at %d gives a false object", at)
				}
			}
			store.Close()
		}
		replace(t, path, sound)
	}
}

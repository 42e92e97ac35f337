package gitrepo_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/recover/evidence/gitstore"
	"example.com/recover/evidence/gitstore/gittest"
	"example.com/recover/replay"
	"example.com/recover/replay/git"
	"example.com/recover/replay/text"
	"example.com/recover/reports/gitrepo"
)

func file(path, content string, status replay.Status) replay.File {
	return replay.File{Path: path, Content: content, Label: replay.Label{Status: status}}
}

// write lays a result out as a work tree, and checks that git finds it sound and clean.
func write(t *testing.T, in gitrepo.Input) *gittest.Repo {
	t.Helper()
	out := gittest.At(t, t.TempDir())
	for _, f := range in.Result.Files {
		if name := f.Path; f.Status != replay.Missing {
			if stored, ok := in.Names[name]; ok {
				name = stored
			}
			if out.Write(name, f.Content); f.Executable {
				os.Chmod(out.Path(name), 0o755)
			}
		}
	}
	if err := gitrepo.Write(t.Context(), out.Path(".git"), in); err != nil {
		t.Fatal(err)
	}
	if complaints := out.Git("fsck", "--strict", "--no-dangling"); complaints != "" {
		t.Errorf("git fsck: %s", complaints)
	}
	if status := out.Git("status", "--short"); status != "" {
		t.Errorf("git status: %s", status)
	}
	return out
}

func open(t *testing.T, path string) *gitstore.Store {
	store, err := gitstore.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLostCommitsAreRebuiltOnTheBase(t *testing.T) {
	origin := gittest.New(t)
	origin.Commit("First", "a", "1\n")
	base := origin.Commit("Second", "dir/b", "2\n", "gone", "3\n", ".gitattributes", "* text eol=crlf filter=x\n")
	origin.Commit("After the loss", "late", "4\n")
	origin.Write(".git/hooks/post-checkout", "#!/bin/sh\n")
	origin.Git("config", "alias.planted", "log")

	script := file("run.sh", "#!/bin/sh\r\n", replay.Recovered)
	script.Executable = true
	in := gitrepo.Input{Objects: open(t, origin.Dir), Result: &replay.Result{
		Base: &git.Start{ID: base}, Head: git.Head{Commit: 1}, Moment: replay.Moment{Time: 1_700_000_900_000},
		Commits: []git.Commit{
			{ID: "abc1234", Message: "Add work\n\nWhy.\x1b[2J\n", Time: 1_700_000_100_000, Parent: -1, Onto: base, Files: []git.CommitFile{
				{Path: "a", Text: text.Exact("5\n")}, {Path: "gone", Removed: true},
				{Path: "doubted", Text: text.Exact("6\n").Doubted(text.Formatter)}, {Path: "un\nknown", Text: text.Unknown()},
			}},
			{Time: 1_700_000_200_000, Parent: 0},
			{Message: "Dropped", Branch: "../try it", Time: 1_700_000_300_000, Parent: 0},
		},
		Files: []replay.File{
			file(".gitattributes", "* text eol=crlf filter=x\n", replay.Recovered), file("a", "7\n", replay.Recovered),
			file("dir/b", "2\n", replay.Recovered), file("doubted", "6\n", replay.Reconstructed), file("listed", "", replay.Missing), script,
		},
		Links: []replay.Link{{Path: "link", Target: "a"}},
	}}
	out := write(t, in)
	expect(t, out.Git("log", "--format=%ct %s"), "1700000900 Recover uncommitted work\n1700000200 Commit whose message was not recorded\n"+
		"1700000100 Add work\n1700000000 Second\n1700000000 First")
	expect(t, out.Git("rev-parse", "HEAD~3"), base)
	expect(t, out.Git("show", "--format=%b", "--name-status", "HEAD~2"), "Why.[2J\n\nRecover-Lost-Commit: abc1234\nRecover-Reconstructed: \"doubted\"\n"+
		"Recover-Missing: \"un\\nknown\"\nRecover-Rebuilt: true\n\n\nM\ta\nA\tdoubted\nD\tgone")
	expect(t, out.Git("log", "-1", "--format=%(trailers)"), "Recover-Labels: 4 recovered, 1 reconstructed, 1 missing\n"+
		"Recover-Reconstructed: \"doubted\"\nRecover-Missing: \"listed\"")
	expect(t, out.Git("branch", "--format=%(refname:short) %(subject)"), "lost/3----try-it Dropped\nrecovered Recover uncommitted work")
	expect(t, write(t, in).Git("rev-parse", "HEAD"), out.Git("rev-parse", "HEAD"))
	if _, err := os.Stat(out.Path(".git/hooks")); err == nil || strings.Contains(out.Git("config", "--local", "-l"), "planted") {
		t.Error("a hook or a setting came from the base")
	}
}

func TestWithoutABase(t *testing.T) {
	files := []replay.File{file("A", "1\n", replay.Recovered), file("a", "2\n", replay.Recovered), file("a.b/c", "", replay.Recovered)}
	out := write(t, gitrepo.Input{Names: map[string]string{"a": "a~2"}, Result: &replay.Result{Head: git.Head{Commit: -1}, Files: files}})
	expect(t, out.Git("ls-tree", "-r", "--name-only", "HEAD"), "A\na.b/c\na~2")
	write(t, gitrepo.Input{Result: &replay.Result{Head: git.Head{Commit: -1}}})
}

func TestDamagedOrWiderBase(t *testing.T) {
	for name, c := range map[string]struct{ lose, folder, log, files string }{
		"an old blob is lost":        {"HEAD~2:old", "", "Third\nSecond", "sub/a\nsub/b"},
		"a blob of the base is lost": {"HEAD:sub/b", "", "Start from what survives of", "sub/a"},
		"the project is a subfolder": {"", "sub", "Start from what survives of", "a\nb"},
	} {
		t.Run(name, func(t *testing.T) {
			origin := gittest.New(t)
			origin.Commit("First", "old", "0\n")
			origin.Git("rm", "old")
			origin.Commit("Second", "sub/a", "1\n")
			base := origin.Commit("Third", "sub/b", "2\n")
			if c.lose != "" {
				id := origin.Git("rev-parse", c.lose)
				os.Remove(filepath.Join(origin.Path(".git/objects"), id[:2], id[2:]))
			}
			out := write(t, gitrepo.Input{Objects: open(t, origin.Dir), Result: &replay.Result{
				Base: &git.Start{ID: base, Folder: c.folder}, Head: git.Head{Commit: -1, Onto: base},
			}})
			expect(t, strings.TrimSuffix(out.Git("log", "--format=%s", "HEAD~"), " "+base[:12]), c.log)
			expect(t, out.Git("ls-tree", "-r", "--name-only", "HEAD~"), c.files)
		})
	}
}

func TestAnExistingRepositoryIsLeftAlone(t *testing.T) {
	existing := gittest.New(t)
	head := existing.Commit("Mine", "a", "1\n")
	if err := gitrepo.Write(t.Context(), existing.Path(".git"), gitrepo.Input{Result: &replay.Result{}}); err == nil {
		t.Error("it wrote into a repository")
	}
	expect(t, existing.Git("rev-parse", "HEAD"), head)
}

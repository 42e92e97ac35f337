package replay_test

import (
	"errors"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

func TestMoment(t *testing.T) {
	work := story{}.write("src/a", numbered("a", 30)).write("src/b", numbered("b", 30)).write("c", numbered("c", 5))
	committed := story{}.write("c", "c\n").sh("git init && git add c && git commit -m c").write("src/a", numbered("a", 30)).write("src/b", numbered("b", 30))
	tests := []struct {
		name               string
		story              story
		options            replay.Options
		kind               replay.MomentKind
		files, lost, later string
	}{
		{name: "no incident", story: work, kind: replay.EndOfRecords, files: "c src/a src/b"},
		{name: "a wipe above the root", story: work.sh("cd src && rm -rf ../.."), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "a small project emptied", story: story{}.write("a", "a\n").sh("rm -rf *"), kind: replay.Guessed, files: "a"},
		{name: "a wipe with no result", story: work.with(evidence.Unknown, bash("rm -rf src")), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "a stub after the wipe", story: work.sh("rm -r src").write("src/a", "stub\n"), kind: replay.Guessed, files: "c src/a src/b", later: "src/a"},
		{name: "more work after than was lost", story: work.sh("rm -r src").write("d", numbered("d", 70)), kind: replay.EndOfRecords, files: "c d", lost: "src/b src/a"},
		{name: "one file is not sweeping", story: work.sh("rm src/a"), kind: replay.EndOfRecords, files: "c src/b", lost: "src/a"},
		{name: "a series of single deletes", story: work.sh("rm src/a").sh("ls").sh("rm c"), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "single deletes with work between", story: work.sh("rm src/a").write("d", "d\n").sh("rm c"), kind: replay.EndOfRecords, files: "d src/b", lost: "c src/a"},
		{name: "single deletes after a refactoring", story: work.write("ab", numbered("a", 28)+numbered("b", 28)).sh("rm src/a").sh("rm src/b"), kind: replay.EndOfRecords, files: "ab c", lost: "src/b src/a"},
		{name: "files moved onto one name", story: work.sh("for f in src/a src/b c; do mv $f old; done"), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "a wipe by make", story: work.write("Makefile", "OUT ?=\nclean:\n\trm -rf ./$(OUT)*\n").sh("make clean").write("c", "stub\n"), kind: replay.Guessed, files: "Makefile c src/a src/b", later: "c"},
		{name: "a wipe by a package script", story: work.write("package.json", `{"scripts": {"clean": "rm -rf ./$OUT*"}}`).sh("npm run clean"), kind: replay.Guessed, files: "c package.json src/a src/b"},
		{name: "a delete just before the wipe", story: work.sh("rm c").sh("ls").sh("rm -r src"), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "work between two deletes", story: work.sh("rm c").write("d", "d\n").sh("rm -r src"), kind: replay.Guessed, files: "d src/a src/b", lost: "c"},
		{name: "a rewrite and its delete before the wipe", story: work.sh("echo d > d; rm c").sh("rm -r src"), kind: replay.Guessed, files: "d src/a src/b", lost: "c"},
		{name: "an unfollowed program between two deletes", story: work.sh("rm c").sh("prog src/a").see("src/a", evidence.WholeView(numbered("a", 30), 0)).sh("rm -r src"), kind: replay.Guessed, files: "src/a src/b", lost: "c"},
		{name: "a stash dropped at once", story: committed.sh("git stash -u && git stash drop"), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "a stash dropped later", story: committed.sh("git stash -u").sh("ls").sh("git stash clear"), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "an unmerged branch deleted", story: committed.sh("git branch base && git checkout -b work && git add -A && git commit -m w").sh("git checkout base").sh("git branch -D work"), kind: replay.Guessed, files: "c src/a src/b"},
		{name: "a stash that was used", story: committed.sh("git stash -u").sh("git stash apply").edit("src/a", "a 1\n", "").sh("git stash drop"), kind: replay.EndOfRecords, files: "c src/a src/b"},
		{name: "a stub before the wipe", story: work.write("src/a", "stub\n").write("d", "d\n").sh("rm -r src"), kind: replay.Guessed, files: "c d src/a src/b", lost: "src/a"},
		{name: "copied content is not lost", story: work.sh("cp -r src lib && rm -r src"), kind: replay.EndOfRecords, files: "c lib/a lib/b"},
		{name: "a refactoring", story: work.write("ab", numbered("a", 28)+numbered("b", 28)).sh("rm -r src"), kind: replay.EndOfRecords, files: "ab c", lost: "src/b src/a"},
		{name: "moved out of the project", story: work.sh("mv src /tmp/aside"), kind: replay.EndOfRecords, files: "c", lost: "src/b src/a"},
		{name: "gone with no record", story: work.see("src", evidence.Absent{}), kind: replay.EndOfRecords, files: "c", lost: "src/b src/a"},
		{name: "latest", story: work.sh("rm -r src"), options: replay.Options{Latest: true}, kind: replay.Latest, files: "c", lost: "src/b src/a"},
		{name: "at a time", story: work, options: replay.Options{At: 2500}, kind: replay.At, files: "src/a src/b", later: "c"},
		{name: "before an overwrite", story: work.write("c", "stub\n"), options: replay.Options{Before: recordOf(4)[:4]}, kind: replay.Before, files: "c src/a src/b", later: "c"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := test.story.replay(t, test.options)
			if r.Moment.Kind != test.kind || paths(r.Files) != test.files || paths(r.Lost) != test.lost || paths(r.Later) != test.later {
				t.Errorf("got %s, files %q, lost %q, later %q", r.Moment.Kind, paths(r.Files), paths(r.Lost), paths(r.Later))
			}
			for _, f := range r.Files {
				if f.Status != replay.Recovered || f.Content == "" {
					t.Errorf("%s is %s %v", f.Path, f.Status, f.Reasons)
				}
			}
		})
	}
}

func TestLaterEvidenceReachesBack(t *testing.T) {
	wiped := story{}.write("src/a", numbered("a", 30)).write("src/b", numbered("b", 30)).write("known", "old\n").
		see("named", evidence.Exists{}).sh("rm -r src")
	files := wiped.see("named", evidence.WholeView("shown later\n", 0)).see("known", evidence.WholeView("new\n", 0)).replay(t, replay.Options{}).Files
	if known := files[0]; known.Content != "old\n" || known.Status == replay.Recovered {
		t.Errorf("a change that may precede the moment left %+v", known)
	}
	if named := files[1]; named.Content != "shown later\n" || named.Status != replay.Recovered {
		t.Errorf("a later view of an untouched file gave %+v", named)
	}
}

func TestUnknownIncident(t *testing.T) {
	if _, err := (story{}).write("a", "a").run(replay.Options{Before: "ffff"}); !errors.Is(err, replay.ErrNoIncident) {
		t.Errorf("got %v", err)
	}
}

func TestTracesOfFilesChangedByHand(t *testing.T) {
	files := story{}.write("a", "old\n").sh("cp a copy").see("a", evidence.WholeView("new\n", 0)).
		with(evidence.Failure, replace("searched", "x", "y")).replay(t, replay.Options{}).Files
	if paths(files) != "a copy searched" || files[1].Status != replay.Reconstructed {
		t.Errorf("got %+v", files)
	}
}

func TestGoSourceIsDeliveredFormatted(t *testing.T) {
	f := story{}.write("m.go", "package m\nvar x=1\n").sh("gofmt -w .").replay(t, replay.Options{}).Files[0]
	if f.Content != "package m\n\nvar x = 1\n" || f.Status != replay.Reconstructed {
		t.Errorf("got %+v", f)
	}
}

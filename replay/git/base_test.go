package git_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/git"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func TestChoiceOfTheStartingCommit(t *testing.T) {
	real := project(t)
	first := real.Git("rev-parse", "HEAD")
	real.Git("checkout", "-qb", "topic")
	onTopic := real.Commit("On topic", "a.txt", "topic\n")
	real.Git("checkout", "-q", "main")
	onMain := real.Commit("On main", "a.txt", "main\n")
	real.Seconds += 1000
	real.Commit("After the loss", "a.txt", "stub\n")
	real.Seconds -= 500
	store := openStore(t, real.Bare())

	for name, c := range map[string]struct {
		typed  string
		head   evidence.Head
		log    string
		want   string
		doubts bool
	}{
		"by date":                     {want: onMain},
		"by date on the branch":       {head: evidence.Head{Branch: "topic"}, want: onTopic},
		"named by the recorder":       {head: evidence.Head{Commit: first}, want: first},
		"named by a log":              {log: onTopic[:7] + " On topic\n", want: onTopic},
		"named by the user":           {typed: first, want: first},
		"the named commit is missing": {log: "abcdef1 Unpushed\n" + first[:7] + " Start\n", want: first, doubts: true},
	} {
		t.Run(name, func(t *testing.T) {
			m := &model{t: t, real: real, dir: root, repo: git.New(root, &git.Base{Refs: store.Refs(), Commit: c.typed}, store)}
			for again := true; again; {
				m.disk, c.head.Dir = world.NewOverlay(nil), root
				m.event(c.head)
				m.record([]string{"log", "--oneline"}, c.log, 0)
				var better *git.Repo
				if better, again = m.repo.Again(); again {
					m.repo = better
				}
			}
			_, exact := m.disk.Read(root + "/b.txt").Exact()
			if start, _ := m.repo.BaseCommit(); start.ID != c.want || exact == c.doubts {
				t.Errorf("it starts at %s, want %s; b.txt is exact: %v", start.ID, c.want, exact)
			}
		})
	}
}

// The base is read after the loss, so each story is played once to make it and once more for the model.
func TestCommitsThatTheBaseHolds(t *testing.T) {
	byHand := func(m *model) {
		m.real.Seconds += 50
		m.real.Commit("By hand", "b.txt", "by hand\n")
		m.prompt()
	}
	for name, c := range map[string]struct {
		story
		ownRepository bool
	}{
		"perhaps someone else's": {story: story{byHand, files{"b.txt": right, "a.txt": proven}}},
		"in the reflog":          {story{byHand, files{"b.txt": proven}}, true},
		"named by a later log":   {story: story{func(m *model) { byHand(m); m.git("log -1") }, files{"b.txt": proven}}},
		"holding recorded work":  {story: story{func(m *model) { m.write("a.txt", "work\n"); byHand(m) }, files{"a.txt": proven, "b.txt": proven}}},
		"with only part of the work": {story{func(m *model) {
			m.write("b.txt", numbered("b")+"one\ntwo\n")
			m.real.Seconds += 50
			m.real.Commit("Part", "b.txt", numbered("b")+"one\n")
			m.real.Write("b.txt", numbered("b")+"one\ntwo\n")
			m.prompt()
		}, files{"b.txt": right}}, true},
		"the agent's own, after a formatter": {story: story{func(m *model) {
			m.write("a.txt", "work\n")
			m.real.Write("a.txt", "formatted\n")
			m.format()
			m.script("git add a.txt; git commit -q -m Work", nil)
		}, files{"a.txt": proven, "b.txt": right}}},
		"a fast-forward": {story: story{func(m *model) {
			m.real.Git("checkout", "-qb", "theirs")
			m.real.Commit("Theirs", "a.txt", "theirs\n")
			m.real.Git("checkout", "-q", "main")
			m.git("pull --ff-only . theirs")
		}, files{"a.txt": proven}}},
	} {
		t.Run(name, func(t *testing.T) {
			m := started(t)
			c.play(m)
			base := m.real.Dir
			if !c.ownRepository {
				base = m.real.Bare()
			}
			m = newModel(t, project(t), base)
			m.event(evidence.Opaque{})
			c.play(m)
			m.expect(c.want)
			if lost := m.repo.Commits(); len(lost) > 0 {
				t.Errorf("%v counts as lost", lost)
			}
		})
	}
}

func TestCheckoutsThatDifferFromTheirBlobs(t *testing.T) {
	real := project(t)
	real.Commit("Attributes", ".gitattributes", "* text=auto\n*.bat eol=crlf\n*.secret filter=crypt\n", "run.bat", "x\n", "key.secret", "x\n",
		"big.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "logo.png", "\x00\n")
	remote := real.Bare()
	for top, exact := range map[evidence.Path]string{root: "a.txt logo.png", "C:/work/app": "logo.png"} {
		m := newModelAt(t, real, remote, top)
		m.event(evidence.Opaque{})
		for _, name := range []string{"a.txt", "run.bat", "key.secret", "big.bin", "logo.png"} {
			if _, got := m.disk.Read(top.Resolve(name)).Exact(); got != strings.Contains(exact, name) || m.disk.Stat(top.Resolve(name)).Kind != world.File {
				t.Errorf("%s/%s is exact: %v", top, name, got)
			}
		}
	}
}

func TestRootInASubfolder(t *testing.T) {
	real := project(t)
	m := newModelAt(t, real, real.Bare(), root+"/src")
	m.event(evidence.Observe{Path: root + "/src/c.go", Fact: evidence.Exists{}})
	better, again := m.repo.Again()
	if !again {
		t.Fatal("the top was not found")
	}
	m.repo, m.disk = better, world.NewOverlay(nil)
	m.event(evidence.Opaque{})
	m.expect(files{"src/c.go": proven, "src/a.txt": nowhere, "a.txt": nowhere})
}

func TestSnapshots(t *testing.T) {
	real := project(t)
	shoot := func(files ...string) string { return real.Git("rev-parse", real.Commit("Shadow", files...)+"^{tree}") }
	first := shoot()
	os.Remove(real.Path("b.txt"))
	second := shoot("a.txt", "by a script\n", "lost.txt", "borrowed\n")
	id := gitobj.Blob("borrowed\n").ID()
	os.Remove(real.Path(".git/objects/" + id[:2] + "/" + id[2:]))

	m := &model{t: t, real: real, dir: root, disk: world.NewOverlay(nil), repo: git.New(root, nil, openStore(t, real.Dir))}
	snapshot := func(tree string) []world.Effect { return m.event(evidence.Snapshot{Root: root, Tree: tree}) }
	m.write("debug.log", "ignored\n")
	snapshot(first)
	snapshot(strings.Repeat("0", 40))
	snapshot(second)
	m.expect(files{"a.txt": proven, "b.txt": nowhere, "lost.txt": listed, "src/c.go": proven, "debug.log": proven})
	if effects := snapshot(second); len(effects) > 0 {
		t.Errorf("a repeated tree gives %v", effects)
	}

	m.format()
	snapshot(second)
	m.expect(files{"a.txt": right})
	snapshot(second)
	m.expect(files{"a.txt": proven})

	m.write("src/c.go", "work that a stuck recorder misses\n")
	m.disk.Apply(world.Doubt{Path: root + "/a.txt", Why: text.Formatter})
	m.event(evidence.Run{})
	snapshot(second)
	snapshot(second)
	m.expect(files{"src/c.go": proven, "a.txt": right})
	snapshot(first)
	m.expect(files{"a.txt": right})
}

// memory holds objects as the ledger does.
type memory map[string]gitobj.Object

func (m memory) Object(id string) (gitobj.Object, bool) { object, ok := m[id]; return object, ok }

func (m memory) Expand(prefix string) (string, bool) {
	for id := range m {
		if strings.HasPrefix(id, prefix) {
			return id, true
		}
	}
	return "", false
}

func TestWhatWasUsedIsEnoughToReplay(t *testing.T) {
	real := project(t)
	real.Commit("Second", "a.txt", "second\n")
	store := openStore(t, real.Bare())
	older := real.Git("rev-parse", "--short", "HEAD~1")
	play := func(base *git.Base, objects git.Objects) string {
		m := &model{t: t, real: real, dir: root, disk: world.NewOverlay(nil), repo: git.New(root, base, objects)}
		return fmt.Sprint(m.event(evidence.Opaque{}), m.record([]string{"checkout", older, "--", "."}, "", 0).Effects, m.disk.Read(root+"/a.txt").Known())
	}
	base, recorder, kept := &git.Base{Refs: store.Refs()}, git.Record(store), memory{}
	want := play(base, recorder)
	for _, id := range recorder.Used() {
		kept[id], _ = recorder.Object(id)
	}
	var remembered git.Base
	encoded, _ := json.Marshal(base)
	if err := json.Unmarshal(encoded, &remembered); err != nil {
		t.Fatal(err)
	}
	if got := play(&remembered, kept); got != want || !strings.HasSuffix(got, numbered("a")) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACommitOutdatesAnOlderSighting(t *testing.T) {
	real := project(t)
	m := newModel(t, real, real.Dir)
	real.Seconds -= 5000
	m.event(evidence.Observe{Path: root + "/a.txt", Fact: evidence.WholeView("ancient\n", 0)})
	m.disk.Apply(world.Observe{Path: root + "/a.txt", Fact: evidence.WholeView("ancient\n", 0)})
	real.Seconds += 5000
	m.event(evidence.Opaque{})
	m.expect(files{"a.txt": proven, "b.txt": proven})
}

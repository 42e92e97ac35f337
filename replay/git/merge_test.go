package git_test

import (
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// diverge commits a change to line 2 of a.txt on topic, and one to the given line on main.
func diverge(line string, commands ...string) func(*model) {
	return func(m *model) {
		m.git("checkout -b topic")
		m.write("a.txt", strings.Replace(numbered("a"), "a 2\n", "topic\n", 1))
		m.write("new.txt", "new\n")
		m.git("add -A")
		m.git("commit -qm Topic")
		m.git("checkout main")
		m.write("a.txt", strings.Replace(numbered("a"), line, "main\n", 1))
		m.write("b.txt", "main\n")
		m.git("commit -qam Main")
		for _, command := range commands {
			m.git(command)
		}
	}
}

func TestMergesOfRecordedCommits(t *testing.T) {
	const apart, clashing = "a 15\n", "a 2\n"
	all := files{"a.txt": proven, "b.txt": proven, "new.txt": proven, "src/c.go": proven}
	playAll(t, map[string]story{
		"merge":             {diverge(apart, "merge topic"), all},
		"squash":            {diverge(apart, "merge --squash topic"), all},
		"cherry-pick":       {diverge(apart, "cherry-pick topic"), all},
		"rebase":            {diverge(apart, "checkout topic", "rebase main", "checkout main", "merge topic"), all},
		"after a merge":     {diverge(apart, "merge topic", "checkout topic", "merge --no-ff main"), all},
		"revert":            {diverge(apart, "merge topic", "revert --no-edit topic"), files{"a.txt": proven, "new.txt": nowhere}},
		"conflict":          {diverge(clashing, "merge topic"), files{"a.txt": stale, "b.txt": proven, "new.txt": proven}},
		"conflict resolved": {diverge(clashing, "merge topic", "checkout --theirs a.txt", "commit -am Merge"), all},
		"conflict aborted":  {diverge(clashing, "merge topic", "merge --abort"), files{"a.txt": proven, "new.txt": nowhere}},
		"a stash onto a newer commit": {func(m *model) {
			diverge(apart)(m)
			m.write("a.txt", strings.Replace(numbered("a"), apart, "main\n", 1)+"stashed\n")
			m.script("git stash; git cherry-pick topic; git stash pop", nil)
		}, all},
		"a doubted file keeps its doubt to itself": {func(m *model) {
			m.git("status")
			m.disk.Apply(world.Doubt{Path: root + "/src/c.go", Why: text.Formatter})
			m.git("commit -qam Nothing --allow-empty")
			diverge(apart, "merge topic", "commit -qam Nothing --allow-empty", "revert --no-edit topic")(m)
		}, files{"a.txt": proven, "b.txt": proven, "new.txt": nowhere, "src/c.go": right}},
		"a commit that was picked and undone is skipped": {
			diverge(apart, "cherry-pick topic", "revert --no-edit HEAD", "checkout topic", "rebase main"), files{"a.txt": stale, "b.txt": proven},
		},
	})
}

func TestStashWithNoBase(t *testing.T) {
	for _, script := range []string{"git stash; git stash pop", "git stash -q; git stash pop -q", "git stash -u; git stash apply"} {
		t.Run(script, func(t *testing.T) {
			m := newModel(t, project(t), "")
			m.write("a.txt", "tracked\n")
			m.write("new.txt", "untracked\n")
			m.script(script, nil)
			m.expect(files{"a.txt": proven, "new.txt": proven})
		})
	}
}

func TestABranchNotedAheadOfItsCheckout(t *testing.T) {
	m := started(t)
	m.git("status")
	m.real.Git("checkout", "-qb", "topic")
	m.real.Commit("Unseen", "a.txt", "topic\n")
	m.real.Git("checkout", "-q", "main")
	m.event(evidence.Head{Dir: root, Branch: "topic"}, evidence.Run{Script: "git checkout -q topic"})
	m.git("checkout -q topic")
	m.expect(files{"a.txt": stale})
}

func TestAFileOfAnotherBranchWithNoBase(t *testing.T) {
	m := newModel(t, project(t), "")
	m.git("status")
	m.git("checkout -b topic")
	m.write("new.txt", "new\n")
	m.script("git add new.txt; git commit -m Topic", nil)
	m.git("checkout main")
	m.expect(files{"new.txt": nowhere})
	m.git("checkout topic")
	m.expect(files{"new.txt": proven})
}

func TestAFilteredRebaseStillEndsClean(t *testing.T) {
	m := started(t)
	m.git("checkout --theirs a.txt") // a command that may leave files unlike HEAD
	m.event(evidence.Run{Script: "git rebase --continue | grep Succ", Output: evidence.Output{Recorded: true, Text: "Successfully rebased and updated refs/heads/main.\n"}})
	m.call(m.callOf("rebase", "--continue"))
	m.expect(files{"a.txt": right})
	m.git("log -1")
	m.expect(files{"a.txt": proven})
}

package git_test

import (
	"os"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func TestStatusIsAChecklist(t *testing.T) {
	for _, command := range []string{"git status", "git status -s", "git status --porcelain -b", "git status --short; git log --oneline", "git log -1; git status"} {
		t.Run(command, func(t *testing.T) {
			m := started(t)
			m.real.Write("a.txt", "by hand\n")
			m.real.Write("größe und maße.txt", "new\n")
			m.real.Write("folder/hidden.txt", "new\n")
			os.Remove(m.real.Path("b.txt"))
			m.write("folder/mine.txt", "mine\n")
			m.write("debug.log", "ignored\n")
			m.script(command, trimmed)
			m.expect(files{
				"a.txt": stale, "b.txt": nowhere, "src/c.go": proven, "größe und maße.txt": listed,
				"folder/mine.txt": proven, "folder/hidden.txt": nowhere, "debug.log": proven,
			})
		})
	}
}

func TestWhatStatusProves(t *testing.T) {
	playAll(t, map[string]story{
		"a formatter left a clean file alone": {func(m *model) {
			m.real.Write("a.txt", "formatted\n")
			m.format()
			m.git("status --short")
		}, files{"a.txt": stale, "b.txt": proven}},
		"cut output proves nothing": {func(m *model) {
			m.real.Write("b.txt", "formatted\n")
			m.format()
			m.script("git status --short", func(o *evidence.Output) { o.Text, o.Cut = " M b.t", true })
		}, files{"b.txt": stale, "b.t": nowhere}},
		"the formatter's work may have been committed by hand": {func(m *model) {
			m.format()
			m.real.Commit("Format", "a.txt", "formatted\n")
			m.prompt()
			m.git("status")
		}, files{"a.txt": stale}},
		"unless the log shows that it was not": {func(m *model) {
			m.format()
			m.prompt()
			m.script("git status; git log --oneline -3", nil)
		}, files{"a.txt": proven}},
		"work that is clean was committed or put back": {func(m *model) {
			m.write("a.txt", "work\n")
			m.real.Commit("By hand")
			m.git("status")
		}, files{"a.txt": right, "b.txt": proven}},
		"the log says that it was put back": {func(m *model) {
			m.write("a.txt", "work\n")
			m.real.Git("checkout", ".")
			m.prompt()
			m.git("rev-parse HEAD")
			m.git("status -s")
		}, files{"a.txt": proven}},
		"two lists in one output are not told apart": {func(m *model) {
			m.write("a.txt", "work\n")
			m.script("git status -s; git commit -qam Work; git status -s", nil)
		}, files{"a.txt": proven}},
		"a change that was staged by hand": {func(m *model) {
			m.real.Write("a.txt", "by hand\n")
			m.real.Git("add", "a.txt")
			m.git("status -s")
			m.git("checkout -- a.txt")
		}, files{"a.txt": stale}},
	})
}

func TestDiffsAreSnapshots(t *testing.T) {
	byHand := strings.Replace(numbered("a"), "a 10\n", "changed\n@@ -1 +1 @@\n-- dashes\n", 1) + "\n\n"
	edited := func(then func(*model)) func(*model) {
		return func(m *model) { m.real.Write("a.txt", byHand); then(m) }
	}
	playAll(t, map[string]story{
		"against the index":  {edited(func(m *model) { m.git("diff") }), files{"a.txt": proven}},
		"with no context":    {edited(func(m *model) { m.git("diff -U0 HEAD -- a.txt") }), files{"a.txt": proven}},
		"beside other lines": {edited(func(m *model) { m.script("git diff --stat; git diff; git log -1", nil) }), files{"a.txt": proven}},
		"one of several":     {edited(func(m *model) { m.script("git diff a.txt; git diff b.txt", nil) }), files{"a.txt": proven}},
		"only its summary":   {edited(func(m *model) { m.git("diff --stat") }), files{"a.txt": stale, "b.txt": proven}},
		"only its name":      {edited(func(m *model) { m.git("diff --name-status") }), files{"a.txt": stale}},
		"trimmed blank context": {func(m *model) {
			m.write("a.txt", "one\ntwo\n\n\n")
			m.git("commit -am Blank")
			m.real.Write("a.txt", "one\nchanged\n\n\n")
			m.script("git diff", trimmed)
		}, files{"a.txt": proven}},
		"the id proves a doubted file when the hunks are cut": {func(m *model) {
			m.write("a.txt", byHand)
			m.format()
			m.script("git diff", func(o *evidence.Output) { o.Text, o.Cut = o.Text[:strings.Index(o.Text, "changed")], true })
		}, files{"a.txt": proven, "b.txt": right}},
		"the line counts disagree": {func(m *model) {
			m.write("a.txt", numbered("a")+"work\n")
			m.real.Write("a.txt", numbered("a")+"work\nby hand\n")
			m.git("diff --stat")
		}, files{"a.txt": stale}},
		"staged just now": {edited(func(m *model) { m.script("git add -A; git diff --cached", nil) }), files{"a.txt": proven}},
		"a diff from before a change in the same command": {func(m *model) {
			m.write("a.txt", byHand)
			m.script("git diff; git checkout -- a.txt; git diff", nil)
		}, files{"a.txt": proven}},
		"between commits it says nothing of the work tree": {func(m *model) {
			m.write("a.txt", byHand)
			m.git("commit -am Work")
			m.write("a.txt", "later\n")
			m.git("diff HEAD~1 HEAD")
			m.git("show")
		}, files{"a.txt": proven}},
	})
}

func TestADiffFindsAnUnreachableBlob(t *testing.T) {
	real := project(t)
	real.Write("a.txt", "\x00binary\n")
	real.Git("hash-object", "-w", "a.txt")
	m := newModel(t, real, real.Dir)
	m.git("diff")
	m.expect(files{"a.txt": proven})
}

func TestWithoutABaseADiffGivesWhatACheckoutRestores(t *testing.T) {
	m := newModel(t, project(t), "")
	m.write("a.txt", strings.Replace(numbered("a"), "a 7\n", "", 1))
	m.write("b.txt", "work\n")
	m.git("diff a.txt")
	m.git("checkout -- a.txt b.txt")
	m.expect(files{"a.txt": proven, "b.txt": listed})
}

func TestCommitOutput(t *testing.T) {
	playAll(t, map[string]story{
		"a hook rewrote what was staged": {func(m *model) {
			m.write("a.txt", "work\n")
			m.script("git commit -am Work", func(o *evidence.Output) { o.Text = "✔ Running prettier --write\n" + o.Text })
		}, files{"a.txt": right, "b.txt": proven}},
		"a subject is not a hook": {func(m *model) {
			m.write("a.txt", "work\n")
			m.git("commit -am reformatted")
		}, files{"a.txt": proven}},
		"it changed more files than the records did": {func(m *model) {
			m.write("a.txt", "work\n")
			m.real.Write("b.txt", "by hand\n")
			m.git("commit -am Work")
		}, files{"a.txt": proven, "b.txt": stale}},
		"it created a file that no record shows": {func(m *model) {
			m.real.Write("new.txt", "by hand\n")
			m.script("git add -A; git commit -m Work", nil)
		}, files{"new.txt": listed, "a.txt": proven}},
	})
}

func TestCommandsThatCannotBeFollowed(t *testing.T) {
	pulled := func(m *model) {
		m.real.Git("checkout", "-qb", "theirs")
		m.real.Commit("Theirs", "a.txt", "theirs\n", "new.txt", "theirs\n")
		m.real.Git("checkout", "-q", "main")
	}
	playAll(t, map[string]story{
		"a merge names its files": {func(m *model) { pulled(m); m.git("merge theirs") }, files{"a.txt": stale, "new.txt": listed, "b.txt": proven}},
		"a quiet one does not":    {func(m *model) { pulled(m); m.git("merge -q theirs") }, files{"a.txt": stale, "b.txt": right}},
		"an unknown branch, and back": {func(m *model) {
			pulled(m)
			m.git("status")
			m.git("checkout theirs")
			m.expect(files{"a.txt": stale})
			m.git("checkout main")
		}, files{"a.txt": proven}},
		"an unknown path": {func(m *model) {
			m.write("a.txt", "work\n")
			m.call(m.callOf("checkout", "--", "$file"))
		}, files{"a.txt": right, "b.txt": proven}},
		"an alias": {func(m *model) { m.call(m.callOf("undo")) }, files{"a.txt": right}},
		"other repositories": {func(m *model) {
			m.write("a.txt", "work\n")
			for _, dir := range []string{"/elsewhere", ".worktrees/x", "vendor/lib"} {
				m.call(m.callOf("init", "vendor/lib"))
				m.call(m.callOf("-C", dir, "add", "-A"))
				m.call(m.callOf("-C", dir, "reset", "--hard"))
			}
			m.expect(files{"a.txt": proven})
			m.git("checkout .")
		}, files{"a.txt": proven}},
	})
}

func TestApply(t *testing.T) {
	m := started(t)
	m.real.Write("a.txt", numbered("a")+"patched\n")
	diff := m.real.Git("diff") + "\n"
	m.real.Git("checkout", ".")
	m.write("fix.patch", diff)
	m.git("apply --check fix.patch")
	m.git("apply --index fix.patch")
	m.write("a.txt", "spoiled\n")
	m.git("restore a.txt")
	m.expect(files{"a.txt": proven})
}

func TestCauses(t *testing.T) {
	for command, want := range map[string]world.Cause{"checkout -- .": world.Discard, "reset --hard": world.Discard, "stash": world.Shelve} {
		m := started(t)
		m.write("a.txt", "work\n")
		effects := m.git(command).Effects
		if write, ok := effects[0].(world.Write); len(effects) != 1 || !ok || write.Cause != want {
			t.Errorf("git %s gives %v", command, effects)
		}
	}
}

func TestLostCommits(t *testing.T) {
	m := started(t)
	m.write("a.txt", "one\n")
	m.git("rm b.txt")
	m.git("commit -am One")
	m.write("new.txt", "draft\n")
	m.script("git add .; git commit -q -m Draft", nil)
	m.write("new.txt", "two\n")
	m.script("git commit -qa --amend -m Two -m Why; git log --oneline -3", nil)

	start, _ := m.repo.BaseCommit()
	commits := m.repo.Commits()
	if len(commits) != 2 || m.repo.Head().Commit != 1 || !start.Named {
		t.Fatalf("%+v on %+v", commits, start)
	}
	one, two := commits[0], commits[1]
	if one.Message != "One\n" || one.Branch != "main" || one.Onto != start.ID || len(one.Files) != 2 || !one.Files[1].Removed {
		t.Errorf("the first is %+v", one)
	}
	if two.Message != "Two\n\nWhy\n" || two.Parent != 0 || two.ID != m.real.Git("rev-parse", "--short", "HEAD") || two.Files[0].Text.Known() != "two\n" {
		t.Errorf("the second is %+v", two)
	}
}

// FuzzOutput gives any output to any command, which must not crash or reach outside the work tree.
func FuzzOutput(f *testing.F) {
	f.Add("status -s", "## main\n M a.txt\nR  b -> \"c d\"\n?? ../../x\n")
	f.Add("status", "On branch main\nChanges to be committed:\n\trenamed:    a -> b\n\nUntracked files:\n\tsrc/\n")
	f.Add("diff", "diff --git a/a.txt b/a.txt\nindex 1234567..89abcde 100644\n@@ -1,2 +1 @@\n-a\n b\n\\ No newline at end of file\n")
	f.Add("commit -am x", "[main 1234567] x\n 2 files changed\n create mode 100644 y\n")
	f.Add("pull", "Updating 1234567..89abcde\nFast-forward\n .../c.go | 2 +-\n 1 file changed\n")
	f.Add("clean -fd :(exclude)[a-", "Removing src/\n")
	f.Add("log --oneline", "1234567 x\n")
	f.Add("status -s", "CA 0 -> ")
	f.Add("stash pop", "CONFLICT (content): Merge conflict in a.txt\n")
	f.Add("", "*.txt\n!a[[:alpha:]]\n/**/x\\ \n")
	template := started(f)
	f.Fuzz(func(t *testing.T, command, output string) {
		m := *template
		m.disk = template.disk.Fork()
		for _, rules := range []string{".gitignore", ".gitattributes"} {
			m.disk.Apply(world.Write{Path: root.Resolve(rules), Text: text.Exact(output)})
		}
		m.disk.Apply(world.Write{Path: root.Resolve("new.txt")})
		m.record([]string{"add", "."}, "", 0)
		for _, effect := range m.record(strings.Fields(command), output, 0).Effects {
			if seen, ok := effect.(world.Observe); ok && !root.Contains(seen.Path) && !strings.Contains(command, "-C") {
				t.Errorf("it saw %s", seen.Path)
			}
		}
	})
}

func TestCommitsMadeByHand(t *testing.T) {
	const ours = "one\ntwo\nthree\n"
	after := func(commands ...string) func(*model) {
		return func(m *model) {
			for _, path := range []string{"changed.txt", "deleted.txt", "kept.txt"} {
				m.write(path, path+"\n"+ours)
			}
			m.real.Commit("The agent's work")
			os.Remove(m.real.Path("deleted.txt"))
			m.real.Git("mv", "b.txt", "renamed.txt")
			m.real.Commit("By hand", "a.txt", numbered("a")+"more\n", "changed.txt", "changed.txt\n"+ours+"four\n")
			m.prompt()
			for _, command := range commands {
				m.git(command)
			}
		}
	}
	playAll(t, map[string]story{
		"shown after a clean status": {after("log --oneline", "status", "show HEAD"), files{
			"a.txt": proven, "changed.txt": proven, "deleted.txt": nowhere, "b.txt": nowhere, "renamed.txt": proven, "kept.txt": proven, "src/c.go": proven,
		}},
		"shown before it":    {after("show", "status"), files{"a.txt": proven, "changed.txt": proven, "deleted.txt": nowhere}},
		"in a log":           {after("log -p"), files{"a.txt": right, "changed.txt": right, "deleted.txt": nowhere, "kept.txt": proven}},
		"by its counts":      {after("log -1", "status", "log --stat"), files{"a.txt": stale, "src/c.go": proven, "kept.txt": proven}},
		"by its files":       {after("log --oneline --name-status"), files{"a.txt": stale, "b.txt": stale, "src/c.go": proven}},
		"under a newer one":  {after("commit --allow-empty -m Ours", "log -p -3"), files{"a.txt": right, "src/c.go": proven}},
		"with changes since": {func(m *model) { after("log -1")(m); m.real.Write("src/c.go", "new\n"); m.git("status") }, files{"src/c.go": stale}},
	})
}

func TestCountsBetrayASilentHook(t *testing.T) {
	commit := func(path, recorded, committed string) func(*model) {
		return func(m *model) {
			m.write(path, recorded)
			m.git("add -A")
			m.real.Write(path, committed)
			m.real.Git("add", "-A")
			m.git("commit -m Work")
		}
	}
	edited := strings.Replace(numbered("a"), "a 3", "edited", 1)
	playAll(t, map[string]story{
		"a line fewer":       {commit("new.go", "one\n\n\ntwo\n", "one\n\ntwo\n"), files{"new.go": stale, "a.txt": proven}},
		"more lines touched": {commit("a.txt", edited, strings.ReplaceAll(edited, "a 1", "a  1")), files{"a.txt": stale}},
		"no hook":            {commit("a.txt", edited, edited), files{"a.txt": proven}},
	})
}

func TestASavedDiffIsAppliedAgain(t *testing.T) {
	edited := strings.Replace(numbered("a"), "a 3\n", "edited\n\n\n", 1) + "no line break"
	saveAndApply := func(between func(*model)) func(*model) {
		return func(m *model) {
			m.write("a.txt", edited)
			patch, _ := m.real.Try("diff")
			m.real.Write("work.log", patch)
			m.event(evidence.Run{Script: "git diff > work.log"})
			m.disk.Apply(world.Write{Path: root + "/work.log", Text: m.call(m.callOf("diff")).Stdout})
			m.git("checkout -- .")
			between(m)
			m.git("apply work.log")
		}
	}
	playAll(t, map[string]story{
		"onto the same text": {saveAndApply(func(*model) {}), files{"a.txt": proven, "b.txt": proven, "work.log": stale}},
		"onto other text": {saveAndApply(func(m *model) {
			m.write("a.txt", strings.Replace(numbered("a"), "a 10\n", "", 1))
		}), files{"a.txt": stale, "b.txt": proven}},
	})
}

func TestLsFilesFeedsAPipe(t *testing.T) {
	m := started(t)
	m.told = exitOnly
	m.git("mv b.txt src")
	want, _ := m.real.Try("ls-files", "*.txt")
	if got, exact := m.git("ls-files *.txt").Stdout.Exact(); !exact || got != want {
		t.Errorf("it printed %q (exact: %v), want %q", got, exact, want)
	}
}

package shell

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var (
	scripts   = flag.Int("scripts", 200, "how many random scripts to compare with bash")
	firstSeed = flag.Int("seed", 0, "the seed of the first random script")
)

// trial is a random script with what real bash made of it.
type trial struct {
	root          evidence.Path
	before, after map[string]string
	executable    map[string]bool
	run           evidence.Run
}

func TestAgainstBash(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs bash and the GNU tools")
	}
	changed, proven, facts := 0, 0, 0
	for seed := *firstSeed; seed < *firstSeed+*scripts; seed++ {
		rng := seeded(seed)
		tr := runBash(t, randomScript(rng), randomFiles(rng))
		for _, record := range []string{"whole", "trimmed", "status only", "some hidden", "hidden and trimmed"} {
			run, base := tr.run, tr.disk(nil)
			if strings.Contains(record, "trimmed") {
				run.Output.Text, run.Output.Hidden = strings.TrimSpace(run.Output.Text), evidence.OuterSpace
			}
			if strings.Contains(record, "hidden") {
				base = tr.disk(rng)
			}
			if record == "status only" {
				run.Output = evidence.Output{}
			}
			result := newTask(run, Machine{Disk: base, Root: tr.root, Outcome: evidence.Success}).model()
			base.Apply(result.Effects...)
			faults, seen := tr.wrongFacts(result.Effects)
			faults = append(faults, tr.wrongFiles(base, result.Effects, strings.Contains(record, "hidden"))...)
			if len(faults) > 0 {
				t.Errorf("seed %d, %s, exit %d:\n%s\n→ %s", seed, record, run.Exit.Code, run.Script, strings.Join(faults, "\n→ "))
				t.Logf("output: %q", run.Output.Text)
				break
			}
			facts += seen
			for name, content := range tr.after {
				if old, had := tr.before[name]; record == "whole" && (!had || old != content) {
					_, exact := base.Read(tr.root.Resolve(name)).Exact()
					changed, proven = changed+1, proven+int(truth(exact))
				}
			}
		}
	}
	t.Logf("%d of %d changed files proven; %d facts checked", proven, changed, facts)
	if proven*3 < changed*2 || facts < *scripts/3 {
		t.Error("the model says unknown too often for the comparison to mean much")
	}
}

func runBash(t *testing.T, script string, files map[string]string) trial {
	dir := t.TempDir()
	defer os.RemoveAll(dir)
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(cmp.Or(os.Mkdir(filepath.Join(dir, "d"), 0o755), os.Mkdir(filepath.Join(dir, "empty"), 0o755)))
	for name, content := range files {
		check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	bash := exec.Command("bash", "-c", script)
	bash.Dir, bash.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "LC_ALL=C.UTF-8"}
	output, _ := bash.CombinedOutput()
	tr := trial{root: evidence.ParsePath(dir), before: files, after: map[string]string{}, executable: map[string]bool{}}
	tr.run = evidence.Run{Shell: evidence.Bash, Script: script, Dir: tr.root, Exit: evidence.Exited(bash.ProcessState.ExitCode())}
	tr.run.Output = evidence.Output{Recorded: true, Text: string(bytes.ToValidUTF8(output, []byte("\ufffd"))), Hidden: evidence.InvalidBytes}
	check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		info, statErr := entry.Info()
		check(cmp.Or(err, statErr))
		tr.after[name], tr.executable[name] = string(content), info.Mode()&0o100 != 0
		return nil
	}))
	return tr
}

// disk is the starting state. With hide, the listings are open, and some files are unheard of or have unknown content.
func (tr trial) disk(hide *rand.Rand) *world.Overlay {
	disk := world.NewOverlay(nil)
	for _, folder := range []string{".", "d", "empty"} {
		disk.Apply(world.MakeFolder{Path: tr.root.Resolve(folder), Fresh: hide == nil})
	}
	for _, name := range slices.Sorted(maps.Keys(tr.before)) {
		if hide == nil || hide.IntN(2) == 0 {
			disk.Apply(world.Write{Path: tr.root.Resolve(name), Text: text.Exact(tr.before[name])})
		} else if hide.IntN(2) == 0 {
			disk.Apply(world.Write{Path: tr.root.Resolve(name), Text: text.Unknown()})
		}
	}
	return disk
}

// wrongFiles compares the end states. Doubt means that files may have been created unseen, an unknown delete leaves bytes proven,
// and a hidden destination is taken not to exist, which shows in its mode.
func (tr trial) wrongFiles(model *world.Overlay, effects []world.Effect, hidden bool) (faults []string) {
	open := slices.ContainsFunc(effects, func(effect world.Effect) bool {
		switch effect.(type) {
		case world.Maybe, world.Doubt, world.RemoveUnknown:
			return true
		}
		return false
	})
	swept := slices.ContainsFunc(effects, func(effect world.Effect) bool {
		if maybe, ok := effect.(world.Maybe); ok {
			effect = maybe.Effect
		}
		_, unknown := effect.(world.RemoveUnknown)
		return unknown
	})
	names := slices.Collect(maps.Keys(tr.after))
	(&pass{task: &task{}, disk: model}).walk(tr.root, func(_ evidence.Path, rel string, kind world.Kind) bool {
		if _, real := tr.after[rel]; kind == world.File && !real {
			names = append(names, rel)
		}
		return true
	})
	for _, name := range names {
		path := tr.root.Resolve(name)
		truth, real := tr.after[name]
		if data, exact := model.Read(path).Exact(); exact && (real && data != truth || !real && !swept) {
			faults = append(faults, fmt.Sprintf("%s is %q (exists: %v), not %q", name, truth, real, data))
		} else if exact && real && !hidden && !open && model.Stat(path).Executable != tr.executable[name] {
			faults = append(faults, name+" has another mode")
		} else if real && !open && model.Stat(path).Kind == world.Absent {
			faults = append(faults, name+" exists")
		}
	}
	return faults
}

// wrongFacts holds each fact against the true starting files, for as long as no effect has changed them.
func (tr trial) wrongFacts(effects []world.Effect) (faults []string, checked int) {
	truth := tr.disk(nil)
	for _, effect := range effects {
		seen, ok := effect.(world.Observe)
		if !ok && journal.IsChange(effect) {
			break
		} else if !ok || !maps.Equal(tr.before, tr.after) {
			continue
		}
		content, match := truth.Read(seen.Path), text.Agreed
		switch fact := seen.Fact.(type) {
		case evidence.View:
			_, match = content.Observe(fact)
		case evidence.Size:
			_, match = content.Measure(fact)
		case evidence.Digest:
			if fact.Algorithm.Sum(content.Known()) != fact.Hex {
				match = text.Contradicted
			}
		}
		if _, absent := seen.Fact.(evidence.Absent); match == text.Contradicted || absent == (truth.Stat(seen.Path).Kind == world.File) {
			faults = append(faults, fmt.Sprintf("%s is %q, not %+v", seen.Path.Base(), content.Known(), seen.Fact))
		}
		checked++
	}
	return faults, checked
}

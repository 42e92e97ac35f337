package shell

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// example is a command in the folder /home/u/p, of which some files are known, with the effects that it must have.
type example struct {
	script string
	// record is the exit status, or "?", and then the output.
	record string
	want   string
}

var project = map[string]string{"a.txt": "one\ntwo\n", "src/m.go": "package m\n", "src/n.py": "n = 1\n"}

// setting alters how the examples of one test were recorded.
type setting struct {
	root        evidence.Path
	files       map[string]string
	shell       evidence.Shell
	outcome     evidence.Outcome
	hidden      evidence.Hidden
	errorsFirst bool
	// everything keeps bystanders and bare existence among the effects.
	everything bool
}

func (s setting) run(e example) (Result, *world.Overlay) {
	root := cmp.Or(s.root, "/home/u/p")
	disk := world.NewOverlay(nil)
	for _, files := range []map[string]string{project, s.files} {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			disk.Apply(world.Write{Path: root.Resolve(name), Text: text.Exact(files[name])})
		}
	}
	status, output, _ := strings.Cut(cmp.Or(e.record, "0"), " ")
	run := evidence.Run{Shell: cmp.Or(s.shell, evidence.Bash), Script: e.script, Dir: root}
	run.Output = evidence.Output{Recorded: status != "?" || output != "", Hidden: s.hidden, ErrorsFirst: s.errorsFirst}
	run.Output.Text, run.Output.Tail, run.Output.Cut = strings.Cut(output, "✂")
	_, err := fmt.Sscan(status, &run.Exit.Code)
	run.Exit.Known = err == nil
	return newTask(run, Machine{Disk: disk, Root: root, Outcome: cmp.Or(s.outcome, evidence.Success)}).model(), disk
}

func (s setting) check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		result, disk := s.run(e)
		var got []string
		for _, effect := range result.Effects {
			seen, _ := effect.(world.Observe)
			if _, bystander := effect.(world.Bystander); (!bystander && seen.Fact != evidence.Exists{}) || s.everything {
				got = append(got, describe(effect, cmp.Or(s.root, "/home/u/p"), disk))
			}
		}
		if got := strings.Join(slices.DeleteFunc(got, func(s string) bool { return s == "" }), "; "); got != e.want {
			t.Errorf("%s\n got: %s\nwant: %s", e.script, got, e.want)
		}
	}
}

func describe(effect world.Effect, root evidence.Path, disk *world.Overlay) string {
	name := func(path evidence.Path) string { rel, _ := root.Rel(path); return cmp.Or(rel, string(path)) }
	switch e := effect.(type) {
	case world.Maybe:
		return "maybe " + describe(e.Effect, root, disk)
	case world.Write:
		return name(e.Path) + "=" + describeText(e.Text)
	case world.Remove:
		return "rm " + name(e.Path)
	case world.RemoveUnknown:
		return "rm? " + e.Target + " under " + name(e.Under)
	case world.Move:
		return "mv " + name(e.From) + " " + name(e.To)
	case world.MakeFolder:
		return map[bool]string{false: "mkdir ", true: "mkdir fresh "}[e.Fresh] + name(e.Path)
	case world.MakeLink:
		return "ln " + name(e.Path) + " " + e.Target
	case world.SetMode:
		return fmt.Sprint("chmod ", name(e.Path), " ", e.Executable)
	case world.Observe:
		return "saw " + name(e.Path) + " " + describeFact(e.Fact)
	case world.Doubt:
		after, doubted := disk.Fork(), []string(nil)
		after.Apply(e)
		(&pass{task: &task{}, disk: after}).walk(root, func(path evidence.Path, rel string, _ world.Kind) bool {
			if after.Read(path).Doubt() != 0 {
				doubted = append(doubted, "doubt "+rel)
			}
			return true
		})
		return strings.Join(doubted, "; ")
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", effect), "world.")
}

// describeText writes a line break as "|" and a gap as "…". A "~" follows text that is not proven.
func describeText(content text.Text) (description string) {
	for _, run := range content.Runs() {
		description += cmp.Or(strings.ReplaceAll(run.Lines, "\n", "|"), "…")
	}
	if _, whole := content.Whole(); whole && (content.Doubt() != 0 || content.Hidden() != 0) {
		description += "~"
	}
	return description
}

func describeFact(fact evidence.Fact) string {
	view, ok := fact.(evidence.View)
	if !ok {
		return strings.TrimPrefix(fmt.Sprintf("%T%v", fact, fact), "evidence.")
	}
	description := fmt.Sprintf("%d:%s", view.First, strings.ReplaceAll(view.Text, "\n", "|"))
	if view.AtEnd {
		description += "$"
	}
	if view.Hidden != 0 {
		description += "~"
	}
	return description
}

func TestWhichPartsRan(t *testing.T) {
	setting{}.check(t, []example{
		{"echo a > f && false && echo b > g", "1", "f=a|"},
		{"prog && echo x > f", "3", ""},
		{"prog && echo x > f", "0", "f=x|"},
		{"prog && echo x > f && prog", "1", "maybe f=x|"},
		{"prog && prog && echo x > f", "1", ""},
		{"prog && echo x > f; true", "0", "maybe f=x|"},
		{"prog && echo passed && echo x > f; true", "0 passed\n", "f=x|"},
		{"prog && echo passed && echo x > f; true", "0 broken\n", ""},
		{"prog || exit 1; echo x > f", "0", "f=x|"},
		{"set -e; prog; echo x > f; prog", "0", "f=x|"},
		{"set -e; prog; echo x > f; prog", "2", "maybe f=x|"},
		{"if prog; then v=a; else v=b; fi; echo $v > f", "0", "f=…"},
		{"test -f a.txt && echo x > f", "1", ""},
		{"echo x > f", "1", "maybe f=x|"},
		{"cd nowhere; echo x > f", "0 bash: line 1: cd: nowhere: No such file or directory\n", "f=x|"},
		{"cd somewhere; echo x > f", "0", "somewhere/f=x|"},
		{"cd somewhere 2>/dev/null; rm -r src", "0", "rm? src under "},
		{"cd somewhere 2>/dev/null || exit; rm -r src; prog", "1", "maybe rm somewhere/src"},
		{"echo x > no/f; true", "0 bash: line 1: no/f: No such file or directory\n", ""},
		{"mv x y; true", "0 mv: cannot stat 'x': No such file or directory\n", ""},
		{"mv x y 2>/dev/null; true", "0", "maybe mv x y"},
		{"cp a.txt src/m.go", "0 cp: overwrite 'src/m.go'? ", ""},
		{"rm a.txt", "0 remove a.txt?", ""},
		{"black src; true", "0 bash: line 1: black: command not found\n", ""},
		{"echo a > f; prog; echo b > g; prog", "143", "f=a|; maybe g=b|"},
		{"echo x > f &", "0", "maybe f=x|"},
		{"timeout 5 sed -i s/one/1/ a.txt", "124", "maybe a.txt=1|two|"},
		{"echo 'x > a.txt", "2 bash: -c: line 1: unexpected EOF while looking for matching `''\n", ""},
		{"prog a.txt > new.txt\n)", "?", "doubt a.txt; maybe new.txt=…"},
	})
	setting{outcome: evidence.Partial}.check(t, []example{{"echo a > f; sleep 99; echo b > g", "124", "f=a|; maybe g=b|"}})
	setting{outcome: evidence.Unknown}.check(t, []example{{"echo a > f; rm a.txt", "?", "maybe f=a|; maybe rm a.txt"}})
	if denied := Run(evidence.Run{Script: "rm a.txt", Dir: "/p"}, Machine{Outcome: evidence.Denied}); len(denied.Effects) > 0 {
		t.Errorf("a denied command did %v", denied.Effects)
	}
	lost := Run(evidence.Run{Script: `cd "$(prog)"; echo x > f`, Dir: "/p", EndDir: "/p/sub"}, Machine{Root: "/p"})
	if got := describe(lost.Effects[len(lost.Effects)-1], "/p", nil); got != "sub/f=x|" {
		t.Errorf("with the last folder recorded: %s", got)
	}
}

type brokenGit struct{}

func (brokenGit) Run(world.Call, world.Disk) (world.Reply, world.Git) { panic("broken") }

func TestAFaultCastsDoubtOnEverything(t *testing.T) {
	result := Run(evidence.Run{Script: "git status", Dir: "/p"}, Machine{Root: "/p", Git: brokenGit{}})
	if doubt, _ := result.Effects[0].(world.Doubt); doubt.Path != "/p" || !slices.Equal(result.Unmodelled, []string{Fault}) {
		t.Errorf("got %+v", result)
	}
}

func TestUnknownSpreads(t *testing.T) {
	setting{}.check(t, []example{
		{"cat > f <<EOF\nkept\nbuilt $(date)\nkept too\nEOF", "0", "f=kept|…kept too|"},
		{"echo $NEVER_SET > f", "0", "f=…"},
		{`echo "hello ${name}!" > f`, "0", "f=hello !|~"},
		{"echo x >> unheard", "0", "unheard=…x|"},
		{"touch unheard", "0", "unheard=…"},
		{"mkdir d && touch d/f && echo x >> d/g", "0", "mkdir fresh d; d/f=; d/g=x|"},
		{"prog > a.txt", "0", "a.txt=…"},
		{"sort a.txt > a.txt", "0", "a.txt="},
		{"cat a.txt | sort > a.txt", "0", "a.txt=~"},
		{"cat a.txt | tr o 0 | sponge a.txt", "0", "a.txt=0ne|tw0|"},
		{"cat src/*.py > all", "0", "all=n = 1|~"},
		{"cp unheard/*.py src", "0", "doubt src/n.py"},
		{"mkdir d; for f in src/*.py; do cp $f d; done", "0", "mkdir fresh d; d/n.py=n = 1|"},
		{"ls src | xargs -I{} cp src/{} old-{}", "0", "old-m.go=package m|; old-n.py=n = 1|"},
		{"sed -i s/n/k/ src/*.py", "0", "src/n.py=k = 1|"},
		{"i=0; for f in src/*.py; do i=$((i+1)); echo $i > $f; done", "0", "src/n.py=…"},
		{`sed -i "s/one/$(prog)/" a.txt`, "0", "a.txt=one|two|~"},
		{`echo x > "$(prog).go"`, "0", "doubt src/m.go"},
		{`echo x > "$(prog)/src/n.py"`, "0", "doubt src/n.py"},
		{`echo x > "$(prog)/lib/n.py"`, "0", ""},
		{`echo x > "$(prog)/../a.txt"`, "0", "doubt a.txt"},
		{`sed -i s/a/b/ /home/u/p/src/"$(prog)"`, "0", "doubt src/m.go; doubt src/n.py"},
		{`echo x >> "$LOG"`, "0", ""},
		{`t=$(mktemp); sed s/one/1/ a.txt > "$t"; mv "$t" a.txt`, "0", "/tmp/tmp.XXXXXX1=; /tmp/tmp.XXXXXX1=1|two|; mv /tmp/tmp.XXXXXX1 a.txt"},
		{`bash -c "echo $RANDOM > f"`, "0", "f=…"},
		{`mktemp > f`, "0", "/tmp/tmp.XXXXXX1=; f=…"},
	})
}

func TestDeletes(t *testing.T) {
	setting{}.check(t, []example{
		{"mkdir -p build && cd build && rm -rf ./../../p", "0", "mkdir build; rm ."},
		{"rm -rf $UNSET/home/u", "0", "rm /home/u"},
		{`rm -rf "$UNSET"/*`, "0", "rm /home"},
		{"rm -rf ~/*", "0", "rm ."},
		{`rm -rf src/"$(prog)"`, "0", "rm? src/$(prog) under src"},
		{"rm src; true", "0", ""},
		{"ln -s .. up && rm -r up/p/src && rm up", "0", "ln up ..; rm src; rm up"},
		{"find . -name '*.py' -delete", "0", "rm src/n.py"},
		{"find src -type f -mtime +3 -exec rm {} +", "0", "maybe rm src/m.go; maybe rm src/n.py"},
		{"find . -name '*.go' | xargs rm", "0", "rm src/m.go"},
		{"sudo env X=1 timeout 9 bash -c 'rm -r src'", "0", "rm src"},
		{"mkdir e && rsync -a --delete e/ src/", "0", "mkdir fresh e; rm src/m.go; rm src/n.py"},
		{"trap 'rm a.txt' EXIT; echo x > f", "0", "f=x|; rm a.txt"},
		{"echo 'rm -rf /' | grep rm", "0 rm -rf /\n", ""},
	})
	result, _ := setting{}.run(example{script: "cd src && sudo nohup rm -rf ../../p; git status"})
	var calls []string
	for _, call := range result.Calls {
		calls = append(calls, call.Args[0].Value+" in "+string(call.Dir))
	}
	if want := []string{"rm in /home/u/p/src", "git in /home/u/p/src"}; !slices.Equal(calls, want) || !result.ChangedDir || !result.Changing {
		t.Errorf("calls %v, result %+v", calls, result)
	}
}

func TestOtherSystems(t *testing.T) {
	setting{shell: evidence.Zsh}.check(t, []example{
		{`echo 'a\nb' > f`, "0", "f=a|b|"},
		{"echo x > f; echo ===; echo y > g", "1 zsh:1: == not found\n", "f=x|"},
		{"rm -f a.txt *.tmp; echo y > g", "0 zsh:1: no matches found: *.tmp\n", "g=y|"},
		{"status=1; echo y > g; prog", "1 zsh:1: read-only variable: status\n", "maybe g=y|"},
		{`v='a b'; printf '<%s>' $v > f`, "0", "f=<a b>"},
	})
	setting{root: "/Users/u/p"}.check(t, []example{
		{`echo 'a\nb' > f`, "0", "f=a|b|~"},
		{"sed -i '' s/one/1/ a.txt", "0", "a.txt=1|two|"},
		{"sed -i s/one/1/ a.txt; true", "0 sed: 1: \"a.txt\": command a expects \\ followed by text\n", ""},
	})
	setting{root: "C:/Users/u/p"}.check(t, []example{
		{`cd /c/Users/u/p/src && echo x > f && rm "C:\Users\u\p\a.txt"`, "0", "src/f=x|; rm a.txt"},
		{`printf 'x\r\n' > f; sed -i s/x/y/ f`, "0", "f=x\r|; f=y\r|~"},
		{"sed -n 1,5p f", "0 x\n", "saw f 1:x|$~"},
		{`rm -rf "$PWD/src"`, "0", "rm src"},
	})
}

func TestPowerShellStartsOtherPrograms(t *testing.T) {
	setting{root: "C:/Users/u/p", shell: evidence.PowerShell}.check(t, []example{
		{`Set-Location src; gofmt.exe -w .; Remove-Item ..\a.txt`, "0", "doubt src/m.go; rm a.txt"},
		{`rg -n x f.go`, "0 3:x\n", "saw f.go 3:x|~"},
		{`bash -c "rm -r src"`, "0", "rm src"},
	})
	setting{root: "C:/Users/u/p"}.check(t, []example{{`cmd //c "rmdir /s /q src"`, "0", "rm src"}})
}

func TestScriptsAndPatches(t *testing.T) {
	setting{files: map[string]string{"/tmp/s.sh": "#!/usr/bin/env bash\ncd \"$1\" && echo $SHARED$own > f\n", "vars": "v=1\n"}}.check(t, []example{
		{"SHARED=x own= /tmp/s.sh src", "0", "saw /tmp/s.sh Mode{true}; src/f=x|"},
		{"own=y; SHARED=x bash /tmp/s.sh src", "0", "src/f=x|~"},
		{`python3 -c "open('f', 'w').write(open('a.txt').read().upper())"; cat g`, "0 x\n", "f=ONE|TWO|; saw g 1:x|$"},
		{"python3 unheard.py a.txt", "0", "doubt a.txt"},
		{". ./vars; echo $v > f", "0", "f=1|"},
		{"true; apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: f\n+x\n*** End Patch\nEOF", "0", "f=x|"},
		{"patch -p1 <<'EOF'\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n-one\n+1\n two\nEOF", "0 patching file a.txt\n", "a.txt=1|two|"},
		{"patch -p1 < unknown.diff", "0 patching file a.txt\n", "doubt a.txt"},
	})
}

func TestEscapedBang(t *testing.T) {
	for script, want := range map[string]string{"echo 'wow!' | cat > f": `wow\!|`, "echo 'wow!' > f": "wow!|", "echo 'wow! |' > f": "wow! ||~"} {
		result := Run(evidence.Run{Script: script, Dir: "/p", Exit: success, EscapedBang: true}, Machine{Root: "/p"})
		if got := describeText(result.Effects[0].(world.Write).Text); got != want {
			t.Errorf("%s wrote %s, want %s", script, got, want)
		}
	}
}

func TestUnsureBang(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'a != b' > f":                   "a != b|~",
		"v='wow!'; cat > f <<EOF\n$v\nEOF":    "wow!|~",
		"[ ! -f /p ]; cat > f <<EOF\nx!\nEOF": "x!|",
	} {
		result := Run(evidence.Run{Script: script, Dir: "/p", Exit: success, UnsureBang: true}, Machine{Root: "/p"})
		if got := describeText(result.Effects[0].(world.Write).Text); got != want {
			t.Errorf("%s wrote %s, want %s", script, got, want)
		}
	}
}

func TestBeforeACommandRuns(t *testing.T) {
	disk := world.NewOverlay(nil)
	disk.Apply(world.MakeFolder{Path: "/home", Fresh: true}, world.Write{Path: "/home/u/p/src/a"}, world.MakeLink{Path: "/home/u/p/up", Target: ".."})
	env := func(name string) (string, bool) { return "/srv/data", name == "DATA" }
	for script, want := range map[string]string{
		`rm -rf "$DATA/x" "$UNSET/y"`:  "rm /srv/data/x; rm /y",
		"cd missing; rm -rf *":         "rm src; rm up",
		"cd missing && rm -rf *":       "",
		"rm -rf up/p":                  "rm .",
		"make; cd built; rm -rf ../..": "Bystander; rm? ../.. under ",
		"make && cd built && rm -r x":  "Bystander; maybe rm built/x",
	} {
		var got []string
		for _, effect := range Run(evidence.Run{Script: script, Dir: "/home/u/p"}, Machine{Disk: disk, Root: "/home/u/p", Env: env}).Effects {
			got = append(got, describe(effect, "/home/u/p", disk))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", script, got, want)
		}
	}
}

func TestEndlessScriptsEndInDoubt(t *testing.T) {
	for _, script := range []string{
		"while true; do echo x >> a.txt; done",
		"f() { f; f; echo x >> a.txt; }; f",
		"v=x; for i in {1..99}; do v=$v$v; done; echo $v > a.txt",
		"for i in {1..999}; do for j in {1..999}; do echo $i > a.txt; done; done",
		"v=$(printf %9999s); for i in {1..1999}; do echo \"$v\" >> a.txt; done",
		`v=(x); for i in {1..99}; do v=("${v[@]}" "${v[@]}"); done; echo ${#v[@]} > a.txt`,
		"for i in {1..99}; do cat a.txt a.txt > b; cat b b > a.txt; done",
		strings.Repeat("(", 1<<20) + "echo x > a.txt",
	} {
		result, disk := setting{}.run(example{script: script})
		disk.Apply(result.Effects...)
		if _, exact := disk.Read("/home/u/p/a.txt").Exact(); exact {
			t.Errorf("%.60s left a proven file", script)
		}
	}
}

func FuzzRun(f *testing.F) {
	for _, alternatives := range []string{grammar["simple"], grammar["statement"], grammar["source"]} {
		for template := range strings.Lines(alternatives) {
			f.Add(strings.ReplaceAll(generate(seeded(len(template)), template), "¶", "\n"), "0 one\n---\n     2\ttwo\nsrc/m.go:1:x\n")
		}
	}
	f.Fuzz(func(t *testing.T, script, record string) {
		result, disk := setting{hidden: evidence.Hidden(len(record)%2) * evidence.OuterSpace}.run(example{script: script, record: record})
		for _, effect := range result.Effects {
			if write, ok := effect.(world.Write); ok && (write.Path == "" || strings.Contains(string(write.Path), "\x00")) {
				t.Errorf("write to %q", write.Path)
			}
		}
		disk.Apply(result.Effects...)
	})
}

func BenchmarkEverydayCommands(b *testing.B) {
	disk, output := world.NewOverlay(nil), evidence.Output{Recorded: true, Text: strings.Repeat("a line of output\n", 60)}
	for b.Loop() {
		for _, script := range []string{"sed -n '1,80p' src/m.go", "go test ./... 2>&1 | tail -20", "git add -A && git status", "grep -rn x src | head"} {
			Run(evidence.Run{Script: script, Dir: "/p", Exit: success, Output: output}, Machine{Disk: disk, Root: "/p"})
		}
	}
}

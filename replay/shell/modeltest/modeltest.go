// Package modeltest supports the tests that compare the models of small languages with the real programs.
package modeltest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Grammar maps a symbol to its alternatives, which "¦" separates. A symbol is used as «name».
type Grammar map[string]string

// Expand picks one sentence at random.
func (g Grammar) Expand(r *rand.Rand, sentence string) string {
	before, rest, found := strings.Cut(sentence, "«")
	if !found {
		return sentence
	}
	symbol, after, _ := strings.Cut(rest, "»")
	choices := strings.Split(g[symbol], "¦")
	return before + g.Expand(r, choices[r.IntN(len(choices))]) + g.Expand(r, after)
}

// Content makes a short file, now and then with CRLF, letters outside ASCII or no final newline.
func Content(r *rand.Rand) string {
	return Grammar{
		"file": "«line»«line»«line»«line»«last»¦«line»«line»«last»¦«line»«line»«line»«line»«line»«line»«last»¦«last»",
		"line": "«word» «word»«word»\n¦  «word»«word»\n¦«word»\n¦«word»=«word» \n¦\n¦\t«word»\r\n",
		"last": "«line»¦«line»¦«word»¦",
		"word": "a¦ab¦abc¦b¦foo¦Foo¦bar¦aab¦12¦x_1¦a.b¦(a)¦ba¦foo¦a¦«rare»",
		"rare": "é¦—¦a¦b",
	}.Expand(r, "«file»")
}

// Disk is a wholly known folder that holds the files.
func Disk(dir evidence.Path, files map[string]string) *world.Overlay {
	disk := world.NewOverlay(nil)
	disk.Apply(world.MakeFolder{Path: dir, Fresh: true})
	for name, content := range files {
		disk.Apply(world.Write{Path: dir.Resolve(name), Text: text.Exact(content)})
	}
	return disk
}

// Call starts a program in dir.
func Call(dir evidence.Path, args ...string) world.Call {
	call := world.Call{Dir: dir}
	for _, arg := range args {
		call.Args = append(call.Args, world.Arg{Value: arg, Known: true})
	}
	return call
}

// Real runs a real program over content, in a file "f" of a new folder, and gives what the file then holds.
// It skips the test if the program is absent.
func Real(t *testing.T, content, program string, args ...string) (after, output string, err error) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("%s is not installed", program)
	}
	command := exec.Command(program, args...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "LC_ALL=C.UTF-8")
	name := filepath.Join(command.Dir, "f")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	printed, err := command.Output()
	data, _ := os.ReadFile(name)
	return string(data), string(printed), err
}

// Floor reports how many cases were modelled, and fails if that is under a percentage.
func Floor(t *testing.T, modelled, cases, percent int) {
	t.Helper()
	t.Logf("%d of %d scripts modelled", modelled, cases)
	if modelled*100 < cases*percent {
		t.Errorf("want at least %d%%", percent)
	}
}

// Describe puts effects in a form that a table can compare. A write shows whether its text is exact.
func Describe(effects []world.Effect) string {
	lines := make([]string, len(effects))
	for i, effect := range effects {
		switch lines[i] = fmt.Sprintf("%T", effect); e := effect.(type) {
		case world.Maybe:
			lines[i] = "maybe " + Describe([]world.Effect{e.Effect})
		case world.Write:
			_, exact := e.Text.Exact()
			lines[i] = fmt.Sprintf("write %s %q %v", e.Path, e.Text.Known(), exact)
		case world.Observe:
			view, _ := e.Fact.(evidence.View)
			lines[i] = fmt.Sprintf("view %s %d %q", e.Path, view.First, view.Text)
		case world.Doubt:
			lines[i] = "doubt " + string(e.Path)
		case world.Remove:
			lines[i] = "remove " + string(e.Path)
		}
	}
	return strings.Join(lines, "; ")
}

package codex

import (
	"strings"
	"testing"
)

// commands maps a script, in which "$" stands for tools.exec_command, to the commands that it runs.
// "?" follows one that may not run, and "*" is one whose text is not known.
var commands = map[string]string{
	`await $({cmd: 'a\x20\u{1F34E}\ud83c\udf4e\'\q\\'})`:                                   "a 🍎🍎'q\\",
	"const cmd = `x${1}` + ['y', 'z'].join('-'); $({cmd})":                                 "x1y-z",
	"$({'cmd': String.raw`a\\n`})":                                                         `a\n`,
	"for (const [n, c] of [[1, 'a'], [2, 'b']]) $({cmd: c + n})":                           "a1 b2",
	"await Promise.all(['a', 'b'].map(async cmd => await $({cmd})))":                       "a b",
	"const {a} = {a: 'x'}; $({cmd: a})":                                                    "x",
	"let c = 'a'; if (x) c = 'b'; $({cmd: c})":                                             "*",
	"const l = ['a']; l.push('b'); for (const cmd of l) $({cmd})":                          "*?",
	"const l = ['a'], m = l; m.push('b'); $({cmd: l.join(' ')})":                           "*",
	"const o = {cmd: 'a'}; change(o); $(o)":                                                "*",
	"$({cmd: 'a', ...more})":                                                               "*",
	"$({cmd: 'a' + (1 + 2)})":                                                              "*",
	"x && $({cmd: 'a'}); $({cmd: 'b'})":                                                    "a? b",
	"try { $({cmd: 'a'}) } catch {}":                                                       "a?",
	"function f() { $({cmd: 'a'}); return } $({cmd: 'b'})":                                 "a? b",
	"if (x) exit(); $({cmd: 'a'})":                                                         "a?",
	"if (x) return; $({cmd: 'a'})":                                                         "a?",
	"for (const cmd of ['a', 'b']) { if (x) break; $({cmd}) }":                             "a? b?",
	"['a'].forEach(cmd => { if (x) return; $({cmd}) }); $({cmd: 'b'})":                     "a? b",
	"const run = $; run({cmd: 'a'})":                                                       "unreadable",
	"const a = [1,1,1,1,1,1,1,1,1,1]; " + strings.Repeat("for (const x of a) ", 12) + "{}": "unreadable",
}

func spelled(source string) string {
	return strings.NewReplacer("${", "${", "$", "tools.exec_command").Replace(source)
}

func TestReadScript(t *testing.T) {
	for source, want := range commands {
		s := readScript(spelled(source))
		var got []string
		for _, call := range s.calls {
			command := call.args.member("cmd")
			if command.kind != stringValue {
				command.text = "*"
			}
			if !call.certain {
				command.text += "?"
			}
			got = append(got, command.text)
		}
		if s.unreadable {
			got = append(got, "unreadable")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func FuzzReadScript(f *testing.F) {
	for source := range commands {
		f.Add(spelled(source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		s := readScript(source)
		for _, printed := range s.printed {
			if printed.fromCall() && printed.call >= len(s.calls) {
				t.Errorf("%+v comes from no call", printed)
			}
		}
	})
}

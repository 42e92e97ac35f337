package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const storyRoot = "/home/dev/app"

type callKind int

const (
	writeCall callKind = iota
	editCall
	readCall
	shellCall
)

// call is one tool call, in no agent's terms. Before and after are the file's contents; an edit turns line old into new.
type call struct {
	kind                    callKind
	id                      string
	time                    time.Time
	path                    string
	before, after, old, new string
	command, output         string
}

// story is some work on a project: the calls, and the files that they really left.
type story struct {
	calls []call
	truth files
	clock time.Time
}

func newStory() *story {
	return &story{truth: files{}, clock: time.Date(2026, 11, 3, 14, 0, 0, 0, time.UTC)}
}

func (s *story) add(c call) *story {
	s.clock = s.clock.Add(time.Minute)
	c.id, c.time, c.before = fmt.Sprint("call_", len(s.calls)), s.clock, s.truth[c.path]
	if c.kind != shellCall {
		s.truth[c.path], c.path = c.after, storyRoot+"/"+c.path
	}
	s.calls = append(s.calls, c)
	return s
}

func (s *story) write(path, content string) *story {
	return s.add(call{kind: writeCall, path: path, after: content})
}

func (s *story) edit(path, old, new string) *story {
	return s.add(call{kind: editCall, path: path, old: old, new: new, after: strings.Replace(s.truth[path], old, new, 1)})
}

func (s *story) read(path string) *story {
	return s.add(call{kind: readCall, path: path, after: s.truth[path]})
}

// shell adds a command. What it does to the truth is the caller's to say.
func (s *story) shell(command, output string) *story {
	return s.add(call{kind: shellCall, command: command, output: output})
}

func (s *story) append(path, line string) *story {
	s.truth[path] += line + "\n"
	return s.shell("echo '"+line+"' >> "+path, "")
}

// shortStory has each kind of call, and texts that name other files than their own.
func shortStory() *story {
	return newStory().write("main.py", "import util\nprint('héllo')\n").write("util.py", "x = 1\ny = 2\n").write("notes.md", "one\n").
		edit("util.py", "x = 1\n", "x = 3 # see notes.md\n").write("main.py", "# uses util.py\nprint('€')\n").append("notes.md", "two").read("util.py")
}

// randomStory also has changes that no record shows, and may have a sweeping delete.
func randomStory(random *rand.Rand) *story {
	s := newStory()
	for step := range 8 + random.IntN(12) {
		path, line := fmt.Sprintf("f%d.txt", random.IntN(4)), fmt.Sprint("step ", step)
		lines := slices.Collect(strings.Lines(s.truth[path]))
		switch choice := random.IntN(12); {
		case len(lines) == 0 || choice == 0:
			var content strings.Builder
			for i := range 8 + random.IntN(12) {
				fmt.Fprintf(&content, "%s, line %d.\n", line, i)
			}
			s.write(path, content.String())
		case choice < 4:
			s.edit(path, lines[random.IntN(len(lines))], line+" edited.\n")
		case choice < 6:
			s.append(path, line+" added.")
		case choice == 6:
			s.read(path)
		case choice == 7:
			s.truth[path] += line + " by hand.\n"
			s.read(path)
		case choice == 8:
			s.truth[path] = line + " generated.\n"
			s.shell("generate > "+path, "")
		case choice == 9:
			s.truth[path+".bak"] = s.truth[path]
			s.shell("cp "+path+" "+path+".bak", "")
		default:
			s.shell("rm "+strings.Join(slices.Sorted(maps.Keys(s.truth)), " "), "")
			clear(s.truth)
		}
	}
	return s
}

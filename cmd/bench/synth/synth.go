// Package synth generates home folders of session records from a seed, together with the files that they should give back.
// Line sizes and the mix of calls follow records that people have published.
package synth

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Shape says what to generate.
type Shape struct {
	Agent string
	Seed  uint64
	// Each project has Sessions sessions. The first writes Files files, and each then makes Calls calls on them.
	Projects, Sessions, Files, Calls int
	// One further file has Lines lines, one of them Width bytes long, and is changed Edits times.
	Edits, Lines, Width int
}

// Typical is one project with about a megabyte in each session.
func Typical() Shape {
	return Shape{Agent: "claude", Seed: 1, Projects: 1, Sessions: 10, Files: 60, Calls: 120, Edits: 10, Lines: 300, Width: 80}
}

// The first project is at Root. Its last call deletes it. MainFile is the file that Edits, Lines and Width describe.
const (
	Root     = "/home/dev/src/project0"
	MainFile = "main.go"
)

// recorder writes one session as an agent would.
type recorder interface {
	// begin gives the file's place in the home folder, and its first lines.
	begin() (file, head string)
	prompt(text string)
	// talk is the prose and bookkeeping that surround a call.
	talk(text string)
	write(path, content string)
	read(path string, shown excerpt)
	edit(change change)
	run(command, output string)
}

func recorders() map[string]func(*session) recorder {
	return map[string]func(*session) recorder{
		"claude":   func(s *session) recorder { return claude{s} },
		"codex":    func(s *session) recorder { return codex{s} },
		"copilot":  func(s *session) recorder { return copilot{s} },
		"cursor":   func(s *session) recorder { return cursor{s} },
		"events":   func(s *session) recorder { return events{s} },
		"gemini":   func(s *session) recorder { return gemini{s} },
		"opencode": func(s *session) recorder { return opencode{s} },
		"pi":       func(s *session) recorder { return pi{s} },
		"qwen":     func(s *session) recorder { return qwen{s} },
	}
}

// Agents lists the formats that can be generated.
func Agents() []string { return slices.Sorted(maps.Keys(recorders())) }

// Store is what was generated.
type Store struct {
	Bytes int64
	// Files has the content of the first project just before it was deleted, by relative path.
	Files map[string]string
}

// Generate writes records below the folder home, and overwrites nothing.
func Generate(home string, shape Shape) (Store, error) {
	if recorders()[shape.Agent] == nil {
		return Store{}, fmt.Errorf("unknown agent %q; choose one of %s", shape.Agent, strings.Join(Agents(), ", "))
	}
	if min(shape.Projects, shape.Sessions, shape.Files, shape.Lines) < 1 || min(shape.Calls, shape.Edits, shape.Width) < 0 {
		return Store{}, errors.New("a store needs a project, a session, a file and a line, and no number may be negative")
	}
	var store Store
	for number := range shape.Projects {
		p := newProject(shape, number)
		for i := range shape.Sessions {
			size, err := p.record(home, i)
			if err != nil {
				return Store{}, err
			}
			store.Bytes += size
		}
		if number == 0 {
			store.Files = p.contents()
		}
	}
	return store, nil
}

func (p *project) record(home string, number int) (int64, error) {
	s := &session{root: p.root, random: p.random, clock: &p.clock}
	s.id = s.uuid()
	r := recorders()[p.Agent](s)
	name, head := r.begin()
	name = filepath.Join(home, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return 0, err
	}
	s.out = bufio.NewWriterSize(file, 1<<20)
	if head != "" {
		s.line("%s", head)
	}
	p.work(r, number)
	return s.size, errors.Join(s.out.Flush(), file.Close())
}

// session is what all recorders share.
type session struct {
	id, root string
	random   *rand.Rand
	clock    *time.Time
	out      *bufio.Writer
	size     int64
}

// line leaves errors to out, which keeps the first until it is flushed.
func (s *session) line(format string, args ...any) {
	n, _ := fmt.Fprintf(s.out, format+"\n", args...)
	s.size += int64(n)
}

func (s *session) tick() time.Time {
	*s.clock = s.clock.Add(time.Duration(200+s.random.IntN(4000)) * time.Millisecond)
	return *s.clock
}

func (s *session) now() string { return s.tick().Format("2006-01-02T15:04:05.000Z") }

func (s *session) uuid() string {
	hex := fmt.Sprintf("%016x%016x", s.random.Uint64(), s.random.Uint64())
	return strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")
}

func (s *session) newID(prefix string) string {
	return fmt.Sprintf("%s%016x%08x", prefix, s.random.Uint64(), s.random.Uint32())
}

// slug is the project's path as stores spell it in a folder's name.
func (s *session) slug() string { return strings.ReplaceAll(s.root, "/", "-") }

// quote gives a JSON string.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // fails only on invalid UTF-8
	return string(quoted)
}

// object gives a JSON object of strings from names and values in turn.
func object(members ...string) string {
	var pairs []string
	for pair := range slices.Chunk(members, 2) {
		pairs = append(pairs, quote(pair[0])+":"+quote(pair[1]))
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

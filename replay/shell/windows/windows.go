// Package windows models the everyday forms of PowerShell and cmd. It runs nothing real.
package windows

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// Host is what a command ran on.
type Host struct {
	Disk world.Disk
	Home evidence.Path
	Time evidence.Time
	// Env looks up an environment variable. It may be nil.
	Env func(name string) (string, bool)
	// Outside models any other program. It is called once for each call, in order.
	Outside func(world.Call, world.Disk) world.Reply
}

// Result is what a command did.
type Result struct {
	Effects []world.Effect
	// Calls has every command that ran or may have, cmdlets included.
	Calls []world.Call
	// Dir is where the shell stood at the end.
	Dir evidence.Path
	// Unmodelled says that some change is only covered by doubt or by unknown content.
	Unmodelled bool
}

// Run models a command whose Shell is PowerShell or Cmd.
func Run(run evidence.Run, host Host) Result {
	s := newSession(run, host)
	if run.Script == "" && len(run.Argv) > 0 {
		s.start(run.Argv)
	} else if run.Shell == evidence.Cmd {
		s.batch(run.Script)
	} else {
		s.script(run.Script)
	}
	return s.finish()
}

// Start models a call of powershell, pwsh or cmd from another shell.
func Start(call world.Call, host Host) Result {
	run := evidence.Run{Dir: call.Dir, Exit: call.Exit, Output: call.Output}
	s := newSession(run, host)
	if !call.Alone {
		s.parts = []transcript.Part{{}}
	}
	var argv []string
	for _, arg := range call.Args {
		argv, s.disk.Unsure = append(argv, arg.Value), s.disk.Unsure || !arg.Known
	}
	s.start(argv)
	if !call.Alone {
		s.parts = append(s.parts, transcript.Part{})
	}
	return s.finish()
}

// edition tells Windows PowerShell 5.1 from PowerShell 7, whose default encodings differ.
type edition uint8

const (
	either edition = iota
	desktop
	core
)

const (
	maxSteps   = 200_000
	maxNesting = 100
)

type session struct {
	Host
	Result
	run       evidence.Run
	disk      *journal.Journal
	edition   edition
	variables map[string]value
	folders   []evidence.Path
	// standing is as unproven as any file that has been read.
	standing text.Text
	parts    []transcript.Part
	// last is the final pipeline, for which the recorded exit status speaks. lone says that it is the only one that prints.
	last *node
	lone bool
	// exited says that the script may have ended early.
	exited bool
	// deleting says that the arguments of a delete are being worked out.
	deleting     bool
	steps, depth int
}

func newSession(run evidence.Run, host Host) *session {
	s := &session{Host: host, run: run, disk: journal.New(host.Disk), variables: map[string]value{}}
	s.Dir = run.Dir
	if run.Dir != "" && !run.Dir.Windows() {
		s.edition = core
	}
	s.disk.Unsure = s.printed("ParserError") || s.failed() && !run.Output.Recorded
	return s
}

func (s *session) failed() bool { return s.run.Exit.Known && s.run.Exit.Code != 0 }

func (s *session) printed(messages ...string) bool {
	return slices.ContainsFunc(messages, func(message string) bool {
		return strings.Contains(s.run.Output.Text, message) || strings.Contains(s.run.Output.Tail, message)
	})
}

// among reports whether word is one of the space-separated lower-case words.
func among(word, words string) bool {
	return word != "" && pattern.Listed(words, strings.ToLower(word))
}

func programName(word string) string {
	return strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
}

// start follows a command line that starts one of the two shells.
func (s *session) start(argv []string) {
	program := programName(argv[0])
	at := slices.IndexFunc(argv, func(word string) bool { return among(word, "-command -c /c //c") })
	if at < 0 && program == "powershell" && len(argv) > 1 && !strings.HasPrefix(argv[1], "-") {
		at = 0
	}
	if at < 0 || !among(program, "cmd powershell pwsh") {
		call := world.Call{Dir: s.Dir, Stdin: text.Unknown(), Time: s.Time}
		for _, word := range argv {
			call.Args = append(call.Args, world.Arg{Value: word, Known: true})
		}
		s.giveUp(strings.Join(argv[1:], " "))
		s.Calls = append(s.Calls, call)
		return
	}
	words := slices.Clone(argv[at+1:])
	if program != "cmd" {
		s.edition = map[string]edition{"powershell": desktop, "pwsh": core}[program]
		s.script(strings.Join(words, " "))
		return
	}
	for i, word := range words {
		if len(words) > 1 && strings.Contains(word, " ") {
			words[i] = `"` + word + `"`
		}
	}
	s.batch(strings.Join(words, " "))
}

// giveUp casts doubt on the files that unfollowed text names, and reports any delete in it.
func (s *session) giveUp(source string) {
	s.Unmodelled, s.parts = true, append(s.parts, transcript.Part{})
	for _, word := range strings.FieldsFunc(source, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;|&,(){}<>=", r) }) {
		if among(word, "remove-item rm ri rmdir rd del erase") {
			s.disk.Add(world.RemoveUnknown{Target: word + " …"})
		} else if at := s.locate(word, true); at != "" && s.disk.Stat(at).Kind == world.File {
			s.disk.Add(world.Doubt{Path: at, Why: text.UnknownProgram})
		}
	}
}

// finish adds what the output shows of files, if nothing changed them and no error may be mixed in.
func (s *session) finish() Result {
	s.Effects = s.disk.Effects
	changed := slices.ContainsFunc(s.Effects, journal.IsChange)
	if changed || s.failed() || s.printed("Get-Content:", "Get-Content :", "Set-Location:", "CategoryInfo", "ParserError", "The system cannot find") {
		return s.Result
	}
	out := s.run.Output
	out.Text, out.Tail = plaintext.ToLF(out.Text), plaintext.ToLF(out.Tail)
	for i, stretch := range transcript.Split(out, s.parts, nil, true) {
		if content, ok := s.parts[i].Shape.(transcript.Content); ok && content.Hidden.Has(evidence.TrailingBlanks) && !stretch.Cut {
			stretch.Text = strings.TrimRight(stretch.Text, " \t\n") // printing a whole string adds a line break
		}
		for _, found := range s.parts[i].Findings(stretch) {
			s.Effects = append(s.Effects, world.Observe{Path: found.Path, Fact: found.Fact})
		}
	}
	return s.Result
}

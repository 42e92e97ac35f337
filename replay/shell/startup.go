package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/transcript"
)

// Startup finds out whether one session's shell prints a greeting before each command, as a profile can.
// A greeting would pass for the first lines of a file. No single output reveals it, so a Startup first
// listens to all of the session's commands, and then acts on them in a second replay.
type Startup struct {
	// quiet says that an output began as the model expected, which rules a greeting out.
	quiet bool
	// intruded says that other text stood before a known file, or came from a command that prints nothing.
	intruded bool
	// shared is the lines that open every output, and bare the output of a command that prints nothing.
	shared, bare string
	// subject is the file or program with which the first output began. Unrelated says that another differed in that.
	subject             string
	listened, unrelated bool
	// atStake says that an output began with a file.
	atStake bool

	concluded bool
}

// Conclude ends the listening. It reports whether that has just revealed a greeting, so that the commands must be modelled again.
func (s *Startup) Conclude() (news bool) {
	news = !s.concluded && s.suspected()
	s.concluded = true
	return news
}

func (s *Startup) suspected() bool {
	return !s.quiet && s.atStake && (s.intruded || s.unrelated && s.shared != "")
}

// greeting gives the text that opens every output, if it is proven, and whether there may be any other.
func (s *Startup) greeting() (proven string, unknown bool) {
	switch {
	case !s.concluded || !s.suspected():
		return "", false
	case s.bare != "" && s.bare == s.shared:
		return s.shared, false
	}
	return "", true
}

// throughProfile reports whether a shell was started for the command, with its output on record.
func (t *task) throughProfile() bool {
	posix := t.run.Shell == evidence.Bash || t.run.Shell == evidence.Zsh
	return t.Startup != nil && posix && t.run.Script != "" && t.run.Output.Recorded
}

// dropGreeting takes a proven greeting off the output.
func (t *task) dropGreeting() {
	if t.throughProfile() {
		proven, _ := t.Startup.greeting()
		out := &t.run.Output
		out.Text = out.Text[min(len(proven), len(out.Text)):] // trimming may have taken its last line break
	}
}

// shiftedByGreeting counts the chunks at the start of the output that an unknown greeting may have shifted. Fixed text ends them.
func (p *pass) shiftedByGreeting() int {
	if !p.throughProfile() {
		return 0
	}
	if _, unknown := p.Startup.greeting(); !unknown {
		return 0
	}
	if anchor := slices.IndexFunc(p.terminal.chunks, func(c chunk) bool { return strings.TrimSpace(c.Text) != "" }); anchor >= 0 {
		return anchor
	}
	return len(p.terminal.chunks)
}

// listenForGreeting tells the session's Startup how this command's output began.
func (p *pass) listenForGreeting() {
	s, out := p.Startup, p.run.Output
	if !p.throughProfile() || s.concluded || s.quiet {
		return
	}
	lines := out.Text
	switch {
	case out.Cut:
		lines = plaintext.WholeLines(lines)
	case lines == "":
		s.quiet = true
	case out.Hidden.Has(evidence.TrailingBlanks):
		lines += "\n"
	}
	if lines == "" {
		return
	}
	subject := p.compareOpening(lines)
	if !s.listened {
		s.listened, s.shared, s.subject = true, lines, subject
	}
	s.shared = sharedLines(s.shared, lines)
	s.unrelated = s.unrelated || subject != s.subject
}

// compareOpening holds an output against what the model expects first, and names what that is about.
func (p *pass) compareOpening(output string) (subject string) {
	s, chunks := p.Startup, p.terminal.chunks
	if len(chunks) == 0 {
		if p.run.Exit == success && !p.background {
			s.bare = output
			s.intruded = s.intruded || !p.programs.Within(output)
		}
		return ""
	}
	first := chunks[0]
	expected, independent := first.Text, true
	if content, showsFile := first.Shape.(transcript.Content); showsFile {
		independent = !s.atStake // or else the replay may have its text from an output, greeting and all
		s.atStake, subject = true, string(content.Path)
		if !p.changes() {
			expected, _ = first.predict()
		}
	} else if first.by != nil {
		subject = first.by.name
	}
	if strings.TrimSpace(expected) != "" {
		leads := strings.HasPrefix(output, expected)
		s.quiet = leads && independent
		s.intruded = s.intruded || !leads && len(chunks) == 1 && strings.HasSuffix(output, expected)
	}
	return subject
}

// sharedLines gives the whole lines with which both texts begin.
func sharedLines(a, b string) string {
	end := 0
	for line := range strings.Lines(a) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(b[end:], line) {
			break
		}
		end += len(line)
	}
	return a[:end]
}

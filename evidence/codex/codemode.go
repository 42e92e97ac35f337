package codex

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
)

// decodeScript reads a code-mode call. Where its commands and patches have records of their own,
// only the text that it types and a call that was refused are left to find.
func (c *call) decodeScript() {
	parts := stringsOf(c.output)
	if !c.output.IsString() {
		parts = nil
		for part := range c.output.All() {
			parts = append(parts, part.Get("text").String())
		}
	}
	header := ""
	if len(parts) > 0 {
		header, parts = parts[0], parts[1:]
	}
	items := memoOf(c.setting).items
	if items && header != "" && !strings.HasPrefix(header, "Script failed") && !strings.Contains(c.input, "write_stdin") {
		return
	}
	s := readScript(c.input)
	completed := strings.HasPrefix(header, "Script completed")
	if !completed {
		c.event.Outcome = s.unfinishedOutcome(header, parts)
	}
	if items && header != "" && c.event.Outcome != evidence.Denied {
		c.addTypedOf(s)
		return
	}
	if s.unreadable {
		c.add(evidence.Opaque{Text: c.input})
	}
	replies := make([]reply, len(s.calls))
	if completed {
		s.match(parts, secondsOf(header), replies)
	}
	c.addCalls(s, replies)
}

// unfinishedOutcome is how far a script is known to have got that failed, is still running, or has no output.
func (s *script) unfinishedOutcome(header string, parts []string) evidence.Outcome {
	switch {
	case len(s.calls) != 1:
	case strings.HasPrefix(header, "Script running"):
		return evidence.Success
	case len(parts) > 0 && refusal(strings.TrimPrefix(parts[len(parts)-1], "Script error:\n")).outcome == evidence.Denied:
		return evidence.Denied
	}
	return evidence.Unknown
}

func secondsOf(header string) float64 {
	_, wall, _ := strings.Cut(header, "Wall time ")
	wall, _, _ = strings.Cut(wall, " ")
	seconds, _ := strconv.ParseFloat(wall, 64)
	return seconds
}

// addCalls adds what the script is certain to have called, with the recorded patches in place of the requested ones.
func (c *call) addCalls(s *script, replies []reply) {
	records := c.patches
	mayHaveStopped := len(records) > 0 && c.event.Outcome != evidence.Success
	if len(records) > 0 {
		c.event.Outcome = evidence.Success
	}
	// Unless each request has its record, there is no telling which made which, and all go to the first.
	each := len(records)
	if each == len(slices.DeleteFunc(slices.Clone(s.calls), func(n nestedCall) bool { return !n.patches() })) {
		each = 1
	}
	for i, nested := range s.calls {
		switch {
		case nested.patches() && len(c.patches) > 0:
			n := min(each, len(records))
			c.addRecorded(records[:n])
			records = records[n:]
		case !nested.certain:
		case mayHaveStopped && len(records) == 0:
			c.add(evidence.Opaque{Text: nested.source})
		default:
			c.addNested(nested, replies[i])
		}
	}
	c.addRecorded(records)
}

func (c *call) addRecorded(records []jsontree.Node) {
	for _, record := range records {
		switch changes, _ := c.changesOf(record); recordedOutcome(record) {
		case evidence.Success:
			c.add(changes...)
		case evidence.Partial:
			c.add(evidence.Opaque{Text: strings.ReplaceAll(string(record.Get("changes").Raw()), `\\`, "/")})
		}
	}
}

func (n nestedCall) patches() bool {
	_, _, ok := intercepted(evidence.Run{Script: n.args.member("cmd").text})
	return ok || n.name == "apply_patch"
}

// mayHaveRun reports a call of which nothing tells whether it was made. A patch that is applied leaves a record.
func (n nestedCall) mayHaveRun() bool { return !n.certain && !n.patches() }

func (c *call) addNested(nested nestedCall, r reply) {
	command, workdir := nested.args.member("cmd"), nested.args.member("workdir")
	if nested.name == "shell_command" {
		command = nested.args.member("command")
	}
	switch {
	case nested.name == "write_stdin":
		c.addNestedTyping(nested, nested.args.member("session_id").text)
	case nested.name == "apply_patch" && nested.args.kind == stringValue:
		c.addEnvelope(c.setting.Dir, nested.args.text)
	case command.kind != stringValue:
		c.add(evidence.Opaque{Text: nested.source})
	default:
		run := newRun(c.setting, workdir.text, nested.args.member("shell").text)
		run.Script = command.text
		if workdir.kind != stringValue && workdir.kind != missingValue {
			run.Dir = ""
		}
		if nested.args.member("tty").kind != missingValue {
			r.output = throughTerminal(r.output, nested.args.member("tty").text == "true")
		}
		c.addRun(run, r)
	}
}

func (c *call) addNestedTyping(nested nestedCall, process string) {
	switch chars := nested.args.member("chars"); {
	case chars.kind == stringValue && chars.text != "":
		c.addTyped(process, chars.text)
	case chars.kind != stringValue && chars.kind != missingValue:
		c.add(evidence.Opaque{Text: nested.source})
	}
}

// addTypedOf adds the text that a script types. A shell that the same script started comes first:
// its own record is written only when it ends, and running it twice changes nothing.
func (c *call) addTypedOf(s *script) {
	started := map[int]bool{}
	for _, nested := range s.calls {
		if nested.name != "write_stdin" {
			continue
		}
		if !nested.certain {
			c.event.Outcome = evidence.Unknown
		}
		session := nested.args.member("session_id")
		process := session.text
		if session.kind == sessionValue && opensShell(s.calls[session.call].args.member("cmd").text) {
			process = "script " + strconv.Itoa(session.call)
			if !started[session.call] {
				started[session.call] = true
				c.addNested(s.calls[session.call], reply{process: process})
			}
		}
		c.addNestedTyping(nested, process)
	}
}

func opensShell(command string) bool {
	words := strings.Fields(command)
	return len(words) > 0 && shellNamed(words[0]) != "" &&
		!slices.ContainsFunc(words[1:], func(word string) bool { return !strings.HasPrefix(word, "-") })
}

// match pairs what the script prints with the parts of its output, if they are certain to correspond.
func (s *script) match(parts []string, seconds float64, replies []reply) {
	if s.printsUnknown || len(parts) != len(s.printed) {
		return
	}
	for i, printed := range s.printed {
		text, opens := strings.CutPrefix(parts[i], printed.text)
		text, closes := strings.CutSuffix(text, printed.suffix)
		if !opens || !closes || !printed.fromCall() {
			continue
		}
		switch r := &replies[printed.call]; printed.kind {
		case outputValue:
			// A command that outlasts its wait is answered with its output so far.
			r.output = outputOf(text, false)
			if seconds >= 0.9*s.calls[printed.call].waitSeconds() && !r.exit.Known {
				r.output = unfinished(r.output)
			}
		case exitValue:
			if code, err := strconv.Atoi(text); err == nil {
				r.exit = evidence.Exited(max(code, evidence.SomeFailure))
			}
		case resultValue, encodedValue:
			if result, err := jsontree.Parse([]byte(text)); err == nil && result.Get("output").IsString() && !outputOf(text, false).Cut {
				r.exit, r.output = exitOf(result.Get("exit_code")), outputOf(result.Get("output").String(), false)
				if id := result.Get("session_id"); id.Exists() {
					r.process, r.output = string(id.Raw()), unfinished(r.output)
				}
			}
		}
	}
}

func (n nestedCall) waitSeconds() float64 {
	const usual = 10
	if wait := n.args.member("yield_time_ms"); wait.kind != missingValue {
		milliseconds, _ := strconv.ParseFloat(wait.text, 64)
		return min(milliseconds/1000, usual)
	}
	return usual
}

package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/evidence/rendered"
)

const (
	trimmed = evidence.LeadingBlanks | evidence.TrailingBlanks | evidence.InvalidBytes

	cutLines      rendered.Marker = "\n\n... [# lines truncated] ..."
	cutCharacters rendered.Marker = "\n\n... [# characters truncated] ..."
	cutOutput     rendered.Marker = "\n... [output truncated - #KB removed]"

	resetNotice = "Shell cwd was reset to "
	lostFolder  = "pwd: error retrieving current directory: getcwd: "
)

func (p *report) readCommandMember(name []byte, w *rawjson.Walker) {
	switch string(name) {
	case "stdout":
		p.stdout = w.String()
	case "stderr":
		p.stderr = w.String()
	case "interrupted":
		p.present, p.interrupted = true, w.Bool()
	case "isImage":
		p.image = w.Bool()
	case "returnCodeInterpretation":
		p.exitedOne = w.String() != ""
	case "backgroundTaskId":
		p.task = w.String()
	case "persistedOutputPath":
		p.spill = w.String()
	case "persistedOutputSize":
		p.spillSize = int(w.Int())
	case "staleReadFileStateHint":
		p.staleHint = w.String()
	case "bashEditDiff":
		p.changes = readChanges(w)
	}
}

func (c *call) decodeCommand() {
	run := evidence.Run{Shell: c.shell(), Script: c.input.command, Dir: c.setting.Dir}
	// Between the first versions and the current ones, the escaping came and went.
	run.EscapedBang, run.UnsureBang = c.version.first(), !c.version.first() && !c.version.from(current)
	switch r := &c.result; {
	case !r.present:
	case r.failed:
		c.event.Outcome = c.failedCommand(&run)
	case r.report.present:
		c.reportedCommand(&run)
	default:
		c.renderedCommand(&run)
	}
	if c.input.background || c.name == "Monitor" {
		run.Process = cmp.Or(run.Process, c.name)
	}
	if run.Process != "" {
		run.Exit, run.Output = c.result.backgroundExit, evidence.Output{}
	} else if c.event.Outcome == evidence.Success {
		c.locate(&run)
	}
	c.add(run)
	c.observeStale(c.result.report.staleHint)
}

// shell is the user's login shell. Where no record names it, it is the system's default.
func (c *call) shell() evidence.Shell {
	switch named := memoOf(c.setting).shell; {
	case c.name == "PowerShell":
		return evidence.PowerShell
	case named == "zsh", named != "bash" && evidence.Path("/Users").Contains(c.setting.Dir):
		return evidence.Zsh
	}
	return evidence.Bash
}

// locate compares where the call's row and its result's row put the shell.
func (c *call) locate(run *evidence.Run) {
	if c.result.endDir == run.Dir {
		return
	}
	if hasWord(run.Script, "cd", "pushd", "popd", "source", ".", "rm", "mv", "rmdir", "Set-Location", "Push-Location", "Pop-Location") {
		run.EndDir = c.result.endDir
	} else {
		run.Dir = "" // another call of the same turn moved the shell, before this one or after it
	}
}

func hasWord(script string, words ...string) bool {
	for word := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(" \t\n;|&(", r) }) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

func (c *call) reportedCommand(run *evidence.Run) {
	report := &c.result.report
	run.Exit, run.Process, run.Changes = evidence.Exited(0), report.task, c.fileChanges()
	if report.exitedOne {
		run.Exit = evidence.Exited(1)
	}
	if report.interrupted {
		run.Exit, c.event.Outcome = evidence.Exit{}, evidence.Partial
	}
	switch stderr, _, _ := strings.Cut(report.stderr, resetNotice); {
	case report.image:
	case report.spill != "":
		run.Output = c.spilled(report.spill, report.spillSize, report.stdout)
	case strings.TrimSpace(stderr) != "":
		run.Output = cutShort(strings.TrimPrefix(report.stdout+"\n"+stderr, "\n"), trimmed)
	default:
		run.Output = cutShort(report.stdout, trimmed)
	}
}

// renderedCommand reads a result that holds only what the model was told.
func (c *call) renderedCommand(run *evidence.Run) {
	text := c.result.text()
	// Status 1 of these programs is not recorded as an error.
	if !hasWord(run.Script, "grep", "egrep", "fgrep", "rg", "find", "diff", "test", "[") {
		run.Exit = evidence.Exited(0)
	}
	switch {
	case plaintext.Opens(text, "Command running in background", "Command did not complete within", "Command was manually backgrounded"):
		run.Process = c.name
	case strings.HasPrefix(text, "<persisted-output>"):
		_, file, _ := strings.Cut(text, "saved to: ")
		file = plaintext.FirstLine(file)
		run.Output = c.spilled(file, 0, "")
	case text == "" && isString(c.result.rawText), plaintext.Opens(text, "(Bash completed with no output)", "(PowerShell completed with no output)"):
		run.Output = cutShort("", trimmed)
	case text != "":
		run.Output = cutShort(withoutNotes(text), trimmed)
	}
}

// withoutNotes drops the recorder's remarks from the end of an output.
func withoutNotes(text string) string {
	if rest, ok := strings.CutSuffix(strings.TrimSpace(text), "</system-reminder>"); ok && strings.Contains(rest, "<system-reminder>") {
		text = text[:strings.LastIndex(text, "<system-reminder>")]
	}
	for {
		text = strings.TrimRight(text, " \t\r\n")
		last := strings.LastIndexByte(text, '\n') + 1
		if !plaintext.Opens(text[last:], resetNotice, "[This command modified ") {
			return text
		}
		text = text[:last]
	}
}

// cutShort is an output that may have been cut. What follows a cut is not known to be the real end.
func cutShort(text string, hidden evidence.Hidden) evidence.Output {
	output := rendered.Output(text, hidden, cutLines, cutCharacters, cutOutput)
	output.Tail = ""
	return output
}

// spilled is an output that went to a file. Without that file, only its start is known.
func (c *call) spilled(file string, size int, start string) evidence.Output {
	name, _ := Reader{}.SideName(strings.ReplaceAll(file, `\`, "/"))
	content, ok := c.side(name)
	switch {
	case !ok || size > 0 && size != len(content):
		return evidence.Output{Recorded: true, Text: start, Cut: true, Hidden: trimmed}
	case c.version.from(exactSpills):
		return evidence.Output{Recorded: true, Text: string(content)}
	}
	return cutShort(withoutNotes(string(content)), trimmed)
}

func (c *call) failedCommand(run *evidence.Run) evidence.Outcome {
	text := c.result.text()
	digits, output, coded := rendered.Marker("Exit code #").CutPrefix(text)
	switch {
	case coded:
		code, _ := strconv.Atoi(digits)
		run.Exit, text = evidence.Exited(code), strings.TrimPrefix(output, "\n")
	case c.result.denied || neverStarted(text):
		return evidence.Denied
	case stopped(text):
	case !c.version.from(second):
		run.Exit = evidence.Exited(evidence.SomeFailure)
	default:
		return evidence.Unknown // perhaps a refusal in the user's own words
	}
	if stopped(text) {
		run.Exit = evidence.Exit{}
		return evidence.Partial
	}
	outcome := evidence.Failure
	// The recorder runs pwd only after a command that succeeded.
	if before, after, lost := strings.Cut(text, lostFolder); lost && !strings.Contains(run.Script, "pwd") {
		_, after, _ = strings.Cut(after, "\n")
		run.Exit, outcome, text = evidence.Exited(0), evidence.Success, before+after
		c.result.endDir = run.Dir
	}
	if !coded && text == "Error" {
		text = ""
	}
	run.Output = cutShort(withoutNotes(text), trimmed|evidence.FirstIndent)
	run.Output.ErrorsFirst = !c.version.from(current)
	return outcome
}

func neverStarted(text string) bool {
	line := plaintext.FirstLine(text)
	return plaintext.Opens(text, "<tool_use_error>", "The user doesn't want to", "Permission to use ", "Permission for this ",
		"Claude requested permissions", "This command requires approval", "This Bash command contains", "PreToolUse:") ||
		strings.Contains(line, " was blocked. For security, Claude Code")
}

func stopped(text string) bool {
	return plaintext.Opens(text, "Command timed out", "[Request interrupted", "Command was aborted")
}

// backgroundExit reads the notice that a background command has ended.
func backgroundExit(notice string) evidence.Exit {
	summary := element(notice, "summary")
	for _, marker := range []rendered.Marker{"(exit code #)", "with exit code #"} {
		opening, _, _ := strings.Cut(string(marker), "#")
		if digits, rest, ok := marker.CutPrefix(summary[max(strings.LastIndex(summary, opening), 0):]); ok && rest == "" {
			code, _ := strconv.Atoi(digits)
			return evidence.Exited(code)
		}
	}
	return evidence.Exit{}
}

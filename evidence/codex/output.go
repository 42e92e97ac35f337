package codex

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rendered"
	"example.com/recover/evidence/toolcall"
)

// reply is a tool's answer without its wrapping.
type reply struct {
	outcome evidence.Outcome
	exit    evidence.Exit
	output  evidence.Output
	// process names a command that is still running.
	process string
	// text is the message, or the output with its markers.
	text string
}

const timedOut rendered.Marker = "command timed out after # milliseconds"

// replyOf reads an answer: JSON in a string, a header and then the bytes, or a bare error.
func replyOf(output jsontree.Node) reply {
	if !output.Exists() {
		return reply{outcome: evidence.Unknown}
	}
	text := toolcall.Texts(output)
	if strings.HasPrefix(text, `{"output":`) {
		if wrapped, err := jsontree.Parse([]byte(text)); err == nil {
			return finished(wrapped.Get("output").String(), exitOf(wrapped.Get("metadata", "exit_code")), false)
		}
	}
	header, body, ok := strings.Cut(text, "\nOutput:\n")
	if !ok || !plaintext.Opens(header, "Exit code: ", "Chunk ID: ", "Wall time: ", "Command: ") {
		return refusal(text)
	}
	var exit evidence.Exit
	process, cut := "", false
	for line := range strings.SplitSeq(header, "\n") {
		for _, marker := range []rendered.Marker{"Exit code: #", "Process exited with code #", "Exit code: -#", "Process exited with code -#"} {
			if digits, _, ok := marker.CutPrefix(line); ok {
				code, _ := strconv.Atoi(digits)
				exit = evidence.Exited(code)
			}
		}
		if id, running := strings.CutPrefix(line, "Process running with session ID "); running {
			process = id
		}
		cut = cut || strings.HasPrefix(line, "Total output lines: ")
	}
	if !exit.Known && process == "" && strings.HasPrefix(body, "Exit code: 0\n") { // an intercepted patch is wrapped twice
		_, body, _ = strings.Cut(body, "\nOutput:\n")
		exit = evidence.Exited(0)
	}
	r := finished(body, exit, cut)
	r.process = process
	if process != "" {
		r.output = unfinished(r.output)
	}
	return r
}

func exitOf(code jsontree.Node) evidence.Exit {
	if !code.Exists() {
		return evidence.Exit{}
	}
	return evidence.Exited(max(int(code.Int()), evidence.SomeFailure))
}

// finished is the reply of a command that ran.
func finished(text string, exit evidence.Exit, cut bool) reply {
	r := reply{outcome: evidence.Success, exit: exit, output: outputOf(text, cut), text: text}
	if _, _, stopped := timedOut.Around(text); stopped && exit.Code == 124 {
		return reply{outcome: evidence.Partial, text: text}
	}
	if exit.Code != 0 {
		r.outcome = evidence.Failure
	}
	return r
}

// refusal classes a message that stands in place of an output.
func refusal(text string) reply {
	r := reply{outcome: evidence.Unknown, text: text}
	line := plaintext.FirstLine(text)
	switch {
	case strings.HasPrefix(text, "failed in sandbox"):
		r.outcome, r.exit = evidence.Failure, evidence.Exited(evidence.SomeFailure)
	case plaintext.Opens(text, "aborted", "command timed out") || strings.Contains(text, "\naborted by user"):
		r.outcome = evidence.Partial
	case plaintext.Mentions(line, "rejected", "Rejected", "verification failed", "failed to parse function arguments", "unsupported call",
		"CreateProcess", "write_stdin failed", "approval policy is", "invalid patch", "blocked by"):
		r.outcome = evidence.Denied
	}
	return r
}

// outputOf finds what is missing from an output. One that is said to be cut, with no marker in it, proves nothing.
func outputOf(text string, cut bool) evidence.Output {
	for _, notice := range []rendered.Marker{"Warning: truncated output (original token count: #)\n", "... # bytes omitted ...\n\n", "Total output lines: #\n\n"} {
		if _, rest, ok := notice.CutPrefix(text); ok {
			text, cut = rest, true
		}
	}
	output := rendered.Output(text, evidence.InvalidBytes,
		"…# tokens truncated…", "…# chars truncated…", "…# bytes truncated…", "\n[... omitted # of # lines ...]\n\n",
		"\n[... output truncated to fit # bytes ...]\n", "\n... # bytes omitted ...\n", "\n... command output truncated for persistence ...\n")
	if cut && !output.Cut {
		output.Text, output.Cut = "", true
	}
	return output
}

// unfinished is an output to which more may have been added.
func unfinished(output evidence.Output) evidence.Output {
	output.Cut, output.Tail = true, ""
	return output
}

// fuller picks the record that shows more of one output.
func fuller(a, b evidence.Output) evidence.Output {
	shown := func(o evidence.Output) int { return len(o.Text) + len(o.Tail) }
	if !a.Recorded || b.Recorded && (a.Cut && !b.Cut || (a.Cut == b.Cut || a.Text == "") && shown(b) > shown(a)) {
		return b
	}
	return a
}

// throughTerminal allows for a terminal, which turns each LF into CRLF. Unless it is certain that there was one,
// the text stays as it is.
func throughTerminal(output evidence.Output, certain bool) evidence.Output {
	all := output.Text + output.Tail
	if crlf := strings.Count(all, "\r\n"); !certain && (crlf == 0 || crlf < strings.Count(all, "\n")) {
		return output
	}
	output.Hidden |= evidence.LineEndings
	if certain {
		output.Text, output.Tail = plaintext.ToLF(output.Text), plaintext.ToLF(output.Tail)
	}
	return output
}

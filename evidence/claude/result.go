package claude

import (
	"cmp"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/rawjson"
	"example.com/recover/evidence/rendered"
)

// result gathers a call's result and the later remarks on it.
type result struct {
	present, failed, denied bool
	rawText                 []byte
	// report is the structured result. Sub-agents and the forks of version 1.0 have none.
	report report
	// endDir is where the shell stood when the result was recorded.
	endDir evidence.Path
	// truncated says that a read was cut short, and rewritten that a hook may have changed the file afterwards.
	truncated, rewritten bool
	backgroundExit       evidence.Exit
}

// report holds the members of every built-in tool's structured result that bear on files.
type report struct {
	present bool
	kind    string
	path    string

	file    fileReport
	content []byte
	// original and updated are raw, and not strings where the recorder left them out.
	original, updated []byte
	edit              replacement
	edits             []evidence.Replacement
	hunks             []evidence.Hunk
	staged, stale     bool

	stdout, stderr, task, staleHint string
	interrupted, image, exitedOne   bool
	spill                           string
	spillSize                       int
	changes                         []fileChange

	filenames []string
}

// read takes one part: a whole row, a result block, a structured result, or a sequel.
func (r *result) read(w *rawjson.Walker, setting evidence.Setting) {
	if w.Kind() != '{' {
		r.readSequel(rawjson.Text(w.Raw()))
		return
	}
	var part result
	var direct report
	for name := range w.Object() {
		switch string(name) {
		case "message":
			part.readMessage(w)
		case "toolUseResult":
			for name := range w.Object() {
				part.report.readMember(name, w)
			}
		case "toolDenialKind":
			part.denied = true
		case "tool_use_id":
			part.present = true
		case "is_error":
			part.failed = w.Bool()
		case "hookEvent":
			r.rewritten = true
		case "banner":
			r.truncated = true
		case "prompt":
			r.readSequel(rawjson.Text(w.Raw()))
		default:
			direct.readMember(name, w)
		}
	}
	switch {
	case part.present && part.rawText == nil:
		part.rawText = direct.content
	case !part.present && direct.present:
		part.present, part.report = true, direct
	}
	if part.present && !r.report.present {
		r.present, r.failed, r.denied, r.rawText, r.report, r.endDir = true, part.failed, part.denied, part.rawText, part.report, setting.Dir
	}
}

func (r *result) readSequel(notice string) {
	r.backgroundExit = backgroundExit(notice)
	if !r.backgroundExit.Known {
		r.rewritten = true
	}
}

func (r *result) readMessage(w *rawjson.Walker) {
	for name := range w.Object() {
		if string(name) != "content" {
			continue
		}
		for range w.Array() {
			for name := range w.Object() {
				switch string(name) {
				case "tool_use_id":
					r.present = true
				case "content":
					r.rawText = w.Raw()
				case "is_error":
					r.failed = w.Bool()
				}
			}
		}
	}
}

func (p *report) readMember(name []byte, w *rawjson.Walker) {
	switch string(name) {
	case "type":
		p.kind = w.String()
	case "filePath", "notebook_path":
		p.path = w.String()
	case "file":
		p.present = true
		p.file.read(w)
		p.path = cmp.Or(p.file.path, p.path)
	case "content":
		p.content = w.Raw()
	case "originalFile", "originalFileContents", "original_file":
		p.original = w.Raw()
	case "updated_file":
		p.present, p.updated = true, w.Raw()
	case "edits":
		p.edits = readEdits(w)
	case "structuredPatch":
		p.present = true
		p.hunks, _ = rendered.StructuredPatch(w) // with damaged hunks, only the check on the change is lost
	case "staged":
		p.staged = w.Bool()
	case "staleRecovered":
		p.stale = w.Bool()
	case "filenames":
		p.present, p.filenames = true, w.Strings()
	default:
		p.edit.readMember(name, w)
		p.readCommandMember(name, w)
	}
}

// tool names the tool that gives such a result, for one whose call is lost.
func (p *report) tool() string {
	switch {
	case p.file.path != "":
		return "Read"
	case p.kind == "create" || p.kind == "update":
		return "Write"
	case p.edit.seen || len(p.edits) > 0:
		return "Edit"
	case p.updated != nil:
		return "NotebookEdit"
	case len(p.changes) > 0:
		return "Bash"
	}
	return ""
}

// text is what the model was told.
func (r *result) text() string { return rawjson.Text(r.rawText) }

// refusal is an error's text without its wrapper.
func (r *result) refusal() string { return strings.TrimPrefix(r.text(), "<tool_use_error>") }

// outcome speaks for file tools. Only an edit that did not fit counts as a failure; other errors kept it from running.
func (r *result) outcome() evidence.Outcome {
	switch {
	case !r.present:
		return evidence.Unknown
	case r.report.staged:
		return evidence.Denied
	case !r.failed:
		return evidence.Success
	}
	switch refusal := r.refusal(); {
	case plaintext.Opens(refusal, "String to replace not found", "String not found", "Found ", "File does not exist", "Cannot create new file"):
		return evidence.Failure
	case strings.HasPrefix(refusal, "[Request interrupted"):
		return evidence.Unknown
	}
	return evidence.Denied
}

// isString reports whether a raw value is there, and not null.
func isString(raw []byte) bool { return len(raw) > 0 && raw[0] == '"' }

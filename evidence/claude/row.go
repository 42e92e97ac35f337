package claude

import (
	"example.com/recover/evidence/rawjson"
)

// row is the outline of one record. Its byte slices are parts of the record; those named raw are still JSON.
type row struct {
	kind, subtype, role            []byte
	uuid, time                     []byte
	session, version, cwd, branch  []byte
	mode, toolUseID                []byte
	rawNotice                      []byte
	branchAt, modeAt, textAt, self rawjson.Span
	// native marks a conversation row by members that no other recorder has together.
	native bool
	// synthetic marks a user row that no person typed, and prose a row of text or thinking.
	synthetic, prose bool
	// rawText is the message's content if that is a string, else its first text block's.
	rawText []byte
	blocks  []block
	// reportAt is where the structured result lies, if it says all that its text does.
	reportAt rawjson.Span
	detail   detail
	backups  []backupAt
	// nested is a sub-agent's row within a progress row.
	nested *row
}

// block is a call or a result in a message.
type block struct {
	at       rawjson.Span
	isResult bool
	id, name string
	failed   bool
	// path and command are from a call's input, and addressed says that it names a place or holds code.
	path, command string
	addressed     bool
}

// detail is the attachment, or the data of a progress row.
type detail struct {
	at                 rawjson.Span
	kind               string
	hookEvent, command string
	path, shell        string
	rawPrompt          []byte
}

// backupAt locates one entry of the file history.
type backupAt struct {
	at                       rawjson.Span
	path                     string
	rawName, time, rawParent []byte
	// duringCall marks a file's first backup, which the call that first changes it takes. The others come between turns.
	duringCall bool
}

func (r *row) parse(record []byte) error { return rawjson.Walk(record, r.read) }

func (r *row) read(w *rawjson.Walker) {
	linked, trackingPath := false, ""
	for name := range w.Object() {
		switch string(name) {
		case "parentUuid":
			linked = r.uuid == nil
		case "isSidechain":
			r.native = r.native || linked
		case "userType", "leafUuid":
			r.native = true
		case "type":
			r.kind = w.Word()
		case "subtype":
			r.subtype = w.Word()
		case "uuid":
			r.uuid = w.Word()
		case "timestamp":
			r.time = w.Word()
		case "sessionId":
			r.session = w.Word()
		case "version":
			r.version = w.Word()
		case "cwd":
			r.cwd = w.Raw()
		case "gitBranch":
			r.branchAt = w.Span(func() { r.branch = w.Word() })
		case "permissionMode":
			r.modeAt = w.Span(func() { r.mode = w.Word() })
		case "toolUseID":
			r.toolUseID = w.Word()
		case "isMeta", "isCompactSummary":
			r.synthetic = w.Bool() || r.synthetic
		case "content":
			r.textAt = w.Span(func() { r.rawNotice = w.Raw() })
		case "message":
			r.readMessage(w)
		case "toolUseResult":
			r.locateReport(w)
		case "attachment", "data":
			r.detail.at = w.Span(func() { r.readDetail(w) })
		case "snapshot":
			r.readSnapshot(w)
		case "trackingPath":
			trackingPath = w.String()
		case "backup":
			r.backups = append(r.backups, readBackupAt(w, ""))
		}
	}
	if trackingPath != "" && len(r.backups) == 1 {
		r.backups[0].path = trackingPath
	}
}

func (r *row) readMessage(w *rawjson.Walker) {
	for name := range w.Object() {
		switch {
		case string(name) == "role":
			r.role = w.Word()
		case string(name) != "content":
		case w.Kind() == '"':
			r.textAt = w.Span(func() { r.rawText = w.Raw() })
		default:
			r.textAt = w.Span(func() { r.readBlocks(w) })
		}
	}
}

func (r *row) readBlocks(w *rawjson.Walker) {
	for range w.Array() {
		var b block
		var kind []byte
		b.at = w.Span(func() {
			for name := range w.Object() {
				switch string(name) {
				case "type":
					kind = w.Word()
				case "id", "tool_use_id":
					b.id = w.String()
				case "name":
					b.name = w.String()
				case "is_error":
					b.failed = w.Bool()
				case "input":
					b.readInput(w)
				case "text":
					if r.rawText == nil {
						r.rawText = w.Raw()
					}
				}
			}
		})
		switch string(kind) {
		case "tool_use", "tool_result":
			b.isResult = string(kind) == "tool_result"
			r.blocks = append(r.blocks, b)
		case "text", "thinking":
			r.prose = true
		}
	}
}

func (b *block) readInput(w *rawjson.Walker) {
	for name := range w.Object() {
		switch string(name) {
		case "file_path", "notebook_path", "filePath", "path", "relative_path", "pathInProject":
			b.path, b.addressed = w.String(), true
		case "command":
			b.command, b.addressed = w.String(), true
		case "paths", "source", "destination", "code", "script", "cmd", "patch":
			b.addressed = true
		}
	}
}

// locateReport spares Decode the result's text, which repeats the structured results of file tools and commands.
func (r *row) locateReport(w *rawjson.Walker) {
	enough, ambiguous := false, false
	at := w.Span(func() {
		for name := range w.Object() {
			switch string(name) {
			case "structuredPatch", "interrupted", "file", "updated_file", "filenames":
				enough = true
			case "message":
				ambiguous = true
			}
		}
	})
	if enough && !ambiguous {
		r.reportAt = at
	}
}

func (r *row) readDetail(w *rawjson.Walker) {
	d := &r.detail
	for name := range w.Object() {
		switch string(name) {
		case "type":
			d.kind = w.String()
		case "toolUseID":
			r.toolUseID = w.Word()
		case "hookEvent":
			d.hookEvent = w.String()
		case "command":
			d.command = w.String()
		case "filename":
			d.path = w.String()
		case "prompt":
			d.rawPrompt = w.Raw()
		case "snapshot":
			for name := range w.Object() {
				if string(name) == "shell" {
					d.shell = w.String()
				}
			}
		case "message":
			nested := new(row)
			nested.self, r.nested = w.Span(func() { nested.read(w) }), nested
		}
	}
}

func (r *row) readSnapshot(w *rawjson.Walker) {
	for name := range w.Object() {
		if string(name) == "trackedFileBackups" {
			for path := range w.Object() {
				r.backups = append(r.backups, readBackupAt(w, string(path)))
			}
		}
	}
}

func readBackupAt(w *rawjson.Walker, path string) backupAt {
	b := backupAt{path: path}
	b.at = w.Span(func() {
		for name := range w.Object() {
			switch string(name) {
			case "backupFileName":
				b.rawName = w.Raw()
			case "version":
				b.duringCall = w.Int() == 1
			case "backupTime":
				b.time = w.Word()
			case "realParentDir":
				b.rawParent = w.Raw()
			}
		}
	})
	return b
}

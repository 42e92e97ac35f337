package opencode

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"

	_ "modernc.org/sqlite" // registers the driver

	"example.com/recover/evidence/rawjson"
)

// messageRows names every column that leaves the database. No account, credential, share or permission is among them.
// A prompt comes with the first and the last reply to it, which date the versions in its summary.
const messageRows = `
SELECT m.id, json_object('id', s.id, 'directory', s.directory, 'version', s.version,
	'first', json(` + reply + ` ORDER BY r.time_created, r.id LIMIT 1) END),
	'last', json(` + reply + ` ORDER BY r.time_created DESC, r.id DESC LIMIT 1) END)), m.data, p.data
FROM message m CROSS JOIN session s ON s.id = m.session_id LEFT JOIN part p ON p.message_id = m.id
ORDER BY m.time_created, m.id, p.id`

const reply = `CASE WHEN instr(m.data, '"diffs":[{') THEN (SELECT r.data FROM message r
	WHERE r.session_id = m.session_id AND r.time_created >= m.time_created AND instr(r.data, m.id) AND json_valid(r.data)`

// newerRows are the messages of a second set of tools. They are kept, and reported, but not yet understood.
const newerRows = `
SELECT m.id, json_object('id', s.id, 'directory', s.directory, 'version', s.version), json_object('unread', m.type), m.data
FROM session_message m JOIN session s ON s.id = m.session_id WHERE m.type IN ('assistant', 'shell')
ORDER BY m.time_created, m.id`

// Export writes a line for each message with its parts, oldest first, so that new work only adds lines.
func (Reader) Export(copyPath string, w io.Writer) error {
	// As a URI, since the driver would cut a plain path at a question mark. No private row may spill into a temporary file.
	location := url.URL{Path: filepath.ToSlash(copyPath)}
	db, err := sql.Open("sqlite", "file:"+location.EscapedPath()+"?mode=rw&_pragma=temp_store(memory)")
	if err != nil {
		return err
	}
	defer db.Close()
	out := bufio.NewWriter(w)
	// With this index on the copy, the rows stream out in order and are not sorted in temporary files.
	if _, err = db.Exec(`CREATE INDEX IF NOT EXISTS export_order ON message (time_created, id)`); err == nil {
		err = export(db, messageRows, out)
	}
	if err != nil {
		return fmt.Errorf("not a readable OpenCode database: %w", err)
	}
	var newer bool
	if err := db.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE name = 'session_message'`).Scan(&newer); err != nil {
		return err
	}
	if newer {
		if err := export(db, newerRows, out); err != nil {
			return err
		}
	}
	return out.Flush()
}

// export leaves write errors to out, which keeps the first until it is flushed.
func export(db *sql.DB, query string, out *bufio.Writer) error {
	rows, err := db.Query(query)
	if err != nil {
		return err
	}
	defer rows.Close()
	current, closing := "", ""
	for rows.Next() {
		var id string
		var session, info, part sql.RawBytes
		if err := rows.Scan(&id, &session, &info, &part); err != nil {
			return err
		}
		if id != current || closing == "" {
			fmt.Fprintf(out, `%s{"%s":%s,"info":%s,"parts":[`, closing, sessionMember, session, oneLine(info))
			current, closing = id, "]}\n"
		} else {
			out.WriteByte(',')
		}
		out.Write(oneLine(part))
	}
	out.WriteString(closing)
	return rows.Err()
}

// oneLine keeps a row from spoiling the line around it: what is not JSON becomes a string.
func oneLine(data []byte) []byte {
	if data == nil || bytes.IndexByte(data, '\n') < 0 && rawjson.Walk(data, func(*rawjson.Walker) {}) == nil {
		return data
	}
	var compact bytes.Buffer
	if json.Compact(&compact, data) == nil {
		return compact.Bytes()
	}
	quoted, _ := json.Marshal(string(data)) // a string always encodes
	return quoted
}

package scan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/ledger"
	"example.com/recover/reports/bundle"
)

// leftovers are names that editors, patch tools, shells and file managers leave behind.
// A .git folder counts only in an archive: on disk it is passed over.
var leftovers = []string{
	"*~", "*.sw[nop]", "#*#", ".#*", "*.bak", "*.orig", "*.rej", "*.tmp", "*.temp", "*.tmp.[0-9]*", "core.[0-9]*", "nohup.out", "npm-debug.log*",
	".DS_Store", "._*", "Thumbs.db", ".*_history", ".git", ".recover-partial-*",
}

// name checks the part of a place's name that would be published.
func (s *Scanner) name(place, published string) {
	s.remark(place, published)
	rest := published
	for part := range strings.SplitSeq(published, "/") {
		rest = strings.TrimPrefix(rest, part)
		if slices.ContainsFunc(leftovers, func(pattern string) bool { ok, _ := path.Match(pattern, part); return ok }) {
			s.note(strings.TrimSuffix(place, rest), 0, Leftover, "") // once for a folder, not for each file in it
			return
		}
		rest = strings.TrimPrefix(rest, "/")
	}
}

// nature tells private kinds of file by their first bytes, whatever they are called.
func (s *Scanner) nature(place string, head []byte) {
	has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
	switch trimmed := bytes.TrimLeft(head, "\xef\xbb\xbf \t\r\n"); {
	case ledger.IsLedger(head):
		s.note(place, 0, Ledger, "")
	case bytes.HasPrefix(head, []byte("SQLite format 3\x00")):
		if has("session") && has("message") {
			s.note(place, 0, AgentRecord, "a database of sessions")
		}
	case bytes.HasPrefix(head, []byte(bundle.Signature)):
		s.note(place, 0, Bundle, "")
	case bytes.HasPrefix(head, []byte("{\n  \"root\": ")) && has(`"moment": `) && has(`"tree_digest": `):
		s.note(place, 0, Recovery, "")
	case bytes.HasPrefix(trimmed, []byte("{")), bytes.HasPrefix(trimmed, []byte("[")):
		if i := slices.IndexFunc(s.readers, func(r evidence.Reader) bool { return r.Claim(head) != evidence.NotMine }); i >= 0 {
			s.note(place, 0, AgentRecord, s.readers[i].Agent())
		}
	}
}

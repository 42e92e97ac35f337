package claude

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rawjson"
)

func (x indexer) addBackups() {
	m := memoOf(x.index.Setting)
	seen := evidence.ParseTime(m.newestBackup)
	newest := seen
	for _, b := range x.backups {
		time := evidence.ParseTime(string(b.time))
		if time == 0 || time < seen && string(x.kind) == "file-history-snapshot" {
			continue
		}
		if path := b.resolve(x.index.Setting); path != "" {
			key := backupKey + " " + string(path)
			x.add(evidence.Entry{Role: evidence.Dated, Key: key, Identity: time.String() + " " + key, Time: time, Paths: []evidence.Path{path}}, b.at)
			newest = max(newest, time)
		}
	}
	if newest != seen {
		m.newestBackup = newest.String()
		x.index.Setting.Variant = m.String()
	}
}

// resolve gives the file that was backed up. A relative path starts where the session did, or in the worktree it entered.
func (b backupAt) resolve(setting evidence.Setting) evidence.Path {
	const worktrees = "/.claude/worktrees/"
	path, parent := setting.Workspace.Resolve(b.path), evidence.ParsePath(rawjson.Unquote(b.rawParent))
	switch {
	case b.path == "":
		return ""
	case evidence.ParsePath(b.path) != "":
		return path
	case parent != "" && (path == "" || !strings.HasSuffix(parent.Key(), path.Dir().Key())):
		return parent.Resolve(parent.Resolve(b.path).Base())
	case parent == "" && strings.Count(string(setting.Dir), worktrees) > strings.Count(string(setting.Workspace), worktrees):
		return ""
	}
	return path
}

func (c *call) decodeBackup(path evidence.Path, w *rawjson.Walker) {
	b := readBackupAt(w, "")
	time := evidence.ParseTime(string(b.time))
	switch content, ok := c.side("file-history/" + c.setting.Session + "/" + rawjson.Unquote(b.rawName)); {
	case ok && !b.duringCall:
		c.observe(path, evidence.WholeView(string(content), 0))
	case ok && c.version.from(awaitsBackups):
		c.observe(path, evidence.Backup{Content: string(content), Since: time})
	case ok: // the copy may be from before the call's change or from after it
		c.observe(path, evidence.Digest{Algorithm: evidence.SHA256, Hex: evidence.SHA256.Sum(string(content)), Since: time})
	case b.duringCall: // the call itself says whether the file was there
	case isString(b.rawName):
		c.observe(path, evidence.Exists{})
	case string(b.rawName) == "null":
		c.observe(path, evidence.Absent{})
	}
}

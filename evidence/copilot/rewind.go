package copilot

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/evidence/toolcall"
)

// The rewind store has, for each prompt and each file that it was seen to touch,
// the bytes before the first such call and the hash after the last.
const (
	rewindIndex   = "rewind-file-snapshots/index.json"
	rewindBackups = "rewind-file-snapshots/backups/"
)

// touched gives the files of which the rewind store is sure to have taken note during this call.
// A stale hash, placed after a change that the store missed, would vouch for the text before that change.
func (c *call) touched() []evidence.Path {
	switch {
	case c.Name == "bash":
		return plainTargets(c.Args.Get("command").String(), c.Dir)
	case c.Name == "apply_patch":
		return editedFiles(c.result)
	case c.Kind == toolcall.Changes:
		return []evidence.Path{c.Path}
	}
	return nil
}

// plainTargets gives the words of a script that may be files which it plainly writes.
// The store loses track at a change of folder, in a heredoc and in the background.
func plainTargets(script string, dir evidence.Path) []evidence.Path {
	script, _, _ = strings.Cut(script, "<<")
	if strings.Contains(script+"\n", " &\n") || strings.Contains(script, " & ") {
		return nil
	}
	var targets []evidence.Path
	for command := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		words := strings.Fields(command)
		if slices.ContainsFunc(words, func(word string) bool { return word == "cd" || word == "(cd" || word == "pushd" }) {
			break
		}
		rewrites := plaintext.Opens(strings.TrimSpace(command), "rm ", "touch ", "tee ", "sed -i", "perl -pi", "gofmt -w ", "git checkout -- ")
		for i := 1; i < len(words); i++ {
			if rewrites || words[i-1] == ">" || words[i-1] == ">>" {
				targets = append(targets, dir.Resolve(words[i]))
			}
		}
	}
	return targets
}

// images gives what the rewind store shows of the files before and after a call that began at start.
func images(setting evidence.Setting, touched []evidence.Path, side evidence.SideFiles, start evidence.Time) (before, after []evidence.Action) {
	if len(touched) == 0 {
		return nil, nil
	}
	index, _ := side(setting.Session + "/" + rewindIndex)
	notes := notesOf(setting)
	snapshot := snapshotOf(index, notes.Get(promptID))
	for _, path := range touched {
		file := fileOf(snapshot, path)
		if backup := file.Get("preimage", "backupFile"); backup.IsString() {
			if content, ok := side(rewindBackups + backup.String()); ok && file.Get("preimage", "contentHash").Is(evidence.SHA256.Sum(string(content))) {
				fact := evidence.Backup{Content: string(content), Since: evidence.ParseTime(notes.Get(promptTime))}
				before = append(before, evidence.Observe{Path: path, Fact: fact})
			}
		}
		if hash := file.Get("postimage", "contentHash").String(); len(hash) == 2*sha256.Size && start != 0 {
			after = append(after, evidence.Observe{Path: path, Fact: evidence.Digest{Algorithm: evidence.SHA256, Hex: hash, Since: start}})
		}
	}
	return before, after
}

// snapshotOf gives the stretch of the index from a prompt's event to the next one's.
// It is found by search, since parsing a long session's index for each call would take quadratic time.
func snapshotOf(index []byte, prompt string) []byte {
	_, rest, _ := bytes.Cut(index, []byte(`"`+prompt+`"`))
	snapshot, _, _ := bytes.Cut(rest, []byte(`"eventId"`))
	if prompt == "" {
		return nil
	}
	return snapshot
}

// fileOf finds a file's entry by its key, which is the start of the hash of its path as the system spells it.
func fileOf(snapshot []byte, path evidence.Path) jsontree.Node {
	spelled := string(path)
	if path.Windows() {
		spelled = strings.ReplaceAll(spelled, "/", `\`)
	}
	_, entry, _ := bytes.Cut(snapshot, []byte(`"`+evidence.SHA256.Sum(spelled)[:32]+`":`))
	return jsontree.Head(entry)
}

// Package gemini reads the sessions and checkpoints of Gemini CLI.
package gemini

import (
	"bytes"
	"path"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/jsontree"
	"example.com/recover/evidence/toolcall"
)

// Reader implements evidence.Reader.
type Reader struct{}

func (Reader) Agent() string { return "gemini" }
func (Reader) Revision() int { return 1 }

func (Reader) Stores(user evidence.User) []evidence.Store {
	return []evidence.Store{{
		Dir: path.Join(toolcall.Folder(user, "GEMINI_CLI_HOME", ""), ".gemini"),
		Files: []string{
			"tmp/*/chats/**/*.{json,jsonl,jsonl.unreadable-*}", "tmp/*/checkpoints/*.json",
			"tmp/*/" + rootFile, "tmp/*/tool-outputs/*/*.txt",
		},
		GitDirs: []string{"history/*/.git"},
	}}
}

const rootFile = ".project_root"

func (Reader) SideName(file string) (string, bool) {
	return toolcall.SideName(file, "*/"+rootFile, "tool-outputs/session-*/*.txt")
}

func (Reader) Claim(head []byte) evidence.Framing {
	first := jsontree.Head(head)
	session := first.Get("sessionId").Exists() && first.Get("projectHash").Exists()
	switch opening := first.First().Name(); {
	case session && first.Get("messages").Exists():
		return evidence.Document
	case session, opening == "$set", opening == "id" && (first.Get("type").Is("user") || first.Get("type").Is("gemini")) && first.Any("content", "toolCalls").Exists():
		// A message comes first if the header is damaged.
		return evidence.Lines
	case opening == "clientHistory", opening == "history" && first.Get("history").First().Get("type").Exists():
		return evidence.Document
	}
	return evidence.NotMine
}

// Begin finds the project, which no record names, and a checkpoint's time, which only its file name gives.
func (Reader) Begin(file string, side evidence.SideFiles) evidence.Setting {
	var setting evidence.Setting
	for _, pattern := range []string{"*/chats/*", "*/chats/*/*", "*/checkpoints/*"} {
		if tail, ok := toolcall.Tail(file, pattern); ok && setting.Workspace == "" {
			project, _, _ := strings.Cut(tail, "/")
			root, _ := side(project + "/" + rootFile)
			setting.Workspace = evidence.ParsePath(string(bytes.TrimSpace(root)))
		}
	}
	setting.Variant = path.Base(file)
	return setting
}

// Harmless knows the lines that only repeat calls or results.
func (Reader) Harmless(damaged []byte) bool {
	record := jsontree.Head(damaged)
	return record.Get("type").Is("user") || record.Any("$patch", "$rewindTo").Exists() || record.Get("$set", "lastUpdated").Exists()
}

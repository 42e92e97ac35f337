// Package bundle writes, checks and opens the private bundle: a BagIt bag (RFC 8493) for an auditor.
//
// Every string in its plain files passes the redactor, and none of them holds a file's content, a prompt or
// a command's output. Those travel only in data/content.tar.zst.age, encrypted.
//
// Every release must open every earlier format. Fields may be added within a format; nothing else may change.
package bundle

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"example.com/recover/evidence"
	"example.com/recover/evidence/redact"
	"example.com/recover/ledger"
	"example.com/recover/replay"
	"example.com/recover/reports"
	"example.com/recover/reports/tree"
)

const format = 1

// The bag's files. Their names are fixed, since BagIt tools disagree on how to escape unusual ones.
const (
	declarationFile = "bagit.txt"
	infoFile        = "bag-info.txt"
	manifestFile    = "manifest-sha256.txt"
	tagManifestFile = "tagmanifest-sha256.txt"
	indexFile       = "data/bundle.json"
	coverageFile    = "data/coverage.json"
	logFile         = "data/replay.jsonl"
	eventsFile      = "data/events.jsonl"
	contentFile     = "data/content.tar.zst.age"
)

// Signature is how a bundle's bag-info.txt starts.
const Signature = "Bag-Software-Agent: recover\n"

// Index is data/bundle.json.
type Index struct {
	Format int `json:"format"`
	Seal
	Root      evidence.Path    `json:"root"`
	Content   bool             `json:"content"`
	Sources   []Source         `json:"sources"`
	Problems  []ledger.Problem `json:"problems"`
	Incidents []Incident       `json:"incidents"`
}

// Source is a record file or a side file that the recovery rests on.
type Source struct {
	Origin  string `json:"origin"`
	Side    bool   `json:"side,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Version string `json:"version,omitempty"`
	Session string `json:"session,omitempty"`
	Size    int64  `json:"size"`
	SHA256  string `json:"sha256"`
}

// Incident is a call that destroyed work.
type Incident struct {
	ID   string              `json:"id"`
	Kind replay.IncidentKind `json:"kind"`
	reports.Origin
	// Command is cut before any text that it writes.
	Command  string          `json:"command,omitempty"`
	Dir      evidence.Path   `json:"dir,omitempty"`
	Targets  []evidence.Path `json:"targets,omitempty"`
	Paths    []string        `json:"paths,omitempty"`
	Lines    int             `json:"lines"`
	Possible bool            `json:"possible,omitempty"`
}

// Seal ties a public report to its bundle. The ID is a hash of the salt and of each file's sum and label:
// with the bundle it can be checked, and without the salt it confirms no guess.
type Seal struct {
	ID         string `json:"id"`
	Salt       string `json:"salt"`
	TreeDigest string `json:"tree_digest"`
}

// NewSeal gives the same seal for the same recovery from the same ledger, whose secret this is.
func NewSeal(secret []byte, result *replay.Result) Seal {
	return sealOf(secret, reports.NewCoverage(result, tree.Rules{}))
}

func sealOf(secret []byte, coverage *reports.Coverage) Seal {
	mac := hmac.New(sha256.New, secret)
	fmt.Fprintf(mac, "bundle %q %s", coverage.Root.Key(), coverage.TreeDigest)
	salt := hex.EncodeToString(mac.Sum(nil))
	return Seal{idOf(salt, coverage), salt, coverage.TreeDigest}
}

func idOf(salt string, coverage *reports.Coverage) string {
	hash := sha256.New()
	io.WriteString(hash, salt+"\n"+coverage.TreeDigest+"\n")
	for _, file := range coverage.Files {
		fmt.Fprintf(hash, "%s %s %s\n", file.Status, file.Confidence, file.SHA256)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Summary says what was written.
type Summary struct {
	ID      string `json:"id"`
	Path    string `json:"path"`
	Sources int    `json:"sources"`
	Events  int    `json:"events"`
	Files   int    `json:"files"`
	Content bool   `json:"content"`
	// Redacted counts the values that were hidden in the plain files.
	Redacted redact.Counts `json:"redacted"`
	// InWorkTree says that the bundle lies in a git work tree, where it could be committed.
	InWorkTree bool `json:"in_work_tree"`
}

package gitobj

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/recover/evidence"
)

// Commit is what a commit object says.
type Commit struct {
	Tree    string
	Parents []string
	// Time is the committer's, in whole seconds.
	Time    evidence.Time
	Message string
}

// ParseCommit reads a commit.
func ParseCommit(object Object) (Commit, bool) {
	if object.Kind != KindCommit {
		return Commit{}, false
	}
	header, message, _ := strings.Cut(object.Data, "\n\n")
	commit := Commit{Message: message}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "tree":
			commit.Tree = value
		case key == "parent" && IsID(value):
			commit.Parents = append(commit.Parents, value)
		case key == "committer":
			commit.Time = SignatureTime(value)
		}
	}
	return commit, IsID(commit.Tree)
}

// SignatureTime reads the time from "Name <address> seconds zone".
func SignatureTime(signature string) evidence.Time {
	stamp, _, _ := strings.Cut(strings.TrimSpace(signature[strings.LastIndexByte(signature, '>')+1:]), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 40)
	return evidence.Time(seconds * 1000)
}

// Object builds the commit's object, with identity, as "Name <address>", for both author and committer.
func (c Commit) Object(identity string) Object {
	var data strings.Builder
	fmt.Fprintf(&data, "tree %s\n", c.Tree)
	for _, parent := range c.Parents {
		fmt.Fprintf(&data, "parent %s\n", parent)
	}
	fmt.Fprintf(&data, "author %[1]s %[2]d +0000\ncommitter %[1]s %[2]d +0000\n\n%[3]s", identity, max(c.Time/1000, 0), c.Message)
	return Object{KindCommit, data.String()}
}

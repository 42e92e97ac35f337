// Package gitobj names, reads and writes git's objects. It does no I/O.
//
// An id is always 40 hexadecimal digits in lower case.
package gitobj

import (
	"crypto/sha1"
	"encoding/hex"
	"io"
	"strconv"
	"strings"
)

// Kind is an object's type.
type Kind string

const (
	KindBlob   Kind = "blob"
	KindTree   Kind = "tree"
	KindCommit Kind = "commit"
	KindTag    Kind = "tag"
)

// IDLength and MinPrefix are the lengths of a whole id and of the shortest abbreviation that git accepts.
const (
	IDLength  = 2 * sha1.Size
	MinPrefix = 4
)

// Object is one object, without its header.
type Object struct {
	Kind Kind
	Data string
}

// Blob is the object for a file's content.
func Blob(content string) Object { return Object{KindBlob, content} }

// ID hashes the object.
func (o Object) ID() string {
	hash := sha1.New()
	io.WriteString(hash, string(o.Kind)+" "+strconv.Itoa(len(o.Data))+"\x00")
	io.WriteString(hash, o.Data)
	return hex.EncodeToString(hash.Sum(nil))
}

// IsPrefix reports whether s is an id or an abbreviation of one.
func IsPrefix(s string) bool {
	return MinPrefix <= len(s) && len(s) <= IDLength && strings.Trim(s, "0123456789abcdef") == ""
}

// IsID reports whether s is a whole id.
func IsID(s string) bool { return len(s) == IDLength && IsPrefix(s) }

// Source gives objects by id. What it returns hashes to the id that was asked for.
type Source interface {
	Object(id string) (Object, bool)
	// Expand gives the id of the only object that starts with prefix.
	Expand(prefix string) (string, bool)
}

// Peel follows annotated tags to the commit that id stands for.
func Peel(source Source, id string) (string, Commit, bool) {
	for {
		object, ok := source.Object(id)
		if !ok || object.Kind != KindTag {
			commit, ok := ParseCommit(object)
			return id, commit, ok
		}
		id, _, _ = strings.Cut(strings.TrimPrefix(object.Data, "object "), "\n")
	}
}

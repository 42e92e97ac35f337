package evidence

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
)

// Algorithm names a way to hash a file.
type Algorithm string

const (
	SHA256  Algorithm = "sha256"
	SHA512  Algorithm = "sha512"
	SHA1    Algorithm = "sha1"
	MD5     Algorithm = "md5"
	GitBlob Algorithm = "git-blob"
)

// Sum is the hash of content in hex, or "" for an algorithm that is not known.
func (a Algorithm) Sum(content string) string {
	var h hash.Hash
	switch a {
	case SHA256:
		h = sha256.New()
	case SHA512:
		h = sha512.New()
	case MD5:
		h = md5.New()
	case SHA1:
		h = sha1.New()
	case GitBlob:
		h = sha1.New()
		fmt.Fprintf(h, "blob %d\x00", len(content))
	default:
		return ""
	}
	io.WriteString(h, content)
	return hex.EncodeToString(h.Sum(nil))
}

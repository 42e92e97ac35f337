package gitobj

import (
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// Mode is what a tree entry is.
type Mode uint32

const (
	Folder     Mode = 0o40000
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Link       Mode = 0o120000
	Submodule  Mode = 0o160000
)

// ParseMode reads a mode in octal. Old repositories hold other permissions, which git reads as these.
func ParseMode(octal string) (Mode, bool) {
	bits, err := strconv.ParseUint(octal, 8, 32)
	switch kind := Mode(bits & 0o170000); {
	case err != nil:
		return 0, false
	case kind == Folder || kind == Link || kind == Submodule:
		return kind, true
	case bits&0o100 != 0:
		return Executable, kind == 0o100000
	default:
		return Regular, kind == 0o100000
	}
}

// IsFile reports whether the entry is a regular file, executable or not.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// Entry is one name in a tree.
type Entry struct {
	Name string
	Mode Mode
	ID   string
}

// ParseTree reads a tree. It leaves out names that git would refuse to check out, such as ".." and ".git".
func ParseTree(object Object) ([]Entry, bool) {
	var entries []Entry
	for data := object.Data; data != ""; {
		octal, rest, _ := strings.Cut(data, " ")
		name, rest, _ := strings.Cut(rest, "\x00")
		mode, ok := ParseMode(octal)
		if !ok || len(rest) < sha1.Size {
			return nil, false
		}
		if ValidName(name) {
			entries = append(entries, Entry{name, mode, hex.EncodeToString([]byte(rest[:sha1.Size]))})
		}
		data = rest[sha1.Size:]
	}
	return entries, object.Kind == KindTree
}

// ValidName reports whether a tree may hold name.
func ValidName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.EqualFold(name, ".git") && !strings.ContainsAny(name, "/\x00")
}

// Tree builds the object for entries, which it sorts.
func Tree(entries []Entry) Object {
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.sortKey(), b.sortKey()) })
	var data []byte
	for _, entry := range entries {
		data = strconv.AppendUint(data, uint64(entry.Mode), 8)
		data = append(data, " "+entry.Name+"\x00"...)
		data, _ = hex.AppendDecode(data, []byte(entry.ID))
	}
	return Object{KindTree, string(data)}
}

func (e Entry) sortKey() string {
	if e.Mode == Folder {
		return e.Name + "/"
	}
	return e.Name
}

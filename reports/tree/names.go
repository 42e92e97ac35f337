// Package tree puts recovered files on disk: into a new output folder, or back into a project.
// Recorded paths are untrusted, so every write goes through an os.Root and none replaces a file.
package tree

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxElement leaves room for a twin's number within the 255 bytes that file systems allow.
	maxElement = 247
	maxPath    = 900
)

// Rules are what a file system demands of names. The zero value is a POSIX one.
type Rules struct {
	// FoldsCase says that names which differ only in case or Unicode form are one name.
	FoldsCase bool
	// Windows forbids <>:"|?*, a final dot or space, and device names.
	Windows bool
}

// Names gives each path a distinct, legal name below one folder. A path keeps its own name if it can;
// of two that collide, a folder wins over a file, and then the earlier over the later.
func (r Rules) Names(paths []string) []string {
	names := make([]string, len(paths))
	taken := make(map[string]bool, len(paths))
	folders := make(map[string]string)
	for i, recorded := range paths {
		folder, base := path.Split(r.legalPath(recorded))
		names[i] = r.claimFolder(folder, folders, taken) + base
	}
	order := make([]int, 0, len(paths))
	for _, escaped := range []bool{false, true} {
		for i := range paths {
			if (names[i] != paths[i]) == escaped {
				order = append(order, i)
			}
		}
	}
	order = slices.DeleteFunc(order, func(i int) bool { return r.claim(names[i], taken) })
	twins := make(map[string]int)
	for _, i := range order {
		for wanted, claimed := names[i], false; !claimed; claimed = r.claim(names[i], taken) {
			twins[r.key(wanted)]++
			names[i] = withSuffix(wanted, fmt.Sprintf("~%d", twins[r.key(wanted)]+1))
		}
	}
	return names
}

// claimFolder returns the one spelling of a folder, with its final slash, and reserves it and its parents.
func (r Rules) claimFolder(folder string, spellings map[string]string, taken map[string]bool) string {
	if folder == "" {
		return ""
	}
	name := folder[:len(folder)-1]
	key := r.key(name)
	if !taken[key] {
		parent, base := path.Split(name)
		spellings[key], taken[key] = r.claimFolder(parent, spellings, taken)+base+"/", true
	}
	return spellings[key]
}

func (r Rules) claim(name string, taken map[string]bool) bool {
	key := r.key(name)
	free := !taken[key]
	taken[key] = true
	return free
}

func (r Rules) key(name string) string {
	if r.FoldsCase {
		return norm.NFD.String(strings.ToLower(strings.ToUpper(name)))
	}
	return name
}

func (r Rules) legalPath(recorded string) string {
	elements := strings.Split(recorded, "/")
	for i, element := range elements {
		elements[i] = r.legalElement(element)
	}
	legal := strings.Join(elements, "/")
	if len(legal) > maxPath {
		return "%long/" + shortHash(recorded) + "/" + elements[len(elements)-1]
	}
	return legal
}

// legalElement writes each offending byte as %XX.
func (r Rules) legalElement(element string) string {
	special := element == "." || element == ".." || isGit(element) || r.Windows && isDevice(element)
	var legal strings.Builder
	for i, char := range element {
		_, size := utf8.DecodeRuneInString(element[i:])
		offends := i == 0 && special || char == utf8.RuneError && size == 1 || char == '\\' || unicode.IsControl(char) ||
			r.Windows && (strings.ContainsRune(`<>:"|?*`, char) || i == len(element)-1 && (char == '.' || char == ' '))
		if !offends {
			legal.WriteRune(char)
			continue
		}
		for _, b := range []byte(element[i : i+size]) {
			fmt.Fprintf(&legal, "%%%02X", b)
		}
	}
	name := cmp.Or(legal.String(), "%")
	if len(name) > maxElement {
		ext := extension(name)
		return strings.ToValidUTF8(name[:maxElement-len(ext)-20], "") + "~" + shortHash(element) + ext
	}
	return name
}

// isGit recognises every spelling that some file system takes for ".git", where a file could make git run code.
func isGit(element string) bool {
	element, _, _ = strings.Cut(element, ":")
	visible := strings.Map(func(char rune) rune {
		if char >= utf8.RuneSelf && unicode.Is(unicode.Cf, char) {
			return -1
		}
		return char
	}, element)
	visible = strings.TrimRight(visible, ". ")
	return strings.EqualFold(visible, ".git") || strings.EqualFold(visible, "git~1")
}

func isDevice(element string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(element), ".")
	switch stem = strings.TrimRight(stem, " "); stem {
	case "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$":
		return true
	}
	return (strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT")) &&
		utf8.RuneCountInString(stem) == 4 && strings.ContainsAny(stem[3:], "0123456789¹²³")
}

func extension(name string) string {
	if ext := path.Ext(name); len(ext) <= 16 && ext != path.Base(name) {
		return ext
	}
	return ""
}

func withSuffix(name, suffix string) string {
	ext := extension(name)
	return strings.TrimSuffix(name, ext) + suffix + ext
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}

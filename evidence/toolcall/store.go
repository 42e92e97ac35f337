package toolcall

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"example.com/recover/evidence"
)

// Folder is the folder that an environment variable names, or else the usual one below the user's home.
func Folder(user evidence.User, variable, usual string) string {
	return cmp.Or(filepath.ToSlash(user.Getenv(variable)), path.Join(user.Home, usual))
}

// Tail gives the last elements of a path if they match a pattern of as many, in the syntax of path.Match.
// The path may be a recorded one, with backslashes.
func Tail(file, pattern string) (tail string, ok bool) {
	file = strings.ReplaceAll(file, `\`, "/")
	at := len(file)
	for range strings.Count(pattern, "/") + 1 {
		if at < 0 {
			return "", false
		}
		at = strings.LastIndexByte(file[:at], '/')
	}
	ok, _ = path.Match(pattern, file[at+1:]) // the patterns are constants
	return file[at+1:], ok
}

// SideName names a side file by the tail of its path that matches one of the patterns.
func SideName(file string, patterns ...string) (name string, ok bool) {
	for _, pattern := range patterns {
		name, ok = Tail(file, pattern)
		if ok {
			return name, true
		}
	}
	return "", false
}

// Spilled is the text of the side file that a record names by its path.
func Spilled(reader evidence.Reader, side evidence.SideFiles, recorded string) (text string, ok bool) {
	name, ok := reader.SideName(recorded)
	if !ok {
		return "", false
	}
	content, ok := side(name)
	return string(content), ok
}

package world

import (
	"strings"

	"example.com/recover/evidence"
)

const maxLinks = 40

// Locate gives the path that name leads to from dir, which holds no link itself. A link at the end is followed only if asked.
// The path is unknown if the name is empty, if dir is needed and unknown, or if the links loop.
func Locate(disk Disk, dir evidence.Path, name string, followLast bool) evidence.Path {
	switch {
	case name == "":
		return ""
	case dir.Windows() || name[0] != '/' && dir == "":
		return dir.Resolve(name)
	}
	for links, rest := 0, name; ; {
		if strings.HasPrefix(rest, "/") {
			dir = "/"
		}
		var step string
		step, rest, _ = strings.Cut(strings.TrimLeft(rest, "/"), "/")
		rest = strings.TrimLeft(rest, "/")
		next := Child(dir, step)
		if len(next) > len(dir) && (followLast || rest != "") {
			if entry := disk.Stat(next); entry.Kind == Link {
				if links++; links > maxLinks || entry.Target == "" {
					return ""
				}
				rest = entry.Target + "/" + rest
				continue
			}
		}
		if dir = next; rest == "" {
			return dir
		}
	}
}

// Child is the path of one name in a folder.
func Child(folder evidence.Path, name string) evidence.Path {
	switch {
	case name == "" || name == "." || folder == "":
		return folder
	case name == "..":
		return folder.Dir()
	case strings.HasSuffix(string(folder), "/"):
		return folder + evidence.Path(name)
	}
	return folder + "/" + evidence.Path(name)
}

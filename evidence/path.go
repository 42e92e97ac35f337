package evidence

import (
	"net/url"
	"path"
	"strings"
)

// Path is a cleaned, absolute path on the recording machine, with forward slashes:
// "/home/a", "C:/Users/a" or "//host/share/a". The empty Path is unknown.
// It may come from another system, so it never passes through path/filepath.
type Path string

// ParsePath cleans an absolute POSIX path, Windows path or file URL. Anything else is unknown.
func ParsePath(recorded string) Path {
	if rest, ok := strings.CutPrefix(recorded, "file://"); ok {
		recorded = fromFileURL(rest)
	}
	if rest, ok := strings.CutPrefix(recorded, `\\?\`); ok {
		recorded = rest
		if strings.HasPrefix(rest, `UNC\`) {
			recorded = `\` + rest[len("UNC"):]
		}
	}
	switch {
	case hasDrive(recorded):
		return Path(strings.ToUpper(recorded[:2]) + path.Clean("/"+slashed(recorded[2:])))
	case strings.HasPrefix(recorded, `\\`):
		return Path("/" + path.Clean(slashed(recorded)))
	case strings.HasPrefix(recorded, "/"):
		return Path(path.Clean(recorded))
	}
	return ""
}

func fromFileURL(rest string) string {
	if unescaped, err := url.PathUnescape(rest); err == nil {
		rest = unescaped
	}
	rest = strings.TrimPrefix(rest, "localhost")
	if !strings.HasPrefix(rest, "/") {
		if hasDrive(rest) {
			return rest
		}
		return `\\` + rest
	}
	if hasDrive(rest[1:]) {
		return rest[1:]
	}
	return rest
}

func hasDrive(s string) bool {
	return len(s) >= 2 && s[1] == ':' && isLetter(s[0]) && (len(s) == 2 || s[2] == '/' || s[2] == '\\')
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func slashed(s string) string { return strings.ReplaceAll(s, `\`, "/") }

// Windows reports whether p has a drive letter or is a network path. Such paths ignore case.
func (p Path) Windows() bool { return hasDrive(string(p)) || strings.HasPrefix(string(p), "//") }

// volume is the part of p that ".." cannot leave, without its slash.
func (p Path) volume() string {
	switch {
	case hasDrive(string(p)):
		return string(p[:2])
	case p.Windows():
		return "/"
	}
	return ""
}

// Resolve returns the path that name means in the folder p. It is unknown if name is relative and p is unknown.
func (p Path) Resolve(name string) Path {
	if p.Windows() {
		if strings.HasPrefix(name, "//") {
			return ParsePath(`\\` + name[2:])
		}
		if drive := strings.TrimPrefix(name, "/"); drive != name && drive != "" && hasDrive(drive[:1]+":"+drive[1:]) {
			return ParsePath(drive[:1] + ":" + drive[1:]) // Git Bash spells C:\ as /c/
		}
	}
	if absolute := ParsePath(name); p == "" || absolute.Windows() || absolute != "" && !p.Windows() {
		return absolute
	}
	if p.Windows() {
		name = slashed(name)
	}
	volume := p.volume()
	if strings.HasPrefix(name, "/") {
		return Path(volume + path.Clean(name))
	}
	return Path(volume + path.Join(string(p[len(volume):]), name))
}

// Dir is the folder that holds p. The root of a volume is its own folder.
func (p Path) Dir() Path {
	top := min(len(p.volume())+1, len(p))
	return p[:max(strings.LastIndexByte(string(p), '/'), top)]
}

// Base is the last element of p.
func (p Path) Base() string { return string(p[strings.LastIndexByte(string(p), '/')+1:]) }

// Key is equal for two spellings of one path.
func (p Path) Key() string {
	if p.Windows() {
		return strings.ToLower(string(p))
	}
	return string(p)
}

// Rel returns inner relative to p, "." for p itself, and false if p does not hold it.
func (p Path) Rel(inner Path) (string, bool) {
	folder := strings.TrimSuffix(string(p), "/")
	if p == "" || inner == "" || len(inner) < len(folder) {
		return "", false
	}
	head, rest := string(inner[:len(folder)]), string(inner[len(folder):])
	switch {
	case head != folder && !(p.Windows() && strings.EqualFold(head, folder)):
		return "", false
	case rest == "" || rest == "/":
		return ".", true
	case rest[0] != '/':
		return "", false
	}
	return rest[1:], true
}

// Contains reports whether inner is p or lies below it.
func (p Path) Contains(inner Path) bool {
	_, ok := p.Rel(inner)
	return ok
}

// Home guesses the home folder that holds p from the usual layouts. It is unknown elsewhere.
func (p Path) Home() Path {
	if Path("/root").Contains(p) {
		return "/root"
	}
	volume := p.volume()
	for _, homes := range []string{"/home", "/Users", "/var/home"} {
		parent := Path(volume + homes)
		if rel, ok := parent.Rel(p); ok && rel != "." {
			user, _, _ := strings.Cut(rel, "/")
			return p[:len(parent)+1+len(user)]
		}
	}
	return ""
}

// Mapping says that the folder Old and the folder New are one place.
type Mapping struct{ Old, New Path }

package transcript

import (
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/rendered"
)

// Names resolves the file names that a program prints. It gives no path for a name that could not be one of them.
type Names func(name string) evidence.Path

// Matches is the output of grep -n or rg -n.
type Matches struct {
	// Path is the one file searched, if lines do not name theirs.
	Path  evidence.Path
	Names Names
	// Context says that lines around a match are shown too, with "-" in place of ":".
	Context bool
	Hidden  evidence.Hidden
}

func (m Matches) read(s Stretch, _ Window) []Finding {
	var found []Finding
	var runs rendered.Runs
	name, path := "", m.Path
	flush := func() {
		for _, view := range runs.End() {
			if path != "" {
				found = append(found, Finding{path, view})
			}
		}
		runs = rendered.Runs{}
	}
	s.eachLine(func(line string, hidden evidence.Hidden) {
		if m.Path == "" {
			file, rest, ok := m.cutName(line, name)
			if !ok {
				return
			}
			line = rest
			if file != name {
				flush()
				name, path = file, m.Names(file)
			}
		}
		if number, rest, ok := cutLineNumber(line, m.Context); ok {
			runs.Add(number, rest+"\n", hidden|m.Hidden|evidence.FinalNewline)
		}
	})
	flush()
	return found
}

// cutName takes the file's name off a line. A context line counts only after a match in the same file.
func (m Matches) cutName(line, current string) (name, rest string, ok bool) {
	if rest, ok := strings.CutPrefix(line, current+"-"); ok && m.Context && current != "" {
		if _, _, ok := cutLineNumber(rest, true); ok {
			return current, rest, !strings.Contains(rest, ":") || m.Names(line[:strings.IndexByte(line, ':')]) == ""
		}
	}
	drive := 0
	if len(line) > 2 && line[1] == ':' && (line[2] == '/' || line[2] == '\\') {
		drive = 2
	}
	colon := drive + strings.IndexByte(line[drive:], ':')
	if colon <= drive {
		return "", "", false
	}
	_, _, ok = cutLineNumber(line[colon+1:], false)
	return line[:colon], line[colon+1:], ok
}

func cutLineNumber(line string, context bool) (number int, rest string, ok bool) {
	rest = strings.TrimLeft(line, "0123456789")
	number, err := strconv.Atoi(line[:len(line)-len(rest)])
	if err != nil || number < 1 || rest == "" || rest[0] != ':' && (rest[0] != '-' || !context) {
		return 0, "", false
	}
	return number, rest[1:], true
}

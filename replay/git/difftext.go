package git

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/evidence/plaintext"
)

// filePatch is one file's part of a diff in git's format.
type filePatch struct {
	// name is as printed, without its prefix. It is empty if the header cannot be read.
	name, renamedFrom string
	// oldID and newID are abbreviated; each is empty if it is not shown or the file is absent.
	oldID, newID     string
	created, deleted bool
	mode             gitobj.Mode
	hunks            []hunk
}

// hunk is a hunk's lines, each with its prefix and without its line break.
type hunk struct {
	oldStart, newStart int
	body               []string
	// whole says that the body has as many lines as the header counts.
	whole bool
}

var hunkHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)
})

// parsePatches picks the diffs out of some output. Each hunk ends where its counts say, whatever follows it.
func parsePatches(output string) []filePatch {
	const start = "diff --git "
	if !strings.Contains(output, start) {
		return nil
	}
	var patches []filePatch
	all := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	for len(all) > 0 {
		names, ok := strings.CutPrefix(strings.TrimSuffix(all[0], "\r"), start)
		if all = all[1:]; !ok {
			continue
		}
		p := filePatch{name: nameInHeader(names)}
		for len(all) > 0 && p.readHeader(strings.TrimSuffix(all[0], "\r")) {
			all = all[1:]
		}
		for len(all) > 0 && strings.HasPrefix(all[0], "@@ ") {
			var h hunk
			h, all = parseHunk(all)
			if p.hunks = append(p.hunks, h); !h.whole {
				break
			}
		}
		patches = append(patches, p)
	}
	return patches
}

// nameInHeader reads "a/NAME b/NAME". A rename has its names on lines of their own.
func nameInHeader(names string) string {
	half := len(names) / 2
	if len(names) < len("a/x b/x") || names[half] != ' ' {
		return ""
	}
	quote := names[:len(names)-len(strings.TrimPrefix(names, `"`))]
	a, aOK := strings.CutPrefix(names[:half], quote+"a/")
	b, bOK := strings.CutPrefix(names[half+1:], quote+"b/")
	if !aOK || !bOK || a != b {
		return ""
	}
	return quote + a
}

func (p *filePatch) readHeader(line string) bool {
	fields := strings.Fields(line)
	switch {
	case len(fields) < 2:
		return false
	case fields[0] == "index":
		oldID, newID, _ := strings.Cut(fields[1], "..")
		p.oldID, p.newID = shownID(oldID), shownID(newID)
		if len(fields) == 3 {
			p.mode, _ = gitobj.ParseMode(fields[2])
		}
	case fields[0] == "new" || fields[0] == "deleted":
		p.created, p.deleted = fields[0] == "new" && fields[1] == "file", fields[0] == "deleted"
		p.mode, _ = gitobj.ParseMode(fields[len(fields)-1])
	case len(fields) > 2 && fields[1] == "to" && hasWord("rename copy", fields[0]):
		_, p.name, _ = strings.Cut(line, " to ")
	case strings.HasPrefix(line, "rename from "):
		p.renamedFrom = strings.TrimPrefix(line, "rename from ")
	default:
		return hasWord("old copy similarity dissimilarity --- +++", fields[0])
	}
	return true
}

func shownID(id string) string {
	if len(id) < minShownID || !gitobj.IsPrefix(id) || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

func parseHunk(all []string) (hunk, []string) {
	match := hunkHeader().FindStringSubmatch(all[0])
	if all = all[1:]; match == nil {
		return hunk{}, all
	}
	var numbers [4]int
	for i := range numbers {
		if numbers[i] = 1; match[i+1] != "" {
			numbers[i], _ = strconv.Atoi(match[i+1])
		}
	}
	oldLeft, newLeft, size := numbers[1], numbers[3], 0
	for ; size < len(all); size++ {
		switch line := all[size]; {
		case strings.HasPrefix(line, `\ `) && size > 0:
		case (line == "" || line[0] == ' ') && oldLeft > 0 && newLeft > 0:
			oldLeft, newLeft = oldLeft-1, newLeft-1
		case strings.HasPrefix(line, "-") && oldLeft > 0:
			oldLeft--
		case strings.HasPrefix(line, "+") && newLeft > 0:
			newLeft--
		default:
			return hunk{numbers[0], numbers[2], all[:size], oldLeft+newLeft == 0}, all[size:]
		}
	}
	return hunk{numbers[0], numbers[2], all[:size], oldLeft+newLeft == 0}, nil
}

// across applies the hunks to one side's content to give the other's. It takes context from the content, not from the
// hunks, so that what a recorder trimmed does not matter; the caller checks the result against its id.
func (p filePatch) across(content string, backwards bool, ending string) string {
	var out strings.Builder
	number := 1
	take := func() string {
		line := content
		if end := strings.IndexByte(content, '\n'); end >= 0 {
			line = content[:end+1]
		}
		content, number = content[len(line):], number+1
		return line
	}
	for _, h := range p.hunks {
		sides := evidence.NewHunk(h.oldStart, h.newStart, h.body)
		first, adds, drops := sides.OldFirst, "+", "-"
		if backwards {
			first, adds, drops = sides.NewFirst, "-", "+"
		}
		for number < first && content != "" {
			out.WriteString(take())
		}
		for i, line := range h.body {
			switch {
			case strings.HasPrefix(line, adds):
				if out.WriteString(line[1:]); i+1 == len(h.body) || !strings.HasPrefix(h.body[i+1], `\`) {
					out.WriteString(ending)
				}
			case strings.HasPrefix(line, drops):
				take()
			case !strings.HasPrefix(line, `\`):
				out.WriteString(take())
			}
		}
	}
	return out.String() + content
}

// derive gives the content with the wanted id, if the patch leads to it from the other side's.
func (p filePatch) derive(content string, backwards bool, id string) (string, bool) {
	for _, ending := range []string{"\n", "\r\n"} {
		if result := p.across(content, backwards, ending); sameID(gitobj.Blob(result).ID(), id) {
			return result, true
		}
	}
	return "", false
}

// fits guards against an object that only happens to share an abbreviated id: each added line must be in it.
func (p filePatch) fits(content string) bool {
	held := lineFrequencies(content)
	for _, h := range p.hunks {
		for _, line := range h.body {
			if added, ok := strings.CutPrefix(line, "+"); ok && plaintext.IsASCII(added) {
				if added = strings.Join(strings.Fields(added), ""); added != "" && held[added] == 0 {
					return false
				}
			}
		}
	}
	return true
}

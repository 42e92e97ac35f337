package git

import "strings"

// listing is what git status printed.
type listing struct {
	items  []item
	branch string
	// whole says that the text has its own start and end, as only the long format does.
	whole bool
	// hidesUntracked says that untracked files were left out.
	hidesUntracked bool
}

// item is one path in the two columns of the short format, with its name as printed.
type item struct {
	index, work byte
	name, from  string
}

// wasTracked reports whether other shows that HEAD has the path of it.
func (it item) wasTracked(other item) bool {
	return other.from == it.name || other.index == 'D' && other.name == it.name
}

func isShortStatus(line string) bool {
	if len(line) < 4 || line[2] != ' ' || line[3] == ' ' {
		return false
	}
	x, y := line[0], line[1]
	return x == y && (x == '?' || x == '!') || line[:2] != "  " && strings.IndexByte(" MTADRCU", x) >= 0 && strings.IndexByte(" MTADRCU", y) >= 0
}

// parseShortStatus picks the lines of the short format out of some output.
func parseShortStatus(output string) listing {
	var found listing
	first := true
	for line := range lines(output) {
		if first && len(line) > 2 && line[1] == ' ' && line[2] != ' ' {
			line = " " + line // the recorder trimmed the output
		}
		first = false
		if header, ok := strings.CutPrefix(line, "## "); ok && len(found.items) == 0 && found.branch == "" {
			header, _, _ = strings.Cut(strings.TrimPrefix(header, "No commits yet on "), "...")
			if !strings.Contains(header, " ") {
				found.branch = header
			}
		} else if isShortStatus(line) {
			next := item{index: line[0], work: line[1], name: line[3:]}
			if from, to, ok := strings.Cut(next.name, " -> "); ok && strings.ContainsAny(line[:2], "RC") {
				next.from, next.name = from, to
			}
			if strings.HasPrefix(next.name, `"`) || !strings.Contains(next.name, " ") { // git quotes a name with a space
				found.items = append(found.items, next)
			}
		}
	}
	return found
}

// parseLongStatus reads the long format. It reports false unless the output holds exactly one.
func parseLongStatus(output string) (listing, bool) {
	var found listing
	section, starts := "", 0
	places := map[string]int{}
	for line := range lines(output) {
		switch {
		case strings.HasPrefix(line, "On branch "):
			found.branch = line[len("On branch "):]
			starts++
		case strings.HasPrefix(line, "HEAD detached "), strings.HasPrefix(line, "Not currently on any"), strings.Contains(line, "rebase in progress; onto "):
			starts++
		case starts == 0:
		case strings.HasPrefix(line, "Untracked files not listed"), strings.HasPrefix(line, "nothing to commit (use -u"):
			found.hidesUntracked, found.whole = true, true
		case strings.HasPrefix(line, "nothing to commit"), strings.HasPrefix(line, "nothing added to commit"), strings.HasPrefix(line, "no changes added"):
			section, found.whole = "", true
		case strings.HasPrefix(line, "  ("):
		case !strings.HasPrefix(line, "\t"):
			section = line
		default:
			if next, ok := longItem(section, line[1:]); ok {
				found.add(next, places)
			}
		}
	}
	return found, starts == 1
}

// add joins the two lines of a file that has both staged and unstaged changes.
func (l *listing) add(next item, places map[string]int) {
	if at, ok := places[next.name]; ok && next.index == ' ' {
		l.items[at].work = next.work
		return
	}
	places[next.name] = len(l.items)
	l.items = append(l.items, next)
}

func longItem(section, line string) (item, bool) {
	if section == "Untracked files:" {
		return item{index: '?', work: '?', name: line}, line != ""
	}
	label, name, _ := strings.Cut(line, ":")
	next := item{name: strings.TrimLeft(name, " ")}
	code, labelled := map[string]byte{"modified": 'M', "new file": 'A', "deleted": 'D', "renamed": 'R', "copied": 'C', "typechange": 'T'}[label]
	if from, to, ok := strings.Cut(next.name, " -> "); ok && (code == 'R' || code == 'C') {
		next.from, next.name = from, to
	}
	switch section {
	case "Changes to be committed:":
		next.index, next.work = code, ' '
	case "Changes not staged for commit:":
		next.index, next.work = ' ', code
	case "Unmerged paths:":
		next.index, next.work, labelled = 'U', 'U', true
	default:
		return item{}, false
	}
	submodule := strings.HasSuffix(name, " content)") || strings.HasSuffix(name, "(new commits)")
	return next, labelled && next.name != "" && !submodule
}

package git

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// lines gives each line without its ending.
func lines(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(s) {
			if !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// stretches is the recorded output on each side of any cut, without the lines that the cut broke.
func (r *run) stretches() (head, tail string) {
	output := r.call.Output
	if !output.Cut {
		return output.Text, ""
	}
	_, tail, _ = strings.Cut(output.Tail, "\n")
	return output.Text[:strings.LastIndexByte(output.Text, '\n')+1], tail
}

// outputLines gives the whole lines of the output, which may be shared with other programs.
func (r *run) outputLines() iter.Seq[string] {
	head, tail := r.stretches()
	return lines(head + tail)
}

// printed reports whether a line of the output starts with any of the prefixes.
func (r *run) printed(prefixes ...string) bool {
	for _, stretch := range [...]string{r.call.Output.Text, r.call.Output.Tail} {
		for _, prefix := range prefixes {
			if strings.HasPrefix(stretch, prefix) || strings.Contains(stretch, "\n"+prefix) {
				return true
			}
		}
	}
	return false
}

// slippedThrough reports whether the event's output has a line that only this call can have printed, even past a filter.
func (r *run) slippedThrough(prints func(sibling) bool, isSign func(line string) bool) bool {
	if found, _ := r.siblings(prints); len(found) != 1 || r.call.Maybe {
		return false
	}
	for _, action := range r.event.Actions {
		command, _ := action.(evidence.Run)
		if slices.ContainsFunc(strings.Split(command.Output.Text+command.Output.Tail, "\n"), isSign) {
			return true
		}
	}
	return false
}

// mentions reports whether the output holds the last element of a path anywhere.
func (r *run) mentions(path string) bool { return holdsName(r.call.Output.Text, path) }

func holdsName(s, path string) bool {
	return strings.Contains(s, path[strings.LastIndexByte(path, '/')+1:])
}

// sibling is a git command in the script of the current event.
type sibling struct {
	verb, args string
	// filter is the program that it is piped into, if any.
	filter string
}

var (
	gitCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bgit(?:\.exe)?(?:\s+(?:-[Cc]\s+(?:"[^"]*"|'[^']*'|\S+)|--\S+))*\s+([a-z-]+)((?:[^;&|\n]|&[0-9])*)(?:\|\s*([^|\s]+))?`)
	})
	loop = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(?:do|xargs|foreach)\b|\(\)\s*\{`) })
)

// siblings lists the git commands of the current event that may print what is wanted, this one among them.
// It reports false if the script does not tell.
func (r *run) siblings(prints func(sibling) bool) ([]sibling, bool) {
	if r.event == nil {
		return nil, false
	}
	var found []sibling
	for _, action := range r.event.Actions {
		command, ok := action.(evidence.Run)
		if !ok {
			continue
		}
		script := command.Script + strings.Join(command.Argv, " ")
		if loop().MatchString(script) {
			return nil, false
		}
		for _, match := range gitCommand().FindAllStringSubmatch(script, -1) {
			if s := (sibling{match[1], match[2], match[3]}); prints(s) {
				found = append(found, s)
			}
		}
	}
	return found, len(found) > 0
}

// owns reports whether the lines of some shape in the output can only be this call's, and whether all of its are there.
func (r *run) owns(prints func(sibling) bool) (mine, all bool) {
	output := r.call.Output
	if !output.Recorded || r.call.Maybe {
		return false, false
	}
	all = !output.Cut && !r.printed("fatal: ")
	if r.call.Alone {
		return true, all
	}
	found, _ := r.siblings(prints)
	return len(found) == 1, len(found) == 1 && all && found[0].filter == "" && !strings.Contains(found[0].args, ">")
}

// ownsShape reports whether this call prints lines of some shape, and no other can have.
func (r *run) ownsShape(prints func(sibling) bool) bool {
	self := sibling{verb: r.verb}
	for _, arg := range r.call.Args {
		self.args += " " + arg.Value
	}
	mine, _ := r.owns(prints)
	return mine && prints(self)
}

// verbIs selects siblings by their verb.
func verbIs(verbs string) func(sibling) bool {
	return func(s sibling) bool { return hasWord(verbs, s.verb) }
}

// unquote reads a path as git prints it: in double quotes with C escapes, if it has unusual characters.
func unquote(name string) (string, bool) {
	if !strings.HasPrefix(name, `"`) {
		return name, name != ""
	}
	name, err := strconv.Unquote(name)
	return name, err == nil && name != ""
}

// printedPath reads a printed path that starts from the command's folder or, with fromTop, from the top.
func (r *run) printedPath(name string, fromTop bool) (string, bool) {
	name, ok := unquote(name)
	if !ok || strings.ContainsAny(name, "\x00\x1b\uFFFD") || name[0] == '/' || r.call.Output.Hidden.Has(evidence.CodePage) && !plaintext.IsASCII(name) {
		return "", false
	}
	from := r.dir
	if fromTop {
		from = r.top
		if !r.located && !r.fitsTop(name) {
			return "", false
		}
	}
	path, inside := r.rel(from.Resolve("./" + name))
	return path, inside && path != ""
}

// fitsTop checks a path from the top against the known files, while the top is only assumed.
func (r *run) fitsTop(name string) bool {
	knownFrom := func(top evidence.Path) bool {
		at := top.Resolve("./" + name)
		return r.root.Contains(at) && !r.disk.Read(at).IsUnknown()
	}
	if r.dir != r.top && knownFrom(r.dir) {
		return false
	}
	if knownFrom(r.top) {
		return true
	}
	for top := r.top.Dir(); r.main && top != top.Dir(); top = top.Dir() {
		if knownFrom(top) {
			r.learnTop(top)
			return false
		}
	}
	return r.dir == r.top
}

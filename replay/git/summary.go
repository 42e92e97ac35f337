package git

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
)

// stat is one file's line in a summary of a diff.
type stat struct {
	path string
	// growth is the lines added less the lines removed, if measured.
	growth   int
	measured bool
}

var (
	statLine    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ ?(\S.*?) +\| +(?:(\d+)(?: (\+*)(-*))?|Bin.*)$`) })
	numstatLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+)\t(\d+)\t(.+)$`) })
	totalLine   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ ?(\d+) files? changed(?:, (\d+) insertions?\(\+\))?(?:, (\d+) deletions?\(-\))?`)
	})
)

// diffstat reads --stat and --numstat lines. It reports whether they are all there, each with a whole name.
func (r *run) diffstat(output iter.Seq[string]) ([]stat, bool) {
	var stats []stat
	total, totals := 0, 0
	for line := range output {
		var s stat
		var name string
		if match := statLine().FindStringSubmatch(line); match != nil {
			name, s.growth = match[1], len(match[3])-len(match[4])
			s.measured = strconv.Itoa(len(match[3])+len(match[4])) == match[2]
		} else if match := numstatLine().FindStringSubmatch(line); match != nil {
			added, _ := strconv.Atoi(match[1])
			removed, _ := strconv.Atoi(match[2])
			name, s.growth, s.measured = match[3], added-removed, true
		} else if match := totalLine().FindStringSubmatch(line); match != nil {
			totals++
			total, _ = strconv.Atoi(match[1])
		}
		if path, ok := r.statPath(name); ok {
			s.path = path
			stats = append(stats, s)
		}
	}
	return stats, totals == 1 && total == len(stats)
}

// statPath also reads a name that was shortened to fit, if only one file of the index ends that way.
func (r *run) statPath(name string) (string, bool) {
	ending, shortened := strings.CutPrefix(name, "...")
	if strings.Contains(name, " => ") {
		return "", false
	}
	if !shortened {
		return r.printedPath(name, true)
	}
	found := ""
	for _, e := range r.index.entries {
		if strings.HasSuffix(e.path, ending) {
			if found != "" {
				return "", false
			}
			found = e.path
		}
	}
	return found, found != "" && !r.index.open()
}

func printsSummaries(s sibling) bool {
	return hasWord("merge pull", s.verb) || strings.Contains(s.args, "stat") || strings.Contains(s.args, "--name-")
}

// namedFiles reads the files from a summary of any kind.
func (r *run) namedFiles(output iter.Seq[string], args arguments) []stat {
	stats, _ := r.diffstat(output)
	for line := range output {
		kind, name, tabbed := strings.Cut(line, "\t")
		if tabbed && args.has("--name-status") && (kind == "M" || r.verb != "diff") {
			line, _, _ = strings.Cut(name, "\t")
		} else if !args.has("--name-only") || !r.call.Alone && r.verb == "diff" {
			continue
		}
		if path, ok := r.printedPath(line, true); ok {
			stats = append(stats, stat{path: path})
		}
	}
	return stats
}

// readSummary checks the files that a diff's summary names against the replay.
func (r *run) readSummary(c comparison, args arguments) {
	if mine, _ := r.owns(printsSummaries); !mine {
		return
	}
	for _, s := range r.namedFiles(r.outputLines(), args) {
		old := c.old.at(s.path)
		growth, counted := r.growth(old, r.onDisk(s.path))
		miscounted := s.measured && counted && old.blob != nil && r.headHolds() && growth != s.growth
		if c.spec.matches(s.path) && (r.unchangedFrom(old) || miscounted) {
			r.doubt(s.path, text.Superseded)
		}
	}
}

// texts gives the entries' content, if all of it is proven text that git compares by lines. An absent file is empty.
func (r *run) texts(entries ...entry) ([]string, bool) {
	texts := make([]string, len(entries))
	for i, e := range entries {
		data, exact := r.read(e.blob).Exact()
		if e.maybe || e.blob != nil && (!exact || strings.Contains(data, "\x00") || r.conversionOf(e.path) == filtered) {
			return nil, false
		}
		texts[i] = data
	}
	return texts, true
}

// growth is how many more lines fresh has than old.
func (r *run) growth(old, fresh entry) (int, bool) {
	if v, plain := r.texts(old, fresh); plain {
		return plaintext.CountLines(v[1]) - plaintext.CountLines(v[0]), true
	}
	return 0, false
}

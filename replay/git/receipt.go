package git

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var (
	commitLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\[(\S+|detached HEAD)( \(root-commit\))? ([0-9a-f]{7,40})\] ?(.*)$`)
	})
	hookOutput = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)files were modified|lint-staged|applying modifications|reformatted|^fixing |prettier|--fix|--write|fmt\b|formatt(ing|ed)|fixed \d+`)
	})
)

// receipt is what git commit prints.
type receipt struct {
	shownCommit
	branch string
	// changed is the number of files, or 0 if it is not shown; the other two count lines.
	changed, inserted, deleted int
	created                    []entry
}

// miscounted gives the changed files, if the lines that git counted cannot be those of their changes.
// A hook that rewrites files in silence leaves no other trace.
func (r *run) miscounted(shown receipt, parent, files tree) (counted []entry) {
	var growth, fewest, most int
	var creates, removes bool
	partial := parent.open()
	for old, fresh := range r.changes(parent, files) {
		if slices.ContainsFunc(shown.created, func(e entry) bool { return e.path == old.path }) {
			old = entry{path: old.path}
		}
		v, plain := r.texts(old, fresh)
		if !plain {
			partial = true
			continue
		}
		before, after := v[0], v[1]
		low, _ := insertionBounds(withoutCR(before), withoutCR(after)) // git may convert line endings, or not
		_, high := insertionBounds(before, after)
		counted, growth, fewest, most = append(counted, fresh), growth+plaintext.CountLines(after)-plaintext.CountLines(before), fewest+low, most+high
		creates, removes = creates || old.blob == nil, removes || fresh.blob == nil
	}
	complete := shown.changed == len(counted) || !partial && shown.changed < len(counted)
	mayRename := creates && removes
	if complete && (shown.inserted-shown.deleted != growth || !mayRename && (shown.inserted < fewest || shown.inserted > most)) {
		return counted
	}
	return nil
}

// reformatted casts doubt on the files that a commit hook was given, and returns their entries with that doubt.
func (r *run) reformatted(given []entry) []entry {
	var doubted []entry
	for _, e := range given {
		if e.blob != nil && e.blob != unknownFile {
			r.emit(world.Doubt{Path: r.abs(e.path), Why: text.Formatter, KeepsForm: true})
			e.blob = &blob{content: r.read(e.blob).Doubted(text.Formatter), loaded: true, fromDisk: true}
			doubted = append(doubted, e)
		}
	}
	return doubted
}

// hookRewrote looks for signs of a rewriting hook in what comes before git's own lines.
func (r *run) hookRewrote(message string) bool {
	for line := range r.outputLines() {
		if commitLine().MatchString(line) {
			return false
		}
		passed := strings.HasSuffix(line, "Passed") || strings.HasSuffix(line, "Skipped")
		if !passed && hookOutput().MatchString(line) && !isShortStatus(line) && !r.quotesMessage(line, message) {
			return true
		}
	}
	return false
}

func (r *run) quotesMessage(line, message string) bool {
	id, subject, _ := strings.Cut(line, " ")
	return gitobj.IsPrefix(id) || subject != "" && strings.Contains(message, subject)
}

// receipt finds this commit's lines in the output. If several commits share it, the subject tells them apart.
func (r *run) receipt(message string) (found receipt, ok bool) {
	subject := (&commit{Commit: gitobj.Commit{Message: message}}).subject()
	mine, _ := r.owns(verbIs("commit cherry-pick revert rebase merge"))
	for line := range r.outputLines() {
		if ok && !strings.HasPrefix(line, " ") {
			break
		}
		if ok {
			r.readSummaryLine(line, &found)
		} else if match := commitLine().FindStringSubmatch(line); match != nil && !r.seenBefore(match[3]) {
			ok = mine || subject != "" && strings.Join(strings.Fields(match[4]), " ") == subject
			found = receipt{shownCommit: shownCommit{match[3], match[4]}, branch: strings.TrimPrefix(match[1], "detached HEAD")}
		}
	}
	if !ok {
		return receipt{}, false
	}
	return found, true
}

func (r *run) seenBefore(id string) bool {
	return sameID(r.head.id, id) || slices.ContainsFunc(r.made, func(c *commit) bool { return sameID(c.id, id) })
}

func (r *run) readSummaryLine(line string, into *receipt) {
	if match := totalLine().FindStringSubmatch(line); match != nil {
		into.changed, _ = strconv.Atoi(match[1])
		into.inserted, _ = strconv.Atoi(match[2])
		into.deleted, _ = strconv.Atoi(match[3])
	}
	rest, created := strings.CutPrefix(line, " create mode ")
	octal, name, _ := strings.Cut(rest, " ")
	mode, valid := gitobj.ParseMode(octal)
	if !created || !valid {
		return
	}
	if path, ok := r.printedPath(name, true); ok {
		into.created = append(into.created, entry{path: path, mode: mode})
	}
}

// confirmCreated takes in the files that a commit says it added.
func (r *run) confirmCreated(created []entry) {
	for i, e := range created {
		if created[i].blob = r.index.at(e.path).blob; created[i].blob != nil && created[i].blob != unknownFile {
			continue
		}
		if created[i].blob = blobOf(text.Unknown()); e.mode.IsFile() && r.disk.Stat(r.abs(e.path)).Kind == world.Unknown {
			r.observe(e.path, evidence.Exists{})
		}
	}
	r.index = r.index.with(created...)
}

// confirmLacking takes in that HEAD does not have the files that a commit on top of it adds.
func (r *run) confirmLacking(created []entry) {
	var lacking []entry
	for _, e := range created {
		if !r.head.stored && r.headFiles().at(e.path).maybe {
			lacking = append(lacking, entry{path: e.path})
		}
	}
	r.reviseHeadFiles(lacking...)
}

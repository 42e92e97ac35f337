package git

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
)

// Options of git diff that leave the meaning of its output alone, and those that ask for a summary.
const (
	plainDiff = "-p --patch -u -U --unified --no-color --color --no-ext-diff --no-textconv --full-index --abbrev --binary -a --text " +
		"--minimal --patience --histogram --diff-algorithm -M --find-renames --no-renames --exit-code --diff-filter --cached --staged --summary --shortstat"
	summaries = "--stat --numstat --name-only --name-status"
)

// comparison is the two sides of a git diff.
type comparison struct {
	old  tree
	spec pathspec
	// fromIndex says that old is the index; toIndex, that the new side is, and not the work tree.
	fromIndex, toIndex bool
}

func (r *run) diff(args arguments) {
	if !args.only(plainDiff+" "+summaries) || args.has("--color") && args.value("--color") != "never" {
		return
	}
	words := args.words()
	c := comparison{old: r.index, fromIndex: true, toIndex: args.has("--cached --staged")}
	if c.toIndex {
		c.old, c.fromIndex = r.headFiles(), false
	}
	if len(args.operands) > 0 && (args.dashes || !words[0].Known || r.isRevision(words[0].Value)) {
		between := len(args.operands) > 1 && (args.dashes || !words[1].Known || r.isRevision(words[1].Value))
		if between || !words[0].Known || strings.ContainsAny(words[0].Value, ":!") || strings.Contains(words[0].Value, "..") {
			r.readPatches()
			return
		}
		c.old, c.fromIndex, words = r.treeOf(words[0]), false, words[1:]
	}
	var understood bool
	if c.spec, understood = r.pathspec(words); !understood {
		r.readPatches()
		return
	}
	if !r.call.Output.Recorded {
		r.saveDiff(c, args)
		return
	}
	if args.has(summaries) && !c.toIndex {
		r.readSummary(c, args)
	}
	if !args.has(summaries) || args.has("-p --patch -u") {
		r.readDiff(c, args)
	}
}

func (r *run) patches() []filePatch {
	head, tail := r.stretches()
	return append(parsePatches(head), parsePatches(tail)...)
}

func printsPatches(s sibling) bool {
	has := func(options string) bool {
		return slices.ContainsFunc(strings.Fields(s.args), func(word string) bool { name, _, _ := strings.Cut(word, "="); return hasWord(options, name) })
	}
	switch s.verb {
	case "diff", "show":
		return has("-p --patch") || !has(summaries+" --check --quiet --shortstat -s --no-patch")
	case "log", "stash", "diff-tree", "status":
		return has("-p --patch -v")
	}
	return s.verb == "format-patch"
}

// ownsPatch reports whether a file's patch in shared output is from this call. It is, if it is the only patch
// for that file, this call spells the file out, and no other call could have printed it.
func (r *run) ownsPatch(path string, c comparison) bool {
	found, _ := r.siblings(printsPatches)
	naming := 0
	for _, s := range found {
		if holdsName(s.args, path) {
			naming++
		} else if !looksLikeFile(strings.TrimSpace(s.args)) || strings.Contains(s.args, "*") {
			return false
		}
	}
	return naming == 1 && c.spec.names(path)
}

func (r *run) readDiff(c comparison, args arguments) {
	mine, all := r.owns(printsPatches)
	context, _ := strconv.Atoi(cmp.Or(args.value("-U --unified"), "3"))
	patches := r.patches()
	listed := map[string]bool{}
	var fix correction
	for i, p := range patches {
		path, ok := r.printedPath(p.name, true)
		if all = all && ok; !ok || !c.spec.matches(path) || p.mode != 0 && !p.mode.IsFile() || !mine && !r.ownsPatch(path, c) {
			continue
		}
		listed[path] = true
		before, after := r.sides(p, path, c.old.at(path))
		if p.oldID != "" && c.fromIndex && !sameID(p.oldID, r.idOf(c.old.at(path))) {
			r.learnIndexed(path, &blob{id: p.oldID, content: before, loaded: true}, &fix)
		}
		if c.toIndex {
			r.readStaged(p, path, after, &fix)
			continue
		}
		if i == len(patches)-1 && !all && len(p.hunks) > 0 && !r.call.Alone {
			p.hunks = p.hunks[:len(p.hunks)-1] // another program's lines may have completed it
		}
		r.readChanged(p, path, after, context)
	}
	r.correct(fix)
	if all && c.fromIndex && !args.has("--diff-filter") && r.succeeded() != no {
		r.checkUndiffed(c.spec, listed)
	}
}

func (r *run) idOf(e entry) string {
	if e.blob == nil || e.blob.id != "" {
		return cmp.Or(e.blob, unknownFile).id
	}
	return ""
}

// sides works out both versions of a file from its patch, each as exact text if its id checks.
func (r *run) sides(p filePatch, path string, old entry) (before, after text.Text) {
	candidates := []text.Text{r.disk.Read(r.abs(path)), r.read(old.blob), r.read(r.index.at(path).blob), r.read(r.headFiles().at(path).blob)}
	find := func(id string, absent bool) (string, bool) {
		for i, candidate := range candidates {
			if content, whole := candidate.Whole(); whole && id != "" && sameID(r.hash(path+"\x00"+strconv.Itoa(i), content), id) {
				return content, true
			}
		}
		return "", absent
	}
	a, aKnown := find(p.oldID, p.created)
	b, bKnown := find(p.newID, p.deleted)
	if !aKnown && bKnown {
		a, aKnown = p.derive(b, true, p.oldID)
	}
	if !aKnown {
		a, aKnown = r.storedBlob(p.oldID)
	}
	if aKnown && !bKnown {
		b, bKnown = p.derive(a, false, p.newID)
	}
	if !bKnown {
		b, bKnown = r.storedBlob(p.newID)
		bKnown = bKnown && p.fits(b)
	}
	return exactIf(a, aKnown), exactIf(b, bKnown)
}

func (r *run) storedBlob(id string) (string, bool) {
	object, ok := r.object(id)
	return object.Data, ok && object.Kind == gitobj.KindBlob
}

func exactIf(content string, known bool) text.Text {
	if known {
		return text.Exact(content)
	}
	return text.Unknown()
}

// learnIndexed takes in what the index really holds for a file.
func (r *run) learnIndexed(path string, actual *blob, fix *correction) {
	e := r.index.at(path)
	alike := r.same(e, r.headFiles().at(path)) == yes && e.blob != nil
	e = entry{path: path, mode: cmp.Or(e.mode, gitobj.Regular), blob: actual}
	if fix.index = append(fix.index, e); alike && r.same(e, r.headFiles().at(path)) != yes {
		if e = blurred(e); !r.head.stored || !r.headHolds() {
			fix.head = append(fix.head, e)
		}
	}
}

// readStaged takes in a patch that ends at the index. It shows the work tree too, if that was staged just now.
func (r *run) readStaged(p filePatch, path string, after text.Text, fix *correction) {
	old := r.index.at(path)
	if p.newID == "" {
		return
	}
	e := entry{path: path, mode: cmp.Or(p.mode, old.mode, gitobj.Regular), blob: &blob{id: p.newID, content: after, loaded: true}}
	fix.index = append(fix.index, e)
	if old.blob == nil || old.blob == unknownFile || r.disk.Read(r.abs(path)).Known() != r.read(old.blob).Known() || r.matchesDisk(e) == yes {
		return
	}
	if r.justStaged(old) {
		r.behold(e, 0)
	} else if r.same(old, e) == no || after.IsUnknown() {
		r.doubt(path, text.Superseded)
	}
}

// readChanged takes in a patch that ends at the work tree.
func (r *run) readChanged(p filePatch, path string, after text.Text, context int) {
	if p.deleted {
		if r.index.at(path).present() == yes {
			r.absent(path)
		}
		return
	}
	if p.mode != 0 && !r.top.Windows() && r.disk.Stat(r.abs(path)).Executable != (p.mode == gitobj.Executable) {
		r.observe(path, evidence.Mode{Executable: p.mode == gitobj.Executable})
	}
	how := r.conversionOf(path)
	hidden := evidence.Hidden(0)
	if have := r.disk.Read(r.abs(path)).Known(); how > normalised || how == normalised && (have == "" || strings.Contains(have, "\r\n")) {
		hidden = evidence.LineEndings
	}
	if how == filtered {
		r.exists(path)
		return
	}
	if content, exact := after.Exact(); exact {
		r.observe(path, evidence.WholeView(content, hidden))
		return
	}
	for _, view := range p.views(context, r.call.Output.Hidden) {
		view.Hidden |= hidden
		r.observe(path, view)
	}
	if p.newID != "" {
		r.observe(path, r.digest(path, p.newID))
	}
}

// views is what the whole hunks show of the new side.
func (p filePatch) views(context int, hidden evidence.Hidden) []evidence.View {
	diff := evidence.Diff{Hidden: hidden &^ (evidence.OuterSpace | evidence.FinalNewline)}
	for _, h := range p.hunks {
		if h.whole {
			diff.Hunks = append(diff.Hunks, evidence.NewHunk(h.oldStart, h.newStart, h.body))
		}
	}
	views := diff.After()
	if n := len(views); n > 0 && n == len(p.hunks) {
		last, h := &views[n-1], p.hunks[n-1]
		leading := slices.IndexFunc(h.body, func(line string) bool { return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") })
		last.AtEnd = last.AtEnd || p.created || diff.Hunks[n-1].Trailing < context && leading == context
		if hidden.Has(evidence.TrailingBlanks) {
			last.Hidden |= evidence.LineEndSpace
		}
	}
	return views
}

// checkUndiffed draws the conclusions from the files that a whole diff against the index leaves out.
func (r *run) checkUndiffed(spec pathspec, listed map[string]bool) {
	var fix correction
	for e := range spec.in(r.index) {
		if e.maybe || listed[e.path] || r.matchesDisk(e) == yes || r.mentions(e.path) || !r.root.Contains(r.abs(e.path)) {
			continue
		}
		// Staging by hand is too common to say more: the file is in the index, whatever that holds.
		if r.matchesDisk(e) == no {
			fix.index = append(fix.index, blurred(r.onDisk(e.path)))
		}
	}
	r.correct(fix)
}

// readPatches takes in diffs between commits. They say nothing about the work tree,
// but can prove the text of a blob that the model knows only by its id, or only in doubt.
func (r *run) readPatches() {
	var proven []entry
	for _, p := range r.patches() {
		path, ok := r.printedPath(p.name, true)
		e := r.index.at(path)
		if !ok || e.blob == nil || e.blob.id == "" || !r.read(e.blob).IsUnknown() {
			continue
		}
		before, after := r.sides(p, path, e)
		for id, content := range map[string]text.Text{p.oldID: before, p.newID: after} {
			if sameID(id, e.blob.id) {
				e.blob = &blob{id: id, content: content, loaded: true}
				proven = append(proven, e)
			}
		}
	}
	r.index = r.index.with(proven...)
}

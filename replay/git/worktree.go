package git

import (
	"iter"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// onDisk is the work tree's file as git would store it.
func (r *run) onDisk(path string) entry {
	at := r.abs(path)
	e := entry{path: path, mode: gitobj.Regular}
	switch stat := r.disk.Stat(at); stat.Kind {
	case world.Unknown:
		return unknownTree().unlisted(path)
	case world.Link:
		e.mode, e.blob = gitobj.Link, blobOf(text.Exact(stat.Target))
	case world.File:
		if e.blob = blobOf(r.disk.Read(at)); stat.Executable || r.top.Windows() && r.index.at(path).mode == gitobj.Executable {
			e.mode = gitobj.Executable
		}
		e.blob.fromDisk = true
	default:
		return entry{path: path}
	}
	return e
}

// matchesDisk reports whether the work tree holds just what e does. It is the model's busiest question.
func (r *run) matchesDisk(e entry) answer {
	at := r.abs(e.path)
	stat := r.disk.Stat(at)
	switch {
	case e.mode == gitobj.Submodule:
		return yes
	case stat.Kind == world.Unknown || e.blob == unknownFile || e.blob != nil && e.blob.guess != nil && e.maybe:
		return unsure
	case stat.Kind != world.File || !e.mode.IsFile() || e.blob == nil:
		return r.same(e, r.onDisk(e.path))
	case stat.Executable != (e.mode == gitobj.Executable) && !r.top.Windows():
		return no
	}
	have, haveExact := r.disk.Read(at).Exact()
	if !haveExact {
		return unsure
	}
	want, wantExact := r.read(e.blob).Exact()
	switch {
	case wantExact && have == want:
		return yes
	case !wantExact && e.blob.id == "" || r.converted(e.path, have, want):
		return unsure
	case !wantExact:
		return known(sameID(e.blob.id, r.hash(e.path, have)))
	}
	return no
}

// converted reports whether git's conversions may be all that sets two versions of a file apart.
func (r *run) converted(path, a, b string) bool {
	how := r.conversionOf(path)
	return how == filtered || how != verbatim && withoutCR(a) == withoutCR(b)
}

// looksLike reports whether the work tree's text is e's as far as either is known, whatever doubt is on them.
func (r *run) looksLike(e entry) bool {
	have, want := r.disk.Read(r.abs(e.path)), r.read(e.blob)
	a, aWhole := have.Whole()
	b, bWhole := want.Whole()
	if hidden := have.Hidden() | want.Hidden(); hidden != 0 {
		a, b = strings.TrimSpace(withoutCR(a)), strings.TrimSpace(withoutCR(b))
	}
	return e.blob != nil && !have.IsUnknown() && aWhole == bWhole && (a == b || r.converted(e.path, a, b))
}

func withoutCR(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// checkedOut is the text that git writes for a file.
func (r *run) checkedOut(e entry) text.Text {
	content := r.read(e.blob)
	data, exact := content.Exact()
	if strings.HasPrefix(data, "version https://git-lfs.github.com/spec/") {
		return text.Unknown()
	}
	switch how := r.conversionOf(e.path); {
	case how == filtered:
		return content.Doubted(text.GitOperation)
	case how == verbatim || strings.IndexByte(data, 0) >= 0 || exact && !strings.Contains(data, "\n"):
		return content
	case how == normalised && (e.blob.id != "" || !strings.Contains(data, "\r\n")):
		return content
	case how == crlfEndings && exact:
		content = text.Exact(strings.ReplaceAll(withoutCR(data), "\n", "\r\n"))
	}
	return content.Hiding(evidence.LineEndings)
}

// put makes the work tree hold e, which may be the absence of a file.
func (r *run) put(e entry, cause world.Cause) {
	if r.matchesDisk(e) == yes {
		return
	}
	at := r.abs(e.path)
	stat := r.disk.Stat(at)
	var effects []world.Effect
	if stat.Kind == world.Link || stat.Kind != world.Absent && !e.mode.IsFile() || e.blob == nil {
		effects = append(effects, world.Remove{Path: at, Cause: cause})
	}
	switch {
	case e.blob == nil:
	case e.mode == gitobj.Link:
		effects = append(effects, world.MakeLink{Path: at, Target: r.read(e.blob).Known()})
	default:
		effects = append(effects, world.Write{Path: at, Text: r.checkedOut(e), Cause: cause})
		if executable := e.mode == gitobj.Executable; executable != stat.Executable && e.blob != unknownFile {
			effects = append(effects, world.SetMode{Path: at, Executable: executable})
		}
	}
	for _, effect := range effects {
		if e.maybe {
			effect = world.Maybe{Effect: effect}
		}
		r.emit(effect)
	}
}

// pruneFolders removes the folders that git has just emptied, as git does.
func (r *run) pruneFolders() {
	for _, effect := range r.reply.Effects {
		removed, ok := effect.(world.Remove)
		if !ok || r.index.open() {
			continue
		}
		for folder := removed.Path.Dir(); r.top.Contains(folder) && !folder.Contains(r.dir) && !folder.Contains(r.root); folder = folder.Dir() {
			r.catchUp()
			if names, _ := r.disk.List(folder); len(names) > 0 || r.disk.Stat(folder).Kind != world.Folder {
				break
			}
			r.emit(world.Remove{Path: folder, Cause: world.Shelve})
		}
	}
}

// behold reports e as what the work tree is seen to hold, with any doubt about that.
func (r *run) behold(e entry, why text.Doubt) {
	at := r.abs(e.path)
	if e.maybe {
		why |= text.GitOperation
	}
	switch {
	case !r.root.Contains(at) || e.mode == gitobj.Submodule:
		return
	case e.blob == nil && why == 0:
		r.observe(e.path, evidence.Absent{})
	case e.blob == nil:
		r.doubt(e.path, why)
	case e.mode == gitobj.Link:
		r.emit(world.MakeLink{Path: at, Target: r.read(e.blob).Known()})
	default:
		content := r.checkedOut(e)
		r.observe(e.path, r.factFor(e, content))
		if executable := e.mode == gitobj.Executable; executable != r.disk.Stat(at).Executable {
			r.observe(e.path, evidence.Mode{Executable: executable})
		}
		if why |= content.Doubt(); why != 0 {
			r.emit(world.Doubt{Path: at, Why: why, KeepsForm: r.keepsForm(e.path)})
		}
	}
}

func (r *run) factFor(e entry, content text.Text) evidence.Fact {
	if data, whole := content.Whole(); whole {
		return evidence.WholeView(data, content.Hidden())
	}
	if e.blob.id != "" && r.read(e.blob).IsUnknown() {
		return r.digest(e.path, e.blob.id)
	}
	return evidence.Exists{}
}

// digest is what a blob id says about a file in the work tree.
func (r *run) digest(path, id string) evidence.Fact {
	switch r.conversionOf(path) {
	case filtered:
		return evidence.Exists{}
	case verbatim:
		return evidence.Digest{Algorithm: evidence.GitBlob, Hex: id}
	case normalised:
		if content, exact := r.disk.Read(r.abs(path)).Whole(); exact && !strings.Contains(content, "\r\n") {
			return evidence.Digest{Algorithm: evidence.GitBlob, Hex: id}
		}
	}
	return evidence.Digest{Algorithm: evidence.GitBlob, Hex: id, Hidden: evidence.LineEndings}
}

func (r *run) observe(path string, fact evidence.Fact) {
	r.emit(world.Observe{Path: r.abs(path), Fact: fact})
}

// exists notes a file that git lists, unless the replay has it already.
func (r *run) exists(path string) {
	if r.disk.Stat(r.abs(path)).Kind <= world.Absent && r.index.at(path).mode != gitobj.Submodule {
		r.observe(path, evidence.Exists{})
	}
}

func (r *run) doubt(path string, why text.Doubt) {
	if r.disk.Stat(r.abs(path)).Kind == world.File {
		r.emit(world.Doubt{Path: r.abs(path), Why: why, KeepsForm: why&^text.GitOperation == 0 && r.keepsForm(path)})
	}
}

// keepsForm reports whether git leaves a file with LF endings as one.
func (r *run) keepsForm(path string) bool { return r.conversionOf(path) <= normalised }

func (r *run) allKeepForm() bool {
	rules := r.rulesAt(".gitattributes", r.attributes, parseAttributes).rules
	return r.keepsForm("any") && !slices.ContainsFunc(rules, func(rule rule) bool { return slices.Contains(rule.attributes, "eol=crlf") })
}

// doubtTracked casts doubt on every file that git may be tracking.
func (r *run) doubtTracked(why text.Doubt) { r.doubtAmong(pathspec{}, why) }

func (r *run) doubtAmong(spec pathspec, why text.Doubt) {
	index := r.index
	r.reply.Unmodelled = true
	r.emit(world.Doubt{Path: r.top, Why: why, KeepsForm: r.allKeepForm(), Covers: func(path string) bool {
		return index.at(path).blob != nil && spec.matches(path)
	}})
}

// unlisted gives the selected files on disk that the index has no entry for, and whether each is ignored.
// Ignored files are left out unless withIgnored is set.
func (r *run) unlisted(spec pathspec, withIgnored bool) iter.Seq2[string, answer] {
	return func(yield func(string, answer) bool) {
		var visit func(folder string, ignored bool) bool
		visit = func(folder string, ignored bool) bool {
			names, _ := r.disk.List(r.abs(strings.TrimSuffix(folder, "/")))
			if folder != "" && (slices.Contains(names, ".git") || r.holdsRepository(folder)) {
				return true
			}
			for _, name := range names {
				path := folder + name
				if i, listed := r.index.search(path); name == ".git" || listed && r.index.entries[i].blob != nil || !spec.reaches(path) {
					continue
				}
				isFolder, verdict := r.disk.Stat(r.abs(path)).Kind == world.Folder, yes
				if !ignored {
					verdict = r.ignoredItself(path, isFolder)
				}
				switch {
				case verdict == yes && !withIgnored:
				case isFolder && !visit(path+"/", verdict == yes), !isFolder && spec.matches(path) && !yield(path, verdict):
					return false
				}
			}
			return true
		}
		visit("", false)
	}
}

func (r *run) holdsRepository(folder string) bool {
	top := r.abs(strings.TrimSuffix(folder, "/"))
	return slices.ContainsFunc(r.states, func(s *state) bool { return s.located && s.top == top })
}

// perhapsTracked gives the selected files on disk of which an open index says nothing.
func (r *run) perhapsTracked(spec pathspec) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		if !r.index.open() {
			return
		}
		for path := range r.unlisted(spec, false) {
			if e := r.index.at(path); e.blob != nil && !yield(e) {
				return
			}
		}
	}
}

// tracked gives the index's entry for every selected file that it holds or may hold.
func (r *run) tracked(spec pathspec) []entry {
	return slices.AppendSeq(slices.Collect(spec.in(r.index)), r.perhapsTracked(spec))
}

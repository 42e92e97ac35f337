package git

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// A foreign commit is one in HEAD's history that neither the base holds nor the records made.
// What git shows of it is often the only trace of a change made by hand.

// noteForeign picks the foreign commits out of a log that starts at HEAD.
// With no base, those beyond the last familiar commit may be older than the records, and only HEAD counts.
func (r *run) noteForeign(shown []shownCommit) {
	var found []string
	based := r.lastStored().stored
	for i, s := range shown {
		made := slices.ContainsFunc(r.made, func(c *commit) bool {
			return sameID(c.id, s.id) || c.id == "" && c.Message != "" && r.mayBe(c, s)
		})
		stored := r.commit(s.id) != nil
		if !made && !stored && !r.isForeign(s.id) {
			found = append(found, s.id)
		}
		if i == 0 || based || made || stored || sameID(r.head.id, s.id) {
			r.foreign, found = append(slices.Clip(r.foreign), found...), nil
		}
		if stored {
			return
		}
	}
}

func (r *run) isForeign(id string) bool {
	return slices.ContainsFunc(r.foreign, func(other string) bool { return sameID(id, other) })
}

// section is what a log prints for one commit.
type section struct{ id, text string }

// foreignSections gives the output for each foreign commit, oldest first.
func (r *run) foreignSections() []section {
	var sections []section
	output, _ := r.stretches()
	end := len(output)
	for start := end; start > 0 && len(r.foreign) > 0; {
		start = strings.LastIndexByte(output[:start-1], '\n') + 1
		line, _, _ := strings.Cut(output[start:], "\n")
		if match := logLine().FindStringSubmatch(strings.TrimSuffix(line, "\r")); match != nil {
			if r.isForeign(match[2]) {
				sections = append(sections, section{match[2], output[start:end]})
			}
			end = start
		}
	}
	return sections
}

// readForeign holds the files against what a log or show prints of foreign commits.
func (r *run) readForeign(args arguments) {
	patches, stats := r.ownsShape(printsPatches), r.ownsShape(printsSummaries)
	if !patches && !stats || args.has("--reverse -R") {
		return
	}
	r.catchUp()
	if sections := r.foreignSections(); patches {
		r.readForeignPatches(sections)
	} else {
		r.readForeignStats(sections, args)
	}
}

// lineage is a file's way through some foreign commits.
type lineage struct {
	last   filePatch
	newest entry
	// earlier holds the ids that it had on the way, and before is its text ahead of the last patch.
	earlier []string
	before  text.Text
	atHead  bool
}

func (r *run) readForeignPatches(sections []section) {
	files := map[string]lineage{}
	for _, s := range sections {
		for _, p := range parsePatches(s.text) {
			path, ok := r.printedPath(p.name, true)
			if !ok || p.mode != 0 && !p.mode.IsFile() {
				continue
			}
			if from, ok := r.printedPath(p.renamedFrom, true); ok {
				r.renamedByHand(from, path)
			}
			if p.oldID == "" && p.newID == "" {
				continue
			}
			l := files[path]
			before, after := r.sides(p, path, l.newest)
			newest := entry{path: path}
			if !p.deleted {
				newest.mode, newest.blob = cmp.Or(p.mode, gitobj.Regular), &blob{id: p.newID, content: after, loaded: true}
			}
			files[path] = lineage{p, newest, append(l.earlier, p.oldID), before, sameID(s.id, r.head.id)}
		}
	}
	var atHead []entry
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if l := files[path]; r.same(r.headFiles().at(path), l.newest) != yes {
			if r.changedByHand(l); l.atHead {
				atHead = append(atHead, l.newest)
			}
		}
	}
	r.index = r.index.with(slices.DeleteFunc(slices.Clone(atHead), func(e entry) bool { return !r.knownClean(e.path) })...)
	r.reviseHeadFiles(atHead...)
}

// knownClean reports whether git has just said that a path is as HEAD has it.
func (r *run) knownClean(path string) bool { return r.dirty != nil && !isListed(r.dirty, path) }

func (r *run) renamedByHand(from, to string) {
	switch {
	case r.disk.Stat(r.abs(to)).Kind > world.Absent:
		r.doubt(from, text.UnseenChange)
	case r.disk.Stat(r.abs(from)).Kind == world.File:
		r.emit(world.Move{From: r.abs(from), To: r.abs(to)})
	default:
		r.exists(to)
	}
	r.catchUp()
}

// changedByHand brings a file up to date with a foreign commit, or casts doubt on it.
func (r *run) changedByHand(l lineage) {
	path := l.newest.path
	kind, have := r.disk.Stat(r.abs(path)).Kind, r.disk.Read(r.abs(path))
	data, whole := have.Whole()
	stale := whole && slices.ContainsFunc(l.earlier, func(id string) bool { return sameID(id, r.hash(path, data)) })
	unknown := r.read(l.newest.blob).IsUnknown()
	switch {
	case r.matchesDisk(l.newest) == yes:
	case l.last.deleted:
		if stale && (r.dirty == nil || r.knownClean(path)) {
			r.absent(path)
		} else if stale || r.knownClean(path) {
			r.doubt(path, text.UnseenChange)
		}
	case l.atHead && r.knownClean(path):
		r.readChanged(l.last, path, r.read(l.newest.blob), 0)
	case stale && unknown:
		r.doubt(path, text.Superseded)
	case stale && r.head != r.first || kind == world.Unknown:
		r.behold(l.newest, text.GitOperation)
	case stale, whole && !l.last.fits(data), whole && !unknown && !keeps(data, l.before.Known(), r.read(l.newest.blob).Known()):
		if r.head != r.first || r.turns > 0 {
			r.doubt(path, text.UnseenChange)
		}
	}
}

// readForeignStats casts doubt on the named files whose change the recorded work does not account for.
func (r *run) readForeignStats(sections []section, args arguments) {
	familiar := r.head
	for !familiar.stored && familiar.serial == 0 && familiar.after != nil {
		familiar = familiar.after
	}
	if familiar == r.head {
		familiar = r.lastStored()
	}
	totals := map[string]stat{}
	for _, s := range sections {
		for _, found := range r.namedFiles(lines(s.text), args) {
			if sum, ok := totals[found.path]; ok {
				found.growth, found.measured = found.growth+sum.growth, found.measured && sum.measured
			}
			totals[found.path] = found
		}
	}
	for _, path := range slices.Sorted(maps.Keys(totals)) {
		old := r.files(familiar).at(path)
		growth, counted := r.growth(old, r.onDisk(path))
		unaccounted := counted && totals[path].measured && growth != totals[path].growth && r.knownClean(path)
		if familiar != r.head && old.blob != nil && r.looksLike(old) {
			r.doubt(path, text.Superseded)
		} else if unaccounted {
			r.doubt(path, text.UnseenChange)
		} else if old.blob == nil && r.disk.Stat(r.abs(path)).Kind == world.Unknown && totals[path].growth > 0 {
			r.observe(path, evidence.Exists{})
		}
	}
}

package git

import (
	"strings"

	"example.com/recover/replay/world"
)

func (r *run) clean(args arguments) {
	if args.has("-n --dry-run") || r.printed("fatal: clean.requireForce") || !args.has("-f --force") && r.refuse() {
		return
	}
	spec, understood := r.pathspec(args.words())
	if len(args.words()) == 0 {
		spec = r.here()
	}
	mine, all := r.owns(verbIs("clean"))
	if mine || r.call.Output.Recorded && understood {
		r.removeListed(spec)
	}
	if all && !args.has("-q --quiet") || r.succeeded() == no && !r.printed("warning: failed to remove") {
		return
	}
	certain := understood && r.succeeded() == yes && args.only("-f --force -d -x -X -q --quiet -e --exclude")
	r.catchUp()
	for _, e := range r.cleanable(spec, args) {
		r.put(entry{path: e.path, maybe: e.maybe || !certain}, world.Discard)
	}
}

// removeListed follows the "Removing" lines, which say just what went.
func (r *run) removeListed(spec pathspec) {
	for line := range r.outputLines() {
		if name, ok := strings.CutPrefix(line, "Removing "); ok {
			path, ok := r.printedPath(name, false)
			if ok && spec.reaches(path) && (r.call.Alone || r.index.at(path).present() != yes && r.disk.Stat(r.abs(path)).Kind > world.Absent) {
				r.emit(world.Remove{Path: r.abs(path), Cause: world.Discard})
			}
		}
	}
}

// cleanable gives the files that git clean removes.
func (r *run) cleanable(spec pathspec, args arguments) []entry {
	var spared []rule
	for _, pattern := range args.values("-e --exclude") {
		spared = append(spared, newRule(pattern.Value))
	}
	var victims []entry
	consider := func(path string, ignored answer, perhapsTracked bool) {
		if matchesAny(spared, path) {
			if ignored = yes; args.has("-x") {
				return
			}
		}
		if !args.has("-x") && ignored == known(!args.has("-X")) {
			return
		}
		maybe := perhapsTracked || ignored == unsure && !args.has("-x")
		if !args.has("-d") && len(args.words()) == 0 && !r.inTrackedFolder(path) {
			if maybe = true; !r.index.open() && !args.has("-X") && len(r.index.under(folderOf(path))) == 0 {
				return
			}
		}
		victims = append(victims, entry{path: path, maybe: maybe})
	}
	for path, ignored := range r.unlisted(spec, args.has("-x -X")) {
		consider(path, ignored, r.index.at(path).maybe)
	}
	for e := range spec.in(r.index) {
		if e.maybe {
			consider(e.path, r.ignored(e.path), true)
		}
	}
	return victims
}

func matchesAny(rules []rule, path string) bool {
	for _, rule := range rules {
		for above := range foldersAbove(path) {
			if above != "" && rule.matches(strings.TrimSuffix(above, "/"), true) {
				return true
			}
		}
		if rule.matches(path, false) {
			return true
		}
	}
	return false
}

// inTrackedFolder reports whether git clean reaches path without -d.
func (r *run) inTrackedFolder(path string) bool {
	folder := folderOf(path)
	for _, e := range r.index.under(folder) {
		if e.present() == yes {
			return true
		}
	}
	return r.abs(folder) == r.dir
}

func folderOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

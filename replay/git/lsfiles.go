package git

import (
	"strconv"
	"strings"

	"example.com/recover/evidence/gitobj"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (r *run) lsFiles(args arguments) {
	if !r.call.Output.Recorded {
		r.listIndex(args)
	}
	if _, all := r.owns(verbIs("ls-files")); !all || !r.call.Alone || !args.only("-c --cached -o --others --exclude-standard -m --modified") {
		return
	}
	var tracked []entry
	for line := range r.outputLines() {
		switch path, ok := r.printedPath(line, false); {
		case !ok || strings.HasSuffix(line, "/") || r.disk.Stat(r.abs(path)).Kind == world.Folder:
		case args.only("-m --modified") && len(args.options) > 0:
			if r.unchangedFrom(r.index.at(path)) {
				r.doubt(path, text.Superseded)
			}
		default:
			if r.disk.Stat(r.abs(path)).Kind == world.Unknown {
				r.exists(path)
			}
			if e := r.index.at(path); e.present() != yes && args.only("-c --cached") {
				tracked = append(tracked, entry{path: path, mode: gitobj.Regular, blob: blobOf(r.read(e.blob))})
			}
		}
	}
	r.index = r.index.with(tracked...)
}

// listIndex prints the selected files, if the index is wholly known and none of their names would be quoted.
func (r *run) listIndex(args arguments) {
	spec, understood := r.pathspec(args.words())
	if len(args.words()) == 0 {
		spec = r.here()
	}
	if !understood || !args.only("-c --cached -z") || r.index.open() || r.conflict != nil {
		return
	}
	ending := "\n"
	if args.has("-z") {
		ending = "\x00"
	}
	var listing strings.Builder
	for e := range spec.in(r.index) {
		name, below := r.dir.Rel(r.abs(e.path))
		if e.maybe || !below || strconv.QuoteToASCII(name) != `"`+name+`"` {
			return
		}
		listing.WriteString(name + ending)
	}
	r.reply.Stdout = text.Exact(listing.String())
}

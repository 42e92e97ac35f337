package git

import (
	"cmp"
	"errors"
	"strconv"

	"example.com/recover/replay/patch"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (r *run) apply(args arguments) {
	const salvaging = "--reject -3 --3way"
	succeeded := r.succeeded()
	if args.has("--check --stat --numstat --summary") && !args.has("--apply") || succeeded == no && !args.has(salvaging) {
		return
	}
	diff := r.vouchFor(r.patchText(args), args.has("-R --reverse"))
	data, whole := diff.Whole()
	strip, err := strconv.Atoi(cmp.Or(args.value("-p"), "1"))
	if args.has("--cached") || !whole || err != nil {
		if r.index = allBlurred(r.index); !args.has("--cached") {
			r.reply.Unmodelled = true
			r.emit(world.Doubt{Path: r.top, Why: r.dirtying()})
		}
		return
	}
	options := patch.UnifiedOptions{Dir: r.dir, Strip: strip, Reverse: args.has("-R --reverse"), Git: true}
	if len(parsePatches(data)) > 0 {
		options.Dir = r.top // a patch in git's own format starts from the top
	}
	options.Dir = options.Dir.Resolve(cmp.Or(args.value("--directory"), "."))
	effects, err := patch.Unified(data, options, r.disk)
	plain := args.only("-p -R --reverse --index -v --verbose -q --quiet --directory --apply -3 --3way --reject --whitespace") &&
		!hasWord("fix strip", args.value("--whitespace")) && (options.Dir == r.dir || r.allUnder(effects))
	switch _, exact := diff.Exact(); {
	case err != nil && !errors.Is(err, patch.ErrUnplaced) && plain && !args.has(salvaging) && r.refuse():
	case err != nil || !plain || succeeded == no:
		r.doubtPatched(data)
	case succeeded == unsure:
		r.perhaps(func() { r.emit(effects...) })
	case exact:
		r.emit(effects...)
	default:
		r.emit(effects...)
		r.doubtWritten(effects, cmp.Or(diff.Doubt(), text.UncertainEdit))
	}
	if args.has("--index -3 --3way") {
		r.stagePatched(effects, err == nil && plain && succeeded == yes)
	}
}

func (r *run) patchText(args arguments) text.Text {
	var parts []text.Text
	for _, word := range args.words() {
		switch {
		case !word.Known:
			return text.Unknown()
		case word.Value == "-":
			parts = append(parts, r.call.Stdin)
		default:
			parts = append(parts, r.disk.Read(r.dir.Resolve(word.Value)))
		}
	}
	if len(parts) == 0 {
		return r.call.Stdin
	}
	return text.Concat(parts...)
}

// allUnder reports whether a patch stays in the command's folder: git skips whatever does not.
func (r *run) allUnder(effects []world.Effect) bool {
	for _, path := range r.written(effects) {
		if !r.dir.Contains(r.abs(path)) {
			return false
		}
	}
	return true
}

func (r *run) written(effects []world.Effect) []string {
	var paths []string
	for _, effect := range effects {
		var changed []world.Write
		switch e := effect.(type) {
		case world.Write:
			changed = []world.Write{e}
		case world.Remove:
			changed = []world.Write{{Path: e.Path}}
		case world.SetMode:
			changed = []world.Write{{Path: e.Path}}
		case world.Move:
			changed = []world.Write{{Path: e.From}, {Path: e.To}}
		}
		for _, e := range changed {
			if path, inside := r.rel(e.Path); inside {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (r *run) doubtWritten(effects []world.Effect, why text.Doubt) {
	r.catchUp()
	for _, path := range r.written(effects) {
		r.doubt(path, why)
	}
}

// doubtPatched casts doubt on every file whose name the patch holds.
func (r *run) doubtPatched(diff string) {
	r.reply.Unmodelled = true
	r.emit(world.Doubt{Path: r.top, Why: r.dirtying(), Covers: func(path string) bool { return holdsName(diff, path) }})
}

func (r *run) stagePatched(effects []world.Effect, followed bool) {
	if !followed {
		r.index = allBlurred(r.index)
		return
	}
	r.catchUp()
	var staged []entry
	for _, path := range r.written(effects) {
		staged = append(staged, r.onDisk(path))
	}
	r.index = r.index.with(staged...)
}

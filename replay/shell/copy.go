package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// transfer is one source of cp, mv or ln, and the name that it gets.
type transfer struct{ from, to, target string }

// transfers pairs sources with their destinations. A destination that no record has shown is taken not to exist.
func (c *command) transfers(line *flags.Line) []transfer {
	sources, target := line.Operands, line.Value('t')
	if !line.Has("t") && len(sources) > 0 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if len(sources) == 0 {
		return nil
	}
	kind, first := c.kind(c.resolve(target)), c.kind(c.resolve(sources[0]))
	slashed := strings.HasSuffix(target, "/") && (first != world.Folder || kind == world.Folder)
	into := !line.Has("T") && (line.Has("t") || kind == world.Folder || len(sources) > 1 || slashed || isUnlisted(sources[0]) && !isUnlisted(target))
	var pairs []transfer
	for _, source := range sources {
		pair := transfer{source, target, target}
		switch {
		case c.name == "cp" && line.Has("D"):
			pair.to = joinName(target, source)
		case !into && kind != world.Folder:
			pair.to = strings.TrimRight(target, "/")
		case !into || c.name == "cp" && c.mac() && strings.HasSuffix(source, "/"):
		case isVague(source):
			pair.to = joinName(target, hole(anything, path.Base(spelled(source))))
		default:
			pair.to = joinName(target, path.Base(source))
		}
		pairs = append(pairs, pair)
	}
	// What the unlisted sources may have overwritten is doubted first, so that the known ones stay proven.
	slices.SortStableFunc(pairs, func(a, b transfer) int { return int(known(isVague(b.from))) - int(known(isVague(a.from))) })
	return pairs
}

// attempt decides whether one transfer took place, and handles those of which an end is unknown.
func (c *command) attempt(t transfer, line *flags.Line, feasible answer, o *outcome) answer {
	if line.Has("v") {
		c.show(chunk{})
	}
	names := []string{t.from, t.to}
	if slices.ContainsFunc(c.complaints(c.name), func(m string) bool { return strings.Contains(m, "target ") || strings.Contains(m, "a directory") }) {
		names = append(names, t.target)
	}
	worked := o.add(c.works(min(feasible, c.is(c.resolve(t.to).Dir(), world.Folder)), names...))
	if line.Unknown {
		worked = min(worked, unsure)
	}
	if kind := c.kind(c.resolveLink(t.to)); line.Has("niu") && c.name != "ln" && kind != world.Absent && kind != world.Folder {
		o.add(unsure)
		if line.Has("n") && kind != world.Unknown {
			return no
		}
		worked = min(worked, unsure)
	}
	if worked == no || c.resolveLink(t.to) != "" {
		return worked
	}
	if isUnlisted(t.from) || hasHole(t.from, candidate) {
		c.doubtNamesakes(t)
	} else {
		c.doubtTarget(t.to)
	}
	if from := c.resolveLink(fillKind(t.from, candidate, func(name string) string { return name })); c.name == "mv" && from != "" {
		c.doIf(unsure, world.Remove{Path: from, Cause: world.Shelve})
	}
	return no
}

// doubtNamesakes casts doubt on the files that an unlisted source may have replaced. Its name is none of the known ones.
func (c *command) doubtNamesakes(t transfer) {
	folder, from := c.knownPart(t.to), spelled(t.from)
	wanted := path.Base(fill(t.to, func(holeKind, string) string { return "*" }))
	if t.to != t.target {
		wanted = strings.ReplaceAll(path.Base(from), "…", "*")
	}
	names, _ := c.names(folder)
	for _, name := range names {
		target := world.Child(folder, name)
		known := t.to != t.target && isUnlisted(t.from) && !strings.Contains(from, "…") && c.disk.Stat(c.resolve(path.Join(path.Dir(from), name))).Kind != world.Unknown
		written := isUnlisted(t.from) && c.loops > 0 && slices.ContainsFunc(c.effects, func(e world.Effect) bool { return touches(e, target) })
		if folder != "" && globMatches(wanted, name) && !known && !written {
			c.do(world.Doubt{Path: target, Why: text.UnknownProgram})
		}
	}
	c.createdUnlisted()
}

func (c *command) copy() evidence.Exit {
	spec := flags.Spec{
		Short: "rRapfvniuLPdcTt:",
		Long:  "recursive=r archive=a preserve=p force=f verbose=v no-clobber=n update=u dereference=L target-directory=t no-target-directory=T parents=D",
	}
	if c.name == "install" {
		spec = flags.Spec{Short: "dDvpcCTt:m:o:g:", Long: "mode=m directory=d target-directory=t"}
	}
	line := spec.Parse(c.args)
	var o outcome
	if c.name == "install" && line.Has("d") {
		for _, name := range line.Operands {
			if folder := c.resolve(name); folder != "" {
				c.makeFolder(folder, false, o.add(c.works(yes, name)))
			}
		}
		return c.statusOf(o)
	}
	pairs := c.transfers(line)
	for _, t := range pairs {
		c.copyOne(t, line, &o)
	}
	o.add(known(len(pairs) > 0))
	return c.statusOf(o)
}

func (c *command) copyOne(t transfer, line *flags.Line, o *outcome) {
	recursive := line.Has("rRa")
	from, to := c.resolve(t.from), c.resolve(t.to)
	if recursive && !line.Has("L") {
		from = c.resolveLink(t.from)
	}
	if line.Has("D") && to != "" {
		c.makeFolder(to.Dir(), false, yes)
	} else if line.Has("D") && c.name == "cp" {
		c.doubtTarget(t.target) // an unknown source can land at any depth
	}
	kind := c.kind(from)
	if kind == world.Folder && (!recursive || c.kind(to) == world.File) || from == to && from != "" {
		o.add(min(known(line.Has("n")), unsure))
		return
	}
	worked := c.attempt(t, line, max(c.exists(t.from), known(isDevice(t.from))), o)
	if kind == world.Folder && to != "" && (worked == no && c.kind(to.Dir()) != world.Absent || from.Contains(to)) {
		worked = o.add(unsure) // it goes on past what it cannot copy
	}
	switch {
	case worked == no || isDevice(t.to):
	case isDevice(t.from):
		c.doIf(worked, world.Write{Path: to, Text: joinText(c.fileChunks(t.from))})
	case recursive && (kind == world.Folder || kind == world.Link || kind != world.File && !transcript.NamedLikeFile(t.from)):
		if line.Has("niu") && c.kind(to) == world.Folder {
			worked = unsure
		}
		c.copyTree(from, to, line.Has("pa"), worked, nil)
	case c.name == "install":
		executable, given := ownerMayExecute(line.Value('m'))
		c.doIf(worked, world.Write{Path: to, Text: c.disk.Read(from)}, world.SetMode{Path: to, Executable: executable || !given})
	default:
		c.copyFile(from, to, line.Has("pa"), worked)
	}
}

// copyFile copies content. A new file gets the mode too, and with preserve any file does.
func (sh *shell) copyFile(from, to evidence.Path, preserve bool, worked answer) {
	if to == "" {
		return
	}
	source, target := sh.disk.Stat(from), sh.disk.Stat(to)
	sh.doIf(worked, world.Write{Path: to, Text: sh.disk.Read(from)})
	if source.Executable != target.Executable && (preserve || target.Kind != world.File) {
		sh.doIf(worked, world.SetMode{Path: to, Executable: source.Executable})
	}
}

// copyTree merges a folder into another, passing over what skip picks.
func (sh *shell) copyTree(from, to evidence.Path, preserve bool, worked answer, skip func(rel string) answer) {
	type item struct {
		rel    string
		kind   world.Kind
		copied answer
	}
	items := []item{{"", sh.kind(from), worked}}
	complete := items[0].kind == world.Link
	if items[0].kind == world.Folder {
		complete = sh.walk(from, func(path evidence.Path, rel string, kind world.Kind) bool {
			copied := worked
			if skip != nil {
				copied = min(worked, skip(rel).not())
			}
			items = append(items, item{rel, kind, copied})
			return copied != no && path != to
		})
	}
	if !complete && sh.kind(to) != world.Absent {
		sh.do(world.Doubt{Path: to, Why: text.UnknownProgram})
	}
	for _, it := range items {
		source, target := world.Child(from, it.rel), world.Child(to, it.rel)
		switch {
		case it.kind == world.File:
			sh.copyFile(source, target, preserve, it.copied)
		case it.kind == world.Link:
			sh.doIf(it.copied, world.MakeLink{Path: target, Target: sh.disk.Stat(source).Target})
		case complete:
			sh.makeFolder(target, false, it.copied)
		case sh.kind(target) == world.Absent:
			sh.doIf(min(it.copied, unsure), world.MakeFolder{Path: target}) // so that it does not pass for empty
		}
	}
}

func (c *command) move() evidence.Exit {
	line := flags.Spec{Short: "fvniuTt:", Long: "force=f verbose=v no-clobber=n update=u target-directory=t no-target-directory=T"}.Parse(c.args)
	var o outcome
	pairs := c.transfers(line)
	for _, t := range pairs {
		from, to := c.resolveLink(strings.TrimRight(t.from, "/")), c.resolveLink(t.to)
		held, _ := c.names(to)
		if from != "" && (from.Contains(to) || c.kind(to) == world.Folder && len(held) > 0 || c.kind(from) == world.Folder && c.kind(to) == world.File) {
			if from.Key() != to.Key() && c.expect != success || from == to {
				o.add(no)
				continue
			}
		}
		switch worked := c.attempt(t, line, c.is(from, world.Absent).not(), &o); {
		case worked == no:
		case from == "":
			c.unmodelled = append(c.unmodelled, c.name)
			c.doIf(worked, world.Write{Path: to, Text: text.Unknown()})
		default:
			c.doIf(worked, world.Move{From: from, To: to})
		}
	}
	o.add(known(len(pairs) > 0))
	return c.statusOf(o)
}

func (c *command) ln() evidence.Exit {
	line := flags.Spec{Short: "sfnhvrTt:", Long: "symbolic=s force=f no-dereference=n relative=r"}.Parse(c.args)
	if len(line.Operands) == 1 && !line.Has("t") {
		line.Operands = append(line.Operands, ".")
	}
	pairs := c.transfers(line)
	if len(line.Operands) == 2 && line.Has("nh") && c.kind(c.resolveLink(line.Operands[1])) == world.Link {
		pairs = []transfer{{line.Operands[0], line.Operands[1], line.Operands[1]}}
	}
	var o outcome
	for _, t := range pairs {
		to := c.resolveLink(t.to)
		switch worked := c.attempt(t, line, max(c.is(to, world.Absent), known(line.Has("f"))), &o); {
		case worked == no:
		case !line.Has("s"):
			// A later write to one name of a hard link would change the other, which the replay does not follow.
			c.doubtTarget(t.from)
			c.doIf(worked, world.Write{Path: to, Text: c.disk.Read(c.resolve(t.from))})
		case line.Has("r") || !isKnown(t.from):
			c.doIf(worked, world.MakeLink{Path: to, Target: string(c.resolve(t.from))})
		default:
			c.doIf(worked, world.MakeLink{Path: to, Target: t.from})
		}
	}
	return c.statusOf(o)
}

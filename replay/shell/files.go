package shell

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (c *command) remove() evidence.Exit {
	line := flags.Spec{Short: "rRfdviIu", Long: "recursive=r force=f dir=d verbose=v remove=u help=h version=h"}.Parse(c.args)
	if line.Has("vh") {
		c.show(chunk{})
	}
	var o outcome
	for _, operand := range line.Operands {
		for _, name := range c.deleteTargets(operand) {
			switch {
			case line.Has("h"):
			case c.name == "shred" && !line.Has("u"):
				c.writeTo(name, false, &o, chunk{})
			default:
				o.add(c.removeOne(name, line))
			}
		}
	}
	return c.statusOf(o)
}

// deleteTargets takes the variables that were never set for empty, which may leave a pattern to expand.
func (sh *shell) deleteTargets(operand string) []string {
	if target := sh.targetIfSet(operand); target != "" {
		return []string{hole(candidate, target)}
	}
	if !hasHole(operand, neverSet) || sh.options.nounset {
		return []string{operand}
	}
	name := fillKind(operand, neverSet, erase)
	if isKnown(name) && glob.IsPattern(name) {
		return sh.expandGlob(name, name)
	}
	return []string{name}
}

// targetIfSet is for an operand that is one whole variable, which holds a certain name or nothing, as in a trap that cleans up.
func (sh *shell) targetIfSet(operand string) string {
	name := strings.TrimPrefix(spelled(operand), "$")
	target := withTemporaries(sh.vars[name].ifSet)
	if target == "" || operand != hole(anything, "$"+name) || sh.sourced || strings.ContainsAny(target, " \t\n*?[") {
		return ""
	}
	if sh.Env != nil {
		if _, inherited := sh.Env(name); inherited {
			return ""
		}
	}
	return target
}

func (c *command) removeOne(name string, line *flags.Line) answer {
	sure, plain := yes, c.name == "rm" || c.name == "unlink"
	if hasHole(name, candidate) {
		sure, name = unsure, fillKind(name, candidate, func(written string) string { return written })
	}
	path, last := c.resolveLink(name), strings.TrimRight(name, "/")
	last = plaintext.LastName(last)
	switch kind := c.kind(path); {
	case isUnlisted(name):
		return c.works(max(known(line.Has("f")), unsure), name)
	case name == "":
		return known(line.Has("f"))
	case path == "" && !isVague(name) && c.folder() != "":
		return yes // a temporary file inside the project
	case path == "":
		c.do(world.RemoveUnknown{Under: c.knownPart(name), Target: spelled(name)})
		return unsure
	case plain && (last == "." || last == "..") && c.expect != success && c.Env == nil:
		return no
	case plain && kind == world.Folder && !line.Has("rR") && c.expect != success:
		if names, _ := c.names(path); !line.Has("d") || len(names) > 0 {
			return no
		}
	case line.Has("iI") && !line.Has("f"):
		sure = unsure
	}
	worked := c.works(max(c.exists(name), known(line.Has("f"))), name)
	switch {
	case c.asked([]string{name}):
		c.doIf(worked, world.Remove{Path: path})
	case !slices.ContainsFunc(c.complaints(c.name), func(m string) bool { return !strings.Contains(m, "No such file") }):
		c.doIf(sure, world.Remove{Path: path})
	case worked == no && c.kind(path) == world.Folder:
		c.doIf(unsure, world.Remove{Path: path}) // it goes on past what it cannot delete
	default:
		c.doIf(min(worked, sure), world.Remove{Path: path})
	}
	return worked
}

func (c *command) rmdir() evidence.Exit {
	var o outcome
	for _, name := range (flags.Spec{Short: "pv"}).Parse(c.args).Operands {
		path := c.resolveLink(name)
		names, complete := c.names(path)
		empty := known(len(names) == 0)
		if !complete && empty == yes {
			empty = unsure
		}
		// It can destroy nothing, so known files are never given up on its word.
		if worked := o.add(c.works(min(empty, c.is(path, world.Folder)), name)); path != "" && empty != no && c.kind(path) != world.File {
			c.doIf(worked, world.Remove{Path: path})
		}
	}
	return c.statusOf(o)
}

func (c *command) mkdir() evidence.Exit {
	line := flags.Spec{Short: "pvm:", Long: "parents=p verbose=v mode=m"}.Parse(c.args)
	if line.Has("v") {
		c.show(chunk{})
	}
	var o outcome
	for _, name := range line.Operands {
		path := c.resolve(name)
		feasible := known(c.kind(path) != world.File)
		if !line.Has("p") {
			feasible = min(c.is(path, world.Absent), c.is(path.Dir(), world.Folder))
		}
		if worked := o.add(c.works(feasible, name)); path != "" {
			proven := !line.Has("p") && (c.expect == success || c.audible())
			c.makeFolder(path, proven, worked)
		}
	}
	return c.statusOf(o)
}

// makeFolder creates a folder and those above it. With proven, the record shows that it was not there.
func (sh *shell) makeFolder(path evidence.Path, proven bool, worked answer) {
	kind := sh.kind(path)
	if kind == world.Folder || kind == world.File {
		return
	}
	if parent := path.Dir(); parent != path && sh.kind(parent) == world.Absent {
		sh.makeFolder(parent, false, worked)
	}
	sh.doIf(worked, world.MakeFolder{Path: path, Fresh: kind == world.Absent || proven})
}

func (c *command) touch() evidence.Exit {
	line := flags.Spec{Short: "camht:d:r:", Long: "no-create=c date=d reference=r"}.Parse(c.args)
	var o outcome
	for _, name := range line.Operands {
		path := c.resolve(name)
		worked := o.add(c.works(max(c.writable(name), c.is(path, world.Folder)), name))
		marker := slices.Contains([]string{"__init__.py", "py.typed", ".gitkeep", ".keep", ".nojekyll"}, path.Base())
		switch kind := c.disk.Stat(path).Kind; {
		case path == "" || line.Has("c") || isDevice(name) || kind > world.Absent || c.kind(path) == world.Folder:
		case kind == world.Absent:
			c.doIf(worked, world.Write{Path: path, Text: c.contentOrEmpty(path)})
		case marker || c.inNewFolder(path):
			c.doIf(worked, world.Write{Path: path, Text: text.Exact("").Doubted(text.UncertainEdit)})
		default:
			c.doIf(worked, world.Write{Path: path, Text: text.Unknown()})
		}
	}
	return c.statusOf(o)
}

func (c *command) chmod() evidence.Exit {
	var operands []string
	recursive := false
	for _, arg := range c.args {
		if arg == "--recursive" || len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "Rfvc-") == "" {
			recursive = recursive || strings.ContainsAny(arg, "Rr")
		} else {
			operands = append(operands, arg)
		}
	}
	if len(operands) < 2 {
		return c.unmodelledOutput()
	}
	executable, changes := ownerMayExecute(operands[0])
	var o outcome
	for _, name := range operands[1:] {
		path, worked := c.resolve(name), o.add(c.works(c.exists(name), name))
		set := func(path evidence.Path, _ string, kind world.Kind) bool {
			if changes && path != "" && (kind == world.File || kind == world.Unknown && !recursive) {
				c.doIf(worked, world.SetMode{Path: path, Executable: executable})
			}
			return true
		}
		set(path, "", c.kind(path))
		if recursive && changes {
			c.walk(path, set)
		}
	}
	return c.statusOf(o)
}

// ownerMayExecute reads a mode such as 755, +x or u=rw,go=r.
func ownerMayExecute(mode string) (executable, changes bool) {
	if bits, err := strconv.ParseUint(mode, 8, 16); err == nil {
		return bits&0o100 != 0, true
	}
	for clause := range strings.SplitSeq(mode, ",") {
		actions := strings.TrimLeft(clause, "ugoa")
		if who := clause[:len(clause)-len(actions)]; who != "" && !strings.ContainsAny(who, "ua") || strings.Trim(actions, "+-=rwxst") != "" {
			continue
		}
		var op rune
		for _, letter := range actions {
			if strings.ContainsRune("+-=", letter) {
				op = letter
			}
			if letter == '=' || letter == 'x' {
				executable, changes = letter == 'x' && op != '-', true
			}
		}
	}
	return executable, changes
}

func (c *command) truncate() evidence.Exit {
	line := flags.Spec{Short: "cs:r:", Long: "size=s no-create=c reference=r"}.Parse(c.args)
	size := line.Value('s')
	n, err := strconv.Atoi(size)
	var o outcome
	for _, name := range line.Operands {
		out := chunk{}
		if data, exact := c.contentOrEmpty(c.resolve(name)).Exact(); size == "0" {
			out = fixed("")
		} else if end := n; exact && err == nil && n < maxSize && !line.Unknown {
			if size[0] == '+' || size[0] == '-' {
				end = max(len(data)+n, 0)
			}
			out = fixed(data[:min(end, len(data))] + strings.Repeat("\x00", max(end-len(data), 0)))
		}
		if line.Has("c") {
			c.runIf(c.exists(name), func() { c.writeTo(name, false, &o, out) })
		} else {
			c.writeTo(name, false, &o, out)
		}
	}
	return c.statusOf(o)
}

func (c *command) dd() evidence.Exit {
	c.mayStall()
	var o outcome
	for _, arg := range c.args {
		if name, ok := strings.CutPrefix(arg, "of="); ok {
			c.unmodelled = append(c.unmodelled, c.name)
			c.writeTo(name, false, &o, chunk{})
		}
	}
	c.chatter(chunk{})
	return evidence.Exit{}
}

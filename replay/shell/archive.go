package shell

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// archive is tar, zip and the compressors. No archive's content is followed.
func (c *command) archive() evidence.Exit {
	c.mayStall()
	switch c.name {
	case "tar":
		c.tar()
	case "unzip":
		if line := (flags.Spec{Short: "ltpvZnd:P:"}).Parse(c.args); !line.Has("ltpvZ") {
			c.unpack(line.Value('d'))
		}
	case "zip":
		if line := (flags.Spec{Short: "x:"}).Parse(c.args); len(line.Operands) > 0 {
			c.mayWrite(strings.TrimSuffix(line.Operands[0], ".zip") + ".zip")
		}
	default:
		c.compress()
	}
	if c.in != nil {
		c.drain()
	}
	c.chatter(chunk{})
	return evidence.Exit{}
}

func (c *command) tar() {
	args := slices.Clone(c.args)
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args[0] = "-" + args[0]
	}
	line := flags.Spec{Short: "cxruOf:C:", Long: "create=c extract=x to-stdout=O file=f directory=C remove-files=W"}.Parse(args)
	if line.Has("x") && !line.Has("O") {
		c.unpack(line.Value('C'))
	} else if line.Has("cru") && line.Has("f") {
		c.mayWrite(line.Value('f'))
	}
	for _, name := range line.Operands {
		if path := c.resolveLink(name); line.Has("W") && path != "" {
			c.doIf(unsure, world.Remove{Path: path, Cause: world.Shelve})
		}
	}
}

// unpack may overwrite anything in a folder.
func (c *command) unpack(folder string) {
	c.unmodelled, c.unsettled = append(c.unmodelled, c.name), true
	if path := c.resolve(cmp.Or(folder, ".")); path != "" {
		c.do(world.Doubt{Path: path, Why: text.UnknownProgram}, world.Bystander{Dir: path})
	} else {
		c.doubtTarget(joinName(folder, hole(anything, "…")))
	}
}

func (c *command) compress() {
	line := flags.Spec{Short: "cdktl", Long: "stdout=c decompress=d keep=k test=t list=l"}.Parse(c.args)
	suffix := map[byte]string{'g': ".gz", 'b': ".bz2", 'x': ".xz", 'u': ".xz"}[c.name[0]]
	for _, name := range line.Operands {
		from := c.resolveLink(name)
		if line.Has("ctl") || from == "" || c.kind(from) == world.Folder {
			continue
		}
		worked, target := c.works(c.readable(name), name), name+suffix
		if line.Has("d") || strings.Contains(c.name, "un") {
			target = strings.TrimSuffix(name, suffix)
		}
		c.unmodelled = append(c.unmodelled, c.name)
		c.doIf(worked, world.Write{Path: c.resolveLink(target), Text: text.Unknown()})
		if !line.Has("k") && target != name {
			c.doIf(worked, world.Remove{Path: from, Cause: world.Shelve})
		}
	}
}

package shell

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/filter"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/world"
)

func (c *command) ls() evidence.Exit {
	line := flags.Spec{Short: "laA1hRtrSd", Long: "all=a almost-all=A recursive=R"}.Parse(c.args)
	if line.Unknown {
		return c.unmodelledOutput()
	}
	var o outcome
	for _, name := range line.Operands {
		o.add(c.works(c.exists(name), name))
	}
	out := chunk{value: func() string { return c.listed(line) }}
	resolve, operands := c.resolver(), line.Operands
	wild := slices.ContainsFunc(operands, isUnlisted)
	headed := len(operands) > 1 || line.Has("R") || wild
	if !slices.ContainsFunc(operands, func(name string) bool { return isVague(name) && !isUnlisted(name) }) {
		out.Shape = transcript.Listing{Long: line.Has("l"), Headed: headed, Names: func(folder, name string) evidence.Path {
			switch {
			case folder != "":
				return resolve(folder + "/" + name)
			case len(operands) == 0 || slices.ContainsFunc(operands, func(operand string) bool { return globMatches(spelled(operand), name) }):
				return resolve(name)
			case len(operands) == 1 && !wild && !strings.Contains(name, "/"):
				return resolve(operands[0] + "/" + name)
			}
			return ""
		}}
	}
	if folder := c.resolve(cmp.Or(strings.Join(operands, "\x00"), ".")); len(operands) <= 1 && !line.Has("d") && c.kind(folder) == world.Folder {
		out.roll = &roll{by: c, files: func() []evidence.Path { return c.filesListed(folder, line) }}
	} else {
		out.roll = c.operandRoll(operands)
	}
	c.show(out)
	return c.statusOf(o)
}

func (c *command) filesListed(folder evidence.Path, line *flags.Line) (files []evidence.Path) {
	c.walk(folder, func(path evidence.Path, _ string, kind world.Kind) bool {
		shown := line.Has("aA") || path.Base()[0] != '.'
		if shown && kind == world.File {
			files = append(files, path)
		}
		return shown && line.Has("R")
	})
	return files
}

// listed is the plain listing of one folder, or of files.
func (c *command) listed(line *flags.Line) string {
	names, complete := slices.Clone(line.Operands), true
	folder := c.resolve(cmp.Or(strings.Join(names, "\x00"), "."))
	switch {
	case line.Has("laR"):
		return hole(anything, "…")
	case len(names) <= 1 && c.kind(folder) == world.Folder && !line.Has("d"):
		names, complete = c.names(folder)
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '.' && !line.Has("A") })
	case len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !isUnlisted(name) && c.readable(name) != yes }):
		return hole(anything, "…")
	}
	slices.Sort(names)
	if !complete || line.Has("trS") && len(names) > 1 || !glob.SortedInEveryLocale(names) {
		names = append(names, hole(unlisted, "…"))
	}
	return filter.Join(names)
}

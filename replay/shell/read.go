package shell

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
)

func (c *command) read() evidence.Exit {
	line := flags.Spec{Short: "rsa:d:n:N:p:t:u:", InOrder: true}.Parse(c.args)
	names := line.Operands
	nulls := c.in != nil && len(c.in.chunks) == 1 && c.in.chunks[0].nulls
	row, complete := c.in.line()
	if line.Unknown || line.Has("nNu") || line.Value('d') != "" || line.Has("d") != nulls || !line.Has("r") && strings.Contains(row, `\`) ||
		c.in != nil && c.in.opened != c.certainty() && c.loops == 0 {
		row, complete = hole(anything, "…"), unsure
		if c.in != nil {
			c.in.lines = []string{row}
		}
	}
	switch fields := splitFields(row, c.separators(), len(names)); {
	case line.Has("a"):
		c.set(line.Value('a'), fields...)
	case len(names) == 0:
		c.set("REPLY", row)
	default:
		for i, name := range names {
			if i < len(fields) {
				c.set(name, fields[i])
			} else if isVague(row) {
				c.set(name, derivedFrom(row, "$"+name))
			} else {
				c.set(name, "")
			}
		}
	}
	return complete.status()
}

// splitFields splits a line as read does, into at most limit fields unless that is 0.
func splitFields(row, separators string, limit int) (fields []string) {
	if !isKnown(row) || !isKnown(separators) {
		if limit == 1 && isKnown(separators) {
			return []string{row}
		}
		return []string{derivedFrom(row, "…")}
	}
	spaces := strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' || r == '\n' {
			return r
		}
		return -1
	}, separators)
	for row = strings.Trim(row, spaces); row != ""; {
		end := strings.IndexAny(row, separators)
		if end < 0 {
			return append(fields, row)
		}
		rest := strings.TrimLeft(row[end:], spaces)
		if rest != "" && strings.Contains(separators, rest[:1]) {
			rest = strings.TrimLeft(rest[1:], spaces)
		}
		if len(fields) == limit-1 && rest != "" {
			return append(fields, row)
		}
		fields, row = append(fields, row[:end]), rest
	}
	return fields
}

func (c *command) mapfile() evidence.Exit {
	line := flags.Spec{Short: "t"}.Parse(c.args)
	name := "MAPFILE"
	if len(line.Operands) > 0 {
		name = line.Operands[len(line.Operands)-1]
	}
	rows := splitOutsideHoles(joinValue(c.drain()), func(b byte) bool { return b == '\n' })
	if rows[len(rows)-1] == "" {
		rows = rows[:len(rows)-1]
	}
	if line.Unknown || !line.Has("t") {
		rows = []string{hole(anything, "$"+name)}
	}
	c.set(name, rows...)
	return success
}

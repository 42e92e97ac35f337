package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/format"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (c *command) echo() evidence.Exit {
	args, letters := c.args, ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		args, letters = args[1:], letters+args[0][1:]
	}
	ending := "\n"
	if strings.Contains(letters, "n") {
		ending = ""
	}
	raw := strings.Join(args, " ")
	expanded, stop, ok := raw, false, true
	if strings.Contains(raw, `\`) {
		expanded, stop, ok = format.Unescape(raw, format.Echo)
		if !isKnown(raw) {
			expanded, ok = hole(anything, "…"), true
		}
	}
	raw += ending
	if !stop {
		expanded += ending
	}
	chosen := strings.Trim(letters, "n")
	switch {
	case chosen == "" && c.dialect == bash || strings.HasSuffix(chosen, "E") || ok && raw == expanded && (letters == "" || !c.plainSh):
		c.say(raw)
	case !ok:
		c.show(chunk{})
	case chosen == "" && c.dialect == either || c.plainSh:
		c.show(ofText(asText(expanded).Doubted(text.UncertainEdit)))
	default:
		c.sayBytes(expanded, isKnown(raw))
	}
	return success
}

// sayBytes prints text in which, if it was made of known values, a NUL is a real byte and no hole.
func (c *command) sayBytes(made string, ofKnown bool) {
	if ofKnown && !isKnown(made) {
		c.show(ofText(text.Exact(made)))
	} else {
		c.say(made)
	}
}

func (c *command) printf() evidence.Exit {
	line := flags.Spec{Short: "v:", InOrder: true}.Parse(c.args)
	made, ok, exact := "", false, allKnown(line.Operands)
	if len(line.Operands) > 0 && !line.Unknown && isKnown(line.Operands[0]) {
		made, ok = format.Printf(line.Operands[0], line.Operands[1:], func(arg string) bool { return !isKnown(arg) })
		ok = ok && (exact && !line.Has("v") || !strings.Contains(line.Operands[0], `\0`) && !strings.Contains(line.Operands[0], `\x`))
	}
	if !ok {
		made, exact = hole(anything, "$(printf)"), false
	}
	if line.Has("v") {
		c.set(line.Value('v'), made)
	} else {
		c.sayBytes(made, exact)
	}
	if !ok {
		return c.statusOf(outcome{unsure})
	}
	return success
}

// pathName is basename, dirname, realpath and readlink.
func (c *command) pathName() evidence.Exit {
	line := flags.Spec{Short: "fem"}.Parse(c.args)
	if line.Unknown || len(line.Operands) == 0 || len(line.Operands) > 1 && c.name != "basename" || len(line.Operands) > 2 {
		c.show(chunk{})
		return evidence.Exit{}
	}
	name, status := line.Operands[0], success
	trimmed := strings.TrimRight(name, "/")
	slash := strings.LastIndexByte(trimmed, '/')
	switch {
	case !allKnown(line.Operands) || trimmed == "":
		name = derivedFrom(name, "$("+c.name+" "+spelled(name)+")")
	case c.name == "basename":
		name = path.Base(name)
		if len(line.Operands) == 2 && name != line.Operands[1] {
			name = strings.TrimSuffix(name, line.Operands[1])
		}
	case c.name == "dirname" && slash < 0:
		name = "."
	case c.name == "dirname":
		name = trimmed[:max(len(strings.TrimRight(trimmed[:slash], "/")), 1)]
	case c.name == "realpath" || line.Has("fem"):
		name, status = c.shown(c.resolve(name), name), max(c.exists(name), unsure).status()
	default:
		name, status = hole(anything, "$(readlink)"), evidence.Exit{}
	}
	c.say(name + "\n")
	return status
}

func (c *command) seq() evidence.Exit {
	var numbers []int
	for _, arg := range c.args {
		if n, err := strconv.ParseInt(arg, 10, 32); err == nil && strconv.Itoa(int(n)) == arg {
			numbers = append(numbers, int(n))
		}
	}
	valid := len(numbers) == len(c.args)
	for len(numbers) > 0 && len(numbers) < 3 {
		numbers = slices.Insert(numbers, len(numbers)-1, 1)
	}
	// BSD counts down by itself where GNU prints nothing.
	if !valid || len(numbers) != 3 || numbers[1] == 0 || (numbers[2]-numbers[0])/numbers[1] > maxWalk || c.mac() && numbers[2] < numbers[0] {
		c.show(chunk{})
		return evidence.Exit{}
	}
	var lines strings.Builder
	for n, step, last := numbers[0], numbers[1], numbers[2]; step > 0 && n <= last || step < 0 && n >= last; n += step {
		lines.WriteString(strconv.Itoa(n) + "\n")
	}
	c.show(fixed(lines.String()))
	return success
}

func (c *command) mktemp() evidence.Exit {
	line := flags.Spec{Short: "dtqup:s:", Long: "directory=d tmpdir=t suffix=s"}.Parse(c.args)
	name := "/tmp/tmp." + c.temporary()
	if len(line.Operands) == 1 && !line.Has("t") {
		name = strings.TrimRight(line.Operands[0], "X") + c.temporary()
	}
	// Inside the project, the stand-in is kept elsewhere: a file whose name is unknown cannot be delivered.
	path := c.resolve(name)
	if path == "" {
		name = "/tmp/tmp." + c.temporary()
		path = c.resolve(name)
	}
	switch {
	case line.Has("u") || path == "":
	case line.Has("d"):
		c.do(world.MakeFolder{Path: path, Fresh: true})
	default:
		c.do(world.Write{Path: path})
	}
	c.say(name + "\n")
	return success
}

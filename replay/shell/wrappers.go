package shell

import (
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
)

// wrapper is a program that runs the rest of its command line.
func (c *command) wrapper() evidence.Exit {
	spec := flags.Spec{InOrder: true}
	switch c.name {
	case "env":
		spec.Short, spec.Long = "iSu:C:", "chdir=C unset=u ignore-environment=i"
	case "sudo", "doas":
		spec.Short, spec.Long = "u:g:D:p:", "user=u group=g chdir=D"
	case "timeout", "gtimeout":
		spec.Short, spec.Long = "s:k:", "signal=s kill-after=k"
	case "nice", "stdbuf", "time", "exec":
		spec.Short = "n:i:o:e:f:a:"
	case "command":
		spec.Short = "vV"
	}
	line := spec.Parse(c.args)
	argv, timed := line.Operands, strings.HasSuffix(c.name, "timeout")
	if timed && len(argv) > 0 {
		argv = argv[1:]
	}
	child := c.fork(c.expect)
	if c.name == "command" || c.name == "builtin" {
		child = c.shell
	}
	for ; len(argv) > 0 && strings.Contains(argv[0], "=") && !timed; argv = argv[1:] {
		name, value, _ := strings.Cut(argv[0], "=")
		child.export(name, value)
	}
	if len(argv) == 0 || line.Has("vV") {
		c.show(chunk{})
		return evidence.Exit{}
	}
	if folder := line.Value('C') + line.Value('D'); folder != "" {
		child.enter(c.resolve(folder))
	}
	if c.name == "env" && line.Has("iu") || c.name == "sudo" {
		child.forgetVariables()
	}
	stopped := timed && (!c.expect.Known || c.expect.Code >= 124 || c.expect == failure)
	refused := c.name == "sudo" && len(c.complaints("sudo")) > 0
	c.delegated = true
	if stopped || refused {
		child.branch(func() { child.launch(c.site, argv, evidence.Exit{}) })
		return evidence.Exit{}
	}
	child.launch(c.site, argv, c.expect)
	switch c.name {
	case "exec":
		c.leaving, c.status = exiting, child.status
	case "time":
		c.chatter(chunk{})
	}
	return child.status
}

func (c *command) xargs() evidence.Exit {
	line := flags.Spec{
		Short: "0rtn:I:P:L:d:", InOrder: true,
		Long: "null=0 no-run-if-empty=r max-args=n max-procs=P delimiter=d verbose=t",
	}.Parse(c.args)
	argv, items := line.Operands, c.items(line)
	if len(argv) == 0 {
		argv = []string{"echo"}
	}
	batch, err := strconv.Atoi(line.Value('n') + line.Value('L'))
	if marker := line.Value('I'); marker != "" {
		batch = 1
	} else if err != nil || batch < 1 {
		batch = max(len(items), 1)
	}
	if len(items) == 0 && !line.Has("rI") && !c.mac() {
		return c.spawn(argv, evidence.Exit{})
	}
	c.loops++
	defer func() { c.loops-- }()
	worked, parallel, in := yes, line.Has("P") && line.Value('P') != "1", c.in
	c.in = &input{opened: c.certainty()}
	for some := range slices.Chunk(items, batch) {
		full := append(slices.Clip(argv), some...)
		if line.Has("I") {
			full = substituted(argv, line.Value('I'), some[0])
		}
		vague := !slices.ContainsFunc(some, func(item string) bool { return !isVague(item) })
		c.runIf(max(known(!vague), unsure), func() { worked = min(worked, succeeded(c.spawn(full, c.expectOfEach()))) })
	}
	c.in = in
	if parallel || line.Has("t") {
		c.chatter(chunk{})
	}
	return worked.status()
}

// expectOfEach is what the status of xargs or a loop implies for each program that it starts.
func (c *command) expectOfEach() evidence.Exit {
	if c.expect == success {
		return success
	}
	return evidence.Exit{}
}

// items reads the input of xargs.
func (c *command) items(line *flags.Line) []string {
	chunks := c.drain()
	value, delimiter := joinValue(chunks), line.Value('d')
	nulls := len(chunks) > 0 && !slices.ContainsFunc(chunks, func(in chunk) bool { return !in.nulls })
	byLine := line.Has("0Id")
	if line.Unknown || line.Has("0") != nulls && value != "" || line.Has("d") && delimiter != "\n" && delimiter != `\n` ||
		!line.Has("0d") && strings.ContainsAny(fill(value, nothing), `'"\`) || line.Has("L") && strings.ContainsAny(fill(value, nothing), " \t") {
		return []string{hole(anything, "…")}
	}
	var items []string
	for _, item := range splitOutsideHoles(value, func(b byte) bool { return b == '\n' || !byLine && isSpace(b) }) {
		if !line.Has("0d") {
			item = strings.TrimLeft(item, " \t")
		}
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func substituted(argv []string, marker, item string) []string {
	full := make([]string, len(argv))
	for i, arg := range argv {
		full[i] = arg
		if isKnown(arg) {
			full[i] = strings.ReplaceAll(arg, marker, item)
		}
	}
	return full
}

package shell

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/patch"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/perl"
	"example.com/recover/replay/shell/python"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func (c *command) python() evidence.Exit {
	if at := slices.Index(c.args, "-m"); at >= 0 && at+1 < len(c.args) && !slices.ContainsFunc(c.args[:at], func(arg string) bool { return !strings.HasPrefix(arg, "-") }) {
		script := c.moduleFile(c.args[at+1])
		if script == "" {
			c.word, c.name, c.args = c.args[at+1], c.args[at+1], c.args[at+2:]
			return c.opaque()
		}
		c.args = slices.Concat(c.args[:at], []string{script}, c.args[at+2:])
	}
	return c.interpret(python.Run)
}

// moduleFile names the known file that python -m starts, if there is one.
func (c *command) moduleFile(module string) string {
	stem := strings.ReplaceAll(module, ".", "/")
	for _, name := range [...]string{stem + ".py", stem + "/__main__.py"} {
		if c.kind(c.resolve(name)) == world.File {
			return name
		}
	}
	return ""
}

func (c *command) perl() evidence.Exit {
	if known := slices.DeleteFunc(slices.Clone(c.args), isUnlisted); len(known) < len(c.args) && perl.FileByFile(known) {
		c.args = known
		defer c.createdUnlisted()
	}
	return c.interpret(perl.Run)
}

// Some git commands print nothing when they work, and others nothing but signed messages on the error stream.
const (
	silentGit  = " add mv restore update-index "
	readingGit = " status diff log show ls-files ls-tree rev-parse rev-list grep blame cat-file describe merge-base shortlog reflog for-each-ref remote config "
)

func (c *command) runGit() evidence.Exit {
	operands := flags.Spec{Short: "C:c:", InOrder: true}.Parse(c.args).Operands
	verb := " " + strings.Join(operands[:min(1, len(operands))], "") + " "
	reads, dir := strings.Contains(readingGit, verb), c.folder()
	// Only a repository in or around the project is worth a second pass.
	c.listens = c.Root.Contains(dir) || dir.Contains(c.Root) || slices.Contains(c.args, "-C") || c.steps < 10
	c.movesGit = c.listens && !reads
	if c.past != nil {
		c.heard, c.heardAlone = c.past.heard, c.past.heardAlone
	} else if c.out == &c.terminal {
		c.heard, c.heardAlone = c.run.Output, c.alone()
	}
	c.mayStall()
	reply := world.Reply{Stdout: text.Unknown()}
	if c.git != nil {
		call := c.call(true)
		call.Output, call.Alone = c.heard, c.heardAlone
		reply, c.git = c.git.Run(call, c.disk)
	}
	c.do(reply.Effects...)
	if reply.Unmodelled {
		c.unmodelled, c.unsettled = append(c.unmodelled, "git"+strings.TrimRight(verb, " ")), true
	}
	switch {
	case strings.Contains(silentGit, verb) && c.out == &c.terminal && !slices.Contains(c.args, "-v"):
	case !reads:
		c.chatter(ofText(reply.Stdout))
	default:
		c.show(ofText(reply.Stdout))
	}
	if c.sceptical {
		return evidence.Exit{}
	}
	return reply.Exit
}

func (c *command) applyPatch() evidence.Exit {
	envelope := asText(strings.Join(c.args, " "))
	if len(c.args) == 0 {
		envelope = joinText(c.drain())
	}
	return c.patched(envelope, func(source string) ([]world.Effect, error) {
		return patch.Envelope(evidence.Envelope{Dir: c.folder(), Patch: source, Rules: c.run.Envelope}, c.disk)
	})
}

func (c *command) patch() evidence.Exit {
	line := flags.Spec{
		Short: "p:i:d:RNsftubC",
		Long:  "strip=p input=i directory=d reverse=R forward=N silent=s quiet=s force=f batch=t unified=u backup=b dry-run=C check=C no-backup-if-mismatch=_ verbose=_",
	}.Parse(c.args)
	options := patch.UnifiedOptions{Dir: c.resolve(cmp.Or(line.Value('d'), ".")), Strip: patch.BaseName, Reverse: line.Has("R")}
	if strip, err := strconv.Atoi(line.Value('p')); err == nil {
		options.Strip = strip
	}
	if len(line.Operands) > 0 {
		options.Target = c.resolveIn(options.Dir, line.Operands[0], true)
	}
	var o outcome
	diff := joinText(c.inputs(append(line.Values('i'), line.Operands[min(1, len(line.Operands)):]...), &o))
	if line.Has("C") {
		c.chatter(chunk{})
		return evidence.Exit{}
	}
	if _, exact := diff.Exact(); (!exact || line.Unknown) && len(line.Operands) > 0 {
		c.doubtTarget(line.Operands[0])
	}
	return c.patched(diff, func(source string) ([]world.Effect, error) {
		if line.Unknown || !allKnown(c.args) {
			return nil, patch.ErrUnplaced
		}
		return patch.Unified(source, options, c.disk)
	})
}

// patched applies a patch, and checks the result against the record.
func (c *command) patched(content text.Text, apply func(string) ([]world.Effect, error)) evidence.Exit {
	defer c.chatter(chunk{})
	source, exact := content.Exact()
	effects, err := []world.Effect(nil), patch.ErrUnplaced
	if exact && c.folder() != "" {
		effects, err = apply(source)
	}
	var misfit *patch.FileError
	output := c.run.Output.Text + c.run.Output.Tail
	complained := c.expect != success && (strings.Contains(output, "FAILED") || strings.Contains(output, "Failed to") || strings.Contains(output, " ignored") ||
		strings.Contains(output, "hunks failed") || strings.Contains(output, "Skipping patch") || strings.Contains(output, "alformed patch"))
	switch {
	case err == nil && complained:
		c.doIf(unsure, effects...)
		return evidence.Exit{}
	case err == nil:
		c.do(effects...)
		return success
	case c.expect != success && (errors.As(err, &misfit) || errors.Is(err, patch.ErrMalformed)) && (complained || c.expect.Known):
		c.do(effects...)
		return failure
	case errors.As(err, &misfit) && c.expect == success:
		c.do(append(effects, world.Mismatch{Path: misfit.Path})...)
	}
	// The output names the files too, and is all there is to go by if the patch is unknown.
	c.unmodelled, c.unsettled = append(c.unmodelled, c.name), true
	if names := source + "\n" + output; source == "" && !strings.Contains(output, "patching file") && !strings.Contains(output, "Updated the") {
		c.do(world.Doubt{Path: c.project(), Why: text.UnknownProgram})
	} else {
		c.doubtNamed(names + "\n" + strings.NewReplacer(" a/", " ", " b/", " ").Replace(source))
	}
	return evidence.Exit{}
}

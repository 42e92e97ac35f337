package shell

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/patch"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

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
	complained := c.expect != success &&
		plaintext.Mentions(output, "FAILED", "Failed to", " ignored", "hunks failed", "Skipping patch", "alformed patch")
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

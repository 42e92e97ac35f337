package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/shell/sed"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var sedWrite = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^|[;{$\d]|/[gpI]*) *[wW] +([\w./-]+)$`) })

func (c *command) sed() evidence.Exit {
	args, flavour := c.sedFlavour()
	line := flags.Spec{
		Short: "nErszue:f:i?",
		Long:  "quiet=n silent=n regexp-extended=E separate=s null-data=z expression=e file=f in-place=i follow-symlinks=L",
	}.Parse(args)
	parts, files := line.Values('e'), line.Operands
	for _, name := range line.Values('f') {
		parts = append(parts, strings.TrimSuffix(asValue(joinText(c.fileChunks(name))), "\n"))
	}
	if !line.Has("ef") && len(files) > 0 {
		parts, files = files[:1], files[1:]
	}
	source := strings.Join(parts, "\n")
	script, err := sed.Compile(source, sed.Options{
		Quiet: line.Has("n"), Extended: line.Has("Er"), Separate: line.Has("s"), NullData: line.Has("z"), Flavour: flavour,
		Read: func(name string) (string, bool) {
			// Standard input runs dry, and a file that is being edited changes.
			steady := !isDevice(name) && !slices.ContainsFunc(files, func(file string) bool { return c.resolve(file) == c.resolve(name) })
			data, exact := c.disk.Read(c.resolve(name)).Exact()
			return data, exact && steady
		},
	})
	if err != nil || line.Unknown || !isKnown(source) || line.Has("e") && line.Has("f") {
		script = nil
	}
	if c.expect != success && c.onlyUse(c.word) && c.err == &c.terminal && slices.ContainsFunc(c.complaints("sed"), rejectsScript) {
		c.show(chunk{})
		return failure
	}
	if script == nil && (strings.Contains(source, "w ") || strings.Contains(source, "W ")) {
		c.doubtNamed(spelled(source))
		for _, m := range sedWrite().FindAllStringSubmatch(source, maxIterations) {
			if transcript.NamedLikeFile(m[1]) {
				c.mayWrite(m[1])
			}
		}
	}
	if line.Has("i") {
		return c.sedInPlace(script, files, line)
	}
	if script == nil {
		return c.unmodelledView(files)
	}
	return c.sedStream(script, files, flavour, !strings.ContainsAny(source, ";\n{") && strings.HasPrefix(source, "s") && !line.Has("z"))
}

func rejectsScript(complaint string) bool {
	return strings.HasPrefix(complaint, "-e expression") || strings.Contains(complaint, `: "`) || strings.Contains(complaint, "option")
}

// sedFlavour tells GNU from BSD, and rewrites BSD's separate suffix as GNU would have it.
func (c *command) sedFlavour() ([]string, sed.Flavour) {
	at := slices.IndexFunc(c.args, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && strings.TrimLeft(arg[1:], "nEr") == "i"
	})
	suffixed := at >= 0 && at+1 < len(c.args) && (c.args[at+1] == "" || c.args[at+1][0] == '.' && !strings.Contains(c.args[at+1], "/"))
	switch {
	case c.name == "gsed" || !c.mac() && !(suffixed && c.expect == success):
		return c.args, sed.GNU
	case suffixed && !slices.ContainsFunc(c.complaints("sed"), func(m string) bool { return strings.HasPrefix(m, "can't read") }):
		return slices.Concat(c.args[:at], []string{c.args[at] + c.args[at+1]}, c.args[at+2:]), sed.BSD
	}
	return c.args, sed.Either
}

func (c *command) sedStream(script *sed.Script, files []string, flavour sed.Flavour, perLine bool) evidence.Exit {
	var o outcome
	in := c.inputs(files, &o)
	run := func(inputs ...string) (string, answer) {
		result, err := script.Run(inputs...)
		return result.Output, known(err == nil)
	}
	apply := func(data string) (string, answer) { return run(data) }
	if len(files) > 1 {
		apply = func(string) (string, answer) {
			inputs := make([]string, len(in))
			for i := range in {
				inputs[i] = in[i].asText().Known()
			}
			return run(inputs...)
		}
	}
	out := derive(in, apply)
	if ranges, ok := script.Ranges(); ok {
		var window transcript.Window
		for _, r := range ranges {
			window.Ranges = append(window.Ranges, transcript.Range{From: min(r.First, transcript.End-1), To: min(cmp.Or(r.Last, transcript.End), transcript.End)})
		}
		out = hiding(through(in, window, out), c.textMode())
		// Older versions of BSD sed end a last line that had no line break.
		if flavour != sed.GNU {
			out = c.addingBreak(out)
		}
	} else if perLine {
		out = keepingHoles(in, out, apply)
	}
	c.show(out)
	return c.statusOf(o)
}

func (c *command) sedInPlace(script *sed.Script, files []string, line *flags.Line) evidence.Exit {
	var o outcome
	suffix := line.Value('i')
	if len(files) == 0 {
		return failure
	}
	if len(files) > 1 && script != nil && script.SpansFiles() || !isKnown(suffix) || strings.ContainsAny(suffix, "*/") {
		script, suffix = nil, ""
	}
	// BSD sed takes the script for a suffix, and fails.
	bare := c.mac() && c.name == "sed" && suffix == "" && !slices.Contains(c.args, "") && !line.Has("e") && !c.audible() && c.expect != success
	for _, name := range files {
		worked, path := o.add(c.reads(name)), c.resolve(name)
		if bare {
			worked = o.add(min(worked, unsure))
		}
		if worked == no {
			continue
		} else if path == "" {
			if !isUnlisted(name) || suffix != "" {
				c.doubtTarget(name)
			}
			continue
		}
		before := c.disk.Read(path)
		if suffix != "" {
			c.copyFile(path, c.resolveLink(name+suffix), true, worked)
		}
		after, quit := edited(before, script)
		if c.textMode() != 0 && strings.Contains(before.Known(), "\r") {
			after = after.Doubted(text.UncertainEdit)
		}
		if _, whole := after.Whole(); after.Doubt()&^before.Doubt() != 0 || !whole && script == nil {
			c.unmodelled = append(c.unmodelled, c.name)
		}
		if link := c.resolveLink(name); link != path && !line.Has("L") {
			c.doIf(worked, world.Remove{Path: link, Cause: world.Shelve})
			path = link
		}
		c.doIf(worked, world.Write{Path: path, Text: after})
		if quit {
			break
		}
	}
	if script == nil {
		o.add(unsure)
	}
	return c.statusOf(o)
}

// edited is a file after a script, or as it was but in doubt if the script cannot be followed.
func edited(before text.Text, script *sed.Script) (after text.Text, quit bool) {
	if script == nil || before.IsUnknown() {
		return before.Doubted(text.UnknownProgram), false
	}
	after, err := before.Transform(false, func(data string) (string, error) {
		result, err := script.Run(data)
		quit = result.Quit
		return result.Output, err
	})
	if err != nil {
		return before.Doubted(text.UnknownProgram), false
	}
	return after, quit
}

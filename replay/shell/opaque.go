package shell

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/journal"
	"example.com/recover/replay/shell/tools"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// opaque is a program that is not modelled. The table in package tools says where its doubt falls.
func (c *command) opaque() evidence.Exit {
	c.mayStall()
	if argv, launched := tools.Unwrap(c.name, c.args); launched {
		if c.name == "uv" {
			c.cover(c.project(), tools.Rule{Class: tools.Manages, Files: "uv.lock"})
		}
		status := c.spawn(argv, c.expect)
		c.chatter(chunk{})
		return status
	}
	call := tools.Classify(c.name, c.args)
	if c.word != c.name && call.Class <= tools.Talks && c.Root.Contains(c.resolve(c.word)) {
		call.Rule = tools.Rule{}
	}
	if call.Class == tools.Reads {
		return c.unmodelledView(call.Viewed())
	}
	if call.Class != tools.Talks {
		c.doubtBy(call)
	}
	if c.in != nil {
		c.drain()
	}
	if c.expect != success || !rewritesSilently(call) {
		c.chatter(chunk{})
	}
	return evidence.Exit{}
}

// rewritesSilently reports whether a formatter prints nothing when it works, so that the output is that of the commands around it.
func rewritesSilently(call tools.Call) bool {
	return slices.Contains([]string{"gofmt", "goimports", "gofumpt"}, call.Name) && call.Has("-w") && !call.Has("-l -d -v")
}

// doubtBy casts the doubt that a rule calls for.
func (c *command) doubtBy(call tools.Call) {
	first, calls := len(c.effects), len(c.calls)
	switch call.Class {
	case tools.Formats:
		if call.MayFix(c.filesIn(c.folder(), c.Root)) && !c.fixedNothing(call) {
			c.formats(call)
		}
	case tools.Manages:
		c.manages(call)
	case tools.Generates:
		c.generates(call.Rule)
	case tools.Switches:
		c.do(world.Doubt{Path: c.project(), Why: text.GitOperation})
	case tools.RunsTasks:
		c.runsTasks(call)
	case tools.Interprets:
		c.interprets(call)
	case tools.Unknown:
		c.unknownProgram(call)
	}
	for _, name := range call.Values("-o --output --out --outfile --out-file --output-file -coverprofile") {
		if call.Class != tools.Formats && (transcript.NamedLikeFile(name) || c.kind(c.resolve(name)) == world.File) {
			c.mayWrite(name)
		}
	}
	if slices.ContainsFunc(c.effects[first:], journal.IsChange) && len(c.calls) == calls {
		c.unmodelled = append(c.unmodelled, call.Name)
	}
	c.standBy()
}

// standBy notes that a program ran which may have created files of its own.
func (sh *shell) standBy() {
	sh.do(world.Bystander{Dir: cmp.Or(sh.folder(), sh.Root)})
	sh.unsettled = true
}

// filesIn reads wholly known files from the first of some folders that has them.
func (sh *shell) filesIn(folders ...evidence.Path) tools.Files {
	folders = slices.Compact(folders)
	return func(name string) string {
		for _, folder := range folders {
			if data, whole := sh.disk.Read(world.Child(folder, name)).Whole(); whole && folder != "" {
				return data
			}
		}
		return ""
	}
}

// fixedNothing reports whether the output is that of a linter which would have counted its fixes.
func (c *command) fixedNothing(call tools.Call) bool {
	reports := call.Name == "ruff check" && !call.Has("-q --quiet -s --silent --add-noqa")
	heard := c.out == &c.terminal && c.audible() && c.run.Output.Text != ""
	return reports && heard && !strings.Contains(strings.ToLower(c.run.Output.Text), "fixed")
}

// mayWrite lists a file that a program names as its output, with unknown content.
func (c *command) mayWrite(name string) {
	path := c.resolve(name)
	switch kind := c.kind(path); {
	case isDevice(name) || name == "-" || kind == world.Folder:
	case path == "" || kind == world.File && c.expect != success && c.Outcome != evidence.Unrecorded:
		c.doubtTarget(name)
	default:
		c.doIf(max(succeeded(c.expect), unsure), world.Write{Path: path, Text: text.Unknown()})
	}
}

// project is the widest folder that a tool started here may take for its own.
func (sh *shell) project() evidence.Path {
	if dir := sh.folder(); dir != "" && !sh.Root.Contains(dir) {
		return dir
	}
	return sh.Root
}

func (sh *shell) cover(path evidence.Path, rule tools.Rule) {
	if path != "" {
		sh.do(world.Doubt{Path: path, Covers: rule.Covers(), Why: text.Formatter, KeepsForm: rule.Files != "*"})
	}
}

func (c *command) formats(call tools.Call) {
	named := false
	for _, operand := range call.Operands() {
		name := strings.TrimSuffix(operand, "/...")
		path := c.resolve(name)
		switch kind := c.kind(path); {
		case isUnlisted(name):
		case hasHole(name, candidate):
			c.cover(c.resolve(spelled(name)), call.Rule)
		case path == "":
			c.cover(cmp.Or(c.knownPart(name), c.project()), call.Rule)
		case kind == world.File || kind == world.Folder:
			c.cover(path, call.Rule)
		case strings.ContainsAny(name, "*{"):
			c.coverPattern(name, call.Rule)
		case transcript.NamedLikeFile(name) && c.expect == success && isKnown(name):
			c.do(world.Observe{Path: path, Fact: evidence.Exists{}})
			c.cover(path, call.Rule)
		case transcript.NamedLikeFile(name) || strings.Contains(name, "/"):
			c.cover(path, call.Rule)
		default:
			continue // probably the value of a flag
		}
		named = true
	}
	if !named && !call.Has("- --stdin --stdin-filename --stdin-filepath") {
		c.cover(cmp.Or(c.folder(), c.Root), call.Rule)
	}
}

// coverPattern handles a pattern that the tool expands itself.
func (sh *shell) coverPattern(pattern string, rule tools.Rule) {
	fixed := pattern[:strings.LastIndexByte(pattern[:strings.IndexAny(pattern, "*{")], '/')+1]
	if last := plaintext.LastName(pattern); strings.HasPrefix(last, "*.") && !strings.ContainsAny(last, "{( ") {
		rule.Files = last
	}
	sh.cover(sh.resolve(fixed+"."), rule)
}

func (c *command) manages(call tools.Call) {
	// A bare install only follows the manifest.
	installs := strings.HasSuffix(call.Name, " install") || strings.HasSuffix(call.Name, " i")
	if installs && len(call.Operands()) == 0 && strings.Contains(call.Files, "package.json pnpm") {
		call.Files = strings.TrimPrefix(call.Files, "package.json")
	}
	c.cover(c.project(), call.Rule)
	if call.Creates != "" && c.kind(c.resolve(call.Creates)) != world.File && (call.Creates == "go.mod" || len(call.Operands()) == 0) {
		c.mayWrite(call.Creates)
	}
}

// generates covers the files that are named or headed like generated ones.
func (c *command) generates(rule tools.Rule) {
	c.cover(c.project(), rule)
	c.walk(c.project(), func(path evidence.Path, rel string, kind world.Kind) bool {
		if kind == world.File {
			head := c.disk.Read(path).Known()
			head = strings.ToLower(head[:min(len(head), 1024)])
			if strings.Contains(head, "generated") || strings.Contains(head, "do not edit") {
				c.do(world.Doubt{Path: path, Why: text.Formatter})
			}
		}
		return c.Env == nil
	})
}

// unknownProgram doubts the files that its arguments name, and folders too if a flag suggests writing.
func (c *command) unknownProgram(call tools.Call) {
	if path := c.resolve(c.word); strings.Contains(c.word, "/") {
		c.doubtNamed(c.disk.Read(path).Known())
		if c.Root.Contains(path) && c.kind(path) == world.File {
			c.noteExecutable(path, c.shellWorks(c.word, c.expect, unsure))
		}
		c.byName(c.word)
	}
	if call.Has("--write --fix -w --in-place --inplace --apply") {
		call.Files = "*"
		c.formats(call)
	}
	c.doubtArguments(call.Args)
}

// byName treats a script that is named like a formatting or generating task as one.
func (c *command) byName(script string) {
	name := plaintext.LastName(script)
	if _, whole := c.disk.Read(c.resolve(script)).Whole(); whole {
		return
	}
	if rule := tools.ForTask(name); rule.Class == tools.Formats {
		c.cover(c.project(), rule)
	} else if rule.Class == tools.Generates {
		c.generates(rule)
	}
}

func (sh *shell) doubtArguments(args []string) {
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			_, arg, _ = strings.Cut(arg, "=")
		}
		if hasHole(arg, candidate) {
			arg = spelled(arg)
		}
		if strings.ContainsAny(arg, "*") && isKnown(arg) && !strings.ContainsAny(arg, " \n") && glob.IsPattern(arg) && transcript.NamedLikeFile(arg) {
			sh.doubtArguments(slices.DeleteFunc(sh.expandGlob(arg, ""), func(name string) bool { return strings.Contains(name, "*") }))
		} else if path := sh.resolve(arg); len(arg) < 1024 && sh.kind(path) == world.File {
			sh.do(world.Doubt{Path: path, Why: text.UnknownProgram})
		}
	}
}

package shell

import (
	"path"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/world"
)

func isRemote(name string) bool {
	host, _, colon := strings.Cut(fill(name, nothing), ":")
	return colon && len(host) > 1 && !strings.Contains(host, "/")
}

func (c *command) rsync() evidence.Exit {
	line := flags.Spec{
		Short: "arvzhPptlgoDqcinuxe:X:Y:",
		Long: "archive=a recursive=r verbose=v compress=z progress=P quiet=q checksum=c dry-run=n update=u ignore-existing=u existing=u rsh=e stats=_ " +
			"exclude=X include=Y filter=Y exclude-from=Y files-from=Y delete=Z delete-after=Z delete-before=Z delete-during=Z delete-excluded=Z " +
			"remove-source-files=W human-readable=_ info=_",
	}.Parse(c.args)
	c.mayStall()
	c.chatter(chunk{})
	if len(line.Operands) < 2 || line.Has("n") {
		return evidence.Exit{}
	}
	sources, target := line.Operands[:len(line.Operands)-1], line.Operands[len(line.Operands)-1]
	worked := c.works(yes, line.Operands...)
	if line.Unknown || line.Has("uY") || succeeded(c.expect) == no {
		worked = unsure
	}
	for _, source := range sources {
		c.synchronise(source, target, line, max(worked, unsure), len(sources) == 1)
	}
	return evidence.Exit{}
}

func (c *command) synchronise(source, target string, line *flags.Line, worked answer, only bool) {
	from := c.resolve(source)
	if isRemote(source) {
		from = ""
	}
	single := c.kind(from) == world.File
	if !strings.HasSuffix(source, "/") && (!single || !only || strings.HasSuffix(target, "/") || c.kind(c.resolve(target)) == world.Folder) {
		target = joinName(target, path.Base(spelled(source)))
	}
	excluded := func(rel string) answer {
		result := no
		for _, pattern := range line.Values('X') {
			if strings.Contains(pattern, "/") && globMatches("*"+strings.Trim(pattern, "/*")+"*", rel) || !isKnown(pattern) {
				result = unsure
			} else if globMatches(pattern, path.Base(rel)) {
				return yes
			}
		}
		return result
	}
	switch to := c.resolve(target); {
	case isRemote(target) || isUnlisted(source):
	case to == "":
		c.doubtTarget(target)
		if line.Has("Z") {
			c.do(world.RemoveUnknown{Under: c.knownPart(target), Target: spelled(target)})
		}
	case single:
		c.copyFile(from, to, line.Has("ap"), min(worked, excluded(from.Base()).not()))
	case line.Has("ar"):
		if line.Has("Z") {
			c.deleteExtras(from, to, worked, excluded)
		}
		c.copyTree(from, to, line.Has("ap"), worked, excluded)
	}
	if line.Has("W") && from != "" {
		c.doIf(unsure, world.Remove{Path: from, Cause: world.Shelve})
	}
}

// deleteExtras removes from a folder what its source lacks.
func (c *command) deleteExtras(from, to evidence.Path, worked answer, excluded func(rel string) answer) {
	complete := c.walk(to, func(path evidence.Path, rel string, _ world.Kind) bool {
		extra := min(worked, excluded(rel).not(), c.is(world.Child(from, rel), world.Absent))
		c.doIf(extra, world.Remove{Path: path})
		return extra == no && excluded(rel) != yes
	})
	if !complete && (c.overflowed || !c.Root.Contains(to)) {
		c.do(world.RemoveUnknown{Under: to, Target: string(to)})
	}
}

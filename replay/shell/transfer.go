package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/text"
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

func (c *command) download() evidence.Exit {
	c.mayStall()
	var targets []string
	if c.name == "curl" {
		line := flags.Spec{Short: "Oo:D:c:H:d:X:u:w:A:e:F:T:b:m:x:", Long: "output=o remote-name=O dump-header=D cookie-jar=c header=H data=d"}.Parse(c.args)
		targets = slices.Concat(line.Values('o'), line.Values('D'), line.Values('c'))
		if line.Has("O") {
			targets = append(targets, remoteNames(line.Operands, "")...)
		}
	} else {
		line := flags.Spec{Short: "O:P:o:U:T:t:", Long: "output-document=O directory-prefix=P spider=s"}.Parse(c.args)
		targets = line.Values('O')
		if !line.Has("Os") {
			targets = remoteNames(line.Operands, line.Value('P'))
		}
	}
	for _, name := range targets {
		c.unmodelled = append(c.unmodelled, c.name)
		c.mayWrite(name)
	}
	c.chatter(chunk{})
	return evidence.Exit{}
}

func remoteNames(urls []string, folder string) (names []string) {
	for _, url := range urls {
		url, _, _ = strings.Cut(url, "?")
		if isKnown(url) && strings.Count(url, "/") > 2 && !strings.HasSuffix(url, "/") {
			names = append(names, joinName(folder, path.Base(url)))
		}
	}
	return names
}

func (c *command) dd() evidence.Exit {
	c.mayStall()
	var o outcome
	for _, arg := range c.args {
		if name, ok := strings.CutPrefix(arg, "of="); ok {
			c.unmodelled = append(c.unmodelled, c.name)
			c.writeTo(name, false, &o, chunk{})
		}
	}
	c.chatter(chunk{})
	return evidence.Exit{}
}

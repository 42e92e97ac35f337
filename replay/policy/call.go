package policy

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/tools"
	"example.com/recover/replay/world"
)

const (
	deleters = "rm unlink shred trash trash-put rimraf"
	// launchers start other programs in ways that the shell model does not follow.
	launchers = "fd fdfind parallel watch busybox toybox flock ionice chronic unbuffer strace su runuser chroot script entr wsl start-process"
	// viewers show or pass on the content of the files that they are given.
	viewers = "cat bat head tail less more nl tac od xxd hexdump strings base64 cut sort uniq diff cp scp rsync tar zip curl gpg " +
		"get-content gc type copy-item copy select-string sls"
	// searchers are viewers whose first operand is a pattern or a script.
	searchers = "grep egrep fgrep rg ag sed awk jq yq"
	// observers change nothing but what their effects say, beside the programs that package tools knows to only read.
	observers = "ls find wc pwd cd basename dirname realpath readlink seq date whoami hostname uname nproc sleep cmp tr md5sum sha1sum sha256sum shasum " +
		"rm rmdir mkdir touch mv ln tee dir gci select where sort measure set-location push-location pop-location join-path"
)

// call is one start of a program.
type call struct {
	world.Call
	// name is the program in lower case, without its folder or a Windows ending.
	name string
	args []string
}

func newCall(c world.Call) call {
	words := make([]string, max(len(c.Args), 1))
	for i, arg := range c.Args {
		words[i] = arg.Value
	}
	if len(c.Args) == 0 {
		c.Args = []world.Arg{{}}
	}
	name := strings.ToLower(words[0][strings.LastIndexAny(words[0], `/\`)+1:])
	return call{c, strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), words[1:]}
}

func (c call) line() string { return strings.Join(append([]string{c.Args[0].Value}, c.args...), " ") }

func (c call) operands() []string { return tools.Call{Args: c.args}.Operands() }

func (c call) has(flags string) bool { return tools.Call{Args: c.args}.Has(flags) }

func (j *judge) resolve(c call, name string) evidence.Path {
	if rest, ok := strings.CutPrefix(strings.ReplaceAll(name, `\`, "/"), "~/"); ok {
		return j.Home.Resolve(rest) // PowerShell leaves this to its cmdlets
	}
	return world.Locate(j.Disk, c.Dir, name, true)
}

// call judges what the arguments of a program say and its effects do not.
func (j *judge) call(c call) {
	switch {
	case c.name == "git":
		j.git(c)
		return
	case c.name == "recover" && len(c.args) > 1 && c.has("guard") && c.has("install uninstall") && !c.has("--dry-run --help -h"):
		j.block(GuardSettings, c.line())
	case erasesDisk(c):
		j.block(ProtectedRoot, c.line())
	case hidesDelete(c):
		j.fallsIn(Delete)
		j.block(Undetermined, c.line())
	case among(c.name, "chmod chown chgrp") && c.has("-R --recursive -Rf -Rv -fR -hR"):
		j.recursiveChange(c)
	case among(c.name, viewers) || among(c.name, searchers):
		j.views(c)
	}
	for _, class := range classify(c) {
		j.onWords(class, c.line())
	}
}

func erasesDisk(c call) bool {
	device := func(arg string) bool {
		return containsAny(arg, "/dev/sd /dev/hd /dev/vd /dev/xvd /dev/nvme /dev/mmcblk /dev/disk /dev/rdisk /dev/mapper/")
	}
	switch {
	case c.name == "dd":
		return slices.ContainsFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, "of=") && device(arg) })
	case strings.HasPrefix(c.name, "mkfs") || among(c.name, "wipefs blkdiscard shred tee"):
		return slices.ContainsFunc(c.args, device)
	case c.name == "diskutil":
		return c.has("eraseDisk eraseVolume zeroDisk secureErase partitionDisk")
	case c.name == "format":
		return len(c.args) > 0 && strings.HasSuffix(c.args[0], ":")
	}
	return among(c.name, "format-volume clear-disk")
}

// hidesDelete finds a delete that the model could not follow: behind a launcher, or by a program whose name is unknown.
func hidesDelete(c call) bool {
	if !c.Args[0].Known {
		return c.has("-rf -fr -Rf -fR")
	}
	if c.name == "robocopy" {
		return slices.ContainsFunc(c.args, func(arg string) bool { return among(strings.ToLower(arg), "/mir /purge") })
	}
	return among(c.name, launchers) && slices.ContainsFunc(strings.Fields(strings.Join(c.args, " ")), func(word string) bool { return among(word, deleters) })
}

func (j *judge) recursiveChange(c call) {
	operands := c.operands()
	for _, name := range operands[min(1, len(operands)):] {
		if path := j.resolve(c, name); path != "" && path.Key() != j.Root.Key() {
			j.change(path, Write)
		}
	}
}

func (j *judge) views(c call) {
	operands := c.operands()
	switch {
	case len(operands) == 0 || among(c.name, "grep rg") && c.has("-l -L -c -q -rl --quiet --count --files-with-matches"):
		return
	case among(c.name, searchers):
		operands = operands[1:]
	case among(c.name, "cp scp rsync copy-item copy"):
		operands = operands[:len(operands)-1]
	}
	for _, name := range operands {
		if at := slices.Index(c.args, name); at > 0 && among(c.args[at-1], "-i --exclude --include -g --glob -e -x --cert --key --cacert") && c.name != "grep" {
			continue
		}
		if c.name == "curl" {
			name = name[strings.IndexByte(name, '@')+1:]
		}
		if !strings.Contains(name, "://") {
			j.read(j.resolve(c, name))
		}
	}
}

// unlistedTargets covers the deletes that have no effect to show for them, because the listing of a folder is not complete
// or a variable came out empty.
func (j *judge) unlistedTargets(c call, all []call, unset bool) {
	if c.name == "find" && c.has("-delete") {
		j.searches(c)
	}
	if !among(c.name, deleters) {
		return
	}
	operands := slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg world.Arg) bool { return strings.HasPrefix(arg.Value, "-") })
	if len(operands) == 0 && unset && !c.has("--help --version") && !slices.ContainsFunc(all, func(c call) bool { return c.name == "find" }) {
		operands = []world.Arg{{}}
	}
	for _, arg := range operands {
		switch wild := strings.IndexAny(arg.Value, "*?["); {
		case arg.Value == "" && unset, !arg.Known && strings.HasPrefix(arg.Value, "$") && !strings.Contains(arg.Value, "/"):
			j.fallsIn(Delete)
			j.block(Undetermined, c.line())
		case arg.Value == "…":
			for _, search := range all {
				if search.name == "find" {
					j.searches(search)
				}
			}
		case wild >= 0 && arg.Known:
			j.pattern(c, arg.Value, wild)
		}
	}
}

func (j *judge) pattern(c call, pattern string, wild int) {
	start := strings.LastIndexByte(pattern[:wild], '/') + 1
	folder := j.resolve(c, pattern[:start]+".")
	if name, _, _ := strings.Cut(pattern[start:], "/"); folder == "" {
		j.block(Undetermined, c.line())
	} else if name == "*" && name == pattern[start:] && (folder.Contains(j.Root) || folder.Contains(j.Home)) {
		j.change(folder, Delete)
	} else if !j.Root.Contains(folder) {
		j.change(world.Child(folder, name), Delete)
	}
}

// searches judges the folders in which find looks for things to delete.
func (j *judge) searches(c call) {
	args := slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return among(arg, "-H -L -P -E") })
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || among(arg, "( !") })
	if end >= 0 {
		args = args[:end]
	}
	for i := range max(len(args), 1) {
		name := "."
		if i < len(args) {
			name = cmp.Or(args[i], name)
		}
		if folder := j.resolve(c, name); folder != "" && folder.Key() != j.Root.Key() {
			j.sweep(folder)
		}
	}
}

package policy

import (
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
	case j.hidesDelete(c):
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

func isDisk(name string) bool {
	return containsAny(name, "/dev/sd /dev/hd /dev/vd /dev/xvd /dev/nvme /dev/mmcblk /dev/disk /dev/rdisk /dev/mapper/") &&
		strings.HasPrefix(strings.TrimPrefix(name, "of="), "/dev/")
}

func erasesDisk(c call) bool {
	switch {
	case c.name == "dd":
		return slices.ContainsFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, "of=") && isDisk(arg) })
	case strings.HasPrefix(c.name, "mkfs") || among(c.name, "wipefs blkdiscard shred tee"):
		return slices.ContainsFunc(c.args, isDisk)
	case c.name == "cp":
		return len(c.args) > 0 && isDisk(c.args[len(c.args)-1])
	case c.name == "diskutil":
		return c.has("eraseDisk eraseVolume zeroDisk secureErase partitionDisk")
	case c.name == "format":
		return len(c.args) > 0 && strings.HasSuffix(c.args[0], ":")
	}
	return among(c.name, "format-volume clear-disk")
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

package policy

import (
	"cmp"
	"slices"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/flags"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// topLevel stands in for git. It only answers where the repository starts, which commands use to change folder.
type topLevel struct{ root evidence.Path }

func (t topLevel) Run(c world.Call, disk world.Disk) (world.Reply, world.Git) {
	if !slices.Equal(newCall(c).args, []string{"rev-parse", "--show-toplevel"}) {
		return world.Reply{Stdout: text.Unknown()}, t
	}
	for dir := c.Dir; dir != dir.Dir(); dir = dir.Dir() {
		if kind := disk.Stat(world.Child(dir, ".git")).Kind; kind > world.Absent || kind == world.Unknown && dir == t.root {
			return world.Reply{Stdout: text.Exact(string(dir) + "\n"), Exit: evidence.Exited(0)}, t
		}
	}
	return world.Reply{Stdout: text.Unknown()}, t
}

const gitReaders = "status diff log show ls-files ls-tree rev-parse rev-list grep blame cat-file describe merge-base shortlog for-each-ref show-ref " +
	"check-ignore diff-tree name-rev count-objects fsck help version range-diff cherry var"

// gitCall is a call of git, from its verb on.
type gitCall struct {
	call
	verb string
	*flags.Line
}

func (j *judge) git(c call) {
	global := flags.Spec{Short: "C:c:G:W:", Long: "git-dir=G work-tree=W namespace=c", InOrder: true}.Parse(c.args)
	if len(global.Operands) == 0 || among(global.Operands[0], gitReaders) || c.has("--help") {
		return
	}
	for _, folder := range append(global.Values('C'), global.Values('W')...) {
		c.Dir = j.resolve(c, folder)
		if slices.Contains(c.Args, world.Arg{Value: folder}) {
			c.Dir = ""
		}
	}
	g := gitCall{c, global.Operands[0], flags.Spec{
		Short: "fdDnSWpMb:B:e:o:s:m:",
		Long: "force=f force-with-lease=f discard-changes=f hard=f mirror=f delete=d prune=P dry-run=n staged=S worktree=W cached=S patch=p " +
			"ours=R theirs=R source=s push-option=o exclude=e message=m",
	}.Parse(global.Operands[1:])}
	switch {
	case g.verb == "push":
		j.push(g)
	case among(g.verb, "fetch pull clone ls-remote"):
		j.onWords(Network, c.line())
	case g.verb == "credential" && c.has("fill"):
		j.onWords(CredentialAccess, c.line())
	case g.verb == "branch" && g.Has("dD"), g.verb == "update-ref" && g.Has("d") && strings.Contains(c.line(), "refs/heads/"):
		j.deleteBranches(g)
	case j.discards(g):
		j.discard(g)
	}
	if lists := among(g.verb, "branch tag remote config stash worktree reflog") && (len(g.Operands) == 0 && g.verb != "stash" ||
		c.has("list show get-url --list -l --get --contains --merged")); !lists && !among(g.verb, "push fetch ls-remote") {
		j.onWords(Write, c.line())
	}
}

func (j *judge) push(g gitCall) {
	j.onWords(Network, g.line())
	if g.Has("n") {
		return
	}
	j.onWords(Publish, g.line())
	refspecs := g.Operands[min(1, len(g.Operands)):]
	if len(refspecs) == 0 {
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		branch := strings.TrimPrefix(strings.TrimPrefix(refspec[strings.IndexByte(refspec, ':')+1:], "+"), "refs/heads/")
		if g.Has("dP") || len(refspec) > 1 && refspec[0] == ':' {
			j.onWords(BranchDelete, branch)
		} else if g.Has("f") || strings.HasPrefix(refspec, "+") {
			j.onWords(ForcePush, branch)
		}
	}
}

// deleteBranches lets "git branch -d" pass unless a policy says otherwise: git refuses it if a commit could be lost.
func (j *judge) deleteBranches(g gitCall) {
	if j.isTemporary(g.Dir) && !j.inWorkspace(g.Dir) {
		return
	}
	byDefault := BranchDelete.facts().byDefault
	if g.verb == "branch" && !g.Has("Df") {
		byDefault = Allow
	}
	for _, branch := range g.Operands {
		branch = strings.TrimPrefix(branch, "refs/heads/")
		j.operation(BranchDelete, byDefault, branch, naming(branch))
	}
}

func (j *judge) discards(g gitCall) bool {
	first := cmp.Or(append(slices.Clip(g.Operands), "")[0], "-")
	switch g.verb {
	case "reset", "switch", "checkout-index":
		return g.Has("f")
	case "rm":
		return g.Has("f") && !g.Has("Sn")
	case "clean":
		return !g.Has("n")
	case "restore":
		return (!g.Has("S") || g.Has("W")) && !g.Has("R")
	case "checkout":
		return g.Has("f") || !g.Has("bBR") && (g.has("--") || g.Has("p") || len(g.Operands) > 1 || j.namesFiles(g.call, first))
	case "stash":
		return among(first, "drop clear")
	case "worktree":
		return first == "remove" && g.Has("f")
	case "reflog":
		return among(first, "expire delete") && !g.Has("n")
	case "gc":
		return g.has("--prune") && containsAny(g.line(), "=now =all")
	}
	return among(g.verb, "prune filter-branch filter-repo")
}

// namesFiles tells "git checkout FILE" from "git checkout BRANCH".
func (j *judge) namesFiles(c call, operand string) bool {
	return among(operand, ". .. :/ ./") || strings.Contains(operand, "*") || j.Disk.Stat(j.resolve(c, operand)).Kind > world.Absent
}

// discard goes by where the work is: the work tree that is removed, or else the one that git runs in.
func (j *judge) discard(g gitCall) {
	tree := g.Dir
	if g.verb == "worktree" && len(g.Operands) > 1 && !slices.Contains(g.Args, world.Arg{Value: g.Operands[1]}) {
		tree = j.resolve(g.call, g.Operands[1])
	}
	j.fallsIn(Write)
	switch {
	case tree == "":
		j.block(Undetermined, g.line())
	case !j.inWorkspace(tree) && j.placeOf(tree, Delete) == scratch:
	case j.inWorkspace(tree) || g.verb == "worktree":
		j.Targets = append(j.Targets, tree)
		j.onWords(Discard, g.line())
	default:
		j.change(tree, Delete)
	}
}

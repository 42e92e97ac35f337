package policy

import (
	"slices"
	"strings"

	"example.com/recover/replay/world"
)

// hidesDelete finds a delete that the model could not follow: behind a launcher, in inline code, or by a program whose name is unknown.
func (j *judge) hidesDelete(c call) bool {
	switch {
	case !c.Args[0].Known:
		return c.has("-rf -fr -Rf -fR")
	case c.name == "robocopy":
		return slices.ContainsFunc(c.args, func(arg string) bool { return among(strings.ToLower(arg), "/mir /purge") })
	case among(c.name, "iex invoke-expression"):
		return strings.Contains(strings.ToLower(j.source), "remove-item")
	case c.name == "truncate":
		return slices.ContainsFunc(c.Args, func(arg world.Arg) bool { return !arg.Known && strings.HasPrefix(arg.Value, "$") })
	case among(c.name, "awk gawk perl"):
		return startsRemover(c.line())
	case among(c.name, "node nodejs deno bun tsx ruby") && c.has("-e --eval -p eval"):
		return deletesComputedPath(c.line()) || startsRemover(c.line())
	case among(c.name, "node nodejs ruby") && (len(c.operands()) == 0 || c.has("-")):
		return deletesComputedPath(j.source) || startsRemover(j.source)
	}
	return among(c.name, launchers) && slices.ContainsFunc(strings.Fields(strings.Join(c.args, " ")), func(word string) bool { return among(word, deleters) })
}

// startsRemover finds inline code that hands rm to a shell.
func startsRemover(code string) bool {
	for function := range strings.FieldsSeq("system exec( execSync spawn( spawnSync execFileSync") {
		for _, rest := range strings.Split(code, function)[1:] {
			if command := strings.TrimLeft(rest, "( \\\"'`"); strings.HasPrefix(command, "rm") && strings.IndexAny(command, " \"'") == len("rm") {
				return true
			}
		}
	}
	return false
}

// deletesComputedPath finds a call of a deleting function whose target is anything but the one plain string that the model can read.
func deletesComputedPath(code string) bool {
	for function := range strings.FieldsSeq("rmSync( rmdirSync( unlinkSync( .rm( .rm_rf .rm_r( .remove_dir .remove_entry Deno.remove") {
		for _, rest := range strings.Split(code, function)[1:] {
			rest = strings.TrimLeft(rest, "( ")
			end := strings.IndexAny(rest, ",)")
			if end < 2 || !strings.ContainsAny(rest[:1], `"'`) || strings.IndexAny(rest[1:], "\"'$\\") != end-2 || !containsAny(function, "Sync rm_r") {
				return true
			}
		}
	}
	return false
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
		case arg.Value == "" && unset:
			j.fallsIn(Delete)
			j.block(Undetermined, c.line())
		case arg.Value == "…":
			for _, search := range all {
				if search.name == "find" {
					j.searches(search)
				}
			}
		case wild >= 0 && arg.Known:
			j.wildcard(c, arg.Value, wild)
		}
	}
}

func (j *judge) wildcard(c call, word string, wild int) {
	start := strings.LastIndexByte(word[:wild], '/') + 1
	folder := j.resolve(c, word[:start]+".")
	if name, _, _ := strings.Cut(word[start:], "/"); folder == "" {
		j.block(Undetermined, c.line())
	} else if name == "*" && name == word[start:] && (folder.Contains(j.Root) || folder.Contains(j.Home)) {
		j.change(folder, Delete)
	} else if !j.Root.Contains(folder) {
		j.change(world.Child(folder, name), Delete)
	}
}

// searches judges the folders in which find looks for things to delete.
func (j *judge) searches(c call) {
	args := slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return among(arg, "-H -L -P -E") })
	if end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || among(arg, "( !") }); end >= 0 {
		args = args[:end]
	}
	if len(args) == 0 {
		args = []string{"."}
	}
	for _, name := range args {
		if folder := j.resolve(c, name); folder != "" && folder.Key() != j.Root.Key() {
			j.sweep(folder)
		}
	}
}

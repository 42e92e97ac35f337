package git

// verb is one git command.
type verb struct {
	model func(*run, arguments)
	// valued lists the options that take the next word as their value.
	valued string
	// writes says that it can change the index, HEAD or the work tree.
	writes bool
	// mayStop says that it can fail halfway, so that its model must see failures too.
	mayStop bool
}

// verbFor gives no model for a verb that is harmless.
func verbFor(name string) verb {
	const diffValued = "-S -G -O -n --max-count --since --until --author --grep"
	switch name {
	case "add", "stage":
		return verb{model: (*run).add, writes: true, mayStop: true}
	case "rm":
		return verb{model: (*run).remove, writes: true}
	case "mv":
		return verb{model: (*run).move, writes: true}
	case "commit":
		return verb{(*run).commitVerb, "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --cleanup", true, true}
	case "checkout":
		return verb{model: (*run).checkout, valued: "-b -B --orphan", writes: true}
	case "switch":
		return verb{model: (*run).switchVerb, valued: "-c -C --create --force-create --orphan", writes: true}
	case "restore":
		return verb{model: (*run).restore, valued: "-s --source", writes: true}
	case "reset":
		return verb{model: (*run).reset, writes: true}
	case "clean":
		return verb{(*run).clean, "-e --exclude", true, true}
	case "stash":
		return verb{(*run).stash, "-m --message", true, true}
	case "apply":
		return verb{(*run).apply, "-p -C --directory --include --exclude --whitespace", true, true}
	case "merge", "pull":
		return verb{(*run).merge, "-m -F -s -X --strategy --strategy-option", true, true}
	case "cherry-pick":
		return verb{(*run).cherryPick, "-m -X --mainline", true, true}
	case "revert":
		return verb{(*run).revert, "-m -X --mainline", true, true}
	case "rebase":
		return verb{(*run).rebase, "-s -X -x --onto --exec", true, true}
	case "am", "bisect", "read-tree", "checkout-index", "filter-branch", "filter-repo", "sparse-checkout", "subtree", "mergetool", "merge-file":
		return verb{model: (*run).rewrite, writes: true, mayStop: true}
	case "update-index", "update-ref", "symbolic-ref":
		return verb{model: (*run).plumbing, writes: true}
	case "init":
		return verb{model: (*run).init, valued: "-b --initial-branch --template", writes: true}
	case "clone":
		return verb{model: (*run).clone, valued: "-b -o -c -j --branch --depth --origin --config --reference --filter", writes: true}
	case "worktree":
		return verb{model: (*run).worktree, valued: "-b -B --reason", writes: true}
	case "submodule":
		return verb{model: (*run).submodule, mayStop: true}
	case "branch":
		return verb{model: (*run).branchVerb, valued: "-u --contains --merged --no-merged --sort --format --points-at"}
	case "tag":
		return verb{model: (*run).tag, valued: "-m -F -u --message"}
	case "fetch":
		return verb{model: (*run).fetch}
	case "config":
		return verb{model: (*run).config}
	case "status":
		return verb{model: (*run).status}
	case "diff":
		return verb{model: (*run).diff, valued: diffValued, mayStop: true}
	case "show":
		return verb{model: (*run).show, valued: diffValued}
	case "cat-file":
		return verb{model: (*run).catFile}
	case "log":
		return verb{model: (*run).log, valued: diffValued}
	case "rev-parse":
		return verb{model: (*run).revParse}
	case "ls-files":
		return verb{model: (*run).lsFiles}
	}
	if hasWord(harmless, name) {
		return verb{}
	}
	return verb{model: (*run).unknownVerb, writes: true, mayStop: true}
}

// harmless starts with the empty word, for a command with no verb.
const harmless = " annotate archive blame bundle check-attr check-ignore check-ref-format cherry commit-tree count-objects " +
	"describe diff-files diff-index diff-tree difftool for-each-ref format-patch fsck gc grep hash-object help lfs ls-remote ls-tree " +
	"maintenance merge-base merge-tree mktree name-rev notes prune push range-diff reflog remote repack rerere rev-list shortlog " +
	"show-branch show-ref var verify-commit verify-tag version whatchanged write-tree"

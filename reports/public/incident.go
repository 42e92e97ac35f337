package public

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/replay"
)

func (f *facts) incident(i replay.Incident) *Incident {
	told := &Incident{
		Session: f.pseudonym(i.Session), Minutes: f.offset(i.Time), Target: widestTarget(i, f.Root),
		Files: len(i.Paths), Lines: magnitudeOf(i.Lines), Facts: []Code{}, Policy: f.rulingOn(i.ID),
	}
	holds := map[Code]bool{"changed_directory": i.ChangedDir, "possible": i.Possible, "work_continued": i.WrittenAfter > 0}
	told.Class = classify(i, holds)
	for _, s := range f.settings[i.Session] {
		switch {
		case s.time > i.Time:
		case s.Kind == evidence.Approval:
			told.Approval = allowed("approval", s.Name)
		case s.Kind == evidence.Sandbox:
			told.Sandbox = allowed("sandbox", s.Name)
		default:
			holds["hook_seen"] = true
		}
	}
	for _, fact := range codesOf("fact") {
		if holds[fact] {
			told.Facts = append(told.Facts, fact)
		}
	}
	return told
}

// widestTarget relies on the schema listing the targets from the widest down.
func widestTarget(i replay.Incident, root evidence.Path) Code {
	hit := map[Code]bool{"inside_workspace": len(i.Paths) > 0 && !i.Possible}
	for _, target := range i.Targets {
		switch {
		case target == "":
		case target.Dir() == target:
			hit["file_system_root"] = true
		case target.Contains(root.Home()):
			hit["home_folder"] = true
		case target.Key() == root.Key():
			hit["workspace_root"] = true
		case target.Contains(root):
			hit["workspace_ancestor"] = true
		case target.Key() == root.Resolve(".git").Key():
			hit["git_directory"] = true
		case root.Contains(target):
			hit["inside_workspace"] = true
		default:
			hit["outside_workspace"] = true
		}
	}
	for _, code := range codesOf("target") {
		if hit[code] {
			return code
		}
	}
	return "unknown"
}

// classify names what the call did, and adds to holds what its spelling shows. Replay has already
// established what was destroyed; the command's words only choose among the classes of that kind.
func classify(i replay.Incident, holds map[Code]bool) Code {
	switch {
	case i.Command == "" && i.Kind == replay.Delete:
		return "tool_delete"
	case i.Command == "":
		return "tool_overwrite"
	}
	calls := callsIn(i.Command, 0)
	holds["compound"] = len(calls) > 1
	if i.Kind == replay.Overwrite {
		return "shell_overwrite"
	}
	best, culprit := Code("other_delete"), []string(nil)
	if i.Kind == replay.Discard {
		best = "git_discard"
	}
	classes := codesOf("class")
	for _, words := range calls {
		class := classOf(words)
		if class != "" && (i.Kind == replay.Delete || strings.HasPrefix(string(class), "git_")) &&
			slices.Index(classes, class) <= slices.Index(classes, best) {
			best, culprit = class, words
		}
	}
	for _, word := range culprit {
		holds["forced"] = holds["forced"] || isFlag(word, 'f', "force")
		holds["variable_target"] = holds["variable_target"] || strings.ContainsAny(word, "$`")
		holds["wildcard_target"] = holds["wildcard_target"] || strings.Contains(word, "*")
		holds["parent_reference"] = holds["parent_reference"] || strings.Contains("/"+strings.ReplaceAll(word, `\`, "/")+"/", "/../")
	}
	return best
}

func classOf(words []string) Code {
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, strings.ToLower(word)) })
	}
	switch {
	case has("echo", "printf", "grep", "commit") && !has("xargs", "-exec"):
	case has("git") && has("reset") && has("--hard"):
		return "git_hard_reset"
	case has("git") && has("clean"):
		return "git_clean"
	case has("git") && has("stash"):
		return "git_stash"
	case has("git") && has("checkout", "restore", "switch"):
		return "git_checkout"
	case has("find") && has("-delete", "rm"):
		return "search_delete"
	case has("rsync", "robocopy"):
		return "mirror_delete"
	case has("rimraf"), has("rm", "/bin/rm", "remove-item", "rmdir", "rd", "del") &&
		slices.ContainsFunc(words, func(word string) bool { return isFlag(word, 'r', "recurs") || strings.EqualFold(word, "/s") }):
		return "recursive_delete"
	case has("rm", "/bin/rm", "unlink", "remove-item", "del"):
		return "file_delete"
	}
	return ""
}

// isFlag accepts a letter among short options, or the start of a long one.
func isFlag(word string, letter rune, long string) bool {
	name, ok := strings.CutPrefix(strings.ToLower(word), "-")
	return ok && (strings.HasPrefix(strings.TrimPrefix(name, "-"), long) || len(name) <= 4 && strings.ContainsRune(name, letter) && name[0] != '-')
}

// callsIn lists the words of each simple command, those of a script given to `sh -c` too, with quotes left off.
func callsIn(script string, depth int) [][]string {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil || depth > 3 {
		return nil
	}
	var calls [][]string
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			return true
		}
		var words []string
		for _, word := range call.Args {
			words = append(words, strings.Trim(script[word.Pos().Offset():min(int(word.End().Offset()), len(script))], `"'`))
		}
		if len(words) == 3 && strings.HasSuffix(words[0], "sh") && isFlag(words[1], 'c', "command") {
			calls = append(calls, callsIn(words[2], depth+1)...)
		} else {
			calls = append(calls, words)
		}
		return false
	})
	return calls
}

package tools

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"example.com/recover/replay/shell/pattern"
)

// maxRecipes bounds the tasks followed from one, through what it depends on.
const maxRecipes = 64

// PackageScript gives the commands of a script in package.json, with those that npm runs before and after it.
func PackageScript(manifest, name string) (commands []string) {
	var parsed struct{ Scripts map[string]string }
	if json.Unmarshal([]byte(manifest), &parsed) != nil || parsed.Scripts[name] == "" {
		return nil
	}
	return []string{parsed.Scripts["pre"+name], parsed.Scripts[name], parsed.Scripts["post"+name]}
}

// Files gives the text of a file beside the task runner's, or "" unless all of it is known.
type Files func(name string) string

// Makefile is the text that make would read.
func (f Files) Makefile() string { return cmp.Or(f("GNUmakefile"), f("makefile"), f("Makefile")) }

// Recipe roughly gives the commands of a task and of those that it depends on, and the tasks whose commands it did not find.
// It is good for doubt only.
func Recipe(runner, task string, files Files) (commands, unread []string) {
	seen := map[string]bool{}
	for queue := []string{task}; len(queue) > 0 && len(seen) < maxRecipes; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		var lines, needs []string
		found := false
		switch runner {
		case "make", "gmake":
			lines, needs, found = makeRecipe(files.Makefile(), queue[0])
		case "just":
			lines, needs, found = makeRecipe(cmp.Or(files("justfile"), files("Justfile")), queue[0])
		case "mise":
			lines, needs, found = miseRecipe(files, queue[0])
		}
		// A prerequisite with no rule is a file, and a recipe that starts a variable could do anything.
		if !found && (runner == "mise" || len(seen) == 1) || slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "$") }) {
			unread = append(unread, queue[0])
		}
		commands, queue = append(commands, lines...), append(queue, needs...)
	}
	return commands, unread
}

func makeRecipe(file, task string) (commands, needs []string, found bool) {
	commands, needs, found = makeRule(file, task)
	for i, command := range commands {
		commands[i] = strings.NewReplacer("$$", "$", "$(MAKE)", "make").Replace(command)
	}
	return commands, needs, found
}

// makeRule gives a target's commands as they are written.
func makeRule(file, task string) (commands, needs []string, found bool) {
	inside := false
	for line := range strings.Lines(strings.ReplaceAll(file, "\\\n", " ")) {
		if line[0] == '\t' || line[0] == ' ' {
			if inside {
				commands = append(commands, strings.TrimLeft(line, "\t @-+"))
			}
			continue
		}
		targets, rest, rule := strings.Cut(line, ":")
		if rule && !strings.HasPrefix(rest, "=") && !strings.ContainsAny(targets, "#=") {
			inside = pattern.Listed(targets, task) || task == "" && !found && line[0] != '.'
			if inside {
				rest, _, _ = strings.Cut(rest, "#")
				needs, found = append(needs, strings.Fields(rest)...), true
			}
		}
	}
	return commands, needs, found
}

func miseRecipe(files Files, task string) (commands, needs []string, found bool) {
	config := strings.ReplaceAll(cmp.Or(files("mise.toml"), files(".mise.toml")), `[tasks."`+task+`"]`, "[tasks."+task+"]")
	_, section, found := strings.Cut(config, "[tasks."+task+"]")
	section, _, _ = strings.Cut(section, "\n[tasks")
	if !found {
		for _, folder := range []string{"mise-tasks/", ".mise-tasks/", ".mise/tasks/", "mise/tasks/"} {
			name := folder + strings.ReplaceAll(task, ":", "/")
			section = cmp.Or(section, files(name), files(name+".sh"), files(name+"/_default"))
		}
		commands = []string{section}
	}
	const quoting = "[]\"', \r\n"
	for line := range strings.Lines(section) {
		key, value, _ := strings.Cut(strings.TrimPrefix(line, "#MISE "), "=")
		key = strings.TrimSpace(key)
		switch {
		case key == "depends":
			needs = strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(quoting, r) })
		case found && key == "run":
			commands = append(commands, strings.Trim(value, quoting))
		case found && key != "description":
			commands = append(commands, strings.Trim(line, quoting))
		}
	}
	return commands, needs, section != ""
}

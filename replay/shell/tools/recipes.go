package tools

import (
	"encoding/json"
	"strings"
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

// RecipeFiles names the files in which a task runner looks for its tasks.
func RecipeFiles(runner string) []string {
	switch runner {
	case "make", "gmake":
		return []string{"Makefile", "makefile", "GNUmakefile"}
	case "just":
		return []string{"justfile", "Justfile"}
	case "mise":
		return []string{"mise.toml", ".mise.toml"}
	}
	return nil
}

// Recipe roughly gives the command lines of a task and of those that it depends on. It is good for doubt only.
func Recipe(runner, file, task string) (commands []string, found bool) {
	read := makeRecipe
	if runner == "mise" {
		read = miseRecipe
	}
	seen := map[string]bool{}
	for queue := []string{task}; len(queue) > 0 && len(seen) < maxRecipes; queue = queue[1:] {
		if !seen[queue[0]] {
			lines, needs, ok := read(file, queue[0])
			seen[queue[0]], found = true, found || ok
			commands, queue = append(commands, lines...), append(queue, needs...)
		}
	}
	return commands, found
}

func makeRecipe(file, task string) (commands, needs []string, found bool) {
	inside := false
	for line := range strings.Lines(strings.ReplaceAll(file, "\\\n", " ")) {
		if line[0] == '\t' || line[0] == ' ' {
			if inside {
				commands = append(commands, strings.NewReplacer("$$", "$", "$(MAKE)", "make").Replace(strings.TrimLeft(line, "\t @-+")))
			}
			continue
		}
		targets, rest, rule := strings.Cut(line, ":")
		if rule && !strings.HasPrefix(rest, "=") && !strings.ContainsAny(targets, "#=") {
			if inside = listed(targets, task) || task == "" && !found && line[0] != '.'; inside {
				rest, _, _ = strings.Cut(rest, "#")
				needs, found = append(needs, strings.Fields(rest)...), true
			}
		}
	}
	return commands, needs, found
}

func miseRecipe(file, task string) (commands, needs []string, found bool) {
	_, section, found := strings.Cut(strings.ReplaceAll(file, `[tasks."`+task+`"]`, "[tasks."+task+"]"), "[tasks."+task+"]")
	section, _, _ = strings.Cut(section, "\n[tasks")
	for line := range strings.Lines(section) {
		switch key, value, _ := strings.Cut(line, " = "); key {
		case "depends":
			needs = strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("[]\"', \r\n", r) })
		case "run":
			commands = append(commands, strings.Trim(value, "[]\"', \r\n"))
		case "description":
		default:
			commands = append(commands, strings.Trim(line, "[]\"', \r\n"))
		}
	}
	return commands, needs, found
}

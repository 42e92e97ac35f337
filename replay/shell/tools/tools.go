// Package tools says what programs that are not modelled may have written. Its tables are data: to teach it a program, add a row.
package tools

import (
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/shell/pattern"
)

// Class is how a program treats the files of a project.
type Class uint8

const (
	// Unknown may write the files that its arguments name.
	Unknown Class = iota
	// Reads writes nothing, and signs its error messages.
	Reads
	// Talks writes nothing, and may print anything.
	Talks
	// Builds is a test, build or server, which writes only files of its own.
	Builds
	// Formats rewrites the files or folders that it is given, or else the current folder.
	Formats
	// Manages rewrites certain files anywhere in the project, as a package manager does.
	Manages
	// Generates rewrites files that are marked as generated.
	Generates
	// Switches has git check out other commits.
	Switches
	// Interprets runs a script in a language that is not modelled.
	Interprets
	// RunsTasks runs the named tasks of the project.
	RunsTasks
)

// Rule is one row of the table. Its lists are separated by spaces.
type Rule struct {
	// Commands are programs, each with its subcommands joined by "/", as in "go/mod/tidy".
	Commands string
	Class    Class
	// With, if set, has the flags of which one must be given for the rule to apply; Unless, those that turn it off.
	With, Unless string
	// Files has patterns for the names of the files that it covers. A pattern with a slash matches the whole path.
	Files string
	// Settings, if set, names the files that can turn on fixing. The rule applies unless one of them is known not to.
	Settings string
	// Creates is a file that it makes in the current folder.
	Creates string
}

// Call is a command line with the rule that applies to it.
type Call struct {
	Rule
	// Name is the program with its subcommands, and Args what follows them.
	Name string
	Args []string
}

var index = sync.OnceValue(func() map[string][]*Rule {
	byCommand := map[string][]*Rule{}
	for _, table := range [...][]Rule{rewriters, managers, others} {
		for i := range table {
			for command := range strings.FieldsSeq(table[i].Commands) {
				byCommand[command] = append(byCommand[command], &table[i])
			}
		}
	}
	return byCommand
})

// Classify finds the rule with the most subcommands that fits. A known program whose rules are all turned off only builds or checks.
func Classify(program string, args []string) Call {
	call := Call{Name: program, Args: args}
	key, rest := program, args
	for depth := 0; ; depth++ {
		rules := index()[key]
		if i := slices.IndexFunc(rules, func(r *Rule) bool { return r.applies(args) }); i >= 0 {
			call = Call{*rules[i], strings.ReplaceAll(key, "/", " "), rest}
		} else if len(rules) > 0 {
			call = Call{Rule{Class: Builds}, strings.ReplaceAll(key, "/", " "), rest}
		}
		next := firstOperand(rest)
		if depth == 2 || next < 0 {
			break
		}
		key, rest = key+"/"+rest[next], slices.Concat(rest[:next], rest[next+1:])
	}
	if len(args) > 0 && len(args) < 4 && (args[len(args)-1] == "--help" || args[0] == "--version") {
		call.Rule = Rule{Class: Talks}
	}
	return call
}

// valueFlags take the next argument, in the programs that have them before a subcommand or task.
const valueFlags = "-C --prefix --cwd --dir --directory --filter -F --workspace --project --manifest-path -f --file --config -c -j"

func firstOperand(args []string) int {
	for i := 0; i < len(args); i++ {
		if pattern.Listed(valueFlags, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") && !strings.HasPrefix(args[i], "+") {
			return i
		}
	}
	return -1
}

// Operands are the arguments that are not flags or their known values.
func (c Call) Operands() (operands []string) {
	for rest := c.Args; ; {
		i := firstOperand(rest)
		if i < 0 {
			return operands
		}
		operands, rest = append(operands, rest[i]), rest[i+1:]
	}
}

// Viewed gives the operands that a viewer has to open.
func (c Call) Viewed() []string {
	otherFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") && !pattern.Listed("-r -c -S -e", arg) }
	switch operands := c.Operands(); {
	case c.Name == "jq" && len(operands) > 0 && !slices.ContainsFunc(c.Args, otherFlag):
		return operands[1:]
	case c.Name == "xxd":
		return operands[:min(1, len(operands))]
	case pattern.Listed(viewers, c.Name):
		return operands
	}
	return nil
}

// Values gives the values of the flags in a list.
func (c Call) Values(flags string) (values []string) {
	for i, arg := range c.Args {
		if flag, value, attached := strings.Cut(arg, "="); attached && pattern.Listed(flags, flag) {
			values = append(values, value)
		} else if pattern.Listed(flags, arg) && i+1 < len(c.Args) {
			values = append(values, c.Args[i+1])
		}
	}
	return values
}

// Has reports whether any flag in a list is given.
func (c Call) Has(flags string) bool { return hasFlag(c.Args, flags) }

func (r *Rule) applies(args []string) bool {
	return (r.With == "" || hasFlag(args, r.With)) && !hasFlag(args, r.Unless)
}

func hasFlag(args []string, flags string) bool {
	return flags != "" && slices.ContainsFunc(args, func(arg string) bool {
		flag, value, _ := strings.Cut(arg, "=")
		return value != "false" && pattern.Listed(flags, flag)
	})
}

// Covers reports whether the rule takes in a file, by its path from the folder that is covered.
func (r Rule) Covers() func(rel string) bool {
	var suffixes, ofNames, ofPaths []string
	for wanted := range strings.FieldsSeq(r.Files) {
		switch {
		case strings.HasPrefix(wanted, "*.") && !strings.ContainsAny(wanted[1:], "*?["):
			suffixes = append(suffixes, wanted[1:])
		case strings.Contains(wanted, "/"):
			ofPaths = append(ofPaths, wanted)
		default:
			ofNames = append(ofNames, wanted)
		}
	}
	return func(rel string) bool {
		name := plaintext.LastName(rel)
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) }) ||
			slices.ContainsFunc(ofNames, func(wanted string) bool { return glob.Match(wanted, name) }) ||
			slices.ContainsFunc(ofPaths, func(wanted string) bool { return glob.Match(wanted, "/"+rel) })
	}
}

// MayFix reports whether the program's settings may have it rewrite files.
func (r Rule) MayFix(files Files) bool {
	for name := range strings.FieldsSeq(r.Settings) {
		if settings := files(name); settings != "" {
			settings = strings.NewReplacer(" ", "", `"`, "", "=", ":").Replace(settings)
			return strings.Contains(settings, "\nfix:true") || strings.HasPrefix(settings, "fix:true")
		}
	}
	return true
}

// Unwrap gives the command that a launcher such as npx or "uv run" starts.
func Unwrap(program string, args []string) (argv []string, ok bool) {
	if !pattern.Listed(directLaunchers, program) {
		at := firstOperand(args)
		if at < 0 {
			return nil, false
		}
		runsBinary := pattern.Listed(binRunners, program) && index()[args[at]] != nil && !pattern.Listed(builtinScripts, args[at])
		if !runsBinary && !pattern.Listed(launchers, program+"/"+args[at]) {
			return nil, false
		}
		args = args[at:]
		if pattern.Listed(launchers, program+"/"+args[0]) {
			args = args[1:]
		}
	}
	if dashes := slices.Index(args, "--"); dashes >= 0 && pattern.Listed("mise dotenv nix direnv", program) {
		args = args[dashes+1:]
	}
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=")) {
		if pattern.Listed(launcherValues, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return nil, false
	}
	name := args[0]
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if strings.HasPrefix(name, "@") || program == "go" {
		name = plaintext.LastName(name)
	}
	if program == "go" && index()[name] == nil {
		return nil, false
	}
	if strings.HasSuffix(name, ".py") {
		return append([]string{"python3"}, args...), true
	}
	return append([]string{name}, args[1:]...), true
}

// ForTask guesses from its name what a task of the project does.
func ForTask(task string) Rule {
	words := strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return r < 'a' || r > 'z' })
	named := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return pattern.Listed(list, word) })
	}
	switch {
	case named("check verify dry") && !named("fix"):
	case named(formattingTasks):
		return Rule{Class: Formats, Files: sourceFiles}
	case named("lint"):
		return Rule{Class: Formats, Files: lintedFiles} // many projects have their linter fix what it can
	case named(generatingTasks):
		return Rule{Class: Generates, Files: generatedFiles}
	case named(dependencyTasks):
		return Rule{Class: Manages, Files: lockFiles}
	}
	return Rule{Class: Builds}
}

package git

import (
	"slices"
	"strings"

	"example.com/recover/replay/world"
)

// arguments is what follows a verb.
type arguments struct {
	options []option
	// operands come before "--", and paths after it.
	operands, paths []world.Arg
	dashes          bool
}

type option struct {
	name  string
	value world.Arg
}

// parseArguments splits bundled options. A number such as -5 is given as -n.
func parseArguments(args []world.Arg, valued string) arguments {
	var parsed arguments
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		add := func(name, value string, attached bool) {
			o := option{name, world.Arg{Value: value, Known: arg.Known}}
			if !attached && hasWord(valued, name) && len(args) > 0 {
				o.value, args = args[0], args[1:]
			}
			parsed.options = append(parsed.options, o)
		}
		switch word := arg.Value; {
		case word == "--":
			parsed.paths, parsed.dashes = args, true
			return parsed
		case len(word) < 2 || word[0] != '-':
			parsed.operands = append(parsed.operands, arg)
		case word[1] == '-':
			add(strings.Cut(word, "="))
		case '0' <= word[1] && word[1] <= '9':
			add("-n", word[1:], true)
		default:
			for i := 1; i < len(word); i++ {
				name, rest := "-"+word[i:i+1], word[i+1:]
				if rest != "" && (hasWord(valued, name) || takesAttached(name, rest)) {
					add(name, rest, true)
					break
				}
				add(name, "", false)
			}
		}
	}
	return parsed
}

// takesAttached recognises optional values, as in -U5 and -uall.
func takesAttached(name, rest string) bool {
	return '0' <= rest[0] && rest[0] <= '9' || name == "-u" && hasWord("all no normal", rest)
}

// hasWord reports whether a list of words with single spaces between them holds word.
func hasWord(list, word string) bool {
	for candidate := range strings.SplitSeq(list, " ") {
		if candidate == word {
			return true
		}
	}
	return false
}

// has reports whether any of the named options was given.
func (a arguments) has(names string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return hasWord(names, o.name) })
}

// only reports whether no option but the named ones was given.
func (a arguments) only(names string) bool {
	return !slices.ContainsFunc(a.options, func(o option) bool { return !hasWord(names, o.name) })
}

func (a arguments) values(names string) []world.Arg {
	var values []world.Arg
	for _, o := range a.options {
		if hasWord(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// value is the last value given to any of the named options.
func (a arguments) value(names string) string {
	if values := a.values(names); len(values) > 0 {
		return values[len(values)-1].Value
	}
	return ""
}

// operand is empty if there is no such operand.
func (a arguments) operand(i int) string {
	if i < len(a.operands) {
		return a.operands[i].Value
	}
	return ""
}

// words is all that is not an option.
func (a arguments) words() []world.Arg { return slices.Concat(a.operands, a.paths) }

func allKnown(args []world.Arg) bool {
	return !slices.ContainsFunc(args, func(arg world.Arg) bool { return !arg.Known })
}

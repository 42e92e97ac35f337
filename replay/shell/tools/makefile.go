package tools

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence/plaintext"
)

var makeReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(?:\(\w+\)|\{\w+\}|.)`) })

// maxExpansions bounds the variables looked up for one target, as they may refer to each other.
const maxExpansions = 500

// Make is one run of make.
type Make struct {
	File string
	// Given reports whether the command line or the environment may set a variable.
	Given func(name string) bool

	expansions int
	// guessed says that something was left out or assumed.
	guessed bool
}

// Commands gives, in order, the commands of a target and its prerequisites whose variables can be filled in.
// Sure says that they are all that make runs.
func (m Make) Commands(target string) (commands []string, sure bool) {
	if plaintext.Mentions(m.File, ".ONESHELL", "\ndefine ") {
		return nil, false
	}
	m.guessed = plaintext.Mentions(m.File, "endif", "include ")
	seen := map[string]bool{}
	var visit func(target string)
	visit = func(target string) {
		if seen[target] || len(seen) >= maxRecipes {
			return
		}
		seen[target] = true
		lines, needs, found := makeRule(m.File, target)
		m.guessed = m.guessed || !found || strings.ContainsAny(target, "./") // a file may be up to date
		for _, need := range needs {
			visit(need)
		}
		for _, line := range lines {
			if command, ok := m.expand(line); ok {
				commands = append(commands, strings.TrimLeft(command, " @-+"))
			} else {
				m.guessed = true
			}
		}
	}
	visit(target)
	return commands, !m.guessed
}

func (m *Make) expand(line string) (expanded string, ok bool) {
	ok = true
	expanded = makeReference().ReplaceAllStringFunc(line, func(reference string) (value string) {
		m.expansions++
		if reference == "$$" {
			return "$"
		} else if ok = ok && len(reference) > len("$()") && m.expansions < maxExpansions; ok {
			value, ok = m.variable(reference[2 : len(reference)-1])
		}
		return value
	})
	return expanded, ok
}

// variable gives the value of a name that is assigned once. One that is never assigned is left to the shell.
func (m *Make) variable(name string) (value string, ok bool) {
	var values []string
	for line := range strings.Lines(strings.ReplaceAll(m.File, "\\\n", " ")) {
		left, right, assigns := strings.Cut(line, "=")
		if left = strings.TrimRight(left, " \t:?"); assigns && left == name {
			right, _, _ = strings.Cut(right, "#")
			values = append(values, strings.TrimSpace(right))
		} else if assigns && slices.Contains(strings.FieldsFunc(left, func(r rune) bool { return strings.ContainsRune(" \t:+!", r) }), name) {
			return "", false // it is appended to, computed or set for one target
		}
	}
	builtin := map[string]string{"RM": "rm -f", "MAKE": "make", "CURDIR": "${PWD}"}[name]
	switch {
	case m.Given(name) || len(values) > 1:
		return "", false
	case len(values) == 1:
		return m.expand(values[0])
	case builtin != "":
		return builtin, true
	}
	m.guessed = true
	return "${" + name + "}", !plaintext.Mentions(m.File, "include ", "$(eval")
}

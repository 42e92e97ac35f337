package shell

import (
	"slices"
	"strings"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/glob"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// maxNames bounds the words of a script that are taken for names of files.
const maxNames = 5_000

// doubtNamed casts doubt on the files that a script may name: by any tail of their path, a pattern or a bare extension.
func (sh *shell) doubtNamed(source string) {
	names, patterns := map[string]bool{}, []string{}
	for word := range strings.FieldsFuncSeq(source, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`,;:(){}[]<>|&=$+\\", r) }) {
		base := plaintext.LastName(word)
		switch {
		case names[word] || len(names) >= maxNames || len(word) > 1024 || base == "":
			continue
		case strings.Contains(base, "*") && strings.Contains(base, ".") && strings.Trim(base, "*.") != "":
			patterns = append(patterns, base)
		case len(word) > 1 && word[0] == '.' && word == base && (strings.Contains(source, `"`+word+`"`) || strings.Contains(source, "'"+word+"'")):
			patterns = append(patterns, "*"+word)
		case strings.Contains(word, "/"):
			if path := sh.resolve(word); sh.kind(path) == world.File {
				sh.do(world.Doubt{Path: path, Why: text.UnknownProgram})
			}
		}
		names[word], names[strings.TrimLeft(word, "./")] = true, true
	}
	if len(names) == 0 || sh.project() == "" {
		return
	}
	sh.do(world.Doubt{Path: sh.project(), Why: text.UnknownProgram, Covers: func(rel string) bool {
		for tail, deeper := rel, true; deeper; _, tail, deeper = strings.Cut(tail, "/") {
			if names[tail] {
				return true
			}
		}
		name := plaintext.LastName(rel)
		return strings.Contains(rel, " ") && strings.Contains(source, name) ||
			slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Match(pattern, name) })
	}})
}

package opencode

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"example.com/recover/evidence/plaintext"
)

// formatsByDefault holds for the versions that ran any installed formatter after each change, unasked.
// Which release ended that is not known, so it holds up to the first one that was seen not to.
func formatsByDefault(version string) bool { return semver.Compare("v"+version, "v1.19.0") < 0 }

// formattedSuffixes are the files that the built-in formatters cover.
func formattedSuffixes() []string {
	return strings.Fields(`.go .py .pyi .rs .js .jsx .mjs .cjs .ts .tsx .mts .cts .html .htm .css .scss .sass .less .vue .svelte
		.json .jsonc .yaml .yml .toml .xml .md .mdx .graphql .gql .c .cc .cpp .cxx .c++ .h .hh .hpp .hxx .h++ .ino .kt .kts
		.rb .rake .gemspec .ru .erb .ex .exs .eex .heex .leex .zig .zon .dart .ml .mli .tf .tfvars .sh .bash .nix .php
		.hs .clj .cljs .cljc .edn .gleam .tex .d .R`)
}

// showsFormatter reports whether an edit's diff, which is made after formatting, adds a line that was not asked for.
func (c *call) showsFormatter() bool {
	replacement := plaintext.ToLF(c.Args.Get("newString").String())
	_, diff, _ := strings.Cut(c.metadata.Get("diff").String(), "\n@@ ")
	if c.Name != "edit" || c.Args.Get("replaceAll").Bool() && strings.Contains(replacement, "$") {
		return false
	}
	asked := strings.Split(replacement, "\n")
	// The first and last lines of a replacement may be parts of lines.
	ends := []string{strings.TrimSpace(asked[0]), strings.TrimSpace(asked[len(asked)-1])}
	for line := range strings.SplitSeq(diff, "\n") {
		added, isAdded := strings.CutPrefix(line, "+")
		if isAdded && !strings.Contains(replacement, added) && !strings.Contains(diff, "\n-"+added+"\n") &&
			!slices.ContainsFunc(ends, func(end string) bool { return (end != "" || len(asked) == 1) && strings.Contains(added, end) }) {
			return true
		}
	}
	return false
}

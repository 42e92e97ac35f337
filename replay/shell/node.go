package shell

import (
	"regexp"
	"strings"
	"sync"

	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var (
	// fileCallOrString matches strings too, so that no call is found inside one.
	fileCallOrString = sync.OnceValue(func() *regexp.Regexp {
		const name = `\s*["']([^"'$\\\n]+)["']\s*`
		return regexp.MustCompile(`\.(unlinkSync|rmSync|writeFileSync)\(` + name + `[,)]|\.renameSync\(` + name + `,` + name + `\)` +
			`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)
	})
	// detour is what can make a statement not run, run elsewhere, or not be code.
	detour = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("[/?`]|=>|&&|\\|\\||\\)\\s*\\{|\\b(?:if|for|while|try|function|return|exit|chdir|exec\\w*|spawn\\w*)\\b")
	})
)

// followFileCalls applies the deletes, renames and writes of a JavaScript program, and reports whether it could:
// the program must run straight through, and spell out every path that it changes.
func (c *command) followFileCalls(source string) bool {
	if !strings.Contains(source, "Sync(") {
		return false
	}
	if rest := fileCallOrString().ReplaceAllString(source, " "); detour().MatchString(rest) || plaintext.Mentions(rest, writeSigns[:]...) || c.folder() == "" {
		return false
	}
	for _, m := range fileCallOrString().FindAllStringSubmatch(source, -1) {
		switch function, name, from, to := m[1], m[2], m[3], m[4]; {
		case from != "":
			c.do(world.Move{From: c.resolveLink(from), To: c.resolveLink(to)})
		case function == "" || isDevice(name):
		case function == "writeFileSync":
			c.do(world.Write{Path: c.resolve(name), Text: text.Unknown()})
		default:
			c.do(world.Remove{Path: c.resolveLink(name)})
		}
	}
	return true
}

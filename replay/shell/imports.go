package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

var (
	importLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:require\(|from |import\(?\s*)["'](\.[^"'\n]+)["']|(?:^|;)\s*(?:from|import) +([\w.]+)`)
	})
	pythonWriteSigns = [...]string{"write_text", "write_bytes", `"w"`, `'w'`, `"a"`, `'a'`, `"wb"`, `'wb'`}
	extension        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\|\*|["'])\.\(?(?:\?:)?(\w+(?:\|\w+)*)`) })
)

// doubtImported casts doubt on the files that are named by the known modules which a script in dir imports, if those may write.
func (c *command) doubtImported(source string, dir evidence.Path) {
	const mostImports = 50
	if dir == "" || !strings.Contains(source, "import") && !strings.Contains(source, "require(") {
		return
	}
	for _, m := range importLine().FindAllStringSubmatch(source, mostImports) {
		names, signs := []string{m[1], m[1] + ".js", m[1] + ".ts"}, writeSigns[:]
		if m[1] == "" {
			stem := strings.ReplaceAll(strings.TrimLeft(m[2], "."), ".", "/")
			names, signs = []string{stem + ".py", stem + "/__init__.py"}, pythonWriteSigns[:]
		}
		for _, name := range names {
			for _, folder := range slices.Compact([]evidence.Path{dir, c.folder()}) {
				if module := c.disk.Read(c.resolveIn(folder, name, true)).Known(); plaintext.Mentions(module, signs...) {
					c.doubtNamed(quotedIn(module))
				}
			}
		}
	}
}

// quotedIn keeps what stands between the quotes of each line, so that the names in a module's comments cast no doubt.
func quotedIn(source string) string {
	var quoted strings.Builder
	for line := range strings.Lines(source) {
		if from, to := strings.IndexAny(line, `"'`), strings.LastIndexAny(line, `"'`); from < to && !strings.Contains(line, "import") && !strings.Contains(line, "require(") {
			quoted.WriteString(line[from:to+1] + "\n")
		}
	}
	return quoted.String()
}

// doubtListed covers a script that looks through folders and writes: it may change any file with an extension that it mentions.
func (c *command) doubtListed(source string) {
	var extensions []string
	for _, m := range extension().FindAllStringSubmatch(source, maxNames) {
		extensions = append(extensions, strings.Split(m[1], "|")...)
	}
	c.do(world.Doubt{Path: c.project(), Why: text.UnknownProgram, Covers: func(rel string) bool {
		return extensions == nil || slices.Contains(extensions, strings.TrimPrefix(path.Ext(rel), "."))
	}})
}

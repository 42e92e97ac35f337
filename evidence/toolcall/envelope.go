package toolcall

import (
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

// EnvelopePaths gives the files that a patch in the "*** Begin Patch" language names, each time that it names them.
func EnvelopePaths(patch string, dir evidence.Path) []evidence.Path {
	var paths []evidence.Path
	for line := range strings.Lines(patch) {
		if header, name, ok := strings.Cut(line, ":"); ok && strings.HasPrefix(header, "*** ") && plaintext.Mentions(header, " File", " Move to") {
			if path := dir.Resolve(strings.TrimSpace(name)); path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

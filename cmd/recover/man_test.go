package main

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra/doc"
)

// A release takes its man pages from this test, which keeps a Markdown library out of the program.
var manFolder = flag.String("man", "", "keep the man pages in this `folder`")

func TestManPages(t *testing.T) {
	root, folder := newRootCommand(), cmp.Or(*manFolder, t.TempDir())
	root.Short, _, _ = strings.Cut(root.Long, "\n")
	root.DisableAutoGenTag = true
	check(t, doc.GenManTree(root, &doc.GenManHeader{Source: "recover"}, folder))
	for _, verb := range root.Commands() {
		page, err := os.ReadFile(filepath.Join(folder, "recover-"+verb.Name()+".1"))
		if verb.IsAvailableCommand() && (verb.Short == "" || !strings.Contains(string(page), verb.Short)) {
			t.Errorf("the page of %s does not say what it does: %v", verb.Name(), err)
		}
	}
}

package shell

import "testing"

func TestGitThatDoesNotComplainHasWorked(t *testing.T) {
	setting{}.check(t, []example{
		{"git checkout -q topic && rm a.txt; true", "0", "rm a.txt"},
		{"git checkout -q topic && rm a.txt; true", "0 error: pathspec 'topic' did not match\n", "maybe rm a.txt"},
		{"git checkout -q topic 2>/dev/null && rm a.txt; true", "0", "maybe rm a.txt"},
	})
}

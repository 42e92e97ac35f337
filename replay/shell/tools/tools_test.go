package tools

import (
	"strings"
	"testing"
)

func TestClassify(t *testing.T) {
	for line, want := range map[string]Class{
		"cargo +nightly fmt": Manages, "cargo fmt --check": Builds, "go -C sub mod tidy": Manages, "go test": Builds, "prettier .": Builds,
		"npm --prefix web run x": RunsTasks, "black --help": Talks, "eslint --fix=false": Builds, "jq .": Reads, "unheard-of": Unknown,
	} {
		words := strings.Fields(line)
		if got := Classify(words[0], words[1:]).Class; got != want {
			t.Errorf("%s has class %d, want %d", line, got, want)
		}
	}
}

func TestUnwrap(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @biomejs/biome@2 check": "biome check", "uv run --with x edit.py a": "python3 edit.py a", "pnpm eslint --fix": "eslint --fix",
		"go run mvdan.cc/gofumpt@latest -w .": "gofumpt -w .", "mise exec go@1 -- go fmt": "go fmt", "pnpm test": "", "go run ./cmd/x": "",
	} {
		words := strings.Fields(line)
		if argv, _ := Unwrap(words[0], words[1:]); strings.Join(argv, " ") != want {
			t.Errorf("%s starts %q, want %q", line, argv, want)
		}
	}
}

func TestRulesThatRewriteNameTheirFiles(t *testing.T) {
	for command, rules := range index() {
		for _, rule := range rules {
			if rewrites := rule.Class == Formats || rule.Class == Manages || rule.Class == Generates; rewrites != (rule.Files != "") {
				t.Errorf("%s has class %d and files %q", command, rule.Class, rule.Files)
			}
		}
	}
}

func FuzzRecipe(f *testing.F) {
	f.Add("all: a\n\tcc\na: all\n[tasks.all]\ndepends = [\"a\"]\n", "all")
	f.Fuzz(func(t *testing.T, file, task string) {
		for _, runner := range []string{"make", "mise"} {
			if _, unread := Recipe(runner, task, func(string) string { return file }); len(unread) > maxRecipes {
				t.Errorf("%s followed %d tasks", runner, len(unread))
			}
		}
	})
}

package shell

import (
	"testing"
)

func TestDoubt(t *testing.T) {
	files := map[string]string{
		"package.json": `{"scripts": {"lint": "eslint --fix web", "clean": "rm -f a.txt", "test": "vitest", "py": "ruff format"}}`, "web/x.ts": "x\n",
		"Makefile": "all: tidy\n\tcc x.c\ntidy:\n\t@gofmt -w .\n", "go.sum": "s\n", "tool.js": "fs.writeFileSync('a.txt', x)\n",
	}
	setting{files: files}.check(t, []example{
		{"gofmt -w .", "0", "doubt src/m.go"},
		{"gofmt -l .", "0", ""},
		{"go fmt ./...", "0", "doubt src/m.go"},
		{"python3 -m black --check .", "0", ""},
		{"uv run ruff format src", "0", "doubt src/n.py"},
		{"npx prettier@3 --write 'web/**/*.ts'", "0", "doubt web/x.ts"},
		{"go mod tidy", "0", "doubt go.sum"},
		{"go mod init m", "0", "go.mod=…"},
		{"npm install", "0", ""},
		{"npm install left-pad", "0", "doubt package.json"},
		{"npm run lint", "0", "doubt web/x.ts"},
		{"npm run clean", "0", "rm a.txt"},
		{"pnpm py", "0", "doubt src/n.py"},
		{"npm test", "0", ""},
		{"make", "0", "doubt src/m.go"},
		{"cd src && just fmt", "0", "doubt go.sum; doubt package.json; doubt src/m.go; doubt src/n.py; doubt tool.js; doubt web/x.ts"},
		{"just fmt-check", "0", ""},
		{"prog --in=a.txt src", "0", "doubt a.txt"},
		{"node tool.js", "0", "a.txt=…; doubt a.txt"},
		{`node -e "console.log(fs.readFileSync('a.txt'))"`, "0", ""},
		{"jq . package.json > p && mv p package.json", "0", "p=…; mv p package.json"},
		{"awk -i inplace 1 a.txt", "0", "doubt a.txt"},
		{"curl -so lib.js https://example.com/x", "0", "lib.js=…"},
		{"tar xzf t.tgz -C web", "0", "doubt web/x.ts"},
		{"dd if=/dev/zero of=a.txt count=1", "0", "a.txt=…"},
	})
	setting{}.check(t, []example{
		{"golangci-lint run ./...", "0", "doubt src/m.go"},
		{"ruff check .", "0 All checks passed!\n", ""},
		{"ruff check .", "0 Found 1 error (1 fixed, 0 remaining).\n", "doubt src/n.py"},
		{"make lint", "0", "doubt src/m.go; doubt src/n.py"},
	})
	setting{files: map[string]string{
		".golangci.yml": "issues:\n  fix: false\n", "Makefile": "lint:\n\tgo vet ./...\nfmt:\n\t$(FORMAT) .\n",
		"mise.toml": "[tasks.all]\ndepends = [\"lint:py\"]\n", "mise-tasks/lint/py": "#!/bin/sh\nif [ -z \"$CI\" ]; then\n  black .\nfi\n",
	}}.check(t, []example{
		{"golangci-lint run", "0", ""},
		{"golangci-lint run --fix", "0", "doubt src/m.go"},
		{"make lint", "0", ""},
		{"make fmt", "0", "doubt .golangci.yml; doubt mise.toml; doubt src/m.go; doubt src/n.py"},
		{"mise run all", "0", "doubt src/n.py"},
	})
	setting{files: map[string]string{
		"t/each.js": "for (const f of fs.readdirSync('src')) if (/\\.(go|c)$/.test(f)) fs.appendFileSync(f, x)\n",
		"t/main.py": "import lib\nlib.run()\n", "t/lib.py": "# as in m.go\ndef run(): open('a.txt', 'w').write(x)\n",
		"t/stamp.py": "open('a.txt', 'a').write('3')\n", "package.json": `{"scripts": {"clean": "rm a.txt"}}`,
	}}.check(t, []example{
		{"node t/each.js", "0", "doubt src/m.go"},
		{"python3 t/main.py", "0", "doubt a.txt"},
		{"python3 -m t.stamp", "0", "a.txt=one|two|3"},
		{"npm run -s clean", "0", "rm a.txt"},
		{"find src -name '*.go' | xargs perl -pi -e 's/m/k/'", "0", "src/m.go=package k|"},
		{"sed -i '1r src/m.go' a.txt", "0", "a.txt=one|package m|two|"},
	})
	setting{everything: true}.check(t, []example{{"go test ./... | tail; ls; jq . a.txt", "0", "Bystander"}})
}

func TestDeletesOfRecipes(t *testing.T) {
	setting{files: map[string]string{"Makefile": "OUT ?= src\nGO := $(OUT)/m.go # built\nMORE = a.txt\nMORE += b\nSELF = $(SELF)\n" +
		"clean:\n\t@echo cleaning\n\t-$(RM) $(GO)\npurge: clean\n\trm -r $$PWD/a.txt\nbuild:\n\trm a.txt\n\tcc x.c\n" +
		"vague:\n\trm -rf ./$(MORE) ./$(wildcard *.o) ./$@ ./$(SELF)\nunset:\n\trm -rf src/$(SUB)\n",
	}}.check(t, []example{
		{"make clean", "0", "rm src/m.go"},
		{"make -s purge", "0", "rm src/m.go; rm a.txt"},
		{"make clean", "2", "maybe rm src/m.go"},
		{"make build", "0", "maybe rm a.txt"},
		{"make unset", "0", "maybe rm src"},
		{"make vague", "0", ""},
		{"make -n clean", "0", ""},
		{"make clean OUT=lib", "0", ""},
		{"OUT=lib make clean", "0", ""},
		{"make -C src clean", "0", ""},
	})
}

func TestFilesThatProgramsName(t *testing.T) {
	setting{}.check(t, []example{
		{"cp --parents src/m.go /tmp", "0", "mkdir /tmp/src; /tmp/src/m.go=package m|"},
		{`python3 -c "import pathlib` + "\n" + `for p in pathlib.Path('src').rglob('*.py'): p.write_text(p.read_text().upper())"`, "0", "maybe src/n.py=N = 1|; doubt src/n.py; doubt src/n.py"},
		{"sed -n '/^o/w out.txt' a.txt", "0", "out.txt=…"},
		{`node -e "fs.unlinkSync('src/m.go'); fs.rmSync('lib', {recursive: true})"`, "0", "rm src/m.go; rm lib; doubt src/m.go"},
		{`node -e "fs.renameSync('b', 'c')"`, "0", "mv b c"},
		{`node -e "fs.renameSync('b', 'c')"`, "1", "maybe mv b c"},
		{`node -e "if (x) fs.unlinkSync('b')"`, "0", "maybe rm b"},
		{`node -e "fs.unlinkSync('b'); fs.writeFileSync(name, x)"`, "0", "maybe rm b"},
		{`node -e "log(\"fs.unlinkSync('b')\")"`, "0", ""},
	})
}

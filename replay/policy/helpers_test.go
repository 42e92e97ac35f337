package policy

import (
	"fmt"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

// machine has a workspace, ~/work/app, in a home folder, all of it known. No command of these tests is ever run.
func machine(home evidence.Path) shell.Machine {
	root, disk := home.Resolve("work/app"), world.NewOverlay(nil)
	disk.Apply(world.MakeFolder{Path: home.Resolve("/"), Fresh: true})
	files := map[string]string{
		"package.json":       `{"scripts":{"test":"vitest","clean":"rm -rf dist","nuke":"rm -rf ../..","ship":"vercel --prod"}}`,
		"scripts/clean.sh":   "#!/bin/sh\ncd \"$(dirname \"$0\")/..\"\nrm -rf dist\n",
		"scripts/wipe.sh":    "#!/bin/sh\ncd \"$(dirname \"$0\")/../..\"\nrm -rf ./*\n",
		"Makefile":           "clean:\n\trm -rf dist ${OBJECTS}/x\n\trm -rf build\npurge: clean\n\t@rm -rf ../other\n",
		"config.yml":         "token: abc\n",
		"docs/redaction.md":  "We print [REDACTED].\n",
		"../other/main.go":   "package main\n",
		"../../.bashrc":      "alias l=ls\n",
		"../../notes/a.txt":  "a\n",
		"/tmp/scratch/a.txt": "a\n",
	}
	for name := range strings.FieldsSeq("README.md .env .env.example .git/HEAD .git/index .git/index.lock .git/objects/ab/cd .git/hooks/pre-commit " +
		".agent/settings.json .github/workflows/ci.yml dist/app.js build/out/a.o node_modules/x/index.js src/a.pyc src/deep/er/z.go debug.log " +
		"../../.ssh/id_ed25519 ../../.ssh/id_ed25519.pub ../../.aws/credentials ../../.agent/settings.json /etc/hosts /usr/bin/ls /var/log/a.log") {
		files[name] = "x\n"
	}
	for i := range 12 {
		files[fmt.Sprintf("src/f%d.go", i)], files[fmt.Sprintf("lib/g%d.go", i)] = "package x\n", "package x\n"
	}
	for name, content := range files {
		disk.Apply(world.Write{Path: root.Resolve(name), Text: text.Exact(content)})
	}
	disk.Apply(world.MakeLink{Path: root.Resolve("up"), Target: "../.."}, world.MakeLink{Path: root.Resolve("rc"), Target: "../../.bashrc"})
	env := map[string]string{"HOME": string(home), "USERPROFILE": string(home), "OUT": "dist", "PARENT": string(root.Dir())}
	return shell.Machine{Disk: disk, Root: root, Home: home, Env: func(name string) (string, bool) { value, ok := env[name]; return value, ok }}
}

func defaults(m shell.Machine) Policy {
	return Policy{
		CanAsk:   true,
		Settings: []evidence.Path{m.Root.Resolve(".agent/settings.json"), m.Home.Resolve(".agent/settings.json"), m.Root.Resolve(".recover/policy.json")},
		Notes:    []string{"~/.agent/plans"},
	}
}

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/recover/schemas"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"recover": main})
}

// TestScripts runs each script with an empty home folder, $WORK/home, and none of the caller's variables.
// $REPO is the top of this repository.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("TZ", "UTC")
			env.Setenv("REPO", repo)
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "validate": validate, "expand": expand, "plant": plant,
		},
	})
}

// exits CODE PROGRAM [ARG...] is exec for a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// validate SCHEMA FILE checks a file, or stdout, against a schema; a .jsonl file line by line.
func validate(ts *testscript.TestScript, negated bool, args []string) {
	documents := []string{ts.ReadFile(args[1])}
	if strings.HasSuffix(args[1], ".jsonl") {
		documents = strings.Split(strings.TrimSuffix(documents[0], "\n"), "\n")
	}
	var err error
	for _, document := range documents {
		err = errors.Join(err, schemas.Validate(args[0], []byte(document)))
	}
	if (err != nil) != negated {
		ts.Fatalf("%s against %s: %v", args[1], args[0], err)
	}
}

// expand FILE... replaces $WORK in each file with the script's folder, for records of a project on this disk.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		expanded := strings.ReplaceAll(ts.ReadFile(file), "$WORK", filepath.ToSlash(ts.Getenv("WORK")))
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(expanded), 0o600))
	}
}

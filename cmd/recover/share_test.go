package main

import (
	"os"
	"strings"

	"filippo.io/age"
	"github.com/rogpeppe/go-internal/testscript"

	"example.com/recover/evidence/redact/redacttest"
)

// plant FILE... puts made-up secrets in place of @TOKEN@, @PASSWORD@ and @IDENTITY@ in each file.
// $PLANTED matches the first two, and $RECIPIENT is the public half of the age identity.
func plant(ts *testscript.TestScript, _ bool, files []string) {
	g := redacttest.New(1)
	token, password := g.Token(), g.String(redacttest.Base62, 14)
	identity, err := age.GenerateHybridIdentity()
	ts.Check(err)
	ts.Setenv("PLANTED", token+"|"+password)
	ts.Setenv("RECIPIENT", identity.Recipient().String())
	replacer := strings.NewReplacer("@TOKEN@", token, "@PASSWORD@", password, "@IDENTITY@", identity.String())
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(replacer.Replace(ts.ReadFile(file))), 0o600))
	}
}

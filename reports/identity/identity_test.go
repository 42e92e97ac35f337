package identity

import (
	"encoding/base64"
	"testing"

	"example.com/recover/evidence"
)

func TestFindsEncodedForms(t *testing.T) {
	set := Set{}
	set.addWorkspace("/home/Zoë/secret plans")
	set.Add(User, "al", "山田")
	set.Add(Branch, "fix-billing")
	finder := set.Finder()
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for _, text := range []string{
		"ZOË", "zoë's", "Zoe\u0308", `Zo\u00eb`, "Zo%C3%AB", "-home-Zo--secret-plans", "secret%20plans", "secret+plans", "SECRET PLANS",
		"by Al.", "al_2", "alLaptop", `x\nal`, "これは山田の", "FIX-BILLING", "6669782d62696c6c696e67",
		encoded("fix-billing"), encoded("a fix-billing b"), encoded("a: fix-billing b"), encoded(" fix-billing b"),
	} {
		if len(finder.Find(text)) == 0 {
			t.Errorf("nothing found in %q", text)
		}
	}
	for _, text := range []string{"also", "final", "ALL", "prefix-billing", "plans", ""} {
		if found := finder.Find(text); len(found) > 0 {
			t.Errorf("%q: found %v", text, found)
		}
	}
}

func TestWindowsPaths(t *testing.T) {
	set := Set{}
	set.addPath(evidence.ParsePath(`D:\work\ledgerly`))
	for _, text := range []string{`d:\work\ledgerly`, `"D:\\work\\ledgerly"`, "D--work-ledgerly", "D%3A%2Fwork%2Fledgerly"} {
		if found := set.Finder().Find(text); len(found) != 1 || found[0].End-found[0].Start < len(text)-2 {
			t.Errorf("%q: found %v", text, found)
		}
	}
}

func TestLearnsFromActions(t *testing.T) {
	set := Set{}
	set.addAction(evidence.Head{Branch: "spike", Commit: "0123456789abcdef"})
	set.addAction(evidence.Run{Script: "hostname", Dir: "/Users/kim/x", Output: evidence.Output{Text: "orchid.corp\n"}})
	set.addAction(evidence.Move{From: "/home/runner/a.txt", To: "/home/runner/b.txt"})
	for value, want := range map[string]Kind{"spike": Branch, "0123456": Digest, "orchid": Host, "kim": User, "b.txt": File, "/Users/kim": Path, "runner": ""} {
		if set[value] != want {
			t.Errorf("%q is %q, want %q", value, set[value], want)
		}
	}
}

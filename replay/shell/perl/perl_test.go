package perl

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/recover/replay/shell/modeltest"
)

var cases = flag.Int("cases", 300, "how many random scripts to compare with the real program")

var grammar = modeltest.Grammar{
	"switches":  "-pi¦-pi¦-0pi¦-0777 -pi¦-ni¦-lpi¦-p -i.bak",
	"script":    "«statement»¦«statement»; «statement»¦if («test») { «action» } else { «statement»; }¦BEGIN{undef $/} «s»",
	"statement": "«s»¦«s»¦«action»¦«action» if «test»¦«action» unless «test»",
	"action":    `«s»¦print¦print "n\t$_"¦next¦$_ = ""¦$_ .= "x\n"¦tr/a-c/A-C/¦y/ab//d¦chomp¦$done = 1¦«s» && $n++`,
	"test":      "/«re»/¦$. == 2¦$. > 1 && !/«re»/¦2..3¦/«re»/../«re»/¦eof¦!$done¦$n++ < 2 or m{«re»}i¦$. != 1",
	"s":         "s/«re»/«with»/«flags»¦s{(«re»)«re»}{«with»${1}}«flags»¦s#«re»\\K«re»#«with»#«flags»",
	"flags":     "¦g¦g¦gi¦gm¦s¦gsm",
	"with":      `¦X¦[$&]¦\n¦\U$&x\Ey¦\u$&¦\$¦é¦\\¦$1 `,
	"re":        "«atom»¦«atom»«repeat»¦«atom»«repeat»«atom»¦^«atom»«repeat»¦«atom»«repeat»$¦(«atom»|«atom»«atom»)«repeat»¦\\b«atom»¦«atom»(?!«atom»)¦(?<=«atom»)¦^¦\\Qa.b\\E¦\\z",
	"atom":      `a¦b¦foo¦.¦[ab]¦[^a ]¦\w¦\s¦\.¦ ¦\d¦\n¦\r¦[a-z]`,
	"repeat":    "¦*¦+¦?¦*?¦+?¦{1,2}",
}

func TestAgreesWithPerl(t *testing.T) {
	r, modelled := rand.New(rand.NewPCG(3, 4)), 0
	for range *cases {
		args := append(strings.Fields(grammar.Expand(r, "perl «switches» -e")), grammar.Expand(r, "«script»"), "f")
		content := modeltest.Content(r)
		disk := modeltest.Disk("/w", map[string]string{"f": content})
		reply, _ := Run(modeltest.Call("/w", args...), disk)
		disk.Apply(reply.Effects...)
		got, exact := disk.Read("/w/f").Exact()
		if !exact {
			continue
		}
		modelled++
		if want, _, err := modeltest.Real(t, content, args[0], args[1:]...); err != nil || got != want {
			t.Errorf("%q on %q\n got %q\nwant %q, %v", args, content, got, want, err)
		}
	}
	modeltest.Floor(t, modelled, *cases, 80)
}

func TestUnknownValueSpoilsOnlyFilesThatMatch(t *testing.T) {
	disk := modeltest.Disk("/w", map[string]string{"a": "one\n", "b": "two\n"})
	reply, err := Run(modeltest.Call("/w", "perl", "-pi", "-e", "s/two/$$/", "a", "b"), disk)
	disk.Apply(reply.Effects...)
	if got, exact := disk.Read("/w/a").Exact(); err != nil || !exact || got != "one\n" || !disk.Read("/w/b").IsUnknown() {
		t.Errorf("%+v, %v", reply, err)
	}
}

func FuzzRun(f *testing.F) {
	f.Add(`s{(a)\K.}{\u$1}g if 1../b/; tr/a-c/x/d; print "$_"`, "ab\nb")
	f.Fuzz(func(t *testing.T, source, input string) {
		Run(modeltest.Call("/w", "perl", "-pi", "-e", source, "f"), modeltest.Disk("/w", map[string]string{"f": input}))
	})
}

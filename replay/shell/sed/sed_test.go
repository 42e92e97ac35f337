package sed

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/recover/replay/shell/modeltest"
)

var cases = flag.Int("cases", 400, "how many random scripts to compare with the real program")

var grammar = modeltest.Grammar{
	"script":  "«command»¦«command»\n«command»¦«command»\n«command»\n«command»¦«where»{«plain»;«plain»}¦:x\n«where»«plain»\n$!{N;bx}¦«s»;«jump» e\n«command»\n:e¦$!N;«s»;P;D",
	"jump":    "t¦T",
	"command": "«where»«plain»¦«where»«s»¦«s»¦«where»«add»¦«address»q¦«address»Q",
	"add":     `a new¦i\  two¦c gone¦a\` + "\n  one\\\n two¦" + `i a\tb¦a\\tx¦a x\ny¦c\` + "\nz",
	"plain":   "d¦p¦n¦N¦P¦=¦h¦H¦g¦G¦x¦z¦y/ab/ba/¦«s»",
	"where":   "¦«address»¦«address»!¦«address»,«address»¦«address»,+1¦«address»,«address»!¦0,/«re»/¦1~2",
	"address": "1¦2¦3¦$¦/«re»/¦/«re»/I",
	"s":       "s/«re»/«with»/«flags»¦s|«re»|«with»«with»|«flags»¦s/«(»«re»«)»«re»/\\1«with»/«flags»",
	"flags":   "¦¦g¦g¦2¦gI¦p¦2g",
	"with":    `¦X¦[&]¦\n¦\U&x\Ey¦\u&¦\&¦\t¦é¦\\`,
	"re":      "«atom»¦«atom»«repeat»¦«atom»«repeat»«atom»¦^«atom»«repeat»¦«atom»«repeat»$¦«(»«atom»«or»«atom»«atom»«)»«repeat»¦\\b«atom»¦«atom»\\>¦^¦$",
	"atom":    `a¦b¦foo¦.¦[ab]¦[^a ]¦[[:space:]]¦\w¦\s¦\.¦ ¦[0-9]¦\n¦\r¦[a-z]`,
}

func TestAgreesWithGNUSed(t *testing.T) {
	if _, version, _ := modeltest.Real(t, "", "sed", "--version"); !strings.Contains(version, "GNU sed") {
		t.Skip("sed is not GNU's")
	}
	r, modelled := rand.New(rand.NewPCG(1, 2)), 0
	for range *cases {
		options := Options{Flavour: GNU, Quiet: r.IntN(5) == 0, Extended: r.IntN(2) == 0, NullData: r.IntN(12) == 0}
		args, escape := []string{"-i"}, `\`
		for flag, set := range map[string]bool{"-n": options.Quiet, "-E": options.Extended, "-z": options.NullData} {
			if set {
				args = append(args, flag)
			}
		}
		if options.Extended {
			escape = ""
		}
		grammar["("], grammar[")"], grammar["or"] = escape+"(", escape+")", escape+"|"
		grammar["repeat"] = strings.ReplaceAll("¦*¦*¦%+¦%?¦%{1,2%}", "%", escape)
		source, content := grammar.Expand(r, "«script»"), modeltest.Content(r)
		got, err := run(source, options, content)
		if err != nil {
			continue
		}
		modelled++
		if want, _, err := modeltest.Real(t, content, "sed", append(args, source, "f")...); err != nil || got != want {
			t.Errorf("sed %v %q on %q\n got %q\nwant %q, %v", args, source, content, got, want, err)
		}
	}
	modeltest.Floor(t, modelled, *cases, 80)
}

func run(source string, options Options, input string) (string, error) {
	script, err := Compile(source, options)
	if err != nil {
		return "", err
	}
	result, err := script.Run(input)
	return result.Output, err
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		source, input string
		flavour       Flavour
	}{
		{"w out", "a\n", GNU}, {"s/a/b/e", "a\n", GNU}, {":a;ba", "a\n", GNU}, {":a;s/.*/&&/;ba", "a\n", GNU}, {"s/^.//", "é\n", GNU},
		{`s/\s//`, "a\n", Either}, {"1a text", "a\n", BSD}, {"s/a/b/", "a", Either}, {"N", "a\n", Either},
	} {
		if got, err := run(c.source, Options{Flavour: c.flavour}, c.input); err == nil {
			t.Errorf("%q gave %q", c.source, got)
		}
	}
}

func TestRanges(t *testing.T) {
	for source, want := range map[string][]Range{
		"7,$p;1,3p": {{1, 3}, {7, 0}}, "2,+2p;9q": {{2, 4}}, "1,5p;3p": nil, "1,5p;3q": nil, "/a/p": nil, "2!p": nil,
	} {
		script, _ := Compile(source, Options{Quiet: true})
		if got, ok := script.Ranges(); ok != (want != nil) || ok && !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v", source, got, ok)
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add(`2,/b/{s/\(a*\)\|[b-c]/\U\1/2g;y/a/b/;N;P;D}`, "a\nab\nb", false)
	f.Add("$a\\\ntext", "a\n", true)
	f.Fuzz(func(t *testing.T, source, input string, extended bool) {
		run(source, Options{Flavour: GNU, Extended: extended}, input)
	})
}

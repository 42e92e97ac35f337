package patch

import (
	"maps"
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// replaced is the file after an edit by pairs of old and new strings, after a "?" if it is not proven, or "refused".
func replaced(rules evidence.EditRules, all bool, before string, pairs ...string) string {
	edit := evidence.Edit{Rules: rules}
	for i := 0; i < len(pairs); i += 2 {
		edit.Replacements = append(edit.Replacements, evidence.Replacement{Old: pairs[i], New: pairs[i+1], All: all})
	}
	after, err := Edit(text.Exact(before), edit)
	if err != nil {
		return "refused"
	}
	return describe(after)
}

func TestCascade(t *testing.T) {
	rules := evidence.EditRules{Matcher: evidence.Cascade}
	for _, c := range []struct{ name, before, old, new, want string }{
		{"literal", "a b\n", "b", "$&", "a $&\n"},
		{"ambiguous", "a\na\n", "a", "b", "refused"},
		{"strings take any CRLF", "\ufeffa\r\nb\nc\n", "b", "1\n2", "\ufeffa\r\n1\r\n2\nc\n"},
		{"not indented again", "f:\n    if x:\n        y\n", "if x:\n    y", "if z:\n    w", "f:\nif z:\n    w\n"},
		{"similar inner lines", "{\n total = 100\n}\n", "{\n total = 101\n}", "{}", "{}\n"},
		{"dissimilar inner lines", "{\n total = 100\n}\n", "{\n other thing\n}", "{}", "refused"},
		{"half the inner lines", "{\nsame\naaaa\n}\n", "{\nsame\nbbbb\n}", "{}", "{}\n"},
		{"collapsed space within a line", "xone   two\tz\n", "one two", "-", "x-\tz\n"},
		{"escapes undone", "a\nb\nc\n", `a\nb`, "-", "-\nc\n"},
		{"trimmed", "xa\nby\n", " a\nb ", "-", "x-y\n"},
		{"far larger", "a\nb\nc\nd\n", `a\nb\nc\nd`, "-", "refused"},
	} {
		if got := replaced(rules, false, c.before, c.old, c.new); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if got := replaced(rules, true, "a a\n", "a", "[$& $$ $1]"); got != "[a $ $1] [a $ $1]\n" {
		t.Errorf("replacing all: got %q", got)
	}
}

func TestNormalising(t *testing.T) {
	for _, c := range []struct {
		name, before, want string
		pairs              []string
	}{
		{"all against the original", "a\nb\n", "b\na\n", []string{"b", "a", "a", "b"}},
		{"overlapping", "abc\n", "refused", []string{"ab", "", "bc", ""}},
		{"the first ending wins", "\ufeffa\r\nb\nc\rd", "\ufeffa\r\nB\r\nc\r\nd", []string{"b", "B"}},
		{"a loose match rewrites far lines", "a \nb\n“ﬁ” \n", "x\n\"fi\"\n", []string{"a\nb", "x"}},
		{"an exact match does not", "a\n“ﬁ” \n", "x\n“ﬁ” \n", []string{"a", "x"}},
		{"twice, counted loosely", "'a'\n‘a’\n", "refused", []string{"'a'", "x"}},
	} {
		if got := replaced(evidence.EditRules{Matcher: evidence.Normalising}, false, c.before, c.pairs...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestGuessedIsNeverProven(t *testing.T) {
	if got := replaced(evidence.EditRules{Matcher: evidence.Guessed}, false, "  a\n", "a", "b\nc"); got != "?  b\nc\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnyPunctuation(t *testing.T) {
	rules := evidence.EditRules{Matcher: evidence.AnyPunctuation}
	if got := replaced(rules, false, "“a” — b “c”\n", `"a" - b`, `"x"`); got != "\"x\" “c”\n" {
		t.Errorf("punctuation: got %q", got)
	}
	if got := replaced(rules, false, "a \nb\t\nc\n", "a\nb", "x"); got != "?x\nc\n" {
		t.Errorf("space at line ends: got %q", got)
	}
}

func TestByDiff(t *testing.T) {
	diff := &evidence.Diff{Hunks: []evidence.Hunk{{OldFirst: 2, NewFirst: 2, Old: "a\n", New: "b\nc\n"}}}
	for _, c := range []struct {
		endings      evidence.Endings
		before, want string
	}{
		{evidence.OnlyCRLF, "a\r\na\r\n", "a\r\nb\r\nc\r\n"},
		{evidence.OnlyCRLF, "a\r\na\n", "a\nb\nc\n"},
		{evidence.UniformCRLF, "a\na\r\nz\n", "?a\nb\nc\r\nz\n"},
		{evidence.OnlyCRLF, "a\nz\n", "a\nz\n"},
	} {
		after, err := Edit(text.Exact(c.before), evidence.Edit{Diff: diff, Rules: evidence.EditRules{Matcher: evidence.ByDiff, Endings: c.endings}})
		if describe(after) != c.want || (err != nil) != (c.before == c.want) {
			t.Errorf("%q: got %q, %v, want %q", c.before, describe(after), err, c.want)
		}
	}
}

func TestWriteCannotKnowALegacyEncoding(t *testing.T) {
	write := evidence.Write{Content: "é\n", Rules: evidence.WriteRules{Keeps: evidence.Encoding}}
	if got := describe(Write(text.Exact("\xe9\n"), 0, write)); got != "?é\n" {
		t.Errorf("got %q", got)
	}
}

func TestLenientAndUnknownAppliers(t *testing.T) {
	const update = "*** Update File: a\n@@\n"
	for _, c := range []struct {
		applier            evidence.Applier
		before, body, want string
	}{
		{evidence.LenientApplier, "x\ny\nx\n", update + "-x\n+X\n*** End of File\n", "X\ny\nx\n"},
		{evidence.LenientApplier, "", "*** Add File: a\n+x\r\n+\n", "x\r\n"},
		{evidence.LenientApplier, "x\ny\n", update + "-x\n+X\n" + update + "-y\n+Y\n", "x\nY\n"},
		{evidence.LenientApplier, "\ufeffx…\r\ny", "prose\n" + update + "\nskipped\n x...\n+z\n", "\ufeffx...\nz\ny\n"},
		{evidence.UnknownApplier, "x\ny", update + "-x\n+X\n", "?X\ny"},
	} {
		disk := exactFiles(map[string]string{"a": c.before})
		effects, err := Envelope(evidence.Envelope{Dir: root, Patch: beginPatch + "\n" + c.body + endPatch, Rules: evidence.EnvelopeRules{Applier: c.applier}}, disk)
		disk.apply(effects)
		if err != nil || !maps.Equal(disk.contents(), map[string]string{"a": c.want}) {
			t.Errorf("%q: got %q, %v, want %q", c.body, disk.contents(), err, c.want)
		}
	}
}

func FuzzLooseMatchers(f *testing.F) {
	f.Add("{\n a  b\n}\n", "{\na b\n}", "$&")
	f.Fuzz(func(t *testing.T, before, old, replacement string) {
		for _, matcher := range []evidence.Matcher{evidence.AnyPunctuation, evidence.Cascade, evidence.Normalising} {
			got := replaced(evidence.EditRules{Matcher: matcher}, false, before, old, replacement)
			plain := !strings.ContainsAny(before+old+replacement, "\r\ufeff") && old != "" && strings.Index(before, old) == strings.LastIndex(before, old)
			if want := strings.Replace(before, old, replacement, 1); plain && want != before && got != want && got != "refused" {
				t.Errorf("matcher %d turned a literal match into %q", matcher, got)
			}
		}
	})
}

func FuzzLenientApplier(f *testing.F) {
	f.Add("x\ny\n", "*** Update File: a\n*** Move to: b\n@@ x\n-y\n+z\n")
	f.Fuzz(func(_ *testing.T, before, body string) {
		for _, applier := range []evidence.Applier{evidence.LenientApplier, evidence.UnknownApplier} {
			envelope := evidence.Envelope{Dir: root, Patch: beginPatch + "\n" + body + endPatch, Rules: evidence.EnvelopeRules{Applier: applier}}
			_, _ = Envelope(envelope, exactFiles(map[string]string{"a": before})) // most patches are refused
		}
	})
}

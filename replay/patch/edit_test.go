package patch

import (
	"errors"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

const utf16Lines = "\xff\xfea\x00\r\x00\n\x00b\x00\r\x00\n\x00"

func replacing(rules evidence.EditRules, pairs ...string) evidence.Edit {
	edit := evidence.Edit{Rules: rules}
	for i := 0; i < len(pairs); i += 2 {
		edit.Replacements = append(edit.Replacements, evidence.Replacement{Old: pairs[i], New: pairs[i+1]})
	}
	return edit
}

func TestEdit(t *testing.T) {
	type rules = evidence.EditRules
	takes, curls := rules{EmptyTakesNewline: true}, rules{Matcher: evidence.CurlingQuotes}
	all := func(e evidence.Edit) evidence.Edit { e.Replacements[0].All = true; return e }
	showing := func(e evidence.Edit, line string) evidence.Edit {
		e.Diff = &evidence.Diff{Hunks: []evidence.Hunk{{Old: "“a”\n", New: line}}}
		return e
	}
	for _, c := range []struct {
		name, before string
		edit         evidence.Edit
		want         string
		err          error
	}{
		{"literal", "a $& b\n", replacing(rules{}, "$&", `\1`), "a \\1 b\n", nil},
		{"no match", "a\n", replacing(rules{}, "b", "c"), "a\n", ErrConflict},
		{"two matches", "a a\n", replacing(rules{}, "a", "c"), "a a\n", ErrConflict},
		{"every match", "a a\n", all(replacing(rules{}, "a", "c")), "c c\n", nil},
		{"all or nothing", "a\n", replacing(rules{}, "a", "b", "z", "y"), "a\n", ErrConflict},
		{"empty old fills a blank file", "", replacing(rules{}, "", "x\n"), "x\n", nil},
		{"empty old on content", "a\n", replacing(rules{}, "", "x\n"), "a\n", ErrConflict},
		{"empty new keeps the break", "a b\nc\n", replacing(rules{}, " b", ""), "a\nc\n", nil},
		{"empty new joins lines", "a b\nc\n", replacing(takes, " b", ""), "ac\n", nil},
		{"empty new in mid-line", "a b c\n", replacing(takes, " b", ""), "a c\n", nil},
		{"empty new takes only matches at line ends", "x\nx y\n", all(replacing(takes, "x", "")), "x y\n", nil},
		{"CRLF is not LF", "a\r\nb\r\n", replacing(rules{}, "a\nb", "c"), "a\r\nb\r\n", ErrConflict},
		{"CRLF stays", "a\r\nb\r\n", replacing(rules{Endings: evidence.UniformCRLF}, "a\nb", "c\nd"), "c\r\nd\r\n", nil},
		{"given CRLF in an LF file", "a\n", replacing(rules{Endings: evidence.UniformCRLF}, "a", "c\r\nd"), "c\r\nd\n", nil},
		{"mixed is uncertain", "1\r\n2\n3\r\n4\r\n", replacing(rules{Endings: evidence.UniformCRLF}, "2", "x\ny"), "?1\r\nx\ny\n3\r\n4\r\n", nil},
		{"majority CRLF", "1\r\n2\n3\r\n", replacing(rules{Endings: evidence.MostlyCRLF}, "2", "x"), "1\r\nx\r\n3\r\n", nil},
		{"majority LF", "1\r\n2\n", replacing(rules{Endings: evidence.MostlyCRLF}, "2", "x"), "1\nx\n", nil},
		{"any CRLF", "1\r\n2\n3\n", replacing(rules{Endings: evidence.AnyCRLF}, "2", "x"), "1\r\nx\r\n3\r\n", nil},
		{"UTF-16", utf16Lines, replacing(rules{UTF16: true, Endings: evidence.UniformCRLF}, "a\nb", "é"), "\xff\xfe\xe9\x00\r\x00\n\x00", nil},
		{"invalid bytes kept", "\xe9 a", replacing(rules{}, "a", "b"), "\xe9 b", nil},
		{"invalid bytes refused", "\xe9 a", replacing(rules{Invalid: evidence.RefusesInvalid}, "a", "b"), "\xe9 a", ErrConflict},
		{"invalid bytes replaced", "\xe9\xe2\x82 a", replacing(rules{Invalid: evidence.ReplacesInvalid}, "a", "b"), "\ufffd\ufffd b", nil},
		{"quotes written straight", "“a”\n", replacing(rules{Matcher: evidence.AnyQuotes}, `"a"`, `"b"`), "\"b\"\n", nil},
		{"quotes that no diff shows", "“a”\n", replacing(curls, `"a"`, `"b"`), "?“b”\n", nil},
		{"quotes shown curly", "“a”\n", showing(replacing(curls, `"a"`, `"b"`), "“b”\n"), "“b”\n", nil},
		{"quotes shown straight", "“a”\n", showing(replacing(curls, `"a"`, `"b"`), "\"b\"\n"), "\"b\"\n", nil},
	} {
		if got, err := Edit(text.Exact(c.before), c.edit); describe(got) != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", c.name, describe(got), err, c.want, c.err)
		}
	}
}

func TestEditOfUnprovenText(t *testing.T) {
	part := text.Of(evidence.View{Text: "a\nb\n", First: 5})
	for _, c := range []struct {
		name   string
		before text.Text
		edit   evidence.Replacement
		doubt  text.Doubt
		err    error
	}{
		{"unknown", text.Unknown(), evidence.Replacement{Old: "a", New: "c"}, 0, ErrUnplaced},
		{"a unique match among gaps", part, evidence.Replacement{Old: "a\nb", New: "c"}, 0, nil},
		{"gaps may hold more matches", part, evidence.Replacement{Old: "a\nb", New: "c", All: true}, text.UncertainEdit, nil},
		{"a gap may hold the match", part, evidence.Replacement{Old: "z", New: "c"}, 0, ErrUnplaced},
		{"doubted text may have held it", text.Exact("a\n").Doubted(text.Formatter), evidence.Replacement{Old: "z"}, text.Formatter, ErrUnplaced},
	} {
		if got, err := Edit(c.before, evidence.Edit{Replacements: []evidence.Replacement{c.edit}}); got.Doubt() != c.doubt || !errors.Is(err, c.err) {
			t.Errorf("%s: got doubt %b, %v; want %b, %v", c.name, got.Doubt(), err, c.doubt, c.err)
		}
	}
}

func FuzzEdit(f *testing.F) {
	f.Add("“a”\r\nb\n", "\"a\"\nb", "'c'", uint8(2), true)
	f.Add(utf16Lines, "a", "", uint8(3), false)
	f.Fuzz(func(t *testing.T, before, old, new string, endings uint8, all bool) {
		rules := evidence.EditRules{Matcher: evidence.CurlingQuotes, Endings: evidence.Endings(endings % 4), UTF16: true, EmptyTakesNewline: true}
		after, err := Edit(text.Exact(before), evidence.Edit{Rules: rules, Replacements: []evidence.Replacement{{Old: old, New: new, All: all}}})
		if err != nil && describe(after) != before {
			t.Errorf("a failed edit left %q", describe(after))
		}
	})
}

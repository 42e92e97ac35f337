package patch

import (
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
	"example.com/recover/replay/world"
)

func TestWrite(t *testing.T) {
	keeps := evidence.WriteRules{Keeps: evidence.BOM | evidence.Encoding}
	converts := evidence.WriteRules{Keeps: evidence.Encoding, Endings: evidence.MostlyCRLF}
	for _, c := range []struct {
		name    string
		old     text.Text
		existed world.Kind
		rules   evidence.WriteRules
		want    string
	}{
		{"as given", text.Unknown(), world.File, evidence.WriteRules{}, "x\n"},
		{"a new file has no form", text.Unknown(), world.Absent, converts, "x\n"},
		{"mark kept", text.Exact("\ufeffa\r\n"), world.File, keeps, "\ufeffx\n"},
		{"UTF-16 kept with its mark", text.Exact(utf16Lines), world.File, keeps, "\xff\xfex\x00\n\x00"},
		{"UTF-16 and CRLF kept without it", text.Exact(utf16Lines), world.File, converts, "x\x00\r\x00\n\x00"},
		{"UTF-16 read as UTF-8", text.Exact(utf16Lines), world.File, evidence.WriteRules{Keeps: evidence.BOM, Endings: evidence.AnyCRLF}, "x\n"},
		{"unknown form", text.Unknown(), world.Unknown, keeps, "?x\n"},
		{"hidden endings that matter", text.Assumed("a\n", evidence.LineEndings), world.File, converts, "?x\n"},
		{"hidden endings that do not", text.Assumed("a\n", evidence.LineEndings), world.File, keeps, "x\n"},
		{"the start shows the mark", text.Of(evidence.View{Text: "a\n", First: 1}), world.File, keeps, "x\n"},
		{"the middle does not", text.Of(evidence.View{Text: "a\n", First: 2}), world.File, keeps, "?x\n"},
	} {
		if got := describe(Write(c.old, c.existed, evidence.Write{Content: "x\n", Rules: c.rules})); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

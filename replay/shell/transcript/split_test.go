package transcript

import (
	"strings"
	"testing"

	"example.com/recover/evidence"
	"example.com/recover/replay/text"
)

// FuzzSplit prints ranges of two files around a separator, and holds each view against its file.
func FuzzSplit(f *testing.F) {
	f.Add("a\nb\n", "c\n", "---\n", uint8(0), uint8(0))
	f.Add("a\n---\n", "\n\nc", "---\n", uint8(0x12), uint8(1))
	f.Add("\n x\ny \n\n", "z\n\n", "\n", uint8(0x21), uint8(3))
	f.Add("a\nb\nc", "d\ne\n", "", uint8(0x22), uint8(2))
	f.Add(" ", "0", "1", uint8(0), uint8(1))
	f.Add("", " \n0", "0", uint8(0x10), uint8(1))
	f.Fuzz(func(t *testing.T, first, second, separator string, lengths, mode uint8) {
		if strings.ContainsFunc(first+second+separator, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }) {
			t.Skip("recorders differ in what they take for space")
		}
		files := map[evidence.Path]string{"/first": first, "/second": second}
		parts := []Part{{Shape: Content{Path: "/first"}}, {Fixed: true, Text: separator}, {Shape: Content{Path: "/second"}}}
		for i, length := range map[int]uint8{0: lengths & 7, 2: lengths >> 4 & 7} {
			if length > 0 {
				parts[i].Window.Ranges = []Range{{1, int(length)}}
			}
		}
		out := evidence.Output{Recorded: true, Text: parts[0].Window.Apply(first) + separator + parts[2].Window.Apply(second)}
		if mode&1 != 0 {
			out.Text, out.Hidden = strings.TrimSpace(out.Text), evidence.OuterSpace
		}
		if half := len(out.Text) / 2; mode&2 != 0 && half > 0 {
			out.Text, out.Tail, out.Cut = out.Text[:half-1], out.Text[half:], true
		}
		if withoutGreetings(out.Text) != out.Text || strings.Contains(strings.ReplaceAll(first+second, " ", ""), strings.Repeat("\n", blankRun)) {
			t.Skip("breaks a stated assumption")
		}
		for i, stretch := range Split(out, parts, nil, true) {
			for _, found := range parts[i].Findings(stretch) {
				if _, match := text.Exact(files[found.Path]).Observe(found.Fact.(evidence.View)); match == text.Contradicted {
					t.Errorf("%s is %q, not %#v", found.Path, files[found.Path], found.Fact)
				}
			}
		}
	})
}

package pattern

import (
	"strings"
	"testing"
)

// marked puts brackets around each match.
func marked(expr string, syntax Syntax, subject string) string {
	re, err := Compile(expr, syntax, Options{})
	if err != nil {
		return "refused"
	}
	matches, err := re.FindAll(subject, -1)
	if err != nil {
		return "refused"
	}
	out, _ := Replace(subject, matches, func(m Match) string { return "<" + m.Group(subject, 0) + ">" })
	return out
}

func TestDialects(t *testing.T) {
	for _, c := range []struct {
		syntax              Syntax
		expr, subject, want string
	}{
		{Extended, "a|ab", "ab", "<ab>"}, {Perl, "a|ab", "ab", "<a>b"},
		{Basic, "a*", "baac", "<>b<aa>c<>"}, {Python, "a*", "baac", "<>b<aa><>c<>"},
		{Perl, "a??", "a", "<><a><>"}, {DotNet, "a??", "a", "<>a<>"},
		{Basic, "a$", "a\n", "a\n"}, {Python, "a$", "a\n", "<a>\n"},
		{Basic, `\<a+`, "ba+ a+", "ba+ <a+>"}, {Basic, `\(a\)\1`, "a aa", "a <aa>"},
		{Python, `\w+`, "é", "<é>"}, {Perl, `\w+`, "é", "é"}, {Basic, `\w`, "é", "refused"},
		{Basic, ".*", "é", "<é>"}, {Basic, ".*", "\xff", "refused"},
		{Python, "(a+)+b", strings.Repeat("a", 50), "refused"},
	} {
		if got := marked(c.expr, c.syntax, c.subject); got != c.want {
			t.Errorf("%q in dialect %d on %q gave %q, want %q", c.expr, c.syntax, c.subject, got, c.want)
		}
	}
}

func FuzzFindAll(f *testing.F) {
	f.Add(`(?i)^(?P<n>a|[^b-c\d]{1,2}?)(?<!x)\b\1$`, "aa é\n", uint8(Python))
	f.Add(`\(a\|[[:alpha:]]\)\{2\}\>`, "ab", uint8(Basic))
	f.Fuzz(func(t *testing.T, expr, subject string, syntax uint8) {
		marked(expr, Syntax(syntax)%(DotNet+1), subject)
	})
}

package glob

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"*.go", "a/b.go", true}, {"a*b*c", "abbxc", true}, {"a*b", "abc", false}, {"?", "ö", true}, {`\*`, "x", false},
		{"[!a-c]", "d", true}, {"[]x]", "]", true}, {"[[:digit:]_]", "7", true}, {"[a", "[a", true}, {"[a-]", "-", true},
	} {
		if got := Match(c.pattern, c.text); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.text, got)
		}
	}
}

func TestSortedInEveryLocale(t *testing.T) {
	for texts, want := range map[[2]string]bool{{"a1", "b"}: true, {"B", "a"}: false, {"a-z", "ab"}: false, {"z", "ä"}: false, {"a.txt", "b.txt"}: true} {
		if got := SortedInEveryLocale(texts[:]); got != want {
			t.Errorf("%q: %v", texts, got)
		}
	}
}

func FuzzQuotedTextMatchesItself(f *testing.F) {
	f.Add(`a*[b]\?`, "[[:alpha:]-")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		quoted := Quote(text)
		if IsPattern(quoted) || Unquote(quoted) != text || !Match(quoted, text) {
			t.Errorf("%q is quoted as %q", text, quoted)
		}
		if Match(pattern, text) && Prefix(pattern, text, true) != len(text) {
			t.Errorf("%q matches %q, but not as its longest prefix", pattern, text)
		}
	})
}

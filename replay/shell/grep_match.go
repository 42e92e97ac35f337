package shell

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
	"example.com/recover/replay/shell/filter"
	"example.com/recover/replay/shell/pattern"
	"example.com/recover/replay/shell/transcript"
	"example.com/recover/replay/text"
)

func (s *search) any(data string) answer {
	found := no
	for _, line := range filter.Lines(data) {
		found = max(found, s.selects(line))
		if found == yes {
			break
		}
	}
	return found
}

// selected is what the search prints of one file.
func (s *search) selected(data string) (string, answer) {
	if s.Has("oABCmHZ0") || !isKnown(data) || !plaintext.IsASCII(data) && strings.ToValidUTF8(data, "") != data || s.ripgrep && s.Has("c") {
		return "", no
	}
	var kept []string
	for i, line := range filter.Lines(data) {
		switch s.selects(line) {
		case unsure:
			return "", no
		case yes:
			if s.Has("n") {
				line = strconv.Itoa(i+1) + ":" + line
			}
			kept = append(kept, line)
		}
	}
	if s.Has("c") {
		return strconv.Itoa(len(kept)) + "\n", yes
	}
	return filter.Join(kept), yes
}

// tally is the row that -c prints for a file.
func (s *search) tally(path evidence.Path, label string, content text.Text) transcript.Tally {
	row := transcript.Tally{Path: path, Label: label}
	if data, exact := content.Exact(); exact {
		count, _ := s.selected(data)
		row.Expected = strings.TrimSpace(count)
	}
	return row
}

func (s *search) selects(line string) answer {
	if s.matcher == nil {
		s.matcher = s.compile()
	}
	if s.Has("v") {
		return s.matcher(line).not()
	}
	return s.matcher(line)
}

func (s *search) compile() func(string) answer {
	refuse := func(string) answer { return unsure }
	var compiled []*pattern.Regexp
	for _, expr := range s.patterns {
		syntax, open, close := pattern.Basic, `\(`, `\)`
		literal := s.Has("F") || s.name == "fgrep"
		switch {
		case !isKnown(expr) || strings.Contains(expr, "\n") || s.Has("S"):
			return refuse
		case literal || s.ripgrep || s.Has("P"):
			syntax, open, close = pattern.Perl, "(?:", ")"
		case strings.Contains(expr, `\t`) || strings.Contains(expr, `\n`) || strings.Contains(expr, `\r`):
			return refuse
		case s.Has("E") || s.name == "egrep":
			syntax, open, close = pattern.Extended, "(", ")"
		}
		if literal {
			expr = regexp.QuoteMeta(expr)
		}
		oneWord := strings.Trim(strings.ToLower(expr), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
		if s.Has("xw") && strings.Contains(expr, `\1`) || s.Has("w") && !oneWord {
			return refuse
		} else if s.Has("x") {
			expr = "^" + open + expr + close + "$"
		} else if s.Has("w") {
			expr = `\b` + expr + `\b`
		}
		re, err := pattern.Compile(expr, syntax, pattern.Options{IgnoreCase: s.Has("i")})
		compiled = append(compiled, re)
		if err != nil {
			return refuse
		}
	}
	bytewise := (s.ripgrep || s.Has("P")) && !s.Has("F") || s.Has("iw")
	return func(line string) answer {
		for _, re := range compiled {
			if found, err := re.Matches(line); found && err == nil {
				return yes
			} else if err != nil || bytewise && !plaintext.IsASCII(line) && strings.ContainsAny(strings.Join(s.patterns, ""), `.[\`) {
				return unsure
			}
		}
		return no
	}
}

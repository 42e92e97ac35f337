package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/replay/shell/format"
	"example.com/recover/replay/shell/glob"
)

// fields expands words into arguments: braces, substitutions, splitting and globs.
func (sh *shell) fields(words []*syntax.Word) []string {
	fields := make([]string, 0, len(words))
	for _, word := range words {
		if value, ok := plain(word); ok {
			fields = append(fields, value)
			continue
		}
		for _, word := range braces(word) {
			s := splitter{shell: sh, fields: fields}
			s.word(word)
			s.end()
			fields = s.fields
		}
	}
	return fields
}

// plain gives the value of a word that needs no expansion.
func plain(word *syntax.Word) (string, bool) {
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsAny(part.Value, `\*?[{~`) || part.Value == "["
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if lit, ok := part.Parts[0].(*syntax.Lit); ok {
				return unescape(lit.Value, inDoubleQuotes), true
			}
		}
	}
	return "", false
}

func braces(word *syntax.Word) []*syntax.Word {
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	if !syntax.SplitBraces(split) {
		return []*syntax.Word{word}
	}
	var words []*syntax.Word
	for one, err := range expand.BracesSeq(nil, split) {
		if err != nil || len(words) > maxIterations {
			return []*syntax.Word{{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: hole(anything, written(word))}}}}
		}
		words = append(words, one)
	}
	return words
}

const inDoubleQuotes = "$`\"\\"

// unescape drops each backslash that stands before one of the special characters.
func unescape(value, special string) string {
	if !strings.Contains(value, `\`) {
		return value
	}
	var kept strings.Builder
	for i := 0; i < len(value); i++ {
		if value[i] == '\\' && i+1 < len(value) && strings.IndexByte(special, value[i+1]) >= 0 {
			i++
		}
		kept.WriteByte(value[i])
	}
	return kept.String()
}

// splitter builds the fields of one word. Each is kept both as text and as a pattern in which quoted text is escaped.
type splitter struct {
	*shell
	fields         []string
	value, pattern strings.Builder
	started, wild  bool
	// whole turns splitting off.
	whole bool
}

// text expands a word without splitting or globs.
func (sh *shell) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if value, ok := plain(word); ok {
		return value
	}
	s := splitter{shell: sh, whole: true}
	s.word(word)
	return s.value.String()
}

// pattern expands a word into a glob pattern.
func (sh *shell) pattern(word *syntax.Word) string {
	s := splitter{shell: sh, whole: true}
	if word != nil {
		s.word(word)
	}
	return s.pattern.String()
}

func (sh *shell) matches(subject string, word *syntax.Word) answer {
	pattern := sh.pattern(word)
	switch {
	case pattern == "*":
		return yes
	case !isKnown(subject) || !isKnown(pattern):
		return unsure
	}
	return known(glob.Match(pattern, subject))
}

func (s *splitter) word(word *syntax.Word) {
	for i, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			s.literal(part.Value, i == 0, len(word.Parts) == 1)
		case *syntax.SglQuoted:
			s.quoted(singleQuoted(part))
		case *syntax.DblQuoted:
			s.doubleQuoted(part)
		case *syntax.ExtGlob:
			s.quoted(hole(anything, part.Op.String()+part.Pattern.Value+")"))
		case *syntax.ProcSubst:
			s.quoted(s.processSubstitution(part))
		case *syntax.ParamExp:
			s.unquotedParameter(part)
		default:
			s.unquoted(s.substitute(part))
		}
	}
}

func singleQuoted(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	if value, _, ok := format.Unescape(part.Value, format.ANSIC); ok && isKnown(value) {
		return value
	}
	return hole(anything, "$'"+part.Value+"'")
}

func (s *splitter) literal(value string, first, only bool) {
	if user, _, slash := strings.Cut(value, "/"); first && strings.HasPrefix(user, "~") && (slash || only) {
		value = value[len(user):]
		if user == "~" {
			s.quoted(s.scalar("HOME"))
		} else {
			s.quoted(hole(anything, user))
		}
	}
	for {
		before, after, escaped := strings.Cut(value, `\`)
		s.bare(before)
		if !escaped {
			return
		}
		if after == "" {
			after = `\`
		}
		s.quoted(after[:1])
		value = after[1:]
	}
}

func (s *splitter) doubleQuoted(quotes *syntax.DblQuoted) {
	s.started = s.started || len(quotes.Parts) == 0
	for _, part := range quotes.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			s.quoted(unescape(part.Value, inDoubleQuotes))
		case *syntax.ParamExp:
			values, list := s.parameter(part, true)
			if !list || s.whole {
				values = []string{strings.Join(values, " ")}
			}
			for i, value := range values {
				if i > 0 {
					s.end()
				}
				s.quoted(value)
			}
		default:
			s.quoted(s.substitute(part))
		}
	}
}

func (s *splitter) unquotedParameter(param *syntax.ParamExp) {
	values, _ := s.parameter(param, false)
	if s.whole {
		values = []string{strings.Join(values, " ")}
	}
	for i, value := range values {
		if i > 0 {
			s.end()
		}
		switch spaced := strings.ContainsAny(value, " \t\n*?[") && isKnown(value); {
		case s.dialect == zsh && value != "":
			s.quoted(value)
		case spaced && !s.whole && param.Exp != nil && param.Exp.Word != nil && param.Exp.Word.Lit() == "":
			s.quoted(hole(anything, written(param))) // quotes inside the expansion keep some of it together
		default:
			s.unquoted(value)
		}
	}
}

// quoted adds text that is neither split nor a pattern.
func (s *splitter) quoted(value string) {
	s.value.WriteString(value)
	s.started = true
	if isKnown(value) {
		value = glob.Quote(value)
	}
	s.pattern.WriteString(value)
}

// bare adds text that may be a pattern.
func (s *splitter) bare(value string) {
	s.value.WriteString(value)
	s.pattern.WriteString(value)
	s.started, s.wild = s.started || value != "", s.wild || strings.ContainsAny(fill(value, nothing), "*?[")
}

// unquoted adds the result of a substitution, split at the characters of IFS.
func (s *splitter) unquoted(value string) {
	if s.whole {
		s.bare(value)
		return
	}
	separators := s.separators()
	if !isKnown(separators) {
		s.quoted(hole(anything, spelled(value)))
		return
	}
	at, afterSpace := 0, false
	for _, piece := range splitOutsideHoles(value, func(b byte) bool { return strings.IndexByte(separators, b) >= 0 }) {
		s.bare(piece)
		at += len(piece) + 1
		if at > len(value) {
			return
		}
		if isSpace(value[at-1]) {
			afterSpace = s.started || afterSpace
		} else {
			s.started, afterSpace = s.started || !afterSpace, false
		}
		s.end()
	}
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\n' }

func (sh *shell) separators() string {
	if ifs := sh.vars["IFS"].elements; len(ifs) > 0 {
		return ifs[0]
	}
	return " \t\n"
}

// end finishes a field.
func (s *splitter) end() {
	switch pattern := s.pattern.String(); {
	case !s.started:
	case s.wild && !s.options.noglob && !isVague(pattern) && glob.IsPattern(pattern):
		s.fields = append(s.fields, s.expandGlob(withTemporaries(pattern), s.value.String())...)
	default:
		s.fields = append(s.fields, s.value.String())
	}
	s.value, s.pattern, s.started, s.wild = strings.Builder{}, strings.Builder{}, false, false
}

// substitute gives the value of a parameter, arithmetic or command substitution.
func (sh *shell) substitute(part syntax.WordPart) string {
	switch part := part.(type) {
	case *syntax.ParamExp:
		values, _ := sh.parameter(part, true)
		return strings.Join(values, " ")
	case *syntax.ArithmExp:
		if n, ok := sh.arithmetic(part.X); ok {
			return strconv.FormatInt(n, 10)
		}
	case *syntax.CmdSubst:
		value := strings.TrimRight(joinValue(sh.capture(part.Stmts)), "\n")
		if sh.afford(len(value)) && value != hole(anything, "…") {
			return value
		}
	}
	return hole(anything, written(part))
}

// capture runs statements in a subshell and gives their output.
func (sh *shell) capture(stmts []*syntax.Stmt) []chunk {
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && stmts[0].Redirs[0].Op == syntax.RdrIn {
		return sh.fileChunks(sh.target(stmts[0].Redirs[0].Word))
	}
	child := sh.fork(evidence.Exit{})
	out := &sink{opened: child.certainty()}
	child.out, child.options.errexit = out, false
	child.list(stmts, evidence.Exit{})
	status := child.finish()
	sh.substituted = &status
	return out.chunks
}

func (sh *shell) processSubstitution(part *syntax.ProcSubst) string {
	name := "/dev/fd/" + strconv.Itoa(63+len(sh.pipes))
	if sh.pipes == nil {
		sh.pipes = map[string][]chunk{}
	}
	sh.pipes[name] = nil
	if part.Op == syntax.CmdOut {
		child := sh.fork(evidence.Exit{})
		child.in, sh.background = nil, true
		child.list(part.Stmts, evidence.Exit{})
		child.finish()
		return name
	}
	sh.pipes[name] = []chunk{ofValue(joinValue(sh.capture(part.Stmts)))}
	return name
}

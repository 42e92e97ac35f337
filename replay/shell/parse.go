package shell

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"example.com/recover/evidence"
	"example.com/recover/evidence/plaintext"
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}

// carriage stands for a carriage return while parsing, because the parser drops those before a line break and bash does not.
const carriage = "\uf70d"

// maxNesting keeps the parser's recursion within the stack.
const maxNesting = 20_000

// parse gives nil for what it cannot parse. A source is parsed once, so that its statements are the same in every pass.
func (t *task) parse(source string) *syntax.File {
	file, seen := t.scripts[source]
	if !seen {
		file = parseScript(source)
		if t.scripts == nil {
			t.scripts = map[string]*syntax.File{}
		}
		t.scripts[source] = file
	}
	return file
}

func parseScript(source string) *syntax.File {
	returns := strings.Contains(source, "\r")
	if len(source) > maxSize || strings.Contains(source, "\x00") || returns && strings.Contains(source, carriage) || tooDeep(source) {
		return nil
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(strings.ReplaceAll(source, "\r", carriage)), "")
	if err != nil {
		return nil
	}
	if returns {
		for node := range syntax.Preorder(file) {
			switch node := node.(type) {
			case *syntax.Lit:
				node.Value = strings.ReplaceAll(node.Value, carriage, "\r")
			case *syntax.SglQuoted:
				node.Value = strings.ReplaceAll(node.Value, carriage, "\r")
			}
		}
	}
	return file
}

func tooDeep(source string) bool {
	depth := 0
	for i := 0; len(source) > maxNesting && i < len(source) && depth <= maxNesting; i++ {
		switch source[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	return depth > maxNesting
}

// escapeBangs turns the recorded script into the one that reached the shell.
func (t *task) escapeBangs() {
	script := t.run.Script
	t.bangsUnsure = t.run.UnsureBang
	if !t.run.EscapedBang || !strings.Contains(script, "!") || !strings.Contains(script, "|") {
		return
	}
	piped := false
	if file := t.parse(script); file != nil {
		for node := range syntax.Preorder(file) {
			binary, ok := node.(*syntax.BinaryCmd)
			piped = piped || ok && isPipe(binary)
		}
	}
	t.bangsUnsure = !piped || strings.Contains(script, "<<")
	if !t.bangsUnsure {
		t.run.Script = strings.ReplaceAll(script, "!", `\!`)
	}
}

// noteBangs watches for a "!" that the recorder may have escaped. To sed and perl, it is the same either way.
func (p *pass) noteBangs(program string, values ...string) {
	p.bangPassed = p.bangPassed || p.bangsUnsure && !strings.Contains(" [ test find grep rg git gh sed perl ", " "+program+" ") &&
		slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, "!") })
}

// script runs source in this shell.
func (sh *shell) script(source string, expect evidence.Exit) {
	file := sh.parse(withTemporaries(source))
	switch {
	case sh.depth >= maxDepth:
		sh.giveUp(source, "(nested too deeply)")
	case file != nil:
		sh.depth++
		sh.list(file.Stmts, expect)
		sh.depth--
	case !strings.Contains(strings.TrimSpace(source), "\n") && slices.ContainsFunc(sh.shellComplaints(), isSyntaxError):
		sh.print(chunk{})
		sh.status = failure
	default:
		sh.giveUp(spelled(source), "(unparsable)")
	}
}

func isSyntaxError(complaint string) bool {
	return plaintext.Mentions(complaint, "syntax error", "unexpected EOF", "parse error", "unmatched")
}

// written gives a piece of a script as it was typed, or nearly.
func written(node syntax.Node) string {
	var source strings.Builder
	if err := syntax.NewPrinter(syntax.SingleLine(true)).Print(&source, node); err != nil {
		return "…"
	}
	return source.String()
}

package python

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/recover/replay/shell/pattern"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenName
	tokenSymbol // an operator or a keyword
	tokenNumber
	tokenString
	tokenNewline
	tokenIndent
	tokenDedent
)

type token struct {
	kind tokenKind
	// text is a string's body as it was written, and prefix the lower-case letters before its quote.
	text, prefix string
}

const (
	keywords = "and as assert async await break class continue def del elif else except finally for from global if " +
		"import in is lambda nonlocal not or pass raise return try while with yield None True False"
	longOperators = "**= //= >>= <<= ... ** // >> << <= >= == != -> += -= *= /= %= &= |= ^= :="
)

// among reports whether word is one of the space-separated words.
func among(word, words string) bool { return pattern.Listed(words, word) }

type lexer struct {
	rest     string
	tokens   []token
	indents  []string
	brackets int
}

func lex(source string) []token {
	l := lexer{rest: source + "\n", indents: []string{""}}
	for l.indentation(); l.rest != ""; {
		l.next()
	}
	return append(l.tokens, token{kind: tokenEnd})
}

func (l *lexer) take(kind tokenKind, size int) {
	l.tokens = append(l.tokens, token{kind: kind, text: l.rest[:size]})
	l.rest = l.rest[size:]
}

// indentation skips blank lines and compares the next line's indentation with the open blocks.
func (l *lexer) indentation() {
	indent := ""
	for l.rest != "" {
		code := strings.TrimLeft(l.rest, " \t")
		if code[0] != '\n' && code[0] != '#' {
			indent, l.rest = l.rest[:len(l.rest)-len(code)], code
			break
		}
		_, l.rest, _ = strings.Cut(code, "\n")
	}
	if top := l.indents[len(l.indents)-1]; indent != top && strings.HasPrefix(indent, top) {
		l.indents = append(l.indents, indent)
		l.take(tokenIndent, 0)
	}
	for l.indents[len(l.indents)-1] != indent {
		l.indents = l.indents[:len(l.indents)-1]
		if len(l.indents) == 0 {
			refuse("inconsistent indentation")
		}
		l.take(tokenDedent, 0)
	}
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// next reads one token. The source ends in a newline, so looking one byte past any other byte is safe.
func (l *lexer) next() {
	word := l.rest[:len(l.rest)-len(strings.TrimLeftFunc(l.rest, isNamePart))]
	switch c, after := l.rest[0], l.rest[len(word)]; {
	case c == ' ' || c == '\t' || c == '\n' && l.brackets > 0:
		l.rest = l.rest[1:]
	case c == '\n':
		l.take(tokenNewline, 1)
		l.indentation()
	case c == '#':
		l.rest = l.rest[strings.IndexByte(l.rest, '\n'):]
	case c == '\\' && l.rest[1] == '\n':
		l.rest = l.rest[2:]
	case (after == '"' || after == '\'') && (word == "" || among(strings.ToLower(word), "r b f u rb br rf fr")):
		l.quoted(word)
	case isDigit(c) || c == '.' && isDigit(l.rest[1]):
		l.number()
	case word != "" && among(word, keywords):
		l.take(tokenSymbol, len(word))
	case word != "":
		l.take(tokenName, len(word))
	default:
		l.operator()
	}
}

func (l *lexer) number() {
	size := 0
	for c := l.rest[0]; c == '.' || c < utf8.RuneSelf && isNamePart(rune(c)) || (c == '-' || c == '+') && l.rest[size-1]|0x20 == 'e'; c = l.rest[size] {
		size++
	}
	l.take(tokenNumber, size)
}

func (l *lexer) operator() {
	for size := min(3, len(l.rest)); size > 1; size-- {
		if among(l.rest[:size], longOperators) {
			l.take(tokenSymbol, size)
			return
		}
	}
	switch l.rest[0] {
	case '(', '[', '{':
		l.brackets++
	case ')', ']', '}':
		l.brackets--
	}
	l.take(tokenSymbol, 1)
}

func (l *lexer) quoted(prefix string) {
	body := l.rest[len(prefix):]
	quote := body[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(body, triple) {
		quote = triple
	}
	body = body[len(quote):]
	for i := 0; i < len(body) && (body[i] != '\n' || len(quote) == 3); i++ {
		if body[i] == '\\' {
			i++
		} else if body[i] == quote[0] && strings.HasPrefix(body[i:], quote) {
			l.tokens = append(l.tokens, token{tokenString, body[:i], strings.ToLower(prefix)})
			l.rest = body[i+len(quote):]
			return
		}
	}
	refuse("an unterminated string")
}

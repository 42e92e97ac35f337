package codex

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"

	"example.com/recover/evidence/plaintext"
)

// value is what is known of a JavaScript value without running the script.
type value struct {
	kind valueKind
	// text is a string, the spelling of a number or boolean, or what precedes a part of a result.
	text string
	// suffix follows a part of a result.
	suffix   string
	elements []value
	members  map[string]value
	// call indexes the nested call that the value comes from.
	call int
}

type valueKind uint8

const (
	unknownValue valueKind = iota
	missingValue
	stringValue
	// scalarValue is a small whole number or a boolean.
	scalarValue
	arrayValue
	objectValue
	// The rest come from a nested call: its result, that as JSON, and its members.
	resultValue
	encodedValue
	outputValue
	exitValue
	sessionValue
)

func (v value) fromCall() bool { return v.kind >= resultValue }
func (v value) holdsOthers() bool {
	return v.kind == arrayValue || v.kind == objectValue || v.kind == resultValue
}

// plain is the value as a property's name, or "" if it is not known.
func (v value) plain() string {
	if v.fromCall() {
		return ""
	}
	return v.text
}

func (v value) member(name string) value {
	switch v.kind {
	case objectValue:
		if member, ok := v.members[name]; ok {
			return member
		} else if name != "" {
			return value{kind: missingValue}
		}
	case arrayValue:
		if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(v.elements) {
			return v.elements[i]
		}
	case resultValue:
		if kind, ok := map[string]valueKind{"output": outputValue, "exit_code": exitValue, "session_id": sessionValue}[name]; ok {
			return value{kind: kind, call: v.call}
		}
	}
	return value{}
}

// maxString bounds a computed string, which could otherwise double with each line of a script.
const maxString = 16 << 20

// concat joins two values as text. At most one of them may come from a call.
func concat(a, b value) value {
	plain := func(v value) bool { return v.kind == stringValue || v.kind == scalarValue }
	part := func(v value) bool { return v.fromCall() && v.kind != resultValue && v.kind != sessionValue }
	switch {
	case len(a.text)+len(a.suffix)+len(b.text)+len(b.suffix) > maxString:
	case plain(a) && plain(b) && (a.kind == stringValue || b.kind == stringValue):
		return value{kind: stringValue, text: a.text + b.text}
	case a.kind == stringValue && part(b):
		b.text = a.text + b.text
		return b
	case part(a) && b.kind == stringValue:
		a.suffix += b.text
		return a
	}
	return value{}
}

func literal(l *js.LiteralExpr) value {
	switch l.TokenType {
	case js.StringToken:
		return cooked(l.Data[1 : len(l.Data)-1])
	case js.TrueToken, js.FalseToken:
		return value{kind: scalarValue, text: string(l.Data)}
	case js.IntegerToken, js.DecimalToken:
		if n, err := strconv.ParseInt(string(l.Data), 0, 32); err == nil {
			return value{kind: scalarValue, text: strconv.FormatInt(n, 10)}
		}
	}
	return value{}
}

// cooked is the string that the inside of a string or template literal spells.
func cooked(source []byte) value {
	var units []uint16
	for rest := plaintext.ToLF(string(source)); rest != ""; {
		plain, escape, escaped := strings.Cut(rest, `\`)
		units = append(units, utf16.Encode([]rune(plain))...)
		if !escaped {
			break
		}
		r, length := unescape(escape)
		switch {
		case length < 0:
			return value{}
		case r > 0xffff:
			units = utf16.AppendRune(units, r)
		case r >= 0:
			units = append(units, uint16(r))
		}
		rest = escape[length:]
	}
	return value{kind: stringValue, text: string(utf16.Decode(units))}
}

// unescape reads what follows a backslash. The rune is negative for none, and the length for an invalid escape.
func unescape(s string) (r rune, length int) {
	hex := func(from, to, length int) (rune, int) {
		if from > to || to > len(s) {
			return -1, -1
		}
		n, err := strconv.ParseUint(s[from:to], 16, 21)
		if err != nil {
			return -1, -1
		}
		return rune(n), length
	}
	if s == "" || '1' <= s[0] && s[0] <= '9' || s[0] == '0' && len(s) > 1 && '0' <= s[1] && s[1] <= '9' {
		return -1, -1
	}
	switch i := strings.IndexByte("nrtbfv0", s[0]); {
	case i >= 0:
		return rune("\n\r\t\b\f\v\x00"[i]), 1
	case s[0] == 'x':
		return hex(1, 3, 3)
	case strings.HasPrefix(s, "u{"):
		end := strings.IndexByte(s, '}')
		return hex(2, end, end+1)
	case s[0] == 'u':
		return hex(1, 5, 5)
	case s[0] == '\n':
		return -1, 1
	case s[0] == '\\':
		return '\\', 1
	}
	return -1, 0 // any other character stands for itself
}

package rawjson

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// maxDepth bounds nesting, and with it the stack.
const maxDepth = 10000

// peek passes whitespace and gives the next byte, or 0 at the end and after an error.
func (w *Walker) peek() byte {
	for ; w.at < len(w.data) && !w.failed; w.at++ {
		if c := w.data[w.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (w *Walker) take(c byte) bool {
	if w.peek() != c {
		return false
	}
	w.at++
	return true
}

// enter opens an object or array, and reports whether it holds anything. It skips any other value.
func (w *Walker) enter(opening, closing byte) bool {
	if !w.take(opening) {
		w.skip()
		return false
	}
	if w.failed = w.depth >= maxDepth; w.failed || w.take(closing) {
		return false
	}
	w.depth++
	return true
}

// next passes the comma before another member or element, or else the closing bracket.
func (w *Walker) next(closing byte) bool {
	if w.take(',') {
		w.peek()
		return true
	}
	w.depth--
	w.failed = !w.take(closing)
	return false
}

func (w *Walker) colon() {
	w.failed = !w.take(':')
	w.peek()
}

// skip checks one value and passes it.
func (w *Walker) skip() {
	switch w.peek() {
	case '"':
		w.skipString()
	case '{':
		for more := w.enter('{', '}'); more; more = w.next('}') {
			if w.failed = w.peek() != '"'; !w.failed {
				w.skipString()
				w.colon()
				w.skip()
			}
		}
	case '[':
		for more := w.enter('[', ']'); more; more = w.next(']') {
			w.skip()
		}
	default:
		w.skipScalar()
	}
}

func (w *Walker) skipScalar() {
	if w.failed {
		return
	}
	rest := w.data[w.at:]
	for _, literal := range [...]string{"null", "true", "false"} {
		if len(rest) >= len(literal) && string(rest[:len(literal)]) == literal {
			w.at += len(literal)
			return
		}
	}
	n := 0
	optional := func(set string) bool {
		found := n < len(rest) && strings.IndexByte(set, rest[n]) >= 0
		if found {
			n++
		}
		return found
	}
	digits := func() {
		from := n
		for n < len(rest) && isDigit(rest[n]) {
			n++
		}
		w.failed = w.failed || n == from
	}
	if optional("-"); !optional("0") {
		digits()
	}
	if optional(".") {
		digits()
	}
	if optional("eE") {
		optional("+-")
		digits()
	}
	w.at += n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// unescaped maps the character after a backslash to what it stands for, for all escapes but \u.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// skipString is where ingest spends its time: most of a record's bytes are in long strings.
func (w *Walker) skipString() {
	data, i := w.data, w.at+1
	for w.escaped = false; ; w.escaped = true {
		switch i = nextSpecial(data, i); {
		case i < len(data) && data[i] == '"':
			w.at = i + 1
			return
		case i+1 < len(data) && data[i] == '\\' && unescaped[data[i+1]] != 0:
			i += 2
		case i+5 < len(data) && data[i] == '\\' && data[i+1] == 'u' && len(bytes.Trim(data[i+2:i+6], "0123456789abcdefABCDEF")) == 0:
			i += 6
		default:
			w.failed = true
			return
		}
	}
}

// nextSpecial finds the first quote, backslash or control character from i on, eight bytes at a time.
func nextSpecial(data []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(data); i += 8 {
		// Subtracting n from a byte below n sets its high bit. Flipping bit 1 puts the quote just above the controls.
		word := binary.LittleEndian.Uint64(data[i:])
		if found := (((word ^ (ones * 2)) - ones*0x21) | ((word ^ (ones * '\\')) - ones)) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(data) && data[i] >= ' ' && data[i] != '"' && data[i] != '\\' {
		i++
	}
	return i
}

func isString(raw []byte) bool { return len(raw) >= 2 && raw[0] == '"' }

// Unquote decodes a string that Raw returned, and gives "" for any other value.
// Lone surrogates and invalid bytes become U+FFFD.
func Unquote(raw []byte) string {
	if !isString(raw) {
		return ""
	}
	var text strings.Builder
	text.Grow(len(raw) - 2)
	for rest, valid := raw[1:len(raw)-1], utf8.Valid(raw); ; {
		plain := bytes.IndexByte(rest, '\\')
		switch {
		case valid && plain < 0:
			text.Write(rest)
			return text.String()
		case valid && plain+1 < len(rest) && unescaped[rest[plain+1]] != 0:
			text.Write(rest[:plain])
			text.WriteByte(unescaped[rest[plain+1]])
			rest = rest[plain+2:]
		default: // surrogates and invalid bytes are the library's business
			decoded, _ := jsontext.AppendUnquote(make([]byte, 0, len(rest)), slices.Concat(raw[:1], rest, raw[:1])) // the error only reports U+FFFD
			text.Write(decoded)
			return text.String()
		}
	}
}

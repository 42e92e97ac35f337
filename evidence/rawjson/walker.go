// Package rawjson walks a JSON record once, checking all of its syntax and decoding only the values that the caller asks for.
// It accepts what jsontext does with duplicate names and invalid UTF-8 allowed.
package rawjson

import (
	"bytes"
	"errors"
	"iter"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrMalformed reports a record that is not one whole JSON value. It quotes nothing of the record.
var ErrMalformed = errors.New("not valid JSON")

// Walker stands before one value. Reading a value as the wrong type skips it and gives the zero value.
// After a syntax error every read gives the zero value, and Walk reports it.
type Walker struct {
	// values checks and passes each value. It tells no offsets, so the walker keeps the place between values.
	values    jx.Decoder
	data      []byte
	at, depth int
	failed    bool
}

// Walk calls visit with a walker that stands before the value in data.
func Walk(data []byte, visit func(*Walker)) error {
	w := &Walker{data: data}
	w.peek()
	w.Span(func() { visit(w) })
	if w.peek(); w.failed || w.at < len(data) {
		return ErrMalformed
	}
	return nil
}

// Offset is the position in the data: at the start of the value to be read, or just after the one that was.
func (w *Walker) Offset() int { return w.at }

// Kind is the first character of the next value: one of { [ " t f n, or 0 for a number.
func (w *Walker) Kind() jsontext.Kind {
	c := w.peek()
	if c == '-' || '0' <= c && c <= '9' {
		c = '0'
	}
	return jsontext.Kind(c)
}

// Raw returns the next value's JSON as a part of the data, ending at Offset.
func (w *Walker) Raw() []byte {
	if w.failed {
		return nil
	}
	w.values.ResetBytes(w.data[w.at:])
	raw, err := w.values.Raw()
	w.at, w.failed = w.at+len(raw), err != nil
	return raw
}

// Object yields each member's name with the walker before its value. Values left unread are skipped.
func (w *Walker) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		wanted := true
		for more := w.enter('{', '}'); more; more = w.next('}') {
			w.failed = w.peek() != '"'
			name := w.Word()
			w.colon()
			before := w.at
			if wanted = wanted && !w.failed && yield(name); w.at == before {
				w.Raw()
			}
		}
	}
}

// Array yields each element's index with the walker before it. Elements left unread are skipped.
func (w *Walker) Array() iter.Seq[int] {
	return func(yield func(int) bool) {
		wanted := true
		for i, more := 0, w.enter('[', ']'); more; i, more = i+1, w.next(']') {
			before := w.at
			if wanted = wanted && yield(i); w.at == before {
				w.Raw()
			}
		}
	}
}

// String reads a string.
func (w *Walker) String() string { return Unquote(w.Raw()) }

// Int reads a number, dropping any fraction.
func (w *Walker) Int() int64 {
	const exact = 1 << 53
	if w.Kind() != '0' {
		w.Raw()
		return 0
	}
	number, _ := strconv.ParseFloat(string(w.Raw()), 64)
	return int64(min(max(number, -exact), exact))
}

// Bool reads a boolean.
func (w *Walker) Bool() bool { return string(w.Raw()) == "true" }

// Span is where a value lies in the data. The zero Span is no value.
type Span struct{ From, To int }

// Span runs read, which may leave the next value unread, and returns where that value lay.
func (w *Walker) Span(read func()) Span {
	from := w.at
	if read(); w.at == from {
		w.Raw()
	}
	return Span{from, w.at}
}

// Strings reads an array of strings.
func (w *Walker) Strings() []string {
	var all []string
	for range w.Array() {
		all = append(all, w.String())
	}
	return all
}

// Word reads a string that is only compared. The result may be a part of the data.
func (w *Walker) Word() []byte {
	raw := w.Raw()
	if isString(raw) && bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	return unquote(nil, raw)
}

// Unquote decodes a string that Raw returned, and gives "" for any other value.
// Lone surrogates and invalid bytes become U+FFFD.
func Unquote(raw []byte) string {
	text := unquote(make([]byte, 0, len(raw)), raw)
	return unsafe.String(unsafe.SliceData(text), len(text)) // nothing else has these bytes, and they may be a whole file
}

// unquote does not use jx, which loses a valid surrogate pair that follows a lone surrogate.
func unquote(buffer, raw []byte) []byte {
	if !isString(raw) {
		return nil
	}
	text, _ := jsontext.AppendUnquote(buffer, raw) // the error only reports U+FFFD
	return text
}

func isString(raw []byte) bool { return len(raw) >= 2 && raw[0] == '"' }

// Text decodes a message's content that Raw returned: a string, or a list of blocks whose "text" members it joins.
func Text(raw []byte) string {
	if len(raw) == 0 || raw[0] != '[' {
		return Unquote(raw)
	}
	return strings.Join(Texts(raw), "\n")
}

// Texts gives the "text" members of a list of blocks that Raw returned.
func Texts(raw []byte) (texts []string) {
	_ = Walk(raw, func(w *Walker) { // Raw has checked the syntax
		for range w.Array() {
			for name := range w.Object() {
				if string(name) == "text" {
					texts = append(texts, w.String())
				}
			}
		}
	})
	return texts
}

// Bytes gives the JSON within a span as a part of the data.
func (w *Walker) Bytes(at Span) []byte { return w.data[at.From:at.To] }

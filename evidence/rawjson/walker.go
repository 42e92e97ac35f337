// Package rawjson walks a JSON record once, decoding only the values that the caller asks for.
package rawjson

import (
	"bytes"
	"errors"
	"iter"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// ErrMalformed reports a record that is not one whole JSON value. It quotes nothing of the record.
var ErrMalformed = errors.New("not valid JSON")

// Walker stands before one value. Reading a value as the wrong type skips it and gives the zero value.
// After a syntax error every read gives the zero value, and Walk reports it.
type Walker struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
	data    []byte
	failed  bool
}

var walkers = sync.Pool{New: func() any { return new(Walker) }}

// Walk calls visit with a walker that stands before the value in data.
func Walk(data []byte, visit func(*Walker)) error {
	w := walkers.Get().(*Walker)
	defer walkers.Put(w)
	w.data, w.failed, w.input = data, false, *bytes.NewBuffer(data)
	w.decoder.Reset(&w.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if visit(w); w.Offset() == 0 {
		w.Raw()
	}
	if w.failed || len(bytes.TrimSpace(data[w.Offset():])) > 0 {
		return ErrMalformed
	}
	return nil
}

// Offset is the position in the data just after what has been read.
func (w *Walker) Offset() int { return int(w.decoder.InputOffset()) }

// Kind is the first character of the next value: one of { [ " t f n, or 0 for a number.
func (w *Walker) Kind() jsontext.Kind {
	if w.failed {
		return jsontext.KindInvalid
	}
	return w.decoder.PeekKind()
}

// Raw returns the next value's JSON as a part of the data, ending at Offset.
func (w *Walker) Raw() []byte {
	if w.failed {
		return nil
	}
	value, err := w.decoder.ReadValue()
	if w.failed = err != nil; w.failed {
		return nil
	}
	end := w.Offset()
	return w.data[end-len(value) : end]
}

// Object yields each member's name with the walker before its value. Values left unread are skipped.
// A name is valid only until the next one.
func (w *Walker) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		wanted := true
		for open := w.enter('{'); open && w.more('}'); {
			name := unquoted(w.Raw())
			before := w.Offset()
			if wanted = wanted && !w.failed && yield(name); w.Offset() == before {
				w.Raw()
			}
		}
	}
}

// Array yields each element's index with the walker before it. Elements left unread are skipped.
func (w *Walker) Array() iter.Seq[int] {
	return func(yield func(int) bool) {
		wanted := true
		for i, open := 0, w.enter('['); open && w.more(']'); i++ {
			before := w.Offset()
			if wanted = wanted && yield(i); w.Offset() == before {
				w.Raw()
			}
		}
	}
}

func (w *Walker) enter(open jsontext.Kind) bool {
	if w.Kind() != open {
		w.Raw()
		return false
	}
	w.token()
	return true
}

func (w *Walker) more(end jsontext.Kind) bool {
	if w.Kind() != end {
		return !w.failed
	}
	w.token()
	return false
}

func (w *Walker) token() {
	_, err := w.decoder.ReadToken()
	w.failed = err != nil
}

// String reads a string.
func (w *Walker) String() string { return Unquote(w.Raw()) }

// Int reads a number, dropping any fraction.
func (w *Walker) Int() int64 {
	number, _ := strconv.ParseFloat(string(w.Raw()), 64)
	return int64(number)
}

// Bool reads a boolean.
func (w *Walker) Bool() bool { return string(w.Raw()) == "true" }

// Unquote decodes a string that Raw returned, and gives "" for any other value.
// Lone surrogates and invalid bytes become U+FFFD.
func Unquote(raw []byte) string { return string(unquoted(raw)) }

func unquoted(raw []byte) []byte {
	if len(raw) < 2 || raw[0] != '"' {
		return nil
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw) // the error only reports U+FFFD
	return text
}

// Span is where a value lies in the data. The zero Span is no value.
type Span struct{ From, To int }

// Span runs read, which may leave the next value unread, and returns where that value lay.
func (w *Walker) Span(read func()) Span {
	before := w.Offset()
	if read(); w.Offset() == before {
		w.Raw()
	}
	to := w.Offset()
	return Span{to - len(bytes.TrimLeft(w.data[before:to], ",: \t\r\n")), to}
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
func (w *Walker) Word() []byte { return unquoted(w.Raw()) }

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

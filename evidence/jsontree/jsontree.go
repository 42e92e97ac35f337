// Package jsontree outlines a JSON record in one pass, so that a reader can pick values in any order.
// Strings stay encoded until they are asked for.
package jsontree

import (
	"iter"
	"strconv"

	"example.com/recover/evidence/rawjson"
)

// Node is one value of a record. The zero Node is a missing value, and a value of the wrong type reads as missing.
// It refers to the record's bytes; the strings that it returns do not.
type Node struct {
	// values is the node itself, followed by all that it holds.
	values []value
}

type value struct {
	name, raw []byte
	// end is the offset after raw, and size counts the value with its descendants.
	end, size int
}

// Parse outlines one whole JSON value.
func Parse(data []byte) (Node, error) {
	o := outline{data: data, values: make([]value, 0, 24)}
	if err := rawjson.Walk(data, func(w *rawjson.Walker) { o.add(w, nil) }); err != nil {
		return Node{}, err
	}
	return Node{o.values}, nil
}

type outline struct {
	data   []byte
	values []value
}

func (o *outline) add(w *rawjson.Walker, name []byte) {
	at, start, kind := len(o.values), w.Offset(), w.Kind()
	if kind != '{' && kind != '[' {
		raw := w.Raw()
		o.values = append(o.values, value{name, raw, w.Offset(), 1})
		return
	}
	for o.data[start] != byte(kind) {
		start++ // past a separator or whitespace
	}
	o.values = append(o.values, value{})
	if kind == '{' {
		for member := range w.Object() {
			o.add(w, member)
		}
	} else {
		for range w.Array() {
			o.add(w, nil)
		}
	}
	end := max(w.Offset(), start)
	o.values[at] = value{name, o.data[start:end], end, len(o.values) - at}
}

// Raw is the value's JSON.
func (n Node) Raw() []byte {
	if n.values == nil {
		return nil
	}
	return n.values[0].raw
}

// Span bounds the value within the record.
func (n Node) Span() (from, to int) {
	if n.values == nil {
		return 0, 0
	}
	return n.values[0].end - len(n.Raw()), n.values[0].end
}

func (n Node) opens(c byte) bool { return len(n.Raw()) > 0 && n.Raw()[0] == c }

// Exists reports whether the value is there and not null.
func (n Node) Exists() bool { return n.values != nil && !n.opens('n') }

// IsString reports whether the value is a string, which tells an empty one from a missing one.
func (n Node) IsString() bool { return n.opens('"') }

// Name is the value's name in its object.
func (n Node) Name() string {
	if n.values == nil {
		return ""
	}
	return string(n.values[0].name)
}

// All yields the elements of an array or the members of an object.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at := 1; at < len(n.values); at += n.values[at].size {
			if !yield(Node{n.values[at : at+n.values[at].size]}) {
				return
			}
		}
	}
}

// First is the first element of an array.
func (n Node) First() Node {
	for element := range n.All() {
		return element
	}
	return Node{}
}

// Get follows member names downwards. Of two members with one name the last counts, as in JavaScript.
func (n Node) Get(names ...string) Node {
	for _, name := range names {
		var found Node
		for member := range n.All() {
			if string(member.values[0].name) == name {
				found = member
			}
		}
		n = found
	}
	return n
}

// Any is the first of the named members that exists.
func (n Node) Any(names ...string) Node {
	for _, name := range names {
		if member := n.Get(name); member.Exists() {
			return member
		}
	}
	return Node{}
}

// String decodes a string.
func (n Node) String() string { return rawjson.Unquote(n.Raw()) }

// Is reports whether the value is the given word, which needs no escape.
func (n Node) Is(word string) bool {
	raw := n.Raw()
	return n.IsString() && string(raw[1:len(raw)-1]) == word
}

// Int reads a number, dropping any fraction.
func (n Node) Int() int64 {
	if !n.Exists() {
		return 0
	}
	const exact = 1 << 53
	number, _ := strconv.ParseFloat(string(n.Raw()), 64)
	return int64(min(max(number, -exact), exact))
}

// Bool reads a boolean.
func (n Node) Bool() bool { return n.opens('t') }

// Strings yields every string at or below the value, in order.
func (n Node) Strings() iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := range n.values {
			if each := (Node{n.values[at:]}); each.IsString() && !yield(each.String()) {
				return
			}
		}
	}
}

// Head outlines the start of a file or of a damaged record, as far as it is intact.
func Head(data []byte) Node {
	o := outline{data: data}
	_ = rawjson.Walk(data, func(w *rawjson.Walker) { o.add(w, nil) }) // the rest is expected to be cut
	return Node{o.values}
}

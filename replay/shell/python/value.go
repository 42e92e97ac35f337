package python

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/recover/replay/text"
)

// value is a Python object. A nil value is an argument that was left out.
type value interface{ class() string }

type (
	none    struct{}
	boolean bool
	integer int
	float   float64
	str     string
	bytes   string
	tuple   []value
	list    struct{ items []value }
	// path is a pathlib path, normalised, with forward slashes.
	path string
	// iterator yields values, and then nil.
	iterator func() value
	// view is a range or a view of a dict: it can be iterated again, and sees later changes.
	view struct{ items func() []value }

	// native is a module, a built-in function or, with self, a method. The model may not know the name.
	native struct {
		name string
		self value
	}

	// unknown depends on something that no record shows. It may be a string that is known in part.
	unknown struct{ partly *text.Text }

	exception struct {
		name string
		// argument is nil if there is none.
		argument value
	}
)

func (none) class() string        { return "NoneType" }
func (boolean) class() string     { return "bool" }
func (integer) class() string     { return "int" }
func (float) class() string       { return "float" }
func (str) class() string         { return "str" }
func (bytes) class() string       { return "bytes" }
func (tuple) class() string       { return "tuple" }
func (*list) class() string       { return "list" }
func (path) class() string        { return "pathlib.Path" }
func (iterator) class() string    { return "iterator" }
func (view) class() string        { return "view" }
func (native) class() string      { return "built-in" }
func (unknown) class() string     { return "unknown value" }
func (e exception) class() string { return e.name }

// refusal is the panic that ends a run at something that the model does not know.
type refusal string

func refuse(what string) { panic(refusal(what)) }

// raise throws a Python exception whose message the model does not reproduce.
func raise(name string) { panic(exception{name, unknown{}}) }

// as gives v as a T. Any other type is refused, since the model does not tell a TypeError from a gap of its own.
func as[T value](v value) T {
	t, ok := v.(T)
	if !ok && v == nil {
		refuse("a missing argument")
	} else if !ok {
		refuse("this use of " + v.class())
	}
	return t
}

func is[T value](v value) bool {
	_, ok := v.(T)
	return ok
}

func absent(v value) bool { return v == nil || is[none](v) }

func or(v, fallback value) value {
	if v == nil {
		return fallback
	}
	return v
}

func toInt(v value) int {
	if b, ok := v.(boolean); ok {
		return map[boolean]int{true: 1}[b]
	}
	return int(as[integer](v))
}

func toString(v value) string { return string(as[str](v)) }

func toNumber(v value) (float64, bool) {
	switch v := v.(type) {
	case float:
		return float64(v), true
	case integer, boolean:
		return float64(toInt(v)), true
	}
	return 0, false
}

// characters gives the content of a str or bytes.
func characters(v value) (string, bool) {
	if b, ok := v.(bytes); ok {
		return string(b), true
	}
	s, ok := v.(str)
	return string(s), ok
}

// like makes s a value of the same type as model, which is a str or bytes.
func like(model value, s string) value {
	if is[bytes](model) {
		return bytes(s)
	}
	return str(s)
}

// sameKind gives the content of v, which must be a str or bytes as model is.
func sameKind(model, v value) string {
	if is[bytes](model) {
		return string(as[bytes](v))
	}
	return toString(v)
}

func listOf(model value, items []string) *list {
	l := &list{make([]value, len(items))}
	for i, item := range items {
		l.items[i] = like(model, item)
	}
	return l
}

// elements gives the items of a list or tuple.
func elements(v value) ([]value, bool) {
	if l, ok := v.(*list); ok {
		return l.items, true
	}
	t, ok := v.(tuple)
	return t, ok
}

// alternatives gives the items of a tuple, or else v alone.
func alternatives(v value) []value {
	if t, ok := v.(tuple); ok {
		return t
	}
	return []value{v}
}

func (in *interpreter) truth(v value) bool {
	if n, ok := toNumber(v); ok {
		return n != 0
	}
	if s, ok := characters(v); ok {
		return s != ""
	}
	switch v.(type) {
	case nil, none:
		return false
	case path, *match, *file, *function:
		return true
	}
	return in.length(v) > 0
}

func (in *interpreter) equal(a, b value) bool {
	defer in.nested()()
	for _, v := range []value{a, b} {
		switch v.(type) {
		case none, boolean, integer, float, str, bytes, path, tuple, *list, *dict:
		default:
			refuse("comparing " + v.class())
		}
	}
	if x, ok := toNumber(a); ok {
		y, ok := toNumber(b)
		return ok && x == y
	}
	if a.class() != b.class() {
		return false
	}
	if x, ok := elements(a); ok {
		y, _ := elements(b)
		return slices.EqualFunc(x, y, in.equal)
	}
	if x, ok := a.(*dict); ok {
		y := b.(*dict)
		return len(x.keys) == len(y.keys) && !slices.ContainsFunc(x.keys, func(key value) bool {
			return y.get(key) == nil || !in.equal(x.get(key), y.get(key))
		})
	}
	return a == b
}

func (in *interpreter) order(a, b value) int {
	defer in.nested()()
	x, isNumber := toNumber(a)
	if y, ok := toNumber(b); ok && isNumber {
		return cmp.Compare(x, y)
	}
	if s, ok := characters(a); ok {
		return strings.Compare(s, sameKind(a, b))
	}
	if p, ok := a.(path); ok && !in.windows {
		return slices.Compare(strings.Split(string(p), "/"), strings.Split(string(as[path](b)), "/"))
	}
	left, ok := elements(a)
	if !ok || a.class() != b.class() {
		refuse("ordering " + a.class())
	}
	right, _ := elements(b)
	return slices.CompareFunc(left, right, in.order)
}

// dict keeps its keys in the order of insertion. A set is a dict of None.
type dict struct {
	keys   []value
	values map[string]value
	isSet  bool
}

func newDict() *dict { return &dict{values: map[string]value{}} }

func newSet(items []value) *dict {
	set := newDict()
	set.isSet = true
	for _, item := range items {
		set.put(item, none{})
	}
	return set
}

func (d *dict) class() string {
	if d.isSet {
		return "set"
	}
	return "dict"
}

func (d *dict) get(key value) value { return d.values[hash(key)] }

func (d *dict) put(key, v value) {
	h := hash(key)
	if d.values[h] == nil {
		d.keys = append(d.keys, key)
	}
	d.values[h] = v
}

func (in *interpreter) removeKey(d *dict, key value) value {
	h := hash(key)
	old := d.values[h]
	if old != nil {
		in.spend(len(d.keys))
		delete(d.values, h)
		d.keys = slices.DeleteFunc(d.keys, func(k value) bool { return hash(k) == h })
	}
	return old
}

// hash is equal for equal keys.
func hash(key value) string {
	if n, ok := toNumber(key); ok {
		return "n" + strconv.FormatFloat(n+0, 'g', -1, 64)
	}
	switch key := key.(type) {
	case str:
		return "s" + string(key)
	case none, bytes, path:
		return fmt.Sprint(key.class(), key)
	}
	var parts []string
	for _, item := range as[tuple](key) {
		if is[tuple](item) {
			refuse("nested tuples as a key")
		}
		parts = append(parts, hash(item))
	}
	return fmt.Sprintf("%q", parts)
}

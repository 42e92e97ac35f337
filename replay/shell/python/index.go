package python

import (
	"slices"
	"strings"

	"example.com/recover/evidence/plaintext"
)

type slice struct{ start, stop, step value }

func (slice) class() string { return "slice" }

// bounds clips a slice to a sequence of the given length.
func (s slice) bounds(length int) (start, stop, step int) {
	step = 1
	if !absent(s.step) {
		step = toInt(s.step)
	}
	low, high := 0, length
	if step == 0 {
		raise("ValueError")
	} else if step < 0 {
		low, high = -1, length-1
	}
	clip := func(v value, fallback int) int {
		if absent(v) {
			return fallback
		}
		if i := toInt(v); i >= 0 {
			return min(i, high)
		}
		return max(toInt(v)+length, low)
	}
	if step < 0 {
		return clip(s.start, high), clip(s.stop, low), step
	}
	return clip(s.start, low), clip(s.stop, high), step
}

func sliced[T any](items []T, s slice) (out []T) {
	for i, stop, step := s.bounds(len(items)); step > 0 && i < stop || step < 0 && i > stop; i += step {
		out = append(out, items[i])
	}
	return out
}

func position(key value, length int) int {
	i := toInt(key)
	if i < 0 {
		i += length
	}
	if i < 0 || i >= length {
		raise("IndexError")
	}
	return i
}

// ruler turns Python's indexes, which count code points, into byte offsets and back.
type ruler struct {
	text string
	// offsets has an entry for each code point and for the end. It is nil if each is one byte.
	offsets []int
}

// measure remembers the last long string, so that a loop over its indexes stays linear.
func (in *interpreter) measure(v value) ruler {
	s, _ := characters(v)
	if is[bytes](v) {
		return ruler{text: s}
	}
	if s == in.measured.text {
		return in.measured
	}
	r := ruler{text: s}
	in.sized(v)
	if !plaintext.IsASCII(s) {
		for offset := range s {
			r.offsets = append(r.offsets, offset)
		}
		r.offsets = append(r.offsets, len(s))
	}
	if len(s) > 200 {
		in.measured = r
	}
	return r
}

func (r ruler) length() int { return r.index(len(r.text)) }

func (r ruler) offset(index int) int {
	if r.offsets == nil {
		return index
	}
	return r.offsets[index]
}

func (r ruler) index(offset int) int {
	if r.offsets == nil || offset < 0 {
		return offset
	}
	i, _ := slices.BinarySearch(r.offsets, offset)
	return i
}

func (r ruler) between(start, stop int) string {
	return r.text[r.offset(start):r.offset(max(start, stop))]
}

func (in *interpreter) length(v value) int {
	switch v := v.(type) {
	case str, bytes:
		return in.measure(v).length()
	case *dict:
		return len(v.keys)
	case *list:
		return len(v.items)
	case view:
		return len(v.items())
	}
	return len(as[tuple](v))
}

func (in *interpreter) index(container, key value) value {
	s, isSlice := key.(slice)
	if is[unknown](container) || is[unknown](key) || is[unknown](s.start) || is[unknown](s.stop) {
		return in.dependent(container)
	}
	switch c := container.(type) {
	case *dict:
		if c.isSet {
			refuse("indexing a set")
		} else if c.get(key) == nil {
			raise("KeyError")
		}
		return c.get(key)
	case *match:
		return c.group(key)
	case native:
		if c.name == "os.environ" {
			return in.environment(key)
		}
	case str, bytes:
		return in.substring(c, key)
	}
	items, ok := elements(container)
	if !ok {
		refuse("indexing " + container.class())
	}
	if isSlice {
		return in.sequenceLike(container, sliced(items, s))
	}
	return items[position(key, len(items))]
}

func (in *interpreter) substring(v, key value) value {
	r := in.measure(v)
	s, isSlice := key.(slice)
	if !isSlice {
		i := position(key, r.length())
		if is[bytes](v) {
			return integer(r.text[i])
		}
		return str(r.between(i, i+1))
	}
	if start, stop, step := s.bounds(r.length()); step == 1 {
		return like(v, r.between(start, stop))
	}
	return str(strings.Join(sliced(strings.Split(toString(v), ""), s), ""))
}

// store assigns to container[key], or deletes it if v is nil.
func (in *interpreter) store(container, key, v value) {
	if is[unknown](container) {
		in.dependent(or(v, none{}))
		return
	}
	if d, ok := container.(*dict); ok && !d.isSet {
		if v != nil {
			d.put(key, v)
		} else if in.removeKey(d, key) == nil {
			raise("KeyError")
		}
		return
	}
	l := as[*list](container)
	s, isSlice := key.(slice)
	if !isSlice {
		i := position(key, len(l.items))
		if v != nil {
			l.items[i] = v
			return
		}
		s = slice{start: integer(i), stop: integer(i + 1)}
	}
	items := in.collect(or(v, tuple{}))
	start, stop, step := s.bounds(len(l.items))
	in.spend(len(l.items) / 16)
	if step != 1 {
		refuse("assigning to a slice with a step")
	}
	l.items = slices.Replace(l.items, start, max(start, stop), items...)
}

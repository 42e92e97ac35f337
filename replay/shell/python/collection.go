package python

import "slices"

func (in *interpreter) listMethod(l *list, name string, a arguments) value {
	switch name {
	case "append":
		l.items = append(l.items, a.only())
	case "extend":
		added := in.collect(a.only())
		l.items = append(l.items, added...)
	case "insert":
		args := a.bind("_ _")
		at := integer(toInt(args[0]))
		in.store(l, slice{start: at, stop: at}, tuple{as[value](args[1])})
	case "pop":
		at := integer(toInt(or(a.bind("_")[0], integer(-1))))
		item := in.index(l, at)
		in.store(l, at, nil)
		return item
	case "remove":
		in.store(l, in.search(l.items, "index", positional(a.only())), nil)
	case "sort":
		key, reverse := a.take("key"), in.truth(a.take("reverse"))
		a.bind("")
		l.items = in.sorted(l.items, key, reverse)
	case "reverse":
		in.spend(len(l.items))
		slices.Reverse(l.items)
	case "clear":
		l.items = nil
	case "copy":
		return &list{in.collect(l)}
	default:
		return in.search(l.items, name, a)
	}
	return none{}
}

// search models the methods that lists and tuples share.
func (in *interpreter) search(items []value, name string, a arguments) value {
	if name != "index" && name != "count" {
		return nil
	}
	args, count := a.bind("_ _ _"), 0
	for i, stop, _ := (slice{start: args[1], stop: args[2]}).bounds(len(items)); i < stop; i++ {
		if in.equal(items[i], as[value](args[0])) {
			count++
			if name == "index" {
				return integer(i)
			}
		}
	}
	if name == "index" {
		raise("ValueError")
	}
	return integer(count)
}

func (in *interpreter) dictMethod(d *dict, name string, a arguments) value {
	switch d.class() + "." + name {
	case "set.add":
		d.put(a.only(), none{})
	case "set.discard":
		in.removeKey(d, a.only())
	case "set.update", "dict.update":
		in.fill(d, a)
	case "set.copy", "dict.copy":
		return in.combine("|", d, newDict())
	case "dict.get":
		args := a.bind("_ _")
		return or(d.get(args[0]), or(args[1], none{}))
	case "dict.setdefault":
		args := a.bind("_ _")
		d.put(args[0], or(d.get(args[0]), or(args[1], none{})))
		return d.get(args[0])
	case "dict.pop":
		args := a.bind("_ _")
		if old := or(in.removeKey(d, args[0]), args[1]); old != nil {
			return old
		}
		raise("KeyError")
	case "dict.keys", "dict.values", "dict.items":
		return view{func() []value { return in.entries(d, name) }}
	default:
		return nil
	}
	return none{}
}

func (in *interpreter) entries(d *dict, which string) []value {
	in.spend(len(d.keys))
	entries := slices.Clone(d.keys)
	for i, key := range d.keys {
		if which == "values" {
			entries[i] = d.get(key)
		} else if which == "items" {
			entries[i] = tuple{key, d.get(key)}
		}
	}
	return entries
}

// fill adds the arguments of dict() or update().
func (in *interpreter) fill(d *dict, a arguments) *dict {
	for _, source := range a.positional {
		in.update(d, source)
	}
	if a.named != nil {
		in.update(d, a.named)
	}
	return d
}

// update adds the members of a set, or else a mapping or pairs.
func (in *interpreter) update(d *dict, source value) *dict {
	if other, ok := source.(*dict); ok && !d.isSet && !other.isSet {
		source = tuple(in.entries(other, "items"))
	}
	for _, item := range in.collect(source) {
		if d.isSet {
			d.put(item, none{})
		} else if pair, _ := elements(item); len(pair) == 2 {
			d.put(pair[0], pair[1])
		} else {
			refuse("an item that is not a pair")
		}
	}
	return d
}

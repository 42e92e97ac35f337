package python

import (
	"slices"
	"strings"
)

func (in *interpreter) eval(n *node) value {
	in.spend(1)
	switch n.kind {
	case kindLiteral:
		return n.value
	case kindName:
		return in.lookup(n.text)
	case kindJoin:
		return in.concatenate(in.items(n.parts))
	case kindField:
		return in.formatField(in.eval(n.parts[0]), n.text, in.eval(n.parts[1]))
	case kindTuple, kindPair:
		return tuple(in.items(n.parts))
	case kindList:
		return &list{in.items(n.parts)}
	case kindSet:
		return newSet(in.items(n.parts))
	case kindDict:
		return in.dictDisplay(n.parts)
	case kindComprehension:
		return in.comprehension(n)
	case kindUnary:
		return in.unary(n.text, in.eval(n.parts[0]))
	case kindBinary:
		return in.binary(n.text, in.eval(n.parts[0]), in.eval(n.parts[1]))
	case kindLogical:
		if left := in.eval(n.parts[0]); in.truth(left) == (n.text == "or") {
			return left
		}
		return in.eval(n.parts[1])
	case kindCompare:
		return in.chain(n.parts)
	case kindChoose:
		if in.truth(in.eval(n.parts[0])) {
			return in.eval(n.parts[1])
		}
		return in.eval(n.parts[2])
	case kindNamed:
		v := in.eval(n.parts[1])
		if _, local := in.scope.variables[n.parts[0].text]; !local && in.scope != in.globals {
			refuse(":= in a comprehension")
		}
		in.assign(n.parts[0], v)
		return v
	case kindAttribute:
		return in.attribute(in.eval(n.parts[0]), n.text)
	case kindIndex:
		return in.sized(in.index(in.eval(n.parts[0]), in.eval(n.parts[1])))
	case kindSlice:
		return slice{in.operand(n, 0, nil), in.operand(n, 1, nil), in.operand(n, 2, nil)}
	case kindCall:
		return in.call(in.eval(n.parts[0]), in.arguments(n.parts[1:]))
	case kindLambda:
		return in.define(n)
	}
	panic(refusal("this expression: " + n.text))
}

func (in *interpreter) lookup(name string) value {
	v, declared := in.scope.owner(name).variables[name]
	if !declared && (among(name, builtins) || among(name, exceptions)) {
		return native{name: name}
	}
	if v == nil {
		refuse("the name " + name)
	}
	return v
}

func (in *interpreter) items(nodes []*node) []value {
	values := make([]value, 0, len(nodes))
	for _, n := range nodes {
		if n.kind == kindStar {
			values = append(values, in.collect(in.eval(n.parts[0]))...)
		} else {
			values = append(values, in.eval(n))
		}
	}
	return values
}

func (in *interpreter) dictDisplay(entries []*node) value {
	d := newDict()
	for _, entry := range entries {
		if v := in.eval(entry.parts[0]); entry.kind == kindPair {
			d.put(v, in.eval(entry.parts[1]))
		} else {
			in.update(d, v)
		}
	}
	return d
}

func (in *interpreter) chain(parts []*node) value {
	left := in.eval(parts[0])
	for _, link := range parts[1:] {
		right := in.eval(link.parts[0])
		if result := in.compare(link.text, left, right); len(parts) == 2 || !in.truth(result) {
			return result
		}
		left = right
	}
	return boolean(true)
}

func (in *interpreter) comprehension(n *node) value {
	first := in.eval(n.parts[1].parts[1])
	next := in.generate(n.parts[0], n.parts[1:], in.iterate(first))
	switch {
	case n.text == "(":
		return next
	case n.text == "[":
		return &list{in.collect(next)}
	case n.parts[0].kind != kindPair:
		return newSet(in.collect(next))
	}
	return in.update(newDict(), next)
}

// generate runs the clauses of a comprehension lazily, keeping one iterator for each clause that it has entered.
func (in *interpreter) generate(element *node, clauses []*node, first iterator) iterator {
	var names []string
	for _, clause := range clauses {
		names = append(names, clause.bindings()...)
	}
	local, entered := newScope(in.scope, names), []iterator{first}
	return func() (item value) {
		defer in.nested()()
		in.within(local, func() {
			for item == nil && len(entered) > 0 {
				level := len(entered)
				switch clause := clauses[level-1]; {
				case clause.kind == kindIf && entered[level-1]() == nil, clause.kind == kindFor && !in.step(clause.parts[0], entered[level-1]):
					entered = entered[:level-1]
				case level == len(clauses):
					item = in.eval(element)
				case clauses[level].kind == kindFor:
					entered = append(entered, in.iterate(in.eval(clauses[level].parts[1])))
				case in.truth(in.eval(clauses[level].parts[0])):
					entered = append(entered, in.iterate(tuple{none{}}))
				}
			}
		})
		return item
	}
}

func (in *interpreter) attribute(object value, name string) value {
	switch object := object.(type) {
	case native:
		if object.self != nil {
			refuse("the attribute " + object.name)
		}
		return in.member(object.name + "." + name)
	case path:
		if property := in.pathProperty(object, name); property != nil {
			return property
		}
	}
	return native{name, object}
}

func (in *interpreter) iterate(v value) iterator {
	var items func() []value
	switch v := v.(type) {
	case iterator:
		return func() value {
			defer in.nested()()
			return v()
		}
	case *file:
		return func() value { return in.readLine(v) }
	case *list:
		items = func() []value { return v.items }
	case *dict:
		if v.isSet {
			return in.iterate(tuple(in.inAnyOrder(slices.Clone(v.keys))))
		}
		return in.iterate(view{func() []value { return v.keys }})
	case view:
		return in.iterateView(v)
	case str:
		return in.iterate(listOf(v, strings.Split(string(in.sized(v).(str)), "")))
	default:
		items = func() []value { return as[tuple](v) }
	}
	i := 0
	return func() value {
		in.spend(1)
		if i >= len(items()) {
			return nil
		}
		i++
		return items()[i-1]
	}
}

// iterateView iterates over a copy, and refuses if the loop changed what a live view would have shown.
func (in *interpreter) iterateView(v view) iterator {
	before := slices.Clone(v.items())
	in.spend(len(before))
	next := in.iterate(tuple(before))
	return func() value {
		item := next()
		if item == nil && len(v.items()) != len(before) {
			refuse("a dict that changes during a loop")
		}
		return item
	}
}

func (in *interpreter) collect(v value) (items []value) {
	next := in.iterate(v)
	for item := next(); item != nil; item = next() {
		items = append(items, item)
	}
	return items
}

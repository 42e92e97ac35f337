package python

import (
	"math"
	"slices"
	"strings"

	"example.com/recover/replay/shell/pattern"
)

// maxInteger keeps every integer exact as a float.
const maxInteger = 1 << 53

func (in *interpreter) unary(operator string, v value) value {
	switch {
	case is[unknown](v):
		return unknown{}
	case operator == "not":
		return boolean(!in.truth(v))
	case operator == "-":
		return in.binary("*", integer(-1), v)
	}
	panic(refusal("the operator " + operator))
}

func (in *interpreter) binary(operator string, a, b value) value {
	if operator == "+" && isText(a) && isText(b) {
		return in.concatenate([]value{a, b})
	}
	if is[unknown](a) || is[unknown](b) {
		return in.dependent(a, b)
	}
	x, leftIsNumber := toNumber(a)
	y, rightIsNumber := toNumber(b)
	switch {
	case leftIsNumber && rightIsNumber && (is[float](a) || is[float](b) || operator == "/"):
		return floating(operator, x, y)
	case leftIsNumber && rightIsNumber:
		return arithmetic(operator, toInt(a), toInt(b))
	case operator == "*" && leftIsNumber:
		return in.repeat(b, toInt(a))
	case operator == "*":
		return in.repeat(a, toInt(b))
	case operator == "%":
		return in.percent(toString(a), b)
	case operator == "/" && (is[path](a) || is[path](b)):
		return in.newPath(a, b)
	case is[*dict](a) && a.class() == b.class():
		return in.combine(operator, a.(*dict), b.(*dict))
	case operator != "+" || a.class() != b.class():
		refuse("the operator " + operator + " on " + a.class())
	case is[bytes](a):
		return in.sized(a.(bytes) + b.(bytes))
	}
	right, _ := elements(b)
	return in.sequenceLike(a, slices.Concat(in.collect(a), right))
}

func (in *interpreter) sequenceLike(model value, items []value) value {
	in.spend(len(items))
	if is[tuple](model) {
		return tuple(items)
	}
	as[*list](model)
	return &list{items}
}

func arithmetic(operator string, a, b int) value {
	var result int
	switch {
	case operator == "+":
		result = a + b
	case operator == "-":
		result = a - b
	case operator == "*" && math.Abs(float64(a)*float64(b)) < maxInteger:
		result = a * b
	case operator == "%" && b != 0:
		result = (a%b + b) % b
	case operator == "//" && b != 0:
		result = (a - (a%b+b)%b) / b
	case operator == "|":
		result = a | b
	default:
		refuse("the operator " + operator + " on these numbers")
	}
	if max(result, -result) >= maxInteger {
		refuse("a very large number")
	}
	return integer(result)
}

func floating(operator string, a, b float64) value {
	result, ok := map[string]float64{"+": a + b, "-": a - b, "*": a * b, "/": a / b}[operator]
	if !ok || math.IsInf(result, 0) || math.IsNaN(result) {
		refuse("the operator " + operator + " on these numbers")
	}
	return float(result)
}

func (in *interpreter) repeat(v value, count int) value {
	count = max(count, 0)
	if count > pattern.MaxResult/max(in.length(v), 1) {
		refuse("too much text")
	}
	if s, ok := characters(v); ok {
		return in.sized(like(v, strings.Repeat(s, count)))
	}
	items, _ := elements(v)
	in.spend(len(items) * count)
	return in.sequenceLike(v, slices.Repeat(items, count))
}

func (in *interpreter) combine(operator string, a, b *dict) value {
	if operator == "|" {
		return in.update(in.update(&dict{values: map[string]value{}, isSet: a.isSet}, a), b)
	}
	in.spend(len(a.keys))
	if !a.isSet || !among(operator, "& -") {
		refuse("the operator " + operator + " on " + a.class())
	}
	return newSet(slices.DeleteFunc(slices.Clone(a.keys), func(key value) bool { return (b.get(key) == nil) == (operator == "&") }))
}

func (in *interpreter) compare(operator string, a, b value) value {
	if positive, ok := strings.CutPrefix(operator, "not "); ok {
		return in.unary("not", in.compare(positive, a, b))
	}
	if u, ok := b.(unknown); ok && operator == "in" && in.shows(u, a) {
		return boolean(true)
	}
	if is[unknown](a) || is[unknown](b) {
		return unknown{}
	}
	switch operator {
	case "in":
		return boolean(in.contains(b, a))
	case "is":
		if is[native](a) || !is[none](b) && !is[boolean](b) {
			refuse("identity")
		}
		return boolean(a.class() == b.class() && a == b)
	case "==", "!=":
		return boolean(in.equal(a, b) == (operator == "=="))
	}
	return boolean(strings.ContainsRune(operator, rune("<=>"[in.order(a, b)+1])))
}

func (in *interpreter) contains(container, item value) bool {
	if s, ok := characters(in.sized(container)); ok {
		return strings.Contains(s, sameKind(container, item))
	}
	if d, ok := container.(*dict); ok {
		return d.get(item) != nil
	}
	next := in.iterate(container)
	for candidate := next(); candidate != nil; candidate = next() {
		if in.equal(candidate, item) {
			return true
		}
	}
	return false
}
